//! A limit on each member's own kind, as in `COUNTIF(deck,card)<=2` beside every card, as a limit on each value.
//! The first compares every pair of members, and the second is a plain count.

use std::collections::{BTreeMap, BTreeSet};

use super::recoding::without_constraints;
use crate::graph::linear::Affine;
use crate::graph::{Binary, Graph, Node, Op, Range};
use crate::solve::analysis::{build_sum, long_sum};
use crate::solve::{Constraint, Problem, Relation};

/// Of members and values.
const MOST_PAIRS: f64 = 200_000.0;

/// A limit on the weights of the other members that have the value of one.
struct Rivalry {
    position: usize,
    rivals: BTreeMap<Node, f64>,
    room: f64,
}

fn pair(graph: &Graph, node: Node) -> Option<[Node; 2]> {
    let is_whole_variable = |side: Node| matches!(graph.op(side), Op::Input(_)) && graph.range(side).whole;
    let Op::Binary(Binary::Equal, a, b) = graph.op(node) else { return None };
    (is_whole_variable(a) && is_whole_variable(b)).then_some([a, b])
}

/// With the member that it is about.
fn rivalry(graph: &Graph, position: usize, constraint: &Constraint) -> Option<(Node, Rivalry)> {
    let Affine { terms, constant } = long_sum(graph, [(constraint.left, 1.0), (constraint.right, -1.0)])?;
    let pairs: Vec<[Node; 2]> = terms.iter().map(|&(term, _)| pair(graph, term)).collect::<Option<_>>()?;
    let own = *pairs.get(1)?.iter().find(|member| pairs.iter().all(|pair| pair.contains(member)))?;
    let weights = terms.iter().map(|&(_, weight)| weight);
    let rivals: BTreeMap<Node, f64> = pairs.iter().map(|&[a, b]| if a == own { b } else { a }).zip(weights).collect();
    let is_exact =
        rivals.len() == terms.len() && rivals.values().chain([&constant]).all(|number| number.fract() == 0.0);
    let room = -constant - f64::from(constraint.relation == Relation::Below);
    is_exact.then_some((own, Rivalry { position, rivals, room }))
}

/// Each member's weight, and the most that one value may gather, if the members' limits all say just that.
fn shared_limit(rivalries: &BTreeMap<Node, Rivalry>) -> Option<(BTreeMap<Node, f64>, f64)> {
    let weights: BTreeMap<Node, f64> = rivalries.values().flat_map(|own| own.rivals.clone()).collect();
    let most = |(member, own): (&Node, &Rivalry)| Some(own.room + weights.get(member)?);
    // A value that no member has gathers nothing, which must pass.
    let limit = most(rivalries.first_key_value()?).filter(|&limit| limit >= 0.0)?;
    let agrees = |(member, own): (&Node, &Rivalry)| {
        most((member, own)) == Some(limit) && own.rivals.iter().all(|(rival, &weight)| weights[rival] == weight)
    };
    (rivalries.len() == weights.len() && rivalries.iter().all(agrees)).then_some((weights, limit))
}

/// Keeps the feasible points.
pub fn count_by_value(problem: &mut Problem) {
    let graph = &problem.graph;
    if !graph.cone(problem.roots()).into_iter().any(|node| pair(graph, node).is_some()) {
        return;
    }
    let mut by_members: BTreeMap<BTreeSet<Node>, BTreeMap<Node, Rivalry>> = BTreeMap::new();
    for (position, constraint) in problem.constraints.iter().enumerate() {
        if constraint.relation != Relation::Equal
            && constraint.tolerance == 0.0
            && let Some((own, rivalry)) = rivalry(graph, position, constraint)
        {
            by_members.entry(rivalry.rivals.keys().copied().chain([own]).collect()).or_default().insert(own, rivalry);
        }
    }
    let mut replaced = Vec::new();
    for (members, rivalries) in by_members {
        let values = members.iter().fold(Range::EMPTY, |range, &member| range.union(problem.graph.range(member)));
        let is_small = values.count() * members.len() as f64 <= MOST_PAIRS;
        let Some((weights, limit)) = shared_limit(&rivalries).filter(|_| is_small) else { continue };
        replaced.extend(rivalries.values().map(|rivalry| rivalry.position));
        let stated = problem.constraints[replaced[replaced.len() - 1]];
        for value in (0..values.count() as usize).map(|step| values.low + step as f64) {
            let graph = &mut problem.graph;
            let has_it =
                |(&member, &weight): (&Node, &f64)| (graph.with_constant(Binary::Equal, member, value), weight);
            let terms: Vec<(Node, f64)> = weights.iter().map(has_it).collect();
            let (left, right) = (build_sum(graph, terms, 0.0), graph.constant(limit));
            problem.constraints.push(Constraint { left, relation: Relation::AtMost, right, ..stated });
        }
    }
    if !replaced.is_empty() {
        *problem = without_constraints(problem, replaced);
    }
}
