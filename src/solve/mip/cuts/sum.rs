//! Adding rows up into one, over quantities that are at least zero, and writing a cut on those in columns again.

use super::{Point, SAFETY};
use crate::solve::mip::program::{Form, Row, Sense};
use crate::solve::tolerance::{ARITHMETIC, ROUNDING};

/// Something that is at least zero at every point.
#[derive(Debug, Clone, Copy)]
pub enum Quantity {
    AboveLow(usize),
    BelowHigh(usize),
    /// Of one of the [`Adder`]'s rows.
    Slack(usize),
}

#[derive(Debug, Clone, Copy)]
pub struct Item {
    pub quantity: Quantity,
    pub weight: f64,
    /// At the point, and at most.
    pub value: f64,
    pub most: f64,
    pub is_whole: bool,
    /// Its size in the simplex's units.
    pub unit: f64,
}

impl Item {
    /// The same column, measured from its other end. The capacity falls by its weight times its range.
    pub fn complemented(self) -> Option<Self> {
        let quantity = match self.quantity {
            Quantity::AboveLow(column) if self.most.is_finite() => Quantity::BelowHigh(column),
            Quantity::BelowHigh(column) if self.most.is_finite() => Quantity::AboveLow(column),
            _ => return None,
        };
        Some(Self { quantity, weight: -self.weight, value: self.most - self.value, ..self })
    }
}

/// The weighted items add up to at most the capacity.
#[derive(Debug, Clone)]
pub struct Knapsack {
    pub items: Vec<Item>,
    pub capacity: f64,
    /// The size of the terms that make up the capacity.
    pub size: f64,
}

impl Knapsack {
    /// Puts an item's complement in its place.
    pub fn complement(&mut self, index: usize, complemented: Item) {
        let shift = complemented.weight * complemented.most;
        self.capacity += shift + ARITHMETIC * shift.abs();
        self.size += shift.abs();
        self.items[index] = complemented;
    }
}

pub struct Slack<'a> {
    pub row: &'a Row,
    constant_size: f64,
    pub value: f64,
    is_whole: bool,
    pub unit: f64,
}

/// Sums by column, with the size of what went into each.
struct Sums {
    values: Vec<(f64, f64)>,
    used: Vec<usize>,
}

impl Sums {
    fn add(&mut self, column: usize, term: f64) {
        let (sum, size) = &mut self.values[column];
        if *size == 0.0 && term != 0.0 {
            self.used.push(column);
        }
        *sum += term;
        *size += term.abs();
    }

    /// Leaves them all zero. A sum that cancels to rounding is left out.
    fn take(&mut self) -> Vec<(usize, f64, f64)> {
        self.used.sort_unstable();
        let sums = self.used.drain(..).map(|column| (column, std::mem::take(&mut self.values[column])));
        sums.map(|(column, (sum, size))| (column, if sum.abs() > ROUNDING * size { sum } else { 0.0 }, size)).collect()
    }
}

pub struct Adder<'a> {
    pub point: &'a Point<'a>,
    /// The point's rows, then the implications that serve as variable bounds.
    pub slacks: Vec<Slack<'a>>,
    /// For a continuous column: the nearest row that bounds it by one whole column, and its coefficient there.
    pub variable_bounds: Vec<Option<(usize, f64)>>,
    sums: Sums,
    pub operations: usize,
}

impl<'a> Adder<'a> {
    pub fn new(point: &'a Point<'a>) -> Self {
        let count = point.values.len();
        let sums = Sums { values: vec![(0.0, 0.0); count], used: Vec::new() };
        let mut adder = Self { point, slacks: Vec::new(), variable_bounds: vec![None; count], sums, operations: count };
        point.rows.iter().for_each(|source| adder.take_in(source.row, source.constant_size));
        let bounds_a_column = |row: &&Row| row.form.terms.iter().any(|&(column, _)| !point.is_whole(column));
        point.implications.iter().filter(bounds_a_column).for_each(|row| adder.take_in(row, row.form.constant.abs()));
        adder
    }

    fn take_in(&mut self, row: &'a Row, constant_size: f64) {
        let (point, form) = (self.point, &row.form);
        let value = (-form.value(point.values)).max(0.0);
        let is_whole = form.constant.fract() == 0.0
            && form.terms.iter().all(|&(column, weight)| weight.fract() == 0.0 && point.is_whole(column));
        if let [a, b] = form.terms[..]
            && point.is_whole(a.0) != point.is_whole(b.0)
        {
            let (column, coefficient) = if point.is_whole(a.0) { b } else { a };
            if value / coefficient.abs() < self.distance_to_variable_bound(column) {
                self.variable_bounds[column] = Some((self.slacks.len(), coefficient));
            }
        }
        self.operations += 30 + 6 * form.terms.len();
        self.slacks.push(Slack { row, constant_size, value, is_whole, unit: point.scaling.row(form).recip() });
    }

    pub fn distance_to_variable_bound(&self, column: usize) -> f64 {
        self.variable_bounds[column]
            .map_or(f64::INFINITY, |(row, coefficient)| self.slacks[row].value / coefficient.abs())
    }

