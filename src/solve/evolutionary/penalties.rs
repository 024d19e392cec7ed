//! What breaking each constraint costs, learned from which ones stay broken.

use super::scorer::Scorer;
use crate::graph::tape::{LANES, Lanes, Machine};

/// The price stays within this factor of its first guess.
const PRICE_RANGE: f64 = 1e6;
const PRICE_STEP: f64 = 1.25;
/// The price rises while more than this share of the lanes are infeasible.
const BROKEN_SHARE: f64 = 0.05;
/// A constraint that is always broken comes to weigh `1 / (1 - this)` times one that never is.
const MEMORY: f64 = 0.9;
/// On a plateau, a typical difference is taken to be this share of the value.
const FLAT_SHARE: f64 = 0.1;

pub struct Penalties {
    /// For each constraint: its emphasis over its typical miss.
    pub weights: Vec<f64>,
    /// What a unit of violation costs in the objective's units.
    pub price: f64,
    emphases: Vec<f64>,
    /// `None` for a puzzle, which has no objective to set a price against.
    first_price: Option<f64>,
}

/// The middle one of the finite differences between neighbouring lanes, or their size if none differ.
fn typical_difference(values: &Lanes) -> f64 {
    let differences = values.windows(2).map(|pair| (pair[0] - pair[1]).abs());
    let mut differences: Vec<f64> = differences.filter(|difference| difference.is_normal()).collect();
    differences.sort_by(f64::total_cmp);
    let size = || values.iter().map(|value| value.abs()).find(|size| size.is_normal()).map(|size| FLAT_SHARE * size);
    differences.get(differences.len() / 2).copied().or_else(size).unwrap_or(1.0)
}

impl Penalties {
    pub fn new(constraints: usize) -> Self {
        Self { weights: vec![1.0; constraints], price: 1.0, emphases: vec![1.0; constraints], first_price: None }
    }

    /// Sets the scales from a batch of close neighbours that the machine has just scored.
    pub fn calibrate(&mut self, scorer: &Scorer, machine: &Machine, is_puzzle: bool) {
        for (index, weight) in self.weights.iter_mut().enumerate() {
            *weight = 1.0 / typical_difference(&scorer.slacks(machine, index));
        }
        self.emphases.fill(1.0);
        self.price = typical_difference(&scorer.heights(machine.output(0)));
        self.first_price = (!is_puzzle).then_some(self.price);
    }

    /// Learns from these lanes of the batch that the machine has just scored.
    pub fn adapt(&mut self, scorer: &Scorer, machine: &Machine, lanes: &[usize]) {
        let mut is_broken = [false; LANES];
        for (index, (weight, emphasis)) in self.weights.iter_mut().zip(&mut self.emphases).enumerate() {
            let misses = scorer.misses(machine, index).0;
            let broken = lanes.iter().filter(|&&lane| misses[lane] > 0.0).inspect(|&&lane| is_broken[lane] = true);
            let new = 1.0 + MEMORY * (*emphasis - 1.0) + broken.count() as f64 / lanes.len() as f64;
            *weight *= new / std::mem::replace(emphasis, new);
        }
        if let Some(first) = self.first_price {
            let share = is_broken.iter().filter(|&&broken| broken).count() as f64 / lanes.len() as f64;
            let price = self.price * PRICE_STEP.powf(2.0 * (share - BROKEN_SHARE));
            self.price = price.max(first / PRICE_RANGE).min(first * PRICE_RANGE);
        }
    }
}
