//! Simulated annealing of one point, whose neighbours fill the lanes. It cools, then descends by ever finer steps.
//!
//! This goes far deeper than a point per lane does, which large or costly models need.

use super::explorer::Explorer;
use super::space::FINE_GRAIN;
use super::thermostat::Thermostat;
use crate::graph::tape::{LANES, Lanes};

const LEARNING_PERIOD: u64 = 4;
/// With this many good moves in one batch, it pays to spend another on trying them together.
const WORTH_COMBINING: usize = 4;
/// Steps shrink by this factor at a time, down to the last digits of a span.
const REFINEMENT: f64 = 0.25;
const FINEST_REACH: f64 = 1e-14;
/// Annealing ends when the share of worse moves accepted is this over the number of decisions.
const FROZEN: f64 = 0.02;

enum Phase {
    /// The share of worse moves accepted falls by a factor with each batch.
    Cooling { thermostat: Thermostat, share: f64, factor: f64, left: u64 },
    /// `None` is the first stage, with steps of all sizes.
    Descending { reach: Option<f64>, idle: u64, age_at_start: u64 },
}

/// A neighbour that would do.
struct Offer {
    /// How much worse it is, and how much worse it was allowed to be.
    rise: f64,
    allowance: f64,
    values: std::ops::Range<usize>,
}

pub struct Annealing {
    phase: Phase,
    offers: Vec<Offer>,
    /// The offers' variables and new values.
    values: Vec<(usize, f64)>,
}

impl Annealing {
    /// Only descends, from the point that fills the batch.
    pub fn quench() -> Self {
        Self {
            phase: Phase::Descending { reach: None, idle: 0, age_at_start: 0 },
            offers: Vec::new(),
            values: Vec::new(),
        }
    }

    /// Anneals for so many batches first, starting where this share of worse moves are accepted.
    pub fn new(explorer: &Explorer, share: f64, batches: u64) -> Self {
        let last_share = FROZEN / explorer.landscape.space.movable().max(10) as f64;
        let factor = (last_share / share).min(0.5).powf(1.0 / batches as f64);
        let thermostat = Thermostat::new(explorer.kit.penalties.price * share);
        Self { phase: Phase::Cooling { thermostat, share, factor, left: batches }, ..Self::quench() }
    }

    /// Says whether to go on.
    pub fn step(&mut self, explorer: &mut Explorer) -> bool {
        let (temperature, reach) = match self.phase {
            Phase::Cooling { thermostat, .. } => (thermostat.temperature, None),
            Phase::Descending { reach, .. } => (0.0, reach),
        };
        explorer.try_moves::<1>(1..LANES, reach);
        let is_feasible = explorer.kit.scores.miss[0] == 0.0;
        let energies = self.energies(explorer, is_feasible);
        self.gather(explorer, &energies, temperature);
        let count = |test: fn(f64) -> bool| self.offers.iter().filter(|offer| test(offer.rise)).count();
        let (rises, falls) = (count(|rise| rise > 0.0), count(|rise| rise < 0.0));
        let fall = self.offers.first().map_or(0.0, |offer| -offer.rise);
        explorer.kit.mover.reward(falls as f64);
        let learns = temperature > 0.0 && explorer.kit.age.is_multiple_of(LEARNING_PERIOD);
        // Two moves may take the same spare value.
        let taken = if rises + falls >= WORTH_COMBINING && !explorer.landscape.space.has_spare_values {
            self.combine(explorer, is_feasible)
        } else {
            1
        };
        if learns {
            explorer.adapt_penalties(&[0]);
        }
        self.apply(explorer, 0, taken);
        let batch = &mut explorer.kit.batch;
        batch.broadcast();
        if !self.offers.is_empty() {
            batch.adjacency.note(&explorer.landscape.space, &batch.values);
        }
        match &mut self.phase {
            Phase::Cooling { thermostat, share, factor, left } => {
                let worse = energies.iter().filter(|&&energy| energy > energies[0] && energy < f64::INFINITY).count();
                thermostat.observe(worse, rises, *share);
                (*share, *left) = (*share * *factor, left.saturating_sub(1));
                if let (0, Some(best)) = (*left, &explorer.kit.best) {
                    explorer.kit.batch.fill(&explorer.landscape.space, &best.point);
                    self.phase = Phase::Descending { reach: None, idle: 0, age_at_start: explorer.kit.age };
                }
                true
            }
            Phase::Descending { reach, idle, age_at_start } => {
                *idle = if fall > 1e-10 * energies[0].abs() { 0 } else { *idle + 1 };
                let space = &explorer.landscape.space;
                if *idle < (8 + space.movable() as u64 / 8) * if reach.is_none() { 4 } else { 1 } {
                    return true;
                }
                let finer = reach.unwrap_or(REFINEMENT) * REFINEMENT;
                let finest = space.least_reach(|variable| explorer.kit.batch.values[variable][0]).max(FINEST_REACH);
                (*reach, *idle) = ((finer >= finest).then_some(finer), 0);
                let goes_on =
                    reach.is_some() || explorer.kit.age_at_best > std::mem::replace(age_at_start, explorer.kit.age);
                goes_on && finest < FINE_GRAIN
            }
        }
    }

