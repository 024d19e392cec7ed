//! The search as a strategy of the portfolio.

use super::Search;
use crate::options::Method;
use crate::solve::portfolio::{Report, State, Strategy, Turn};
use crate::solve::{Problem, work};

pub struct Evolution<'a> {
    problem: &'a Problem,
    /// Made by the first turn, since a proof may come first.
    search: Option<Search<'a>>,
}

impl<'a> Evolution<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, search: None }
    }
}

impl Strategy for Evolution<'_> {
    fn method(&self) -> Method {
        Method::Evolutionary
    }

    fn step(&mut self, turn: &Turn) -> Report {
        let search = self.search.get_or_insert_with(|| Search::new(self.problem, turn.control.seed));
        if let Some(incumbent) = turn.incumbent
            && search.best().is_none_or(|own| incumbent.beats(own))
        {
            search.offer(&incumbent.point);
        }
        let each = work::searched_candidate(search.cost());
        let before = search.evaluations();
        if !search.has_stalled() {
            search.run((turn.work / each) as u64 + 1, turn.control);
        }
        let evaluations = search.evaluations() - before;
        Report {
            candidate: search.best().cloned(),
            evaluations,
            work: each * evaluations as f64,
            ..Report::idle(if search.has_stalled() { State::Stalled } else { State::Running })
        }
    }
}
