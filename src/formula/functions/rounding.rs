//! Rounding and remainders, all in terms of one floor that goes by the first 15 digits.

use super::Body::Number;
use super::Entry;
use crate::formula::algebra::Term;
use crate::formula::engine::Args;
use crate::workbook::ErrorKind;

pub const FUNCTIONS: &[Entry] = &[
    ("INT", "v", Number(|args| args.number(0).floor())),
    ("ROUND", "v|v", Number(|args| to_digits(args, nearest))),
    ("ROUNDUP", "v|v", Number(|args| to_digits(args, away_from_zero))),
    ("ROUNDDOWN TRUNC", "v|v", Number(|args| to_digits(args, |x| x.truncated()))),
    (
        "FLOOR",
        "v|v",
        Number(|args| classic(args, |x| x.floor(), args.number(0).equals(0.0).select(0.0, ErrorKind::Div0))),
    ),
    ("CEILING", "v|v", Number(|args| classic(args, |x| x.ceiling(), args.number(0).replaced_by(0.0)))),
    ("FLOOR.MATH", "v|vv", Number(|args| modern(args, |x| x.floor(), |x| x.truncated()))),
    ("CEILING.MATH", "v|vv", Number(|args| modern(args, |x| x.ceiling(), away_from_zero))),
    ("FLOOR.PRECISE", "v|v", Number(|args| modern(args, |x| x.floor(), |x| x.floor()))),
    ("CEILING.PRECISE ISO.CEILING", "v|v", Number(|args| modern(args, |x| x.ceiling(), |x| x.ceiling()))),
    ("MROUND", "vv", Number(nearest_multiple)),
    ("EVEN", "v", Number(|args| away_from_zero(args.number(0) / 2.0) * 2.0)),
    ("ODD", "v", Number(|args| by_size(args.number(0), |size| ((size + 1.0) / 2.0).ceiling() * 2.0 - 1.0))),
    ("MOD", "vv", Number(|args| args.number(0).modulo(args.number(1)))),
    ("QUOTIENT", "vv", Number(|args| (args.strict_number(0) / args.strict_number(1)).truncated())),
];

type Rounding = fn(Term) -> Term;

/// Rounds the size and keeps the sign.
fn by_size(x: Term, round: Rounding) -> Term {
    x.below(0.0).select(-round(-x), round(x))
}

fn nearest(x: Term) -> Term {
    if x.range().whole { x } else { by_size(x, |size| (size + 0.5).floor()) }
}

fn away_from_zero(x: Term) -> Term {
    if x.range().whole { x } else { by_size(x, |size| size.ceiling()) }
}

fn to_digits<'a>(args: &Args<'a>, round: Rounding) -> Term<'a> {
    let (x, digits) = (args.number(0), args.number(1).truncated().max(-100.0).min(100.0));
    if x.range().whole && digits.known().is_some_and(|digits| digits >= 0.0) {
        return x;
    }
    // Dividing by a whole power of ten is exact where multiplying by its inverse is not.
    let (up, down) = (args.term(10.0).power(digits.max(0.0)), args.term(10.0).power((-digits).max(0.0)));
    round(x * up / down) * down / up
}

fn classic<'a>(args: &Args<'a>, round: Rounding, at_zero_step: Term<'a>) -> Term<'a> {
    let (x, step) = (args.number(0), args.number_or(1, 1.0));
    let rounded = x.above(0.0).and(step.below(0.0)).select(ErrorKind::Num, round(x / step) * step);
    args.first_error() + step.equals(0.0).select(at_zero_step, rounded)
}

fn modern<'a>(args: &Args<'a>, round: Rounding, with_mode: Rounding) -> Term<'a> {
    let (x, step) = (args.number(0), if args.is_given(1) { args.number(1).abs() } else { args.term(1.0) });
    let steps = args.number(2).truth().select(with_mode(x / step), round(x / step));
    args.first_error() + step.equals(0.0).select(0.0, steps * step)
}

fn nearest_multiple<'a>(args: &Args<'a>) -> Term<'a> {
    let (x, step) = (args.strict_number(0), args.strict_number(1));
    x.replaced_by(0.0)
        + step.equals(0.0).select(0.0, (x / step).below(0.0).select(ErrorKind::Num, (x / step + 0.5).floor() * step))
}
