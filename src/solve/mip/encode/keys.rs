//! Which whole numbers serve as keys, and what is read off each. All that read a key share its one-hot vector.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pairs::PairIndex;
use crate::graph::{Binary, Graph, Node, Op, op};
use crate::solve::analysis::{only_source, value_given};
use crate::solve::{Constraint, Problem};

/// Up to here a double counts in ones.
const LARGEST_KEY: f64 = 1e15;

#[derive(Default)]
pub struct Key {
    /// Tables, and comparisons with a constant.
    pub readers: Vec<Node>,
    /// Whether something tells every value from its neighbours.
    pub is_fine: bool,
    tables: usize,
    equalities: usize,
}

#[derive(Default)]
pub struct Keys {
    keys: FxHashMap<Node, Key>,
    by_reader: FxHashMap<Node, Node>,
    /// The tables that each pair of keys indexes.
    pub pair_readers: FxHashMap<[Node; 2], Vec<Node>>,
    /// By such a table, the constraints that depend on nothing else.
    pub limits: FxHashMap<Node, Vec<Constraint>>,
    /// The group of each variable that must differ from others.
    pub groups: FxHashMap<Node, usize>,
}

/// The whole number that an index is a linear function of.
pub fn key_of(graph: &Graph, index: Node) -> Node {
    only_source(graph, index).filter(|&source| graph.range(source).count().is_finite()).unwrap_or(index)
}

/// The side of a comparison that varies, and the constant.
fn against_constant(graph: &Graph, node: Node) -> Option<(Node, f64)> {
    match graph.op(node) {
        Op::Binary(kind, a, b) if kind.is_comparison() => match (graph.as_constant(a), graph.as_constant(b)) {
            (None, Some(limit)) => Some((a, limit)),
            (Some(limit), None) => Some((b, limit)),
            _ => None,
        },
        _ => None,
    }
}

impl Keys {
    /// `fine` are further keys whose values must all be told apart.
    pub fn survey(problem: &Problem, cone: &[Node], groups: &[Vec<Node>], fine: impl Iterator<Item = Node>) -> Self {
        let graph = &problem.graph;
        let mut survey = Self::default();
        let mut pair_tables = FxHashSet::default();
        for &node in cone {
            match graph.op(node) {
                Op::Table(index, _) if let Some(PairIndex { keys, .. }) = PairIndex::of(graph, index) => {
                    keys.iter().for_each(|&key| survey.key(key).is_fine = true);
                    survey.pair_readers.entry(keys).or_default().push(node);
                    pair_tables.insert(node);
                }
                Op::Table(index, _) => survey.note(key_of(graph, index), node).tables += 1,
                Op::Pick(index, _) => survey.key(key_of(graph, index)).is_fine = true,
                Op::Rank(..) => survey.key(node).is_fine = true,
                Op::Binary(kind, ..) if let Some((side, _)) = against_constant(graph, node) => {
                    let key = key_of(graph, side);
                    if graph.range(key).whole && graph.range(key).magnitude() < LARGEST_KEY {
                        survey.note(key, node).equalities += usize::from(kind == Binary::Equal);
                    }
                }
                _ => {}
            }
        }
        fine.for_each(|key| survey.key(key).is_fine = true);
        for (group, members) in groups.iter().enumerate() {
            for &member in members {
                survey.key(member).is_fine = true;
                survey.groups.insert(member, group);
            }
        }
        for constraint in problem.constraints.iter().filter(|c| !pair_tables.is_empty() && !c.is_loosened()) {
            for (side, other) in [(constraint.left, constraint.right), (constraint.right, constraint.left)] {
                if graph.as_constant(other).is_some()
                    && let Some(table) = only_source(graph, side).filter(|source| pair_tables.contains(source))
                {
                    survey.limits.entry(table).or_default().push(*constraint);
                }
            }
        }
        // Thresholds alone, or one equality, need fewer binaries by themselves.
        survey.keys.retain(|_, key| key.is_fine || key.tables > 0 || key.equalities > 1);
        survey.by_reader.retain(|_, key| survey.keys.contains_key(key));
        survey
    }

    fn key(&mut self, key: Node) -> &mut Key {
        self.keys.entry(key).or_default()
    }

    fn note(&mut self, key: Node, reader: Node) -> &mut Key {
        self.by_reader.insert(reader, key);
        let key = self.key(key);
        key.readers.push(reader);
        key
    }

    pub fn get(&self, key: Node) -> Option<&Key> {
        self.keys.get(&key)
    }

    /// The key that a node is read off.
    pub fn read_by(&self, reader: Node) -> Option<Node> {
        self.by_reader.get(&reader).copied()
    }
}

/// The runs of a key's values on which a reader is constant: the first value of each, and the reader's value there.
pub fn runs(graph: &Graph, reader: Node, key: Node) -> Vec<(f64, f64)> {
    let range = graph.range(key);
    let starts: Vec<f64> = match against_constant(graph, reader) {
        Some((side, limit)) => {
            let sign = |value| op::subtract(value_given(graph, side, key, value), limit).partial_cmp(&0.0);
            // The side is monotone, so bisection finds where its sign next changes.
            let next_start = |&start: &f64| {
                let (mut same, mut other) = (start, range.high + 1.0);
                while other - same > 1.0 {
                    let middle = (same.midpoint(other)).floor();
                    *(if sign(middle) == sign(start) { &mut same } else { &mut other }) = middle;
                }
                (other <= range.high).then_some(other)
            };
            std::iter::successors(Some(range.low), next_start).collect()
        }
        None => (0..range.count() as usize).map(|step| range.low + step as f64).collect(),
    };
    let mut runs: Vec<_> = starts.into_iter().map(|start| (start, value_given(graph, reader, key, start))).collect();
    runs.dedup_by(|next, kept| next.1 == kept.1);
    runs
}
