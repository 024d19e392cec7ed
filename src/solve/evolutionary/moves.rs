//! The ways to turn a candidate into a neighbour. Those that keep values different are in `reorder`.

use super::adjacency::Adjacency;
use super::batch::Proposal;
use super::lanes::{ROUNDING, count, each, either, within};
use super::space::{Seat, Space};
use crate::solve::Variable;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Step,
    /// A step in proportion to the value.
    Scale,
    /// To a bound, to where the user left it, or to anywhere.
    Jump,
    /// A step here, and one in a decision of another family that the formulas combine it with.
    Pair,
    /// +k, -k: keeps the total.
    Transfer,
    /// +k, -2k, +k: changes one entry of the running total of a running total.
    Bend,
    /// +k, -k here and -k, +k there: keeps the total of a running total.
    OppositeTransfers,
    /// The same step for a block of neighbours, or for the whole family.
    Lift,
    /// Takes another's value.
    Imitate,
    Swap,
    Reverse,
    /// Moves a block along the family.
    Slide,
    /// Reverses or slides so that a value comes next to one of its recent neighbours.
    JoinByReversing,
    JoinBySliding,
    /// Takes a value that no other member has.
    Replace,
    /// Reverses or slides a block of values, for where a decision says when its item comes.
    Renumber,
}

/// A move, and whether it is for the groups that must all differ.
pub type Kind = (Move, bool);

/// The moves that can do something in this space.
pub fn kinds(space: &Space) -> Vec<Kind> {
    use Move::*;
    let largest = |ordered_only: bool| {
        let counts = |seat: &&Seat| !ordered_only || space.variables[space.variable_at(**seat)].ordered;
        space.free.iter().filter(counts).map(|seat| space.families[seat.family].members.len()).max().unwrap_or(0)
    };
    let (alike, ordered) = (largest(false), largest(true));
    let values = space.free_variables().filter(|v| v.ordered).map(|v| v.range().count()).fold(0.0, f64::max);
    let free = [
        (Step, alike > 0),
        (Scale, values > 1000.0),
        (Jump, values > 2.0),
        (Pair, !space.partners.is_empty()),
        (Transfer, space.free.len() > 1 && ordered > 0),
        (Bend, ordered > 2 && values > 2.0),
        (OppositeTransfers, ordered > 3),
        (Lift, ordered > 1),
        (Imitate, alike > 1),
        (Swap, alike > 1),
        (Reverse, alike > 3),
        (Slide, alike > 2),
    ];
    let distinct = [(Swap, true), (Reverse, true), (Slide, true), (Renumber, true), (Replace, space.has_spare_values)];
    let joins = [JoinByReversing, JoinBySliding].map(|kind| (kind, Adjacency::suits(space)));
    let distinct = distinct.into_iter().chain(joins).filter(|&(_, useful)| useful && !space.distinct.is_empty());
    let free = free.into_iter().filter(|&(_, useful)| useful);
    free.map(|(kind, _)| (kind, false)).chain(distinct).collect()
}

