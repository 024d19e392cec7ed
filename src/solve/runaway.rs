//! Telling a target without limit from one whose best lies far out, where no solver can say.

use super::{Problem, Solution};

/// A search that gets this far along a variable without limit is tested for running away.
const FAR: f64 = 1e9;
const STRIDE: f64 = 1e6;
/// The test goes on to here, far beyond any game's numbers.
const HORIZON: f64 = 1e120;
/// An objective that was below this may overflow in the next stride.
const OVERFLOWING: f64 = -1e100;

/// The variables that a search drove far out, if every stride further keeps paying at least as well.
pub fn runs_away(problem: &Problem, solution: &Solution) -> Vec<usize> {
    let Some(best) = solution.feasible() else { return Vec::new() };
    let is_far = |&index: &usize| {
        let (variable, value) = (problem.variables[index], best.point[index]);
        value.abs() > FAR && if value > 0.0 { variable.high } else { variable.low }.is_infinite()
    };
    let far: Vec<usize> = (0..best.point.len()).filter(is_far).collect();
    if far.is_empty() {
        return far;
    }
    let scaled = |point: &[f64], factor: f64| {
        let mut point = point.to_vec();
        far.iter().for_each(|&index| point[index] *= factor);
        problem.score(&point)
    };
    let mut gained = scaled(&best.point, STRIDE.recip()).objective - best.objective;
    let mut reached = best.clone();
    loop {
        let further = scaled(&reached.point, STRIDE);
        if further.objective.is_infinite() && reached.objective < OVERFLOWING {
            return far;
        }
        let gain = reached.objective - further.objective;
        if !(further.is_feasible() && gain > 0.0 && (gain >= 0.99 * gained || gain > reached.objective.abs())) {
            return Vec::new();
        }
        if far.iter().all(|&index| further.point[index].abs() > HORIZON) {
            return far;
        }
        (gained, reached) = (gain, further);
    }
}
