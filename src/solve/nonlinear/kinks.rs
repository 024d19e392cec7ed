//! Optima that sit on many kinks, which gradients approach slowly: each such kink becomes a variable and constraints.
//!
//! Where lower is better, MAX(a, b) is the least `t` with `a <= t` and `b <= t`. Likewise ABS, and MIN where higher is.

use crate::graph::{Binary, Graph, Node, Op, Range, Unary};
use crate::solve::tolerance::INEQUALITY;
use crate::solve::{Constraint, Owner, Place, Problem, Relation, Variable};

/// Which ways the problem gains by moving a node.
#[derive(Clone, Copy, Default, PartialEq)]
struct Wish {
    lower: bool,
    higher: bool,
}

impl Wish {
    const LOWER: Self = Self { lower: true, higher: false };
    const HIGHER: Self = Self { lower: false, higher: true };
    const EITHER: Self = Self { lower: true, higher: true };

    fn opposite(self) -> Self {
        Self { lower: self.higher, higher: self.lower }
    }

    /// The wish for an operand, when the slope with respect to it has the sign of this range.
    fn through(self, slope: Range) -> Self {
        match slope {
            Range { low: 0.0.., .. } => self,
            Range { high: ..=0.0, .. } => self.opposite(),
            _ => Self::EITHER,
        }
    }
}

/// By node, its wish and how many times it is used.
fn wishes(problem: &Problem) -> Vec<(Wish, u32)> {
    let graph = &problem.graph;
    let mut wishes = vec![(Wish::default(), 0); graph.size()];
    let add = |wishes: &mut [(Wish, u32)], node: Node, wish: Wish| {
        let (known, uses) = wishes[node.index()];
        wishes[node.index()] =
            (Wish { lower: known.lower || wish.lower, higher: known.higher || wish.higher }, uses + 1);
    };
    add(&mut wishes, problem.objective, Wish::LOWER);
    for constraint in &problem.constraints {
        let wish = if constraint.relation == Relation::Equal { Wish::EITHER } else { Wish::LOWER };
        add(&mut wishes, constraint.left, wish);
        add(&mut wishes, constraint.right, wish.opposite());
    }
    for node in graph.cone(problem.roots()).into_iter().rev() {
        let wish = wishes[node.index()].0;
        for (position, operand) in graph.operands(node).enumerate() {
            add(&mut wishes, operand, passed_on(graph, graph.op(node), position, wish));
        }
    }
    wishes
}

fn passed_on(graph: &Graph, op: Op, position: usize, wish: Wish) -> Wish {
    match (op, position) {
        (Op::Unary(Unary::Sqrt | Unary::Exp | Unary::Ln | Unary::Log10 | Unary::Atan, _), _)
        | (Op::Binary(Binary::Add | Binary::Min | Binary::Max, ..), _)
        | (Op::Binary(Binary::Subtract, ..), 0)
        | (Op::Select(..) | Op::Pick(..), 1..) => wish,
        (Op::Binary(Binary::Subtract, ..), _) => wish.opposite(),
        (Op::Binary(Binary::Multiply | Binary::Divide, _, other), 0) | (Op::Binary(Binary::Multiply, other, _), _) => {
            wish.through(graph.range(other))
        }
        (Op::Binary(Binary::Divide, a, b), _) if graph.range(b).low >= 0.0 => wish.opposite().through(graph.range(a)),
        (Op::Binary(Binary::Power, a, b), 0) if graph.range(a).low >= 0.0 => wish.through(graph.range(b)),
        _ => Wish::EITHER,
    }
}

/// By node, its wish if it is a kink that can be lifted, and whether it is a link within a chain of such kinks.
/// A MAX of many values is a chain of nodes, which share the variable of the last.
fn kinks(problem: &Problem) -> (Vec<Option<Wish>>, Vec<bool>) {
    let graph = &problem.graph;
    let wishes = wishes(problem);
    let mut kinks = vec![None; graph.size()];
    let mut inner = vec![false; graph.size()];
    for node in graph.cone(problem.roots()) {
        let needed = match graph.op(node) {
            Op::Unary(Unary::Abs, _) | Op::Binary(Binary::Max, ..) => Wish::LOWER,
            Op::Binary(Binary::Min, ..) => Wish::HIGHER,
            _ => continue,
        };
        if wishes[node.index()].0 == needed && !graph.range(node).whole {
            kinks[node.index()] = Some(needed);
            for operand in graph.operands(node) {
                inner[operand.index()] = kinks[operand.index()].is_some() && wishes[operand.index()].1 == 1;
            }
        }
    }
    (kinks, inner)
}

/// How many variables lifting adds.
pub fn count(problem: &Problem) -> usize {
    let (kinks, inner) = kinks(problem);
    kinks.iter().zip(inner).filter(|(kink, is_inner)| kink.is_some() && !is_inner).count()
}

/// The problem without the kinks that can be lifted, if it has any, starting at this point. New variables come last.
pub fn lifted(problem: &Problem, point: &[f64]) -> Option<Problem> {
    let graph = &problem.graph;
    let (kinks, inner) = kinks(problem);
    if kinks.iter().all(Option::is_none) {
        return None;
    }
    let values = graph.evaluate(point, problem.sampling);
    let mut variables: Vec<Variable> =
        problem.variables.iter().zip(point).map(|(variable, &start)| Variable { start, ..*variable }).collect();
    let mut constraints = Vec::new();
    let mut lifted = problem.rewritten(|copy, node, map| {
        let (range, start) = (graph.range(node), values[node.index()]);
        if kinks[node.index()].is_none() || inner[node.index()] || !start.is_finite() {
            return None;
        }
        let stand_in = copy.input(variables.len(), Range::new(range.low, range.high, false));
        variables.push(Variable {
            low: range.low,
            high: range.high,
            whole: false,
            ordered: true,
            start,
            place: Place::NOWHERE,
        });
        let (mut chain, mut branches) = (vec![node], Vec::new());
        while let Some(link) = chain.pop() {
            match graph.op(link) {
                _ if link != node && !inner[link.index()] => branches.push(map[&link]),
                Op::Unary(_, x) => branches.extend([map[&x], copy.negate(map[&x])]),
                _ => chain.extend(graph.operands(link)),
            }
        }
        let is_ceiling = kinks[node.index()] == Some(Wish::LOWER);
        // A constant branch is one of the stand-in's bounds already.
        for branch in branches.into_iter().filter(|&branch| copy.as_constant(branch).is_none()) {
            let (left, right) = if is_ceiling { (branch, stand_in) } else { (stand_in, branch) };
            constraints.push(Constraint {
                left,
                relation: Relation::AtMost,
                right,
                tolerance: INEQUALITY,
                owner: Owner::Internal,
            });
        }
        Some(stand_in)
    });
    lifted.constraints.append(&mut constraints);
    Some(Problem { variables, ..lifted })
}
