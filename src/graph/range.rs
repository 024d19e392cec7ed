//! Interval arithmetic: everything that a node can be, given what its operands can be.

use std::f64::consts::PI;

use super::{Binary, Graph, Node, Op, Statistic, Table, Unary, error, op};

/// Slices of a table longer than this take the range of the whole table.
const LONGEST_SCAN: f64 = 512.0;

/// A set of numbers and errors. It holds no number when `low > high`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    /// Whether every number in it is exactly whole.
    pub whole: bool,
    pub errors: error::Mask,
}

impl Range {
    pub const EMPTY: Self = Self::new(f64::INFINITY, f64::NEG_INFINITY, true);
    pub const NUMBER: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY, false);
    pub const LOGICAL: Self = Self::new(0.0, 1.0, true);

    pub const fn new(low: f64, high: f64, whole: bool) -> Self {
        Self { low, high, whole, errors: 0 }
    }

    pub fn of(value: f64) -> Self {
        match error::code(value) {
            Some(code) => Self::EMPTY.or_errors(error::mask(code)),
            None => Self::new(value, value, value.fract() == 0.0),
        }
    }

    pub fn of_all(values: &[f64]) -> Self {
        values.iter().fold(Self::EMPTY, |range, &value| range.union(Self::of(value)))
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high), self.whole && other.whole)
            .or_errors(self.errors | other.errors)
    }

    pub fn or_errors(self, errors: error::Mask) -> Self {
        Self { errors: self.errors | errors, ..self }
    }

    fn or_error_if(self, possible: bool, code: u8) -> Self {
        self.or_errors(if possible { error::mask(code) } else { 0 })
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, x: f64) -> bool {
        self.low <= x && x <= self.high
    }

    pub fn is_logical(self) -> bool {
        self.whole && self.low >= 0.0 && self.high <= 1.0
    }

    /// How many numbers it holds: infinite unless they are whole.
    pub fn count(self) -> f64 {
        if self.whole { (self.high - self.low + 1.0).max(0.0) } else { f64::INFINITY }
    }

    pub fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// The one number or error that it holds.
    pub fn only_value(self) -> Option<f64> {
        match self.errors {
            0 => (self.low == self.high && self.low.is_finite()).then_some(self.low),
            mask => (self.is_empty() && mask.is_power_of_two()).then(|| error::value(mask.trailing_zeros() as u8)),
        }
    }

    /// Leaves room for the last digit of a library function.
    fn widened(low: f64, high: f64) -> Self {
        let room = |x: f64| if x.is_finite() { x.abs() * 1e-15 } else { 0.0 };
        Self::new(low - room(low), high + room(high), false)
    }

    /// The image under a rising function that is defined from `from` to `to`.
    fn rising(self, function: fn(f64) -> f64, from: f64, to: f64) -> Self {
        let (low, high) = (self.low.max(from), self.high.min(to));
        let image = if low > high { Self::EMPTY } else { Self::widened(function(low), function(high)) };
        image.or_error_if(self.low < from || self.high > to, error::UNDEFINED)
    }

    /// The least and greatest of a function's values at the four corners.
    fn corners(self, other: Self, function: impl Fn(f64, f64) -> f64) -> (f64, f64) {
        let corners = [self.low, self.high].into_iter().flat_map(|a| [(a, other.low), (a, other.high)]);
        // Only infinity times zero, or over infinity, is NaN here, and 0 is a limit of both.
        let values = corners.map(|(a, b)| function(a, b)).map(|value| if value.is_nan() { 0.0 } else { value });
        values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
    }

    fn unary(self, kind: Unary) -> Self {
        const INFINITY: f64 = f64::INFINITY;
        let numbers = match kind {
            Unary::IsError(mask) => {
                let certain = self.is_empty() && self.errors & !mask == 0;
                return Self::new(f64::from(certain), f64::from(certain || self.errors & mask != 0), true);
            }
            _ if self.is_empty() => Self::EMPTY,
            Unary::Abs => Self::new(self.low.max(-self.high).max(0.0), self.magnitude(), self.whole),
            Unary::Floor => Self::new(op::floor(self.low), op::floor(self.high), true),
            Unary::Not => Self::new(1.0 - self.high, 1.0 - self.low, true),
            Unary::Sqrt => self.rising(f64::sqrt, 0.0, INFINITY),
            Unary::Exp => self.rising(f64::exp, -INFINITY, f64::MAX.ln()),
            Unary::Ln => self.rising(f64::ln, 5e-324, INFINITY),
            Unary::Log10 => self.rising(f64::log10, 5e-324, INFINITY),
            Unary::Sin | Unary::Cos => Self::new(-1.0, 1.0, false),
            Unary::Asin | Unary::Acos => {
                Self::new(-PI, PI, false).or_error_if(self.magnitude() > 1.0, error::UNDEFINED)
            }
            Unary::Atan => self.rising(f64::atan, -INFINITY, INFINITY),
        };
        numbers.or_errors(self.errors)
    }

    pub fn binary(self, kind: Binary, other: Self) -> Self {
        let (a, b) = (self, other);
        let whole = a.whole && b.whole;
        let (least, most) = (op::subtract(a.low, b.high), op::subtract(a.high, b.low));
        let logical = |certain: bool, possible: bool| Self::new(f64::from(certain), f64::from(possible), true);
        let numbers = match kind {
            _ if a.is_empty() || b.is_empty() => Self::EMPTY,
            Binary::Add => Self::new(op::add(a.low, b.low), op::add(a.high, b.high), whole),
            Binary::Subtract => Self::new(least, most, whole),
            Binary::Multiply => {
                let (low, high) = a.corners(b, |a, b| a * b);
                Self::new(low, high, whole)
            }
            Binary::Divide => a.divided_by(b).or_error_if(b.contains(0.0), error::DIVISION_BY_ZERO),
            Binary::Power => a.to_the(b),
            Binary::Modulo => a.modulo(b),
            Binary::Min | Binary::And => Self::new(a.low.min(b.low), a.high.min(b.high), whole),
            Binary::Max | Binary::Or => Self::new(a.low.max(b.low), a.high.max(b.high), whole),
            Binary::Equal => logical(least == 0.0 && most == 0.0, least <= 0.0 && most >= 0.0),
            Binary::Below => logical(most < 0.0, least < 0.0),
            Binary::AtMost => logical(most <= 0.0, least <= 0.0),
        };
        // Bounds that overflowed say nothing.
        let overflowed = numbers.low.is_nan() || numbers.high.is_nan();
        if overflowed { Self::NUMBER.or_errors(error::ANY) } else { numbers.or_errors(a.errors | b.errors) }
    }

    /// The smallest size of a number in it other than zero, or 0 if there is none.
    fn least_size(self) -> f64 {
        self.low.max(-self.high).max(f64::from(self.whole))
    }

    fn divided_by(self, divisor: Self) -> Self {
        let gap = divisor.least_size();
        let sides = [Self::new(gap, divisor.high, false), Self::new(divisor.low, -gap, false)];
        let sides = sides.into_iter().filter(|side| !side.is_empty() && side.magnitude() > 0.0);
        sides.fold(Self::EMPTY, |range, side| {
            // The sign of a zero at the edge says from which side it is approached.
            let sign = side.low + side.high;
            let (low, high) = self.corners(side, |a, b| a / b.copysign(sign));
            range.union(Self::new(low, high, false))
        })
    }

    fn to_the(self, exponent: Self) -> Self {
        let (low, high) = self.unary(Unary::Abs).corners(exponent, f64::powf);
        let even = exponent.low == exponent.high && exponent.low % 2.0 == 0.0;
        let sizes = Self::widened(low, high);
        let signed = if self.low >= 0.0 || even { sizes } else { Self::new(-sizes.high, sizes.high, false) };
        let whole = self.whole && exponent.whole && exponent.low >= 0.0 && high < 9e15;
        let numbers = if whole { Self::new(signed.low.round(), signed.high.round(), true) } else { signed };
        let zero_base = self.contains(0.0);
        let undefined = (self.low < 0.0 && !exponent.whole) || (zero_base && exponent.contains(0.0)) || high > f64::MAX;
        numbers
            .or_error_if(undefined, error::UNDEFINED)
            .or_error_if(zero_base && exponent.low < 0.0, error::DIVISION_BY_ZERO)
    }

    fn modulo(self, divisor: Self) -> Self {
        let whole = self.whole && divisor.whole;
        let step = f64::from(whole);
        Self::new((divisor.low + step).min(0.0), (divisor.high - step).max(0.0), whole)
            .or_error_if(divisor.contains(0.0), error::DIVISION_BY_ZERO)
            .or_error_if(self.magnitude() >= op::LARGEST_QUOTIENT * 0.99 * divisor.least_size(), error::UNDEFINED)
    }

    /// The positions from 0 that this index can reach among `length` entries from `first`, and the errors it adds.
    fn reach(self, first: f64, length: usize) -> (std::ops::Range<usize>, Self) {
        let (from, to) = (self.low - first, self.high - first + 1.0);
        let outside = !self.is_empty() && (from < 0.0 || to > length as f64);
        let end = (to as usize).min(length);
        ((from as usize).min(end)..end, Self::EMPTY.or_errors(self.errors).or_error_if(outside, error::OUT_OF_RANGE))
    }

    fn looked_up_in(self, table: &Table) -> Self {
        let (positions, errors) = self.reach(table.first, table.values.len());
        errors.union(if self.count() > LONGEST_SCAN { table.range } else { Self::of_all(&table.values[positions]) })
    }
}

