//! Constraints for a solver that knows only bounds: an augmented Lagrangian.

use super::backend::{Limit, minimise_within_bounds};
use super::subproblem::{Row, Subproblem};

const ROUNDS: usize = 30;
const ITERATIONS: usize = 1000;
const FIRST_PENALTY: f64 = 10.0;
const LARGEST_PENALTY: f64 = 1e8;
const FLAT_SLOPE: f64 = 1e-9;
const SETTLED: f64 = 1e-9;
/// It does not pause, so that even a descent that ran out of work ends on the constraints.
const RESTORATION: Limit = Limit { flat_slope: 1e-7, iterations: 200, may_pause: false };

/// What the row's multiplier would be after an update here, which is also the weight of its gradient.
fn pull(subproblem: &Subproblem, row: &Row, multiplier: f64, penalty: f64) -> f64 {
    let pull = multiplier + penalty * row.residual(subproblem.evaluator);
    if row.is_equality() { pull } else { pull.max(0.0) }
}

/// The augmented Lagrangian, up to a constant, with the objective at this weight.
fn augmented(weight: f64, multipliers: &[f64], penalty: f64) -> impl FnMut(&mut Subproblem, &mut [f64]) -> f64 {
    let mut pulls = Vec::new();
    move |subproblem, slopes| {
        let mut value = weight * subproblem.objective();
        for (row, &multiplier) in subproblem.rows.iter().zip(multipliers) {
            let pull = pull(subproblem, row, multiplier, penalty);
            value += (pull - multiplier) * (pull + multiplier) / (2.0 * penalty);
            pulls.extend((pull != 0.0).then_some((*row, pull)));
        }
        subproblem.slopes(weight, pulls.drain(..), slopes);
        value
    }
}

/// Minimises from the subproblem's origin. `prices` are the multipliers in the problem's own units, by constraint: an
/// estimate, which this improves.
pub fn minimise(subproblem: &mut Subproblem, prices: &mut [f64]) -> Vec<f64> {
    let mut position = vec![0.0; subproblem.dimensions()];
    let mut multipliers: Vec<f64> =
        subproblem.rows.iter().map(|row| prices[row.index] * row.unit / subproblem.objective_unit).collect();
    let (mut penalty, mut last_change) = (FIRST_PENALTY, f64::INFINITY);
    let mut flat_slope = if subproblem.rows.is_empty() { FLAT_SLOPE } else { 1e-3 };
    prices.fill(0.0);
    for _ in 0..ROUNDS {
        let limit = Limit { flat_slope, iterations: ITERATIONS, may_pause: true };
        position = minimise_within_bounds(subproblem, position, limit, augmented(1.0, &multipliers, penalty));
        let mut change: f64 = 0.0;
        for (row, multiplier) in subproblem.rows.iter().zip(&mut multipliers) {
            let updated = pull(subproblem, row, *multiplier, penalty);
            change = change.max((updated - *multiplier).abs() / penalty);
            *multiplier = updated;
        }
        if (change < SETTLED && flat_slope <= FLAT_SLOPE) || subproblem.must_stop() || subproblem.evaluator.is_spent() {
            break;
        }
        if change > SETTLED.max(0.25 * last_change) {
            penalty *= 10.0;
        }
        if penalty > LARGEST_PENALTY {
            return position;
        }
        (last_change, flat_slope) = (change, (flat_slope * 0.1).min(change).max(FLAT_SLOPE));
    }
    for (row, multiplier) in subproblem.rows.iter().zip(multipliers) {
        prices[row.index] = multiplier * subproblem.objective_unit / row.unit;
    }
    position
}

/// Minimises the squares of the violations, whatever becomes of the objective.
pub fn restore(subproblem: &mut Subproblem) -> Vec<f64> {
    let (origin, multipliers) = (vec![0.0; subproblem.dimensions()], vec![0.0; subproblem.rows.len()]);
    minimise_within_bounds(subproblem, origin, RESTORATION, augmented(0.0, &multipliers, 1.0))
}
