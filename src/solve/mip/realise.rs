//! From a solver's values, which are right only within tolerances, to a point that the formulas accept.

use super::backend::Run;
use super::program::{Column, Form, Program, Sense};
use crate::solve::tidy::tidy;
use crate::solve::{Candidate, Control, Problem};

/// Margins to try in turn, for exact rows and for strict ones, relative to the size of the row.
const MARGINS: [(f64, f64); 7] =
    [(0.0, 0.0), (1e-13, 0.0), (1e-11, 0.0), (0.0, 2e-6), (1e-11, 2e-6), (1e-8, 1e-4), (1e-8, 2e-3)];

/// How far a recomputed objective may be from the program's and still be the same optimum.
pub fn noise(program: &Program, values: &[f64]) -> f64 {
    let objective = &program.objective;
    1e-9 * (objective.activity(values) + objective.largest_coefficient().min(1.0)) + 1e-13 * objective.constant.abs()
}

/// Rounds the whole values, and if need be fixes them and solves for the rest again, further and further inside.
pub fn realise(problem: &Problem, program: &Program, values: &[f64], control: &Control) -> Option<Candidate> {
    let mut best = None;
    let mut settles = |values: &[f64]| {
        let candidate = tidy(problem, values);
        let as_promised =
            candidate.is_feasible() && candidate.objective <= program.objective.value(values) + noise(program, values);
        candidate.challenge(&mut best);
        as_promised
    };
    if !settles(values) && problem.variables.iter().any(|variable| !variable.whole) {
        let mut fixed = program.clone();
        for (column, value) in fixed.columns.iter_mut().zip(values).filter(|(column, _)| column.is_integer()) {
            *column = Column::continuous(value.round(), value.round());
        }
        let has = |sense| program.rows.iter().any(|row| row.sense == sense);
        for (exact, strict) in MARGINS.into_iter().filter(|&(exact, strict)| {
            (exact == 0.0 && strict == 0.0) || has(Sense::Below) || has(Sense::AtMostExactly)
        }) {
            let inside = with_margins(&fixed, values, exact, strict);
            if Run::to_the_end(&inside, &control.with_grace()).optimum().is_some_and(|values| settles(&values)) {
                break;
            }
        }
    }
    best
}

/// The program with its exact and strict rows moved inwards.
pub fn with_margins(program: &Program, values: &[f64], exact: f64, strict: f64) -> Program {
    let mut inside = program.clone();
    for row in &mut inside.rows {
        let moves = |&&(column, _): &&(usize, f64)| {
            !program.columns[column].is_integer() && program.columns[column].low < program.columns[column].high
        };
        let moving = Form { terms: row.form.terms.iter().filter(moves).copied().collect(), constant: 0.0 };
        row.form.constant += moving.activity(values).max(1.0)
            * match row.sense {
                Sense::AtMostExactly if !moving.terms.is_empty() => exact,
                Sense::Below => strict,
                _ => 0.0,
            };
    }
    inside
}

/// The problem's variables along a direction in which the objective falls for ever.
pub fn runaway(problem: &Problem, program: &Program, control: &Control) -> Vec<usize> {
    let mut cone = program.clone();
    cone.rows.iter_mut().for_each(|row| row.form.constant = 0.0);
    for column in &mut cone.columns {
        let reach = |bound: f64| if bound.is_finite() { 0.0 } else { bound.signum() };
        *column = Column {
            kind: if column.is_integer() { super::program::ColumnKind::Continuous } else { column.kind },
            low: reach(column.low),
            high: reach(column.high),
            ..*column
        };
    }
    let direction = Run::to_the_end(&cone, control)
        .optimum()
        .filter(|direction| cone.objective.value(direction) < cone.objective.constant);
    direction.map_or(Vec::new(), |direction| {
        (0..problem.variables.len()).filter(|&index| direction[index].abs() > 1e-9).collect()
    })
}
