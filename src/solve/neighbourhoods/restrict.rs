//! The problem that is left when only some decisions of a point may change.

use crate::graph::{Binary, Node, Op};
use crate::solve::{Owner, Problem, Relation, Variable};

/// The decisions that are set free.
pub struct Freedom {
    /// For each variable.
    pub is_free: Vec<bool>,
    /// How far the whole numbers among them may move.
    pub reach: f64,
}

impl Freedom {
    pub fn none(variables: usize) -> Self {
        Self { is_free: vec![false; variables], reach: 0.0 }
    }
}

/// What becomes of the decisions that are not set free.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rest {
    Fixed,
    /// The continuous ones may still change, as far as they stay on the same side of every comparison.
    AmountsFree,
}

fn comparison(problem: &Problem, node: Node) -> Option<(Binary, Node, Node)> {
    match problem.graph.op(node) {
        Op::Binary(kind, a, b) if kind.is_comparison() => Some((kind, a, b)),
        _ => None,
    }
}

impl Rest {
    /// The variables that it makes a difference to set free.
    pub fn choices(self, problem: &Problem) -> Vec<usize> {
        let graph = &problem.graph;
        let mut is_choice: Vec<bool> = problem.variables.iter().map(|v| v.whole || self == Self::Fixed).collect();
        let comparisons = graph.cone(problem.roots()).into_iter().filter(|&node| comparison(problem, node).is_some());
        for node in graph.cone(comparisons) {
            if let Op::Input(index) = graph.op(node) {
                is_choice[index as usize] = true;
            }
        }
        let can_move = |index: usize| problem.variables[index].low < problem.variables[index].high;
        (0..is_choice.len()).filter(|&index| is_choice[index] && can_move(index)).collect()
    }
}

/// Strict comparisons that are kept are closed, so its points must be scored again by the whole problem.
pub fn restricted(problem: &Problem, point: &[f64], freedom: &Freedom, rest: Rest) -> Problem {
    let is_free = &freedom.is_free;
    let narrowed = |(index, variable): (usize, &Variable)| {
        let start = point[index];
        let may_move = is_free[index] || (rest == Rest::AmountsFree && !variable.whole);
        if !may_move {
            return Variable { low: start, high: start, start, ..*variable };
        }
        let reach = if variable.whole && variable.ordered { freedom.reach } else { f64::INFINITY };
        Variable { low: variable.low.max(start - reach), high: variable.high.min(start + reach), start, ..*variable }
    };
    let variables = problem.variables.iter().enumerate().map(narrowed).collect();
    match rest {
        Rest::Fixed => problem.restricted(variables),
        Rest::AmountsFree => with_branches_kept(problem, point, is_free).restricted(variables),
    }
}

/// Each comparison of amounts that no free variable reaches becomes its present truth, and a constraint to keep it so.
fn with_branches_kept(problem: &Problem, point: &[f64], is_free: &[bool]) -> Problem {
    let graph = &problem.graph;
    let values = graph.evaluate(point, problem.sampling);
    let is_open = graph.dependents(|op| matches!(op, Op::Input(index) if is_free[index as usize]));
    let has_amount = graph.dependents(|op| matches!(op, Op::Input(index) if !problem.variables[index as usize].whole));
    let mut kept = Vec::new();
    let mut part = problem.rewritten(|copy, node, map| {
        let (kind, a, b) = comparison(problem, node)?;
        let truth = values[node.index()];
        if is_open[node.index()] || !has_amount[node.index()] || truth.is_nan() {
            return None;
        }
        match (kind, truth == 1.0) {
            (Binary::Equal, true) => kept.push((map[&a], Relation::Equal, map[&b])),
            (Binary::Equal, false) => {}
            (_, true) => kept.push((map[&a], Relation::AtMost, map[&b])),
            (_, false) => kept.push((map[&b], Relation::AtMost, map[&a])),
        }
        Some(copy.constant(truth))
    });
    for (left, relation, right) in kept {
        part.constrain(left, relation, right, false, Owner::Internal);
    }
    part
}
