//! Problems written as arithmetic.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::time::Duration;

use crate::graph::{Binary, Graph, Node, Sampling, Unary};
use crate::solve::nonlinear::{Found, Gradients, obstacle};
use crate::solve::portfolio::{State, Strategy, Turn};
use crate::solve::tolerance::{EQUALITY, INEQUALITY};
use crate::solve::{Candidate, Constraint, Control, Owner, Place, Problem, Relation, Variable};

thread_local!(static GRAPH: RefCell<Graph> = RefCell::default());

#[derive(Clone, Copy)]
pub struct Term(pub Node);

pub fn build(node: impl FnOnce(&mut Graph) -> Node) -> Term {
    Term(GRAPH.with_borrow_mut(node))
}

impl From<f64> for Term {
    fn from(value: f64) -> Self {
        build(|graph| graph.constant(value))
    }
}

impl Term {
    pub fn of(self, kind: Unary) -> Self {
        build(|graph| graph.unary(kind, self.0))
    }

    pub fn with(self, kind: Binary, other: impl Into<Self>) -> Self {
        let other = other.into();
        build(|graph| graph.binary(kind, self.0, other.0))
    }

    pub fn to_the(self, exponent: impl Into<Self>) -> Self {
        self.with(Binary::Power, exponent)
    }

    pub fn squared(self) -> Self {
        self * self
    }

    pub fn at_most(self, right: impl Into<Self>) -> Constraint {
        Constraint {
            left: self.0,
            relation: Relation::AtMost,
            right: right.into().0,
            tolerance: INEQUALITY,
            owner: Owner::Internal,
        }
    }

    pub fn at_least(self, right: impl Into<Self>) -> Constraint {
        right.into().at_most(self)
    }

    pub fn equals(self, right: impl Into<Self>) -> Constraint {
        Constraint { relation: Relation::Equal, tolerance: EQUALITY, ..self.at_most(right) }
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $kind:ident),*) => {$(
        impl<T: Into<Term>> $name<T> for Term {
            type Output = Term;
            fn $method(self, other: T) -> Term {
                self.with(Binary::$kind, other)
            }
        }
        impl $name<Term> for f64 {
            type Output = Term;
            fn $method(self, other: Term) -> Term {
                Term::from(self).with(Binary::$kind, other)
            }
        }
    )*};
}
operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);

impl Neg for Term {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1.0
    }
}

pub fn sum(terms: impl IntoIterator<Item = Term>) -> Term {
    terms.into_iter().fold(Term::from(0.0), Add::add)
}

pub const FREE: Variable = between(f64::NEG_INFINITY, f64::INFINITY);
pub const POSITIVE: Variable = between(0.0, f64::INFINITY);

pub const fn between(low: f64, high: f64) -> Variable {
    Variable { low, high, whole: false, ordered: true, start: 0.0, place: Place::NOWHERE }
}

pub const fn whole(low: f64, high: f64) -> Variable {
    Variable { whole: true, ..between(low, high) }
}

/// `model` gives the objective and the constraints.
pub fn problem(variables: &[Variable], model: impl FnOnce(&[Term]) -> (Term, Vec<Constraint>)) -> Problem {
    let input = |(index, variable): (usize, &Variable)| build(|graph| graph.input(index, variable.range()));
    let (objective, constraints) = model(&variables.iter().enumerate().map(input).collect::<Vec<_>>());
    let (graph, variables) = (GRAPH.take(), variables.to_vec());
    Problem { graph, variables, objective: objective.0, constraints, distinct: vec![], sampling: Sampling::default() }
}

pub fn control(seed: u64) -> Control<'static> {
    Control::unattended(seed, Duration::from_secs(600))
}

/// Gives the method turns until it stalls.
pub fn solve(problem: &Problem, control: &Control) -> Found {
    let mut gradients = Gradients::new(problem);
    let mut found = Found { best: None, evaluations: 0, work: 0.0 };
    loop {
        let work = (0.15 * found.work).clamp(4e6, 250e6);
        let report = gradients.step(&Turn { work, incumbent: None, bound: f64::NEG_INFINITY, control });
        found.best = report.candidate.or(found.best);
        found.evaluations += report.evaluations;
        found.work += report.work;
        if report.state != State::Running || control.must_stop() {
            return found;
        }
    }
}

pub fn best(problem: &Problem) -> Candidate {
    solve(problem, &control(0)).best.unwrap()
}

#[track_caller]
pub fn assert_optimum(problem: &Problem, optimum: f64) {
    assert_eq!(obstacle(problem), None);
    let best = best(problem);
    let error = (best.objective - optimum).abs() / if optimum == 0.0 { 1e-6 } else { optimum.abs() };
    assert!(best.is_feasible() && error < 1e-8, "{best:?} against {optimum}");
}
