//! The moves that keep a family's values different from each other.

use super::batch::{Draft, nearest};
use super::moves::Move;
use super::space::Seat;

/// A slide carries at most this many members.
const LONGEST_BLOCK: usize = 3;

impl Draft<'_> {
    /// Swaps, reverses or slides between this position and another.
    pub fn reorder(&mut self, kind: Move, members: &[usize], at: usize) {
        let anywhere = self.dice.coin();
        let other = if anywhere { self.dice.below(members.len()) } else { self.partner(at, members.len()) };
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
                let mut carried = [0.0; LONGEST_BLOCK];
                carried.iter_mut().zip(block).for_each(|(value, &member)| *value = self.get(member));
                if self.dice.coin() {
                    carried[..length].reverse();
                }
                let home = if at < other {
                    stretch.iter().zip(rest).for_each(|(&to, &from)| self.set(to, self.get(from)));
                    &stretch[rest.len()..]
                } else {
                    stretch.iter().rev().zip(rest.iter().rev()).for_each(|(&to, &from)| self.set(to, self.get(from)));
                    &stretch[..length]
                };
                home.iter().zip(carried).for_each(|(&member, value)| self.set(member, value));
            }
        }
    }

    #[inline(always)]
    fn swap(&mut self, a: usize, b: usize) {
        let value = self.get(a);
        self.set(a, self.get(b));
        self.set(b, value);
    }

    fn reverse(&mut self, stretch: &[usize]) {
        stretch.iter().zip(stretch.iter().rev()).take(stretch.len() / 2).for_each(|(&a, &b)| self.swap(a, b));
    }

    /// Takes another value, in exchange with the member that has it, if there is one.
    pub fn replace(&mut self, seat: Seat, reach: f64) {
        let (family, variable) = (&self.space.families[seat.family], self.space.variable_at(seat));
        let value = if self.dice.coin() {
            nearest(&self.space.variables[variable], self.get(variable) + self.amount(variable, reach))
        } else {
            self.space.sample(variable, self.space.span(variable, self.get(variable)), self.dice)
        };
        match family.members.iter().find(|&&member| self.get(member) == value) {
            Some(&holder) => self.swap(variable, holder),
            None if family.reserved.contains(&value) => {}
            None => self.set(variable, value),
        }
    }

    /// Reverses the values from this member's to another's, or gives it the other's and shifts those between.
    pub fn renumber(&mut self, seat: Seat) {
        let family = &self.space.families[seat.family];
        let other = family.members[self.dice.below(family.members.len())];
        let (own, other) = (self.get(self.space.variable_at(seat)), self.get(other));
        let (between, reversing) = (own.min(other)..=own.max(other), self.dice.coin());
        if family.reserved.iter().any(|value| between.contains(value)) {
            return;
        }
        for &member in &family.members {
            match self.get(member) {
                value if !between.contains(&value) => {}
                value if reversing || value == own => self.set(member, own + other - value),
                value => self.set(member, value + (own - other).signum()),
            }
        }
    }
}
