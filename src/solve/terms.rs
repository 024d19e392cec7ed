//! The size of the terms that make up a value. Rounding is a share of that, however small the value itself is.

use crate::graph::{Binary, Graph, Node, Op, Unary};

/// For each node, by index, the largest term that went into it, in the node's own units. Takes every node's value.
pub fn largest_terms(graph: &Graph, roots: impl IntoIterator<Item = Node>, values: &[f64]) -> Vec<f64> {
    let mut largest = vec![0.0; graph.size()];
    let mut is_needed = vec![false; graph.size()];
    let mut open: Vec<Node> = roots.into_iter().collect();
    let mut nodes = Vec::new();
    while let Some(node) = open.pop() {
        if !std::mem::replace(&mut is_needed[node.index()], true) {
            nodes.push(node);
            open.extend(graph.operands(node));
        }
    }
    nodes.sort_unstable();
    for node in nodes {
        let value = |operand: Node| values[operand.index()];
        let term = |operand: Node| -> f64 { largest[operand.index()] };
        let own = value(node).abs();
        // Whole numbers are not rounded, as long as a double can count them.
        let is_exact = graph.range(node).whole && graph.operands(node).all(|x| term(x) < LARGEST_EXACT);
        let inherited = match graph.op(node) {
            _ if is_exact => 0.0,
            Op::Unary(Unary::Abs, x) => term(x),
            Op::Binary(Binary::Add | Binary::Subtract, a, b) => term(a).max(term(b)),
            Op::Binary(Binary::Multiply, a, b) => (term(a) * value(b).abs()).max(value(a).abs() * term(b)),
            Op::Binary(Binary::Divide, a, b) => term(a) / value(b).abs(),
            Op::Binary(Binary::Min | Binary::Max, a, b) => term(if value(node) == value(a) { a } else { b }),
            Op::Select(condition, then, otherwise) => term(if value(condition) == 0.0 { otherwise } else { then }),
            _ => 0.0,
        };
        largest[node.index()] = if inherited.is_finite() { inherited.max(own) } else { own };
    }
    largest
}

const LARGEST_EXACT: f64 = 9e15;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::{Range, Sampling};

    #[test]
    fn cancelled_terms_count_but_unused_and_whole_ones_do_not() {
        let mut graph = Graph::default();
        let amount = graph.input(0, Range::NUMBER);
        let switch = graph.input(1, Range::LOGICAL);
        let left_over = graph.with_constant(Binary::Subtract, amount, 500.0);
        let priced = graph.with_constant(Binary::Multiply, left_over, 3.0);
        let capped = graph.with_constant(Binary::Min, amount, 1e30);
        let off = graph.with_constant(Binary::Subtract, switch, 1.0);
        let big_m = graph.with_constant(Binary::Multiply, off, 1e9 + 0.5);
        let roots = [priced, capped, big_m];
        let largest = largest_terms(&graph, roots, &graph.evaluate(&[500.0, 1.0], Sampling::default()));
        assert_eq!(roots.map(|node| largest[node.index()]), [1500.0, 500.0, 0.0]);
    }
}
