//! Linear and mixed-integer programming as a strategy of the portfolio.

use super::Mip;
use crate::options::Method;
use crate::solve::portfolio::{Report, State, Strategy, Turn};
use crate::solve::{ObstacleKind, Problem, Work};

/// Once the search has stalled, a MIP that has had this long and is nowhere near is given up: sooner for a wider gap.
const PATIENCE: Work = 3e9;
const NOWHERE_NEAR: f64 = 0.15;
/// An answer from elsewhere that is this much better is worth starting again for.
const WORTH_A_RESTART: f64 = 1e-4;

pub struct Programming<'a> {
    problem: &'a Problem,
    /// `None` until a known answer gives the bounds that the encoding lacks.
    mip: Option<Mip>,
    most_added_columns: usize,
    is_linear: bool,
    last_cutoff: f64,
}

impl<'a> Programming<'a> {
    pub fn new(problem: &'a Problem, mip: Option<Mip>, most_added_columns: usize, is_linear: bool) -> Self {
        Self { problem, mip, most_added_columns, is_linear, last_cutoff: f64::INFINITY }
    }

    fn restart(&mut self, cutoff: f64, turn: &Turn) {
        self.last_cutoff = cutoff;
        if let Ok(mip) = Mip::with_cutoff(self.problem, cutoff, self.most_added_columns, turn.control) {
            self.mip = Some(mip);
        }
    }
}

impl Strategy for Programming<'_> {
    fn method(&self) -> Method {
        self.mip.as_ref().map_or(Method::Mip, Mip::method)
    }

    fn step(&mut self, turn: &Turn) -> Report {
        if turn.work == 0.0 {
            let cutoff = turn.cutoff();
            let gains = |mip: &Mip| cutoff < mip.incumbent - WORTH_A_RESTART * cutoff.abs();
            if cutoff < self.last_cutoff && self.mip.as_ref().is_none_or(gains) {
                self.restart(cutoff, turn);
            }
            return Report::idle(if self.mip.is_some() { State::Running } else { State::Stalled });
        }
        let mut report = Report::idle(State::Stalled);
        // A large big-M is believed only after a known answer has had the chance to shrink it.
        let mut is_shrunk = self.last_cutoff < f64::INFINITY;
        while let Some(mip) = &mut self.mip {
            report.state = mip.run(self.problem, turn, is_shrunk, &mut report);
            if report.state == State::Running || report.settles(turn) {
                break;
            }
            if mip.is_within_margin() {
                report.obstacle = Some(ObstacleKind::Strict.into());
            }
            if is_shrunk || !mip.wants_cutoff() {
                report.obstacle.get_or_insert(ObstacleKind::Precision.into());
                break;
            }
            if turn.cutoff_with(&report).is_finite() {
                self.restart(turn.cutoff_with(&report), turn);
            }
            is_shrunk = true;
        }
        report
    }

    fn is_hopeful(&self, gap: f64, _work_left: Work) -> bool {
        let patience = PATIENCE * (NOWHERE_NEAR / gap).max(0.1);
        self.mip.as_ref().is_some_and(|mip| self.is_linear || gap <= NOWHERE_NEAR || mip.work() <= patience)
    }
}
