//! A few small decisions that the formulas keep combining, such as an item's row, column and turn, as one choice among
//! their joint values. Whatever depends on them alone is then a table, however it is written.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::recoding::{Recoding, Replacement, add_choice, without_constraints};
use crate::graph::linear::Step;
use crate::graph::{Binary, Graph, Node, Op, Unary};
use crate::solve::Problem;
use crate::solve::analysis::Sets;

const MOST_COMBINATIONS: f64 = 1024.0;
/// A table is worth this many columns for each operation that it saves.
const COMBINATIONS_PER_OPERATION: f64 = 4.0;
const MOST_OPERATIONS: f64 = 10e6;

/// By node index, the variables that it depends on, ascending. `None` where they have too many joint values.
fn supports(problem: &Problem, cone: &[Node]) -> Vec<Option<Vec<usize>>> {
    let graph = &problem.graph;
    let mut supports: Vec<Option<Vec<usize>>> = vec![None; graph.size()];
    let in_groups: FxHashSet<usize> = problem.distinct.iter().flatten().copied().collect();
    for &node in cone {
        let support = match graph.op(node) {
            Op::Input(index) => Some(vec![index as usize]).filter(|only| !in_groups.contains(&only[0])),
            Op::Random(_) | Op::Statistic(..) => None,
            _ => graph.operands(node).try_fold(Vec::new(), |mut all, operand| {
                all.extend(supports[operand.index()].as_ref()?);
                all.sort_unstable();
                all.dedup();
                Some(all)
            }),
        };
        supports[node.index()] = support.filter(|support| combinations(problem, support) <= MOST_COMBINATIONS);
    }
    supports
}

fn combinations(problem: &Problem, members: &[usize]) -> f64 {
    members.iter().map(|&member| problem.variables[member].range().count()).product()
}

/// Whether no rows can say what the operation does.
fn needs_a_table(graph: &Graph, node: Node) -> bool {
    match graph.op(node) {
        Op::Unary(kind, _) => !matches!(kind, Unary::Abs | Unary::Floor | Unary::Not | Unary::IsError(_)),
        Op::Binary(Binary::Divide | Binary::Modulo, _, divisor) => graph.as_constant(divisor).is_none(),
        op => matches!(op, Op::Opaque(..) | Op::Binary(Binary::Power, ..)),
    }
}

/// The sets of variables that are worth joining, and so belong together.
pub fn joint_sets(problem: &Problem) -> Vec<Vec<usize>> {
    let cone = problem.graph.cone(problem.roots());
    clusters(problem, &cone, &supports(problem, &cone))
}

fn clusters(problem: &Problem, cone: &[Node], supports: &[Option<Vec<usize>>]) -> Vec<Vec<usize>> {
    let graph = &problem.graph;
    let joint = |&node: &Node| {
        let support = supports[node.index()].as_ref().filter(|support| support.len() > 1)?;
        Step::of(graph, node).is_none().then_some((node, support))
    };
    let mut sets = Sets::new(problem.variables.len());
    for (_, support) in cone.iter().filter_map(joint) {
        sets.unite(support.iter().copied());
    }
    let mut worth: BTreeMap<usize, f64> = BTreeMap::new();
    for (node, support) in cone.iter().filter_map(joint) {
        // Two keys have an encoding of their own.
        let is_needed = support.len() > 2 && needs_a_table(graph, node);
        *worth.entry(sets.leader(support[0])).or_default() +=
            if is_needed { MOST_COMBINATIONS } else { COMBINATIONS_PER_OPERATION };
    }
    let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    (0..problem.variables.len()).for_each(|variable| members.entry(sets.leader(variable)).or_default().push(variable));
    let pays = |(leader, worth): (usize, f64)| {
        let members = members.remove(&leader).filter(|members| members.len() < problem.variables.len())?;
        let count = combinations(problem, &members);
        (count > COMBINATIONS_PER_OPERATION && count <= worth.min(MOST_COMBINATIONS)).then_some(members)
    };
    worth.into_iter().filter_map(pays).collect()
}

/// A member's value in each combination.
fn column(problem: &Problem, members: &[usize], member: usize) -> Vec<f64> {
    let stride = combinations(problem, &members[..members.partition_point(|&other| other < member)]) as usize;
    let range = problem.variables[member].range();
    let all = 0..combinations(problem, members) as usize;
    all.map(|combination| range.low + (combination / stride % range.count() as usize) as f64).collect()
}

