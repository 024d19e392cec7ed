//! Limits on how many variables may have each value, which leave no room to spare. Every one is then met exactly, and
//! saying so lets a method place the value that has one home left.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::distinct::{Count, counts, test};
use crate::graph::{Op, Unary};
use crate::solve::{Constraint, Problem, Relation};

/// Of members with values and of sets with counts.
const MOST_PAIRS: f64 = 2e6;

/// Keeps the feasible points.
pub fn fill(problem: &mut Problem) {
    let (by_value, graph) = (counts(problem), &problem.graph);
    let ruled_out = |rule: &Constraint| {
        let Op::Unary(Unary::Not, has_it) = graph.op(rule.left) else { return None };
        test(graph, has_it).filter(|_| rule.relation == Relation::Equal && graph.as_constant(rule.right) == Some(1.0))
    };
    let ruled_out: FxHashSet<(usize, i64)> = problem.constraints.iter().filter_map(ruled_out).collect();
    let sets: BTreeSet<&BTreeSet<usize>> = by_value.values().flatten().map(|count| &count.members).collect();
    let all_counts = by_value.values().map(Vec::len).sum::<usize>() as f64;
    let (mut pairs, mut full) = (0.0, Vec::new());
    for members in sets {
        pairs += members.iter().map(|&member| problem.variables[member].range().count()).sum::<f64>() + all_counts;
        if pairs > MOST_PAIRS {
            break;
        }
        let mut takers: BTreeMap<i64, BTreeSet<usize>> = BTreeMap::new();
        for &member in members {
            let values = problem.variables[member].low as i64..=problem.variables[member].high as i64;
            for value in values.filter(|&value| !ruled_out.contains(&(member, value))) {
                takers.entry(value).or_default().insert(member);
            }
        }
        let (mut room, mut positions) = (0.0, Vec::new());
        for (value, takers) in takers {
            let limits = |count: &&Count| count.limit <= takers.len() as f64 && count.members.is_superset(&takers);
            let count =
                by_value.get(&value).into_iter().flatten().filter(limits).min_by(|a, b| a.limit.total_cmp(&b.limit));
            room += count.map_or(takers.len() as f64, |count| count.limit);
            positions.extend(count.map(|count| count.position));
        }
        full.extend(positions.into_iter().filter(|_| room == members.len() as f64));
    }
    for position in full {
        let relation = &mut problem.constraints[position].relation;
        *relation = if *relation == Relation::AtMost { Relation::Equal } else { *relation };
    }
}
