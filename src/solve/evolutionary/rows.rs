//! The linear constraints, and moving other decisions to restore them after a move.

use super::batch::Draft;
use crate::graph::{Op, linear};
use crate::solve::{Constraint, Problem, Relation};

/// How many terms of a row are looked at, and how many of those that can help are compared, for one repair.
const MOST_SCANNED: usize = 400;
const MOST_COMPARED: usize = 100;
/// Bounds the time and memory that rows take, which is quadratic for running totals.
const MOST_TERMS: usize = 500_000;

/// The constant and the terms add up to 0, or at most 0.
pub struct Row {
    pub terms: Vec<(usize, f64)>,
    pub constant: f64,
    is_equality: bool,
    /// A sum this close to 0 is rounding error.
    noise: f64,
    /// Makes different rows' misses comparable.
    weight: f64,
}

impl Row {
    #[inline(always)]
    fn miss(&self, sum: f64) -> f64 {
        let gap = if self.is_equality { sum.abs() } else { sum };
        if gap > self.noise { gap * self.weight } else { 0.0 }
    }
}

pub struct Rows {
    pub rows: Vec<Row>,
    /// For each variable, its rows and its coefficients there.
    pub columns: Vec<Vec<(usize, f64)>>,
    /// For each constraint, whether it is among the rows.
    pub covers: Vec<bool>,
    /// Whether a repair may move the variable.
    adjustable: Vec<bool>,
}

impl Rows {
    pub fn new(problem: &Problem, is_free: &[bool]) -> Self {
        let variables = problem.variables.iter().zip(is_free);
        let adjustable: Vec<bool> =
            variables.map(|(v, &free)| free && (v.ordered || v.range().count() <= 2.0)).collect();
        let mut all = Self {
            rows: Vec::new(),
            columns: vec![Vec::new(); is_free.len()],
            covers: vec![false; problem.constraints.len()],
            adjustable,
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
            if let Some(terms) = terms.filter(|terms| terms.iter().any(|&(variable, _)| all.adjustable[variable])) {
                all.covers[index] = true;
                all.add(terms, form.constant, constraint);
            }
        }
        all
    }

    fn add(&mut self, terms: Vec<(usize, f64)>, constant: f64, constraint: &Constraint) {
        let largest = terms.iter().fold(0.0, |largest, (_, coefficient)| coefficient.abs().max(largest));
        let size = constant.abs().max(largest);
        let strictness = if constraint.relation == Relation::Below { 1e-9 } else { 0.0 };
        let margin = (-constraint.tolerance * 1.001).max(strictness) * constant.abs().max(1.0);
        for &(variable, coefficient) in &terms {
            self.columns[variable].push((self.rows.len(), coefficient));
        }
        let is_equality = constraint.relation == Relation::Equal;
        self.rows.push(Row {
            terms,
            constant: constant + margin,
            is_equality,
            noise: 1e-12 * size,
            weight: 1.0 / largest,
        });
    }
}

impl Draft<'_> {
    /// Mends the rows that this draft broke, and those that mending breaks in turn, in at most so many changes.
    pub fn repair(&mut self, mut changes: usize) {
        let mut next = self.first_change;
        while let Some(change) = self.batch.changes.get(next) {
            next += 1;
            if let Some(row) = (change.index as usize).checked_sub(self.space.variables.len()) {
                self.repair_row(row, &mut changes);
            }
        }
    }

    #[inline(always)]
    fn repair_row(&mut self, row: usize, changes: &mut usize) {
        if *changes > 0 && self.space.rows.rows[row].miss(self.sum(row)) > 0.0 {
            *changes -= 1;
            if let Some((variable, value)) = self.best_repair(row) {
                self.set(variable, value);
            }
        }
    }

    /// The change that helps this row and leaves the least miss in all. Taking back the move itself comes last.
    fn best_repair(&mut self, index: usize) -> Option<(usize, f64)> {
        let Rows { rows, columns, adjustable, .. } = &self.space.rows;
        let (row, sum) = (&rows[index], self.sum(index));
        let (before, after) = row.terms.split_at(self.dice.below(row.terms.len()));
        let (mut best, mut least, mut compared) = (None, (true, f64::INFINITY), 0);
        for &(variable, coefficient) in after.iter().chain(before).take(MOST_SCANNED) {
            let (domain, old) = (&self.space.variables[variable], self.get(variable));
            let mut wanted = -sum / coefficient;
            if domain.whole && !row.is_equality {
                wanted += (0.5 - 1e-9f64).copysign(wanted);
            }
            let new = super::batch::nearest(domain, old + wanted);
            if !adjustable[variable] || row.miss(sum + coefficient * (new - old)) >= row.miss(sum) {
                continue;
            }
            let (mut left, mut was) = (0.0, 0.0);
            for &(other, coefficient) in &columns[variable] {
                left += rows[other].miss(self.sum(other) + coefficient * (new - old));
                was += rows[other].miss(self.sum(other));
            }
            let merit = (self.has_changed(variable), left - was);
            if merit < least {
                (best, least) = (Some((variable, new)), merit);
            }
            compared += 1;
            if (left == 0.0 && !merit.0) || compared == MOST_COMPARED {
                break;
            }
        }
        best
    }
}
