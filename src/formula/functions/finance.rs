//! The time value of money, in the forms that are linear in their amounts.

use super::Body::Number;
use super::Entry;
use super::statistics::samples;
use crate::formula::algebra::Term;
use crate::formula::engine::Args;
use crate::workbook::{ErrorKind, Value};

pub const FUNCTIONS: &[Entry] = &[
    ("NPV", "vr*r", Number(net_present_value)),
    ("FV", "vvv|vv", Number(future_value)),
    ("PV", "vvv|vv", Number(present_value)),
    ("PMT", "vvv|vv", Number(payment)),
];

fn net_present_value<'a>(args: &Args<'a>) -> Term<'a> {
    let (growth, mut periods) = (args.number(0) + 1.0, args.term(0.0));
    args.frame.algebra.sum(samples(args, &args.items[1..]).into_iter().map(|flow| {
        periods = periods + flow.count;
        flow.value / growth.power(periods)
    }))
}

/// What 1 now, and 1 every period, have grown to by the end.
fn factors<'a>(args: &Args<'a>) -> (Term<'a>, Term<'a>) {
    let (rate, periods, in_advance) = (args.number(0), args.number(1), args.number(4).truth());
    let growth = (rate + 1.0).power(periods);
    let is_zero = rate.equals(0.0);
    let annuity = if is_zero.known().is_some() || rate.range().whole {
        is_zero.select(periods, (growth - 1.0) / rate)
    } else {
        // The curve is smooth through a rate of 0, but a branch there would be taken for a jump.
        let algebra = args.frame.algebra;
        algebra.number(&algebra.defer("annuity", &[rate.into_number(), periods.into_number()], annuity))
    };
    (growth, annuity * (rate * in_advance + 1.0))
}

fn annuity(rate_and_periods: &[Value]) -> Value {
    match *rate_and_periods {
        [Value::Number(0.0), ref periods] => periods.clone(),
        [Value::Number(rate), Value::Number(periods)] if rate > -1.0 => {
            ((periods * rate.ln_1p()).exp_m1() / rate).into()
        }
        [Value::Number(rate), Value::Number(periods)] => (((rate + 1.0).powf(periods) - 1.0) / rate).into(),
        [Value::Error(kind), _] | [_, Value::Error(kind)] => kind.into(),
        _ => ErrorKind::Value.into(),
    }
}

fn future_value<'a>(args: &Args<'a>) -> Term<'a> {
    let (growth, annuity) = factors(args);
    -(args.number(3) * growth + args.number(2) * annuity)
}

fn present_value<'a>(args: &Args<'a>) -> Term<'a> {
    let (growth, annuity) = factors(args);
    -(args.number(3) + args.number(2) * annuity) / growth
}

fn payment<'a>(args: &Args<'a>) -> Term<'a> {
    let (growth, annuity) = factors(args);
    let is_undefined = args.number(1).equals(0.0).or(!args.number(0).above(-1.0));
    args.first_error() + is_undefined.select(ErrorKind::Num, -(args.number(3) + args.number(2) * growth) / annuity)
}
