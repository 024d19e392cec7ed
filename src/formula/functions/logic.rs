//! Choosing and combining: `IF`, `AND`, `LET` and their kin.

use super::Body::{General, Lazy, Logical};
use super::{Computed, Entry};
use crate::formula::algebra::{Reading, Scalar, Term};
use crate::formula::engine::{Args, Frame, Operand};
use crate::formula::fault::FaultKind;
use crate::formula::syntax::{Comparison, Tree};
use crate::graph::Range;
use crate::workbook::{ErrorKind, Value};

use super::information::{IS_ERROR, IS_NOT_AVAILABLE};

pub const FUNCTIONS: &[Entry] = &[
    ("IF", "vv|v", Lazy(when)),
    ("IFS", "vv*vv", General(first_that_holds)),
    ("SWITCH", "vvv*v", General(switch)),
    ("CHOOSE", "vv*v", Lazy(choose)),
    ("IFERROR", "vv", General(|args| unless(args, &IS_ERROR))),
    ("IFNA", "vv", General(|args| unless(args, &IS_NOT_AVAILABLE))),
    ("AND", "r*r", Logical(|args| combine(args, 1.0, |a, b| a.and(b)))),
    ("OR", "r*r", Logical(|args| combine(args, 0.0, |a, b| a.or(b)))),
    ("XOR", "r*r", Logical(|args| combine(args, 0.0, |a, b| !a.equals(b)))),
    ("NOT", "v", Logical(|args| !args.frame.algebra.condition(&args.scalar(0)))),
    ("TRUE", "", Logical(|args| args.term(1.0))),
    ("FALSE", "", Logical(|args| args.term(0.0))),
    ("LET", "vvv*vv", Lazy(bind)),
];

/// An arm left out between commas is 0.
fn arm(frame: &Frame, tree: &Tree) -> Operand {
    if matches!(tree, Tree::Omitted) { Scalar::from(0.0).into() } else { frame.evaluate(tree) }
}

fn when(frame: &Frame, trees: &[Tree]) -> Operand {
    let algebra = frame.algebra;
    let branch =
        |truth| trees.get(if truth == 1 { 1 } else { 2 }).map_or(Scalar::from(false).into(), |tree| arm(frame, tree));
    let condition = frame.evaluate(&trees[0]);
    if frame.is_many(&condition) {
        let each = |x: &[Scalar]| algebra.select(algebra.condition(&x[0]), x[1].clone(), x[2].clone()).into();
        return frame.map(&[condition, branch(1), branch(0)], &each);
    }
    frame.cases(algebra.condition(&frame.scalar(&condition)), (0, 1), branch)
}

fn choose(frame: &Frame, trees: &[Tree]) -> Operand {
    let (index, arms) = (frame.evaluate(&trees[0]), &trees[1..]);
    let pick = |index: &Scalar, arm: &dyn Fn(usize) -> Operand| {
        frame.cases(frame.algebra.number(index), (0, trees.len() as i64), |number| match usize::try_from(number - 1) {
            Ok(position) if position < arms.len() => arm(position),
            _ => ErrorKind::Value.into(),
        })
    };
    if frame.is_many(&index) {
        let operands: Vec<Operand> = [index].into_iter().chain(arms.iter().map(|tree| arm(frame, tree))).collect();
        return frame.map(&operands, &|items| pick(&items[0], &|position| items[position + 1].clone().into()));
    }
    pick(&frame.scalar(&index), &|position| arm(frame, &arms[position]))
}

fn first_that_holds(args: &Args) -> Computed {
    let algebra = args.frame.algebra;
    let step = |rest, pair| algebra.select(algebra.condition(&args.scalar(2 * pair)), args.scalar(2 * pair + 1), rest);
    Ok((0..args.items.len() / 2).rev().fold(ErrorKind::NotAvailable.into(), step).into())
}

fn switch(args: &Args) -> Computed {
    let (algebra, count) = (args.frame.algebra, args.items.len());
    let default = if count.is_multiple_of(2) { args.scalar(count - 1) } else { ErrorKind::NotAvailable.into() };
    let step = |rest, pair| {
        let hit = algebra.compare(Comparison::Equal, &args.scalar(0), &args.scalar(2 * pair + 1));
        algebra.select(hit, args.scalar(2 * pair + 2), rest)
    };
    Ok((0..(count - 1) / 2).rev().fold(default, step).into())
}

fn unless(args: &Args, test: &'static Reading) -> Computed {
    let (algebra, value, fallback) = (args.frame.algebra, args.scalar(0), args.scalar(1));
    let replace = |value: &Scalar| algebra.select(algebra.read(value, test), fallback.clone(), value.clone());
    Ok(match &value {
        Scalar::Choice(choice) => algebra.pick(args.term(choice.index), choice.arms.iter().map(replace).collect()),
        _ => replace(&value),
    }
    .into())
}

/// Whether a value in a range takes part in `AND` and `OR`.
const TAKES_PART: Reading = Reading {
    name: "takes part",
    of_known: |value| Ok(f64::from(!matches!(value, Value::Blank | Value::Text(_)))),
    of_number: |x| x.algebra.term(1.0),
    of_logical: |x| x.algebra.term(1.0),
    range: Range::LOGICAL,
};

const TRUTH_IN_RANGE: Reading = Reading {
    name: "truth in range",
    of_known: |value| {
        if matches!(value, Value::Text(_)) { Ok(0.0) } else { crate::formula::coerce::to_bool(value).map(f64::from) }
    },
    of_number: |x| x.truth(),
    of_logical: |x| x,
    range: Range::LOGICAL,
};

fn combine<'a>(args: &Args<'a>, neutral: f64, join: fn(Term<'a>, Term<'a>) -> Term<'a>) -> Term<'a> {
    let (frame, algebra) = (args.frame, args.frame.algebra);
    let (mut result, mut any) = (args.term(neutral), args.term(0.0));
    for part in args.items.iter().flat_map(|operand| frame.parts(operand)) {
        if matches!(part, Operand::Scalar(_) | Operand::Omitted) {
            (result, any) = (join(result, algebra.condition(&frame.scalar(&part))), args.term(1.0));
            continue;
        }
        for item in &frame.array(&part).items {
            let takes_part = algebra.read(item, &TAKES_PART);
            result = join(result, takes_part.select(algebra.read(item, &TRUTH_IN_RANGE), neutral));
            any = any.or(takes_part);
        }
    }
    any.select(result, ErrorKind::Value)
}

fn bind(frame: &Frame, trees: &[Tree]) -> Operand {
    let outer = frame.variables.borrow().len();
    let mut rest = trees;
    while let [Tree::Name(name, _), value, after @ ..] = rest {
        let value = frame.in_array_mode(|| frame.evaluate(value));
        frame.variables.borrow_mut().push((name.clone(), value));
        rest = after;
    }
    let result = match rest {
        [result] => frame.in_array_mode(|| frame.evaluate(result)),
        _ => frame.fail(FaultKind::Syntax("LET needs pairs of a name and a value, then a result".into())).into(),
    };
    frame.variables.borrow_mut().truncate(outer);
    result
}
