//! Choosing the cheapest kernel that a node's ranges allow, which may cover its operands too.

use rustc_hash::{FxHashMap, FxHashSet};

use super::kernel::{self, Kernel};
use super::memo;
use super::registers::{Lane, Width};
use crate::graph::{Binary, Graph, Node, Op, Unary, error};

/// More terms in one step would keep too many registers waiting.
const LONGEST_SUM: usize = 8;

/// A node that a routine does not work out from its operands.
#[derive(Debug, Clone, Copy)]
pub enum Leaf {
    Constant(f64),
    Earlier(usize),
    Draw(usize),
    /// The earlier result at a position that is drawn.
    EarlierByDraw(usize),
    Remembered {
        memo: usize,
        column: usize,
        key: Node,
    },
}

pub type Leaves = FxHashMap<Node, Leaf>;

/// A node in registers of one width.
pub type Value = (Node, Width);

pub struct Plan {
    pub kernel: Kernel,
    pub operands: Vec<Value>,
    pub cost: usize,
}

/// The nodes whose error codes something may look at.
pub fn inspected_errors(graph: &Graph, cone: &[Node]) -> FxHashSet<Node> {
    let inspects = |&node: &Node| match graph.op(node) {
        Op::Unary(Unary::IsError(mask), _) => mask != error::ANY,
        op => matches!(op, Op::Opaque(..)),
    };
    graph.cone(cone.iter().copied().filter(inspects)).into_iter().collect()
}

/// What a routine works a node out from.
pub fn sources<'a>(graph: &'a Graph, leaves: &Leaves, node: Node) -> impl Iterator<Item = Node> + use<'a> {
    let leaf = leaves.get(&node).copied();
    let key = if let Some(Leaf::Remembered { key, .. }) = leaf { Some(key) } else { None };
    graph.operands(node).filter(move |_| leaf.is_none()).chain(key)
}

/// The outputs and what they need down to the leaves, operands first, with how often each is used.
pub fn needed(graph: &Graph, outputs: &[Node], leaves: &Leaves) -> (Vec<Node>, FxHashMap<Node, u32>) {
    let (mut nodes, mut uses, mut waiting) = (Vec::new(), FxHashMap::default(), outputs.to_vec());
    while let Some(node) = waiting.pop() {
        if *uses.entry(node).and_modify(|count| *count += 1).or_insert(1) == 1 {
            nodes.push(node);
            waiting.extend(sources(graph, leaves, node));
        }
    }
    nodes.sort_unstable();
    (nodes, uses)
}

/// The work for one lane, in additions.
pub fn cost_of(graph: &Graph, op: Op) -> usize {
    match op {
        Op::Constant(_) | Op::Input(_) | Op::Random(_) | Op::Statistic(..) => 0,
        Op::Unary(Unary::Abs | Unary::Not | Unary::IsError(error::ANY), _) => 1,
        Op::Unary(Unary::Floor | Unary::Sqrt, _) | Op::Binary(Binary::Divide, ..) => 4,
        Op::Binary(Binary::Modulo, ..) | Op::Pick(..) => 16,
        Op::Unary(..) => 60,
        Op::Binary(Binary::Power, ..) => 150,
        Op::Binary(..) | Op::Select(..) => 1,
        Op::Table(..) => 6,
        Op::Rank(_, table) => 3 * graph.table(table).values.len().min(kernel::LONGEST_COUNT),
        Op::Opaque(..) => 3000,
    }
}

pub struct Planner<'a> {
    pub graph: &'a Graph,
    pub leaves: &'a Leaves,
    pub uses: FxHashMap<Node, u32>,
    pub narrow: FxHashSet<Node>,
    pub inspected: &'a FxHashSet<Node>,
}

