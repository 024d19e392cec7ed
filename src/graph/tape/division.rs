//! Taking out of the trials whatever does not depend on both inputs and chance.

use super::plan::{Leaf, Leaves};
use crate::graph::{Binary, Graph, Node, NodeMap, Op};

/// A slow operation on a draw with at most this many values is worked out for each of them before the trials.
const MOST_OUTCOMES: f64 = 16.0;

pub struct Division {
    /// The graph, with some more nodes.
    pub graph: Graph,
    /// Where a trial finds the nodes that it does not work out.
    pub leaves: Leaves,
    /// The same in every trial.
    pub certain: Vec<Node>,
    /// The same for every candidate.
    pub drawn: Vec<Node>,
}

impl Division {
    pub fn of(graph: &Graph, sampled: &[Node]) -> Self {
        let random = graph.dependents(|op| matches!(op, Op::Random(_)));
        let decided = graph.dependents(|op| matches!(op, Op::Input(_)));
        let mut division =
            Self { graph: graph.clone(), leaves: Leaves::default(), certain: Vec::new(), drawn: Vec::new() };
        let mut used = sampled.to_vec();
        for node in graph.cone(sampled.iter().copied()).into_iter().filter(|x| random[x.index()] && decided[x.index()])
        {
            let is_slow = matches!(graph.op(node), Op::Binary(Binary::Power, ..) | Op::Opaque(..));
            let is_few = |draw: Node| graph.range(draw).errors == 0 && graph.range(draw).count() <= MOST_OUTCOMES;
            match graph.operands(node).filter(|operand| random[operand.index()]).collect::<Vec<_>>()[..] {
                [draw] if is_slow && !decided[draw.index()] && is_few(draw) => division.enumerate(graph, node, draw),
                _ => used.extend(graph.operands(node)),
            }
        }
        for node in used {
            let (list, leaf): (_, fn(usize) -> Leaf) = match (random[node.index()], decided[node.index()]) {
                (false, true) => (&mut division.certain, Leaf::Earlier),
                (true, false) => (&mut division.drawn, Leaf::Draw),
                _ => continue,
            };
            division.leaves.entry(node).or_insert_with(|| {
                list.push(node);
                leaf(list.len() - 1)
            });
        }
        division
    }

    /// Makes the node a choice among its values for each outcome of its one random operand.
    fn enumerate(&mut self, graph: &Graph, node: Node, draw: Node) {
        let range = graph.range(draw);
        let outcome = self.graph.with_constant(Binary::Subtract, draw, range.low);
        self.leaves.insert(node, Leaf::EarlierByDraw(self.drawn.len()));
        self.drawn.push(self.graph.with_constant(Binary::Add, outcome, self.certain.len() as f64));
        let mut operands: NodeMap = graph.operands(node).map(|operand| (operand, operand)).collect();
        for outcome in 0..range.count() as u32 {
            operands.insert(draw, self.graph.constant(range.low + f64::from(outcome)));
            self.certain.push(self.graph.import(graph, node, &operands));
        }
    }
}
