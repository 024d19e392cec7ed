//! Parallel tempering: each lane anneals at its own temperature, and better points trade their way to colder ones.

use multiversion::multiversion;

use super::explorer::Explorer;
use super::lanes::{count, each, either};
use super::thermostat::Thermostat;
use crate::graph::tape::{LANES, Lanes};

/// The batches between exchanges, and between changes of the temperatures and penalties.
const EXCHANGE_PERIOD: u64 = 8;
const LEARNING_PERIOD: u64 = 64;
/// The rungs at each end whose acceptances steer its temperature.
const END: usize = 16;
/// Of the moves that make things worse, at the cold end and at the hot.
const ACCEPTED_SHARES: [f64; 2] = [0.004, 0.05];
/// Between the ends' temperatures. Without bounds, steps grow with the values, and hot lanes would run away.
const WIDEST_RATIO: f64 = 10.0;

pub struct Tempering {
    /// The lanes, coldest first.
    rungs: [usize; LANES],
    /// For each lane.
    heights: Lanes,
    temperatures: Lanes,
    energies: Lanes,
    /// For each end, cold first, with the share of worse moves that it should accept.
    ends: [(Thermostat, f64); 2],
    patience: u64,
    steps: u64,
}

impl Tempering {
    /// Starts from the points in the batch, and ends after `patience` batches without progress.
    pub fn new(explorer: &Explorer, patience: u64) -> Self {
        let thermostat = Thermostat::new(explorer.kit.penalties.price);
        Self {
            rungs: std::array::from_fn(|lane| lane),
            heights: each(|lane| lane as f64),
            temperatures: [0.0; LANES],
            energies: [f64::INFINITY; LANES],
            ends: ACCEPTED_SHARES.map(|share| (thermostat, share)),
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
        advance(self, explorer);
        if self.steps.is_multiple_of(EXCHANGE_PERIOD) {
            self.exchange(explorer);
        }
        explorer.kit.idle() < self.patience.max(explorer.kit.age_at_best)
    }

    fn learn(&mut self, explorer: &mut Explorer) {
        let (cold, hot) = (self.ends[0].0.temperature, self.ends[1].0.temperature);
        // Each thermostat speaks for the middle of its end.
        let ratio = (hot / cold).clamp(1.0, WIDEST_RATIO).powf(1.0 / (LANES - END) as f64);
        let mut temperature = cold / ratio.powi(END as i32 / 2);
        for &lane in &self.rungs {
            self.temperatures[lane] = temperature;
            temperature *= ratio;
        }
        self.ends[1].0.temperature = hot.min(cold * WIDEST_RATIO);
        let has_constraints = explorer.landscape.scorer.constraints() > 0;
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
                explorer.scatter([lane], false);
            } else if self.energies[lane] == f64::INFINITY {
                explorer.kit.batch.copy_lane(coldest, lane);
                self.energies[lane] = self.energies[coldest];
            }
        }
    }

    /// From the hot end down, so that a good point can reach the cold end in one pass.
    fn exchange(&mut self, explorer: &mut Explorer) {
        let allowances = explorer.kit.dice.allowances();
        for rung in (1..LANES).rev() {
            let (colder, hotter) = (self.rungs[rung - 1], self.rungs[rung]);
            let (cold, hot) = (self.temperatures[colder], self.temperatures[hotter]);
            let rise = self.energies[hotter] - self.energies[colder];
            if rise <= 0.0 || rise * (hot - cold) <= hot * cold * allowances[rung] {
                self.rungs.swap(rung - 1, rung);
                self.heights.swap(colder, hotter);
                self.temperatures.swap(colder, hotter);
            }
        }
    }
}

/// Tries a move in each lane.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn advance(tempering: &mut Tempering, explorer: &mut Explorer) {
    if explorer.landscape.space.rows.suit_lockstep() {
        explorer.try_moves::<LANES>(0..LANES, None);
    } else {
        explorer.try_moves::<1>(0..LANES, None);
    }
    let (new, old, kit) = (explorer.energies(), tempering.energies, &mut *explorer.kit);
    let allowances = kit.dice.allowances();
    let kept = each(|lane| new[lane] <= old[lane] + tempering.temperatures[lane] * allowances[lane]);
    tempering.energies = each(|lane| either(kept[lane], new[lane], old[lane]));
    kit.batch.settle(&kept);
    let rises = |energies: &Lanes, rungs: std::ops::Range<usize>| {
        let (from, to, heights) = (rungs.start as f64, rungs.end as f64, &tempering.heights);
        count::<LANES>(|lane| {
            (energies[lane] > old[lane])
                & (energies[lane] < f64::INFINITY)
                & (heights[lane] >= from)
                & (heights[lane] < to)
        })
    };
    for ((thermostat, share), rungs) in tempering.ends.iter_mut().zip([0..END, LANES - END..LANES]) {
        thermostat.observe(rises(&new, rungs.clone()), rises(&tempering.energies, rungs), *share);
    }
    kit.mover.reward(rises(&tempering.energies, 0..LANES - END) as f64);
}
