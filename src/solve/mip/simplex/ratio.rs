//! Choosing the variable that enters the basis: the bound-flipping ratio test, with Harris's tolerance.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{DUAL_TOLERANCE, Place, Simplex};

const LEAST_PIVOT: f64 = 1e-9;
/// A longer step is not worth a pivot this much smaller than the one before it.
const SMALL_PIVOT: f64 = 1e-3;

impl Simplex {
    /// For a leaving variable that is this far out, and whose row is in the scratch. Lists the variables to flip there.
    /// `None` if nothing can bring it back.
    pub(super) fn entering(&mut self, mut infeasibility: f64, tolerance: f64) -> Option<usize> {
        let scratch = &mut self.scratch;
        let mut breakpoints = std::mem::take(&mut scratch.breakpoints);
        breakpoints.clear();
        for &variable in &scratch.row_support {
            let index = variable as usize;
            // What a rise in the variable does for the leaving one.
            let help = -scratch.direction * scratch.row[index];
            let can_move = match self.now.places[index] {
                Place::Basic => false,
                Place::Low | Place::FarLow => help > LEAST_PIVOT,
                Place::High | Place::FarHigh => help < -LEAST_PIVOT,
                Place::Free => help.abs() > LEAST_PIVOT,
            };
            if can_move && self.low[index] < self.high[index] {
                let ratio = (self.now.reduced_costs[index] / help).max(0.0) + 0.0;
                breakpoints.push(Reverse((ratio.to_bits(), variable)));
            }
        }
        self.operations += 3 * scratch.row_support.len() + 6 * breakpoints.len();
        let mut heap = BinaryHeap::from(breakpoints);
        scratch.flips.clear();
        // The best pivot so far, its size, and how many flips come before it.
        let mut chosen: Option<(usize, f64, usize)> = None;
        let mut is_mended = false;
        while !heap.is_empty() && !is_mended {
            let passed = scratch.flips.len();
            let mut reach = f64::INFINITY;
            let mut best = (0, 0.0);
            while let Some(&Reverse((ratio, variable))) = heap.peek()
                && f64::from_bits(ratio) <= reach
            {
                heap.pop();
                let index = variable as usize;
                let size = scratch.row[index].abs();
                reach = reach.min(f64::from_bits(ratio) + DUAL_TOLERANCE / size);
                infeasibility -= size * (self.high[index] - self.low[index]);
                scratch.flips.push(variable);
                if size > best.1 {
                    best = (index, size);
                }
            }
            self.operations += 20 * (scratch.flips.len() - passed);
            is_mended = infeasibility <= tolerance;
            if chosen.is_none_or(|(_, size, _)| best.1 >= SMALL_PIVOT * size.min(1.0)) {
                chosen = Some((best.0, best.1, passed));
            }
        }
        scratch.breakpoints = heap.into_vec();
        let (variable, _, passed) = chosen.filter(|_| is_mended)?;
        scratch.flips.truncate(passed);
        Some(variable)
    }
}
