//! Constraints that one value of an order come before another. They are found by evaluation, however they are written.
//! A state knows which values are taken, so it need not remember where each came.

use std::collections::BTreeSet;

use crate::graph::{Binary, Node, Op, Range};
use crate::solve::{Constraint, Problem, Work, work};

const MOST_OPERATIONS: usize = 10_000_000;

pub struct Precedence {
    /// The positions of its constraint and of its group.
    pub constraint: usize,
    pub group: usize,
    /// The members that are not fixed take these in this order, as they go up.
    pub values: [f64; 2],
}

/// Adds what it took to `spent`.
pub fn precedences(problem: &Problem, spent: &mut Work) -> Vec<Precedence> {
    let (mut found, mut operations) = (Vec::new(), 0);
    for (group, all) in problem.distinct.iter().enumerate() {
        let range = all.iter().fold(Range::EMPTY, |range, &member| range.union(problem.variables[member].range()));
        let is_free = |&member: &usize| problem.variables[member].low < problem.variables[member].high;
        let members: BTreeSet<usize> = all.iter().copied().filter(is_free).collect();
        let is_reserved = |value: &f64| all.iter().any(|at| !is_free(at) && problem.variables[*at].low == *value);
        let is_open = |value: &f64| range.contains(*value) && value.fract() == 0.0 && !is_reserved(value);
        for (constraint, rule) in problem.constraints.iter().enumerate() {
            if range.count() != all.len() as f64 || operations > MOST_OPERATIONS {
                break;
            }
            let cone = problem.graph.cone([rule.left, rule.right]);
            operations += 4 * cone.len();
            if let Some(values) = two_values(problem, &cone, rule, &members).filter(|values| values.iter().all(is_open))
            {
                operations += members.len().pow(2) * cone.len();
                let values = order(problem, &cone, rule, &members, values);
                found.extend(values.map(|values| Precedence { constraint, group, values }));
            }
        }
    }
    *spent += work::tabulating(operations);
    found
}

/// The values, if all that the constraint asks of any variable is whether it is a member with one of these two.
fn two_values(problem: &Problem, cone: &[Node], rule: &Constraint, members: &BTreeSet<usize>) -> Option<[f64; 2]> {
    let graph = &problem.graph;
    let is_variable = |node: Node| matches!(graph.op(node), Op::Input(_));
    let mut values = Vec::new();
    for &node in cone {
        match graph.op(node) {
            Op::Input(index) if !members.contains(&(index as usize)) => return None,
            Op::Binary(Binary::Equal, tested, value) if is_variable(tested) => values.push(graph.as_constant(value)?),
            _ if graph.operands(node).any(is_variable) => return None,
            _ => {}
        }
    }
    values.sort_by(f64::total_cmp);
    values.dedup();
    values.try_into().ok().filter(|_| rule.tolerance == 0.0 && !is_variable(rule.left) && !is_variable(rule.right))
}

/// The two values in the order in which the constraint holds, if nothing else matters.
fn order(
    problem: &Problem,
    cone: &[Node],
    rule: &Constraint,
    members: &BTreeSet<usize>,
    [a, b]: [f64; 2],
) -> Option<[f64; 2]> {
    let takers = |value: f64| members.iter().copied().filter(move |&at| problem.variables[at].range().contains(value));
    let pairs = takers(a).flat_map(|has_a| takers(b).map(move |has_b| [has_a, has_b]));
    let pairs: Vec<[usize; 2]> = pairs.filter(|[has_a, has_b]| has_a != has_b).collect();
    let value =
        |member: usize, pair: &[usize; 2]| pair.iter().position(|&at| at == member).map_or(a - 1.0, |at| [a, b][at]);
    let columns =
        problem.graph.columns(cone, pairs.len(), |member| pairs.iter().map(|pair| value(member, pair)).collect());
    let holds = |at: usize| rule.miss(columns[&rule.left][at], columns[&rule.right][at]) == 0.0;
    let says = |is_first: bool| (0..pairs.len()).all(|at| holds(at) == ((pairs[at][0] < pairs[at][1]) == is_first));
    [(true, [a, b]), (false, [b, a])].into_iter().find(|&(is_first, _)| says(is_first)).map(|(_, values)| values)
}