impl Graph {
    /// The range of an operation other than an input, given its operands' ranges.
    pub fn range_of(&self, op: Op, range: impl Fn(Node) -> Range) -> Range {
        match op {
            Op::Constant(bits) => Range::of(f64::from_bits(bits)),
            Op::Input(_) => Range::NUMBER,
            Op::Random(_) => Range::new(0.0, 1.0, false),
            Op::Unary(kind, x) => range(x).unary(kind),
            Op::Binary(Binary::Multiply, a, b) if a == b => {
                let size = range(a).unary(Unary::Abs);
                size.binary(Binary::Multiply, size)
            }
            Op::Binary(kind, a, b) => range(a).binary(kind, range(b)),
            Op::Select(condition, then, otherwise) => {
                let caught = match self.op(condition) {
                    Op::Unary(Unary::IsError(mask), tested) if tested == otherwise => mask,
                    _ => 0,
                };
                let (condition, otherwise) = (range(condition), range(otherwise));
                let otherwise = Range { errors: otherwise.errors & !caught, ..otherwise };
                let arm = |truth, arm| if condition.contains(truth) { arm } else { Range::EMPTY };
                arm(1.0, range(then)).union(arm(0.0, otherwise)).or_errors(condition.errors)
            }
            Op::Pick(index, list) => {
                let (positions, errors) = range(index).reach(0.0, self.list(list).len());
                self.list(list)[positions].iter().fold(errors, |all, &entry| all.union(range(entry)))
            }
            Op::Table(index, table) => range(index).looked_up_in(self.table(table)),
            Op::Rank(x, table) => match (range(x), self.table(table)) {
                (x, _) if x.is_empty() => x,
                (x, table) => Range::new(table.rank(x.low), table.rank(x.high), true).or_errors(x.errors),
            },
            Op::Opaque(function, _) => self.opaque(function).range,
            Op::Statistic(Statistic::Spread, x) => Range::new(0.0, f64::INFINITY, false).or_errors(range(x).errors),
            Op::Statistic(_, x) => Range { whole: false, ..range(x) },
        }
    }
}
