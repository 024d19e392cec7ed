//! Continuous distributions. A legacy name without the `cumulative` argument is cumulative.

use std::f64::consts::TAU;

use super::call::{Outcome, give, give_if, require};
use super::tails::Tail::{self, Left, Right};
use super::tails::{
    beta_left, fisher_tail, gamma_density, gamma_tail, invert, log_beta, log_power, normal_inverse, normal_left,
    student_both,
};
use super::{Call, Plain, number};
use crate::workbook::ErrorKind;

pub const FUNCTIONS: &[Plain] = &[
    number("NORM.DIST", "vvvv", normal),
    number("NORMDIST", "vvvv", normal),
    number("NORM.INV", "vvv", |call| give(normal_quantile(call)?)),
    number("NORMINV", "vvv", |call| give(normal_quantile(call)?)),
    number("NORM.S.DIST", "vv", standard_normal),
    number("NORMSDIST", "v", standard_normal),
    number("NORM.S.INV", "v", |call| give(normal_inverse(call.number(0)?))),
    number("NORMSINV", "v", |call| give(normal_inverse(call.number(0)?))),
    number("PHI", "v", |call| give(normal_density(call.number(0)?))),
    number("GAUSS", "v", |call| give(normal_left(call.number(0)?) - 0.5)),
    number("LOGNORM.DIST", "vvvv", lognormal),
    number("LOGNORMDIST", "vvv", lognormal),
    number("LOGNORM.INV", "vvv", |call| give(normal_quantile(call)?.exp())),
    number("LOGINV", "vvv", |call| give(normal_quantile(call)?.exp())),
    number("EXPON.DIST", "vvv", exponential),
    number("EXPONDIST", "vvv", exponential),
    number("WEIBULL.DIST", "vvvv", weibull),
    number("WEIBULL", "vvvv", weibull),
    number("GAMMA.DIST", "vvvv", gamma),
    number("GAMMADIST", "vvvv", gamma),
    number("GAMMA.INV", "vvv", gamma_inverse),
    number("GAMMAINV", "vvv", gamma_inverse),
    number("BETA.DIST", "vvvv|vv", |call| beta(call, call.flag(3)?, 4)),
    number("BETADIST", "vvv|vv", |call| beta(call, true, 3)),
    number("BETA.INV", "vvv|vv", beta_inverse),
    number("BETAINV", "vvv|vv", beta_inverse),
    number("CHISQ.DIST", "vvv", |call| chi_squared(call, Left)),
    number("CHISQ.DIST.RT", "vv", |call| chi_squared(call, Right)),
    number("CHIDIST", "vv", |call| chi_squared(call, Right)),
    number("CHISQ.INV", "vv", |call| chi_squared_inverse(call, Left)),
    number("CHISQ.INV.RT", "vv", |call| chi_squared_inverse(call, Right)),
    number("CHIINV", "vv", |call| chi_squared_inverse(call, Right)),
    number("T.DIST", "vvv", |call| student(call, Left)),
    number("T.DIST.RT", "vv", |call| student(call, Right)),
    number("T.DIST.2T", "vv", |call| student_tails(call, 2)),
    number("TDIST", "vvv", |call| student_tails(call, call.whole(2)?)),
    number("T.INV", "vv", |call| {
        let left = call.number(0)?;
        give(student_quantile(2.0 * left.min(1.0 - left), freedom(call, 1)?)?.copysign(left - 0.5))
    }),
    number("T.INV.2T", "vv", |call| give(student_quantile(call.number(0)?, freedom(call, 1)?)?)),
    number("TINV", "vv", |call| give(student_quantile(call.number(0)?, freedom(call, 1)?)?)),
    number("F.DIST", "vvvv", |call| fisher(call, Left)),
    number("F.DIST.RT", "vvv", |call| fisher(call, Right)),
    number("FDIST", "vvv", |call| fisher(call, Right)),
    number("F.INV", "vvv", |call| fisher_inverse(call, Left)),
    number("F.INV.RT", "vvv", |call| fisher_inverse(call, Right)),
    number("FINV", "vvv", |call| fisher_inverse(call, Right)),
    number("CONFIDENCE", "vvv", normal_confidence),
    number("CONFIDENCE.NORM", "vvv", normal_confidence),
    number("CONFIDENCE.T", "vvv", |call| {
        confidence(call, |alpha, size| {
            require(size > 1.0, ErrorKind::Div0)?;
            student_quantile(alpha, size - 1.0)
        })
    }),
];

