//! Fixed charges. `IF(x>0, fee+price*x, 0)` is `price*x + fee*(x>0)`, since the amount is 0 where the charge is not
//! due. That needs no column for the `IF`, and leaves only the one switch.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::graph::linear::{Affine, Step, expand};
use crate::graph::{Binary, Graph, Node, Op, Unary};
use crate::solve::Problem;

/// Sums are followed this far, so that running totals are not quadratic.
const LONGEST_SUM: usize = 256;

struct Charge {
    /// A logical, and its value where the amount is 0.
    condition: Node,
    idle_at: bool,
    /// The formula for any other amount, and how much less than that is due when idle.
    due: Node,
    waived: f64,
}

/// `None` if there is nothing to rewrite.
pub fn separated(problem: &Problem) -> Option<Problem> {
    let graph = &problem.graph;
    let nodes = graph.cone(problem.roots()).into_iter();
    let charges: FxHashMap<Node, Charge> = nodes.filter_map(|node| Some((node, charge(graph, node)?))).collect();
    if charges.is_empty() {
        return None;
    }
    Some(problem.rewritten(|copy, node, map| {
        let charge = charges.get(&node)?;
        let is_idle = if charge.idle_at { map[&charge.condition] } else { copy.not(map[&charge.condition]) };
        let waiver = copy.with_constant(Binary::Multiply, is_idle, charge.waived);
        Some(copy.binary(Binary::Subtract, map[&charge.due], waiver))
    }))
}

fn charge(graph: &Graph, node: Node) -> Option<Charge> {
    if Step::of(graph, node).is_some() || graph.range(node).errors != 0 {
        return None;
    }
    match graph.op(node) {
        Op::Select(condition, then, otherwise) => {
            let (amount, idle_at) = zero_test(graph, condition)?;
            let (idle, due) = if idle_at { (then, otherwise) } else { (otherwise, then) };
            let idle = graph.as_constant(idle)?;
            Some(Charge { condition, idle_at, due, waived: at_zero(graph, due, amount)? - idle })
        }
        Op::Binary(Binary::Multiply, a, b) => [(a, b), (b, a)].into_iter().find_map(|(condition, due)| {
            let (amount, _) = zero_test(graph, condition).filter(|(_, idle_at)| !idle_at)?;
            Some(Charge { condition, idle_at: false, due, waived: at_zero(graph, due, amount)? })
        }),
        _ => None,
    }
}

/// An amount that is never negative, and the value of the condition at which it must be 0.
fn zero_test(graph: &Graph, condition: Node) -> Option<(Node, bool)> {
    let (kind, a, b) = match graph.op(condition) {
        Op::Unary(Unary::Not, opposite) => return zero_test(graph, opposite).map(|(amount, at)| (amount, !at)),
        Op::Binary(kind, a, b) => (kind, a, b),
        _ => return None,
    };
    let test = match (kind, graph.as_constant(a), graph.as_constant(b)) {
        (Binary::Below, Some(0.0), _) => (b, false),
        (Binary::AtMost, Some(1.0), _) if graph.range(b).whole => (b, false),
        (Binary::Equal | Binary::AtMost, _, Some(0.0)) => (a, true),
        (Binary::Below, _, Some(1.0)) if graph.range(a).whole => (a, true),
        _ => return None,
    };
    (graph.range(test.0).low == 0.0).then_some(test)
}

/// The value of a sum where the amount is 0, if that settles it.
fn at_zero(graph: &Graph, sum: Node, amount: Node) -> Option<f64> {
    let whole = short_sum(graph, sum, Some(amount));
    if whole.terms.iter().all(|&(term, _)| term == amount) {
        return Some(whole.constant);
    }
    let parts = short_sum(graph, amount, None);
    let are_all_zero =
        parts.constant == 0.0 && parts.terms.iter().all(|&(part, weight)| weight > 0.0 && graph.range(part).low == 0.0);
    let is_zero = |term: Node| term == amount || parts.terms.binary_search_by_key(&term, |&(part, _)| part).is_ok();
    (are_all_zero && whole.terms.iter().all(|&(term, _)| is_zero(term))).then_some(whole.constant)
}

fn short_sum(graph: &Graph, node: Node, kept: Option<Node>) -> Affine<Node> {
    let steps = Cell::new(0);
    expand(graph, [(node, 1.0)], |part| {
        steps.set(steps.get() + 1);
        Some(part) == kept || steps.get() > LONGEST_SUM
    })
}
