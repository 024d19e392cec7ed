//! The method for smooth problems: descents along exact gradients, from many seeded starts.
//!
//! `multistart` takes points from `starts` and hands each to `whole`, which settles the whole variables around calls
//! of `descent`. A descent runs the local solvers of `backend` on a `frame`, a scaled view of the `terrain`.

mod backend;
mod descent;
mod frame;
mod lagrangian;
mod multistart;
mod starts;
mod structure;
mod terrain;
mod whole;

pub use structure::obstacle;

use super::{Candidate, Control, Problem};
use terrain::Terrain;

#[derive(Debug, Clone, PartialEq)]
pub struct Found {
    /// The best feasible point, else the nearest miss.
    pub best: Option<Candidate>,
    pub evaluations: u64,
}

/// Searches a problem that has no [`obstacle`]. An objective without a limit gives a point beyond 1e15.
pub fn solve(problem: &Problem, control: &Control) -> Found {
    let found = multistart::search(&structure::with_limits_as_bounds(problem), control);
    Found { best: found.best.map(|best| problem.score(&best.point)), ..found }
}

/// One descent of the continuous variables, which never makes the point worse. A random problem keeps its point.
pub fn polish(problem: &Problem, point: &[f64], control: &Control) -> Found {
    let start = problem.score(point);
    if problem.is_random() || problem.variables.iter().all(|variable| variable.whole) {
        return Found { best: Some(start), evaluations: 1 };
    }
    let bounded = structure::with_limits_as_bounds(problem);
    let mut terrain = Terrain::new(&bounded, control);
    let reached = descent::descend(&mut terrain, &start.point, &bounded.variables);
    let mut best = Some(start);
    problem.score(&reached.point).challenge(&mut best);
    Found { best, evaluations: terrain.evaluations }
}