    pub fn distance_to_bound(&self, column: usize) -> f64 {
        let Point { domain, values, .. } = self.point;
        (values[column] - domain.low[column]).min(domain.high[column] - values[column])
    }

    /// The sum of these multiples of rows, as each column's coefficient and the size of its terms.
    pub fn sum(&mut self, parts: &[(usize, f64)]) -> Vec<(usize, f64, f64)> {
        for &(row, multiplier) in parts {
            let terms = &self.slacks[row].row.form.terms;
            terms.iter().for_each(|&(column, coefficient)| self.sums.add(column, multiplier * coefficient));
            self.operations += 10 + 3 * terms.len();
        }
        self.operations += 20 * self.sums.used.len();
        self.sums.take()
    }

    /// The sum of these multiples of rows with their slacks, each column measured from its nearest bound.
    pub fn knapsack(&mut self, parts: &[(usize, f64)], uses_variable_bounds: bool) -> Option<Knapsack> {
        let mut parts = parts.to_vec();
        let mut terms = self.sum(&parts);
        if uses_variable_bounds {
            let own = parts.len();
            for &(column, weight, _) in terms.iter().filter(|term| term.1 != 0.0) {
                let (plain, variable) = (self.distance_to_bound(column), self.distance_to_variable_bound(column));
                let Some((row, coefficient)) = self.variable_bounds[column] else { continue };
                // At a tie, a slack with a positive weight is the better one, since rounding drops it.
                if variable < plain || (variable <= plain && weight * coefficient < 0.0) {
                    parts.push((row, -weight / coefficient));
                }
            }
            if parts.len() > own {
                terms = self.sum(&parts);
            }
        }
        let Point { domain, values, scaling, .. } = self.point;
        let mut knapsack = Knapsack { items: Vec::new(), capacity: 0.0, size: 0.0 };
        for &(row, weight) in &parts {
            let slack = &self.slacks[row];
            knapsack.capacity -= weight * slack.row.form.constant;
            knapsack.size += weight.abs() * slack.constant_size;
            if slack.row.sense != Sense::Equal {
                let Slack { value, is_whole, unit, .. } = *slack;
                knapsack.items.push(Item {
                    quantity: Quantity::Slack(row),
                    weight,
                    value,
                    most: f64::INFINITY,
                    is_whole,
                    unit,
                });
            }
        }
        for (column, weight, size) in terms {
            let (low, high, value) = (domain.low[column], domain.high[column], values[column]);
            if weight == 0.0 {
                knapsack.size += size * value.abs().max(f64::from(self.point.is_whole(column)));
                continue;
            }
            let (quantity, end, sign) = match value - low <= high - value {
                true => (Quantity::AboveLow(column), low, 1.0),
                false => (Quantity::BelowHigh(column), high, -1.0),
            };
            knapsack.capacity -= weight * end;
            knapsack.size += size * end.abs();
            if low < high {
                let (is_whole, unit) = (self.point.is_whole(column), scaling.columns[column]);
                let value = (value - end).abs();
                knapsack.items.push(Item { quantity, weight: sign * weight, value, most: high - low, is_whole, unit });
            }
        }
        knapsack.capacity += ROUNDING * knapsack.size;
        self.operations += 30 * knapsack.items.len();
        knapsack.capacity.is_finite().then_some(knapsack)
    }

    /// A cut on quantities, as a form that is at most zero.
    pub fn in_columns(&mut self, cut: &Knapsack) -> Form {
        let domain = self.point.domain;
        let mut constant = -cut.capacity;
        let mut size = cut.capacity.abs();
        let mut is_exact = cut.capacity.fract() == 0.0;
        for item in cut.items.iter().filter(|item| item.weight != 0.0) {
            let (offset, offset_size) = match item.quantity {
                Quantity::AboveLow(column) => {
                    self.sums.add(column, item.weight);
                    (-domain.low[column], domain.low[column].abs())
                }
                Quantity::BelowHigh(column) => {
                    self.sums.add(column, -item.weight);
                    (domain.high[column], domain.high[column].abs())
                }
                Quantity::Slack(row) => {
                    let Slack { row, constant_size, .. } = self.slacks[row];
                    row.form.terms.iter().for_each(|&(column, weight)| self.sums.add(column, -item.weight * weight));
                    self.operations += 3 * row.form.terms.len();
                    (-row.form.constant, constant_size)
                }
            };
            constant += item.weight * offset;
            size += item.weight.abs() * offset_size;
            is_exact &= item.is_whole && item.weight.fract() == 0.0;
        }
        let sums = self.sums.take();
        self.operations += 30 * sums.len();
        size += sums.iter().map(|&(column, _, size)| size * self.point.values[column].abs()).sum::<f64>();
        let terms = sums.into_iter().filter(|sum| sum.1 != 0.0).map(|(column, weight, _)| (column, weight)).collect();
        let is_exact = is_exact && ARITHMETIC * size < 1.0;
        Form { terms, constant: if is_exact { constant } else { constant - SAFETY * size } }
    }
}
