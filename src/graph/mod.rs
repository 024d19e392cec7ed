//! A numeric graph that folds constants and shares equal nodes as it is built, with its analyses.
//!
//! Operands always come before the nodes that use them, so each analysis is a loop and none recurses.

mod build;
pub mod error;
mod evaluate;
mod gradient;
pub mod linear;
pub mod op;
mod range;
mod rewrite;
mod table;
pub mod tape;

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

pub use evaluate::Sampling;
pub use gradient::Differentiator;
pub use op::{Binary, ListId, Op, OpaqueId, Statistic, TableId, Unary};
pub use range::Range;
pub use rewrite::NodeMap;
pub use table::{Opaque, Table, entry};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);

impl Node {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A caller's mark for where a node came from. It survives rewriting.
pub type Origin = u64;

#[derive(Clone, Default)]
pub struct Graph {
    ops: Vec<Op>,
    ranges: Vec<Range>,
    origins: Vec<Origin>,
    /// Given to each new node.
    pub origin: Origin,
    lists: Vec<Arc<[Node]>>,
    tables: Vec<Table>,
    opaques: Vec<Opaque>,
    /// What the lists, tables and opaque functions take up.
    stored_bytes: usize,
    /// Shared, since most copies of a graph never grow.
    known_ops: Arc<FxHashMap<Op, Node>>,
    known_lists: FxHashMap<Arc<[Node]>, ListId>,
    known_tables: FxHashMap<Vec<u64>, TableId>,
    known_opaques: FxHashMap<Arc<str>, OpaqueId>,
}

impl Graph {
    /// The number of nodes, including those that nothing uses any more.
    pub fn size(&self) -> usize {
        self.ops.len()
    }

    /// Roughly the memory that it holds.
    pub fn bytes(&self) -> usize {
        let per_node = size_of::<(Op, Range, Origin)>() + 2 * size_of::<(Op, Node)>();
        self.size() * per_node + self.stored_bytes
    }

    pub fn op(&self, node: Node) -> Op {
        self.ops[node.index()]
    }

    /// Everything that the node can be while the inputs stay in their ranges.
    pub fn range(&self, node: Node) -> Range {
        self.ranges[node.index()]
    }

    pub fn origin_of(&self, node: Node) -> Origin {
        self.origins[node.index()]
    }

    pub fn list(&self, id: ListId) -> &[Node] {
        &self.lists[id.0 as usize]
    }

    pub fn table(&self, id: TableId) -> &Table {
        &self.tables[id.0 as usize]
    }

    pub fn opaque(&self, id: OpaqueId) -> &Opaque {
        &self.opaques[id.0 as usize]
    }

    pub fn as_constant(&self, node: Node) -> Option<f64> {
        match self.op(node) {
            Op::Constant(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    pub fn operands(&self, node: Node) -> impl Iterator<Item = Node> + Clone + '_ {
        self.operands_of(self.op(node))
    }

    fn operands_of(&self, op: Op) -> impl Iterator<Item = Node> + Clone + '_ {
        let (direct, list) = match op {
            Op::Constant(_) | Op::Input(_) | Op::Random(_) => ([None; 3], None),
            Op::Unary(_, x) | Op::Table(x, _) | Op::Rank(x, _) | Op::Statistic(_, x) => ([Some(x), None, None], None),
            Op::Binary(_, a, b) => ([Some(a), Some(b), None], None),
            Op::Select(condition, a, b) => ([Some(condition), Some(a), Some(b)], None),
            Op::Pick(index, list) => ([Some(index), None, None], Some(list)),
            Op::Opaque(_, list) => ([None; 3], Some(list)),
        };
        direct.into_iter().flatten().chain(list.map_or(&[][..], |list| self.list(list)).iter().copied())
    }

    /// The roots and all that they depend on, operands first.
    pub fn cone(&self, roots: impl IntoIterator<Item = Node>) -> Vec<Node> {
        let mut seen = FixedBitSet::with_capacity(self.size());
        let mut cone: Vec<Node> = roots.into_iter().filter(|root| !seen.put(root.index())).collect();
        let mut next = 0;
        while let Some(&node) = cone.get(next) {
            cone.extend(self.operands(node).filter(|operand| !seen.put(operand.index())));
            next += 1;
        }
        cone.sort_unstable();
        cone
    }

    /// For each node, by index, whether it is or depends on an operation that passes the test.
    pub fn dependents(&self, test: impl Fn(Op) -> bool) -> Vec<bool> {
        let mut depends = Vec::with_capacity(self.size());
        for &op in &self.ops {
            depends.push(test(op) || self.operands_of(op).any(|operand| depends[operand.index()]));
        }
        depends
    }
}
