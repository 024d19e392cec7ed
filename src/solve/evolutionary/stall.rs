//! Deciding that more search is unlikely to find anything, from counts alone, so that a seed always stops alike.

use super::progress::Noise;
use super::space::Space;

/// So many independent episodes that end at the best point leave little doubt.
const CONFIRMATIONS: u32 = 8;
/// The work, in simple operations, that any search is given for each of its first few decisions.
const LEAST_WORK: u64 = 200_000_000;
const FEW_DECISIONS: u64 = 10;
/// The candidates without progress after which even an unconfirmed search ends, for each pair of decisions.
const PATIENCE_PER_PAIR: u64 = 400_000;
const MOST_PATIENCE: u64 = 130_000_000;
/// Trying each combination this many times over, on average, is enough.
const COVERAGE: f64 = 100.0;

pub struct Stall {
    pub noise: Noise,
    /// The miss and objective at the last progress, and the candidates scored until then.
    standing: (f64, f64),
    found_after: u64,
    confirmations: u32,
    least: u64,
    patience: u64,
}

impl Stall {
    pub fn new(space: &Space, work_per_candidate: u64) -> Self {
        let seats = space.free.iter().chain(&space.distinct);
        let combinations: f64 = seats.map(|&seat| space.variables[space.variable_at(seat)].range().count()).product();
        let by_size = PATIENCE_PER_PAIR.saturating_mul((space.movable() as u64 + 2).pow(2));
        let patience = by_size.min(MOST_PATIENCE).min((COVERAGE * combinations) as u64);
        let least = LEAST_WORK * FEW_DECISIONS.min(space.movable() as u64) / work_per_candidate;
        let standing = (f64::INFINITY, f64::INFINITY);
        Self { noise: Noise::default(), standing, found_after: 0, confirmations: 0, least, patience }
    }

    pub fn note_best(&mut self, standing: (f64, f64), evaluations: u64) {
        if self.noise.clearly_beats(standing, self.standing) {
            (self.standing, self.found_after, self.confirmations) = (standing, evaluations, 0);
        }
    }

    /// Takes the miss and objective at which an independent episode ended, and says whether that brings the end nearer.
    pub fn note_outcome(&mut self, standing: (f64, f64)) -> bool {
        let forgiven = (standing.0, standing.1 - 1e-6 * standing.1.abs());
        let confirms = standing.0 == 0.0 && !self.noise.clearly_beats(self.standing, forgiven);
        self.confirmations += u32::from(confirms);
        confirms && self.confirmations <= CONFIRMATIONS
    }

    pub fn is_reached(&self, evaluations: u64) -> bool {
        let idle = evaluations - self.found_after;
        let is_confirmed = self.confirmations >= CONFIRMATIONS && idle >= self.least;
        idle >= self.found_after && (is_confirmed || idle >= self.patience)
    }
}
