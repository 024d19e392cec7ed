//! For the benchmark: how many of the candidates scored were new to their lanes.

use crate::graph::tape::{LANES, Register};

#[derive(Default)]
pub struct Novelty {
    /// The variables as they were before the last moves, and when they were last scored.
    unmoved: Vec<Register<f64>>,
    scored: Vec<Register<f64>>,
    /// The candidates that differed from both.
    pub count: u64,
}

impl Novelty {
    pub fn before_moves(&mut self, variables: &[Register<f64>]) {
        self.unmoved = variables.to_vec();
    }

    pub fn note(&mut self, variables: &[Register<f64>]) {
        let differs = |earlier: &[Register<f64>], lane: usize| {
            earlier.is_empty() || earlier.iter().zip(variables).any(|(old, new)| old[lane] != new[lane])
        };
        self.count +=
            (0..LANES).filter(|&lane| differs(&self.unmoved, lane) && differs(&self.scored, lane)).count() as u64;
        self.unmoved.clear();
        self.scored = variables.to_vec();
    }
}
