//! Points to descend from, drawn without knowing how large the variables ought to be.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashSet;

use super::descent::better;
use super::evaluator::{Evaluator, ran_away};
use crate::solve::{Problem, Variable};

/// Each start is the best of this many draws.
const DRAWS: usize = 6;
/// And of up to this many, while all are errors.
const DRAWS_AMONG_ERRORS: usize = 200;

pub type Random = Xoshiro256PlusPlus;

pub fn stream(seed: u64, start: usize) -> Random {
    Random::seed_from_u64(Random::seed_from_u64(seed).random::<u64>() ^ start as u64)
}

/// Whether this start keeps most of the best point so far.
pub fn is_variation(number: usize) -> bool {
    number > 2 && number.is_multiple_of(2)
}

/// How far from zero a variable is drawn.
#[derive(Clone, Copy)]
enum Reach {
    /// Across its bounds, or else a few times its value in the best point.
    Natural,
    /// As far as a number in the formulas, the same for all variables.
    Constant,
    /// A power of ten, the same for all variables.
    SharedDecade,
    /// A power of ten of its own.
    OwnDecade,
}

pub struct Starts<'a> {
    problem: &'a Problem,
    /// The sizes of the numbers in the formulas.
    constants: Vec<f64>,
}

impl<'a> Starts<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let cone = problem.graph.cone(problem.roots());
        let sizes = cone.into_iter().filter_map(|node| problem.graph.as_constant(node)).map(f64::abs);
        Self { problem, constants: sizes.filter(|size| (1e-9..1e12).contains(size)).collect() }
    }

    /// The user's own point comes first. Later ones alternate between all new and a variation on the best so far.
    pub fn draw(
        &self,
        number: usize,
        best: Option<&[f64]>,
        evaluator: &mut Evaluator,
        random: &mut Random,
    ) -> Vec<f64> {
        use Reach::{Constant, Natural, OwnDecade, SharedDecade};
        let mut own: Vec<f64> = self.problem.variables.iter().map(|x| x.nearest(x.start)).collect();
        if number == 0 {
            self.separate(&mut own, random);
            return own;
        }
        let best = best.filter(|best| !ran_away(best)).unwrap_or(&own);
        let reach = [Natural, Natural, Constant, Natural, SharedDecade, OwnDecade, Natural][number % 7];
        let vary = is_variation(number);
        let mut chosen = evaluator.judge(self.point(best, reach, vary, random));
        for draw in 1..DRAWS_AMONG_ERRORS {
            if (draw >= DRAWS && chosen.miss.is_finite()) || evaluator.must_stop() {
                break;
            }
            let reach = if draw < DRAWS { reach } else { [Constant, SharedDecade, OwnDecade][draw % 3] };
            chosen = better(chosen, evaluator.judge(self.point(best, reach, vary, random)));
        }
        chosen.point
    }

    fn point(&self, best: &[f64], reach: Reach, vary: bool, random: &mut Random) -> Vec<f64> {
        let constant = 2.0 * self.constants.choose(random).unwrap_or(&1.0);
        let decade = 10f64.powf(random.random_range(-4.0..7.0));
        // Formulas such as LN need positive values, and many variables are seldom all positive by chance.
        let positive = random.random_bool(0.3);
        let mut redrawn: Vec<usize> = (0..best.len()).collect();
        if vary {
            // Neighbours, since those often belong together, as the coordinates of a place do.
            redrawn.rotate_left(random.random_range(0..best.len().max(1)));
            redrawn.truncate(random.random_range(1..=2 + best.len() / 4));
        }
        let mut point = best.to_vec();
        for index in redrawn {
            let variable = &self.problem.variables[index];
            let width = variable.high - variable.low;
            let distance = match reach {
                _ if variable.whole && (width <= 100.0 || !variable.ordered) => width,
                Reach::Natural if width < 1e12 => width,
                Reach::Natural if best[index].abs() > 1e-9 => 3.0 * best[index].abs(),
                Reach::Natural | Reach::Constant => constant,
                Reach::SharedDecade => decade,
                Reach::OwnDecade => 10f64.powf(random.random_range(-6.0..9.5)),
            };
            point[index] = uniform(variable, distance, positive, random);
        }
        self.separate(&mut point, random);
        point
    }

    /// Moves each repeat among variables that must differ to the nearest value that is free.
    fn separate(&self, point: &mut [f64], random: &mut Random) {
        for group in &self.problem.distinct {
            let mut members = group.clone();
            members.shuffle(random);
            let mut taken = FxHashSet::default();
            for member in members {
                let variable = &self.problem.variables[member];
                let around = (0..=group.len()).flat_map(|step| [step as f64, -(step as f64)]);
                let mut values = around.map(|step| variable.nearest(point[member] + step));
                point[member] = values.find(|value| taken.insert(value.to_bits())).unwrap_or(point[member]);
            }
        }
    }
}

/// A value within this distance of the one nearest to zero.
fn uniform(variable: &Variable, distance: f64, positive: bool, random: &mut Random) -> f64 {
    let centre = variable.nearest(0.0);
    let low = if positive && variable.low.is_infinite() && variable.high > 0.0 { centre } else { centre - distance };
    let rounding = if variable.whole { 0.5 } else { 0.0 };
    let (low, high) = (low.max(variable.low) - rounding, (centre + distance).min(variable.high) + rounding);
    variable.nearest(low + random.random::<f64>() * (high - low))
}
