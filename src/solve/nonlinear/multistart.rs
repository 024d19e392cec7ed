//! Descents from many starts, in rounds whose content does not depend on the number of threads.

use rayon::prelude::*;

use super::evaluator::{Evaluator, SECOND, clearly_beats, ran_away};
use super::starts::{Starts, is_variation, stream};
use super::{Found, structure, whole};
use crate::solve::{Candidate, Control, Problem, Progress};

const LARGEST_ROUND: usize = 16;
/// Starts without an improvement before giving up, for each different local optimum that has been seen.
const PATIENCE: usize = 24;
const MOST_PATIENCE: usize = 600;
/// The same while no feasible point is known.
const PATIENCE_WHILE_INFEASIBLE: usize = 150;
/// No round starts after this much work, divided by the confirmations of the best point.
const BUDGET: u64 = SECOND;
/// The work that a start spends on its whole variables. The first round spends ten times as much.
const EFFORT: u64 = BUDGET / 50;
/// Objectives within this share are the same optimum.
const SAME: f64 = 1e-6;

#[derive(Default)]
struct Tally {
    best: Option<Candidate>,
    /// The objectives of the different local optima.
    optima: Vec<f64>,
    starts: usize,
    last_improvement: usize,
    /// How many independent starts have ended at the best objective since it was found.
    confirmations: u64,
    evaluations: u64,
    work: u64,
}

impl Tally {
    fn record(&mut self, reached: Candidate) {
        let same = |known: &f64| (known - reached.objective).abs() <= SAME * known.abs().max(1e-6);
        let confirms = reached.is_feasible() && self.feasible_objective().as_ref().is_some_and(same);
        self.confirmations += u64::from(confirms && !is_variation(self.starts));
        self.starts += 1;
        let new = reached.is_feasible() && !ran_away(&reached.point) && !self.optima.iter().any(same);
        if new {
            self.optima.push(reached.objective);
        }
        if (new || !reached.is_feasible()) && self.best.as_ref().is_none_or(|best| clearly_beats(&reached, best, SAME))
        {
            (self.last_improvement, self.confirmations) = (self.starts, 0);
        }
        // Among equals the earliest stays, which keeps the answer near the user's start.
        if self.best.as_ref().is_none_or(|best| clearly_beats(&reached, best, 1e-12) || reached.miss < best.miss) {
            self.best = Some(reached);
        }
    }

    fn feasible_objective(&self) -> Option<f64> {
        self.best.as_ref().filter(|best| best.is_feasible()).map(|best| best.objective)
    }

    fn is_done(&self, is_puzzle: bool) -> bool {
        let idle = self.starts - self.last_improvement;
        match self.feasible_objective() {
            None => idle >= PATIENCE_WHILE_INFEASIBLE || self.work > 4 * BUDGET,
            Some(_) if is_puzzle || self.work * self.confirmations.max(1) > BUDGET => true,
            Some(_) => idle >= (PATIENCE * self.optima.len()).clamp(PATIENCE, MOST_PATIENCE),
        }
    }
}

pub fn search(problem: &Problem, control: &Control) -> Found {
    let (starts, relaxable) = (Starts::new(problem), structure::relaxable(problem));
    let mut tally = Tally::default();
    loop {
        let best = tally.best.as_ref().map(|best| &best.point[..]);
        let effort = if tally.starts == 0 { 10 * EFFORT } else { EFFORT };
        let run = |number: usize| {
            let (mut evaluator, mut random) = (Evaluator::new(problem, control), stream(control.seed, number));
            let start = starts.draw(number, best, &mut evaluator, &mut random);
            let reached = whole::settle(&mut evaluator, &start, &relaxable, effort, &mut random);
            (problem.score(&reached.point), evaluator.evaluations, evaluator.work)
        };
        let round = tally.starts..tally.starts + tally.starts.clamp(2, LARGEST_ROUND);
        for (reached, evaluations, work) in round.into_par_iter().map(run).collect::<Vec<_>>() {
            tally.record(reached);
            tally.evaluations += evaluations;
            tally.work += work;
        }
        (control.on_progress)(Progress { best: tally.feasible_objective(), evaluations: tally.evaluations });
        if tally.is_done(problem.is_puzzle()) || control.must_stop() {
            return Found { best: tally.best, evaluations: tally.evaluations };
        }
    }
}
