//! Bessel functions of whole order.
//!
//! Excel takes orders 0 and 1 from fitted polynomials (Abramowitz and Stegun 9.8 for I and K, Hart's for J and Y),
//! which are good to about eight digits, and the rest by recurrence. Exact values would differ from the sheet's.

use std::f64::consts::PI;

use super::call::{Outcome, give, require};
use super::{Arg, Call, Plain, number};
use crate::workbook::ErrorKind;

pub const FUNCTIONS: &[Plain] = &[
    number("BESSELI", "vv", |call| of_order(call, |x, order| odd_if(order, x, i(x.abs(), order)))),
    number("BESSELJ", "vv", |call| of_order(call, |x, order| odd_if(order, x, j(x.abs(), order)))),
    number("BESSELK", "vv", |call| of_order(call, |x, order| upwards(x, order, [k0(x), k1(x)], 1.0))),
    number("BESSELY", "vv", |call| of_order(call, |x, order| upwards(x, order, [y0(x), y1(x)], -1.0))),
];

const HIGHEST_ORDER: f64 = 10_000.0;
/// The constants, to the digits that the fits were made with.
#[expect(clippy::approx_constant)]
const TWO_OVER_PI: f64 = 0.636619772;
const PHASES: [f64; 2] = [0.785398164, 2.356194491];
/// Where the fits for small arguments give way to those for large ones.
const WAVES_FROM: f64 = 8.0;
const I_GROWS_FROM: f64 = 3.75;
const K_DECAYS_FROM: f64 = 2.0;

fn of_order(call: &Call, function: fn(f64, u32) -> f64) -> Outcome {
    let [x, order] = call.strict_numbers()?;
    require(order >= 0.0, ErrorKind::Num)?;
    if order > HIGHEST_ORDER {
        return Ok(Arg::Unsupported("an order above 10,000"));
    }
    give(function(x, order as u32))
}

fn odd_if(order: u32, x: f64, value: f64) -> f64 {
    if x < 0.0 && order % 2 == 1 { -value } else { value }
}

/// The coefficients rise from the constant.
fn polynomial(x: f64, coefficients: &[f64]) -> f64 {
    coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * x + coefficient)
}

fn ratio(x: f64, above: &[f64], below: &[f64]) -> f64 {
    polynomial(x * x, above) / polynomial(x * x, below)
}

/// From orders 0 and 1. `sign` is -1 for J and Y, and 1 for K.
fn upwards(x: f64, order: u32, first: [f64; 2], sign: f64) -> f64 {
    let step = |[lower, value]: [f64; 2], order| [value, f64::from(order) * 2.0 / x * value + sign * lower];
    (1..=order).fold(first, step)[0]
}

/// Miller's method: the recurrence run down from a high order gives every order, up to one common factor.
/// `sign` is -1 for J and 1 for I.
fn downwards(x: f64, order: u32, sign: f64) -> Vec<f64> {
    const RESCALE_FROM: f64 = 1e100;
    let margin = (40.0 * f64::from(order)).sqrt() as usize;
    let start = if sign < 0.0 { (order as usize + margin) / 2 * 2 } else { 2 * (order as usize + margin) };
    let mut values = vec![0.0; start + 2];
    values[start] = 1.0;
    for order in (1..=start).rev() {
        let lower = order as f64 * 2.0 / x * values[order] + sign * values[order + 1];
        values[order - 1] = lower;
        if lower.abs() > RESCALE_FROM {
            values[order - 1..].iter_mut().for_each(|value| *value /= lower.abs());
        }
    }
    values
}

fn i(x: f64, order: u32) -> f64 {
    match order {
        0 => i0(x),
        1 => i1(x),
        _ if x == 0.0 => 0.0,
        _ => {
            let values = downwards(x, order, 1.0);
            values[order as usize] / values[0] * i0(x)
        }
    }
}

fn j(x: f64, order: u32) -> f64 {
    if order < 2 || x > f64::from(order) {
        return upwards(x, order, [j0(x), j1(x)], -1.0);
    }
    if x == 0.0 {
        return 0.0;
    }
    // J0 + 2 J2 + 2 J4 + … = 1. The two orders that the run began with are no estimates.
    let values = downwards(x, order, -1.0);
    let even_orders: f64 = values[..values.len() - 2].iter().step_by(2).sum();
    values[order as usize] / (2.0 * even_orders - values[0])
}

fn i0(x: f64) -> f64 {
    const NEAR: [f64; 7] = [1.0, 3.5156229, 3.0899424, 1.2067492, 0.2659732, 0.0360768, 0.0045813];
    const FAR: [f64; 9] =
        [0.39894228, 0.01328592, 0.00225319, -0.00157565, 0.00916281, -0.02057706, 0.02635537, -0.01647633, 0.00392377];
    let t = x / I_GROWS_FROM;
    if t < 1.0 { polynomial(t * t, &NEAR) } else { x.exp() / x.sqrt() * polynomial(1.0 / t, &FAR) }
}

