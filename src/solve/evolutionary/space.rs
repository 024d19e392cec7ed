//! What the search knows of the decisions: which can move, which are alike, and how far a step should go.

use rustc_hash::FxHashMap;

use super::dice::Dice;
use super::lanes::{each, nearest, within};
use super::rows::Rows;
use crate::graph::Op;
use crate::solve::{Problem, Variable};

/// Stands in for a missing bound, as its square does for a continuous decision. Whole numbers are exact up to here.
const FARTHEST: f64 = 1e15;
/// Bounds further apart than this say little about the size of the answer.
const VAGUE_SPAN: f64 = 1e6;

/// With a [`Space::least_reach`] below this, there are too many values in order to try them one by one.
pub const FINE_GRAIN: f64 = 1e-3;

/// Decisions with one domain, such as a column of a table, or a group that must all differ. In the sheet's order.
pub struct Family {
    pub members: Vec<usize>,
    /// For a group that must all differ, the values of its fixed members.
    pub reserved: Vec<f64>,
}

/// A decision, as a position in its family.
#[derive(Clone, Copy)]
pub struct Seat {
    pub family: usize,
    pub position: usize,
}

pub struct Space {
    /// With finite bounds.
    pub variables: Vec<Variable>,
    pub families: Vec<Family>,
    /// The decisions that can move freely, and those that must differ from the rest of their family.
    pub free: Vec<Seat>,
    pub distinct: Vec<Seat>,
    /// Whether some group that must all differ has more values than members.
    pub has_spare_values: bool,
    /// Whether the members of some such group have different bounds.
    pub has_uneven_groups: bool,
    pub rows: Rows,
    /// The user's point, moved into the domains and made to differ where it must.
    pub start: Vec<f64>,
}

fn bounded(variable: &Variable) -> Variable {
    let Variable { low, high, whole, .. } = *variable;
    let farthest = |bound: f64| {
        if whole {
            FARTHEST
        } else if bound.is_finite() {
            1e300
        } else {
            FARTHEST * FARTHEST
        }
    };
    Variable { low: low.max(high.min(-farthest(low))), high: high.min(low.max(farthest(high))), ..*variable }
}

impl Space {
    pub fn new(problem: &Problem) -> Self {
        let variables: Vec<Variable> = problem.variables.iter().map(bounded).collect();
        let moves = |index: &usize| variables[*index].low < variables[*index].high;
        let mut is_free = vec![false; variables.len()];
        for node in problem.graph.cone(problem.roots()) {
            if let Op::Input(index) = problem.graph.op(node) {
                is_free[index as usize] = moves(&(index as usize));
            }
        }
        let (mut families, mut has_spare_values, mut has_uneven_groups) = (Vec::new(), false, false);
        for group in &problem.distinct {
            let (members, fixed): (Vec<usize>, Vec<usize>) = group.iter().copied().partition(moves);
            let values = group.iter().map(|&member| variables[member].range()).reduce(|a, b| a.union(b));
            has_spare_values |= values.is_some_and(|values| values.count() > group.len() as f64);
            has_uneven_groups |=
                members.windows(2).any(|pair| variables[pair[0]].range() != variables[pair[1]].range());
            members.iter().for_each(|&member| is_free[member] = false);
            families.push(Family { members, reserved: fixed.iter().map(|&member| variables[member].low).collect() });
        }
        let mut domains = FxHashMap::default();
        for (index, v) in variables.iter().enumerate().filter(|(index, _)| is_free[*index]) {
            let family = *domains.entry((v.low.to_bits(), v.high.to_bits(), v.whole, v.ordered)).or_insert_with(|| {
                families.push(Family { members: Vec::new(), reserved: Vec::new() });
                families.len() - 1
            });
            families[family].members.push(index);
        }
        let seats = families.iter().enumerate().flat_map(|(family, Family { members, .. })| {
            (0..members.len()).map(move |position| Seat { family, position })
        });
        let (distinct, free) = seats.partition(|seat| seat.family < problem.distinct.len());
        let start = variables.iter().map(|variable| variable.nearest(variable.start)).collect();
        let rows = Rows::new(problem, &variables, &is_free);
        let mut space = Self { variables, families, free, distinct, has_spare_values, has_uneven_groups, rows, start };
        problem.distinct.iter().for_each(|group| space.spread_out(group));
        space
    }

