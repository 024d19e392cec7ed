//! Narrowing the variables' bounds to what the constraints allow.

mod propagate;

pub use propagate::Propagator;

use super::tolerance::ROUNDING;
use super::{Problem, Relation, Variable};
use crate::graph::Op;

/// A continuous bound that was worked out is kept this far outside the constraint behind it, so that solvers land on
/// the constraint and not on the bound.
const CLEARANCE: f64 = 1e-6;
/// Products of bounds beyond this would overflow.
const LARGEST_BOUND: f64 = 1e100;
const ROUNDS: usize = 12;

/// No feasible point is left.
pub struct Empty;

/// The same problem within the narrowest bounds that propagation finds.
pub fn presolved(problem: &Problem) -> Result<Problem, Empty> {
    let mut variables = stated_bounds(problem)?;
    Propagator::new(problem).narrow(&mut variables, f64::INFINITY, ROUNDS)?;
    let mut narrow = problem.restricted(variables);
    narrow.tighten_discrete_constraints();
    Ok(narrow)
}

/// The variables within their constraints against a constant. These bounds need no clearance.
pub fn stated_bounds(problem: &Problem) -> Result<Vec<Variable>, Empty> {
    let (graph, mut variables) = (&problem.graph, problem.variables.clone());
    for constraint in problem.constraints.iter().filter(|constraint| !constraint.is_loosened()) {
        for (side, other, is_left) in
            [(constraint.left, constraint.right, true), (constraint.right, constraint.left, false)]
        {
            let (Op::Input(index), Some(limit)) = (graph.op(side), graph.as_constant(other)) else { continue };
            let variable = &mut variables[index as usize];
            let slack = (ROUNDING * limit.abs()).min(0.5);
            if is_left || constraint.relation == Relation::Equal {
                variable.high =
                    variable.high.min(if variable.whole { (limit + slack).floor() } else { limit.max(variable.low) });
            }
            if !is_left || constraint.relation == Relation::Equal {
                variable.low =
                    variable.low.max(if variable.whole { (limit - slack).ceil() } else { limit.min(variable.high) });
            }
        }
    }
    if variables.iter().any(|variable| variable.low > variable.high) { Err(Empty) } else { Ok(variables) }
}

/// Moves a variable's bounds inwards to limits that were worked out, and says whether that gained much.
pub fn tighten(variable: &mut Variable, low: f64, high: f64) -> bool {
    let before = *variable;
    let unit = f64::from(variable.whole);
    let room = |bound: f64| CLEARANCE * bound.abs().max(unit);
    let (low, high) = (low - room(low), high + room(high));
    if low > -LARGEST_BOUND {
        variable.low = variable.low.max(if variable.whole { low.ceil() } else { low });
    }
    if high < LARGEST_BOUND {
        variable.high = variable.high.min(if variable.whole { high.floor() } else { high });
    }
    let gained = |was: f64, now: f64| {
        was != now && (was - now).abs() > 0.01 * (variable.high - variable.low).min(now.abs().max(unit))
    };
    gained(before.low, variable.low) || gained(before.high, variable.high)
}
