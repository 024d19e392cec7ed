//! Choosing the nodes that are worked out in 16-bit lanes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::{Leaves, sources};
use crate::graph::{Binary, Graph, Node, Op, Unary};

/// A change of width costs about what so many narrow operations save.
const CONVERSION_COST: usize = 2;

/// Of these nodes, those in connected stretches of small whole arithmetic that are long enough to pay their way.
pub fn narrow_nodes(graph: &Graph, nodes: &[Node], outputs: &[Node], leaves: &Leaves) -> FxHashSet<Node> {
    let able = nodes.iter().filter(|node| !leaves.contains_key(node) && can_be_narrow(graph, **node));
    let mut neighbours: FxHashMap<Node, Vec<Node>> = able.map(|&node| (node, Vec::new())).collect();
    let mut conversions: FxHashMap<Node, usize> = outputs.iter().map(|&output| (output, 1)).collect();
    let mut converted: FxHashSet<Node> = outputs.iter().copied().collect();
    for &node in nodes {
        for operand in sources(graph, leaves, node) {
            let (user, used) = (neighbours.contains_key(&node), neighbours.contains_key(&operand));
            if user && used {
                neighbours.entry(node).or_default().push(operand);
                neighbours.entry(operand).or_default().push(node);
            } else if user != used && sources(graph, leaves, operand).next().is_some() && converted.insert(operand) {
                *conversions.entry(if user { node } else { operand }).or_default() += 1;
            }
        }
    }
    let mut narrow = FxHashSet::default();
    for &first in nodes {
        let (mut stretch, mut waiting) = (Vec::new(), vec![first]);
        while let Some(node) = waiting.pop() {
            if let Some(others) = neighbours.remove(&node) {
                stretch.push(node);
                waiting.extend(others);
            }
        }
        if stretch.len() >= CONVERSION_COST * stretch.iter().filter_map(|node| conversions.get(node)).sum::<usize>() {
            narrow.extend(stretch);
        }
    }
    narrow
}

fn can_be_narrow(graph: &Graph, node: Node) -> bool {
    let fits = |node| {
        let range = graph.range(node);
        range.whole && range.errors == 0 && range.magnitude() <= f64::from(i16::MAX)
    };
    let simple = match graph.op(node) {
        Op::Binary(kind, ..) => !matches!(kind, Binary::Divide | Binary::Modulo | Binary::Power),
        op => matches!(op, Op::Select(..) | Op::Unary(Unary::Abs | Unary::Not, _)),
    };
    simple && fits(node) && graph.operands(node).all(fits)
}
