//! A number or an error that may depend on decisions, with the arithmetic of one that does not.

use std::ops::{Add, Div, Mul, Neg, Not, Sub};

use super::{Algebra, Comparison, Scalar};
use crate::graph::{Binary, Node, Range, Unary, error};
use crate::workbook::{ErrorKind, Value};

/// A [`Term`] apart from its algebra. Known numbers stay out of the graph.
#[derive(Debug, Clone, Copy)]
pub enum Raw {
    Known(f64),
    Node(Node),
}

impl From<f64> for Raw {
    fn from(number: f64) -> Self {
        Self::Known(number)
    }
}

impl From<ErrorKind> for Raw {
    fn from(kind: ErrorKind) -> Self {
        Self::Known(error::value(kind as u8))
    }
}

impl From<Result<f64, ErrorKind>> for Raw {
    fn from(result: Result<f64, ErrorKind>) -> Self {
        result.map_or_else(Self::from, Self::from)
    }
}

impl From<Node> for Raw {
    fn from(node: Node) -> Self {
        Self::Node(node)
    }
}

impl From<Term<'_>> for Raw {
    fn from(term: Term) -> Self {
        term.raw
    }
}

/// A number of the graph as a value of the sheet.
pub fn number_value(number: f64) -> Value {
    error::code(number).map_or(Value::from(number), |code| ErrorKind::ALL[usize::from(code)].into())
}

/// A logical of the graph as a value of the sheet.
pub fn logical_value(logical: f64) -> Value {
    if logical.is_nan() { number_value(logical) } else { Value::Bool(logical != 0.0) }
}

#[derive(Clone, Copy)]
pub struct Term<'a> {
    pub algebra: &'a Algebra,
    raw: Raw,
}

impl Algebra {
    pub fn term(&self, raw: impl Into<Raw>) -> Term<'_> {
        let raw = match raw.into() {
            Raw::Node(node) => self.graph.borrow().as_constant(node).map_or(Raw::Node(node), Raw::Known),
            known => known,
        };
        Term { algebra: self, raw }
    }

    pub fn sum<'a>(&'a self, terms: impl IntoIterator<Item = Term<'a>>) -> Term<'a> {
        terms.into_iter().fold(self.term(0.0), Add::add)
    }
}

impl<'a> Term<'a> {
    /// Its value, which may be an error, unless it depends on decisions.
    pub fn known(self) -> Option<f64> {
        if let Raw::Known(number) = self.raw { Some(number) } else { None }
    }

    pub fn node(self) -> Node {
        match self.raw {
            Raw::Known(number) => self.algebra.graph.borrow_mut().constant(number),
            Raw::Node(node) => node,
        }
    }

    pub fn range(self) -> Range {
        match self.raw {
            Raw::Known(number) => Range::of(number),
            Raw::Node(node) => self.algebra.graph.borrow().range(node),
        }
    }

    pub fn into_number(self) -> Scalar {
        self.known().map_or_else(|| Scalar::Number(self.node()), |number| Scalar::Known(number_value(number)))
    }

    pub fn into_logical(self) -> Scalar {
        self.known().map_or_else(|| Scalar::Logical(self.node()), |logical| Scalar::Known(logical_value(logical)))
    }

    /// Adds a node on top of this one.
    fn build(self, build: impl FnOnce(&mut crate::graph::Graph, Node) -> Node) -> Self {
        let node = self.node();
        let node = build(&mut self.algebra.graph.borrow_mut(), node);
        self.algebra.term(node)
    }

    pub fn unary(self, kind: Unary) -> Self {
        match self.raw {
            Raw::Known(x) => self.algebra.term(kind.apply(x)),
            Raw::Node(_) => self.build(|graph, x| graph.unary(kind, x)),
        }
    }

    pub fn binary(self, kind: Binary, other: impl Into<Raw>) -> Self {
        let other = self.algebra.term(other);
        if let (Some(a), Some(b)) = (self.known(), other.known()) {
            return self.algebra.term(kind.apply(a, b));
        }
        let b = other.node();
        self.build(|graph, a| graph.binary(kind, a, b))
    }

