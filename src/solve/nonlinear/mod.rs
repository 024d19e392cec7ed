//! The method for smooth problems: descents along exact gradients, from many seeded starts.
//!
//! `multistart` takes points from `starts` and makes an `attempt` of each, until its `tally` shows no more gain. In an
//! attempt, `whole` settles the whole variables around calls of `descent`, and `kinks` become constraints. A descent
//! runs the local solvers of `backend` on a scaled `subproblem`, through the `evaluator`.

mod attempt;
mod backend;
mod descent;
mod evaluator;
mod kinks;
mod lagrangian;
mod multistart;
mod starts;
mod structure;
mod subproblem;
mod tally;
#[cfg(test)]
pub(super) mod tests;
mod whole;

pub use multistart::Gradients;
pub use structure::obstacle;

use super::{Candidate, Control, Problem, Work};
use evaluator::Evaluator;

/// The most work for one polish.
const POLISH: Work = 2e9;

#[derive(Debug, Clone, PartialEq)]
pub struct Found {
    /// The best feasible point, else the nearest miss.
    pub best: Option<Candidate>,
    pub evaluations: u64,
    pub work: Work,
}

/// One descent of the continuous variables, which never makes the point worse. A random problem keeps its point.
pub fn polish(problem: &Problem, point: &[f64], control: &Control) -> Found {
    polish_within(problem, point, POLISH, control)
}

/// [`polish`], in about this much work.
pub fn polish_within(problem: &Problem, point: &[f64], allowance: Work, control: &Control) -> Found {
    let start = problem.score(point);
    let mut found = Found { best: Some(start.clone()), evaluations: 1, work: 0.0 };
    if problem.is_random() || problem.variables.iter().all(|variable| variable.whole) {
        return found;
    }
    let mut descend = |part: &Problem, from: &[f64]| {
        let mut evaluator = Evaluator::new(part, allowance - found.work, control);
        let reached = problem.score(&descent::descend(&mut evaluator, from, &part.variables).point);
        found.evaluations += evaluator.evaluations;
        found.work += evaluator.work;
        reached.clone().challenge(&mut found.best);
        reached
    };
    let bounded = structure::with_limits_as_bounds(problem);
    let reached = descend(&bounded, &start.point);
    let is_solved = problem.is_puzzle() && reached.is_feasible();
    if !is_solved && let Some(lifted) = kinks::lifted(&bounded, &reached.point) {
        let sharpened = descend(&lifted, &lifted_start(&lifted));
        descend(&bounded, &sharpened.point);
    }
    found
}

fn lifted_start(lifted: &Problem) -> Vec<f64> {
    lifted.variables.iter().map(|variable| variable.start).collect()
}
