//! A limit on a `MAX` or `MIN` as a limit on each of its operands. The worst one alone is a plateau: it hides how many
//! others are over the limit too, and which of them are linear and can be repaired.

use crate::graph::{Binary, Node, Op};
use crate::solve::chains::Chains;
use crate::solve::{Constraint, Problem, Relation};

/// Each constraint costs work for every candidate.
const MOST_ADDED: usize = 4096;

/// A problem with the same feasible points. `None` if nothing can be split.
pub fn split_extremes(problem: &Problem) -> Option<Problem> {
    let graph = &problem.graph;
    let is = |kind: Binary, node: Node| matches!(graph.op(node), Op::Binary(own, ..) if own == kind);
    let can_split =
        |c: &Constraint| c.relation != Relation::Equal && (is(Binary::Max, c.left) || is(Binary::Min, c.right));
    if !problem.constraints.iter().any(can_split) {
        return None;
    }
    let chains = Chains::new(problem, &graph.cone(problem.roots()));
    let mut open: Vec<Constraint> = problem.constraints.iter().rev().copied().collect();
    let (mut constraints, mut added) = (Vec::new(), 0);
    while let Some(whole) = open.pop() {
        let mut parts: Vec<Constraint> = if !can_split(&whole) || added >= MOST_ADDED {
            Vec::new()
        } else if is(Binary::Max, whole.left) {
            chains.operands(whole.left).into_iter().map(|left| Constraint { left, ..whole }).collect()
        } else {
            chains.operands(whole.right).into_iter().map(|right| Constraint { right, ..whole }).collect()
        };
        added += parts.len();
        if parts.is_empty() || added > MOST_ADDED {
            constraints.push(whole);
        } else {
            parts.reverse();
            open.extend(parts);
        }
    }
    Some(Problem { constraints, ..problem.clone() })
}
