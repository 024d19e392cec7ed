//! Finding the variables that must all differ, where the sheet says so by counting each value or by comparing pairs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::graph::linear::expand;
use crate::graph::{Binary, Graph, Node, Op, Range, Unary};
use crate::solve::analysis::Sets;
use crate::solve::{Constraint, Problem, Relation};

const FEWEST_MEMBERS: usize = 3;
const MOST_VALUES: f64 = 4096.0;

/// A constraint that at most so many of some variables have a value, or exactly so many.
pub struct Count {
    pub position: usize,
    pub members: BTreeSet<usize>,
    pub limit: f64,
    pub is_exact: bool,
}

/// Adds the groups, and drops the constraints that they imply.
pub fn gather(problem: &mut Problem) {
    let mut is_implied = vec![false; problem.constraints.len()];
    let mut is_taken = vec![false; problem.variables.len()];
    problem.distinct.iter().flatten().for_each(|&member| is_taken[member] = true);
    for (members, implied) in by_counts(problem).into_iter().chain(by_pairs(problem)) {
        if members.len() >= FEWEST_MEMBERS && !members.iter().any(|&member| is_taken[member]) {
            members.iter().for_each(|&member| is_taken[member] = true);
            implied.into_iter().for_each(|position| is_implied[position] = true);
            problem.distinct.push(members);
        }
    }
    let mut flags = is_implied.into_iter();
    problem.constraints.retain(|_| flags.next() == Some(false));
}

/// Its members, ascending, and the positions of the constraints that it implies.
type Group = (Vec<usize>, Vec<usize>);

fn whole_variable(graph: &Graph, node: Node) -> Option<usize> {
    match graph.op(node) {
        Op::Input(index) if graph.range(node).whole => Some(index as usize),
        _ => None,
    }
}

/// The variable and the value that a node tests.
pub fn test(graph: &Graph, node: Node) -> Option<(usize, i64)> {
    let Op::Binary(Binary::Equal, input, value) = graph.op(node) else { return None };
    Some((whole_variable(graph, input)?, graph.as_constant(value).filter(|value| value.fract() == 0.0)? as i64))
}

fn count(graph: &Graph, position: usize, constraint: &Constraint) -> Option<(i64, Count)> {
    let sum = expand(graph, [(constraint.left, 1.0), (constraint.right, -1.0)], |_| false);
    let sign = if constraint.relation == Relation::Equal { sum.terms.first()?.1.signum() } else { 1.0 };
    let limit = -sign * sum.constant - f64::from(constraint.relation == Relation::Below);
    let value = test(graph, sum.terms.first()?.0)?.1;
    let member = |&(term, weight): &(Node, f64)| {
        test(graph, term).filter(|&(_, own)| own == value && weight == sign).map(|(member, _)| member)
    };
    let members = sum.terms.iter().map(member).collect::<Option<_>>()?;
    Some((value, Count { position, members, limit, is_exact: constraint.relation == Relation::Equal }))
}

/// By the value that they count.
pub fn counts(problem: &Problem) -> BTreeMap<i64, Vec<Count>> {
    let graph = &problem.graph;
    let mut is_count = vec![false; graph.size()];
    for node in graph.cone(problem.roots()) {
        is_count[node.index()] = match graph.op(node) {
            Op::Binary(Binary::Add | Binary::Subtract, a, b) => is_count[a.index()] && is_count[b.index()],
            _ => test(graph, node).is_some() || graph.as_constant(node).is_some(),
        };
    }
    let mut by_value: BTreeMap<i64, Vec<Count>> = BTreeMap::new();
    // Running counts would take the square of their number.
    let mut terms_left = 4 * graph.size();
    for (position, constraint) in problem.constraints.iter().enumerate() {
        if constraint.tolerance == 0.0
            && is_count[constraint.left.index()]
            && is_count[constraint.right.index()]
            && terms_left > 0
            && let Some((value, count)) = count(graph, position, constraint)
        {
            terms_left = terms_left.saturating_sub(count.members.len());
            by_value.entry(value).or_default().push(count);
        }
    }
    by_value
}

fn by_counts(problem: &Problem) -> Vec<Group> {
    let mut by_value = counts(problem);
    by_value.values_mut().for_each(|counts| counts.retain(|count| count.limit == 1.0));
    let candidates: BTreeSet<_> =
        by_value.values().flatten().map(|count| (Reverse(count.members.len()), &count.members)).collect();
    candidates.into_iter().filter_map(|(_, members)| covered(problem, members, &by_value)).collect()
}

/// The group, if every value that two members can take is counted for all that can.
fn covered(problem: &Problem, members: &BTreeSet<usize>, by_value: &BTreeMap<i64, Vec<Count>>) -> Option<Group> {
    let range = members.iter().fold(Range::EMPTY, |range, &member| range.union(problem.variables[member].range()));
    if range.count() > MOST_VALUES {
        return None;
    }
    let mut implied = Vec::new();
    for value in range.low as i64..=range.high as i64 {
        let can_take = |member: &usize| problem.variables[*member].range().contains(value as f64);
        let takers: BTreeSet<usize> = members.iter().copied().filter(can_take).collect();
        let counts = by_value.get(&value).map_or(&[][..], Vec::as_slice);
        if takers.len() > 1 && !counts.iter().any(|count| count.members.is_superset(&takers)) {
            return None;
        }
        let is_implied = |count: &&Count| match count.is_exact {
            true => count.members == takers && range.count() == members.len() as f64,
            false => count.members.is_subset(members),
        };
        implied.extend(counts.iter().filter(is_implied).map(|count| count.position));
    }
    Some((members.iter().copied().collect(), implied))
}

/// The two nodes that a constraint requires to differ.
pub fn kept_apart(graph: &Graph, constraint: &Constraint) -> Option<[Node; 2]> {
    let Op::Unary(Unary::Not, same) = graph.op(constraint.left) else { return None };
    let Op::Binary(Binary::Equal, a, b) = graph.op(same) else { return None };
    (constraint.relation == Relation::Equal && graph.as_constant(constraint.right) == Some(1.0)).then_some([a, b])
}

fn pair(graph: &Graph, constraint: &Constraint) -> Option<[usize; 2]> {
    let [a, b] = kept_apart(graph, constraint)?.map(|node| whole_variable(graph, node));
    Some([a?.min(b?), a?.max(b?)])
}

/// The connected sets of such pairs in which no pair is missing.
fn by_pairs(problem: &Problem) -> Vec<Group> {
    let constraints = problem.constraints.iter().enumerate();
    let pairs: Vec<_> =
        constraints.filter_map(|(at, constraint)| Some((at, pair(&problem.graph, constraint)?))).collect();
    let mut sets = Sets::new(problem.variables.len());
    for &(_, pair) in &pairs {
        sets.unite(pair);
    }
    let mut by_leader: BTreeMap<usize, (BTreeSet<[usize; 2]>, Vec<usize>)> = BTreeMap::new();
    for (position, pair) in pairs {
        let (pairs, positions) = by_leader.entry(sets.leader(pair[0])).or_default();
        pairs.insert(pair);
        positions.push(position);
    }
    let complete = |(pairs, positions): (BTreeSet<[usize; 2]>, Vec<usize>)| {
        let members: BTreeSet<usize> = pairs.iter().flatten().copied().collect();
        (2 * pairs.len() == members.len() * (members.len() - 1)).then(|| (members.into_iter().collect(), positions))
    };
    by_leader.into_values().filter_map(complete).collect()
}
