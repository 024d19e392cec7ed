//! The numbers that statistics take from their arguments.

use std::slice;

use super::Arg;
use super::call::{Outcome, divide, require};
use crate::formula::coerce::to_number;
use crate::workbook::{ErrorKind, Value};

/// Values given directly are coerced; of a range, only the numbers count.
pub fn sample(args: &[Arg]) -> Outcome<Vec<f64>> {
    gather(args, |_| None)
}

/// As `AVERAGEA` and its kin see a range: `TRUE` is 1, and `FALSE` and text are 0.
pub fn sample_of_all(args: &[Arg]) -> Outcome<Vec<f64>> {
    gather(args, |value| (*value != Value::Blank).then(|| f64::from(*value == Value::Bool(true))))
}

pub fn sample_of(arg: &Arg) -> Outcome<Vec<f64>> {
    sample(slice::from_ref(arg))
}

pub fn sorted_sample(arg: &Arg) -> Outcome<Vec<f64>> {
    let mut numbers = sample_of(arg)?;
    numbers.sort_unstable_by(f64::total_cmp);
    Ok(numbers)
}

fn gather(args: &[Arg], other_in_range: fn(&Value) -> Option<f64>) -> Outcome<Vec<f64>> {
    let mut numbers = Vec::new();
    for arg in args {
        for value in arg.values() {
            match (arg, value) {
                (Arg::Grid(_), Value::Blank | Value::Bool(_) | Value::Text(_)) => numbers.extend(other_in_range(value)),
                _ => numbers.push(to_number(value)?),
            }
        }
    }
    Ok(numbers)
}

/// The places where both arguments hold a number.
pub fn paired_samples(first: &Arg, second: &Arg) -> Outcome<(Vec<f64>, Vec<f64>)> {
    require(first.values().len() == second.values().len(), ErrorKind::NotAvailable)?;
    let pair = |values| match values {
        (&Value::Error(kind), _) | (_, &Value::Error(kind)) => Some(Err(kind)),
        (&Value::Number(a), &Value::Number(b)) => Some(Ok((a, b))),
        _ => None,
    };
    first.values().iter().zip(second.values()).filter_map(pair).collect()
}

pub fn mean(numbers: &[f64]) -> Outcome<f64> {
    divide(numbers.iter().sum(), numbers.len() as f64)
}
