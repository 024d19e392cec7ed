//! The weighted search as a strategy of the portfolio.

use super::{WeightedSearch, suits};
use crate::options::Method;
use crate::solve::portfolio::{Outlook, Report, Standing, State, Strategy, Turn};
use crate::solve::{Control, Obstacle, Problem, Work, tolerance, work};

/// It stalls after this much work without a gain for each value of each variable, beyond twice what its last gain took.
const PATIENCE: Work = 2e6;
const MOST_PATIENCE: Work = 4e9;

pub struct Weighting<'a> {
    problem: &'a Problem,
    /// Made by the first turn. `None` within if the problem is not separable.
    search: Option<Option<WeightedSearch>>,
    spent: Work,
    spent_at_gain: Work,
}

impl<'a> Weighting<'a> {
    /// `None` unless there are limits, and every variable has few values.
    pub fn new(problem: &'a Problem) -> Option<Self> {
        suits(problem).then_some(Self { problem, search: None, spent: 0.0, spent_at_gain: 0.0 })
    }
}

/// Clearly below this objective, though the search's running total drifts.
fn below(problem: &Problem, objective: f64) -> f64 {
    let step = if problem.graph.range(problem.objective).whole { 0.5 } else { 0.0 };
    if objective.is_finite() { objective - (tolerance::SAME_OPTIMUM * objective.abs()).max(step) } else { objective }
}

impl Strategy for Weighting<'_> {
    fn method(&self) -> Method {
        Method::Evolutionary
    }

    fn name(&self) -> String {
        "weighting".into()
    }

    fn forecast(&mut self, _: &Control) -> Result<bool, Obstacle> {
        Ok(false)
    }

    fn outlook(&self, standing: &Standing) -> Outlook {
        if standing.has_answer { Outlook::Fair } else { Outlook::Good }
    }

    fn step(&mut self, turn: &Turn) -> Report {
        let (problem, mut report) = (self.problem, Report::default());
        let search =
            self.search.get_or_insert_with(|| WeightedSearch::new(problem, turn.control.seed, &mut report.work));
        let Some(search) = search else { return Report { state: State::Done, ..report } };
        let mut cutoff = below(problem, turn.cutoff());
        while !turn.is_over(&report) {
            if let Some((point, cost)) = search.advance(cutoff, &mut report) {
                report.work += work::scoring(problem.graph.size());
                report.offer(problem.score(&point));
                cutoff = below(problem, cost);
            }
        }
        self.spent += report.work;
        if turn.cutoff_with(&report) < turn.cutoff() {
            self.spent_at_gain = self.spent;
        }
        let settings: usize = search.walk.separable.settings.iter().map(Vec::len).sum();
        let has_stalled = self.spent > MOST_PATIENCE.min(PATIENCE * settings as f64) + 2.0 * self.spent_at_gain;
        Report { state: if has_stalled { State::Stalled } else { State::Running }, ..report }
    }
}
