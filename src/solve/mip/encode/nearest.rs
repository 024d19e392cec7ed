//! Recognising the nearest of the chosen: the least, or greatest, of the constants whose conditions hold. However the
//! sheet spells it, it becomes a plain `MIN` or `MAX` of two-valued operands, which `steps` encodes.
//!
//! `MINIFS` compiles to a chain of `IF(p, IF(q, MIN(a, b), a), b)`, where `p` and `q` say whether `a` and `b` have met
//! a value yet. Zeros and fixed decisions fold parts of that away.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::sources::two_valued;
use crate::graph::linear::{Affine, expand};
use crate::graph::{Binary, Graph, Node, NodeMap, Op, Unary};
use crate::solve::{Problem, Relation};

const FEWEST_OPTIONS: usize = 3;
/// Bounds the time spent on chains that turn out to be something else.
const STEPS_PER_NODE: usize = 20;

/// A logical, or its opposite.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Literal {
    node: Node,
    wanted: bool,
}

struct Nearest {
    /// `Min` or `Max`.
    kind: Binary,
    options: Vec<(Literal, f64)>,
    /// The value where no option holds, if that can happen.
    otherwise: Option<f64>,
}

/// Claims that where a literal holds, or everywhere, a node is the best of the options yet to be found in it.
type Claim = (Node, Option<Literal>);

struct Reader<'a> {
    problem: &'a Problem,
    graph: &'a Graph,
    kind: Binary,
    steps_left: usize,
    /// The constraints on logicals alone, as sums that are at most zero.
    counts: OnceCell<Vec<Affine<Node>>>,
    /// For lists of literals, whether those constraints need one of them to hold.
    is_covered: FxHashMap<Vec<Literal>, bool>,
}

/// `None` if there is nothing to rewrite.
pub fn as_extremes(problem: &Problem) -> Option<Problem> {
    let graph = &problem.graph;
    let cone = graph.cone(problem.roots());
    let mut reader = Reader {
        problem,
        graph,
        kind: Binary::Min,
        steps_left: STEPS_PER_NODE * cone.len(),
        counts: OnceCell::new(),
        is_covered: FxHashMap::default(),
    };
    let mut is_needed = vec![false; graph.size()];
    problem.roots().for_each(|root| is_needed[root.index()] = true);
    let mut found = FxHashMap::default();
    for &node in cone.iter().rev() {
        if !is_needed[node.index()] {
            continue;
        }
        match reader.read(node, Binary::Min).or_else(|| reader.read(node, Binary::Max)) {
            Some(nearest) => {
                nearest.options.iter().for_each(|(literal, _)| is_needed[literal.node.index()] = true);
                found.insert(node, nearest);
            }
            None => graph.operands(node).for_each(|operand| is_needed[operand.index()] = true),
        }
    }
    if found.is_empty() {
        return None;
    }
    Some(problem.rewritten(|copy, node, map| Some(found.get(&node)?.build(copy, map))))
}

impl Nearest {
    fn build(&self, copy: &mut Graph, map: &NodeMap) -> Node {
        let worse = |a: f64, b: f64| if self.kind.apply(a, b) == a { b } else { a };
        let worst = self.options.iter().map(|&(_, value)| value).chain(self.otherwise).reduce(worse).unwrap_or(0.0);
        let (fallback, zero) = (copy.constant(worst), copy.constant(0.0));
        let (mut best, mut any) = (fallback, zero);
        for &(literal, value) in &self.options {
            let holds = if literal.wanted { map[&literal.node] } else { copy.not(map[&literal.node]) };
            let value = copy.constant(value);
            let option = copy.select(holds, value, fallback);
            best = copy.binary(self.kind, best, option);
            any = copy.binary(Binary::Or, any, holds);
        }
        let correction = copy.constant(self.otherwise.map_or(0.0, |otherwise| otherwise - worst));
        let correction = copy.select(any, zero, correction);
        copy.binary(Binary::Add, best, correction)
    }
}

