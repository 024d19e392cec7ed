//! One point, moved so as to mend its broken rows. Where no move helps, those rows gain weight until one does.

use super::rows::{Row, Separable, Setting};
use crate::solve::Dice;

/// Each step looks at every value of so many variables, and at so many swaps of each.
const VARIABLES_PER_STEP: usize = 2;
const SWAPS_PER_VARIABLE: usize = 8;
/// The draws for a member of a broken row that can help it.
const MOST_DRAWS: usize = 32;
/// A variable that has moved rests for up to this many steps.
const LONGEST_REST: usize = 3;
/// Each gain in weight is this many times the last, so that old ones fade.
const GROWTH: f64 = 1.001;
const LARGEST_GAIN: f64 = 1e50;
/// Moves within this share of a gain in weight are as good as each other.
const TIE: f64 = 1e-6;

/// How a row stands.
#[derive(Clone, Copy)]
struct Level {
    total: f64,
    low: f64,
    high: f64,
    weight: f64,
}

impl Level {
    #[inline(always)]
    fn miss(&self, total: f64) -> f64 {
        // Unlike `max`, these are one instruction each.
        let (over, under) = (total - self.high, self.low - total);
        let miss = if over > under { over } else { under };
        if miss > 0.0 { miss } else { 0.0 }
    }

    #[inline(always)]
    fn rise(&self, amount: f64) -> f64 {
        self.weight * (self.miss(self.total + amount) - self.miss(self.total))
    }
}

#[derive(Clone, Copy)]
struct Move {
    variable: usize,
    setting: usize,
    /// The variable that takes the first one's old setting.
    partner: Option<usize>,
}

/// The best of the moves looked at, drawn by lot among equals.
struct Choice {
    best: Option<Move>,
    rise: f64,
    ties: usize,
}

pub struct Walk {
    pub separable: Separable,
    /// Each variable's setting.
    pub point: Vec<usize>,
    levels: Vec<Level>,
    broken: Vec<usize>,
    /// By row, where it is in that list.
    places: Vec<Option<usize>>,
    cost: f64,
    cost_weight: f64,
    /// By how much a variable's cost can vary, on average.
    cost_unit: f64,
    gain: f64,
    /// By variable, the step from which it may move again.
    rests_until: Vec<u64>,
    dice: Dice,
    steps: u64,
    pub operations: usize,
}

impl Walk {
    /// Begins at these settings or, where one is an error, at the first that is none. `None` if there is no such setting.
    pub fn new(separable: Separable, start: &[usize], dice: Dice) -> Option<Self> {
        let first = |(settings, &start): (&Vec<Setting>, &usize)| {
            [start].into_iter().chain(0..settings.len()).find(|&at| settings[at].cost.is_finite())
        };
        let spread = |settings: &Vec<Setting>| {
            let costs = settings.iter().map(|setting| setting.cost).filter(|cost| cost.is_finite());
            costs.clone().fold(f64::NEG_INFINITY, f64::max) - costs.fold(f64::INFINITY, f64::min)
        };
        let spreads: Vec<f64> = separable.settings.iter().map(spread).filter(|&spread| spread > 0.0).collect();
        let level = |&Row { low, high, .. }: &Row| Level { total: 0.0, low, high, weight: 1.0 };
        let mut walk = Self {
            point: separable.settings.iter().zip(start).map(first).collect::<Option<_>>()?,
            levels: separable.rows.iter().map(level).collect(),
            broken: Vec::new(),
            places: vec![None; separable.rows.len()],
            cost: separable.constant,
            cost_weight: 0.0,
            cost_unit: if spreads.is_empty() { 1.0 } else { spreads.iter().sum::<f64>() / spreads.len() as f64 },
            gain: 1.0,
            rests_until: vec![0; separable.settings.len()],
            dice,
            steps: 0,
            operations: 0,
            separable,
        };
        for (settings, &at) in walk.separable.settings.iter().zip(&walk.point) {
            add(&mut walk.levels, &settings[at], 1.0);
            walk.cost += settings[at].cost;
        }
        (0..walk.levels.len()).for_each(|row| walk.note(row));
        Some(walk)
    }

    /// The objective of the point, if it breaks no row.
    pub fn feasible_cost(&self) -> Option<f64> {
        self.broken.is_empty().then_some(self.cost)
    }

    /// One step towards a point that breaks no row and costs less than this.
    pub fn step(&mut self, cutoff: f64) {
        self.steps += 1;
        let is_too_dear = self.cost >= cutoff;
        let mut choice = Choice { best: None, rise: f64::INFINITY, ties: 0 };
        for _ in 0..VARIABLES_PER_STEP {
            let variable = match self.broken.get(self.dice.below(self.broken.len() + usize::from(is_too_dear))) {
                Some(&row) => self.helper_of(row),
                None => Some(self.dice.below(self.point.len())),
            };
            if let Some(variable) = variable.filter(|&variable| self.rests_until[variable] <= self.steps) {
                self.look_at(variable, &mut choice);
            }
        }
        if choice.rise >= -TIE * self.gain {
            self.add_weight(is_too_dear);
        }
        if let Some(Move { variable, setting, partner }) = choice.best.filter(|_| choice.rise <= TIE * self.gain) {
            partner.into_iter().for_each(|partner| self.set(partner, self.point[variable]));
            self.set(variable, setting);
        }
    }