fn cumulative(call: &Call, index: usize) -> Outcome<bool> {
    if call.has(index) { call.flag(index) } else { Ok(true) }
}

fn positive(call: &Call, index: usize) -> Outcome<f64> {
    let number = call.number(index)?;
    require(number > 0.0, ErrorKind::Num).map(|()| number)
}

fn freedom(call: &Call, index: usize) -> Outcome<f64> {
    let degrees = call.number(index)?.trunc();
    require(degrees >= 1.0, ErrorKind::Num).map(|()| degrees)
}

/// The quantile of a distribution from 0 to infinity, which no tail's area puts at infinity.
fn unbounded_quantile(tail: Tail, probability: f64, area: impl Fn(f64) -> f64) -> Outcome<f64> {
    require((0.0..=1.0).contains(&probability) && probability != f64::from(tail == Left), ErrorKind::Num)?;
    Ok(invert(tail, probability, 1e300, area))
}

fn normal_density(z: f64) -> f64 {
    (-z * z / 2.0).exp() / TAU.sqrt()
}

fn standard_normal(call: &Call) -> Outcome {
    let z = call.number(0)?;
    give(if cumulative(call, 1)? { normal_left(z) } else { normal_density(z) })
}

fn normal(call: &Call) -> Outcome {
    let ([x, mean], deviation) = (call.numbers()?, positive(call, 2)?);
    let z = (x - mean) / deviation;
    give(if call.flag(3)? { normal_left(z) } else { normal_density(z) / deviation })
}

fn lognormal(call: &Call) -> Outcome {
    let (x, mean, deviation) = (positive(call, 0)?, call.number(1)?, positive(call, 2)?);
    let z = (x.ln() - mean) / deviation;
    give(if cumulative(call, 3)? { normal_left(z) } else { normal_density(z) / (x * deviation) })
}

fn normal_quantile(call: &Call) -> Outcome<f64> {
    let ([probability, mean], deviation) = (call.numbers()?, positive(call, 2)?);
    require(probability > 0.0 && probability < 1.0, ErrorKind::Num)?;
    Ok(mean + deviation * normal_inverse(probability))
}

fn exponential(call: &Call) -> Outcome {
    let (x, rate, cumulative) = (call.number(0)?, positive(call, 1)?, call.flag(2)?);
    give_if(x >= 0.0, || if cumulative { -(-rate * x).exp_m1() } else { rate * (-rate * x).exp() })
}

fn weibull(call: &Call) -> Outcome {
    let (x, shape, scale, cumulative) = (call.number(0)?, positive(call, 1)?, positive(call, 2)?, call.flag(3)?);
    let hazard = (x / scale).powf(shape);
    let density = || shape / scale * (log_power(x / scale, shape - 1.0) - hazard).exp();
    give_if(x >= 0.0, || if cumulative { -(-hazard).exp_m1() } else { density() })
}

fn scaled_gamma(tail: Tail, x: f64, shape: f64, scale: f64, cumulative: bool) -> Outcome {
    let scaled = x / scale;
    give_if(
        x >= 0.0,
        || if cumulative { gamma_tail(tail, shape, scaled) } else { gamma_density(shape, scaled) / scale },
    )
}

fn gamma(call: &Call) -> Outcome {
    scaled_gamma(Left, call.number(0)?, positive(call, 1)?, positive(call, 2)?, call.flag(3)?)
}

fn gamma_inverse(call: &Call) -> Outcome {
    let (probability, shape, scale) = (call.number(0)?, positive(call, 1)?, positive(call, 2)?);
    give(scale * unbounded_quantile(Left, probability, |x| gamma_tail(Left, shape, x))?)
}