impl Reader<'_> {
    fn read(&mut self, node: Node, kind: Binary) -> Option<Nearest> {
        self.kind = kind;
        let mut nearest = match self.graph.op(node) {
            Op::Binary(own, ..) if own == kind => self.gather(vec![(node, None)], None),
            Op::Select(condition, ..) => {
                self.gather(vec![(node, None)], None).or_else(|| self.with_default(node, condition))
            }
            _ => None,
        }?;
        if self.one_must_hold(nearest.options.iter().map(|&(literal, _)| literal).collect()) {
            nearest.otherwise = None;
        }
        Some(nearest)
    }

    /// The last link of a chain that may meet no value at all.
    fn with_default(&mut self, node: Node, condition: Node) -> Option<Nearest> {
        let p = self.literal(condition);
        let (joined, b) = self.arms(node, p)?;
        if let Op::Select(inner, ..) = self.graph.op(joined) {
            for q in [true, false].map(|wanted| Literal { node: inner, wanted }) {
                if let (Some(a), Some(default)) = (self.without(joined, b, q), self.default_of(b, q)) {
                    return self.gather(vec![(a, Some(p)), (b, Some(q))], Some(default));
                }
            }
        }
        self.gather(vec![(joined, Some(p))], Some(self.graph.as_constant(b)?))
    }

    fn gather(&mut self, mut claims: Vec<Claim>, mut otherwise: Option<f64>) -> Option<Nearest> {
        let (graph, kind) = (self.graph, self.kind);
        let (mut options, mut certain) = (Vec::new(), Vec::new());
        while let Some((node, when)) = claims.pop() {
            self.steps_left = self.steps_left.checked_sub(1)?;
            match (when, graph.op(node)) {
                (Some(when), _) if let Some(value) = self.constant_where(node, when) => options.push((when, value)),
                (Some(when), _) => {
                    let (p, q) = self.alternatives(when)?;
                    let (joined, b) = self.arms(node, p)?;
                    claims.extend([(self.without(joined, b, q)?, Some(p)), (b, Some(q))]);
                }
                (None, Op::Constant(_)) => certain.extend(graph.as_constant(node)),
                (None, Op::Binary(own, a, b)) if own == kind => claims.extend([(a, None), (b, None)]),
                (None, _) if let Some((logical, [off, on])) = two_valued(graph, node) => {
                    let is_on_better = kind.apply(off, on) == on;
                    options.push((Literal { node: logical, wanted: is_on_better }, kind.apply(off, on)));
                    certain.push(if is_on_better { off } else { on });
                }
                (None, Op::Select(condition, then, other)) => {
                    let link =
                        |wanted, joined, a| Some((Literal { node: condition, wanted }, a, self.other(joined, a)?));
                    let (q, a, b) = link(true, then, other).or_else(|| link(false, other, then))?;
                    claims.extend([(a, None), (b, Some(q))]);
                }
                _ => return None,
            }
        }
        if let Some(best) = certain.into_iter().reduce(|a, b| kind.apply(a, b)) {
            options.retain(|&(_, value)| kind.apply(value, best) != best);
            otherwise = Some(best);
        }
        options.reverse();
        (options.len() >= FEWEST_OPTIONS).then_some(Nearest { kind, options, otherwise })
    }

    fn literal(&self, logical: Node) -> Literal {
        match self.graph.op(logical) {
            Op::Unary(Unary::Not, node) => Literal { node, wanted: false },
            _ => Literal { node: logical, wanted: true },
        }
    }

    /// The two sides of an OR.
    fn alternatives(&self, literal: Literal) -> Option<(Literal, Literal)> {
        match self.graph.op(literal.node) {
            Op::Binary(Binary::Or, p, q) if literal.wanted => Some((self.literal(p), self.literal(q))),
            _ => None,
        }
    }

    /// Of a select on this literal: the arm where it holds, and the other.
    fn arms(&self, node: Node, when: Literal) -> Option<(Node, Node)> {
        match self.graph.op(node) {
            Op::Select(condition, a, b) if condition == when.node => Some(if when.wanted { (a, b) } else { (b, a) }),
            _ => None,
        }
    }

    fn constant_where(&self, node: Node, when: Literal) -> Option<f64> {
        match self.literal(node) {
            own if own.node == when.node => Some(f64::from(own.wanted == when.wanted)),
            _ => self.graph.as_constant(self.arms(node, when).map_or(node, |(arm, _)| arm)),
        }
    }

    /// The node's value where the literal fails.
    fn default_of(&self, mut node: Node, mut when: Literal) -> Option<f64> {
        loop {
            if let Some(value) = self.constant_where(node, Literal { wanted: !when.wanted, ..when }) {
                return Some(value);
            }
            let (p, q) = self.alternatives(when)?;
            (node, when) = (self.arms(node, p)?.1, q);
        }
    }

    fn is_never_worse(&self, a: Node, b: Node) -> bool {
        let (a, b) = (self.graph.range(a), self.graph.range(b));
        if self.kind == Binary::Min { a.high <= b.low } else { a.low >= b.high }
    }

    /// The `b` for which `joined` is the better of `a` and `b`.
    fn other(&self, joined: Node, a: Node) -> Option<Node> {
        match self.graph.op(joined) {
            Op::Binary(kind, x, b) | Op::Binary(kind, b, x) if kind == self.kind && x == a => Some(b),
            _ => self.is_never_worse(joined, a).then_some(joined),
        }
    }

    /// The `a` for which `joined` is the better of `a` and `b` where `q` holds, and `a` elsewhere.
    fn without(&self, joined: Node, b: Node, q: Literal) -> Option<Node> {
        match self.arms(joined, q) {
            Some((both, a)) if self.other(both, a) == Some(b) => Some(a),
            _ => self.is_never_worse(joined, b).then_some(joined),
        }
    }

    /// Whether some constraint, such as "five hubs", is broken where all the literals fail.
    fn one_must_hold(&mut self, literals: Vec<Literal>) -> bool {
        if let Some(&known) = self.is_covered.get(&literals) {
            return known;
        }
        let counts = self.counts.get_or_init(|| counts(self.problem));
        let entries = counts.iter().map(|count| count.terms.len()).sum();
        let Some(steps_left) = self.steps_left.checked_sub(entries) else { return false };
        self.steps_left = steps_left;
        let failed: FxHashMap<Node, f64> = literals.iter().map(|l| (l.node, f64::from(!l.wanted))).collect();
        let least = |&(node, weight): &(Node, f64)| failed.get(&node).map_or(weight.min(0.0), |value| weight * value);
        let is_covered = counts.iter().any(|count| count.constant + count.terms.iter().map(least).sum::<f64>() > 0.0);
        self.is_covered.insert(literals, is_covered);
        is_covered
    }
}

fn counts(problem: &Problem) -> Vec<Affine<Node>> {
    // Within this, whole numbers add up exactly, and a miss by one is beyond every tolerance.
    const LARGEST: f64 = 1e5;
    let graph = &problem.graph;
    let is_count = |side: Node| graph.range(side).whole && graph.range(side).magnitude() < LARGEST;
    let mut counts = Vec::new();
    for constraint in problem.constraints.iter().filter(|c| is_count(c.left) && is_count(c.right)) {
        let signs: &[f64] = if constraint.relation == Relation::Equal { &[1.0, -1.0] } else { &[1.0] };
        for &sign in signs {
            let mut sum = expand(graph, [(constraint.left, sign), (constraint.right, -sign)], |_| false);
            sum.constant += f64::from(constraint.relation == Relation::Below);
            if sum.terms.iter().all(|&(node, _)| graph.range(node).is_logical()) {
                counts.push(sum);
            }
        }
    }
    counts
}
