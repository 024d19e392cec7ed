//! An asset's loss of value in one period.

use super::call::{Outcome, divide, give, give_if, require};
use super::{Call, Plain, number};
use crate::workbook::ErrorKind;

pub const FUNCTIONS: &[Plain] = &[
    number("SLN", "vvv", |call| call.numbers().and_then(|[cost, salvage, life]| give(divide(cost - salvage, life)?))),
    number("SYD", "vvvv", |call| {
        let [cost, salvage, life, period] = call.numbers()?;
        let share = 2.0 * (life - period + 1.0) / (life * (life + 1.0));
        give_if(salvage >= 0.0 && period > 0.0 && period <= life, || (cost - salvage) * share)
    }),
    number("DB", "vvvv|v", fixed_declining),
    number("DDB", "vvvv|v", double_declining),
];

fn fixed_declining(call: &Call) -> Outcome {
    let ([cost, salvage, life, period], months) = (call.numbers()?, call.number_or(4, 12.0)?.trunc());
    require(cost.min(salvage) >= 0.0 && life.min(period) > 0.0 && (1.0..=12.0).contains(&months), ErrorKind::Num)?;
    let (period, first_year) = (period.trunc(), months / 12.0);
    require(period <= life + f64::from(months < 12.0), ErrorKind::Num)?;
    let rate = if cost == 0.0 { 0.0 } else { ((1.0 - (salvage / cost).powf(life.recip())) * 1e3).round() / 1e3 };
    let first = cost * rate * first_year;
    let later = (cost - first) * (1.0 - rate).powf(period - 2.0) * rate;
    give(if period <= 1.0 { first } else { later * if period > life { 1.0 - first_year } else { 1.0 } })
}

fn double_declining(call: &Call) -> Outcome {
    let ([cost, salvage, life, period], factor) = (call.numbers()?, call.number_or(4, 2.0)?);
    let rate = (factor / life).min(1.0);
    let worth = cost * (1.0 - rate).powf((period - 1.0).max(0.0));
    let valid = cost.min(salvage) >= 0.0 && factor.min(period) > 0.0 && period <= life;
    give_if(valid, || (worth * rate).min(worth - salvage).max(0.0))
}
