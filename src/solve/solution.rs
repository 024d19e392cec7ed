//! What is known of a problem: its best point so far, and a bound that no point beats.

use super::mip::Vertex;
use super::{Candidate, Work};
use crate::graph::Origin;
use crate::options::Method;

/// Why a method does not apply, and the formula at fault.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Obstacle {
    pub kind: ObstacleKind,
    pub origin: Origin,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ObstacleKind {
    /// Not a sum of multiples of decisions.
    NotLinear,
    /// Has no exact form in whole numbers and linear constraints.
    NotPiecewise,
    /// Branches on a value that has no limit.
    NoBound,
    TooLarge,
    /// Has a jump, or nothing continuous.
    NotSmooth,
    Random,
    /// The optimum lies on a strict comparison of continuous values, so it can only be approached.
    Strict,
    /// The solver's tolerances are too coarse for the problem's numbers.
    Precision,
    /// A proof was begun, and judged unlikely to finish.
    Unpromising,
    /// This variable is whole.
    Whole(usize),
    /// This variable is continuous or has no limit.
    Uncountable(usize),
}

impl From<ObstacleKind> for Obstacle {
    fn from(kind: ObstacleKind) -> Self {
        Self { kind, origin: 0 }
    }
}

#[derive(Debug, Clone)]
pub struct Solution {
    pub method: Method,
    /// The best feasible point, or else the nearest miss.
    pub best: Option<Candidate>,
    /// No feasible point has a lower objective. Infinite if there is none.
    pub bound: f64,
    /// The variables along which the objective falls without limit.
    pub runaway: Vec<usize>,
    /// What stands in the way of a proof.
    pub obstacle: Option<Obstacle>,
    /// Of a linear program that was solved as one piece.
    pub vertex: Option<Vertex>,
    pub evaluations: u64,
    pub work: Work,
}

impl Solution {
    pub fn new(method: Method) -> Self {
        Self {
            method,
            best: None,
            bound: f64::NEG_INFINITY,
            runaway: Vec::new(),
            obstacle: None,
            vertex: None,
            evaluations: 0,
            work: 0.0,
        }
    }

    pub fn feasible(&self) -> Option<&Candidate> {
        self.best.as_ref().filter(|best| best.is_feasible())
    }

    pub fn feasible_objective(&self) -> Option<f64> {
        self.feasible().map(|best| best.objective)
    }

    pub fn gap(&self) -> f64 {
        relative_gap(self.cutoff(), self.bound)
    }

    pub fn is_infeasible(&self) -> bool {
        self.bound == f64::INFINITY
    }

    /// Whether nothing is left to find out: it is optimal, infeasible or unbounded.
    pub fn is_proved(&self) -> bool {
        self.cutoff() <= self.bound || !self.runaway.is_empty()
    }

    /// The objective to beat: infinite until a feasible point is known.
    pub fn cutoff(&self) -> f64 {
        self.feasible_objective().unwrap_or(f64::INFINITY)
    }

    /// Takes a bound on the points that beat the best so far.
    pub fn raise_bound(&mut self, bound: f64) {
        self.bound = self.bound.max(bound.min(self.cutoff()));
    }

    /// Takes on the method of one of its groups, counted from 0, if that claims less than those before.
    pub fn merge_method(&mut self, position: usize, group: &Self) {
        if position == 0 || weakness(group.method) > weakness(self.method) {
            self.method = group.method;
        }
        self.obstacle = self.obstacle.or(group.obstacle);
    }
}

/// The less a method claims, or the more it needs for its claim, the higher.
fn weakness(method: Method) -> u8 {
    match method {
        Method::Lp => 0,
        Method::Mip => 1,
        Method::Cp | Method::Exhaustive => 2,
        Method::Nonlinear => 3,
        Method::Evolutionary => 4,
    }
}

/// From the best answer to the bound, as a share of the larger of the two. Infinite while either is missing.
pub fn relative_gap(best: f64, bound: f64) -> f64 {
    match best - bound {
        0.0 => 0.0,
        gap if gap.is_finite() => gap / best.abs().max(bound.abs()),
        _ => f64::INFINITY,
    }
}
