//! The gradient method as a strategy of the portfolio.

use super::portfolio::{Report, State, Strategy, Turn};
use super::{Problem, nonlinear, work};
use crate::options::Method;

pub struct Gradients<'a> {
    pub problem: &'a Problem,
}

impl Strategy for Gradients<'_> {
    fn method(&self) -> Method {
        Method::Nonlinear
    }

    fn step(&mut self, turn: &Turn) -> Report {
        report(self.problem, nonlinear::solve(self.problem, turn.control))
    }
}

pub fn report(problem: &Problem, found: nonlinear::Found) -> Report {
    Report {
        candidate: found.best,
        evaluations: found.evaluations,
        work: work::gradient(problem.graph.size()) * found.evaluations as f64,
        ..Report::idle(State::Done)
    }
}