    /// `IF`, on a logical.
    pub fn select(self, then: impl Into<Raw>, otherwise: impl Into<Raw>) -> Self {
        let (then, otherwise) = (self.algebra.term(then), self.algebra.term(otherwise));
        match self.known() {
            Some(0.0) => otherwise,
            Some(error) if error.is_nan() => self,
            Some(_) => then,
            None => {
                let (then, otherwise) = (then.node(), otherwise.node());
                self.build(|graph, condition| graph.select(condition, then, otherwise))
            }
        }
    }

    /// The entry at this whole index from 0.
    pub fn pick(self, entries: &[Self]) -> Self {
        if let Some(values) = entries.iter().map(|entry| entry.known()).collect::<Option<Vec<f64>>>() {
            return self.look_up(0.0, &values);
        }
        let entries: Vec<Node> = entries.iter().map(|entry| entry.node()).collect();
        self.build(|graph, index| graph.pick(index, &entries))
    }

    /// The value at this whole index, which is `first` for the first of them.
    pub fn look_up(self, first: f64, values: &[f64]) -> Self {
        self.build(|graph, index| graph.look_up(index, first, values))
    }

    /// How many of these ascending numbers are at most this one.
    pub fn rank(self, ascending: &[f64]) -> Self {
        self.build(|graph, x| graph.rank(x, ascending))
    }

    pub fn compare(self, comparison: Comparison, other: impl Into<Raw>) -> Self {
        match comparison {
            Comparison::Equal => self.equals(other),
            Comparison::NotEqual => !self.equals(other),
            Comparison::Less => self.below(other),
            Comparison::Greater => self.above(other),
            Comparison::AtMost => self.binary(Binary::AtMost, other),
            Comparison::AtLeast => !self.below(other),
        }
    }

    pub fn equals(self, other: impl Into<Raw>) -> Self {
        self.binary(Binary::Equal, other)
    }

    pub fn below(self, other: impl Into<Raw>) -> Self {
        self.binary(Binary::Below, other)
    }

    pub fn above(self, other: impl Into<Raw>) -> Self {
        !self.binary(Binary::AtMost, other)
    }

    pub fn and(self, other: impl Into<Raw>) -> Self {
        self.binary(Binary::And, other)
    }

    pub fn or(self, other: impl Into<Raw>) -> Self {
        self.binary(Binary::Or, other)
    }

    pub fn min(self, other: impl Into<Raw>) -> Self {
        self.binary(Binary::Min, other)
    }

    pub fn max(self, other: impl Into<Raw>) -> Self {
        self.binary(Binary::Max, other)
    }

    pub fn power(self, exponent: impl Into<Raw>) -> Self {
        self.binary(Binary::Power, exponent)
    }

    pub fn modulo(self, divisor: impl Into<Raw>) -> Self {
        self.binary(Binary::Modulo, divisor)
    }

    pub fn squared(self) -> Self {
        self * self
    }

    pub fn sqrt(self) -> Self {
        self.unary(Unary::Sqrt)
    }

    pub fn abs(self) -> Self {
        self.unary(Unary::Abs)
    }

    pub fn floor(self) -> Self {
        self.unary(Unary::Floor)
    }

    pub fn ceiling(self) -> Self {
        if self.range().whole { self } else { -(-self).floor() }
    }

    /// Rounds towards zero.
    pub fn truncated(self) -> Self {
        if self.range().whole { self } else { self.below(0.0).select(self.ceiling(), self.floor()) }
    }

    pub fn is_error(self) -> Self {
        self.unary(Unary::IsError(error::ANY))
    }

    /// Whether it is other than 0.
    pub fn truth(self) -> Self {
        !self.equals(0.0)
    }

    /// This constant, unless the term is an error.
    pub fn replaced_by(self, constant: f64) -> Self {
        self * 0.0 + constant
    }
}

macro_rules! arithmetic {
    ($($name:ident $method:ident $kind:ident),*) => {$(
        impl<T: Into<Raw>> $name<T> for Term<'_> {
            type Output = Self;
            fn $method(self, other: T) -> Self {
                self.binary(Binary::$kind, other)
            }
        }
    )*};
}
arithmetic!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);

impl Neg for Term<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Not for Term<'_> {
    type Output = Self;
    fn not(self) -> Self {
        self.unary(Unary::Not)
    }
}
