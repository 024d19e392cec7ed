//! Snapping continuous values to short decimals: 4.5, not 4.499999999999999.

use super::{Candidate, Problem};

/// Significant digits, and how near a value must be to such a decimal, relative to its size. The shortest comes first.
const SNAPS: [(usize, f64); 2] = [(4, 1e-6), (9, 1e-12)];
/// Snapping may cost this share of the objective.
const NOISE: f64 = 1e-12;

/// The tidiest version of a point that is as good as the point itself.
pub fn tidy(problem: &Problem, point: &[f64]) -> Candidate {
    let raw = problem.score(point);
    for (digits, nearness) in SNAPS {
        let snap = |(&value, variable): (&f64, &super::Variable)| {
            let short: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
            match value.abs() {
                _ if variable.whole => value,
                size if size <= nearness * 100.0 => 0.0,
                size if (short - value).abs() <= nearness * size => short,
                _ => value,
            }
        };
        let snapped: Vec<f64> = raw.point.iter().zip(&problem.variables).map(snap).collect();
        if snapped == raw.point {
            continue;
        }
        let snapped = problem.score(&snapped);
        let as_good = snapped.objective <= raw.objective + NOISE * raw.objective.abs().max(1e-3);
        if snapped.is_feasible() && (as_good || !raw.is_feasible()) {
            return snapped;
        }
    }
    raw
}
