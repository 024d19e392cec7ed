//! Parallel tempering: each lane anneals at its own temperature, and better points trade their way to colder ones.

use super::explorer::Explorer;
use super::thermostat::Thermostat;
use crate::graph::tape::{LANES, Lanes};

/// The batches between exchanges, and between changes of the temperatures and penalties.
const EXCHANGE_PERIOD: u64 = 4;
const LEARNING_PERIOD: u64 = 32;
/// The rungs at each end whose acceptances steer its temperature.
const END: usize = 16;

pub struct Ladder {
    /// The lanes, coldest first.
    rungs: [usize; LANES],
    temperatures: Lanes,
    energies: Lanes,
    /// For each end, cold first, with the share of worse moves that it should accept.
    ends: [(Thermostat, f64); 2],
    patience: u64,
    steps: u64,
}

impl Ladder {
    /// Starts from the points in the batch, and ends after `patience` batches without progress.
    pub fn new(explorer: &Explorer, patience: u64) -> Self {
        let thermostat = Thermostat::new(explorer.kit.penalties.price);
        Self {
            rungs: std::array::from_fn(|lane| lane),
            temperatures: [0.0; LANES],
            energies: [f64::INFINITY; LANES],
            ends: [(thermostat, 0.005), (thermostat, 0.15)],
            patience,
            steps: 0,
        }
    }

    /// Says whether to go on.
    pub fn step(&mut self, explorer: &mut Explorer) -> bool {
        if self.steps.is_multiple_of(LEARNING_PERIOD) {
            self.learn(explorer);
        }
        self.steps += 1;
        explorer.try_moves(0..LANES, None);
        let (energies, kit) = (explorer.energies(), &mut *explorer.kit);
        let (mut kept, mut worse, mut earned) = ([false; LANES], [false; LANES], 0.0);
        for lane in 0..LANES {
            let (old, new, temperature) = (self.energies[lane], energies[lane], self.temperatures[lane]);
            kept[lane] = new <= old + temperature * kit.dice.allowance();
            worse[lane] = new > old;
            self.energies[lane] = std::hint::select_unpredictable(kept[lane], new, old);
        }
        kit.batch.settle(&kept);
        for ((thermostat, share), lanes) in self.ends.iter_mut().zip([&self.rungs[..END], &self.rungs[LANES - END..]]) {
            let tried = lanes.iter().filter(|&&lane| worse[lane] & (energies[lane] < f64::INFINITY)).count();
            thermostat.observe(tried, lanes.iter().filter(|&&lane| worse[lane] & kept[lane]).count(), *share);
        }
        for &lane in &self.rungs[..48] {
            earned += f64::from(u8::from(worse[lane] & kept[lane]));
        }
        kit.mover.reward(earned);
        if self.steps.is_multiple_of(EXCHANGE_PERIOD) {
            self.exchange(explorer);
        }
        explorer.kit.idle() < self.patience.max(explorer.kit.age_at_best)
    }

    fn learn(&mut self, explorer: &mut Explorer) {
        let (cold, hot) = (self.ends[0].0.temperature, self.ends[1].0.temperature);
        // Each thermostat speaks for the middle of its end.
        let ratio = (hot / cold).max(1.0).powf(1.0 / (LANES - END) as f64);
        let mut temperature = cold / ratio.powi(END as i32 / 2);
        for &lane in &self.rungs {
            self.temperatures[lane] = temperature;
            temperature *= ratio;
        }
        let has_constraints = explorer.terrain.scorer.constraints() > 0;
        if self.steps > 0 {
            self.replace_errors(explorer);
        }
        if has_constraints || self.steps == 0 {
            explorer.score();
            explorer.adapt_penalties(&self.rungs[..LANES / 2]);
            explorer.score();
            self.energies = explorer.energies();
        }
    }

    /// A lane where the formulas are errors has no slope to follow: it joins the coldest, or starts again.
    fn replace_errors(&mut self, explorer: &mut Explorer) {
        let coldest = self.rungs[0];
        for lane in 0..LANES {
            if self.energies[coldest] == f64::INFINITY && self.energies[lane] == f64::INFINITY {
                explorer.scatter([lane]);
            } else if self.energies[lane] == f64::INFINITY {
                explorer.kit.batch.copy_lane(coldest, lane);
                self.energies[lane] = self.energies[coldest];
            }
        }
    }

    /// From the hot end down, so that a good point can reach the cold end in one pass.
    fn exchange(&mut self, explorer: &mut Explorer) {
        for rung in (1..LANES).rev() {
            let (colder, hotter) = (self.rungs[rung - 1], self.rungs[rung]);
            let (cold, hot) = (self.temperatures[colder], self.temperatures[hotter]);
            let rise = self.energies[hotter] - self.energies[colder];
            if rise <= 0.0 || rise * (1.0 - cold / hot) <= cold * explorer.kit.dice.allowance() {
                self.rungs.swap(rung - 1, rung);
                self.temperatures.swap(colder, hotter);
            }
        }
    }
}