impl Planner<'_> {
    pub fn plan(&self, (node, width): Value) -> Plan {
        match width {
            Width::Wide => self.plan_as::<f64>(node, width),
            Width::Narrow => self.plan_as::<i16>(node, width),
        }
    }

    fn plan_as<T: Lane>(&self, node: Node, width: Width) -> Plan {
        let op = self.graph.op(node);
        let step = |kernel, operands: &[Node], cost| Plan {
            kernel,
            operands: operands.iter().map(|&operand| (operand, width)).collect(),
            cost,
        };
        let constant = |value: f64| step(kernel::splat::<T, _>(move |_| value), &[], 1);
        let own_width = self.width_of(node);
        match (self.leaves.get(&node), op) {
            (Some(&Leaf::Constant(value)), _) => constant(value),
            (Some(&Leaf::Earlier(at)), _) => step(kernel::load::<T, _>(move |from| &from.earlier[at]), &[], 1),
            (Some(&Leaf::EarlierByDraw(at)), _) => {
                step(kernel::load::<T, _>(move |from| &from.earlier[from.draws[at] as usize]), &[], 1)
            }
            (Some(&Leaf::Draw(at)), _) => step(kernel::splat::<T, _>(move |from| from.draws[at]), &[], 1),
            (None, Op::Constant(bits)) => constant(f64::from_bits(bits)),
            (None, Op::Input(at)) => step(kernel::load::<T, _>(move |from| &from.inputs[at as usize]), &[], 1),
            _ if own_width != width => {
                let kernel = if width == Width::Wide { kernel::widen() } else { kernel::narrow() };
                Plan { kernel, operands: vec![(node, own_width)], cost: 1 }
            }
            (Some(&Leaf::Remembered { memo, column, key }), _) => step(memo::recall(memo, column), &[key], memo::COST),
            (None, _) => match self.weighted_sum(node).or_else(|| self.fused::<T>(node)) {
                Some((kernel, operands)) => step(kernel, &operands, operands.len() / 2),
                None => {
                    let operands: Vec<Node> = self.graph.operands(node).collect();
                    step(self.single::<T>(node), &operands, cost_of(self.graph, op))
                }
            },
        }
    }

    fn width_of(&self, node: Node) -> Width {
        if self.narrow.contains(&node) { Width::Narrow } else { Width::Wide }
    }

    /// Whether the processor's own handling of NaN would give a wrong result.
    fn minds_errors(&self, node: Node) -> bool {
        use Binary::{Add, Divide, Multiply, Subtract};
        let propagates = matches!(self.graph.op(node), Op::Binary(Add | Subtract | Multiply | Divide, ..));
        self.graph.operands(node).any(|operand| self.graph.range(operand).errors != 0)
            && (!propagates || self.inspected.contains(&node))
    }

    /// The node as an operation of [`Lane::plain`], if that is exact.
    fn as_plain(&self, node: Node) -> Option<(Binary, Node, Node)> {
        let is_zero = |node| self.graph.as_constant(node) == Some(0.0);
        let (kind, a, b) = match self.graph.op(node) {
            _ if self.leaves.contains_key(&node) || self.minds_errors(node) => return None,
            Op::Select(condition, then, zero) if is_zero(zero) && self.width_of(node) == Width::Narrow => {
                (Binary::Multiply, condition, then)
            }
            Op::Binary(Binary::And, a, b) => (Binary::Min, a, b),
            Op::Binary(Binary::Or, a, b) => (Binary::Max, a, b),
            Op::Binary(kind, a, b) => (kind, a, b),
            _ => return None,
        };
        let (left, right) = (self.graph.range(a), self.graph.range(b));
        let whole = left.whole && right.whole;
        let exact = match kind {
            Binary::Add => whole || (left.low >= 0.0 && right.low >= 0.0) || (left.high <= 0.0 && right.high <= 0.0),
            Binary::Subtract | Binary::Equal | Binary::Below | Binary::AtMost => whole || is_zero(a) || is_zero(b),
            _ => matches!(kind, Binary::Multiply | Binary::Min | Binary::Max),
        };
        exact.then_some((kind, a, b))
    }

    /// Whether the operand can be worked out inside the step of its only user.
    fn can_absorb(&self, user: Node, operand: Node) -> bool {
        self.uses.get(&operand) == Some(&1) && self.width_of(operand) == self.width_of(user)
    }

    fn fused<T: Lane>(&self, node: Node) -> Option<(Kernel, Vec<Node>)> {
        let inner = |operand| self.as_plain(operand).filter(|_| self.can_absorb(node, operand));
        if let Some((outer, left, right)) = self.as_plain(node) {
            let fuse = |first, c| {
                let (kind, a, b) = inner(first)?;
                Some((kernel::fused::<T>(outer, kind)?, vec![a, b, c]))
            };
            let square = || {
                let is_own = self.uses.get(&left) == Some(&2) && self.width_of(left) == self.width_of(node);
                let (kind, a, b) =
                    self.as_plain(left).filter(|_| is_own && left == right && outer == Binary::Multiply)?;
                Some((kernel::squared::<T>(kind)?, vec![a, b]))
            };
            return fuse(left, right)
                .or_else(square)
                .or_else(|| if outer == Binary::Subtract { None } else { fuse(right, left) })
                .or_else(|| Some((kernel::plain::<T>(outer)?, vec![left, right])));
        }
        let Op::Select(condition, then, otherwise) = self.graph.op(node) else { return None };
        let (kind, a, b) = inner(condition)?;
        Some((kernel::fused_select::<T>(kind)?, vec![a, b, then, otherwise]))
    }

    /// A chain of wide additions and subtractions, with any constant factors of its terms.
    fn weighted_sum(&self, node: Node) -> Option<(Kernel, Vec<Node>)> {
        let term = |node, sign: f64| match self.as_plain(node) {
            Some((Binary::Multiply, x, factor)) => match self.graph.as_constant(factor) {
                Some(factor) => (x, sign * factor),
                None => (node, sign),
            },
            _ => (node, sign),
        };
        let (mut terms, mut rest, mut snapping) = (Vec::new(), node, false);
        while let Op::Binary(kind @ (Binary::Add | Binary::Subtract), left, right) = self.graph.op(rest) {
            let own = if rest == node { self.width_of(node) == Width::Wide } else { self.can_absorb(node, rest) };
            if !own || terms.len() == LONGEST_SUM || self.minds_errors(rest) || self.leaves.contains_key(&rest) {
                break;
            }
            snapping |= self.as_plain(rest).is_none();
            terms.push(term(right, if kind == Binary::Add { 1.0 } else { -1.0 }));
            rest = left;
        }
        if terms.is_empty() {
            return None;
        }
        terms.push(term(rest, 1.0));
        let (operands, weights): (Vec<Node>, Vec<f64>) = terms.into_iter().rev().unzip();
        if weights.len() == 2 && weights.iter().all(|weight| weight.abs() == 1.0) {
            return None;
        }
        Some((
            if snapping { kernel::weighted_sum::<true>(weights) } else { kernel::weighted_sum::<false>(weights) },
            operands,
        ))
    }

    /// The kernel for exactly this operation.
    fn single<T: Lane>(&self, node: Node) -> Kernel {
        match self.graph.op(node) {
            Op::Unary(kind, _) if self.width_of(node) == Width::Narrow => kernel::narrow_unary(kind),
            Op::Unary(kind, _) => kernel::unary(kind),
            Op::Binary(kind, ..) => kernel::binary(kind, self.minds_errors(node)),
            Op::Select(condition, ..) if self.graph.range(condition).errors != 0 => kernel::select_or_error(),
            Op::Select(..) => kernel::select::<T>(),
            Op::Pick(..) => kernel::pick(),
            Op::Table(_, table) => kernel::look_up(self.graph.table(table).clone()),
            Op::Rank(_, table) => kernel::rank(self.graph.table(table).clone()),
            Op::Opaque(function, _) => kernel::call(self.graph.opaque(function).clone()),
            Op::Statistic(statistic, _) => kernel::map::<_, 1>(move |x, _, _, _| statistic.of(&mut [x])),
            Op::Constant(_) | Op::Input(_) | Op::Random(_) => kernel::splat::<T, _>(|_| f64::NAN),
        }
    }
}
