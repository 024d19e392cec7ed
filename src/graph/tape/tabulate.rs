//! Finding the costly parts of a graph that depend on one whole node alone.

use std::collections::BTreeMap;
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::memo::{self, Memo};
use super::plan::{self, Leaf, Leaves, cost_of};
use super::routine::Routine;
use crate::graph::{Binary, Graph, Node, NodeMap, Op, OpaqueId, Range, TableId, Unary};

/// The entries that all caches of a routine may hold together.
const MOST_ENTRIES: usize = 1 << 20;
/// Below this cost, working a node out is about as quick as recalling it.
const WORTHWHILE: usize = 4 * memo::COST;

/// The nodes that depend on one key alone and that the rest of the graph uses.
struct Part {
    key: Node,
    results: Vec<Node>,
    /// All that the results need after the key, operands first.
    body: Vec<Node>,
}

/// Parts that list the same tokens are the same function.
#[derive(PartialEq, Eq, Hash)]
enum Token {
    Constant(u64),
    Unary(Unary),
    Binary(Binary),
    Table(TableId),
    Opaque(OpaqueId),
    /// A node met for the first time, and how many operands it has.
    Start(Discriminant<Op>, usize),
    /// A node met before.
    Position(usize),
}

/// Makes a leaf of each node that is worth remembering, and returns the memos that those refer to.
pub fn memos(graph: &Graph, outputs: &[Node], leaves: &mut Leaves) -> Vec<Arc<Memo>> {
    let mut shapes: FxHashMap<Vec<Token>, usize> = FxHashMap::default();
    let mut functions: Vec<(Part, Range)> = Vec::new();
    for part in parts(graph, outputs, leaves) {
        let memo = *shapes.entry(part.shape(graph)).or_insert(functions.len());
        for (column, &result) in part.results.iter().enumerate() {
            leaves.insert(result, Leaf::Remembered { memo, column, key: part.key });
        }
        let keys = graph.range(part.key);
        match functions.get_mut(memo) {
            Some((_, range)) => *range = range.union(keys),
            None => functions.push((part, keys)),
        }
    }
    let most_rows = MOST_ENTRIES / functions.iter().map(|(part, _)| part.results.len()).sum::<usize>().max(1);
    functions.iter().map(|(part, keys)| Arc::new(part.memo(graph, *keys, most_rows))).collect()
}

fn parts(graph: &Graph, outputs: &[Node], leaves: &Leaves) -> Vec<Part> {
    let nodes = plan::needed(graph, outputs, leaves).0;
    let keys = keys(graph, &nodes, leaves);
    // Shared operands count once per use here, so this only rules nodes out.
    let mut costs: FxHashMap<Node, usize> = FxHashMap::default();
    let mut used_outside: FxHashSet<Node> = outputs.iter().copied().collect();
    for &node in nodes.iter().filter(|node| !leaves.contains_key(node)) {
        if keys.contains_key(&node) {
            let operands = graph.operands(node).filter_map(|operand| costs.get(&operand).copied());
            costs.insert(node, operands.fold(cost_of(graph, graph.op(node)), usize::saturating_add));
        } else {
            used_outside.extend(graph.operands(node));
        }
    }
    let mut results: BTreeMap<Node, Vec<Node>> = BTreeMap::new();
    for node in nodes.into_iter().filter(|node| used_outside.contains(node) && costs.get(node) > Some(&WORTHWHILE)) {
        results.entry(keys[&node]).or_default().push(node);
    }
    let parts = results.into_iter().map(|(key, results)| {
        let mut body = plan::needed(graph, &results, &Leaves::from_iter([(key, Leaf::Earlier(0))])).0;
        body.retain(|&node| node != key);
        Part { key, results, body }
    });
    let cost = |part: &Part| part.body.iter().map(|&node| cost_of(graph, graph.op(node))).sum::<usize>();
    parts.filter(|part| cost(part) > WORTHWHILE * part.results.len()).collect()
}

/// For each node that has one, a whole node through which everything that varies reaches it.
fn keys(graph: &Graph, nodes: &[Node], leaves: &Leaves) -> NodeMap {
    let mut keys = NodeMap::default();
    for &node in nodes.iter().filter(|node| !leaves.contains_key(node)) {
        let mut varying = graph.operands(node).filter(|&operand| graph.as_constant(operand).is_none());
        let Some(first) = varying.next() else { continue };
        let key_of = |operand| keys.get(&operand).copied().or(graph.range(operand).whole.then_some(operand));
        if let Some(key) = key_of(first).filter(|&key| varying.all(|operand| key_of(operand) == Some(key))) {
            keys.insert(node, key);
        }
    }
    keys
}

impl Part {
    fn shape(&self, graph: &Graph) -> Vec<Token> {
        // Numbered in the order that they are met, which does not depend on when the graph first made them.
        let mut positions = FxHashMap::from_iter([(self.key, 0)]);
        let (mut tokens, mut waiting) = (Vec::new(), self.results.clone());
        while let Some(node) = waiting.pop() {
            if let Some(&position) = positions.get(&node) {
                tokens.push(Token::Position(position));
                continue;
            }
            positions.insert(node, positions.len());
            tokens.push(Token::Start(discriminant(&graph.op(node)), graph.operands(node).count()));
            tokens.extend(match graph.op(node) {
                Op::Constant(bits) => Some(Token::Constant(bits)),
                Op::Unary(kind, _) => Some(Token::Unary(kind)),
                Op::Binary(kind, ..) => Some(Token::Binary(kind)),
                Op::Table(_, table) | Op::Rank(_, table) => Some(Token::Table(table)),
                Op::Opaque(function, _) => Some(Token::Opaque(function)),
                _ => None,
            });
            waiting.extend(graph.operands(node));
        }
        tokens
    }

    fn memo(&self, graph: &Graph, keys: Range, most_rows: usize) -> Memo {
        let mut copy = Graph::default();
        let mut map = NodeMap::from_iter([(self.key, copy.input(0, keys))]);
        for &node in &self.body {
            let new = copy.import(graph, node, &map);
            map.insert(node, new);
        }
        let outputs: Vec<Node> = self.results.iter().map(|result| map[result]).collect();
        let all = copy.cone(outputs.iter().copied()).into_iter().collect();
        let routine = Routine::without_memos(&copy, &outputs, &all, &Leaves::default());
        Memo::new(routine, outputs.len(), keys, most_rows)
    }
}
