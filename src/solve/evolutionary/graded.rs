//! How far a logical condition is from holding, so that the search has a slope where the sheet has only TRUE and FALSE.

use rustc_hash::FxHashMap;

use crate::graph::{Binary, Graph, Node, Op, Unary};
use crate::solve::{Constraint, Relation};

/// A logical node, and the truth wanted of it.
type Demand = (Node, bool);

/// Adds nodes for distances, each of which is 0 when its demand is met.
#[derive(Default)]
pub struct Grader {
    distances: FxHashMap<Demand, Node>,
}

impl Grader {
    /// The distance for a constraint that asks a logical node to be true or false, if it says more than the node does.
    pub fn grade(&mut self, graph: &mut Graph, constraint: &Constraint) -> Option<Node> {
        let wanted = graph.as_constant(constraint.right).filter(|&wanted| wanted == 0.0 || wanted == 1.0)?;
        let demand = (constraint.left, wanted == 1.0);
        let has_structure = !alternatives(graph, demand).is_empty() || comparison(graph, demand.0).is_some();
        if constraint.relation != Relation::Equal || !graph.range(demand.0).is_logical() || !has_structure {
            return None;
        }
        let mut waiting = vec![demand];
        while let Some(&next) = waiting.last() {
            let (ways, height) = (alternatives(graph, next), waiting.len());
            waiting.extend(ways.iter().flatten().filter(|part| !self.distances.contains_key(part)));
            if waiting.len() == height {
                let sums: Vec<Node> = ways.iter().map(|way| graph.sum(way.iter().map(|x| self.distances[x]))).collect();
                let nearest = sums.into_iter().reduce(|a, b| graph.binary(Binary::Min, a, b));
                self.distances.insert(next, nearest.unwrap_or_else(|| simple_distance(graph, next)));
                waiting.pop();
            }
        }
        self.distances.get(&demand).copied()
    }
}

/// The ways to meet a demand, each a list of smaller demands. None for a node that is not made of logicals.
fn alternatives(graph: &Graph, (node, truth): Demand) -> Vec<Vec<Demand>> {
    match (graph.op(node), truth) {
        (Op::Unary(Unary::Not, x), _) => vec![vec![(x, !truth)]],
        (Op::Binary(Binary::And, a, b), true) | (Op::Binary(Binary::Or, a, b), false) => {
            vec![vec![(a, truth), (b, truth)]]
        }
        (Op::Binary(Binary::And | Binary::Or, a, b), _) => vec![vec![(a, truth)], vec![(b, truth)]],
        (Op::Select(condition, a, b), _) if graph.range(a).is_logical() && graph.range(b).is_logical() => {
            let arms = [(true, a), (false, b)].into_iter();
            let possible = arms.filter(|&(_, arm)| graph.range(arm).contains(f64::from(truth)));
            possible.map(|(taken, arm)| vec![(condition, taken), (arm, truth)]).collect()
        }
        _ => Vec::new(),
    }
}

fn comparison(graph: &Graph, node: Node) -> Option<(Binary, Node, Node)> {
    match graph.op(node) {
        Op::Binary(kind, a, b) if kind.is_comparison() => Some((kind, a, b)),
        _ => None,
    }
}

/// 1 for an unmet demand, plus how far apart the sides of a comparison are.
fn simple_distance(graph: &mut Graph, (node, truth): Demand) -> Node {
    let unmet = if truth { graph.not(node) } else { node };
    let Some((_, a, b)) = comparison(graph, node) else { return unmet };
    let difference = graph.binary(Binary::Subtract, a, b);
    let gap = graph.unary(Unary::Abs, difference);
    let range = graph.range(gap);
    let sizes = [range.high, graph.range(a).magnitude(), graph.range(b).magnitude()];
    let size = sizes.into_iter().filter(|size| size.is_normal()).reduce(f64::min).unwrap_or(1.0);
    let least = if range.whole { 1.0 } else { 0.01 * size };
    let distance = graph.with_constant(Binary::Add, gap, least);
    graph.binary(Binary::Multiply, unmet, distance)
}
