//! Values that follow from a single decision with few values, such as a dropdown.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Algebra, Term};
use crate::graph::{Node, Op};

const MOST_CASES: f64 = 256.0;
/// The most nodes that are worked out for each case.
const MOST_NODES: usize = 20_000;

impl Algebra {
    /// The position of that decision among its values, and what the nodes are at each position.
    pub fn by_one_decision(&self, nodes: &[Node]) -> Option<(Term<'_>, Vec<Vec<f64>>)> {
        let (decision, cone) = self.sole_decision(nodes)?;
        let range = self.term(decision).range();
        let graph = self.graph.borrow();
        let at = |step: u32| {
            let mut values = FxHashMap::default();
            for &node in &cone {
                let value = if node == decision {
                    range.low + f64::from(step)
                } else {
                    graph.apply(graph.op(node), |operand| values[&operand])
                };
                values.insert(node, value);
            }
            nodes.iter().map(|node| values[node]).collect()
        };
        let cases = (0..range.count() as u32).map(at).collect();
        drop(graph);
        Some((self.term(decision) - range.low, cases))
    }

    /// Also gives all that the nodes depend on, operands first.
    fn sole_decision(&self, nodes: &[Node]) -> Option<(Node, Vec<Node>)> {
        let graph = self.graph.borrow();
        let (mut decision, mut seen, mut open) = (None, FxHashSet::default(), nodes.to_vec());
        while let Some(node) = open.pop() {
            if !seen.insert(node) {
                continue;
            }
            match graph.op(node) {
                Op::Input(_) if decision.is_none() && graph.range(node).count() <= MOST_CASES => decision = Some(node),
                Op::Input(_) | Op::Random(_) | Op::Statistic(..) => return None,
                _ if seen.len() > MOST_NODES => return None,
                _ => open.extend(graph.operands(node)),
            }
        }
        let mut cone: Vec<Node> = seen.into_iter().collect();
        cone.sort_unstable();
        Some((decision?, cone))
    }
}
