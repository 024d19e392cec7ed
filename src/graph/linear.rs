//! Reading sums and constant multiples off the graph.

use std::collections::BTreeMap;

use super::{Binary, Graph, Node, Op, Unary, op};

/// A constant plus multiples of some things, each named once.
#[derive(Debug, Clone, PartialEq)]
pub struct Affine<T = usize> {
    pub terms: Vec<(T, f64)>,
    pub constant: f64,
}

/// A node that is linear in its operands: a constant and up to two weighted operands.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub constant: f64,
    terms: [Option<(Node, f64)>; 2],
}

impl Step {
    pub fn of(graph: &Graph, node: Node) -> Option<Self> {
        let number = |node| graph.as_constant(node).filter(|value| !value.is_nan());
        let (constant, terms) = match graph.op(node) {
            Op::Constant(_) => (number(node)?, [None, None]),
            Op::Unary(Unary::Not, x) => (1.0, [Some((x, -1.0)), None]),
            Op::Binary(Binary::Add, a, b) => (0.0, [Some((a, 1.0)), Some((b, 1.0))]),
            Op::Binary(Binary::Subtract, a, b) => (0.0, [Some((a, 1.0)), Some((b, -1.0))]),
            Op::Binary(Binary::Multiply, a, b) => (0.0, [Some((a, number(b)?)), None]),
            Op::Binary(Binary::Divide, a, b) => (0.0, [Some((a, 1.0 / number(b).filter(|&b| b != 0.0)?)), None]),
            Op::Select(condition, a, b) => (number(b)?, [Some((condition, number(a)? - number(b)?)), None]),
            _ => return None,
        };
        Some(Self { constant, terms })
    }

    pub fn terms(self) -> impl Iterator<Item = (Node, f64)> {
        self.terms.into_iter().flatten()
    }
}

/// Multiplies out a weighted sum of nodes, down to those that are not linear or that `keep` says to leave.
/// Each node is visited once, however often it is shared.
pub fn expand(graph: &Graph, sum: impl IntoIterator<Item = (Node, f64)>, keep: impl Fn(Node) -> bool) -> Affine<Node> {
    let mut open = BTreeMap::new();
    let add = |open: &mut BTreeMap<Node, f64>, node, weight| {
        open.entry(node).and_modify(|sum| *sum = op::add(*sum, weight)).or_insert(weight);
    };
    sum.into_iter().for_each(|(node, weight)| add(&mut open, node, weight));
    let mut form = Affine { terms: Vec::new(), constant: 0.0 };
    while let Some((node, weight)) = open.pop_last() {
        match Step::of(graph, node).filter(|_| !keep(node)) {
            _ if weight == 0.0 => {}
            Some(step) => {
                form.constant = op::add(form.constant, weight * step.constant);
                step.terms().for_each(|(operand, factor)| add(&mut open, operand, weight * factor));
            }
            None => form.terms.push((node, weight)),
        }
    }
    form.terms.reverse();
    form
}
