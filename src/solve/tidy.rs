//! Snapping continuous values to short decimals: 4.5, not 4.499999999999999.

use super::{Candidate, Problem};

/// Significant digits, and how near a value must be to such a decimal, relative to its size. The shortest comes first.
const SNAPS: [(usize, f64); 3] = [(4, 1e-6), (6, 1e-10), (9, 1e-12)];
/// Snapping may cost this share of the objective's noise, which a solver can gain from its own tolerances.
const COST: f64 = 0.5;
/// A value counts as zero at this many times the nearness, relative to the largest value.
const NEAR_ZERO: f64 = 100.0;

/// The tidiest version of a point that is as good as the point itself.
pub fn tidy(problem: &Problem, point: &[f64]) -> Candidate {
    let raw = problem.score(point);
    if problem.variables.iter().all(|variable| variable.whole) {
        return raw;
    }
    let largest = raw.point.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
    let zeros = [largest.max(1.0), largest.min(1.0), 0.0];
    let mut tried = vec![raw.point.clone()];
    let mut noise = None;
    for (zero, (digits, nearness)) in zeros.into_iter().flat_map(|zero| SNAPS.map(|snap| (zero, snap))) {
        let snap = |(&value, variable): (&f64, &super::Variable)| {
            if variable.whole || value.fract() == 0.0 && value.abs() < 1e4 {
                return value;
            }
            let short: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
            match value.abs() {
                size if size <= NEAR_ZERO * nearness * zero => 0.0,
                size if (short - value).abs() <= nearness * size => short,
                _ => value,
            }
        };
        let point: Vec<f64> = raw.point.iter().zip(&problem.variables).map(snap).collect();
        if tried.contains(&point) {
            continue;
        }
        let snapped = problem.score(&point);
        if snapped.is_feasible() {
            let cost = snapped.objective - raw.cutoff();
            if cost <= 0.0 || cost <= COST * *noise.get_or_insert_with(|| problem.noise(&raw.point)) {
                return snapped;
            }
        }
        tried.push(point);
    }
    raw
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::{Graph, Sampling};
    use crate::solve::Place;
    use crate::solve::{Owner, Relation, Variable};

    #[test]
    fn a_value_that_gains_from_the_tolerance_is_snapped() {
        let variable =
            Variable { low: 0.0, high: 99.0, whole: false, ordered: true, start: 0.0, place: Place::NOWHERE };
        let mut graph = Graph::default();
        let (objective, least) = (graph.input(0, variable.range()), graph.constant(40.0));
        let (constraints, distinct, sampling) = (Vec::new(), Vec::new(), Sampling::default());
        let mut problem = Problem { graph, variables: vec![variable], objective, constraints, distinct, sampling };
        problem.constrain(least, Relation::AtMost, objective, false, Owner::Internal);
        assert_eq!(tidy(&problem, &[39.999_999_999_96]).point, [40.0]);
        assert_eq!(tidy(&problem, &[40.0 + 1.0 / 3.0]).point, [40.0 + 1.0 / 3.0]);
    }
}
