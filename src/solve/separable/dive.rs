//! Short depth-first searches, for when a better point must use its rows up, as a bag must then be full.
//!
//! What such a point may waste is the gap up to the prices' bound. Each step serves the variable or the unfilled row
//! that has the fewest settings left, as in an exact cover.

use super::prices::Prices;
use super::rows::{Row, Separable};
use crate::solve::Dice;

/// A search gives up after this many operations for each variable and setting, which is a dozen straight descents.
const EFFORT: usize = 48;
/// Of variables, which bounds the depth, and of those times settings.
const MOST_VARIABLES: usize = 500;
const LARGEST_SIZE: usize = 2_000_000;
/// Settings whose waste differs by less than this share of the gap are tried in any order.
const NOISE: f64 = 0.1;

#[derive(Clone, Copy)]
struct Pick {
    variable: usize,
    setting: usize,
    /// What it costs beyond its variable's cheapest, at the prices.
    waste: f64,
}

pub struct Dive<'a> {
    separable: &'a Separable,
    dice: &'a mut Dice,
    /// By row: the least that it must get, and what it has.
    needs: Vec<f64>,
    totals: Vec<f64>,
    point: Vec<Option<usize>>,
    cutoff: f64,
    most_operations: usize,
    pub operations: usize,
}

/// Whether settings only ever add to rows, and are few enough.
pub fn suits(separable: &Separable) -> bool {
    let (variables, mut settings) =
        (separable.settings.iter().filter(|own| own.len() > 1).count(), separable.settings.iter().flatten());
    variables <= MOST_VARIABLES
        && variables * settings.clone().count() <= LARGEST_SIZE
        && settings.all(|setting| setting.amounts.iter().all(|&(_, amount)| amount > 0.0))
}

impl<'a> Dive<'a> {
    /// For a point that costs less than the cutoff. `None` unless most rows would then have no room for one more.
    pub fn new(separable: &'a Separable, prices: &Prices, cutoff: f64, dice: &'a mut Dice) -> Option<Self> {
        let (rows, gap) = (&separable.rows, cutoff - prices.bound);
        let need =
            |(row, &price): (&Row, &f64)| if price > 0.0 { row.low.max(row.high - gap / price) } else { row.low };
        let needs: Vec<f64> = rows.iter().zip(&prices.of_rows).map(need).collect();
        let tight = rows.iter().zip(&needs).filter(|(row, need)| row.high - **need < 1.0).count();
        let (totals, point) = (vec![0.0; rows.len()], vec![None; separable.settings.len()]);
        let dive = Self { separable, dice, needs, totals, point, cutoff, most_operations: 0, operations: 0 };
        (gap > 0.0 && 2 * tight > rows.len()).then_some(dive)
    }

    /// Each variable's setting, and the cost.
    pub fn run(&mut self, prices: &Prices) -> Option<(Vec<usize>, f64)> {
        let (mut picks, mut cost) = (Vec::new(), self.separable.constant);
        for (variable, settings) in self.separable.settings.iter().enumerate() {
            let costs: Vec<f64> = settings.iter().map(|setting| prices.cost(setting)).collect();
            let least = costs.iter().copied().fold(f64::INFINITY, f64::min);
            if let [only] = &settings[..] {
                self.take(Pick { variable, setting: 0, waste: 0.0 }, 1.0);
                cost += only.cost;
            } else {
                picks.extend((0..).zip(costs).map(|(setting, cost)| Pick { variable, setting, waste: cost - least }));
            }
        }
        self.most_operations = EFFORT * picks.len() * self.point.iter().filter(|own| own.is_none()).count();
        let cost = self.descend(&picks, self.cutoff - prices.bound, cost)?;
        Some((self.point.iter().flatten().copied().collect(), cost))
    }

    fn take(&mut self, pick: Pick, sign: f64) {
        let amounts = &self.separable.settings[pick.variable][pick.setting].amounts;
        amounts.iter().for_each(|&(row, amount)| self.totals[row as usize] += sign * amount);
        self.point[pick.variable] = (sign > 0.0).then_some(pick.setting);
    }

    /// With what may still be wasted, and the cost so far.
    fn descend(&mut self, picks: &[Pick], gap: f64, cost: f64) -> Option<f64> {
        let Separable { settings, rows, .. } = self.separable;
        let setting = |pick: &Pick| &settings[pick.variable][pick.setting];
        let fits = |&(row, amount): &(u32, f64)| self.totals[row as usize] + amount <= rows[row as usize].high;
        let is_open = |pick: &&Pick| {
            pick.waste <= gap && self.point[pick.variable].is_none() && setting(pick).amounts.iter().all(fits)
        };
        let open: Vec<Pick> = picks.iter().filter(is_open).copied().collect();
        // By row, and then by variable.
        let mut counts = vec![0; rows.len() + settings.len()];
        for pick in &open {
            counts[rows.len() + pick.variable] += 1;
            setting(pick).amounts.iter().for_each(|&(row, _)| counts[row as usize] += 1);
            self.operations += 2 + setting(pick).amounts.len();
        }
        self.operations += 60 + 5 * picks.len() + 2 * counts.len();
        let unfilled = (0..rows.len()).filter(|&row| self.totals[row] < self.needs[row]);
        let undecided = (0..settings.len()).filter(|&at| self.point[at].is_none()).map(|at| rows.len() + at);
        let Some(neediest) = unfilled.chain(undecided).min_by_key(|&at| 16 * counts[at] + self.dice.below(16)) else {
            return (cost < self.cutoff).then_some(cost);
        };
        let serves = |pick: &&Pick| rows.len() + pick.variable == neediest || setting(pick).amount_in(neediest) > 0.0;
        let ranked = |&pick: &Pick| (pick.waste + NOISE * gap * self.dice.share(), pick);
        let mut ways: Vec<(f64, Pick)> = open.iter().filter(serves).map(ranked).collect();
        ways.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, pick) in ways {
            self.take(pick, 1.0);
            let found = self.descend(&open, gap - pick.waste, cost + setting(&pick).cost);
            if found.is_some() || self.operations > self.most_operations {
                return found;
            }
            self.take(pick, -1.0);
        }
        None
    }
}
