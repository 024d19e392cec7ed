//! Outer approximation as a strategy of the portfolio.

use super::search::Search;
use crate::options::Method;
use crate::solve::portfolio::{Bound, Evidence, Outlook, Report, Standing, State, Strategy, Turn};
use crate::solve::{Control, Obstacle, ObstacleKind, Problem, Work, nonlinear};

/// Where regions must be split, it is given up after this much unless it is near or gaining.
const PATIENCE: Work = 500e6;
const NEAR: f64 = 0.03;
/// The same for a convex model, which only whole decisions can make hard.
const PATIENCE_IF_CONVEX: Work = 3e9;
const NEAR_IF_CONVEX: f64 = 0.15;

pub struct OuterApproximation<'a> {
    problem: &'a Problem,
    is_set_up: bool,
    /// None if there is nothing to approximate.
    search: Option<Search<'a>>,
}

impl<'a> OuterApproximation<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, is_set_up: false, search: None }
    }

    fn search(&mut self, report: &mut Report) -> Option<&mut Search<'a>> {
        if !std::mem::replace(&mut self.is_set_up, true) {
            self.search = Search::new(self.problem, report);
        }
        self.search.as_mut()
    }
}

impl Strategy for OuterApproximation<'_> {
    fn method(&self) -> Method {
        let is_continuous = self.problem.variables.iter().all(|variable| !variable.whole);
        if is_continuous && nonlinear::obstacle(self.problem).is_none() { Method::Nonlinear } else { Method::Mip }
    }

    fn name(&self) -> String {
        "outer approximation".into()
    }

    /// Only a convex model is expected to be proved. What else prevents a proof is for the plain program to name.
    fn forecast(&mut self, _control: &Control) -> Result<bool, Obstacle> {
        let search = self.search(&mut Report::default());
        Ok(search.is_some_and(|search| search.forecast().is_ok() && !search.is_nonconvex))
    }

    fn step(&mut self, turn: &Turn) -> Report {
        let mut report = Report::default();
        let lacks_bounds = self.problem.variables.iter().any(|variable| variable.lacks_a_bound());
        let Some(search) = self.search(&mut report) else {
            return Report { state: State::Done, ..report };
        };
        if let Some(incumbent) = turn.incumbent {
            search.offer(incumbent);
        }
        // Setting up does not count against the turn, which would otherwise do nothing else.
        let outcome = search.run(&Turn { work: turn.work + report.work, ..*turn }, &mut report);
        if search.is_finished()
            && search.can_close()
            && let Some(best) = search.best().cloned()
        {
            // Near a smooth optimum, six digits of the target are only three of the decisions.
            search.polish(&best.point, turn.control, &mut report);
        }
        report.bound = Some(Bound { value: search.bound(), evidence: Evidence::Audited });
        report.state = match outcome {
            // A better answer narrows the variables, and shows where the first tangents belong.
            Err(obstacle) if obstacle.kind == ObstacleKind::NoBound && lacks_bounds => State::Stalled,
            Ok(()) if !search.is_finished() => State::Running,
            Ok(()) if !search.can_close() => State::Stalled,
            _ => State::Done,
        };
        report
    }

    fn outlook(&self, standing: &Standing) -> Outlook {
        let Some(search) = &self.search else { return Outlook::Fair };
        let (near, patience) =
            if search.is_nonconvex { (NEAR, PATIENCE) } else { (NEAR_IF_CONVEX, PATIENCE_IF_CONVEX) };
        if standing.has_answer && !search.can_close() {
            Outlook::Hopeless
        } else if standing.gap <= near {
            Outlook::Good
        } else if search.spent <= patience {
            Outlook::Fair
        } else if standing.has_answer {
            Outlook::Hopeless
        } else {
            Outlook::Poor
        }
    }
}
