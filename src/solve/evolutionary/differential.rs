//! Differential evolution with self-adapting rates: steps come from the differences between lanes, so they take on
//! the size and slant of the valley that the lanes are in.

use super::explorer::Explorer;
use crate::graph::tape::{LANES, Register};

/// Each lane is drawn towards one of this many best.
const ELITE: usize = 10;
/// The violation that passes for none shrinks by this factor each generation, which lets lanes slide along equalities.
const TIGHTENING: f64 = 0.95;

pub struct DifferentialEvolution {
    /// Each lane's violation and objective.
    standings: [(f64, f64); LANES],
    /// Each lane's step factor and share of variables crossed.
    rates: [(f64, f64); LANES],
    leniency: f64,
    parents: Vec<Register<f64>>,
}

impl DifferentialEvolution {
    /// Starts from the points in the batch.
    pub fn new(explorer: &mut Explorer) -> Self {
        explorer.score();
        let standings = standings(explorer);
        let mut violations = explorer.kit.scores.violation;
        violations.sort_by(f64::total_cmp);
        let leniency = Some(violations[LANES / 4]).filter(|violation| violation.is_finite()).unwrap_or(0.0);
        Self { standings, rates: [(0.6, 0.9); LANES], leniency, parents: Vec::new() }
    }

    /// Says whether to go on.
    pub fn step(&mut self, explorer: &mut Explorer) -> bool {
        let (space, kit) = (&explorer.landscape.space, &mut *explorer.kit);
        self.leniency = if self.leniency > 1e-12 { self.leniency * TIGHTENING } else { 0.0 };
        let lenient = |(violation, objective): (f64, f64)| (violation.max(self.leniency), objective);
        let mut ranking: [usize; LANES] = std::array::from_fn(|lane| lane);
        ranking.select_nth_unstable_by(ELITE, |&a, &b| {
            let (a, b) = (lenient(self.standings[a]), lenient(self.standings[b]));
            a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))
        });
        self.parents.clone_from(&kit.batch.values);
        let mut rates = self.rates;
        for (lane, (factor, crossing)) in rates.iter_mut().enumerate() {
            let dice = &mut kit.dice;
            if dice.below(8) == 0 {
                (*factor, *crossing) = (0.4 + 0.6 * dice.share(), (1.5 * dice.share()).min(1.0));
            }
            let (leader, a, b) = (ranking[dice.below(ELITE)], dice.below(LANES), dice.below(LANES));
            let certain = dice.below(space.free.len());
            let mut proposal = kit.batch.proposal(lane, space, dice);
            for (position, &seat) in space.free.iter().enumerate() {
                if position == certain || proposal.dice.share() < *crossing {
                    let variable = space.variable_at(seat);
                    let x = &self.parents[variable];
                    let stepped = x[lane] + *factor * (x[leader] - x[lane] + x[a] - x[b]);
                    proposal.update(variable, |_, _| if space.variables[variable].ordered { stepped } else { x[a] });
                }
            }
            proposal.forget_changes();
            proposal.repair(space.rows.rows.len().min(space.free.len()) + 4);
        }
        explorer.score();
        let tried = standings(explorer);
        let kept = std::array::from_fn(|lane| lenient(tried[lane]) <= lenient(self.standings[lane]));
        for lane in (0..LANES).filter(|&lane| kept[lane]) {
            (self.standings[lane], self.rates[lane]) = (tried[lane], rates[lane]);
        }
        explorer.kit.batch.settle(&kept);
        self.leniency > 0.0 || explorer.kit.idle() < 60 + 4 * space.free.len() as u64
    }
}

fn standings(explorer: &Explorer) -> [(f64, f64); LANES] {
    let scores = &explorer.kit.scores;
    std::array::from_fn(|lane| (scores.violation[lane], scores.objective[lane]))
}
