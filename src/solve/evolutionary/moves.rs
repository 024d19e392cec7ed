//! The ways to turn a candidate into a neighbour. Those that keep values different are in `reorder`.

use super::batch::Draft;
use super::space::{Seat, Space};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Step,
    /// A step in proportion to the value.
    Scale,
    /// To a bound, or to anywhere.
    Jump,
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
    let distinct = distinct.into_iter().filter(|&(_, useful)| useful && !space.distinct.is_empty());
    let free = free.into_iter().filter(|&(_, useful)| useful);
    free.map(|(kind, _)| (kind, false)).chain(distinct).collect()
}

impl Draft<'_> {
    /// Makes a move at a random decision. Its steps are at most this share of a decision's span.
    #[inline(always)]
    pub fn make(&mut self, (kind, distinct): Kind, reach: f64) {
        let space = self.space;
        let seats = if distinct { &space.distinct } else { &space.free };
        let seat = seats[self.dice.below(seats.len())];
        let (members, at) = (space.families[seat.family].members.as_slice(), seat.position);
        let (variable, from) = (members[at], self.batch.changes.len());
        match kind {
            Move::Step => self.step(variable, reach),
            Move::Scale => {
                let factor = 1.0 + reach * self.dice.signed_share();
                self.set_near(variable, self.get(variable) * factor);
            }
            Move::Jump => self.jump(variable),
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
                let (other, step) = (self.partner(at, members.len()), self.amount(variable, reach));
                let whole_family = members.len() <= 16 && self.dice.coin();
                for &member in if whole_family { members } else { &members[at.min(other)..=at.max(other)] } {
                    self.set_near(member, self.get(member) + step);
                }
            }
            Move::Imitate => {
                let other = members[self.partner(at, members.len())];
                self.set(variable, self.get(other));
            }
            Move::Swap | Move::Reverse | Move::Slide => self.reorder(kind, members, at),
            Move::Replace => self.replace(seat, reach),
            Move::Renumber => self.renumber(seat),
        }
        if distinct && space.has_uneven_groups {
            self.keep_if_within_bounds(from);
        }
    }

    /// Another position among so many, if there is one: often a close one.
    #[inline(always)]
    pub fn partner(&mut self, at: usize, count: usize) -> usize {
        let distance = self.dice.length((count - 1).max(1));
        let other = at + if self.dice.coin() { distance } else { count.saturating_sub(distance) };
        if other >= count { other - count } else { other }
    }

    /// A step either way, which for a whole decision is whole and not 0.
    #[inline(always)]
    pub fn amount(&mut self, variable: usize, reach: f64) -> f64 {
        let domain = &self.space.variables[variable];
        let reach = if domain.ordered { reach } else { 1.0 };
        let amount = self.dice.signed_share() * reach * self.space.span(variable, self.get(variable));
        if domain.whole { (amount as i64) as f64 + 1f64.copysign(amount) } else { amount }
    }

    #[inline(always)]
    fn step(&mut self, variable: usize, reach: f64) {
        let (domain, old, step) = (&self.space.variables[variable], self.get(variable), self.amount(variable, reach));
        let new = if !domain.ordered && !domain.range().contains(old + step) {
            old + step - domain.range().count().copysign(step)
        } else if old == if step > 0.0 { domain.high } else { domain.low } {
            old - step
        } else {
            old + step
        };
        self.set_near(variable, new);
    }

    fn jump(&mut self, variable: usize) {
        let domain = &self.space.variables[variable];
        let value = match self.dice.below(4) {
            0 => 0.0,
            1 if self.space.has_telling_bounds(variable) => [domain.low, domain.high][self.dice.below(2)],
            _ if self.space.has_telling_bounds(variable) => self.space.sample(variable, 0.0, self.dice),
            _ => self.space.sample(variable, Space::guess_size(self.dice), self.dice),
        };
        self.set_near(variable, value);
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
        let (mut least, mut most) = (f64::NEG_INFINITY, f64::INFINITY);
        for (variable, factor) in pattern {
            let (domain, value) = (&self.space.variables[variable], self.get(variable));
            let (down, up) = ((domain.low - value) / factor, (domain.high - value) / factor);
            let (down, up) = if factor < 0.0 { (up, down) } else { (down, up) };
            (least, most) = (if down > least { down } else { least }, if up < most { up } else { most });
        }
        if self.space.variables[pattern[0].0].whole {
            (least, most) = ((least as i64) as f64, (most as i64) as f64);
        }
        let amount = self.amount(pattern[0].0, reach);
        let amount = if (if amount > 0.0 { most } else { least }) == 0.0 { -amount } else { amount };
        let amount = if amount < least {
            least
        } else if amount > most {
            most
        } else {
            amount
        };
        if amount != 0.0 {
            for (variable, factor) in pattern {
                self.set_near(variable, self.get(variable) + factor * amount);
            }
        }
    }

    /// Steps every free decision that has an order.
    pub fn jiggle(&mut self, reach: f64) {
        let space = self.space;
        for variable in space.free.iter().map(|&seat| space.variable_at(seat)) {
            let step = self.dice.signed_share() * reach * space.span(variable, self.get(variable));
            self.set_near(variable, self.get(variable) + if space.variables[variable].ordered { step } else { 0.0 });
        }
        self.forget_changes();
        self.repair(space.free.len());
    }

    /// Turns the lane into a random point, near the linear constraints if not within them.
    pub fn scatter(&mut self) {
        let (space, size) = (self.space, Space::guess_size(self.dice));
        for variable in space.free.iter().map(|&seat| space.variable_at(seat)) {
            let value = space.sample(variable, size, self.dice);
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
