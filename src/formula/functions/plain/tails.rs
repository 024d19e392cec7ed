//! The areas under distributions, and their inverses. Each gives NaN, and so `#NUM!`, where it cannot be trusted.

use std::f64::consts::SQRT_2;

use statrs::function::beta::checked_beta_reg;
use statrs::function::erf::erfc_inv;
use statrs::function::gamma::{checked_gamma_lr, checked_gamma_ur};

use super::Call;

/// Beyond this, differences of log-gammas keep too few digits.
pub const LARGEST_SHAPE: f64 = 1e8;
/// The continued fraction in statrs stops before it converges once both shapes pass this.
const LARGEST_PAIR: f64 = 5e4;

/// Whether a distribution's `#NUM!` may be due to those limits, where Excel has a value.
pub fn may_be_beyond_reach(call: &Call) -> bool {
    let above =
        |limit| (0..call.args.len()).filter(|&index| call.number(index).is_ok_and(|number| number > limit)).count();
    above(LARGEST_SHAPE) > 0 || above(LARGEST_PAIR) > 1
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tail {
    Left,
    Right,
}

pub fn normal_left(z: f64) -> f64 {
    libm::erfc(-z / SQRT_2) / 2.0
}

pub fn normal_inverse(probability: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * probability)
}

pub fn gamma_tail(tail: Tail, shape: f64, x: f64) -> f64 {
    let area = match tail {
        _ if shape > LARGEST_SHAPE => return f64::NAN,
        _ if x == 0.0 => return f64::from(tail == Tail::Right),
        _ if x > LARGEST_SHAPE * 1e3 => return f64::from(tail == Tail::Left),
        Tail::Left => checked_gamma_lr(shape, x),
        Tail::Right => checked_gamma_ur(shape, x),
    };
    area.unwrap_or(f64::NAN)
}

pub fn beta_left(a: f64, b: f64, x: f64) -> f64 {
    let trusted = a.max(b) <= LARGEST_SHAPE && a.min(b) <= LARGEST_PAIR;
    if trusted { checked_beta_reg(a, b, x).unwrap_or(f64::NAN) } else { f64::NAN }
}

/// The area of Student's t beyond `x` and `-x` together.
pub fn student_both(freedom: f64, x: f64) -> f64 {
    let square = x * x;
    // Each form avoids the argument close to 1 that would cost the other its digits.
    if square < 1.0 {
        1.0 - beta_left(0.5, freedom / 2.0, square / (freedom + square))
    } else {
        beta_left(freedom / 2.0, 0.5, freedom / (freedom + square))
    }
}

pub fn fisher_tail(tail: Tail, first: f64, second: f64, x: f64) -> f64 {
    let ratio = first * x / second;
    match tail {
        Tail::Left => beta_left(first / 2.0, second / 2.0, (1.0 + ratio.recip()).recip()),
        Tail::Right => beta_left(second / 2.0, first / 2.0, (1.0 + ratio).recip()),
    }
}

/// The least `x` from 0 to `highest` at which the tail's area reaches the probability.
pub fn invert(tail: Tail, probability: f64, highest: f64, area: impl Fn(f64) -> f64) -> f64 {
    let reached = |x| if tail == Tail::Left { area(x) >= probability } else { area(x) <= probability };
    if !reached(highest) {
        return f64::NAN;
    }
    // Positive floats are ordered as their bits are, so 63 halvings settle the last digit at any scale.
    f64::from_bits(first_where(highest.to_bits(), |bits| reached(f64::from_bits(bits))))
}

/// The least number up to `highest` from which on the condition holds.
pub fn first_where(mut highest: u64, holds: impl Fn(u64) -> bool) -> u64 {
    let mut lowest = 0;
    while lowest < highest {
        let middle = lowest.midpoint(highest);
        if holds(middle) { highest = middle } else { lowest = middle + 1 }
    }
    highest
}

/// The logarithm of `base` to a `power`, where 0 to the power 0 is 1.
pub fn log_power(base: f64, power: f64) -> f64 {
    if power == 0.0 { 0.0 } else { power * base.ln() }
}

pub fn log_beta(a: f64, b: f64) -> f64 {
    if a.max(b) > LARGEST_SHAPE { f64::NAN } else { libm::lgamma(a) + libm::lgamma(b) - libm::lgamma(a + b) }
}

pub fn gamma_density(shape: f64, x: f64) -> f64 {
    if shape > LARGEST_SHAPE { f64::NAN } else { (log_power(x, shape - 1.0) - x - libm::lgamma(shape)).exp() }
}
