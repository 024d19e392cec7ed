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
/// The shares of their reach by which values are shaken.
const SHAKES: std::ops::Range<f64> = 0.05..0.3;
const MOST_EXCHANGES: usize = 3;
/// A value below this share of the largest says nothing of its variable's size.
const NEGLIGIBLE: f64 = 1e-12;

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
    /// As far as a number in the formulas, or its reciprocal, the same for all variables.
    Constant,
    /// A power of ten, the same for all variables.
    SharedDecade,
    /// A power of ten of its own.
    OwnDecade,
}

/// What a start keeps of the best point.
#[derive(Clone, Copy)]
enum Change {
    /// Nothing.
    Fresh,
    /// All but a few neighbours, since those often belong together, as the coordinates of a place do.
    Redraw,
    /// All values, with a few pairs exchanged. That moves a budget from one use to another.
    Exchange,
    /// All values, each moved by up to this share of its reach.
    Shake(f64),
}

pub struct Starts {
    /// The sizes of the numbers in the formulas.
    constants: Vec<f64>,
}

impl Starts {
    pub fn new(problem: &Problem) -> Self {
        let cone = problem.graph.cone(problem.roots());
        let sizes = cone.into_iter().filter_map(|node| problem.graph.as_constant(node)).map(f64::abs);
        Self { constants: sizes.filter(|size| size.is_normal()).collect() }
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
        let problem = evaluator.problem;
        let mut own: Vec<f64> = problem.variables.iter().map(|x| x.nearest(x.start)).collect();
        if number == 0 {
            separate(problem, &mut own, random);
            return own;
        }
        let best = best.filter(|best| !ran_away(problem, best)).unwrap_or(&own);
        let reach = [Natural, Natural, Constant, Natural, SharedDecade, OwnDecade, Natural][number % 7];
        let change = match number / 2 % 4 {
            _ if !is_variation(number) => Change::Fresh,
            1 => Change::Shake(random.random_range(SHAKES)),
            3 => Change::Exchange,
            _ => Change::Redraw,
        };
        let mut chosen = evaluator.judge(self.point(problem, best, reach, change, random));
        for draw in 1..DRAWS_AMONG_ERRORS {
            // The best of several exchanges would be the one that changes nothing.
            let is_enough = draw >= DRAWS || matches!(change, Change::Exchange);
            if (is_enough && chosen.miss.is_finite()) || evaluator.is_spent() {
                break;
            }
            let reach = if draw < DRAWS { reach } else { [Constant, SharedDecade, OwnDecade][draw % 3] };
            chosen = better(chosen, evaluator.judge(self.point(problem, best, reach, change, random)));
        }
        chosen.point
    }

    /// A size that the formulas suggest for a variable, which they may divide by a number or multiply by it.
    fn suggested(&self, random: &mut Random) -> f64 {
        let constant = self.constants.choose(random).copied().unwrap_or(1.0);
        if random.random_bool(0.25) { constant.recip() } else { constant }
    }

    /// A power of ten within this span around 1, or around a size that the formulas suggest.
    fn decade(&self, span: std::ops::Range<f64>, random: &mut Random) -> f64 {
        let centre = if random.random_bool(0.3) { self.suggested(random) } else { 1.0 };
        centre * 10f64.powf(random.random_range(span))
    }

    fn point(&self, problem: &Problem, best: &[f64], reach: Reach, change: Change, random: &mut Random) -> Vec<f64> {
        let constant = 2.0 * self.suggested(random);
        let decade = self.decade(-4.0..7.0, random);
        // Formulas such as LN need positive values, and many variables are seldom all positive by chance.
        let positive = random.random_bool(0.3);
        let negligible = NEGLIGIBLE * best.iter().fold(0.0, |largest, x| x.abs().max(largest));
        let mut point = best.to_vec();
        let mut redrawn: Vec<usize> = (0..best.len()).collect();
        match change {
            Change::Fresh | Change::Shake(_) => {}
            Change::Redraw => {
                redrawn.rotate_left(random.random_range(0..best.len().max(1)));
                redrawn.truncate(random.random_range(1..=2 + best.len() / 4));
            }
            Change::Exchange => {
                redrawn.shuffle(random);
                for pair in redrawn.chunks_exact(2).take(random.random_range(1..=MOST_EXCHANGES)) {
                    point.swap(pair[0], pair[1]);
                }
                redrawn.clear();
            }
        }
        for index in redrawn {
            let variable = &problem.variables[index];
            let width = variable.high - variable.low;
            let distance = match reach {
                _ if variable.whole && (width <= 100.0 || !variable.ordered) => width,
                Reach::Natural if width.is_finite() => width,
                Reach::Natural if best[index].abs() > negligible => 3.0 * best[index].abs(),
                Reach::Natural | Reach::Constant => constant,
                Reach::SharedDecade => decade,
                Reach::OwnDecade => self.decade(-6.0..9.5, random),
            };
            point[index] = match change {
                Change::Shake(share) => best[index] + share * distance.min(width) * random.random_range(-1.0..1.0),
                _ => uniform(variable, distance, positive, random),
            };
        }
        point.iter_mut().zip(&problem.variables).for_each(|(x, variable)| *x = variable.nearest(*x));
        separate(problem, &mut point, random);
        point
    }
}

/// Moves each repeat among variables that must differ to the nearest value that is free.
fn separate(problem: &Problem, point: &mut [f64], random: &mut Random) {
    for group in &problem.distinct {
        let mut members = group.clone();
        members.shuffle(random);
        let mut taken = FxHashSet::default();
        for member in members {
            let variable = &problem.variables[member];
            let around = (0..=group.len()).flat_map(|step| [step as f64, -(step as f64)]);
            let mut values = around.map(|step| variable.nearest(point[member] + step));
            point[member] = values.find(|value| taken.insert(value.to_bits())).unwrap_or(point[member]);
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
