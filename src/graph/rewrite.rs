//! Copying part of a graph into a new one, which folds whatever the changes make constant.

use rustc_hash::FxHashMap;

use super::{Graph, Node, Op};

/// From the nodes of one graph to their copies in another.
pub type NodeMap = FxHashMap<Node, Node>;

impl Graph {
    /// Copies the roots' cone. `replace` sees each old node, operands first, and may build its stand-in.
    pub fn rewrite(
        &self,
        roots: impl IntoIterator<Item = Node>,
        mut replace: impl FnMut(&mut Self, Node, &NodeMap) -> Option<Node>,
    ) -> (Self, NodeMap) {
        let (mut copy, mut map) = (Self::default(), NodeMap::default());
        for node in self.cone(roots) {
            copy.origin = self.origin_of(node);
            let new = replace(&mut copy, node, &map).unwrap_or_else(|| copy.import(self, node, &map));
            map.insert(node, new);
        }
        (copy, map)
    }

    /// Builds one node of another graph here, on the copies of its operands.
    pub fn import(&mut self, from: &Self, node: Node, map: &NodeMap) -> Node {
        let copies = |list| from.list(list).iter().map(|entry| map[entry]).collect::<Vec<_>>();
        match from.op(node) {
            Op::Constant(bits) => self.constant(f64::from_bits(bits)),
            Op::Input(index) => self.input(index as usize, from.range(node)),
            Op::Random(slot) => self.random(slot),
            Op::Unary(kind, x) => self.unary(kind, map[&x]),
            Op::Binary(kind, a, b) => self.binary(kind, map[&a], map[&b]),
            Op::Select(condition, a, b) => self.select(map[&condition], map[&a], map[&b]),
            Op::Pick(index, list) => self.pick(map[&index], &copies(list)),
            Op::Table(index, table) => self.look_up(map[&index], from.table(table).first, &from.table(table).values),
            Op::Rank(x, table) => self.rank(map[&x], &from.table(table).values),
            Op::Opaque(function, list) => self.call(from.opaque(function), &copies(list)),
            Op::Statistic(statistic, x) => self.statistic(statistic, map[&x]),
        }
    }
}
