//! One chain of simulated annealing over patches, scored on a pool.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::game::{Game, Patch, Rating, Shortfall};
use super::pool::Scorer;
use crate::solve::Control;

/// What a stance without an answer counts for, in excess cost.
const BLOCKED: f64 = 0.25;
/// The shares of moves that change one number, and one or two.
const SINGLE: f64 = 0.5;
const UP_TO_DOUBLE: f64 = 0.85;
/// A good patch is mostly improved where it already changes something.
const TO_CHANGED: f64 = 0.6;
const REDRAWS: usize = 4;
const RESETS: f64 = 0.05;
/// Steps between looks at the clock.
const CLOCK_INTERVAL: usize = 32;

#[derive(Clone, Copy)]
pub struct Climate {
    /// In units of a patch's size.
    pub temperature: f64,
    /// The size that a unit of excess cost is worth.
    pub weight: f64,
}

impl Climate {
    fn energy(self, size: f64, shortfall: Shortfall) -> f64 {
        size + self.weight * (shortfall.excess + BLOCKED * shortfall.blocked as f64)
    }
}

pub struct Chain {
    pub patch: Patch,
    random: Xoshiro256PlusPlus,
    /// The patches scored so far.
    pub scored: u64,
}

impl Chain {
    pub fn new(game: &Game, seed: u64) -> Self {
        Self { patch: game.unpatched(), random: Xoshiro256PlusPlus::seed_from_u64(seed), scored: 0 }
    }

    /// Takes some steps, and returns the best patch that it met.
    pub fn run(
        &mut self,
        game: &Game,
        mut scorer: Scorer,
        climate: Climate,
        steps: usize,
        control: &Control,
    ) -> (Patch, Rating) {
        let rating = Rating { shortfall: scorer.shortfall(&self.patch, |_| false), size: game.size(&self.patch) };
        let mut energy = climate.energy(rating.size, rating.shortfall);
        let (mut best, mut next) = ((self.patch.clone(), rating), Patch::new());
        for _ in (0..steps).take_while(|step| !step.is_multiple_of(CLOCK_INTERVAL) || !control.must_stop()) {
            next.clone_from(&self.patch);
            self.mutate(game, &mut next);
            let limit = energy - climate.temperature * self.random.random::<f64>().ln();
            let size = game.size(&next);
            if size > limit || next == self.patch {
                continue;
            }
            self.scored += 1;
            let is_hopeless =
                |so_far: Shortfall| climate.energy(size, so_far) > limit && so_far.exceeds(best.1.shortfall);
            let rating = Rating { shortfall: scorer.shortfall(&next, is_hopeless), size };
            if rating.beats(&best.1) {
                best = (next.clone(), rating);
            }
            if climate.energy(size, rating.shortfall) <= limit {
                energy = climate.energy(size, rating.shortfall);
                std::mem::swap(&mut self.patch, &mut next);
            }
        }
        self.trimmed(game, &mut scorer, best, control)
    }

    fn mutate(&mut self, game: &Game, patch: &mut Patch) {
        let draw = self.random.random::<f64>();
        for _ in 0..1 + usize::from(draw > SINGLE) + usize::from(draw > UP_TO_DOUBLE) {
            let redraws = if self.random.random_bool(TO_CHANGED) { REDRAWS } else { 0 };
            let mut index = self.random.random_range(0..patch.len());
            for _ in 0..redraws {
                if patch[index] == game.tunables[index].start {
                    index = self.random.random_range(0..patch.len());
                }
            }
            let tunable = &game.tunables[index];
            // Mostly one place, and now and then across the whole range.
            let distance = (tunable.values.len() as f64).powf(self.random.random::<f64>().powi(3)) as usize;
            patch[index] = match self.random.random::<f64>() {
                ..RESETS => tunable.start,
                _ if self.random.random() => patch[index].saturating_sub(distance),
                _ => (patch[index] + distance).min(tunable.values.len() - 1),
            };
        }
    }

    /// Takes back as much of each change as does no harm.
    fn trimmed(
        &mut self,
        game: &Game,
        scorer: &mut Scorer,
        mut best: (Patch, Rating),
        control: &Control,
    ) -> (Patch, Rating) {
        for (index, tunable) in game.tunables.iter().enumerate() {
            let mut stride = best.0[index].abs_diff(tunable.start);
            while stride > 0 && !control.must_stop() {
                let mut trial = best.0.clone();
                trial[index] = if trial[index] > tunable.start { trial[index] - stride } else { trial[index] + stride };
                let shortfall = scorer.shortfall(&trial, |so_far| so_far.exceeds(best.1.shortfall));
                let rating = Rating { shortfall, size: game.size(&trial) };
                self.scored += 1;
                if rating.beats(&best.1) {
                    best = (trial, rating);
                }
                stride = (stride / 2).min(best.0[index].abs_diff(tunable.start));
            }
        }
        best
    }
}
