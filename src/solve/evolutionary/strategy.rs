//! The search as a strategy of the portfolio.

use super::Search;
use crate::graph::{Binary, Op, Unary};
use crate::options::Method;
use crate::solve::Problem;
use crate::solve::portfolio::{Outlook, Report, Standing, State, Strategy, Turn};

pub struct Evolution<'a> {
    problem: &'a Problem,
    /// Made by the first turn, since a proof may come first.
    search: Option<Search<'a>>,
    /// Whether gradients suit the problem so well that the search is only a second opinion.
    is_second: bool,
}

impl<'a> Evolution<'a> {
    pub fn new(problem: &'a Problem, has_gradients: bool) -> Self {
        Self { problem, search: None, is_second: has_gradients && !has_kinks(problem) }
    }
}

impl Strategy for Evolution<'_> {
    fn method(&self) -> Method {
        Method::Evolutionary
    }

    fn outlook(&self, standing: &Standing) -> Outlook {
        if self.is_second && standing.has_answer { Outlook::Hopeless } else { Outlook::Fair }
    }

    fn step(&mut self, turn: &Turn) -> Report {
        let search = self.search.get_or_insert_with(|| Search::new(self.problem, turn.control.seed));
        if let Some(incumbent) = turn.incumbent
            && search.best().is_none_or(|own| incumbent.beats(own))
        {
            search.offer(&incumbent.point);
        }
        let (evaluations, work) = search.work_for(turn.work, turn.control);
        Report {
            candidate: search.best().cloned(),
            evaluations,
            work,
            ..Report::idle(if search.has_stalled() { State::Stalled } else { State::Running })
        }
    }
}

/// Gradients alone can stop short at a kink, or where whole values must be chosen.
fn has_kinks(problem: &Problem) -> bool {
    let graph = &problem.graph;
    let is_kink = |node| matches!(graph.op(node), Op::Unary(Unary::Abs, _) | Op::Binary(Binary::Min | Binary::Max, ..));
    problem.variables.iter().any(|variable| variable.whole) || graph.cone(problem.roots()).into_iter().any(is_kink)
}
