//! The one door to solvers that are not ours, through good_lp. They see a program scaled. A point of theirs is
//! rescored and their multipliers are audited; nothing else that they say is believed.

use good_lp::constraint::ConstraintReference;
use good_lp::{DualValues, Expression, ProblemVariables, ResolutionError, Solution, SolutionWithDual, SolverModel};

use super::linear::{Ending, Optimum};
use super::program::{ColumnKind, Form, Program, Sense};
use super::scaling::Scaling;

/// Scaled values and multipliers below this are the solver's noise.
const NOISE: f64 = 1e-13;

fn clean(number: f64) -> f64 {
    if number.abs() > NOISE { number } else { 0.0 }
}

/// How a program's columns and rows are known to a solver.
struct Translation {
    scaling: Scaling,
    columns: Vec<good_lp::Variable>,
    rows: Vec<(ConstraintReference, f64)>,
}

impl Translation {
    fn new<S: good_lp::Solver>(program: &Program, solver: S) -> (S::Model, Self) {
        let (mut scaling, mut variables) = (Scaling::of(program), ProblemVariables::new());
        let define = |(column, unit): (&super::program::Column, &mut f64)| {
            variables.add(match column.kind {
                ColumnKind::Implied => good_lp::variable(),
                ColumnKind::Continuous => good_lp::variable().min(column.low / *unit).max(column.high / *unit),
                ColumnKind::Integer => {
                    *unit = 1.0;
                    good_lp::variable().integer().min(column.low).max(column.high)
                }
            })
        };
        let columns = program.columns.iter().zip(&mut scaling.columns).map(define).collect();
        let mut translation = Self { scaling, columns, rows: Vec::new() };
        let mut model =
            variables.minimise(translation.terms(&program.objective, translation.scaling.objective)).using(solver);
        for row in &program.rows {
            let scale = translation.scaling.row(&row.form);
            let (terms, limit) = (translation.terms(&row.form, scale), -row.form.constant * scale);
            let constraint = if row.sense == Sense::Equal { terms.eq(limit) } else { terms.leq(limit) };
            translation.rows.push((model.add_constraint(constraint), scale));
        }
        (model, translation)
    }

    fn terms(&self, form: &Form, scale: f64) -> Expression {
        let mut terms = Expression::with_capacity(form.terms.len());
        // A file of the program cannot have an empty sum.
        self.columns.first().into_iter().filter(|_| form.terms.is_empty()).for_each(|&any| terms.add_mul(0.0, any));
        for &(column, weight) in &form.terms {
            terms.add_mul(weight * self.scaling.columns[column] * scale, self.columns[column]);
        }
        terms
    }

    #[cfg(not(target_family = "wasm"))]
    fn point(&self, model: impl SolverModel) -> Option<Vec<f64>> {
        model.solve().inspect_err(|error| log::debug!("no point: {error}")).ok().map(|solution| self.values(&solution))
    }

    fn values(&self, solution: &impl Solution) -> Vec<f64> {
        self.columns
            .iter()
            .zip(&self.scaling.columns)
            .map(|(&column, unit)| clean(solution.value(column)) * unit)
            .collect()
    }
}

/// For a program without integers.
pub fn microlp(program: &Program) -> Ending {
    let (model, translation) = Translation::new(program, good_lp::microlp);
    match model.solve() {
        Ok(mut solution) => {
            let values = translation.values(&solution);
            let duals = solution.compute_dual();
            let multiplier = |(row, scale): &(ConstraintReference, f64)| {
                -clean(duals.dual(row.clone())) * scale / translation.scaling.objective
            };
            Ending::Optimal(Optimum {
                values,
                multipliers: translation.rows.iter().map(multiplier).collect(),
                vertex: None,
            })
        }
        Err(ResolutionError::Unbounded) => Ending::Unbounded,
        Err(_) => Ending::Other,
    }
}

/// CBC counts its time in whole seconds, and gives its values to seven digits.
#[cfg(not(target_family = "wasm"))]
pub fn cbc(program: &Program, time: std::time::Duration) -> Option<Vec<f64>> {
    use good_lp::solvers::WithTimeLimit;
    use good_lp::solvers::lp_solvers::{CbcSolver, LpSolver};

    // Left to itself, it would leave its answer behind in a file.
    let folder = tempfile::tempdir().ok()?;
    let solver = CbcSolver::new().with_temp_solution_file(folder.path().join("answer").to_str()?.into());
    let (model, translation) = Translation::new(program, LpSolver(solver));
    translation.point(model.with_time_limit(time.as_secs_f64().max(1.0)))
}

#[cfg(feature = "highs")]
pub fn highs(program: &Program, time: std::time::Duration) -> Option<Vec<f64>> {
    let (model, translation) = Translation::new(program, good_lp::highs);
    translation.point(model.set_threads(1).set_time_limit(time.as_secs_f64()).set_mip_rel_gap(0.0).ok()?)
}
