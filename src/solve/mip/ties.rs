//! Whether a linear program has other optima.

use super::linear::{Ending, Optimum, solve_from};
use super::program::{Form, Program, Sense};
use crate::solve::{Control, Problem};

/// A tie is another answer if a value differs by this share.
const MOVED: f64 = 1e-4;
/// Ties are sought within this many times that.
const REACH: f64 = 100.0;

/// For each value, how far it must move to make another answer.
fn least_moves(point: &[f64]) -> impl Iterator<Item = f64> {
    let unit = point.iter().fold(0.0, |largest: f64, value| largest.max(value.abs())).min(1.0);
    point.iter().map(move |value| MOVED * value.abs().max(unit))
}

pub fn has_moved(from: &[f64], to: &[f64]) -> bool {
    from.iter().zip(to).zip(least_moves(from)).any(|((from, to), least)| (from - to).abs() > least)
}

/// A variable's weight in a direction that lines up with nothing.
pub fn skew(variable: usize) -> f64 {
    1.0 + ((variable + 2) as f64).sqrt().ln().fract()
}

/// Holds all that has a price beyond the noise, and pushes the rest both ways from the optimum's vertex.
pub fn is_only_optimum(
    problem: &Problem,
    point: &[f64],
    mut program: Program,
    optimum: &Optimum,
    reduced_costs: &[f64],
    control: &Control,
) -> Option<bool> {
    let (noise, values) = (problem.noise(point), &optimum.values);
    let is_felt = |change: f64| noise > 0.0 && change.abs() > noise;
    for (at, (column, least)) in program.columns.iter_mut().zip(least_moves(values)).enumerate() {
        // The way to any tie begins near the optimum, and a short way takes few pivots.
        let free = if at < point.len() && least > 0.0 { REACH * least } else { f64::INFINITY };
        let reach = if is_felt(reduced_costs[at] * least) { 0.0 } else { free };
        (column.low, column.high) = (column.low.max(values[at] - reach), column.high.min(values[at] + reach));
    }
    for (row, price) in program.rows.iter_mut().zip(&optimum.multipliers) {
        if is_felt(price * MOVED * row.form.activity(values)) {
            row.sense = Sense::Equal;
        }
    }
    program.add_row(program.objective.clone() + -program.objective.value(values), Sense::AtMost);
    let best = problem.score(point).objective;
    for sign in [1.0, -1.0] {
        let terms = (0..point.len()).map(|column| (column, sign * skew(column))).collect();
        program.objective = Form { terms, constant: 0.0 };
        let Ending::Optimal(pushed) = solve_from(&program, optimum.vertex.as_ref(), control) else { return None };
        if has_moved(point, &pushed.values) {
            return (problem.score(&pushed.values).cutoff() <= best + noise).then_some(false);
        }
    }
    Some(true)
}
