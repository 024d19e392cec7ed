//! The functions of one number whose bends are known.

use std::sync::Arc;

use crate::graph::{Binary, Graph, Node, Op, Opaque, Range, Unary};

/// Room for the last digits of a library function.
const LAST_DIGITS: f64 = 4e-15;
const LOGISTIC: &str = "convex logistic";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Curve {
    /// To an exponent other than 0 and 1.
    Power(f64),
    Exp,
    Ln,
    /// `1 / (1 + EXP(-x))`.
    Logistic,
}

/// A function is convex on one side of its inflection and concave on the other.
#[derive(Debug, Clone, Copy)]
pub struct Shape {
    pub inflection: f64,
    pub is_convex_above: bool,
}

impl Shape {
    const CONVEX: Self = Self { inflection: f64::NEG_INFINITY, is_convex_above: true };
    const CONCAVE: Self = Self { inflection: f64::NEG_INFINITY, is_convex_above: false };
}

/// The logistic function of a node that is never an error.
pub fn logistic(graph: &mut Graph, x: Node) -> Node {
    let function = Arc::new(|arguments: &[f64]| Curve::Logistic.value(arguments[0]));
    graph.call(&Opaque { key: LOGISTIC.into(), range: Range::new(0.0, 1.0, false), function }, &[x])
}

impl Curve {
    /// The curve that a node is, and its argument.
    pub fn of(graph: &Graph, node: Node) -> Option<(Self, Node)> {
        match graph.op(node) {
            Op::Unary(Unary::Exp, x) => Some((Self::Exp, x)),
            Op::Unary(Unary::Ln, x) => Some((Self::Ln, x)),
            Op::Unary(Unary::Sqrt, x) => Some((Self::Power(0.5), x)),
            Op::Binary(Binary::Multiply, a, b) if a == b => Some((Self::Power(2.0), a)),
            Op::Binary(Binary::Power, base, exponent) => match graph.as_constant(exponent)? {
                exponent if exponent.is_nan() || exponent == 0.0 => None,
                exponent => Some((Self::Power(exponent), base)),
            },
            Op::Opaque(function, list) if &*graph.opaque(function).key == LOGISTIC => {
                Some((Self::Logistic, *graph.list(list).first()?))
            }
            _ => None,
        }
    }

    pub fn value(self, x: f64) -> f64 {
        match self {
            Self::Power(2.0) => x * x,
            Self::Power(exponent) => x.powf(exponent),
            Self::Exp => x.exp(),
            Self::Ln => x.ln(),
            Self::Logistic => 1.0 / (1.0 + (-x).exp()),
        }
    }

    pub fn slope(self, x: f64) -> f64 {
        match self {
            Self::Power(2.0) => 2.0 * x,
            Self::Power(exponent) => exponent * x.powf(exponent - 1.0),
            Self::Exp => x.exp(),
            Self::Ln => 1.0 / x,
            Self::Logistic => self.value(x) * self.value(-x),
        }
    }

    /// A distance over which the slope changes markedly, near this argument.
    pub fn reach(self, x: f64) -> f64 {
        match self {
            Self::Power(_) | Self::Ln => x.abs(),
            Self::Exp | Self::Logistic => 3.0,
        }
    }

    /// The part of a range where it is defined, with its edges. `None` if that is in two parts, around a pole.
    pub fn domain_within(self, range: Range) -> Option<Range> {
        // The sign of a zero says from which side a pole is approached.
        let above_zero = Range { low: if range.low > 0.0 { range.low } else { 0.0 }, errors: 0, ..range };
        match self {
            Self::Ln => Some(above_zero),
            Self::Power(exponent) if exponent.fract() != 0.0 || range.low >= 0.0 => Some(above_zero),
            Self::Power(..0.0) if range.high > 0.0 => None,
            Self::Power(..0.0) => Some(Range { high: -range.high.abs(), errors: 0, ..range }),
            _ => Some(Range { errors: 0, ..range }),
        }
    }

    /// All its values on a part of its domain.
    pub fn image(self, domain: Range) -> Range {
        let ends = [domain.low, domain.high].map(|x| self.value(x));
        let has_vertex = matches!(self, Self::Power(exponent) if exponent % 2.0 == 0.0 && exponent > 0.0);
        let low = if has_vertex && domain.contains(0.0) { 0.0 } else { ends[0].min(ends[1]) };
        let high = ends[0].max(ends[1]);
        let room = |x: f64| if x.is_finite() { LAST_DIGITS * x.abs() } else { 0.0 };
        Range::new((low - room(low)).min(f64::MAX), (high + room(high)).max(f64::MIN), false)
    }

    /// How it bends on a part of its domain.
    pub fn shape(self, domain: Range) -> Shape {
        match self {
            Self::Exp => Shape::CONVEX,
            Self::Ln | Self::Power(0.0..1.0) => Shape::CONCAVE,
            Self::Logistic => Shape { inflection: 0.0, is_convex_above: false },
            Self::Power(exponent) if domain.low >= 0.0 || exponent % 2.0 == 0.0 => Shape::CONVEX,
            Self::Power(_) => Shape { inflection: 0.0, is_convex_above: true },
        }
    }
}
