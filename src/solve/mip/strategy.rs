//! Linear and mixed-integer programming as a strategy of the portfolio.

use super::{MOST_ADDED_COLUMNS, Mip};
use crate::options::Method;
use crate::solve::portfolio::{Outlook, Report, Standing, State, Strategy, Turn};
use crate::solve::{Control, Obstacle, ObstacleKind, Problem, Work};

/// A MIP that has had this long and is nowhere near is given up: sooner for a wider gap.
const PATIENCE: Work = 3e9;
const NOWHERE_NEAR: f64 = 0.15;
/// An answer from elsewhere that is this much better is worth starting again for.
const WORTH_A_RESTART: f64 = 1e-4;

pub struct Programming<'a> {
    problem: &'a Problem,
    /// Made by the first turn.
    mip: Option<Result<Mip, Obstacle>>,
    is_forced: bool,
    is_linear: bool,
    last_cutoff: f64,
}

impl<'a> Programming<'a> {
    pub fn new(problem: &'a Problem, is_forced: bool, is_linear: bool) -> Self {
        Self { problem, mip: None, is_forced, is_linear, last_cutoff: f64::INFINITY }
    }

    fn most_added_columns(&self) -> usize {
        if self.is_forced { 30 * MOST_ADDED_COLUMNS } else { MOST_ADDED_COLUMNS }
    }

    fn encoded(&mut self, control: &Control) -> Result<&mut Mip, Obstacle> {
        let most = self.most_added_columns();
        self.mip.get_or_insert_with(|| Mip::new(self.problem, most, control)).as_mut().map_err(|obstacle| *obstacle)
    }

    fn restart(&mut self, cutoff: f64, turn: &Turn) {
        self.last_cutoff = cutoff;
        if let Ok(mip) = Mip::with_cutoff(self.problem, cutoff, self.most_added_columns(), turn.control) {
            self.mip = Some(Ok(mip));
        }
    }
}

impl Strategy for Programming<'_> {
    fn method(&self) -> Method {
        if let Some(Ok(mip)) = &self.mip { mip.method() } else { Method::Mip }
    }

    fn forecast(&mut self, control: &Control) -> Result<bool, Obstacle> {
        self.encoded(control).map(|_| true)
    }

    fn step(&mut self, turn: &Turn) -> Report {
        let problem = self.problem;
        let cutoff = turn.cutoff();
        let wants_restart = match self.encoded(turn.control) {
            Ok(mip) => cutoff < mip.incumbent - WORTH_A_RESTART * cutoff.abs(),
            Err(_) if problem.variables.iter().any(|variable| variable.lacks_a_bound()) => true,
            Err(obstacle) => return Report { obstacle: Some(obstacle), ..Report::idle(State::Done) },
        };
        if wants_restart && cutoff < self.last_cutoff {
            self.restart(cutoff, turn);
        }
        let mut report = Report::idle(State::Stalled);
        // A large big-M is believed only after a known answer has had the chance to shrink it.
        let mut is_shrunk = self.last_cutoff < f64::INFINITY;
        loop {
            let mip = match self.encoded(turn.control) {
                Ok(mip) => mip,
                Err(obstacle) => return Report { obstacle: Some(obstacle), ..report },
            };
            report.state = mip.run(problem, turn, is_shrunk, &mut report);
            if report.state == State::Running || report.settles(turn) {
                return report;
            }
            if mip.is_within_margin() {
                report.obstacle = Some(ObstacleKind::Strict.into());
            }
            if is_shrunk || !mip.wants_cutoff() {
                report.obstacle.get_or_insert(ObstacleKind::Precision.into());
                return report;
            }
            if turn.cutoff_with(&report).is_finite() {
                self.restart(turn.cutoff_with(&report), turn);
            }
            is_shrunk = true;
        }
    }

    fn outlook(&self, standing: &Standing) -> Outlook {
        let Some(Ok(mip)) = &self.mip else { return Outlook::Fair };
        let patience = PATIENCE * (NOWHERE_NEAR / standing.gap).max(0.1);
        if self.is_linear || self.is_forced || standing.gap <= NOWHERE_NEAR {
            Outlook::Good
        } else if mip.work() <= patience {
            Outlook::Fair
        } else if !standing.has_answer {
            Outlook::Poor
        } else {
            Outlook::Hopeless
        }
    }
}
