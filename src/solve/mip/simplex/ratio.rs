//! Choosing the variable that enters the basis: the bound-flipping ratio test, with Harris's tolerance.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{DUAL_TOLERANCE, Place, Simplex};

const LEAST_PIVOT: f64 = 1e-9;
/// A longer step is not worth a pivot this much smaller than the one before it.
const SMALL_PIVOT: f64 = 1e-3;

impl Place {
    /// Whether a variable can rise from here, and whether it can fall.
    fn ways(self) -> [bool; 2] {
        [matches!(self, Self::Low | Self::FarLow | Self::Free), matches!(self, Self::High | Self::FarHigh | Self::Free)]
    }
}

impl Simplex {
    /// For a leaving variable that is this far out, and whose row is in the scratch. Lists the variables to flip there.
    /// `None` if nothing can bring it back.
    pub(super) fn entering(&mut self, mut infeasibility: f64, tolerance: f64) -> Option<usize> {
        let scratch = &mut self.scratch;
        let mut breakpoints = std::mem::take(&mut scratch.breakpoints);
        breakpoints.clear();
        // No step goes past a variable that could mend the row on its own.
        let (mut longest, mut count) = (f64::INFINITY, 0);
        let movable = &mut scratch.flips;
        movable.resize(scratch.row_support.len(), 0);
        for &variable in &scratch.row_support {
            let (index, ways) = (variable as usize, self.now.places[variable as usize].ways());
            // What a rise in the variable does for the leaving one.
            let help = -scratch.direction * scratch.row[index];
            let helps = (ways[0] & (help > LEAST_PIVOT)) | (ways[1] & (help < -LEAST_PIVOT));
            movable[count] = variable;
            count += usize::from(helps & (self.low[index] < self.high[index]));
        }
        for &variable in &movable[..count] {
            let (index, help) = (variable as usize, -scratch.direction * scratch.row[variable as usize]);
            let ratio = (self.now.reduced_costs[index] / help).max(0.0) + 0.0;
            if ratio <= longest {
                breakpoints.push(Reverse((ratio.to_bits(), variable)));
                if help.abs() * (self.high[index] - self.low[index]) >= infeasibility {
                    longest = longest.min(ratio + DUAL_TOLERANCE / help.abs());
                }
            }
        }
        self.operations += 2 * scratch.row_support.len() + 3 * count + 6 * breakpoints.len();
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
