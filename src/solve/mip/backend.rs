//! Solving a [`Program`] through good_lp, a slice of branch-and-bound nodes at a time.

use std::time::Duration;

use good_lp::{Constraint, Expression, ProblemVariables, SolverModel, variable, variable::UnsolvedProblem};
use microlp::{ResumeOptions, SolveOptions, SolveOutcome, TerminationReason};

use super::program::{ColumnKind, Form, Program, Sense};
use crate::solve::{Control, Work, work};

/// Tighter than the solvers' defaults, which a large coefficient turns into wrong answers.
pub const TOLERANCE: f64 = 1e-9;
/// The longest that the solver goes without a look at Ctrl-C.
const LONGEST_CALL: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Unfinished,
    Optimal,
    Infeasible,
    Unbounded,
    /// The solver gave up, which proves nothing.
    Failed,
}

/// One program being solved.
pub struct Run {
    pub state: State,
    /// Of the best point so far.
    pub values: Option<Vec<f64>>,
    pub bound: f64,
    pub nodes: u64,
    pub work: Work,
    outcome: Option<SolveOutcome>,
}

/// What the objective is multiplied by, so that tiny coefficients do not vanish in the solver's tolerances.
pub fn objective_scale(program: &Program) -> f64 {
    let largest = program.objective.largest_coefficient();
    if largest > 1e-300 && largest < 1.0 { (-largest.log2().floor()).exp2() } else { 1.0 }
}

/// The program in good_lp's terms, less the objective's constant.
pub fn translate(program: &Program) -> (UnsolvedProblem, Vec<Constraint>) {
    let mut definitions = ProblemVariables::new();
    let define = |column: &super::program::Column| match column.kind {
        ColumnKind::Implied => definitions.add(variable()),
        ColumnKind::Continuous => definitions.add(variable().min(column.low).max(column.high)),
        ColumnKind::Integer => definitions.add(variable().min(column.low).max(column.high).integer()),
    };
    let variables: Vec<_> = program.columns.iter().map(define).collect();
    let terms = |form: &Form, scale: f64| {
        let mut expression = Expression::with_capacity(form.terms.len());
        form.terms.iter().for_each(|&(column, coefficient)| expression.add_mul(coefficient * scale, variables[column]));
        expression
    };
    let rows = program.rows.iter().map(|row| match row.sense {
        Sense::Equal => terms(&row.form, 1.0).eq(-row.form.constant),
        _ => terms(&row.form, 1.0).leq(-row.form.constant),
    });
    let rows = rows.collect();
    (definitions.minimise(terms(&program.objective, objective_scale(program))), rows)
}

impl Run {
    pub fn new() -> Self {
        Self { state: State::Unfinished, values: None, bound: f64::NEG_INFINITY, nodes: 0, work: 0.0, outcome: None }
    }

    /// Solves a program in one go, or until time is up.
    pub fn to_the_end(program: &Program, control: &Control) -> Self {
        let mut run = Self::new();
        run.advance(program, u64::MAX, control);
        run
    }

    /// The values, if they are proved best.
    pub fn optimum(self) -> Option<Vec<f64>> {
        self.values.filter(|_| self.state == State::Optimal)
    }

    /// The change in the objective as each row's limit rises, for a solved program without integers.
    pub fn duals(&self, program: &Program) -> Option<Vec<f64>> {
        let (duals, scale) = (self.outcome.as_ref()?.solution()?.duals()?, objective_scale(program));
        Some(duals.iter().map(|dual| dual / scale).collect())
    }

    /// Solves this many more nodes of the same program.
    pub fn advance(&mut self, program: &Program, nodes: u64, control: &Control) {
        #[cfg(feature = "highs")]
        if self.work == 0.0 && program.has_integers() {
            return super::highs::solve(program, control, self);
        }
        let last_node = self.nodes.saturating_add(nodes);
        while self.state == State::Unfinished && !control.must_stop() {
            let (time_limit, node_limit) =
                (Some(control.time_left().min(LONGEST_CALL)), Some(last_node - self.nodes.min(last_node)));
            let result = match self.outcome.take() {
                Some(outcome) => {
                    let mut options = ResumeOptions::default();
                    (options.time_limit, options.node_limit) = (time_limit, node_limit);
                    outcome.resume_with(options)
                }
                None => {
                    let mut options = SolveOptions::default();
                    (options.time_limit, options.node_limit) = (time_limit, node_limit);
                    (options.int_tol, options.tolerances.feasibility) = (TOLERANCE, TOLERANCE);
                    let (unsolved, rows) = translate(program);
                    unsolved.using(good_lp::microlp).with_all(rows).as_inner().solve_with(options)
                }
            };
            if self.take(program, result) != Some(TerminationReason::TimeLimit) {
                break;
            }
        }
    }

    fn take(&mut self, program: &Program, result: Result<SolveOutcome, microlp::Error>) -> Option<TerminationReason> {
        let pivot = work::pivot(program.rows.len() + program.columns.len());
        self.work = self.work.max(20.0 * pivot);
        let outcome = match result {
            Ok(outcome) => self.outcome.insert(outcome),
            Err(error) => {
                self.state = match error {
                    microlp::Error::Infeasible => State::Infeasible,
                    microlp::Error::Unbounded => State::Unbounded,
                    _ => State::Failed,
                };
                return None;
            }
        };
        let stats = outcome.stats();
        (self.nodes, self.work) =
            (stats.nodes_solved, pivot * (20 + stats.lp_iterations + 3 * stats.nodes_solved) as f64);
        let bound = match outcome.solution() {
            Some(solution) if outcome.is_optimal() => {
                self.state = State::Optimal;
                Some(solution.objective())
            }
            _ => stats.best_bound,
        };
        if let Some(bound) = bound {
            self.bound = self.bound.max(bound / objective_scale(program) + program.objective.constant);
        }
        if let Some(solution) = outcome.solution() {
            self.values = Some(solution.iter().map(|(_, value)| value).collect());
        }
        Some(outcome.termination_reason())
    }
}
