//! What the portfolio asks of a method, and what it gets back.

use super::trust::Bound;
use crate::options::Method;
use crate::solve::mip::Vertex;
use crate::solve::{Candidate, Control, Obstacle, Work};

/// One method at work on one problem. It keeps its progress between turns, and counts work, never time.
pub trait Strategy {
    /// What is reported if it settles the problem.
    fn method(&self) -> Method;

    /// For the log.
    fn name(&self) -> String {
        format!("{:?}", self.method()).to_lowercase()
    }

    /// Does about the turn's work, and stops early when the clock says so. Setting up belongs in the first turn.
    fn step(&mut self, turn: &Turn) -> Report;

    /// Without solving: whether it expects to settle the problem, or what keeps it from trying.
    fn forecast(&mut self, _control: &Control) -> Result<bool, Obstacle> {
        Ok(true)
    }

    /// Decides its share of the work.
    fn outlook(&self, _standing: &Standing) -> Outlook {
        Outlook::Fair
    }
}

/// How a run stands.
pub struct Standing {
    /// From the best answer to the bound, as a share of the larger of the two. Infinite while either is missing.
    pub gap: f64,
    pub has_answer: bool,
    pub work_left: Work,
}

/// How likely a strategy is to settle the problem, or to improve the answer, in the work that is left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outlook {
    /// It will finish, and soon.
    Sure,
    Good,
    Fair,
    Poor,
    /// No run goes on for its sake, unless it is gaining.
    Hopeless,
}

pub struct Turn<'a> {
    pub work: Work,
    /// The best feasible point that any strategy has found, or else the nearest miss.
    pub incumbent: Option<&'a Candidate>,
    /// No feasible point has a lower objective.
    pub bound: f64,
    pub control: &'a Control<'a>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Running,
    /// It has stopped gaining, or cannot begin. A better incumbent may change that.
    Stalled,
    /// It has nothing more to give.
    Done,
}

#[derive(Debug, Default)]
pub struct Report {
    /// Scored by the problem itself.
    pub candidate: Option<Candidate>,
    /// On the points that beat both the incumbent and the candidate.
    pub bound: Option<Bound>,
    /// The variables along which the objective falls without limit.
    pub runaway: Vec<usize>,
    /// What keeps this strategy from a proof.
    pub obstacle: Option<Obstacle>,
    /// At which a linear program was proved.
    pub vertex: Option<Vertex>,
    pub evaluations: u64,
    pub work: Work,
    pub state: State,
}

impl Turn<'_> {
    /// The objective to beat: infinite until a feasible point is known.
    pub fn cutoff(&self) -> f64 {
        self.incumbent.map_or(f64::INFINITY, Candidate::cutoff)
    }

    /// The same, with what this turn has found so far.
    pub fn cutoff_with(&self, report: &Report) -> f64 {
        self.cutoff().min(report.candidate.as_ref().map_or(f64::INFINITY, Candidate::cutoff))
    }

    /// Whether the work is used, the time is up, or what was found meets the known bound.
    pub fn is_over(&self, report: &Report) -> bool {
        report.work >= self.work || self.cutoff_with(report) <= self.bound || self.control.must_stop()
    }
}

impl Report {
    pub fn idle(state: State) -> Self {
        Self { state, ..Self::default() }
    }

    /// Whether nothing is left to find out after this turn.
    pub fn settles(&self, turn: &Turn) -> bool {
        let own = self.bound.map_or(f64::NEG_INFINITY, |bound| bound.value);
        turn.cutoff_with(self) <= own.max(turn.bound) || !self.runaway.is_empty()
    }

    /// Keeps the candidate if it is the best of this turn.
    pub fn offer(&mut self, candidate: Candidate) {
        candidate.challenge(&mut self.candidate);
    }
}
