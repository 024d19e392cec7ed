//! The lines that stay below a curve, or below its mirror image, all along a range.

use super::curve::Curve;
use crate::graph::Range;

/// Each line is lowered by this share of its terms, for their rounding.
const ROUNDING: f64 = 8e-15;
/// Beyond this, the difference between the values at two whole numbers is too coarse a slope.
const LARGEST_CHORD_POINT: f64 = 1e5;
const BISECTIONS: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Line {
    pub constant: f64,
    pub slope: f64,
}

impl Line {
    /// `noise` is the size of whatever else was rounded on the way to the value.
    fn through(x: f64, value: f64, slope: f64, noise: f64) -> Option<Self> {
        let constant = value - slope * x - ROUNDING * (value.abs() + (slope * x).abs() + noise);
        if constant.is_finite() && slope.is_finite() { Some(Self { constant, slope }) } else { None }
    }

    pub fn at(self, x: f64) -> f64 {
        self.constant + self.slope * x
    }
}

/// `sign * curve(scale * x + shift)`, for `x` in a range that keeps the curve within its domain.
#[derive(Debug, Clone, Copy)]
pub struct Bend {
    pub curve: Curve,
    pub sign: f64,
    pub scale: f64,
    pub shift: f64,
    pub range: Range,
    /// Of the curve's own argument.
    pub domain: Range,
}

/// The tightest convex function below a bend.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Envelope {
    /// The bend itself.
    Convex,
    /// It follows the bend between these two points, and goes straight on from there.
    Partly(f64, f64),
    /// The line between its ends.
    Secant(Line),
    /// An end is out of reach.
    Unknown,
}

impl Bend {
    fn argument(&self, x: f64) -> f64 {
        let argument = self.scale * x + self.shift;
        if argument <= self.domain.low {
            self.domain.low
        } else if argument >= self.domain.high {
            self.domain.high
        } else {
            argument
        }
    }

    pub fn value(&self, x: f64) -> f64 {
        self.sign * self.curve.value(self.argument(x))
    }

    pub fn reach(&self, x: f64) -> f64 {
        self.curve.reach(self.argument(x)) / self.scale.abs()
    }

    fn line(&self, (x, value): (f64, f64), slope: f64) -> Option<Line> {
        Line::through(x, value, slope, (slope * self.shift / self.scale).abs())
    }

    pub fn tangent(&self, x: f64) -> Option<Line> {
        self.line((x, self.value(x)), self.sign * self.scale * self.curve.slope(self.argument(x)))
    }

    fn chord(&self, from: (f64, f64), to: (f64, f64)) -> Option<Line> {
        let slope = (to.1 - from.1) / (to.0 - from.0);
        let ends = [self.line(from, slope)?, self.line(to, slope)?];
        Some(Line { constant: ends[0].constant.min(ends[1].constant), slope })
    }

    /// Its ends are taken from the domain itself, since near a pole the rounding of an argument matters.
    fn secant(&self) -> Option<Line> {
        let mut ends = [self.domain.low, self.domain.high].map(|end| self.sign * self.curve.value(end));
        if self.scale < 0.0 {
            ends.reverse();
        }
        self.chord((self.range.low, ends[0]), (self.range.high, ends[1]))
    }

    /// The best line at `x` below a convex bend. Between whole numbers, that is their chord.
    pub fn support(&self, x: f64) -> Option<Line> {
        let below = x.floor().min(self.range.high.floor() - 1.0);
        if self.range.whole && below >= self.range.low && below.abs() < LARGEST_CHORD_POINT {
            self.chord((below, self.value(below)), (below + 1.0, self.value(below + 1.0)))
        } else {
            self.tangent(x)
        }
    }

    pub fn envelope(&self) -> Envelope {
        let Range { low, high, .. } = self.range;
        let shape = self.curve.shape(self.domain);
        let inflection = (shape.inflection - self.shift) / self.scale;
        let is_convex_above = shape.is_convex_above ^ (self.sign < 0.0) ^ (self.scale < 0.0);
        let (convex_end, concave_end) = if is_convex_above { (high, low) } else { (low, high) };
        let secant = || self.secant().map_or(Envelope::Unknown, Envelope::Secant);
        if inflection <= low || inflection >= high {
            let is_convex = is_convex_above == (inflection <= low);
            return if is_convex { Envelope::Convex } else { secant() };
        }
        if !(high - low).is_finite() {
            return Envelope::Unknown;
        }
        // A tangent to the convex part stays below the concave part just if it does so at the far end.
        let stays_below = |x: f64| self.tangent(x).is_some_and(|line| line.at(concave_end) <= self.value(concave_end));
        if !stays_below(convex_end) {
            return if self.tangent(convex_end).is_some() { secant() } else { Envelope::Unknown };
        }
        let mut good = convex_end;
        let mut bad = inflection;
        for _ in 0..BISECTIONS {
            let middle = good.midpoint(bad);
            if stays_below(middle) {
                good = middle;
            } else {
                bad = middle;
            }
        }
        Envelope::Partly(convex_end.min(good), convex_end.max(good))
    }
}
