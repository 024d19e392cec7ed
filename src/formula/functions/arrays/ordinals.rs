//! Values of any kind as numbers that sort the same way, so that sorting and matching rows is arithmetic.

use std::cmp::Ordering;
use std::sync::Arc;

use crate::formula::algebra::{Scalar, Term};
use crate::formula::coerce::compare_text;
use crate::formula::engine::{Array, Frame};
use crate::formula::functions::information::{IS_BLANK, error_type};
use crate::workbook::Value;

/// The kinds, in Excel's order. The errors follow TRUE, and blanks come last in either direction.
const NUMBER: f64 = 0.0;
const TEXT: f64 = 1.0;
const FALSE: f64 = 2.0;
const TRUE: f64 = 3.0;
const BLANK: f64 = 20.0;

#[derive(Clone, Copy)]
pub struct Order {
    pub descending: bool,
    /// Whether texts that differ only in case are told apart.
    pub by_case: bool,
}

impl Order {
    fn of_texts(self, a: &str, b: &str) -> Ordering {
        compare_text(a, b).then_with(|| if self.by_case { b.cmp(a) } else { Ordering::Equal })
    }
}

/// For each row, numbers that are compared from the first on.
pub struct Keys<'a>(pub Vec<Vec<Term<'a>>>);

impl<'a> Keys<'a> {
    pub fn new(rows: usize) -> Self {
        Self(vec![Vec::new(); rows])
    }

    /// Adds a number for each row, unless all are the same.
    pub fn push(&mut self, numbers: Vec<Term<'a>>) {
        let first = numbers.first().and_then(|number| number.known());
        if first.is_none() || numbers.iter().any(|number| number.known() != first) {
            self.0.iter_mut().zip(numbers).for_each(|(row, number)| row.push(number));
        }
    }

    pub fn push_column(&mut self, frame: &Frame<'a>, array: &Array, column: usize, order: Order) {
        let items: Vec<Scalar> = (0..self.0.len()).map(|row| array.at(row, column).clone()).collect();
        let ordinals = ordinals(frame, &items, order).unwrap_or_else(|| counted_ordinals(frame, &items, order));
        let (kinds, values) = ordinals.into_iter().unzip();
        self.push(kinds);
        self.push(values);
    }

    /// The rows in order, the earlier of equal ones first, if no key depends on decisions.
    pub fn known_order(&self) -> Option<Vec<usize>> {
        // Adding zero turns -0 into 0.
        let known = |row: &Vec<Term>| row.iter().map(|key| Some(key.known()? + 0.0)).collect::<Option<Vec<f64>>>();
        let keys: Vec<Vec<f64>> = self.0.iter().map(known).collect::<Option<_>>()?;
        let mut rows: Vec<usize> = (0..keys.len()).collect();
        rows.sort_by(|&a, &b| keys[a].partial_cmp(&keys[b]).unwrap_or(Ordering::Equal));
        Some(rows)
    }

    pub fn are_equal(&self, frame: &Frame<'a>, a: usize, b: usize) -> Term<'a> {
        self.0[a].iter().zip(&self.0[b]).fold(frame.algebra.term(1.0), |equal, (a, b)| equal.and(a.equals(*b)))
    }
}

fn kind(value: &Value) -> f64 {
    match value {
        Value::Number(_) => NUMBER,
        Value::Text(_) => TEXT,
        Value::Bool(truth) => FALSE + f64::from(*truth),
        Value::Error(kind) => TRUE + 1.0 + f64::from(*kind as u8),
        Value::Blank => BLANK,
    }
}

/// Each item's kind and its value within the kind, unless some may be a text that cannot be listed.
fn ordinals<'a>(frame: &Frame<'a>, items: &[Scalar], order: Order) -> Option<Vec<(Term<'a>, Term<'a>)>> {
    let algebra = frame.algebra;
    let mut texts: Vec<&Arc<str>> = Vec::new();
    for leaf in items.iter().flat_map(Scalar::leaves) {
        match leaf {
            Scalar::Derived(_) => return None,
            Scalar::Known(Value::Text(text)) => texts.push(text),
            _ => {}
        }
    }
    texts.sort_by(|a, b| order.of_texts(a, b));
    texts.dedup_by(|a, b| order.of_texts(a, b).is_eq());
    let sign = if order.descending { -1.0 } else { 1.0 };
    let unless_error = |x: Term<'a>, kind: Term<'a>| x.is_error().select(error_type(x) + TRUE, kind) * sign;
    let kind_of = |leaf: &Scalar| match leaf {
        Scalar::Number(node) => unless_error(algebra.term(*node), algebra.term(NUMBER)),
        Scalar::Logical(node) => unless_error(algebra.term(*node), algebra.term(*node) + FALSE),
        Scalar::Known(value) if *value != Value::Blank => algebra.term(kind(value) * sign),
        _ => algebra.term(BLANK),
    };
    let value_of = |leaf: &Scalar| match leaf {
        Scalar::Number(node) => algebra.term(*node).is_error().select(0.0, *node),
        Scalar::Known(Value::Number(number)) => algebra.term(*number),
        Scalar::Known(Value::Text(text)) => {
            algebra.term(texts.partition_point(|other| order.of_texts(other, text).is_lt()) as f64)
        }
        _ => algebra.term(0.0),
    };
    let ordinal = |item: &Scalar| match item {
        Scalar::Choice(choice) => (algebra.over_arms(choice, kind_of), algebra.over_arms(choice, value_of) * sign),
        leaf => (kind_of(leaf), value_of(leaf) * sign),
    };
    Some(items.iter().map(ordinal).collect())
}

/// The slow way, for any items: an opaque count of those that come before each.
fn counted_ordinals<'a>(frame: &Frame<'a>, items: &[Scalar], order: Order) -> Vec<(Term<'a>, Term<'a>)> {
    let algebra = frame.algebra;
    if frame.make_room(items.len(), items.len()).is_err() {
        return vec![(algebra.term(0.0), algebra.term(0.0)); items.len()];
    }
    let is_before = move |a: &Value, b: &Value| match (a, b) {
        (Value::Number(a), Value::Number(b)) => a < b,
        (Value::Text(a), Value::Text(b)) => order.of_texts(a, b).is_lt(),
        _ => kind(a) < kind(b),
    };
    let ordinal = |(row, item)| {
        let count =
            move |all: &[Value]| Value::from(all.iter().filter(|other| is_before(other, &all[row])).count() as f64);
        let before = algebra.count(&algebra.defer(&format!("before {row} {}", order.by_case), items, count));
        let before = before.is_error().select(0.0, before);
        (algebra.read(item, &IS_BLANK), if order.descending { -before } else { before })
    };
    items.iter().enumerate().map(ordinal).collect()
}
