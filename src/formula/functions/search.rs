//! Finding a key in a list, for the lookup functions.

use std::cmp::Ordering;
use std::mem::discriminant;
use std::sync::Arc;

use super::information::{IS_BLANK, IS_ERROR};
use crate::formula::algebra::{Algebra, Scalar, Term, order};
use crate::formula::syntax::Comparison;
use crate::formula::wildcard::Pattern;
use crate::graph::error;
use crate::workbook::{ErrorKind, Value};

/// An unknown whole key is tried for each of its values up to this many.
const MOST_KEYS: f64 = 1024.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Search {
    /// The first equal item.
    Exact { wildcards: bool },
    /// By halving a list that should be in this order (`Less` for ascending): the last item that is not past the key.
    Sorted(Ordering),
    /// In any order: the first of the items that are equal to the key, or else nearest on this side of it.
    Nearest(Ordering),
}

impl Search {
    /// The key's position from 0, or `#N/A`.
    pub fn position<'a>(self, algebra: &'a Algebra, key: &Scalar, items: &[Scalar]) -> Term<'a> {
        let all_known = || items.iter().all(|item| item.known().is_some());
        let known_items = || items.iter().filter_map(Scalar::known);
        let found = match key {
            Scalar::Known(key) if all_known() => Some(algebra.term(self.among_known(key, known_items()))),
            Scalar::Choice(choice) => Some(algebra.over_arms(choice, |arm| self.position(algebra, arm, items))),
            Scalar::Number(node) if all_known() => {
                Some(self.number_among_known(algebra.term(*node), &known_items().collect::<Vec<_>>()))
            }
            Scalar::Derived(_) => None,
            _ => self.among_unknown(algebra, key, items),
        };
        found.unwrap_or_else(|| {
            let run = move |values: &[Value]| {
                self.among_known(&values[0], values[1..].iter()).map_or_else(Value::from, Value::from)
            };
            let position = algebra.derive(&format!("{self:?}"), &[std::slice::from_ref(key), items].concat(), run);
            algebra.number(&position).floor().max(0.0).min(items.len() as f64 - 1.0)
        })
    }

    fn among_known<'v>(self, key: &Value, items: impl Iterator<Item = &'v Value>) -> Result<f64, ErrorKind> {
        let mut alike = items.enumerate().filter(|(_, item)| discriminant(*item) == discriminant(key));
        let against = |a: &Value, b: &Value| order(a, b).unwrap_or(Ordering::Equal);
        let found = match (self, key) {
            (_, Value::Error(kind)) => return Err(*kind),
            (_, Value::Blank) => None,
            (Self::Exact { wildcards: true }, Value::Text(text)) if has_wildcards(text) => {
                let pattern = Pattern::new(text);
                alike.find(|(_, item)| matches!(item, Value::Text(item) if pattern.matches(item)))
            }
            (Self::Exact { .. }, _) => alike.find(|(_, item)| against(item, key).is_eq()),
            (Self::Sorted(direction), _) => {
                let alike: Vec<_> = alike.collect();
                let (mut low, mut high) = (0, alike.len());
                while low < high {
                    let middle = (low + high - 1) / 2;
                    if against(alike[middle].1, key) == direction.reverse() { high = middle } else { low = middle + 1 }
                }
                low.checked_sub(1).map(|last| alike[last])
            }
            (Self::Nearest(side), _) => {
                let candidates = alike.filter(|(_, item)| against(item, key) != side.reverse());
                candidates.reduce(|best, next| if against(best.1, next.1) == side { next } else { best })
            }
        };
        found.map(|(position, _)| position as f64).ok_or(ErrorKind::NotAvailable)
    }

    /// The position only changes where the key passes one of the list's numbers.
    fn number_among_known<'a>(self, key: Term<'a>, items: &[&Value]) -> Term<'a> {
        let position = |key: f64| {
            self.among_known(&key.into(), items.iter().copied()).unwrap_or_else(|kind| error::value(kind as u8))
        };
        let range = key.range();
        if (1.0..=MOST_KEYS).contains(&range.count()) {
            return key.look_up(
                range.low,
                &(0..range.count() as u32).map(|step| position(range.low + f64::from(step))).collect::<Vec<_>>(),
            );
        }
        // Searches that lean upwards are the mirror image of those that lean downwards.
        let sign =
            if matches!(self, Self::Sorted(Ordering::Greater) | Self::Nearest(Ordering::Greater)) { -1.0 } else { 1.0 };
        let mut steps: Vec<f64> = items
            .iter()
            .filter_map(|item| if let Value::Number(number) = item { Some(sign * number) } else { None })
            .collect();
        steps.sort_by(f64::total_cmp);
        steps.dedup();
        let passed = (key * sign).rank(&steps);
        let missing = error::value(ErrorKind::NotAvailable as u8);
        let table = |entry: &dyn Fn(f64) -> f64| {
            passed.look_up(
                0.0,
                &[missing].into_iter().chain(steps.iter().map(|&step| entry(sign * step))).collect::<Vec<_>>(),
            )
        };
        match self {
            Self::Exact { .. } => key.equals(table(&|step| step)).select(table(&position), missing),
            _ => table(&position),
        }
    }

    fn among_unknown<'a>(self, algebra: &'a Algebra, key: &Scalar, items: &[Scalar]) -> Option<Term<'a>> {
        let number = |item: &Scalar| match item {
            Scalar::Number(_) | Scalar::Known(Value::Number(_)) => {
                Some(algebra.number(item)).filter(|number| number.range().errors == 0)
            }
            _ => None,
        };
        match (self, key) {
            (Self::Exact { wildcards: true }, Scalar::Known(Value::Text(text))) if has_wildcards(text) => None,
            (_, Scalar::Known(key @ (Value::Blank | Value::Error(_)))) => {
                Some(algebra.term(self.among_known(key, [].iter())))
            }
            (Self::Exact { .. }, _) => {
                let first = items.iter().enumerate().rev().fold(
                    algebra.term(ErrorKind::NotAvailable),
                    |rest, (position, item)| {
                        let unusable = algebra.read(item, &IS_ERROR).or(algebra.read(item, &IS_BLANK));
                        unusable
                            .select(0.0, algebra.compare(Comparison::Equal, key, item))
                            .select(position as f64, rest)
                    },
                );
                Some(algebra.read(key, &IS_ERROR).select(algebra.number(key).replaced_by(0.0), first))
            }
            (Self::Sorted(direction), _) => {
                let may_be_number = |item: &Scalar| item.known().is_none_or(|value| matches!(value, Value::Number(_)));
                let numbered = items.iter().enumerate().filter(|(_, item)| may_be_number(item));
                let numbered: Option<Vec<_>> =
                    numbered.map(|(position, item)| Some((position, number(item)?))).collect();
                Some(halve(number(key)?, &numbered?, direction, algebra.term(ErrorKind::NotAvailable)))
            }
            (Self::Nearest(_), _) => None,
        }
    }
}

fn has_wildcards(text: &Arc<str>) -> bool {
    text.contains(['*', '?', '~'])
}

/// Both ways of every step of a search by halving. `before` is the result if no item here qualifies.
fn halve<'a>(key: Term<'a>, items: &[(usize, Term<'a>)], direction: Ordering, before: Term<'a>) -> Term<'a> {
    let Some(middle) = items.len().checked_sub(1).map(|last| last / 2) else { return before };
    let (position, item) = items[middle];
    let past = if direction.is_lt() { item.above(key) } else { item.below(key) };
    let after = halve(key, &items[middle + 1..], direction, key.algebra.term(position as f64));
    past.select(halve(key, &items[..middle], direction, before), after)
}