fn chi_squared(call: &Call, tail: Tail) -> Outcome {
    scaled_gamma(tail, call.number(0)?, freedom(call, 1)? / 2.0, 2.0, cumulative(call, 2)?)
}

fn chi_squared_inverse(call: &Call, tail: Tail) -> Outcome {
    let (probability, shape) = (call.number(0)?, freedom(call, 1)? / 2.0);
    give(2.0 * unbounded_quantile(tail, probability, |x| gamma_tail(tail, shape, x))?)
}

/// The start and the width of a beta distribution's range.
fn beta_range(call: &Call, index: usize) -> Outcome<(f64, f64)> {
    let (lowest, highest) = (call.number(index)?, call.number_or(index + 1, 1.0)?);
    require(lowest < highest, ErrorKind::Num).map(|()| (lowest, highest - lowest))
}

fn beta(call: &Call, cumulative: bool, range_index: usize) -> Outcome {
    let (x, a, b) = (call.number(0)?, positive(call, 1)?, positive(call, 2)?);
    let (lowest, width) = beta_range(call, range_index)?;
    let x = (x - lowest) / width;
    let density = || (log_power(x, a - 1.0) + log_power(1.0 - x, b - 1.0) - log_beta(a, b)).exp() / width;
    give_if((0.0..=1.0).contains(&x), || if cumulative { beta_left(a, b, x) } else { density() })
}

fn beta_inverse(call: &Call) -> Outcome {
    let (probability, a, b) = (positive(call, 0)?, positive(call, 1)?, positive(call, 2)?);
    let (lowest, width) = beta_range(call, 3)?;
    give_if(probability < 1.0, || lowest + width * invert(Left, probability, 1.0, |x| beta_left(a, b, x)))
}

fn student(call: &Call, tail: Tail) -> Outcome {
    let (x, freedom) = (call.number(0)?, freedom(call, 1)?);
    if !cumulative(call, 2)? {
        let logarithm = -(freedom + 1.0) / 2.0 * (x * x / freedom).ln_1p() - log_beta(0.5, freedom / 2.0);
        return give(logarithm.exp() / freedom.sqrt());
    }
    let smaller = student_both(freedom, x) / 2.0;
    give(if (x < 0.0) == (tail == Left) { smaller } else { 1.0 - smaller })
}

fn student_tails(call: &Call, tails: i64) -> Outcome {
    let (x, freedom) = (call.number(0)?, freedom(call, 1)?);
    give_if(x >= 0.0 && matches!(tails, 1 | 2), || student_both(freedom, x) * tails as f64 / 2.0)
}

fn student_quantile(both_tails: f64, freedom: f64) -> Outcome<f64> {
    unbounded_quantile(Right, both_tails, |x| student_both(freedom, x))
}

fn fisher(call: &Call, tail: Tail) -> Outcome {
    let (x, first, second, cumulative) = (call.number(0)?, freedom(call, 1)?, freedom(call, 2)?, cumulative(call, 3)?);
    let (a, b, ratio) = (first / 2.0, second / 2.0, first * x / second);
    let density = || (log_power(ratio, a - 1.0) - (a + b) * ratio.ln_1p() - log_beta(a, b)).exp() * first / second;
    give_if(x >= 0.0, || if cumulative { fisher_tail(tail, first, second, x) } else { density() })
}

fn fisher_inverse(call: &Call, tail: Tail) -> Outcome {
    let (probability, first, second) = (call.number(0)?, freedom(call, 1)?, freedom(call, 2)?);
    give(unbounded_quantile(tail, probability, |x| fisher_tail(tail, first, second, x))?)
}

fn confidence(call: &Call, quantile: fn(f64, f64) -> Outcome<f64>) -> Outcome {
    let (alpha, deviation, size) = (positive(call, 0)?, positive(call, 1)?, freedom(call, 2)?);
    require(alpha < 1.0, ErrorKind::Num)?;
    give(quantile(alpha, size)? * deviation / size.sqrt())
}

fn normal_confidence(call: &Call) -> Outcome {
    confidence(call, |alpha, _| Ok(-normal_inverse(alpha / 2.0)))
}
