//! One thread's evaluator of a problem, which counts the work that it does.

use crate::graph::{Differentiator, Node};
use crate::solve::{Candidate, Constraint, Control, Problem};

/// A point with a value beyond this has run away.
const HORIZON: f64 = 1e15;
/// About a second's work.
pub const SECOND: u64 = 1_000_000_000;
/// The work that one start may take.
const ALLOWANCE: u64 = 8 * SECOND;
/// The work of one node in one sweep.
const NODE_WORK: u64 = 6;

pub fn ran_away(point: &[f64]) -> bool {
    point.iter().any(|x| x.abs() > HORIZON)
}

pub struct Evaluator<'a> {
    pub problem: &'a Problem,
    control: &'a Control<'a>,
    differentiator: Differentiator<'a>,
    /// The last gradient taken, by variable.
    gradient: Vec<f64>,
    pub evaluations: u64,
    /// A clock that is the same on every machine: estimated nanoseconds.
    pub work: u64,
}

impl<'a> Evaluator<'a> {
    pub fn new(problem: &'a Problem, control: &'a Control<'a>) -> Self {
        let differentiator = Differentiator::new(&problem.graph, problem.roots());
        Self { problem, control, differentiator, gradient: vec![0.0; problem.variables.len()], evaluations: 0, work: 0 }
    }

    pub fn must_stop(&self) -> bool {
        self.control.must_stop()
    }

    /// Whether to finish what is under way, and begin nothing more.
    pub fn is_spent(&self) -> bool {
        self.work > ALLOWANCE || self.must_stop()
    }

    /// Makes this the point that the other methods speak of.
    pub fn visit(&mut self, point: &[f64]) {
        self.differentiator.evaluate(point);
        self.evaluations += 1;
        self.work += 200 + NODE_WORK * self.differentiator.size() as u64;
    }

    pub fn objective(&self) -> f64 {
        self.differentiator.value(self.problem.objective)
    }

    pub fn sides(&self, constraint: &Constraint) -> (f64, f64) {
        (self.differentiator.value(constraint.left), self.differentiator.value(constraint.right))
    }

    pub fn miss(&self, constraint: &Constraint) -> f64 {
        let (left, right) = self.sides(constraint);
        constraint.miss(left, right)
    }

    /// Whether all constraints hold with next to no tolerance.
    pub fn is_exact(&self) -> bool {
        let exact = |constraint: &Constraint| Constraint { tolerance: constraint.tolerance.min(1e-13), ..*constraint };
        self.problem.constraints.iter().all(|constraint| self.miss(&exact(constraint)) == 0.0)
    }

    /// The gradient of a weighted sum of nodes, by variable.
    pub fn gradient(&mut self, terms: impl IntoIterator<Item = (Node, f64)>) -> &[f64] {
        let visited = self.differentiator.gradient(terms, &mut self.gradient);
        self.work += 100 + NODE_WORK * visited as u64 + self.gradient.len() as u64;
        &self.gradient
    }

    /// As [`Problem::score`], but of the point as it is: whole variables may be fractions, and may repeat.
    pub fn judge(&mut self, point: Vec<f64>) -> Candidate {
        self.visit(&point);
        let miss = self.problem.constraints.iter().map(|constraint| self.miss(constraint)).sum::<f64>() + 0.0;
        match self.objective() {
            objective if objective.is_finite() => Candidate { point, objective, miss },
            _ => Candidate { point, objective: f64::INFINITY, miss: f64::INFINITY },
        }
    }
}

/// Whether the first is better by more than this share.
pub fn clearly_beats(new: &Candidate, old: &Candidate, share: f64) -> bool {
    if old.is_feasible() {
        new.is_feasible() && new.objective < old.objective - share * old.objective.abs()
    } else {
        new.miss < old.miss * 0.99
    }
}