fn i1(x: f64) -> f64 {
    const NEAR: [f64; 7] = [0.5, 0.87890594, 0.51498869, 0.15084934, 0.02658733, 0.00301532, 0.00032411];
    const FAR: [f64; 9] = [
        0.39894228,
        -0.03988024,
        -0.00362018,
        0.00163801,
        -0.01031555,
        0.02282967,
        -0.02895312,
        0.01787654,
        -0.00420059,
    ];
    let t = x / I_GROWS_FROM;
    if t < 1.0 { x * polynomial(t * t, &NEAR) } else { x.exp() / x.sqrt() * polynomial(1.0 / t, &FAR) }
}

fn k0(x: f64) -> f64 {
    const NEAR: [f64; 7] = [-0.57721566, 0.42278420, 0.23069756, 0.03488590, 0.00262698, 0.00010750, 0.0000074];
    const FAR: [f64; 7] = [1.25331414, -0.07832358, 0.02189568, -0.01062446, 0.00587872, -0.00251540, 0.00053208];
    let t = x / K_DECAYS_FROM;
    if t <= 1.0 { polynomial(t * t, &NEAR) - t.ln() * i0(x) } else { (-x).exp() / x.sqrt() * polynomial(1.0 / t, &FAR) }
}

fn k1(x: f64) -> f64 {
    const NEAR: [f64; 7] = [1.0, 0.15443144, -0.67278579, -0.18156897, -0.01919402, -0.00110404, -0.00004686];
    const FAR: [f64; 7] = [1.25331414, 0.23498619, -0.03655620, 0.01504268, -0.00780353, 0.00325614, -0.00068245];
    let t = x / K_DECAYS_FROM;
    if t <= 1.0 {
        polynomial(t * t, &NEAR) / x + t.ln() * i1(x)
    } else {
        (-x).exp() / x.sqrt() * polynomial(1.0 / t, &FAR)
    }
}

/// J of order 0 or 1 far from the origin. Y is the same wave, a quarter turn behind.
fn wave(x: f64, order: usize, lag: f64) -> f64 {
    const IN_PHASE: [[f64; 5]; 2] = [
        [1.0, -0.1098628627e-2, 0.2734510407e-4, -0.2073370639e-5, 0.2093887211e-6],
        [1.0, 0.183105e-2, -0.3516396496e-4, 0.2457520174e-5, -0.240337019e-6],
    ];
    const ACROSS: [[f64; 5]; 2] = [
        [-0.1562499995e-1, 0.1430488765e-3, -0.6911147651e-5, 0.7621095161e-6, -0.934935152e-7],
        [0.04687499995, -0.2002690873e-3, 0.8449199096e-5, -0.88228987e-6, 0.105787412e-6],
    ];
    let (t, angle) = (WAVES_FROM / x, x - PHASES[order] - lag);
    let height =
        angle.cos() * polynomial(t * t, &IN_PHASE[order]) - t * angle.sin() * polynomial(t * t, &ACROSS[order]);
    (TWO_OVER_PI / x).sqrt() * height
}

fn j0(x: f64) -> f64 {
    const ABOVE: [f64; 6] = [57568490574.0, -13362590354.0, 651619640.7, -11214424.18, 77392.33017, -184.9052456];
    const BELOW: [f64; 6] = [57568490411.0, 1029532985.0, 9494680.718, 59272.64853, 267.8532712, 1.0];
    if x < WAVES_FROM { ratio(x, &ABOVE, &BELOW) } else { wave(x, 0, 0.0) }
}

fn j1(x: f64) -> f64 {
    const ABOVE: [f64; 6] = [72362614232.0, -7895059235.0, 242396853.1, -2972611.439, 15704.48260, -30.16036606];
    const BELOW: [f64; 6] = [144725228442.0, 2300535178.0, 18583304.74, 99447.43394, 376.9991397, 1.0];
    if x < WAVES_FROM { x * ratio(x, &ABOVE, &BELOW) } else { wave(x, 1, 0.0) }
}

fn y0(x: f64) -> f64 {
    const ABOVE: [f64; 6] = [-2957821389.0, 7062834065.0, -512359803.6, 10879881.29, -86327.92757, 228.4622733];
    const BELOW: [f64; 6] = [40076544269.0, 745249964.8, 7189466.438, 47447.26470, 226.1030244, 1.0];
    if x < WAVES_FROM { ratio(x, &ABOVE, &BELOW) + TWO_OVER_PI * j0(x) * x.ln() } else { wave(x, 0, PI / 2.0) }
}

fn y1(x: f64) -> f64 {
    const ABOVE: [f64; 6] =
        [-0.4900604943e13, 0.1275274390e13, -0.5153438139e11, 0.7349264551e9, -0.4237922726e7, 0.8511937935e4];
    const BELOW: [f64; 7] =
        [0.2499580570e14, 0.4244419664e12, 0.3733650367e10, 0.2245904002e8, 0.1020426050e6, 0.3549632885e3, 1.0];
    if x < WAVES_FROM {
        x * ratio(x, &ABOVE, &BELOW) + TWO_OVER_PI * (j1(x) * x.ln() - 1.0 / x)
    } else {
        wave(x, 1, PI / 2.0)
    }
}
