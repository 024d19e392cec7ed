//! The gradient method as a strategy: attempts from many starts, in rounds that are the same on any number of threads.

use rayon::prelude::*;

use super::attempt::{Attempt, Origin, Setting};
use super::evaluator::ran_away;
use super::tally::Tally;
use crate::options::Method;
use crate::solve::portfolio::{Report, State, Strategy, Turn};
use crate::solve::{Problem, Work, work};

const LARGEST_ROUND: usize = 16;
/// The least work that an attempt spends on each way of settling whole variables. It grows with the turns.
const LEAST_EFFORT: Work = 20e6;
const EFFORT_SHARE: f64 = 0.25;
/// An attempt that is still behind the best point after this many slices is given up.
const SLICES_TO_CATCH_UP: i32 = 12;

pub struct Gradients<'a> {
    problem: &'a Problem,
    /// Made by the first turn, since a proof may come first.
    setting: Option<Setting>,
    tally: Tally,
    /// The attempts that have not finished.
    open: Vec<Attempt>,
    starts_drawn: usize,
    /// Whether the best point has changed since its kinks were last lifted.
    is_blunt: bool,
}

impl<'a> Gradients<'a> {
    /// For a problem that has no [`super::obstacle`].
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, setting: None, tally: Tally::new(), open: Vec::new(), starts_drawn: 0, is_blunt: false }
    }

    /// Opens as many attempts as are likely to fit in this much work. The user's own start goes alone.
    fn open_round(&mut self, work: Work, seed: u64) {
        let usual = self.tally.work / self.tally.finished.max(1) as f64;
        let fitting = ((work / usual) as usize).clamp(2, LARGEST_ROUND);
        let size = fitting.min(self.starts_drawn.max(1));
        let numbers = self.starts_drawn..self.starts_drawn + size;
        self.open.extend(numbers.map(|number| Attempt::new(Origin::Drawn(number), None, seed)));
        self.starts_drawn += size;
    }

    /// Gives one slice to each open attempt.
    fn advance(&mut self, setting: &Setting, turn: &Turn, report: &mut Report) {
        let best = self.tally.best.as_ref().map(|best| &best.point[..]);
        let effort = LEAST_EFFORT.max(EFFORT_SHARE * turn.work);
        let costs: Vec<_> =
            self.open.par_iter_mut().map(|attempt| attempt.advance(setting, best, effort, turn.control)).collect();
        for (attempt, cost) in self.open.iter().zip(costs) {
            report.evaluations += cost.evaluations;
            report.work += cost.work;
            self.tally.work += cost.work;
            if self.tally.record(attempt) && attempt.origin != Origin::Sharpened {
                self.is_blunt = setting.needs_sharpening();
            }
        }
        let best = &self.tally.best;
        self.open.retain(|attempt| {
            !attempt.is_finished && (attempt.slices < SLICES_TO_CATCH_UP || attempt.reached == *best)
        });
    }

    fn state(&self) -> State {
        let Some(best) = &self.tally.best else { return State::Running };
        if best.is_feasible() && (self.problem.is_puzzle() || ran_away(self.problem, &best.point)) {
            State::Done
        } else if self.open.is_empty() && !self.is_blunt && self.tally.has_stalled() {
            State::Stalled
        } else {
            State::Running
        }
    }
}

impl Strategy for Gradients<'_> {
    fn method(&self) -> Method {
        Method::Nonlinear
    }

    fn step(&mut self, turn: &Turn) -> Report {
        let mut report = Report::default();
        let seed = turn.control.seed;
        let setting = self.setting.take().unwrap_or_else(|| {
            report.work += 3.0 * work::rewriting(self.problem.graph.size());
            Setting::new(self.problem)
        });
        if self.starts_drawn == 0 {
            self.open_round(turn.work, seed);
        }
        if let Some(incumbent) = turn.incumbent
            && self.tally.is_gain(incumbent)
        {
            self.open.push(Attempt::new(Origin::Offered, Some(incumbent.clone()), seed));
        }
        loop {
            if self.open.is_empty() && std::mem::take(&mut self.is_blunt) {
                self.open.push(Attempt::new(Origin::Sharpened, self.tally.best.clone(), seed));
            }
            if self.state() != State::Running {
                break;
            }
            if self.open.is_empty() {
                self.open_round(turn.work - report.work, seed);
            }
            self.advance(&setting, turn, &mut report);
            report.candidate = self.tally.best.as_ref().map(|best| self.problem.score(&best.point));
            if turn.is_over(&report) {
                break;
            }
        }
        self.setting = Some(setting);
        Report { state: self.state(), ..report }
    }
}
