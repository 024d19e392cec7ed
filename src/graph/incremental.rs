//! Evaluating the graph after a small change, by visiting only the nodes whose values change.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::linear::{Step, expand};
use super::{Binary, Graph, Node, Op, Sampling};

/// The values behind one root. Sums are updated by differences, so they drift unless they are whole, and one that
/// has met an error stays an error until that change is undone.
pub struct Incremental {
    graph: Graph,
    root: Node,
    /// By variable. `None` for one that the root does not read.
    inputs: Vec<Option<Node>>,
    /// These five are by node index.
    values: Vec<f64>,
    /// The sums that a node is in, each with its weight there.
    sums: Vec<Vec<(Node, f64)>>,
    /// The other operations that read a node, apart from the `tests`.
    readers: Vec<Vec<Node>>,
    /// Whether a node is one of those, and so is computed afresh once its operands are final.
    is_reader: Vec<bool>,
    /// The value that a node had before this change, while it waits to pass the change on.
    waiting: Vec<Option<f64>>,
    /// `input = constant`, by the two. Of the many such tests of one input, a change flips two at most.
    tests: FxHashMap<(Node, u64), Node>,
    queue: BinaryHeap<Reverse<Node>>,
    trail: Vec<(Node, f64)>,
    /// The nodes visited so far.
    pub visits: u64,
}

impl Incremental {
    /// For a graph without random draws, whose inputs are whole.
    pub fn new(graph: Graph, root: Node, point: &[f64]) -> Self {
        let (cone, size) = (graph.cone([root]), graph.size());
        // A sum that only one other sum reads is merged into that.
        let mut uses = vec![0; size];
        uses[root.index()] = 2;
        for &node in &cone {
            let weight = if Step::of(&graph, node).is_some() { 1 } else { 2 };
            graph.operands(node).for_each(|operand| uses[operand.index()] += weight);
        }
        let is_kept = |node: Node| uses[node.index()] > 1 && graph.as_constant(node).is_none();
        let mut inputs = vec![None; point.len()];
        let (mut sums, mut readers) = (vec![Vec::new(); size], vec![Vec::new(); size]);
        let (mut tests, mut is_reader) = (FxHashMap::default(), vec![false; size]);
        for &node in &cone {
            if let Some(step) = Step::of(&graph, node) {
                if is_kept(node) {
                    let terms = expand(&graph, step.terms(), is_kept).terms;
                    terms.into_iter().for_each(|(term, weight)| sums[term.index()].push((node, weight)));
                }
            } else if let Op::Input(index) = graph.op(node) {
                inputs[index as usize] = Some(node);
            } else if let Some(key) = as_test(&graph, node).filter(|key| !tests.contains_key(key)) {
                tests.insert(key, node);
            } else {
                is_reader[node.index()] = true;
                graph.operands(node).for_each(|operand| readers[operand.index()].push(node));
            }
        }
        Self {
            values: graph.evaluate(point, Sampling::default()),
            graph,
            root,
            inputs,
            sums,
            readers,
            is_reader,
            waiting: vec![None; size],
            tests,
            queue: BinaryHeap::new(),
            trail: Vec::new(),
            visits: 0,
        }
    }

    pub fn value(&self) -> f64 {
        self.values[self.root.index()]
    }

    /// Gives variables new values, and returns the root's.
    pub fn change(&mut self, changes: &[(usize, f64)]) -> f64 {
        self.trail.clear();
        for &(variable, new) in changes {
            let Some(input) = self.inputs[variable] else { continue };
            for (value, truth) in [(self.values[input.index()], 0.0), (new, 1.0)] {
                if let Some(&test) = self.tests.get(&(input, key(value))) {
                    self.write(test, truth);
                }
            }
            self.write(input, new);
        }
        while let Some(Reverse(node)) = self.queue.pop() {
            self.pass_on(node);
        }
        self.value()
    }

    /// Takes back the last change.
    pub fn undo(&mut self) {
        self.trail.drain(..).for_each(|(node, old)| self.values[node.index()] = old);
    }

    fn write(&mut self, node: Node, value: f64) {
        self.enqueue(node);
        self.values[node.index()] = value;
    }

    fn enqueue(&mut self, node: Node) {
        self.visits += 1;
        if self.waiting[node.index()].is_none() {
            let old = self.values[node.index()];
            self.waiting[node.index()] = Some(old);
            self.trail.push((node, old));
            self.queue.push(Reverse(node));
        }
    }

    /// Operands come before their users, so a node is final once it is first in the queue.
    fn pass_on(&mut self, node: Node) {
        let Some(old) = self.waiting[node.index()].take() else { return };
        if self.is_reader[node.index()] {
            self.values[node.index()] = self.graph.apply(self.graph.op(node), |operand| self.values[operand.index()]);
        }
        let new = self.values[node.index()];
        if new.to_bits() == old.to_bits() {
            return;
        }
        for position in 0..self.sums[node.index()].len() {
            let (sum, weight) = self.sums[node.index()][position];
            self.write(sum, self.values[sum.index()] + weight * (new - old));
        }
        for position in 0..self.readers[node.index()].len() {
            self.enqueue(self.readers[node.index()][position]);
        }
    }
}

fn key(value: f64) -> u64 {
    (value + 0.0).to_bits()
}

fn as_test(graph: &Graph, node: Node) -> Option<(Node, u64)> {
    let Op::Binary(Binary::Equal, a, b) = graph.op(node) else { return None };
    let (input, constant) = if graph.as_constant(a).is_some() { (b, a) } else { (a, b) };
    match (graph.op(input), graph.as_constant(constant)) {
        (Op::Input(_), Some(value)) if value.fract() == 0.0 => Some((input, key(value))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::graph::Range;

    #[test]
    fn changes_and_their_undoing_agree_with_evaluating_afresh() {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(0);
        for _ in 0..50 {
            let mut graph = Graph::default();
            let mut nodes: Vec<Node> = (0..4).map(|index| graph.input(index, Range::new(0.0, 3.0, true))).collect();
            for _ in 0..30 {
                let kinds = [Binary::Add, Binary::Subtract, Binary::Max, Binary::Equal, Binary::Below];
                let [a, b] = [(); 2].map(|()| nodes[dice.random_range(0..nodes.len())]);
                let b = if dice.random() { b } else { graph.constant(dice.random_range(0..4).into()) };
                nodes.push(graph.binary(kinds[dice.random_range(0..kinds.len())], a, b));
            }
            let root = graph.sum(nodes[20..].iter().copied());
            let mut point = [0.0; 4];
            let mut incremental = Incremental::new(graph.clone(), root, &point);
            for _ in 0..40 {
                let changes = [0, 2].map(|first| (first + dice.random_range(0..2), f64::from(dice.random_range(0..4))));
                incremental.change(&changes);
                if dice.random() {
                    incremental.undo();
                } else {
                    changes.into_iter().for_each(|(variable, value)| point[variable] = value);
                }
                assert_eq!(incremental.value(), graph.evaluate(&point, Sampling::default())[root.index()]);
            }
        }
    }
}
