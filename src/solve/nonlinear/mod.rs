//! The method for smooth problems: descents along exact gradients, from many seeded starts.
//!
//! `multistart` takes points from `starts` and hands each to `whole`, which settles the whole variables around calls
//! of `descent`. A descent runs the local solvers of `backend` on a scaled `subproblem`, through the `evaluator`.
//! Last, `kinks` sharpens the best point.

mod backend;
mod descent;
mod evaluator;
mod kinks;
mod lagrangian;
mod multistart;
mod starts;
mod structure;
mod subproblem;
#[cfg(test)]
mod tests;
mod whole;

pub use structure::obstacle;

use super::{Candidate, Control, Problem};
use evaluator::Evaluator;

#[derive(Debug, Clone, PartialEq)]
pub struct Found {
    /// The best feasible point, else the nearest miss.
    pub best: Option<Candidate>,
    pub evaluations: u64,
}

/// Searches a problem that has no [`obstacle`]. An objective without a limit gives a point beyond 1e15.
pub fn solve(problem: &Problem, control: &Control) -> Found {
    let bounded = structure::with_limits_as_bounds(problem);
    let mut found = multistart::search(&bounded, control);
    found.finish(problem, &bounded, control);
    found
}

/// One descent of the continuous variables, which never makes the point worse. A random problem keeps its point.
pub fn polish(problem: &Problem, point: &[f64], control: &Control) -> Found {
    let start = problem.score(point);
    if problem.is_random() || problem.variables.iter().all(|variable| variable.whole) {
        return Found { best: Some(start), evaluations: 1 };
    }
    let bounded = structure::with_limits_as_bounds(problem);
    let mut found = Found { best: None, evaluations: 0 };
    found.best = Some(found.descend(&bounded, &start.point, control));
    found.finish(problem, &bounded, control);
    start.challenge(&mut found.best);
    found
}

impl Found {
    fn descend(&mut self, problem: &Problem, start: &[f64], control: &Control) -> Candidate {
        let mut evaluator = Evaluator::new(problem, control);
        let reached = descent::descend(&mut evaluator, start, &problem.variables);
        self.evaluations += evaluator.evaluations;
        reached
    }

    /// Sharpens the best point of `bounded` where it lies on kinks, and scores it as a point of `problem`.
    fn finish(&mut self, problem: &Problem, bounded: &Problem, control: &Control) {
        let Some(best) = self.best.as_ref().map(|best| problem.score(&best.point)) else { return };
        let solved = problem.is_puzzle() && best.is_feasible();
        let lifted = (!solved).then(|| kinks::lifted(bounded, &best.point)).flatten();
        self.best = Some(best);
        if let Some(lifted) = lifted {
            let start: Vec<f64> = lifted.variables.iter().map(|variable| variable.start).collect();
            let sharpened = self.descend(&lifted, &start, control);
            problem.score(&self.descend(bounded, &sharpened.point, control).point).challenge(&mut self.best);
        }
    }
}
