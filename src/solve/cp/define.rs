//! The rules that tie a node's variable to its operands, from one side.

use super::encode::{Encoder, Side};
use super::fractions::Sum;
use super::model::{Built, Literal, Var};
use crate::graph::linear::Step;
use crate::graph::{Binary, Node, Op, Unary};
use crate::solve::ObstacleKind;

/// A node's variable, and the side of the node's value on which it is to stay.
#[derive(Clone, Copy)]
struct Estimate {
    node: Node,
    var: Var,
    side: Side,
}

impl Encoder<'_> {
    pub fn define(&mut self, node: Node, var: Var, side: Side) -> Built {
        let (graph, estimate) = (self.graph, Estimate { node, var, side });
        // The variable of a logical is over it if 0 means false, and under it if 1 means true.
        let truth = side == Side::Under;
        let claimed = Literal::Is(var, i64::from(truth));
        if self.is_condition(node) {
            return self.require(claimed, (node, truth));
        }
        if let Some(literal) = self.logical_table(node)? {
            self.model.clause([Literal::Is(var, 0), literal])?;
            return self.model.clause([Literal::Is(var, 1), !literal]);
        }
        let is_logical = |operand| graph.range(operand).is_logical();
        match graph.op(node) {
            _ if Step::of(graph, node).is_some() => self.follow(Literal::TRUE, estimate, (node, 1.0)),
            Op::Unary(Unary::Abs, x) => self.extreme(estimate, Side::Over, vec![(x, 1.0), (x, -1.0)]),
            Op::Binary(kind @ (Binary::Min | Binary::Max), ..) => {
                let operands = self.chains.operands(node).into_iter().map(|operand| (operand, 1.0)).collect();
                self.extreme(estimate, if kind == Binary::Max { Side::Over } else { Side::Under }, operands)
            }
            Op::Select(condition, then, otherwise) => self.select(estimate, condition, [(then, 1.0), (otherwise, 1.0)]),
            Op::Binary(Binary::Multiply, a, b) if is_logical(a) => self.select(estimate, a, [(b, 1.0), (b, 0.0)]),
            Op::Binary(Binary::Multiply, a, b) if is_logical(b) => self.select(estimate, b, [(a, 1.0), (a, 0.0)]),
            Op::Pick(index, list) => {
                let (key, shift) = self.key(index)?;
                let mut entries = (0..).zip(graph.list(list));
                entries.try_for_each(|(at, &entry)| self.follow(Literal::Is(key, at - shift), estimate, (entry, 1.0)))
            }
            Op::Unary(Unary::Floor, x) if side == Side::Over => {
                let excess = self.sum([(x, 1.0)], side)?.plus(var, -1.0).shifted(-1.0);
                self.compare(Literal::TRUE, excess, true)
            }
            Op::Unary(Unary::Floor, x) => self.follow(Literal::TRUE, estimate, (x, 1.0)),
            Op::Rank(x, table) => self.rank(estimate, x, &graph.table(table).values),
            _ => self.define_exactly(estimate),
        }
    }

    /// For the operations whose rules hold from both sides at once.
    fn define_exactly(&mut self, Estimate { node, var, .. }: Estimate) -> Built {
        if !self.defined_exactly.insert(node) {
            return Ok(());
        }
        match self.graph.op(node) {
            Op::Binary(Binary::Multiply, a, b) => {
                let factors = [self.var(a, Side::Exact)?, self.var(b, Side::Exact)?];
                self.model.product(factors, var)
            }
            Op::Binary(Binary::Modulo, x, divisor) => {
                let divisor = self.graph.as_constant(divisor).ok_or(ObstacleKind::NotPiecewise)?;
                self.remainder(var, 1.0 / self.denominator(node), x, divisor)
            }
            Op::Table(index, table) => {
                let (key, shift) = self.key(index)?;
                let (keys, table) = (self.graph.range(index), self.graph.table(table));
                let value = |position: i64| (table.at(position as f64) * self.denominator(node)).round() as i64;
                let values = (keys.low as i64..=keys.high as i64).map(value).collect();
                self.model.table(key, keys.low as i64 - shift, values, var)
            }
            _ => Err(ObstacleKind::NotPiecewise),
        }
    }

    /// Where the guard holds, the estimate is on its side of a multiple of another node.
    fn follow(&mut self, guard: Literal, estimate: Estimate, (other, weight): (Node, f64)) -> Built {
        if self.model.simplified(guard) == !Literal::TRUE {
            return Ok(());
        }
        let sign = estimate.side.sign();
        let excess = self.sum([(other, sign * weight)], Side::Over)?;
        self.at_most_zero(guard, excess.plus(estimate.var, -sign / self.denominator(estimate.node)))
    }

    /// A maximum is over all of its operands and under one of them, and a minimum the other way round.
    fn extreme(&mut self, estimate: Estimate, side_of_all: Side, operands: Vec<(Node, f64)>) -> Built {
        let guards = if estimate.side == side_of_all {
            vec![Literal::TRUE; operands.len()]
        } else {
            self.model.any_of(Literal::TRUE, operands.len())?
        };
        guards.into_iter().zip(operands).try_for_each(|(guard, operand)| self.follow(guard, estimate, operand))
    }

    fn select(&mut self, estimate: Estimate, condition: Node, [then, otherwise]: [(Node, f64); 2]) -> Built {
        let may_be_true = !self.literal((condition, false))?;
        let may_be_false = !self.literal((condition, true))?;
        self.follow(may_be_true, estimate, then)?;
        self.follow(may_be_false, estimate, otherwise)
    }

    fn rank(&mut self, Estimate { var, side, .. }: Estimate, x: Node, thresholds: &[f64]) -> Built {
        let x = self.sum([(x, 1.0)], side)?;
        for (passed, &threshold) in (1..).zip(thresholds) {
            let beyond = x.clone().shifted(-threshold);
            match side {
                Side::Over => self.compare(Literal::AtMost(var, passed - 1), beyond, true)?,
                _ => self.at_most_zero(Literal::AtLeast(var, passed), beyond.negated())?,
            }
        }
        Ok(())
    }

    /// `x = divisor * quotient + unit * var`, with the remainder short of the divisor.
    fn remainder(&mut self, var: Var, unit: f64, x: Node, divisor: f64) -> Built {
        let range = self.graph.range(x);
        let (a, b) = (range.low / divisor, range.high / divisor);
        let quotient = self.model.variable(a.min(b).floor() - 1.0, a.max(b).ceil())?;
        let difference = self.sum([(x, 1.0)], Side::Exact)?.plus(quotient, -divisor).plus(var, -unit);
        self.at_most_zero(Literal::TRUE, difference.negated())?;
        self.at_most_zero(Literal::TRUE, difference)?;
        self.compare(Literal::TRUE, Sum::default().plus(var, unit / divisor).shifted(-1.0), true)
    }
}
