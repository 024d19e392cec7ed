//! Moving other decisions to restore the linear constraints after a move.

use super::batch::Proposal;
use super::lanes::{count, either};
use super::rows::{Lever, Row};
use crate::solve::Work;

/// How many levers of a row are looked at, and how many of those that can help are compared, for one repair.
const MOST_SCANNED: usize = 400;
const MOST_COMPARED: usize = 100;
/// Almost any lever will do for an inequality.
const MOST_COMPARED_FOR_LIMIT: usize = 8;
/// A repair that takes back part of the move counts as leaving this many times the miss.
const RELUCTANCE: f64 = 1e6;
/// Looking at one lever, and at each row that it would change.
const SCANNING: Work = 3.5;
const COMPARING: Work = 2.5;

impl<'a, const WIDTH: usize> Proposal<'a, WIDTH> {
    /// Mends the rows that this proposal broke, and those that mending breaks in turn, in at most so many changes.
    #[inline(always)]
    pub fn repair(&mut self, mut changes: usize) {
        let (mut next, mut tolerated) = (self.first_change, 0);
        while let Some(change) = self.batch.changes.get(next).filter(|_| changes > 0) {
            next += 1;
            let Some(index) = (change.index as usize).checked_sub(self.space.variables.len()) else { continue };
            let (row, sums) = (&self.space.rows.rows[index], self.sum(index));
            if count::<WIDTH>(|lane| row.miss(sums[lane]) > 0.0) <= tolerated {
                continue;
            }
            (changes, tolerated) = (changes - 1, WIDTH / 8);
            // Lanes in lockstep made like moves, so the lever that mends one helps most of the others.
            let mut probe = if WIDTH == 1 { 0 } else { self.dice.below(WIDTH) };
            while row.miss(sums[probe]) == 0.0 {
                probe = (probe + 1) % WIDTH;
            }
            let Some(&lever) = self.best_lever(row, probe, sums[probe]) else { continue };
            self.update(lever.variable, |lane, old| {
                let step = lever.step(old, sums[lane]);
                old + either(row.miss(sums[lane] + lever.coefficient * step) < row.miss(sums[lane]), step, 0.0)
            });
        }
    }

    /// The lever that helps the row in this lane, and leaves the least miss in all rows.
    #[inline(always)]
    fn best_lever(&mut self, row: &'a Row, lane: usize, sum: f64) -> Option<&'a Lever> {
        let (rows, miss) = (&self.space.rows, row.miss(sum));
        let (mut at, mut best, mut least) = (self.dice.below(row.levers.len()), usize::MAX, f64::INFINITY);
        let mut chances = if row.is_equality { MOST_COMPARED } else { MOST_COMPARED_FOR_LIMIT };
        for _ in 0..row.levers.len().min(MOST_SCANNED) {
            self.batch.work += SCANNING;
            at = if at + 1 == row.levers.len() { 0 } else { at + 1 };
            let lever = &row.levers[at];
            let step = lever.step(self.get_one(lever.variable, lane), sum);
            let (mut left, mut was) = (row.miss(sum + lever.coefficient * step), miss);
            let helps = left < miss;
            if lever.is_shared && (WIDTH > 1 || helps) {
                (left, was) = (0.0, 0.0);
                self.batch.work += COMPARING * rows.columns[lever.variable].len() as f64;
                for &(other, coefficient) in &rows.columns[lever.variable] {
                    let sum = self.get_one(self.space.variables.len() + other, lane);
                    left += rows.rows[other].miss(sum + coefficient * step);
                    was += rows.rows[other].miss(sum);
                }
            }
            left += either(self.has_changed(lever.variable), RELUCTANCE * miss, 0.0);
            if (left == 0.0) & helps {
                return Some(lever);
            }
            let rise = either(helps, left - was, f64::INFINITY);
            best = std::hint::select_unpredictable(rise < least, at, best);
            (least, chances) = (either(rise < least, rise, least), chances - usize::from(helps));
            if chances == 0 {
                break;
            }
        }
        row.levers.get(best)
    }
}
