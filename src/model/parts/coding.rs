//! How a decision's value is written as one variable.

use crate::formula::{Algebra, Engine, Scalar, order};
use crate::graph::{Node, op};
use crate::model::Domain;
use crate::solve::{NO_LIMIT, Place, Variable};
use crate::workbook::{CellId, MAX_COLUMNS, Value};

#[derive(Debug, Clone, PartialEq)]
pub enum Coding {
    Itself,
    /// The variable counts steps from an origin.
    Steps {
        origin: f64,
        step: f64,
    },
    /// The variable is a position among these.
    Options(Vec<Value>),
}

/// With the sheets side by side.
pub fn place_of(cell: CellId) -> Place {
    Place { row: cell.row, column: cell.sheet.saturating_mul(MAX_COLUMNS).saturating_add(cell.column) }
}

fn ceiling(x: f64) -> f64 {
    -op::floor(-x) + 0.0
}

impl Coding {
    /// Puts an unknown of this domain in a cell, as the graph's input of this number.
    pub fn give_unknown(engine: &mut Engine, index: usize, cell: CellId, domain: &Domain) {
        let (coding, variable) = Self::of(domain, &Value::Blank);
        let input = engine.algebra.graph.get_mut().input(index, variable.range());
        let scalar = coding.scalar(&engine.algebra, input);
        engine.give(cell, scalar);
    }

    /// Also gives the variable, started at the value that the cell holds.
    pub fn of(domain: &Domain, present: &Value) -> (Self, Variable) {
        let whole = |low: f64, high: f64, ordered| Variable {
            low: ceiling(low),
            high: op::floor(high),
            whole: true,
            ordered,
            start: 0.0,
            place: Place::NOWHERE,
        };
        let (coding, variable) = match *domain {
            Domain::Numbers { low, high, whole: is_whole, step } => {
                let low = if low <= -NO_LIMIT { f64::NEG_INFINITY } else { low };
                let high = if high >= NO_LIMIT { f64::INFINITY } else { high };
                match step {
                    Some(step) => {
                        let origin = if low.is_finite() { low } else { 0.0 };
                        let steps = whole((low - origin) / step, op::subtract(high, origin) / step, true);
                        (Self::Steps { origin, step }, steps)
                    }
                    None if is_whole => (Self::Itself, whole(low, high, true)),
                    None => (Self::Itself, Variable { low, high, whole: false, ..whole(low, high, true) }),
                }
            }
            Domain::Binary { ref no, ref yes } => (Self::Options(vec![no.clone(), yes.clone()]), whole(0.0, 1.0, true)),
            Domain::Amounts(ref amounts) => {
                let below = amounts.partition_point(|amount| order(amount, present).is_ok_and(|order| order.is_lt()));
                let variable = whole(0.0, amounts.len() as f64 - 1.0, true);
                return (
                    Self::Options(amounts.clone()),
                    Variable { start: variable.high.min(below as f64), ..variable },
                );
            }
            Domain::List(ref options) => {
                let (mut options, numeric) =
                    (options.clone(), options.iter().all(|option| matches!(option, Value::Number(_))));
                if numeric {
                    options.sort_by(|a, b| order(a, b).unwrap_or(std::cmp::Ordering::Equal));
                }
                let variable = whole(0.0, options.len() as f64 - 1.0, numeric);
                (Self::Options(options), variable)
            }
        };
        let start = coding.position(present).unwrap_or(0.0);
        (coding, Variable { start, ..variable })
    }

    /// What the cell holds, given the variable's node.
    pub fn scalar(&self, algebra: &Algebra, input: Node) -> Scalar {
        let input = algebra.term(input);
        match self {
            Self::Itself => input.into_number(),
            Self::Steps { origin, step } => (input * *step + *origin).into_number(),
            Self::Options(options) => algebra.pick(input, options.iter().cloned().map(Scalar::Known).collect()),
        }
    }

    pub fn value(&self, variable: f64) -> Value {
        match self {
            Self::Itself => variable.into(),
            Self::Steps { origin, step } => op::to_fifteen_digits(op::add(variable * step, *origin)).into(),
            Self::Options(options) => options.get(variable as usize).cloned().unwrap_or_default(),
        }
    }

    /// The variable's value for a cell's, which may lie outside its bounds.
    pub fn position(&self, value: &Value) -> Option<f64> {
        match (self, value) {
            (Self::Itself, Value::Number(number)) => Some(*number),
            (Self::Steps { origin, step }, Value::Number(number)) => {
                Some(((number - origin) / step).round()).filter(|x| x.is_finite())
            }
            (Self::Options(options), _) => options
                .iter()
                .position(|option| order(option, value).is_ok_and(|order| order.is_eq()))
                .map(|at| at as f64),
            _ => None,
        }
    }
}
