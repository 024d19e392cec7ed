//! Confirming that a program has no bottom: a direction that passes the audit, and a real point to start from.

use super::audit::is_ray;
use super::program::{Column, Form, Program};
use super::realise::{first_point, realise};
use super::scaling::Scaling;
use super::strict::with_margins;
use crate::solve::tolerance::STRICT_MARGIN;
use crate::solve::{Candidate, Control, Problem};

/// A step below this share of a column's unit is no part of the direction.
const LEAST_STEP: f64 = 1e-9;

/// The same rows with nothing to optimise, and a margin where they are strict.
pub fn any_point(problem: &Problem, program: &Program, control: &Control) -> Option<Candidate> {
    let inside = with_margins(program, &vec![0.0; program.columns.len()], 0.0, 10.0 * STRICT_MARGIN);
    let anywhere = Program { objective: Form::constant(0.0), ..inside };
    let values = first_point(&anywhere, control)?;
    Some(realise(problem, &anywhere, &values, control)).filter(Candidate::is_feasible)
}

/// The variables along a direction in which the objective falls for ever. Empty if none is confirmed.
pub fn runaway(program: &Program, control: &Control) -> Vec<usize> {
    if !program.separators.is_empty() {
        return Vec::new();
    }
    let units = Scaling::of(program).columns;
    let mut cone = program.clone();
    cone.rows.iter_mut().for_each(|row| row.form.constant = 0.0);
    for (column, &unit) in cone.columns.iter_mut().zip(&units) {
        let reach = |bound: f64| if bound.is_finite() { 0.0 } else { unit.copysign(bound) };
        *column = Column::continuous(reach(column.low), reach(column.high));
    }
    match first_point(&cone, control) {
        Some(direction) if is_ray(program, &direction) => {
            (0..program.variables).filter(|&index| direction[index].abs() > LEAST_STEP * units[index]).collect()
        }
        _ => Vec::new(),
    }
}
