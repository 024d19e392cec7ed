//! What the attempts have come to, and whether more of them are likely to gain.

use super::attempt::{Attempt, Origin};
use super::evaluator::clearly_beats;
use super::starts::is_variation;
use crate::solve::tolerance::{ROUNDING, SAME_OPTIMUM};
use crate::solve::{Candidate, Work};

/// Starts without a gain before giving up, for each different local optimum that has been seen.
const PATIENCE: usize = 24;
const MOST_PATIENCE: usize = 600;
/// The same while no feasible point is known.
const PATIENCE_WHILE_INFEASIBLE: usize = 150;
/// Where starts are costly, this much work without a gain is enough, shared among those that ended at the best point.
const IDLE_WORK: Work = 6e9;

pub struct Tally {
    pub best: Option<Candidate>,
    /// The objectives of the different local optima.
    optima: Vec<f64>,
    /// The least size of an objective at a start, other than 0. Optima that differ by its rounding are the same.
    usual_objective: f64,
    pub finished: usize,
    pub work: Work,
    finished_at_gain: usize,
    work_at_gain: Work,
    /// How many independent starts have ended at the best objective.
    confirmations: u32,
}

impl Tally {
    pub fn new() -> Self {
        Self {
            best: None,
            optima: Vec::new(),
            usual_objective: f64::INFINITY,
            finished: 0,
            work: 0.0,
            finished_at_gain: 0,
            work_at_gain: 0.0,
            confirmations: 0,
        }
    }

    fn is_same(&self, a: f64, b: f64) -> bool {
        let rounding = if self.usual_objective.is_finite() { ROUNDING * self.usual_objective } else { 0.0 };
        (a - b).abs() <= (SAME_OPTIMUM * a.abs()).max(rounding)
    }

    /// Whether the point is better than the best by more than noise.
    pub fn is_gain(&self, point: &Candidate) -> bool {
        self.best.as_ref().is_none_or(|best| {
            let is_same = best.is_feasible() && self.is_same(best.objective, point.objective);
            clearly_beats(point, best, SAME_OPTIMUM) && !is_same
        })
    }

    /// Takes in where an attempt stands after a slice, and says whether that is a gain.
    pub fn record(&mut self, attempt: &Attempt) -> bool {
        let Some(reached) = &attempt.reached else { return false };
        if attempt.first_objective > 0.0 {
            self.usual_objective = self.usual_objective.min(attempt.first_objective);
        }
        let is_gain = self.is_gain(reached);
        if is_gain {
            self.finished_at_gain = self.finished;
            self.work_at_gain = self.work;
            self.confirmations = 0;
        }
        // Among equals the earliest stays, which keeps the answer near the user's start.
        if self.best.as_ref().is_none_or(|best| clearly_beats(reached, best, ROUNDING) || reached.miss < best.miss) {
            self.best = Some(reached.clone());
        }
        self.finished += usize::from(attempt.is_finished);
        if attempt.is_finished && reached.is_feasible() {
            let is_independent = matches!(attempt.origin, Origin::Drawn(number) if !is_variation(number));
            if is_independent && self.is_same(reached.objective, self.cutoff()) {
                self.confirmations += 1;
            }
            if !self.optima.iter().any(|&known| self.is_same(known, reached.objective)) {
                self.optima.push(reached.objective);
            }
        }
        is_gain
    }

    fn cutoff(&self) -> f64 {
        self.best.as_ref().map_or(f64::INFINITY, Candidate::cutoff)
    }

    pub fn has_stalled(&self) -> bool {
        let patience = if self.cutoff().is_finite() {
            (PATIENCE * self.optima.len()).clamp(PATIENCE, MOST_PATIENCE)
        } else {
            PATIENCE_WHILE_INFEASIBLE
        };
        // A run that was slow to make its last gain gets as long again for the next.
        let enough_work = (IDLE_WORK / f64::from(self.confirmations.max(1)).powi(2)).max(self.work_at_gain);
        self.finished - self.finished_at_gain > patience || self.work - self.work_at_gain > enough_work
    }
}
