//! Snapping continuous values to short decimals: 4.5, not 4.499999999999999.

use super::{Candidate, Problem};

/// Significant digits, and how near a value must be to such a decimal, relative to its size. The shortest comes first.
const SNAPS: [(usize, f64); 3] = [(4, 1e-6), (6, 1e-10), (9, 1e-12)];
/// Snapping may cost this share of the objective, which a solver can gain from its own tolerances.
const NOISE: f64 = 1e-10;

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
        let as_good = snapped.objective <= raw.objective + NOISE * raw.objective.abs().max(1e-5);
        if snapped.is_feasible() && (as_good || !raw.is_feasible()) {
            return snapped;
        }
    }
    raw
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::{Graph, Sampling};
    use crate::solve::{Owner, Relation, Variable};

    #[test]
    fn a_value_that_gains_from_the_tolerance_is_snapped() {
        let variable = Variable { low: 0.0, high: 99.0, whole: false, ordered: true, start: 0.0 };
        let mut graph = Graph::default();
        let (objective, least) = (graph.input(0, variable.range()), graph.constant(40.0));
        let (constraints, distinct, sampling) = (Vec::new(), Vec::new(), Sampling::default());
        let mut problem = Problem { graph, variables: vec![variable], objective, constraints, distinct, sampling };
        problem.constrain(least, Relation::AtMost, objective, false, Owner::Internal);
        assert_eq!(tidy(&problem, &[39.999_999_999_96]).point, [40.0]);
        assert_eq!(tidy(&problem, &[40.0 + 1.0 / 3.0]).point, [40.0 + 1.0 / 3.0]);
    }
}
