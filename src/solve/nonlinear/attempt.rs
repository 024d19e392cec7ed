//! The way down from one start, taken in slices of work so that it can wait for its next turn.

use super::descent::{better, descend};
use super::evaluator::{Evaluator, clearly_beats, ran_away};
use super::starts::{Random, Starts, stream};
use super::{kinks, lifted_start, structure, whole};
use crate::solve::{Candidate, Control, Problem, Work, work};

/// Each pause costs the local solver what it has learned of the curvature, so slices double in length.
const FIRST_SLICE: Work = 60e6;
const LONGEST_SLICE: Work = 250e6;
/// However large the graph, a slice has room for this many gradients.
const FEWEST_GRADIENTS: f64 = 40.0;
/// A slice that gains less than this share is idle, and so many in a row end the attempt.
const GAIN: f64 = 1e-7;
const IDLE_SLICES: i32 = 2;
/// Kinks are lifted from the start where that adds one variable, and at most one more for this many that there are.
const VARIABLES_PER_KINK: usize = 4;

/// What all attempts on a problem share.
pub struct Setting {
    /// The problem, with its simple limits as bounds.
    pub problem: Problem,
    starts: Starts,
    relaxable: Vec<bool>,
    /// How many variables its kinks add when lifted.
    kinks: usize,
}

impl Setting {
    pub fn new(problem: &Problem) -> Self {
        let problem = structure::with_limits_as_bounds(problem);
        let kinks = kinks::count(&problem);
        Self { starts: Starts::new(&problem), relaxable: structure::relaxable(&problem), kinks, problem }
    }

    fn has_few_kinks(&self) -> bool {
        self.kinks <= 1 + self.problem.variables.len() / VARIABLES_PER_KINK
    }

    /// Whether attempts leave their kinks as they are, so that the best point is worth sharpening.
    pub fn needs_sharpening(&self) -> bool {
        !self.has_few_kinks()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The start with this number.
    Drawn(usize),
    /// A point that another method found.
    Offered,
    /// The best point, now with all its kinks lifted.
    Sharpened,
}

pub struct Attempt {
    pub origin: Origin,
    random: Random,
    /// Where it stands, once its start has been drawn.
    pub reached: Option<Candidate>,
    /// The size of the objective at its start.
    pub first_objective: f64,
    /// The multipliers that its last slice ended with.
    prices: Vec<f64>,
    pub slices: i32,
    idle_slices: i32,
    pub is_finished: bool,
}

/// What a slice took.
#[derive(Default)]
pub struct Cost {
    pub evaluations: u64,
    pub work: Work,
}

impl Cost {
    fn add(&mut self, evaluator: &Evaluator) {
        self.evaluations += evaluator.evaluations;
        self.work += evaluator.work;
    }
}

impl Attempt {
    pub fn new(origin: Origin, from: Option<Candidate>, seed: u64) -> Self {
        let number = if let Origin::Drawn(number) = origin { number } else { usize::MAX };
        Self {
            origin,
            random: stream(seed, number),
            reached: from,
            first_objective: f64::INFINITY,
            prices: Vec::new(),
            slices: 0,
            idle_slices: 0,
            is_finished: false,
        }
    }

    fn allowance(&self, problem: &Problem) -> Work {
        let usual = (FIRST_SLICE * 2f64.powi(self.slices)).min(LONGEST_SLICE);
        usual.max(FEWEST_GRADIENTS * work::gradient(problem.graph.size())) * 2f64.powi(self.idle_slices)
    }

    /// Goes on for one slice. `effort` is the work that it may spend on each way of settling whole variables.
    pub fn advance(&mut self, setting: &Setting, best: Option<&[f64]>, effort: Work, control: &Control) -> Cost {
        let problem = &setting.problem;
        let has_whole = problem.variables.iter().any(|variable| variable.whole);
        let allowance = self.allowance(problem) + if has_whole { 3.0 * effort } else { 0.0 };
        let mut evaluator = Evaluator::new(problem, allowance, control);
        let from = self.reached.take().unwrap_or_else(|| {
            let number = if let Origin::Drawn(number) = self.origin { number } else { 0 };
            let start = problem.score(&setting.starts.draw(number, best, &mut evaluator, &mut self.random));
            self.first_objective = start.objective.abs();
            start
        });
        let mut cost = Cost::default();
        let lifts = setting.kinks > 0 && (setting.has_few_kinks() || self.origin == Origin::Sharpened);
        let lifted = if lifts { kinks::lifted(problem, &from.point) } else { None };
        let is_cut;
        let point = if let Some(lifted) = lifted {
            let mut on_lifted = Evaluator::new(&lifted, allowance, control);
            on_lifted.work += work::rewriting(problem.graph.size());
            let end = self.settle(&mut on_lifted, &lifted_start(&lifted), setting, effort);
            is_cut = on_lifted.is_spent();
            cost.add(&on_lifted);
            let end = &end[..problem.variables.len()];
            if self.origin == Origin::Sharpened && !is_cut {
                descend(&mut evaluator, end, &problem.variables).point
            } else {
                end.to_vec()
            }
        } else {
            let end = self.settle(&mut evaluator, &from.point, setting, effort);
            is_cut = evaluator.is_spent();
            end
        };
        cost.add(&evaluator);
        let reached = problem.score(&point);
        self.slices += 1;
        self.idle_slices = if clearly_beats(&reached, &from, GAIN) { 0 } else { self.idle_slices + 1 };
        self.is_finished = !is_cut || self.idle_slices > IDLE_SLICES || ran_away(problem, &reached.point);
        self.reached = Some(better(from, reached));
        cost
    }

    fn settle(&mut self, evaluator: &mut Evaluator, start: &[f64], setting: &Setting, effort: Work) -> Vec<f64> {
        let mut relaxable = setting.relaxable.clone();
        relaxable.resize(start.len(), false);
        evaluator.prices = std::mem::take(&mut self.prices);
        let reached = whole::settle(evaluator, start, &relaxable, effort, &mut self.random);
        self.prices = std::mem::take(&mut evaluator.prices);
        reached.point
    }
}
