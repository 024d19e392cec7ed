//! What one more unit of each limit is worth.

use super::{Case, SideBudget};
use crate::graph::{Binary, op};
use crate::model::Sign;
use crate::options::Method;
use crate::outcome::{Span, Worth};
use crate::solve::{Owner, Problem, Relation, Solution, sensitivity};

#[derive(Default)]
pub struct Worths {
    /// One per constraint of the model.
    pub limits: Vec<Option<Worth>>,
    /// For a linear program, one per decision: its reduced cost, and its coefficient with the span of that.
    pub decisions: Vec<(f64, Option<(f64, Span)>)>,
    /// Whether no other answer is as good, where the prices tell.
    pub is_unique: Option<bool>,
}

/// A constraint of the model that is one row of the problem.
pub struct Limit {
    /// Its position among the problem's constraints.
    pub row: usize,
    /// 1 if the limit is that row's right side, -1 if its left.
    pub side: f64,
    pub value: Option<f64>,
}

impl Case<'_> {
    /// Whether the limit is the side on the left, as in `9 <= B4`.
    pub fn has_limit_on_left(&self, constraint: usize) -> bool {
        let is_constant = |side| self.problem.graph.as_constant(side).is_some();
        self.sides(constraint).is_some_and(|(left, _, right)| is_constant(left) && !is_constant(right))
    }

    /// One per constraint of the model.
    pub fn limits(&self) -> Vec<Option<Limit>> {
        let mut rows = vec![None; self.tests.len()];
        for (row, constraint) in self.problem.constraints.iter().enumerate() {
            if let Owner::Constraint(position) = constraint.owner {
                rows[position] = Some(row);
            }
        }
        let limit = |(constraint, row): (usize, Option<usize>)| {
            let (left, _, right) = self.sides(constraint).filter(|(_, sign, _)| *sign != Sign::NotEqual)?;
            let (limit, amount) = if self.has_limit_on_left(constraint) { (left, right) } else { (right, left) };
            // A side that held a margin has been replaced.
            let side = match self.problem.constraints[row?] {
                own if own.right == limit || own.left == amount => 1.0,
                own if own.left == limit || own.right == amount => -1.0,
                _ => return None,
            };
            Some(Limit { row: row?, side, value: self.problem.graph.as_constant(limit) })
        };
        rows.into_iter().enumerate().map(limit).collect()
    }
}

pub fn worths(case: &Case, plain: &Solution, budget: &mut SideBudget) -> Worths {
    let is_about_target = case.sense() != 0.0 && case.model.is_judged_by_its_target();
    let Some(best) = plain.feasible().filter(|_| is_about_target && !case.problem.is_puzzle()) else {
        return Worths::default();
    };
    if plain.method == Method::Lp
        && let Some(found) = by_duality(case, plain)
    {
        return found;
    }
    if !plain.is_proved() && plain.method != Method::Nonlinear {
        return Worths::default();
    }
    let resolve = |limit: Option<Limit>| {
        let limit = limit
            .filter(|limit| case.problem.constraints[limit.row].relation != Relation::Equal && budget.has_room())?;
        let solution = budget
            .solve(&loosened(&case.problem, limit.row))
            .filter(|solution| solution.is_proved() || !plain.is_proved())?;
        let objective = solution.feasible_objective().filter(|_| solution.runaway.is_empty());
        let change = objective.map(|objective| op::subtract(objective, best.objective).min(0.0) * case.sense() + 0.0);
        Some(Worth::Resolved { step: limit.side, change })
    };
    Worths { limits: case.limits().into_iter().map(resolve).collect(), ..Worths::default() }
}

fn loosened(problem: &Problem, row: usize) -> Problem {
    let mut loose = problem.clone();
    loose.constraints[row].right = loose.graph.with_constant(Binary::Add, problem.constraints[row].right, 1.0);
    loose
}

fn by_duality(case: &Case, plain: &Solution) -> Option<Worths> {
    let (point, vertex) = (&plain.feasible()?.point, plain.vertex.as_ref());
    let (found, sense) = (sensitivity(&case.problem, point, vertex, &case.remaining_or_a_moment())?, case.sense());
    let span = |centre: f64, scale: f64, shifts: [f64; 2]| {
        let [a, b] = shifts.map(|shift| op::add(centre, scale * shift));
        Span { low: a.min(b), high: a.max(b) }
    };
    let price = |limit: Limit| {
        let (price, shifts) = found.prices[limit.row];
        let valid = limit.value.zip(shifts).map(|(value, shifts)| span(value, limit.side, shifts));
        Worth::ShadowPrice { price: price * limit.side * sense + 0.0, valid }
    };
    let decision = |(cost, &(coefficient, shifts)): (&f64, &(f64, Option<[f64; 2]>))| {
        let coefficient = coefficient * sense + 0.0;
        (cost * sense + 0.0, shifts.map(|shifts| (coefficient, span(coefficient, sense, shifts))))
    };
    Some(Worths {
        limits: case.limits().into_iter().map(|limit| limit.map(price)).collect(),
        decisions: found.reduced_costs.iter().zip(&found.coefficients).map(decision).collect(),
        // A later goal may break the tie.
        is_unique: found.is_unique.filter(|_| case.stages.len() <= 1),
    })
}
