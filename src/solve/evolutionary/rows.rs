//! The linear constraints, whose sums a batch keeps up to date.

use super::lanes::{either, nearest};
use crate::graph::{Op, linear};
use crate::solve::{Constraint, Problem, Relation, Variable};

const MOST_IN_LOCKSTEP: usize = 5;
/// Bounds the time and memory that rows take, which is quadratic for running totals.
const MOST_TERMS: usize = 500_000;

/// The constant and the terms add up to 0, or at most 0.
pub struct Row {
    pub terms: Vec<(usize, f64)>,
    pub constant: f64,
    pub is_equality: bool,
    pub levers: Vec<Lever>,
    /// A sum this close to 0 is rounding error.
    noise: f64,
    /// Makes different rows' misses comparable.
    weight: f64,
}

impl Row {
    #[inline(always)]
    pub fn miss(&self, sum: f64) -> f64 {
        let gap = either(self.is_equality, sum.abs(), sum);
        either(gap > self.noise, gap * self.weight, 0.0)
    }
}

/// A term that a repair may move.
#[derive(Clone, Copy)]
pub struct Lever {
    pub variable: usize,
    pub coefficient: f64,
    /// Whether the variable is in other rows too.
    pub is_shared: bool,
    domain: Variable,
    /// The step that takes 1 off the row's sum, and a nudge that rounds whole steps to the safe side of a limit.
    unit: f64,
    outwards: f64,
}

impl Lever {
    /// The step from this value that comes nearest to mending a row with this sum.
    #[inline(always)]
    pub fn step(&self, value: f64, sum: f64) -> f64 {
        nearest(&self.domain, value + sum * self.unit + self.outwards) - value
    }
}

pub struct Rows {
    pub rows: Vec<Row>,
    /// For each variable, its rows and its coefficients there.
    pub columns: Vec<Vec<(usize, f64)>>,
    /// For each constraint, whether it is among the rows.
    pub covers: Vec<bool>,
}

impl Rows {
    pub fn new(problem: &Problem, variables: &[Variable], is_free: &[bool]) -> Self {
        let is_adjustable =
            |index: usize| is_free[index] && (variables[index].ordered || variables[index].range().count() <= 2.0);
        let mut all = Self {
            rows: Vec::new(),
            columns: vec![Vec::new(); is_free.len()],
            covers: vec![false; problem.constraints.len()],
        };
        let (equalities, others): (Vec<_>, Vec<_>) =
            problem.constraints.iter().enumerate().partition(|(_, constraint)| constraint.relation == Relation::Equal);
        let mut total = 0;
        for (index, constraint) in equalities.into_iter().chain(others) {
            let form = linear::expand(&problem.graph, [(constraint.left, 1.0), (constraint.right, -1.0)], |_| false);
            total += form.terms.len();
            if total > MOST_TERMS {
                break;
            }
            let input = |&(node, coefficient)| match problem.graph.op(node) {
                Op::Input(index) => Some((index as usize, coefficient)),
                _ => None,
            };
            let terms: Option<Vec<_>> = form.terms.iter().map(input).collect();
            if let Some(terms) = terms.filter(|terms| terms.iter().any(|&(variable, _)| is_adjustable(variable))) {
                all.covers[index] = true;
                all.add(terms, form.constant, constraint);
            }
        }
        for row in &mut all.rows {
            let lever = |&(variable, coefficient): &(usize, f64)| {
                let (domain, unit) = (variables[variable], -1.0 / coefficient);
                let outwards = if domain.whole && !row.is_equality { (0.5 - 1e-9f64).copysign(unit) } else { 0.0 };
                Lever { variable, coefficient, is_shared: all.columns[variable].len() > 1, domain, unit, outwards }
            };
            row.levers = row.terms.iter().filter(|term| is_adjustable(term.0)).map(lever).collect();
        }
        all
    }

    /// Whether lanes can be repaired together. With many rows, each lane breaks different ones.
    pub fn suit_lockstep(&self) -> bool {
        self.rows.len() <= MOST_IN_LOCKSTEP
    }

    fn add(&mut self, terms: Vec<(usize, f64)>, constant: f64, constraint: &Constraint) {
        let largest = terms.iter().fold(0.0, |largest, (_, coefficient)| coefficient.abs().max(largest));
        let size = constant.abs().max(largest);
        let strictness = if constraint.relation == Relation::Below { 1e-9 } else { 0.0 };
        // Against zero, a strict constraint's tolerance is its margin itself.
        let margin = -constraint.tolerance * 1.001 * if constant == 0.0 { 1.0 } else { constant.abs() };
        let margin = margin.max(strictness * size);
        for &(variable, coefficient) in &terms {
            self.columns[variable].push((self.rows.len(), coefficient));
        }
        let is_equality = constraint.relation == Relation::Equal;
        self.rows.push(Row {
            terms,
            constant: constant + margin,
            is_equality,
            levers: Vec::new(),
            noise: 1e-12 * size,
            weight: 1.0 / largest,
        });
    }
}
