//! Which strategies apply to a problem.

use super::{State, Strategy};
use crate::options::Method;
use crate::solve::exhaustive::{Enumeration, Exhaustive, combinations};
use crate::solve::mip::{self, MOST_ADDED_COLUMNS, Mip, Programming};
use crate::solve::{Control, Obstacle, ObstacleKind, Problem, Work, nonlinear};

/// Up to this much, trying every combination is quicker than encoding anything.
const QUICK_COUNT: Work = 20e6;
/// The most combinations worth counting through, where the problem is linear and where it is not.
const COUNTABLE_IF_LINEAR: f64 = 1e9;
const COUNTABLE: f64 = 1e40;

pub struct Prover<'a> {
    pub strategy: Box<dyn Strategy + 'a>,
    pub state: State,
}

pub struct Selection<'a> {
    pub provers: Vec<Prover<'a>>,
    /// The method that is expected to settle the problem.
    pub expected: Method,
    pub obstacle: Option<Obstacle>,
    pub is_linear: bool,
}

pub fn select<'a>(problem: &'a Problem, forced: Option<Method>, control: &Control) -> Result<Selection<'a>, Obstacle> {
    let allows = |method| forced.is_none_or(|forced| forced == method);
    let is_linear = mip::first_nonlinear(problem).is_none() && problem.distinct.is_empty();
    let countable = if is_linear { COUNTABLE_IF_LINEAR } else { COUNTABLE };
    let are_few = combinations(&problem.variables, &problem.distinct) < countable;
    let counts = forced == Some(Method::Exhaustive) || (forced.is_none() && are_few);
    let exhaustive = if counts { Exhaustive::new(problem) } else { None };
    let counting = exhaustive.as_ref().map_or(Work::INFINITY, Exhaustive::work_at_most);
    let most_added_columns = if forced.is_some() { 30 * MOST_ADDED_COLUMNS } else { MOST_ADDED_COLUMNS };
    let (mut mip, mut obstacle) = (None, None);
    if (allows(Method::Mip) || allows(Method::Lp)) && (is_linear || counting > QUICK_COUNT) {
        match Mip::new(problem, most_added_columns, control) {
            Ok(encoded) => mip = Some(encoded),
            Err(found) if forced.is_some() && found.kind != ObstacleKind::NoBound => return Err(found),
            Err(found) => obstacle = Some(found),
        }
    }
    let expected = forced.unwrap_or(match &mip {
        Some(mip) => mip.method(),
        None if counting <= control.work_allowed() => Method::Exhaustive,
        None if nonlinear::obstacle(problem).is_none() => Method::Nonlinear,
        None => Method::Evolutionary,
    });
    if expected == Method::Exhaustive {
        obstacle = None;
    }
    // A known answer might give a prover the bounds that it lacks.
    let awaits_cutoff =
        mip.is_none() && exhaustive.is_none() && problem.variables.iter().any(|variable| variable.lacks_a_bound());
    let state = if awaits_cutoff { State::Stalled } else { State::Running };
    let mut provers = Vec::new();
    if mip.is_some() || (awaits_cutoff && allows(Method::Mip)) {
        provers
            .push(Prover { strategy: Box::new(Programming::new(problem, mip, most_added_columns, is_linear)), state });
    }
    if exhaustive.is_some() || (awaits_cutoff && allows(Method::Exhaustive)) {
        provers.push(Prover { strategy: Box::new(Enumeration::new(problem, exhaustive)), state });
    }
    Ok(Selection { provers, expected, obstacle, is_linear })
}
