//! Proof by constraint propagation and clause learning, for whole decisions under logical rules.
//!
//! `encode`, `logic` and `define` turn the graph into a `model` in whole numbers, `symmetry` rules out points that
//! differ only in their labels, and a `descent` has the `engine` search what is left.

mod define;
mod descent;
mod encode;
mod engine;
mod fractions;
mod logic;
mod model;
mod shapes;
mod symmetry;
#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::portfolio::{Outlook, Report, Standing, State, Strategy, Turn};
use super::presolve::presolved;
use super::{Control, Obstacle, ObstacleKind, Problem, Variable, Work, work};
use crate::options::Method;
use descent::Descent;

/// The most variables, literals and terms in a model, when the method is one of several and when it is forced.
const MOST_SIZE: usize = 400_000;
const MOST_SIZE_IF_FORCED: usize = 10_000_000;
/// Clauses bound a target of up to this many terms well, and one of many more than that hardly at all.
const FEW_TERMS: usize = 4;
const MANY_TERMS: usize = 40;
/// A sum that is still not proved after this much is unlikely to be.
const PATIENCE: Work = 1e9;

pub struct Learning<'a> {
    problem: &'a Problem,
    most_size: usize,
    /// Made when it is first needed, since another proof may come first.
    descent: Option<Result<Descent<'a>, Obstacle>>,
    /// The objective of the last answer from which bounds for the variables were sought.
    cutoff_tried: f64,
    spent: Work,
}

/// The first variable whose values the method cannot count through, whatever bounds it is given.
pub fn first_continuous(problem: &Problem) -> Option<usize> {
    problem.variables.iter().position(|variable| !variable.whole && variable.low < variable.high)
}

impl<'a> Learning<'a> {
    pub fn new(problem: &'a Problem, is_forced: bool) -> Self {
        let most_size = if is_forced { MOST_SIZE_IF_FORCED } else { MOST_SIZE };
        Self { problem, most_size, descent: None, cutoff_tried: f64::INFINITY, spent: 0.0 }
    }

    fn descent(&mut self) -> Result<&mut Descent<'a>, Obstacle> {
        let descent = self.descent.get_or_insert_with(|| Descent::new(self.problem, self.problem, self.most_size));
        descent.as_mut().map_err(|obstacle| *obstacle)
    }

    /// Only points that match the incumbent matter, which may give the variables the bounds that they lack.
    fn bound_by(&mut self, cutoff: f64) {
        self.cutoff_tried = cutoff;
        if let Ok(better) = presolved(&self.problem.with_cutoff(cutoff)) {
            self.descent = Some(Descent::new(self.problem, &self.problem.restricted(better.variables), self.most_size));
        }
    }

    fn take_turn(&mut self, turn: &Turn) -> Report {
        let is_open = self.problem.variables.iter().any(Variable::lacks_a_bound);
        let encoding = work::encoding(self.problem.graph.size());
        let mut setup = if self.descent.is_none() { encoding } else { 0.0 };
        if is_open && self.descent().is_err() && turn.cutoff() < self.cutoff_tried {
            self.bound_by(turn.cutoff());
            setup += encoding;
        }
        let mut report = match self.descent() {
            Ok(descent) => descent.step(turn),
            Err(obstacle) => {
                let may_mend = is_open && matches!(obstacle.kind, ObstacleKind::NoBound | ObstacleKind::TooLarge);
                Report { obstacle: Some(obstacle), ..Report::idle(if may_mend { State::Stalled } else { State::Done }) }
            }
        };
        report.work += setup;
        self.spent += report.work;
        report
    }
}

impl Strategy for Learning<'_> {
    fn method(&self) -> Method {
        Method::Cp
    }

    fn step(&mut self, turn: &Turn) -> Report {
        // A fault in the engine costs this method, not the answers of the others.
        catch_unwind(AssertUnwindSafe(|| self.take_turn(turn))).unwrap_or_else(|_| Report::idle(State::Done))
    }

    fn forecast(&mut self, _: &Control) -> Result<bool, Obstacle> {
        Ok(self.descent()?.objective.terms <= MANY_TERMS)
    }

    fn outlook(&self, standing: &Standing) -> Outlook {
        let Some(Ok(descent)) = &self.descent else { return Outlook::Fair };
        match descent.objective.terms {
            terms if terms <= FEW_TERMS => Outlook::Good,
            _ if !standing.has_answer => Outlook::Fair,
            terms if terms <= MANY_TERMS && self.spent < PATIENCE => Outlook::Fair,
            terms if terms <= MANY_TERMS => Outlook::Poor,
            _ => Outlook::Hopeless,
        }
    }
}
