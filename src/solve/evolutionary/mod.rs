//! Search for any problem, which proves nothing.
//!
//! A fixed number of islands each run episodes of one method on their own random stream. They meet only between
//! rounds of a fixed size, so the result does not depend on the number of threads.

mod adjacency;
mod annealing;
mod bandit;
mod batch;
mod differential;
mod explorer;
mod families;
mod graded;
mod island;
mod lanes;
mod mover;
mod moves;
mod novelty;
mod penalties;
mod plateau;
mod progress;
mod reorder;
mod repair;
mod rows;
mod scorer;
mod space;
mod stall;
mod strategy;
mod tempering;
#[cfg(test)]
pub(super) mod tests;
mod thermostat;
mod threads;

use std::borrow::Cow;

pub use bandit::Bandit;
pub use plateau::Plateau;
pub use strategy::Evolution;

use super::{Candidate, Control, Dice, Problem, Progress, Work, work};
use crate::graph::tape::LANES;
use explorer::Landscape;
use island::{Island, Role};
use progress::Noise;
use scorer::Scorer;
use space::Space;
use stall::Stall;
use threads::WorkQueue;

/// The work of checking a constraint, in the tape's simple operations.
const CONSTRAINT_WORK: u64 = 8;
/// An island's work in one round: a few milliseconds.
const ROUND_WORK: u64 = 12_000_000;
/// The first rounds are shorter, for the sake of easy puzzles and of callers that want few candidates.
const SHORT_ROUNDS: u64 = 6;
/// Later rounds grow to this many times the work, and to this many batches however costly, so that threads seldom wait.
const MOST_GROWTH: u64 = 4;
const LEAST_BATCHES: u64 = 16;
/// With more decisions than this, a point in each lane is too many to bring near an optimum.
const LARGEST_POPULATION: usize = 200;
/// Likewise when trying one move for each decision takes more work than this.
const COSTLIEST_SWEEP: u64 = 1_000_000;

pub struct Search<'a> {
    problem: Cow<'a, Problem>,
    landscape: Landscape,
    seed: u64,
    /// Made by the first round.
    islands: Vec<Island>,
    queue: WorkQueue,
    /// The best point by the tape, and by [`Problem::score`].
    record: Candidate,
    best: Option<Candidate>,
    stall: Stall,
    work_per_candidate: u64,
    rounds: u64,
    /// By role, the candidates scored in all by the time of its last progress.
    last_progress: [u64; 4],
    evaluations: u64,
    counts_novelty: bool,
}

impl<'a> Search<'a> {
    pub fn new(problem: &'a Problem, seed: u64) -> Self {
        Self::of(Cow::Borrowed(problem), seed)
    }

    fn of(problem: Cow<'a, Problem>, seed: u64) -> Self {
        let space = Space::new(&problem);
        let landscape = Landscape { scorer: Scorer::new(&problem, &space.rows), space, is_puzzle: problem.is_puzzle() };
        let checking = CONSTRAINT_WORK * problem.constraints.len() as u64;
        let work_per_candidate = (landscape.scorer.tape.cost() as u64).saturating_add(checking);
        Self {
            problem,
            seed,
            islands: Vec::new(),
            queue: WorkQueue::default(),
            record: Candidate { point: landscape.space.start.clone(), objective: f64::INFINITY, miss: f64::INFINITY },
            best: None,
            stall: Stall::new(&landscape.space, work_per_candidate + island::LEAST_MOVE_WORK),
            work_per_candidate,
            rounds: 0,
            last_progress: [0; 4],
            evaluations: 0,
            counts_novelty: false,
            landscape,
        }
    }

    /// Scores about so many more candidates, unless it must stop, stalls or solves a puzzle first.
    #[cfg(any(test, feature = "internals"))]
    pub fn run(&mut self, candidates: u64, control: &Control) {
        let goal = self.evaluations.saturating_add(candidates);
        self.run_while(|search| search.evaluations < goal, control);
    }

    /// Likewise does about so much work, and returns the candidates that it scored and the work that they took.
    pub fn work_for(&mut self, work: Work, control: &Control) -> (u64, Work) {
        let (evaluations, before) = (self.evaluations, self.work());
        self.run_while(|search| search.work() <= before + work, control);
        (self.evaluations - evaluations, self.work() - before)
    }

    fn work(&self) -> Work {
        let moving: Work = self.islands.iter().map(|island| island.kit.batch.work).sum();
        moving + self.evaluations as f64 * work::searched_candidate(self.work_per_candidate as usize)
    }

    fn run_while(&mut self, goes_on: impl Fn(&Self) -> bool, control: &Control) {
        let before = (self.record.miss, self.record.objective);
        while goes_on(self) && !self.has_stalled() && !control.must_stop() {
            self.round(control);
            let best = self.record.is_feasible().then_some(self.record.objective);
            (control.on_progress)(Progress { best, bound: f64::NEG_INFINITY, evaluations: self.evaluations });
        }
        if self.best.is_none() || (self.record.miss, self.record.objective) != before {
            self.problem.score(&self.record.point).challenge(&mut self.best);
        }
    }

