//! Numbers that must differ pair by pair, such as the diagonals of queens or the colours of neighbours, as sets that
//! must all differ. A row for each value of a set is fewer and far stronger than rows for its pairs.

use std::collections::{BTreeMap, BTreeSet};

use super::compares_exactly;
use crate::graph::{Graph, Node, Op};
use crate::solve::Problem;
use crate::solve::analysis::only_source;
use crate::solve::rewrite::kept_apart;

const FEWEST_MEMBERS: usize = 3;
/// Each value of a member's variable takes a binary.
const MOST_VALUES: f64 = 64.0;

/// The small whole variable that a whole number is a linear function of.
pub fn variable_of(graph: &Graph, node: Node) -> Option<Node> {
    let source = only_source(graph, node).filter(|_| compares_exactly(graph.range(node)))?;
    (matches!(graph.op(source), Op::Input(_)) && graph.range(source).count() <= MOST_VALUES).then_some(source)
}

/// Covers the pairs greedily, and takes the constraints that the sets imply out of the problem.
pub fn extracted(problem: &mut Problem) -> Vec<Vec<Node>> {
    let graph = &problem.graph;
    let is_fit = |&[a, b]: &[Node; 2]| a != b && variable_of(graph, a).is_some() && variable_of(graph, b).is_some();
    let pairs: Vec<Option<[Node; 2]>> =
        problem.constraints.iter().map(|constraint| kept_apart(graph, constraint).filter(is_fit)).collect();
    let mut rivals: BTreeMap<Node, BTreeSet<Node>> = BTreeMap::new();
    for &[a, b] in pairs.iter().flatten() {
        rivals.entry(a).or_default().insert(b);
        rivals.entry(b).or_default().insert(a);
    }
    let (mut cliques, mut covered) = (Vec::new(), BTreeSet::new());
    for &[a, b] in pairs.iter().flatten() {
        if covered.contains(&[a, b]) {
            continue;
        }
        let mut clique = vec![a, b];
        for other in rivals[&a].intersection(&rivals[&b]) {
            if clique.iter().all(|member| rivals[other].contains(member)) {
                clique.push(*other);
            }
        }
        if clique.len() >= FEWEST_MEMBERS {
            covered.extend(clique.iter().flat_map(|&first| clique.iter().map(move |&second| [first, second])));
            cliques.push(clique);
        }
    }
    let mut pairs = pairs.into_iter();
    problem.constraints.retain(|_| !pairs.next().flatten().is_some_and(|pair| covered.contains(&pair)));
    cliques
}
