//! Seeing through short linear formulas to the one or two nodes that they are made from.

use crate::graph::linear::Step;
use crate::graph::{Graph, Node};

const MOST_STEPS: usize = 24;

/// The nodes that are not linear behind a node, ascending. A long formula is its own source.
pub fn sources(graph: &Graph, node: Node) -> Vec<Node> {
    let (mut open, mut found) = (vec![node], Vec::new());
    for _ in 0..MOST_STEPS {
        let Some(next) = open.pop() else {
            found.sort_unstable();
            found.dedup();
            return found;
        };
        match Step::of(graph, next) {
            Some(step) => open.extend(step.terms().map(|(operand, _)| operand)),
            None => found.push(next),
        }
    }
    vec![node]
}

pub fn only_source(graph: &Graph, node: Node) -> Option<Node> {
    match sources(graph, node)[..] {
        [source] => Some(source),
        _ => None,
    }
}

/// A node's value when its only source has this one. It is computed as the sheet would, so no large term hides a
/// small one.
pub fn value_given(graph: &Graph, node: Node, source: Node, value: f64) -> f64 {
    if node == source { value } else { graph.apply(graph.op(node), |x| value_given(graph, x, source, value)) }
}

/// The logical that a node depends on alone, and the node's value where that is 0 and where it is 1.
pub fn two_valued(graph: &Graph, node: Node) -> Option<(Node, [f64; 2])> {
    let logical = only_source(graph, node).filter(|&source| graph.range(source).is_logical())?;
    Some((logical, [0.0, 1.0].map(|truth| value_given(graph, node, logical, truth))))
}
