//! The moves that keep a family's values different from each other.

use super::batch::Proposal;
use super::lanes::{each, either, nearest};
use super::moves::Move;
use super::space::Seat;

/// A slide carries at most this many members.
const LONGEST_BLOCK: usize = 3;

impl<const WIDTH: usize> Proposal<'_, WIDTH> {
    /// Swaps, reverses or slides between this position and another.
    #[inline(always)]
    pub fn reorder(&mut self, kind: Move, members: &[usize], at: usize) {
        let anywhere = self.dice.coin();
        let other = if anywhere { self.dice.below(members.len()) } else { self.partner(at, members.len()) };
        self.reorder_between(kind, members, at, other);
    }

    #[inline(always)]
    pub fn join(&mut self, kind: Move, seat: Seat) {
        let (members, at) = (self.space.families[seat.family].members.as_slice(), seat.position);
        let value = self.get(members[at])[0];
        let neighbour = self.batch.adjacency.position_of_a_neighbour(seat.family, value, self.dice);
        let other = neighbour.unwrap_or_else(|| self.dice.below(members.len()));
        if kind == Move::JoinBySliding {
            self.reorder_between(Move::Slide, members, at, other);
        } else {
            // One of the two stays where it is.
            let skip = self.dice.below(2);
            self.reverse(&members[at.min(other) + skip..at.max(other) + skip]);
        }
    }

    #[inline(always)]
    fn reorder_between(&mut self, kind: Move, members: &[usize], at: usize, other: usize) {
        let stretch = &members[at.min(other)..=at.max(other)];
        match kind {
            Move::Swap => self.swap(members[at], members[other]),
            Move::Reverse => self.reverse(stretch),
            _ => {
                let length = self.dice.length(LONGEST_BLOCK.min(stretch.len()));
                let (block, rest) = match at < other {
                    true => (&stretch[..length], &stretch[length..]),
                    false => (&stretch[stretch.len() - length..], &stretch[..stretch.len() - length]),
                };
                let mut carried = [[0.0; WIDTH]; LONGEST_BLOCK];
                carried.iter_mut().zip(block).for_each(|(value, &member)| *value = self.get(member));
                if self.dice.coin() {
                    carried[..length].reverse();
                }
                let home = if at < other {
                    for (&to, &from) in stretch.iter().zip(rest) {
                        self.set(to, self.get(from));
                    }
                    &stretch[rest.len()..]
                } else {
                    for (&to, &from) in stretch.iter().rev().zip(rest.iter().rev()) {
                        self.set(to, self.get(from));
                    }
                    &stretch[..length]
                };
                for (&member, value) in home.iter().zip(&carried) {
                    self.set(member, *value);
                }
            }
        }
    }

    #[inline(always)]
    fn swap(&mut self, a: usize, b: usize) {
        let value = self.get(a);
        self.set(a, self.get(b));
        self.set(b, value);
    }

    #[inline(always)]
    fn reverse(&mut self, stretch: &[usize]) {
        for (&a, &b) in stretch.iter().zip(stretch.iter().rev()).take(stretch.len() / 2) {
            self.swap(a, b);
        }
    }

    /// Takes another value, in exchange with the member that has it, if there is one.
    pub fn replace(&mut self, seat: Seat, reach: f64) {
        let (family, variable) = (&self.space.families[seat.family], self.space.variable_at(seat));
        let (reach, old) = (if self.dice.coin() { reach } else { 1.0 }, self.get(variable));
        let steps = self.amounts(variable, reach);
        let new: [f64; WIDTH] = each(|lane| {
            let new = nearest(&self.space.variables[variable], old[lane] + steps[lane]);
            either(family.reserved.contains(&new), old[lane], new)
        });
        for &member in &family.members {
            let held = self.get(member);
            self.set(member, each(|lane| either(held[lane] == new[lane], old[lane], held[lane])));
        }
        self.set(variable, new);
    }

    /// Reverses the values from this member's to another's, or gives it the other's and shifts those between.
    pub fn renumber(&mut self, seat: Seat) {
        let family = &self.space.families[seat.family];
        let other = family.members[self.dice.below(family.members.len())];
        let (own, other, reversing) = (self.get(self.space.variable_at(seat)), self.get(other), self.dice.coin());
        let is_between = |lane: usize, value: f64| (value - own[lane]) * (value - other[lane]) <= 0.0;
        let is_open: [bool; WIDTH] = each(|lane| !family.reserved.iter().any(|&value| is_between(lane, value)));
        for &member in &family.members {
            let held = self.get(member);
            let renumbered = each(|lane| {
                let (value, shift) = (held[lane], 1f64.copysign(own[lane] - other[lane]));
                let new = either(reversing | (value == own[lane]), own[lane] + other[lane] - value, value + shift);
                either(is_open[lane] & is_between(lane, value), new, value)
            });
            self.set(member, renumbered);
        }
    }
}
