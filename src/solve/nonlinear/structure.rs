//! What the graph says about a problem before any descent: where it jumps, and what can be relaxed.

use crate::graph::{Binary, Graph, Node, Op, Unary};
use crate::solve::{Problem, Relation};

/// The first node that is random, or jumps as a continuous variable moves. Without any such variable, the objective.
pub fn obstacle(problem: &Problem) -> Option<Node> {
    let graph = &problem.graph;
    if problem.variables.iter().all(|variable| variable.whole) {
        return Some(problem.objective);
    }
    let moves = graph.dependents(|op| matches!(op, Op::Input(index) if !problem.variables[index as usize].whole));
    let cone = graph.cone(problem.roots());
    let mut felt = vec![false; graph.size()];
    problem.roots().for_each(|root| felt[root.index()] = true);
    for &node in cone.iter().rev() {
        if felt[node.index()] {
            let skipped = usize::from(guards_a_domain(graph, node));
            graph.operands(node).skip(skipped).for_each(|operand| felt[operand.index()] = true);
        }
    }
    cone.into_iter().find(|&node| match graph.op(node) {
        Op::Random(_) => true,
        _ => felt[node.index()] && moves[node.index()] && jumps(graph, node),
    })
}

/// Whether the node only turns a value into an error, or an error into a value: neither is a jump within the domain.
fn guards_a_domain(graph: &Graph, node: Node) -> bool {
    let is_error = |arm| graph.as_constant(arm).is_some_and(f64::is_nan);
    let Op::Select(condition, then, otherwise) = graph.op(node) else { return false };
    let catches = matches!(graph.op(condition), Op::Unary(Unary::IsError(_), tested) if tested == otherwise);
    catches || is_error(then) || is_error(otherwise)
}

fn jumps(graph: &Graph, node: Node) -> bool {
    match graph.op(node) {
        Op::Binary(Binary::Modulo, ..) | Op::Table(..) => true,
        Op::Select(..) => false,
        _ => graph.range(node).whole,
    }
}

/// For each variable, whether it is whole, yet the formulas mean something between its values.
pub fn relaxable(problem: &Problem) -> Vec<bool> {
    let graph = &problem.graph;
    let mut needed_whole = Vec::new();
    for node in graph.cone(problem.roots()) {
        match graph.op(node) {
            Op::Select(key, ..) | Op::Pick(key, _) | Op::Table(key, _) | Op::Rank(key, _) => needed_whole.push(key),
            Op::Binary(Binary::Power, base, exponent) if graph.range(base).low < 0.0 => needed_whole.push(exponent),
            Op::Unary(Unary::Floor, _)
            | Op::Binary(Binary::Modulo | Binary::Equal | Binary::Below | Binary::AtMost, ..)
            | Op::Opaque(..) => needed_whole.extend(graph.operands(node)),
            _ => {}
        }
    }
    let mut relaxable: Vec<bool> = problem.variables.iter().map(|x| x.whole && x.ordered).collect();
    for node in graph.cone(needed_whole) {
        if let Op::Input(index) = graph.op(node) {
            relaxable[index as usize] = false;
        }
    }
    problem.distinct.iter().flatten().for_each(|&member| relaxable[member] = false);
    relaxable
}

/// The same problem, with each constraint between a variable and a number moved into the variable's bounds.
pub fn with_limits_as_bounds(problem: &Problem) -> Problem {
    let graph = &problem.graph;
    let mut variables = problem.variables.clone();
    let mut rest = problem.clone();
    rest.constraints.retain(|constraint| {
        let (index, mut low, mut high) = match (graph.op(constraint.left), graph.op(constraint.right)) {
            (Op::Input(index), Op::Constant(bits)) => (index, f64::NEG_INFINITY, f64::from_bits(bits)),
            (Op::Constant(bits), Op::Input(index)) => (index, f64::from_bits(bits), f64::INFINITY),
            _ => return true,
        };
        if constraint.relation == Relation::Below || constraint.tolerance < 0.0 || low.is_nan() || high.is_nan() {
            return true;
        }
        if constraint.relation == Relation::Equal {
            low = if low.is_finite() { low } else { high };
            high = low;
        }
        let variable = &mut variables[index as usize];
        if variable.whole {
            (low, high) = (low.ceil(), high.floor());
        }
        (low, high) = (low.max(variable.low), high.min(variable.high));
        if low <= high {
            (variable.low, variable.high) = (low, high);
        }
        low > high
    });
    rest.restricted(variables)
}