    /// Makes a group's starting values differ if any values can: the earliest upper bound takes the least one left.
    fn spread_out(&mut self, group: &[usize]) {
        let mut values: Vec<f64> = group.iter().map(|&member| self.start[member]).collect();
        values.sort_by(f64::total_cmp);
        if values.windows(2).all(|pair| pair[0] != pair[1]) {
            return;
        }
        let mut members = group.to_vec();
        members.sort_by(|&a, &b| self.variables[a].high.total_cmp(&self.variables[b].high));
        // From each value taken, a value at or below the next one that is not.
        let mut skips: FxHashMap<i64, i64> = FxHashMap::default();
        for member in members {
            let variable = self.variables[member];
            let first =
                if variable.low > -FARTHEST { variable.low } else { variable.high.min(0.0) - group.len() as f64 };
            let mut value = first as i64;
            while let Some(&next) = skips.get(&value) {
                value = next;
            }
            skips.extend([(first as i64, value.saturating_add(1)), (value, value.saturating_add(1))]);
            self.start[member] = variable.nearest(value as f64);
        }
    }

    pub fn variable_at(&self, seat: Seat) -> usize {
        self.families[seat.family].members[seat.position]
    }

    pub fn movable(&self) -> usize {
        self.free.len() + self.distinct.len()
    }

    pub fn free_variables(&self) -> impl Iterator<Item = &Variable> {
        self.free.iter().map(|&seat| &self.variables[self.variable_at(seat)])
    }

    #[inline(always)]
    pub fn has_telling_bounds(&self, index: usize) -> bool {
        self.variables[index].high - self.variables[index].low <= VAGUE_SPAN
    }

    /// The longest ordinary step from each value: across telling bounds, else as far as the value is large.
    #[inline(always)]
    pub fn spans<const WIDTH: usize>(&self, index: usize, values: [f64; WIDTH]) -> [f64; WIDTH] {
        let variable = &self.variables[index];
        let width = variable.high - variable.low;
        let least = if variable.whole { 32.0 } else { 2.0 };
        if self.has_telling_bounds(index) {
            [width; WIDTH]
        } else {
            each(|lane| within(2.0 * values[lane].abs(), least, width))
        }
    }

    /// The share of a span below which steps from this point get no shorter, because all are of one whole unit.
    pub fn least_reach(&self, value: impl Fn(usize) -> f64) -> f64 {
        let unit = |index: usize| f64::from(self.variables[index].whole) / self.spans(index, [value(index)])[0];
        self.free
            .iter()
            .map(|&seat| self.variable_at(seat))
            .filter(|&index| self.variables[index].ordered)
            .map(unit)
            .fold(1.0, f64::min)
    }

    /// A size that the answer to a problem without telling bounds might have.
    pub fn guess_size(dice: &mut Dice) -> f64 {
        let decades = if dice.coin() { 1.0 + 2.0 * dice.signed_share() } else { 2.0 + 7.0 * dice.signed_share() };
        10f64.powf(decades)
    }

    /// Values from anywhere between telling bounds, else ones of about this size.
    #[inline(always)]
    pub fn sample<const WIDTH: usize>(&self, index: usize, size: f64, dice: &mut Dice) -> [f64; WIDTH] {
        let variable = self.variables[index];
        let (mut low, mut high) = (variable.low, variable.high);
        if !self.has_telling_bounds(index) && (high - low > FARTHEST / 2.0 || dice.coin()) {
            let centre = nearest(&variable, 0.0);
            (low, high) = (low.max(centre - size), high.min(centre + size));
        }
        let (margin, shares) = (if variable.whole { 0.5 } else { 0.0 }, dice.shares::<WIDTH>());
        each(|lane| nearest(&variable, low - margin + shares[lane] * (high - low + 2.0 * margin)))
    }
}
