//! Finding answers early, by a small tree around the relaxation's point (RINS, or RENS while there is no answer).

use super::{Accept, Backend, Tree};
use crate::solve::{Control, Work};

/// Neighbourhoods take about this share of the work, and half as much again for each that finds nothing, down to a least.
const SHARE: f64 = 0.25;
const LEAST_SHARE: f64 = 0.04;
/// One gets this share of the work so far, within limits.
const EFFORT: f64 = 0.15;
const LEAST_EFFORT: Work = 3e6;
const MOST_EFFORT: Work = 200e6;
/// With less than this share of the free integers fixed, it is no easier than the whole.
const LEAST_FIXED: f64 = 0.4;

#[derive(Default)]
pub struct Ledger {
    pub work: Work,
    failures: i32,
}

impl Tree {
    /// Says whether it found a better answer.
    pub(super) fn search_neighbourhood(&mut self, values: &[f64], control: &Control, accept: Accept) -> bool {
        let share = (SHARE * 0.7f64.powi(self.neighbourhoods.failures)).max(LEAST_SHARE);
        if self.root.is_heuristic || !self.root.is_thorough || self.neighbourhoods.work > share * self.work() {
            return false;
        }
        let mut columns = self.program.columns.clone();
        let (mut free, mut fixed) = (0, 0);
        // Every other one leaves the incumbent aside, which may be far from anything better.
        let incumbent = if self.neighbourhoods.failures % 2 == 0 { &self.incumbent[..] } else { &[] };
        for &index in &self.integers {
            let value = values[index];
            let (low, high) = match incumbent.get(index) {
                Some(known) => (known.round().min((value + 1e-6).floor()), known.round().max((value - 1e-6).ceil())),
                None if incumbent.is_empty() => ((value + 1e-6).floor(), (value - 1e-6).ceil()),
                None => continue,
            };
            let column = &mut columns[index];
            column.low = low.max(self.global.low[index]);
            column.high = high.min(self.global.high[index]);
            if !self.global.is_fixed(index) {
                free += 1;
                fixed += u32::from(column.low == column.high);
            }
        }
        let before = self.goal.cutoff();
        let effort = (EFFORT * self.work()).clamp(LEAST_EFFORT, MOST_EFFORT);
        if f64::from(fixed) >= LEAST_FIXED * f64::from(free) {
            let mut program = self.program.clone();
            program.columns = columns;
            let mut tree = Tree::scaled(program, self.relaxation.scaling.clone());
            tree.root.is_heuristic = true;
            tree.pseudocosts = self.pseudocosts.clone();
            tree.advance(effort, before, control, &mut |values| {
                self.offer(values, accept);
                self.goal.cutoff()
            });
            self.neighbourhoods.work += tree.work();
        } else {
            self.other_work += crate::solve::work::simplex(10 * columns.len());
        }
        let has_found = self.goal.cutoff() < before;
        self.neighbourhoods.failures = if has_found { 0 } else { self.neighbourhoods.failures + 1 };
        has_found
    }
}