    /// Takes a point found elsewhere, to improve on if it is the best so far.
    pub fn offer(&mut self, point: &[f64]) {
        let candidate = self.problem.score(point);
        // Moves keep values different but cannot make them so.
        if candidate.beats(&self.record) && (candidate.is_feasible() || self.problem.distinct.is_empty()) {
            self.record = candidate.clone();
            self.stall.note_best((candidate.miss, candidate.objective), self.evaluations);
        }
        candidate.challenge(&mut self.best);
    }

    /// The best feasible point, else the nearest miss.
    pub fn best(&self) -> Option<&Candidate> {
        self.best.as_ref()
    }

    #[cfg(feature = "internals")]
    pub fn evaluations(&self) -> u64 {
        self.evaluations
    }

    /// Runs a new search, far more slowly, and says what share of its candidates were new to their lanes.
    #[cfg(any(test, feature = "internals"))]
    pub fn novel_share(mut self, candidates: u64, control: &Control) -> f64 {
        self.counts_novelty = true;
        self.run(candidates, control);
        let counts = self.islands.iter().filter_map(|island| island.kit.novelty.as_ref()).map(|novelty| novelty.count);
        counts.sum::<u64>() as f64 / self.evaluations as f64
    }

    /// Whether more search is unlikely to find anything better.
    pub fn has_stalled(&self) -> bool {
        let is_solved = self.landscape.is_puzzle && self.record.is_feasible();
        is_solved || self.landscape.space.movable() == 0 || self.stall.is_reached(self.evaluations)
    }

    fn roles(&self) -> &'static [Role] {
        use Role::{Anneal, Evolve, Refine, Temper};
        let space = &self.landscape.space;
        let sweep = self.work_per_candidate.saturating_mul(space.movable() as u64);
        let can_evolve = space.free_variables().any(|variable| !variable.whole) && space.distinct.is_empty();
        match (space.movable() > LARGEST_POPULATION, sweep > COSTLIEST_SWEEP, can_evolve) {
            (true, ..) if sweep > 100 * COSTLIEST_SWEEP => &[Refine, Anneal],
            (true, ..) | (_, true, false) => &[Refine, Anneal, Anneal, Anneal],
            (_, true, true) => &[Refine, Anneal, Evolve, Anneal],
            _ if space.distinct.len() > space.free.len() => {
                &[Refine, Anneal, Anneal, Temper, Anneal, Anneal, Anneal, Temper]
            }
            (.., true) => &[Refine, Temper, Anneal, Temper, Evolve, Temper, Anneal, Temper],
            (.., false) => &[Refine, Temper, Anneal, Temper, Anneal, Temper, Anneal, Temper],
        }
    }

    /// Each island's batches in the next round. Moves in lockstep are far cheaper than others, which on a cheap model
    /// is most of a candidate's cost. So the dearer a role's candidates, the more it gives way while it finds nothing.
    fn quotas(&self) -> Vec<u64> {
        let work = ((ROUND_WORK >> SHORT_ROUNDS.saturating_sub(self.rounds))
            * (self.rounds / SHORT_ROUNDS).clamp(1, MOST_GROWTH)) as f64;
        let cost = |island: &Island| (self.work_per_candidate + island.move_work(&self.landscape.space)) as f64;
        let cheapest = self.islands.iter().map(cost).fold(f64::INFINITY, f64::min);
        let quota = |island: &Island| {
            let recency = self.last_progress[island.role as usize] as f64 / self.evaluations.max(1) as f64;
            let share = recency.clamp(cheapest / cost(island), 1.0).powi(2);
            let in_full = (work / cost(island) / LANES as f64).max(self.rounds.clamp(1, LEAST_BATCHES) as f64);
            (share * in_full).ceil() as u64
        };
        self.islands.iter().map(quota).collect()
    }

    fn round(&mut self, control: &Control) {
        if self.islands.is_empty() {
            let islands = self.roles().iter().zip(Dice::streams(self.seed));
            self.islands = islands.map(|(&role, dice)| Island::new(role, &self.landscape, dice)).collect();
            if self.counts_novelty {
                self.islands.iter_mut().for_each(|island| island.kit.novelty = Some(Default::default()));
            }
        }
        let quotas = self.quotas();
        let scored = self.queue.run(
            &self.landscape.scorer.tape,
            self.islands.iter_mut().zip(quotas),
            |island, machine, batches| island.run(&self.landscape, machine, &self.record, batches, control),
        );
        self.evaluations += scored * LANES as u64;
        self.rounds += 1;
        self.meet();
    }

    /// Takes the islands' finds, and notes which roles have beaten or confirmed the record.
    fn meet(&mut self) {
        let before = (self.record.miss, self.record.objective);
        let noise = self.islands.iter().filter_map(|island| island.kit.noise).fold(Noise::default(), Noise::finer);
        self.stall.noise = noise;
        for find in self.islands.iter().flat_map(Island::finds) {
            if find.beats(&self.record) {
                self.record = find.clone();
            }
        }
        self.stall.note_best((self.record.miss, self.record.objective), self.evaluations);
        for island in &mut self.islands {
            let mut is_fruitful = island.finds().any(|find| noise.clearly_beats((find.miss, find.objective), before));
            for outcome in island.outcomes.drain(..) {
                is_fruitful |= self.stall.note_outcome(outcome);
            }
            if is_fruitful || self.rounds <= SHORT_ROUNDS + 1 {
                self.last_progress[island.role as usize] = self.evaluations;
            }
        }
    }
}