    /// A descent seeks feasibility first, and then never gives it up.
    fn energies(&self, explorer: &Explorer, is_feasible: bool) -> Lanes {
        let scores = &explorer.kit.scores;
        match self.phase {
            Phase::Cooling { .. } => explorer.energies(),
            Phase::Descending { .. } if !is_feasible => scores.violation,
            Phase::Descending { .. } => {
                std::array::from_fn(
                    |lane| if scores.miss[lane] == 0.0 { scores.objective[lane] } else { f64::INFINITY },
                )
            }
        }
    }

    /// Takes back every lane's move, and lists those that pass, best first.
    fn gather(&mut self, explorer: &mut Explorer, energies: &Lanes, temperature: f64) {
        let (kit, variables) = (&mut *explorer.kit, explorer.landscape.space.variables.len());
        let allowances = kit.dice.allowances();
        self.offers.clear();
        self.values.clear();
        for lane in 1..LANES {
            let rise = if energies[lane] == energies[0] { 0.0 } else { energies[lane] - energies[0] };
            let allowance = temperature * allowances[lane];
            if rise <= allowance && !kit.mover.changes[lane].is_empty() {
                let changed =
                    kit.batch.changes[kit.mover.changes[lane].clone()].iter().map(|change| change.index as usize);
                let first = self.values.len();
                self.values.extend(
                    changed.filter(|&index| index < variables).map(|index| (index, kit.batch.values[index][lane])),
                );
                self.offers.push(Offer { rise, allowance, values: first..self.values.len() });
            }
        }
        kit.batch.settle(&[false; LANES]);
        self.offers.sort_by(|a, b| (a.rise - a.allowance).total_cmp(&(b.rise - b.allowance)));
    }

    /// Tries the first offer in lane 1, the first two in lane 2 and so on, and says how many do best together.
    fn combine(&mut self, explorer: &mut Explorer, is_feasible: bool) -> usize {
        let mut seen = rustc_hash::FxHashSet::default();
        self.offers.retain(|offer| {
            let variables = self.values[offer.values.clone()].iter().map(|&(variable, _)| variable);
            let is_apart = offer.rise != 0.0 && !variables.clone().any(|variable| seen.contains(&variable));
            seen.extend(variables.filter(|_| is_apart));
            is_apart
        });
        (1..=self.offers.len()).for_each(|lane| self.apply(explorer, lane, lane));
        explorer.score();
        explorer.kit.batch.settle(&[false; LANES]);
        let energies = self.energies(explorer, is_feasible);
        let (mut best, mut allowance) = ((f64::INFINITY, 1), 0.0);
        for (lane, offer) in (1..).zip(&self.offers) {
            allowance += offer.allowance;
            if energies[lane] - allowance < best.0 {
                best = (energies[lane] - allowance, lane);
            }
        }
        best.1
    }

    fn apply(&self, explorer: &mut Explorer, lane: usize, offers: usize) {
        let kit = &mut *explorer.kit;
        let mut proposal = kit.batch.proposal(lane, &explorer.landscape.space, &mut kit.dice);
        for &(variable, value) in self.offers.iter().take(offers).flat_map(|offer| &self.values[offer.values.clone()]) {
            proposal.set(variable, [value]);
        }
    }
}