    /// A member that could take a broken row towards its limits.
    fn helper_of(&mut self, row: usize) -> Option<usize> {
        let (members, level) = (&self.separable.rows[row].members, self.levels[row]);
        (0..MOST_DRAWS).find_map(|_| {
            let &(member, [least, most]) = members.get(self.dice.below(members.len()))?;
            let amount = self.separable.settings[member][self.point[member]].amount_in(row);
            self.operations += 8;
            (if level.total > level.high { amount > least } else { amount < most }).then_some(member)
        })
    }

    fn look_at(&mut self, variable: usize, choice: &mut Choice) {
        let Self { separable, point, levels, dice, operations, cost_weight, .. } = self;
        let (settings, old, tie) = (&separable.settings[variable], point[variable], TIE * self.gain);
        let mut consider = |rise: f64, dice: &mut Dice, setting: usize, partner: Option<usize>| {
            if rise <= choice.rise + tie && rise.is_finite() {
                choice.ties = if rise < choice.rise - tie { 1 } else { choice.ties + 1 };
                if dice.below(choice.ties) == 0 {
                    (choice.best, choice.rise) = (Some(Move { variable, setting, partner }), rise);
                }
            }
        };
        let without = add(levels, &settings[old], -1.0) - *cost_weight * settings[old].cost;
        for (at, setting) in settings.iter().enumerate().filter(|&(at, _)| at != old) {
            consider(without + rise(levels, setting) + *cost_weight * setting.cost, dice, at, None);
            *operations += 3 + setting.amounts.len();
        }
        for _ in 0..SWAPS_PER_VARIABLE {
            let partner = dice.below(point.len());
            let (theirs, new) = (&separable.settings[partner], point[partner]);
            if new != old && theirs.len() == settings.len() && self.rests_until[partner] <= self.steps {
                let moved = add(levels, &theirs[new], -1.0) + add(levels, &settings[new], 1.0);
                let cost = settings[new].cost + theirs[old].cost - theirs[new].cost;
                consider(without + moved + rise(levels, &theirs[old]) + *cost_weight * cost, dice, new, Some(partner));
                add(levels, &settings[new], -1.0);
                add(levels, &theirs[new], 1.0);
                *operations += 10 + 3 * (theirs[new].amounts.len() + settings[new].amounts.len());
            }
        }
        add(levels, &settings[old], 1.0);
        *operations += 40 + 2 * settings[old].amounts.len();
    }

    fn add_weight(&mut self, is_too_dear: bool) {
        self.broken.iter().for_each(|&row| self.levels[row].weight += self.gain);
        self.operations += 10 + self.broken.len();
        self.cost_weight += f64::from(is_too_dear) * self.gain / self.cost_unit;
        self.gain *= GROWTH;
        if self.gain > LARGEST_GAIN {
            self.levels.iter_mut().for_each(|level| level.weight /= self.gain);
            (self.cost_weight, self.gain) = (self.cost_weight / self.gain, 1.0);
        }
    }

    fn set(&mut self, variable: usize, setting: usize) {
        for (at, sign) in [(std::mem::replace(&mut self.point[variable], setting), -1.0), (setting, 1.0)] {
            self.cost += sign * self.separable.settings[variable][at].cost;
            add(&mut self.levels, &self.separable.settings[variable][at], sign);
            for position in 0..self.separable.settings[variable][at].amounts.len() {
                self.note(self.separable.settings[variable][at].amounts[position].0 as usize);
                self.operations += 4;
            }
        }
        self.rests_until[variable] = self.steps + 1 + self.dice.below(LONGEST_REST + 1) as u64;
    }

    /// Keeps the list of broken rows true of this one.
    fn note(&mut self, row: usize) {
        let level = self.levels[row];
        match (level.miss(level.total) > 0.0, self.places[row]) {
            (true, None) => {
                self.places[row] = Some(self.broken.len());
                self.broken.push(row);
            }
            (false, Some(place)) => {
                self.broken.swap_remove(place);
                self.broken.get(place).into_iter().for_each(|&moved| self.places[moved] = Some(place));
                self.places[row] = None;
            }
            _ => {}
        }
    }
}

/// What taking the setting would add to the weighted misses.
fn rise(levels: &[Level], setting: &Setting) -> f64 {
    setting.amounts.iter().map(|&(row, amount)| levels[row as usize].rise(amount)).sum()
}

/// Adds the setting to its rows, or takes it off, and returns what that adds to the weighted misses.
fn add(levels: &mut [Level], setting: &Setting, sign: f64) -> f64 {
    let mut rise = 0.0;
    for &(row, amount) in &setting.amounts {
        let level = &mut levels[row as usize];
        rise += level.rise(sign * amount);
        level.total += sign * amount;
    }
    rise
}
