//! The linear constraints, and moving other decisions to restore them after a move.

use super::batch::Draft;
use super::lanes::{count, each, either, nearest};
use crate::graph::{Op, linear};
use crate::solve::{Constraint, Problem, Relation};

/// How many terms of a row are looked at, and how many of those that can help are compared, for one repair.
const MOST_SCANNED: usize = 400;
const MOST_COMPARED: usize = 100;
/// Almost any term will do for an inequality.
const MOST_COMPARED_FOR_LIMIT: usize = 8;
/// Added to the miss that a repair leaves if it takes back part of the move.
const RELUCTANCE: f64 = 1e9;
/// The merit of a repair that leaves no miss.
const PERFECT: f64 = -1e300;
/// All set, these stand for no term.
const ORDER_BITS: u64 = MOST_SCANNED.next_power_of_two() as u64 - 1;
const MOST_IN_LOCKSTEP: usize = 5;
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
        let gap = either(self.is_equality, sum.abs(), sum);
        either(gap > self.noise, gap * self.weight, 0.0)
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

    /// Whether lanes can be repaired together. With many rows, each lane breaks different ones.
    pub fn suit_lockstep(&self) -> bool {
        self.rows.len() <= MOST_IN_LOCKSTEP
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

impl<const WIDTH: usize> Draft<'_, WIDTH> {
    /// Mends the rows that this draft broke, and those that mending breaks in turn, in at most so many changes.
    #[inline(always)]
    pub fn repair(&mut self, mut changes: usize) {
        let mut next = self.first_change;
        while let Some(change) = self.batch.changes.get(next) {
            next += 1;
            let Some(index) = (change.index as usize).checked_sub(self.space.variables.len()) else { continue };
            let (row, sums) = (&self.space.rows.rows[index], self.sum(index));
            if changes > 0 && count::<WIDTH>(|lane| row.miss(sums[lane]) > 0.0) > 0 {
                changes -= 1;
                self.repair_row(row, sums);
            }
        }
    }

    /// In each lane, makes the change that helps this row and leaves the least miss in all.
    #[inline(always)]
    fn repair_row(&mut self, row: &Row, sums: [f64; WIDTH]) {
        let Rows { rows, columns, adjustable, .. } = &self.space.rows;
        let misses: [f64; WIDTH] = each(|lane| row.miss(sums[lane]));
        // The low bits of a merit say whose it is, so that a minimum is all it takes to keep the best.
        let (mut merits, mut compared) = ([f64::MAX; WIDTH], 0);
        let (before, after) = row.terms.split_at(self.dice.below(row.terms.len()));
        let term = |order: usize| after.get(order).or_else(|| before.get(order - after.len())).copied();
        for (order, (variable, coefficient)) in (0..MOST_SCANNED).map_while(|order| Some((order, term(order)?))) {
            let steps = self.mending_steps(row, variable, coefficient, &sums);
            let helps = |lane: usize| row.miss(sums[lane] + coefficient * steps[lane]) < misses[lane];
            if (WIDTH == 1 && !helps(0)) || !adjustable[variable] {
                continue;
            }
            let reluctance = if self.has_changed(variable) { RELUCTANCE } else { 0.0 };
            let (mut left, mut was) = ([reluctance; WIDTH], [0.0; WIDTH]);
            for &(other, coefficient) in &columns[variable] {
                let (other, sums) = (&rows[other], self.sum(other));
                left = each(|lane| left[lane] + other.miss(sums[lane] + coefficient * steps[lane]));
                was = each(|lane| was[lane] + other.miss(sums[lane]));
            }
            merits = each(|lane| {
                let merit = either(left[lane] == 0.0, PERFECT, left[lane] - was[lane]);
                let merit = either(helps(lane), f64::from_bits(merit.to_bits() & !ORDER_BITS | order as u64), f64::MAX);
                if merit < merits[lane] { merit } else { merits[lane] }
            });
            compared += 1;
            let unsettled = count::<WIDTH>(|lane| (misses[lane] > 0.0) & (merits[lane] > PERFECT / 2.0));
            if unsettled <= WIDTH / 8
                || compared == if row.is_equality { MOST_COMPARED } else { MOST_COMPARED_FOR_LIMIT }
            {
                break;
            }
        }
        let mut orders: [u16; WIDTH] = each(|lane| (merits[lane].to_bits() & ORDER_BITS) as u16);
        while let Some(order) = orders.iter().copied().min().filter(|&order| usize::from(order) < MOST_SCANNED) {
            let Some((variable, coefficient)) = term(usize::from(order)) else { break };
            let steps = self.mending_steps(row, variable, coefficient, &sums);
            self.update(variable, |lane, old| old + either(orders[lane] == order, steps[lane], 0.0));
            orders = each(|lane| orders[lane] | (u16::from(orders[lane] == order) * ORDER_BITS as u16));
        }
    }

    /// The steps of one variable that come nearest to mending a row.
    #[inline(always)]
    fn mending_steps(&self, row: &Row, variable: usize, coefficient: f64, sums: &[f64; WIDTH]) -> [f64; WIDTH] {
        let (domain, old, inverse) = (self.space.variables[variable], self.get(variable), -1.0 / coefficient);
        let outwards = if domain.whole && !row.is_equality { (0.5 - 1e-9f64).copysign(inverse) } else { 0.0 };
        each(|lane| nearest(&domain, old[lane] + sums[lane] * inverse + outwards) - old[lane])
    }
}
