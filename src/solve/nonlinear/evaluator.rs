//! One thread's evaluator of a problem, which counts the work that it does.

use crate::graph::{Differentiator, Node};
use crate::solve::{Candidate, Constraint, Control, Problem, Work, work};

/// A variable without a limit has run away once it is beyond this, which is far beyond any game's numbers.
const HORIZON: f64 = 1e40;
/// A constraint that holds within this share owes nothing to its tolerance.
const EXACT: f64 = 1e-13;
/// A miss has clearly shrunk once it is below this share of what it was.
const SMALLER_MISS: f64 = 0.99;

pub fn ran_away(problem: &Problem, point: &[f64]) -> bool {
    let mut values = point.iter().zip(&problem.variables);
    values.any(|(&x, variable)| x.abs() > HORIZON && if x > 0.0 { variable.high } else { variable.low }.is_infinite())
}

pub struct Evaluator<'a> {
    pub problem: &'a Problem,
    control: &'a Control<'a>,
    differentiator: Differentiator<'a>,
    /// The last gradient taken, by variable.
    gradient: Vec<f64>,
    /// The multipliers of a descent that ran out of work, by constraint, for the next to go on with. Else empty.
    pub prices: Vec<f64>,
    pub evaluations: u64,
    pub work: Work,
    allowance: Work,
}

impl<'a> Evaluator<'a> {
    pub fn new(problem: &'a Problem, allowance: Work, control: &'a Control<'a>) -> Self {
        Self {
            problem,
            control,
            differentiator: Differentiator::new(&problem.graph, problem.roots()),
            gradient: vec![0.0; problem.variables.len()],
            prices: Vec::new(),
            evaluations: 0,
            work: work::propagation(problem.graph.size()),
            allowance,
        }
    }

    pub fn must_stop(&self) -> bool {
        self.control.must_stop()
    }

    /// Whether to finish what is under way, and begin nothing more.
    pub fn is_spent(&self) -> bool {
        self.work > self.allowance || self.must_stop()
    }

    /// Makes this the point that the other methods speak of.
    pub fn visit(&mut self, point: &[f64]) {
        self.differentiator.evaluate(point);
        self.evaluations += 1;
        self.work += work::sweep(self.differentiator.size());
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
        let exact = |constraint: &Constraint| Constraint { tolerance: constraint.tolerance.min(EXACT), ..*constraint };
        self.problem.constraints.iter().all(|constraint| self.miss(&exact(constraint)) == 0.0)
    }

    /// The gradient of a weighted sum of nodes, by variable.
    pub fn gradient(&mut self, terms: impl IntoIterator<Item = (Node, f64)>) -> &[f64] {
        let visited = self.differentiator.gradient(terms, &mut self.gradient);
        self.work += work::sweep(visited) + self.gradient.len() as f64;
        &self.gradient
    }

    /// As [`Problem::score`], but of the point as it is: whole variables may be fractions, and may repeat.
    pub fn judge(&mut self, point: Vec<f64>) -> Candidate {
        self.visit(&point);
        let miss = self.problem.misses(self.differentiator.values()).iter().sum::<f64>() + 0.0;
        if miss > 0.0 {
            self.work += work::propagation(self.differentiator.size());
        }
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
        new.miss < old.miss * SMALLER_MISS
    }
}
