//! Distributions of counts. Small cases are multiplied out, so that simple odds come out exact.

use super::call::{Outcome, give, give_if, require};
use super::maths::{combinations, counts};
use super::tails::{LARGEST_SHAPE, Tail, beta_left, first_where, gamma_density, gamma_tail, log_beta, log_power};
use super::{Call, Plain, number};
use crate::workbook::ErrorKind;

pub const FUNCTIONS: &[Plain] = &[
    number("BINOM.DIST", "vvvv", binomial),
    number("BINOMDIST", "vvvv", binomial),
    number("BINOM.DIST.RANGE", "vvv|v", binomial_range),
    number("BINOM.INV", "vvv", binomial_inverse),
    number("CRITBINOM", "vvv", binomial_inverse),
    number("NEGBINOM.DIST", "vvvv", negative_binomial),
    number("NEGBINOMDIST", "vvv", negative_binomial),
    number("HYPGEOM.DIST", "vvvvv", hypergeometric),
    number("HYPGEOMDIST", "vvvv", hypergeometric),
    number("POISSON.DIST", "vvv", poisson),
    number("POISSON", "vvv", poisson),
];

fn chance(call: &Call, index: usize) -> Outcome<f64> {
    let chance = call.number(index)?;
    require((0.0..=1.0).contains(&chance), ErrorKind::Num).map(|()| chance)
}

fn log_combinations(n: f64, k: f64) -> f64 {
    -(n + 1.0).ln() - log_beta(k + 1.0, n - k + 1.0)
}

fn exactly(wins: f64, trials: f64, chance: f64) -> f64 {
    let losses = trials - wins;
    let (ways, each) = (combinations(trials, wins), chance.powf(wins) * (1.0 - chance).powf(losses));
    if ways.is_finite() && each.is_normal() {
        return ways * each;
    }
    (log_combinations(trials, wins) + log_power(chance, wins) + log_power(1.0 - chance, losses)).exp()
}

fn at_most(wins: f64, trials: f64, chance: f64) -> f64 {
    const MOST_TERMS: f64 = 200.0;
    let mut term = (1.0 - chance).powf(trials);
    if wins >= trials {
        1.0
    } else if wins < MOST_TERMS && term.is_normal() && trials <= LARGEST_SHAPE {
        let mut total = 0.0;
        for count in (0..=wins as i32).map(f64::from) {
            total += term;
            term = term * (trials - count) / (count + 1.0) * chance / (1.0 - chance);
        }
        total.min(1.0)
    } else {
        beta_left(trials - wins, wins + 1.0, 1.0 - chance)
    }
}

fn binomial(call: &Call) -> Outcome {
    let ([wins, trials], chance, cumulative) = (counts(call)?, chance(call, 2)?, call.flag(3)?);
    give_if(wins <= trials, || if cumulative { at_most(wins, trials, chance) } else { exactly(wins, trials, chance) })
}

fn binomial_range(call: &Call) -> Outcome {
    let ([trials], chance, fewest) = (counts(call)?, chance(call, 1)?, call.number(2)?.floor());
    let most = call.number_or(3, fewest)?.floor();
    give_if(0.0 <= fewest && fewest <= most && most <= trials, || {
        if fewest == most {
            exactly(most, trials, chance)
        } else if fewest == 0.0 {
            at_most(most, trials, chance)
        } else if fewest > trials * chance {
            // Counting losses keeps the digits of a small upper tail.
            let at_least = |wins| if wins > trials { 0.0 } else { at_most(trials - wins, trials, 1.0 - chance) };
            at_least(fewest) - at_least(most + 1.0)
        } else {
            at_most(most, trials, chance) - at_most(fewest - 1.0, trials, chance)
        }
    })
}

fn binomial_inverse(call: &Call) -> Outcome {
    let ([trials], chance, wanted) = (counts(call)?, chance(call, 1)?, chance(call, 2)?);
    require([chance, wanted].iter().all(|&share| share > 0.0 && share < 1.0), ErrorKind::Num)?;
    // The search stops at the first area that is enough or is unknown; only the former is an answer.
    let area = |wins: u64| at_most(wins as f64, trials, chance);
    let wins = first_where(trials as u64, |wins| area(wins) >= wanted || area(wins).is_nan());
    give_if(area(wins) >= wanted && trials <= LARGEST_SHAPE, || wins as f64)
}

fn negative_binomial(call: &Call) -> Outcome {
    let ([losses, wins], chance, cumulative) = (counts(call)?, chance(call, 2)?, call.flag(3)?);
    give_if(wins >= 1.0, || match cumulative {
        true => at_most(losses, losses + wins, 1.0 - chance),
        false => chance * exactly(wins - 1.0, losses + wins - 1.0, chance),
    })
}

fn hypergeometric(call: &Call) -> Outcome {
    const MOST_TERMS: f64 = 1e6;
    let ([hits, drawn, marked, population], cumulative) = (counts(call)?, call.flag(4)?);
    let fewest = (drawn + marked - population).max(0.0);
    require(drawn.min(marked) > 0.0 && drawn.max(marked) <= population, ErrorKind::Num)?;
    require((fewest..=drawn.min(marked)).contains(&hits), ErrorKind::Num)?;
    let (hands, unmarked) = (combinations(population, drawn), population - marked);
    let exactly = |hits: f64| {
        if hands.is_finite() {
            return combinations(marked, hits) * combinations(unmarked, drawn - hits) / hands;
        }
        let ways = log_combinations(marked, hits) + log_combinations(unmarked, drawn - hits);
        (ways - log_combinations(population, drawn)).exp()
    };
    let earlier = if cumulative { hits - fewest } else { 0.0 };
    give_if(earlier <= MOST_TERMS, || (0..=earlier as u32).map(|fewer| exactly(hits - f64::from(fewer))).sum())
}

fn poisson(call: &Call) -> Outcome {
    let ([events], mean, cumulative) = (counts(call)?, call.number(1)?, call.flag(2)?);
    require(mean >= 0.0, ErrorKind::Num)?;
    give(if cumulative { gamma_tail(Tail::Right, events + 1.0, mean) } else { gamma_density(events + 1.0, mean) })
}
