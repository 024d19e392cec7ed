//! Searches for problems whose limits add up what each choice brings: packings, rosters, covers and sequences.
//!
//! A choice touches only its own `rows`, so a `walk` with constraint weighting tries millions a second. Where `prices`
//! show that a better point must use its rows up, the walk takes turns with a `dive`.

mod dive;
mod prices;
mod rows;
mod strategy;
mod walk;

pub use strategy::Weighting;

use super::portfolio::Report;
use super::rewrite::{Recoding, with_joint_choices};
use super::{Dice, Problem, Work, work};
use dive::Dive;
use prices::Prices;
use rows::{Separable, has_few_values};
use walk::Walk;

/// The walk's operations between looks at the clock.
const MOMENT: usize = 40_000;

pub struct WeightedSearch {
    walk: Walk,
    suits_dives: bool,
    /// Made once there is a cost to beat.
    prices: Option<Prices>,
    dice: Dice,
    /// The operations that dives may still take. They get as many as the walk.
    credit: isize,
    /// The least value of each variable that it searches, and how those give the problem's.
    lows: Vec<f64>,
    recoding: Recoding,
}

fn suits(problem: &Problem) -> bool {
    let has_limits = !problem.constraints.is_empty() || !problem.distinct.is_empty();
    has_limits && has_few_values(problem) && !problem.is_random()
}

impl WeightedSearch {
    /// From the variables' starts. `None` if the problem is not separable. Adds what it took to `spent`.
    pub fn new(problem: &Problem, seed: u64, spent: &mut Work) -> Option<Self> {
        let mut of = |problem: &Problem, recoding: Recoding| {
            let separable = Separable::of(problem, spent)?;
            let start: Vec<usize> = problem.variables.iter().map(|v| (v.nearest(v.start) - v.low) as usize).collect();
            Some(Self {
                suits_dives: dive::suits(&separable),
                walk: Walk::new(separable, &start, Dice::new(seed))?,
                prices: None,
                dice: Dice::new(!seed),
                credit: 0,
                lows: problem.variables.iter().map(|variable| variable.low).collect(),
                recoding,
            })
        };
        if !suits(problem) {
            return None;
        }
        of(problem, Recoding::default()).or_else(|| {
            let (joined, recoding) = with_joint_choices(problem)?;
            of(&joined, recoding)
        })
    }

    /// Goes on for a moment, or to a point that breaks no row and costs less than the cutoff, which it returns with
    /// that cost. Adds its steps and its work to the report.
    pub fn advance(&mut self, cutoff: f64, report: &mut Report) -> Option<(Vec<f64>, f64)> {
        let mut operations = 0;
        let found = if self.suits_dives && self.credit > 0 && cutoff.is_finite() {
            self.dive(cutoff, &mut operations)
        } else {
            self.walk(cutoff, &mut operations, &mut report.evaluations)
        };
        report.work += work::weighting(operations);
        found.map(|(settings, cost)| {
            let mut point: Vec<f64> = self.lows.iter().zip(settings).map(|(low, at)| low + at as f64).collect();
            self.recoding.restore(&mut point);
            (point, cost)
        })
    }

    fn walk(&mut self, cutoff: f64, operations: &mut usize, steps: &mut u64) -> Option<(Vec<usize>, f64)> {
        let (walk, mut found) = (&mut self.walk, None);
        walk.operations = 0;
        while found.is_none() && walk.operations < MOMENT {
            walk.step(cutoff);
            *steps += 1;
            found = walk.feasible_cost().filter(|&cost| cost < cutoff);
        }
        *operations += walk.operations;
        self.credit = self.credit.min(0) + walk.operations as isize;
        found.map(|cost| (walk.point.clone(), cost))
    }

    fn dive(&mut self, cutoff: f64, operations: &mut usize) -> Option<(Vec<usize>, f64)> {
        let separable = &self.walk.separable;
        let prices = self.prices.get_or_insert_with(|| Prices::of(separable, cutoff, operations));
        let Some(mut dive) = Dive::new(separable, prices, cutoff, &mut self.dice) else {
            self.credit = 0;
            return None;
        };
        let found = dive.run(prices);
        *operations += dive.operations;
        self.credit -= dive.operations as isize;
        found
    }
}