impl<const WIDTH: usize> Proposal<'_, WIDTH> {
    /// Makes a move at a random decision. Its steps are at most this share of a decision's span.
    #[inline(always)]
    pub fn make(&mut self, (kind, distinct): Kind, reach: f64) {
        let space = self.space;
        let seats = if distinct { &space.distinct } else { &space.free };
        let drawn = self.dice.below(seats.len());
        let (seat, family) = (seats[drawn], &space.families[seats[drawn].family]);
        let (members, at) = (family.members.as_slice(), seat.position);
        let (variable, from) = (members[at], self.batch.changes.len());
        match kind {
            Move::Step => self.step(variable, reach),
            Move::Scale => {
                let shares = self.dice.shares::<WIDTH>();
                self.update(variable, |lane, old| old * (1.0 + reach * (2.0 * shares[lane] - 1.0)));
            }
            Move::Jump => self.jump(variable),
            Move::Pair => {
                self.step(variable, reach);
                if let Some(&other) = space.partners[drawn].get(self.dice.below(space.partners[drawn].len())) {
                    self.step(other, reach);
                }
            }
            Move::Transfer => {
                let other = match members.len() == 1 || (space.families.len() > 1 && self.dice.below(4) == 0) {
                    true => space.variable_at(seats[self.dice.below(seats.len())]),
                    false => members[self.partner(at, members.len())],
                };
                self.shift([(variable, 1.0), (other, -1.0)], reach);
            }
            Move::Bend => {
                let gap = if self.dice.coin() { 1 } else { self.dice.length(members.len().div_ceil(2)) };
                self.shift_along(members, [(at, -2.0), (at.wrapping_sub(gap), 1.0), (at + gap, 1.0)], reach);
            }
            Move::OppositeTransfers => {
                let other = self.partner(at, members.len());
                let gap = self.dice.length((members.len() - at.max(other)).max(1));
                self.shift_along(members, [(at, 1.0), (at + gap, -1.0), (other, -1.0), (other + gap, 1.0)], reach);
            }
            Move::Lift => {
                let (other, steps) = (self.partner(at, members.len()), self.amounts(variable, reach));
                let whole_family = members.len() <= 16 && self.dice.coin();
                for &member in if whole_family { members } else { &members[at.min(other)..=at.max(other)] } {
                    self.update(member, |lane, old| old + steps[lane]);
                }
            }
            Move::Imitate => {
                let other = members[self.partner(at, members.len())];
                self.set(variable, self.get(other));
            }
            Move::Swap | Move::Reverse | Move::Slide => self.reorder(kind, members, at),
            Move::JoinByReversing | Move::JoinBySliding => self.join(kind, seat),
            Move::Replace => self.replace(seat, reach),
            Move::Renumber => self.renumber(seat),
        }
        if family.is_uneven && distinct {
            self.keep_within_bounds(from);
        } else if family.is_uneven && matches!(kind, Move::Imitate | Move::Swap | Move::Reverse | Move::Slide) {
            self.clamp_changes(from);
        }
    }

    /// Brings the values that changed from this position in the log on back within their own bounds.
    fn clamp_changes(&mut self, first: usize) {
        for position in first..self.batch.changes.len() {
            let index = self.batch.changes[position].index as usize;
            if index < self.space.variables.len() {
                self.update(index, |_, value| value);
            }
        }
    }

    /// Another position among so many, if there is one: often a close one.
    #[inline(always)]
    pub fn partner(&mut self, at: usize, count: usize) -> usize {
        let distance = self.dice.length((count - 1).max(1));
        let other = at + if self.dice.coin() { distance } else { count.saturating_sub(distance) };
        if other >= count { other - count } else { other }
    }

    /// Steps either way, which for a whole decision are whole and not 0.
    #[inline(always)]
    pub fn amounts(&mut self, variable: usize, reach: f64) -> [f64; WIDTH] {
        let domain = self.space.variables[variable];
        let reach = if domain.ordered { 2.0 * reach } else { 2.0 };
        let (shares, spans) = (self.dice.shares::<WIDTH>(), self.space.spans(variable, self.get(variable)));
        let (outwards, rounding) = if domain.whole { (0.500_001f64, ROUNDING) } else { (0.0, 0.0) };
        each(|lane| {
            let amount = (shares[lane] - 0.5) * reach * spans[lane];
            amount + outwards.copysign(amount) + rounding - rounding
        })
    }

    /// A move in lockstep leaves some lanes as they were, as when it swaps equal values. Those take a step instead.
    #[inline(always)]
    pub fn step_unmoved_lanes(&mut self, reach: f64) {
        let Some((variable, old)) = self.first_changed() else { return };
        let new = self.get(variable);
        if count::<WIDTH>(|lane| new[lane] == old[lane]) > WIDTH / 16 {
            self.step_where(variable, reach, |lane| new[lane] == old[lane]);
        }
    }

    #[inline(always)]
    fn step(&mut self, variable: usize, reach: f64) {
        self.step_where(variable, reach, |_| true);
    }

    /// A step out from a bound turns round. One past the last choice goes on from the first.
    #[inline(always)]
    fn step_where(&mut self, variable: usize, reach: f64, is_due: impl Fn(usize) -> bool) {
        let (Variable { low, high, ordered, .. }, steps) =
            (self.space.variables[variable], self.amounts(variable, reach));
        self.update(variable, |lane, old| {
            let step = either(is_due(lane), steps[lane], 0.0);
            let new = old + step;
            if ordered {
                either(old == either(step > 0.0, high, low), old - step, new)
            } else {
                either((new < low) | (new > high), new - (high - low + 1.0).copysign(step), new)
            }
        });
    }

    #[inline(always)]
    fn jump(&mut self, variable: usize) {
        let (domain, is_bounded) = (&self.space.variables[variable], self.space.has_telling_bounds(variable));
        let values = match self.dice.below(5) {
            0 => [domain.nearest(0.0); WIDTH],
            1 => [self.space.start[variable]; WIDTH],
            2 if is_bounded => [if self.dice.coin() { domain.low } else { domain.high }; WIDTH],
            _ => {
                let is_wild = !is_bounded && self.dice.below(32) == 0;
                let size = if is_wild {
                    Space::guess_size(self.dice)
                } else {
                    4.0 * self.space.spans(variable, self.get(variable))[0]
                };
                self.space.sample(variable, size, false, self.dice)
            }
        };
        self.set(variable, values);
    }

    /// [`Self::shift`] by positions in a family, the first of which exists. Those past its ends are left out.
    #[inline(always)]
    fn shift_along<const N: usize>(&mut self, members: &[usize], pattern: [(usize, f64); N], reach: f64) {
        let first = members[pattern[0].0];
        self.shift(pattern.map(|(at, factor)| members.get(at).map_or((first, 0.0), |&member| (member, factor))), reach);
    }

    /// Adds a multiple of a pattern, cut short or turned round as the bounds need, so that it keeps its shape.
    #[inline(always)]
    fn shift<const N: usize>(&mut self, pattern: [(usize, f64); N], reach: f64) {
        let (mut least, mut most) = ([f64::NEG_INFINITY; WIDTH], [f64::INFINITY; WIDTH]);
        for (variable, factor) in pattern.into_iter().filter(|&(_, factor)| factor != 0.0) {
            let (domain, values, inverse) = (&self.space.variables[variable], self.get(variable), 1.0 / factor);
            let (from, to) = if factor > 0.0 { (domain.low, domain.high) } else { (domain.high, domain.low) };
            least = each(|lane| within((from - values[lane]) * inverse, least[lane], 0.0));
            most = each(|lane| within((to - values[lane]) * inverse, 0.0, most[lane]));
        }
        let (inwards, rounding) = if self.space.variables[pattern[0].0].whole { (0.25, ROUNDING) } else { (0.0, 0.0) };
        let amounts = self.amounts(pattern[0].0, reach);
        let amounts: [f64; WIDTH] = each(|lane| {
            let (least, most) =
                (least[lane] + inwards + rounding - rounding, most[lane] - inwards + rounding - rounding);
            let amount = within(amounts[lane], least, most);
            either(amount == 0.0, within(-amounts[lane], least, most), amount)
        });
        for (variable, factor) in pattern {
            self.update(variable, |lane, old| old + factor * amounts[lane]);
        }
    }

    /// Steps every free decision whose values are that close.
    pub fn jiggle(&mut self, reach: f64) {
        let space = self.space;
        for variable in space.free.iter().map(|&seat| space.variable_at(seat)) {
            if space.variables[variable].ordered && space.variables[variable].range().count() * reach > 1.0 {
                let steps = self.amounts(variable, reach);
                self.update(variable, |lane, old| old + steps[lane]);
            }
        }
        self.forget_changes();
        self.repair(space.free.len());
    }

    /// Turns the lane into a random point, near the linear constraints if not within them.
    pub fn scatter(&mut self, is_modest: bool) {
        let (space, size) = (self.space, Space::guess_size(self.dice));
        for variable in space.free.iter().map(|&seat| space.variable_at(seat)) {
            let value = space.sample(variable, size, is_modest, self.dice);
            self.set(variable, value);
        }
        for _ in 0..3 * space.distinct.len() {
            let kind = if space.has_spare_values && self.dice.coin() { Move::Replace } else { Move::Swap };
            self.make((kind, true), 1.0);
        }
        self.forget_changes();
        self.repair(2 * space.free.len());
    }
}
