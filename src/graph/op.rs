//! The operations of the graph, and what each computes. Every faster path is held to these definitions.

use super::{Node, error};

/// Numbers closer than this share are equal in their first 15 digits.
pub const FIFTEEN_DIGITS: f64 = 1.0 / (1u64 << 48) as f64;
/// A remainder is undefined from this quotient on.
pub const LARGEST_QUOTIENT: f64 = 1.1259e12;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ListId(pub(super) u32);
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TableId(pub(super) u32);
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct OpaqueId(pub(super) u32);

/// An error in an operand is the result (the leftmost, if there are several), except where noted.
/// A *logical* is 0, 1 or an error.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    /// The bits of an `f64`.
    Constant(u64),
    Input(u32),
    /// A uniform draw from [0, 1), one per trial.
    Random(u32),
    Unary(Unary, Node),
    Binary(Binary, Node, Node),
    /// A logical, the result if it is 1, and the result if it is 0. An error in the other arm is ignored.
    Select(Node, Node, Node),
    /// The list's entry at a whole index from 0. Errors in other entries are ignored.
    Pick(Node, ListId),
    /// The table's entry at a whole index.
    Table(Node, TableId),
    /// How many entries of an ascending table are at most the operand.
    Rank(Node, TableId),
    /// A function that no analysis can see into. It receives errors as they are.
    Opaque(OpaqueId, ListId),
    /// A summary of the operand over all trials. Never nested.
    Statistic(Statistic, Node),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unary {
    Abs,
    Floor,
    /// Of a logical.
    Not,
    /// Whether the operand is one of these errors.
    IsError(error::Mask),
    Sqrt,
    Exp,
    Ln,
    Log10,
    Sin,
    Cos,
    Asin,
    Acos,
    Atan,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    /// Takes the sign of the divisor.
    Modulo,
    Min,
    Max,
    Equal,
    Below,
    AtMost,
    /// Of logicals.
    And,
    /// Of logicals.
    Or,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Statistic {
    Mean,
    /// In hundredths of a percent: 5000 is the median.
    Percentile(u16),
    /// The standard deviation.
    Spread,
}

/// The sum, or 0 where the two cancel in all 15 digits. Exact for whole numbers.
#[inline(always)]
pub fn add(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let larger = if a.abs() > b.abs() { a.abs() } else { b.abs() };
    if (sum.abs() < larger * FIFTEEN_DIGITS) & (sum.abs() < 0.5) { 0.0 } else { sum }
}

/// Its sign is how the two compare.
#[inline(always)]
pub fn subtract(a: f64, b: f64) -> f64 {
    add(a, -b)
}

/// The number that a person would type for it: three steps of 0.1 are 0.3.
pub fn to_fifteen_digits(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

/// Rounds down, unless the number is whole in its first 15 digits.
#[inline(always)]
pub fn floor(x: f64) -> f64 {
    let below = x.floor();
    if (below != x) & (subtract(x, below + 1.0) == 0.0) { below + 1.0 } else { below }
}

#[inline(always)]
fn finite(x: f64) -> f64 {
    if x.is_finite() { x } else { error::value(error::UNDEFINED) }
}

impl Unary {
    #[inline(always)]
    pub fn apply(self, x: f64) -> f64 {
        let result = match self {
            Self::IsError(mask) => return f64::from(error::code(x).is_some_and(|code| error::mask(code) & mask != 0)),
            Self::Abs => x.abs(),
            Self::Floor => floor(x),
            Self::Not => 1.0 - x,
            Self::Sqrt => x.sqrt(),
            Self::Exp => finite(x.exp()),
            Self::Ln => finite(x.ln()),
            Self::Log10 => finite(x.log10()),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Asin => x.asin(),
            Self::Acos => x.acos(),
            Self::Atan => x.atan(),
        };
        if x.is_nan() { x } else { result }
    }
}

impl Binary {
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        let result = self.apply_to_numbers(a, b);
        if a.is_nan() {
            a
        } else if b.is_nan() {
            b
        } else {
            result
        }
    }

    /// [`Self::apply`] for operands that are known not to be errors.
    #[inline(always)]
    pub fn apply_to_numbers(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => add(a, b),
            Self::Subtract => subtract(a, b),
            Self::Multiply => a * b,
            Self::Divide | Self::Modulo if b == 0.0 => error::value(error::DIVISION_BY_ZERO),
            Self::Divide => a / b,
            Self::Modulo => modulo(a, b),
            Self::Power => power(a, b),
            Self::Min | Self::And if a < b => a,
            Self::Max | Self::Or if a > b => a,
            Self::Min | Self::And | Self::Max | Self::Or => b,
            Self::Equal => f64::from(subtract(a, b) == 0.0),
            Self::Below => f64::from(subtract(a, b) < 0.0),
            Self::AtMost => f64::from(subtract(a, b) <= 0.0),
        }
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Equal | Self::Below | Self::AtMost)
    }
}

#[inline(always)]
fn modulo(a: f64, b: f64) -> f64 {
    let quotient = a / b;
    let rest = subtract(a, b * floor(quotient));
    let rest = if rest * b < 0.0 { rest + b } else { rest };
    if quotient.abs() < LARGEST_QUOTIENT { rest } else { error::value(error::UNDEFINED) }
}

fn power(base: f64, exponent: f64) -> f64 {
    match (base, exponent) {
        (0.0, 0.0) => error::value(error::UNDEFINED),
        (0.0, _) if exponent < 0.0 => error::value(error::DIVISION_BY_ZERO),
        (_, 2.0) => finite(base * base),
        _ => finite(base.powf(exponent)),
    }
}

impl Statistic {
    /// An error in any trial is the result. Reorders the samples, of which there is at least one.
    pub fn of(self, samples: &mut [f64]) -> f64 {
        if let Some(&error) = samples.iter().find(|sample| sample.is_nan()) {
            return error;
        }
        let count = samples.len() as f64;
        let mean = samples.iter().sum::<f64>() / count;
        match self {
            Self::Mean => mean,
            Self::Spread => (samples.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0)).sqrt(),
            Self::Percentile(share) => {
                let place = f64::from(share.min(10_000)) / 10_000.0 * (count - 1.0);
                let (_, &mut below, above) = samples.select_nth_unstable_by(place as usize, f64::total_cmp);
                let next = above.iter().copied().reduce(f64::min).unwrap_or(below);
                below + place.fract() * (next - below)
            }
        }
    }
}