#[derive(Default, Clone)]
struct Surroundings {
    /// The nodes of a cluster that others read.
    outputs: Vec<Node>,
    /// The positions of the exact constraints on it alone.
    rules: Vec<usize>,
}

fn surroundings(
    problem: &Problem,
    cone: &[Node],
    count: usize,
    owner: impl Fn(Node) -> Option<usize>,
) -> Vec<Surroundings> {
    let graph = &problem.graph;
    let mut all = vec![Surroundings::default(); count];
    let mut read = vec![problem.objective];
    for (position, constraint) in problem.constraints.iter().enumerate() {
        let sides = [constraint.left, constraint.right];
        let mut owners = sides.iter().filter(|&&side| graph.as_constant(side).is_none()).map(|&side| owner(side));
        match owners.next().flatten().filter(|&first| owners.all(|other| other == Some(first))) {
            Some(cluster) if constraint.tolerance == 0.0 => all[cluster].rules.push(position),
            _ => read.extend(sides),
        }
    }
    read.extend(cone.iter().filter(|&&node| owner(node).is_none()).flat_map(|&node| graph.operands(node)));
    read.sort_unstable();
    read.dedup();
    for node in read {
        if let Some(cluster) = owner(node) {
            all[cluster].outputs.push(node);
        }
    }
    all
}

/// `None` if no variables are worth joining.
pub fn with_joint_choices(problem: &Problem) -> Option<(Problem, Recoding)> {
    problem.variables.iter().find(|variable| variable.whole)?;
    let (graph, cone) = (&problem.graph, problem.graph.cone(problem.roots()));
    let supports = supports(problem, &cone);
    let clusters = Some(clusters(problem, &cone, &supports)).filter(|clusters| !clusters.is_empty())?;
    let cluster_of: FxHashMap<usize, usize> =
        clusters.iter().enumerate().flat_map(|(at, members)| members.iter().map(move |&member| (member, at))).collect();
    let owner = |node: Node| {
        let mut owners = supports[node.index()].as_ref()?.iter().map(|member| cluster_of.get(member).copied());
        owners.next()?.filter(|&first| owners.all(|other| other == Some(first)))
    };
    let surroundings = surroundings(problem, &cone, clusters.len(), owner);
    let (mut variables, mut recoding) = (problem.variables.clone(), Recoding::default());
    let (mut tables, mut operations) = (FxHashMap::default(), 0.0);
    for (members, Surroundings { outputs, rules }) in clusters.iter().zip(&surroundings) {
        let rules = || rules.iter().map(|&position| &problem.constraints[position]);
        let parts = graph.cone(outputs.iter().copied().chain(rules().flat_map(|rule| [rule.left, rule.right])));
        let count = combinations(problem, members);
        operations += count * parts.len() as f64;
        if operations > MOST_OPERATIONS {
            return None;
        }
        let columns = graph.columns(&parts, count as usize, |member| column(problem, members, member));
        let is_allowed =
            |&at: &usize| rules().all(|rule| rule.miss(columns[&rule.left][at], columns[&rule.right][at]) == 0.0);
        // Combinations that nothing tells apart, such as the places of an item that is left behind, are one option.
        let mut seen = FxHashSet::default();
        let is_new =
            |&at: &usize| seen.insert(outputs.iter().map(|output| columns[output][at].to_bits()).collect::<Vec<_>>());
        let options: Vec<usize> = (0..count as usize).filter(is_allowed).filter(is_new).collect();
        if options.is_empty() {
            return None;
        }
        let of_options = |column: &[f64]| options.iter().map(|&at| column[at]).collect::<Vec<f64>>();
        let choice = add_choice(&mut variables, members, options.len(), 0);
        tables.extend(outputs.iter().map(|&output| (output, (choice, of_options(&columns[&output])))));
        let members = members.iter().map(|&member| (member, of_options(&column(problem, members, member)))).collect();
        recoding.0.push(Replacement::Joint { choice, members });
    }
    let rest = without_constraints(problem, surroundings.into_iter().flat_map(|own| own.rules));
    let recoded = rest.rewritten(|copy, node, _| {
        let (choice, values) = tables.get(&node)?;
        let choice = copy.input(*choice, variables[*choice].range());
        Some(copy.look_up(choice, 0.0, values))
    });
    Some((Problem { variables, ..recoded }, recoding))
}
