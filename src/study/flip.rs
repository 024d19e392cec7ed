//! How far each input can move before the best answer changes.

use rayon::prelude::*;

use super::Case;
use crate::outcome::{Change, Flip, Named};
use crate::workbook::{CellId, Value};

/// Steps that are tried one by one, before the search starts to leap.
const SINGLE_STEPS: f64 = 8.0;
/// An input is followed to this many times its own size.
const REACH: f64 = 100.0;

/// Whole inputs move in ones if all are whole. Others move in their fourth significant digit.
pub fn flips(case: &Case, answer: &[Value], inputs: &[(CellId, Named, f64)]) -> Vec<Flip> {
    let all_whole = inputs.iter().all(|(.., value)| value.fract() == 0.0);
    let flip = |(cell, input, value): &(CellId, Named, f64)| {
        let size = if *value == 0.0 { 1.0 } else { value.abs() };
        let per_unit = if all_whole { 1.0 } else { 10f64.powi(3 - size.log10().floor() as i32) };
        let [down, up] = [-1.0, 1.0].map(|direction| {
            let at = |steps: f64| ((value * per_unit).round() + direction * steps) / per_unit;
            // A stat that is not negative is not followed below zero.
            let room = if direction < 0.0 && *value >= 0.0 { *value } else { REACH * size };
            nearest_change((room * per_unit).floor(), |steps| change(case, answer, *cell, at(steps)))
        });
        Flip { input: input.clone(), value: *value, down, up }
    };
    inputs.par_iter().map(flip).collect()
}

/// The change after the fewest steps, up to the last.
fn nearest_change(last: f64, change: impl Fn(f64) -> Option<Change>) -> Option<Change> {
    let mut same = 0.0;
    let (mut changed, mut found) = loop {
        let next = last.min(if same < SINGLE_STEPS { same + 1.0 } else { same * 2.0 });
        match (next > same).then(|| change(next))? {
            Some(found) => break (next, found),
            None => same = next,
        }
    };
    while changed - same > 1.0f64.max(changed * 1e-12) {
        let middle = same.midpoint(changed).floor();
        match change(middle) {
            Some(nearer) => (changed, found) = (middle, nearer),
            None => same = middle,
        }
    }
    Some(found)
}

/// What is best with this input, unless the present answer still is.
fn change(case: &Case, answer: &[Value], cell: CellId, at: f64) -> Option<Change> {
    if case.is_interrupted() {
        return None;
    }
    let Ok(moved) = case.with_inputs([(cell, at.into())]) else { return Some(Change { at, answer: None }) };
    let point: Vec<f64> =
        moved.codings.iter().zip(answer).map(|(coding, value)| coding.position(value).unwrap_or(0.0)).collect();
    let (present, solution) = (moved.problem.score(&point), moved.solve(&moved.problem));
    let is_beaten =
        solution.feasible_objective().is_some_and(|best| best < present.objective - 1e-9 * best.abs().max(1.0));
    let stays =
        present.is_feasible() && moved.values(&present.point) == answer && !is_beaten && solution.runaway.is_empty();
    (!stays).then(|| Change { at, answer: moved.judge(&solution).ok().and_then(|verdict| verdict.answer()) })
}
