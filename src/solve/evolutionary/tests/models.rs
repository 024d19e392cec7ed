//! Small problems with known answers, built straight on the graph.

use crate::graph::Binary::{self, *};
use crate::graph::{Graph, Node, Sampling, Unary};
use crate::solve::{Owner, Place, Problem, Relation, Variable};

pub const INFINITY: f64 = f64::INFINITY;

pub fn whole(low: f64, high: f64) -> Variable {
    Variable { low, high, whole: true, ordered: true, start: 0.0, place: Place::NOWHERE }
}

pub fn continuous(low: f64, high: f64) -> Variable {
    Variable { whole: false, ..whole(low, high) }
}

/// A puzzle with no constraints yet, and its inputs.
pub fn blank(variables: Vec<Variable>) -> (Problem, Vec<Node>) {
    let mut graph = Graph::default();
    let (objective, sampling) = (graph.constant(0.0), Sampling::default());
    let mut problem = Problem { graph, variables, objective, constraints: vec![], distinct: vec![], sampling };
    let inputs = (0..problem.variables.len()).map(|index| problem.input(index)).collect();
    (problem, inputs)
}

pub fn require(problem: &mut Problem, left: Node, relation: Relation, right: f64) {
    let right = problem.graph.constant(right);
    problem.constrain(left, relation, right, false, Owner::Internal);
}

pub fn weighted(graph: &mut Graph, terms: impl IntoIterator<Item = (Node, f64)>) -> Node {
    let terms: Vec<Node> =
        terms.into_iter().map(|(node, weight)| graph.with_constant(Multiply, node, weight)).collect();
    graph.sum(terms)
}

pub fn squared(graph: &mut Graph, kind: Binary, a: Node, b: Node) -> Node {
    let result = graph.binary(kind, a, b);
    graph.binary(Multiply, result, result)
}

/// Rosenbrock's curved valley, without bounds. The least is 1, where every decision is 1.
pub fn valley(size: usize) -> Problem {
    let (mut problem, x) = blank(vec![continuous(-INFINITY, INFINITY); size]);
    let graph = &mut problem.graph;
    let one = graph.constant(1.0);
    let mut terms = vec![(one, 1.0)];
    for pair in x.windows(2) {
        let square = graph.binary(Multiply, pair[0], pair[0]);
        terms.extend([
            (squared(graph, Subtract, pair[1], square), 100.0),
            (squared(graph, Subtract, pair[0], one), 1.0),
        ]);
    }
    problem.objective = weighted(graph, terms);
    problem
}

/// A round trip through places, by a table of distances.
pub fn tour(places: &[(f64, f64)]) -> Problem {
    let count = places.len();
    let (mut problem, stops) = blank(vec![whole(0.0, count as f64 - 1.0); count]);
    let distances: Vec<f64> =
        places.iter().flat_map(|a| places.iter().map(|b| (a.0 - b.0).hypot(a.1 - b.1).round())).collect();
    let graph = &mut problem.graph;
    let leg = |stop: usize| {
        let index = weighted(graph, [(stops[stop], count as f64), (stops[(stop + 1) % count], 1.0)]);
        graph.look_up(index, 0.0, &distances)
    };
    let legs: Vec<Node> = (0..count).map(leg).collect();
    problem.objective = graph.sum(legs);
    problem.distinct.push((0..count).collect());
    problem
}

/// One job for each worker, as a matrix of binaries. Worker `i` costs `i * j` on job `j`, so reverse order is best.
pub fn assignment(size: usize) -> Problem {
    let (mut problem, x) = blank(vec![whole(0.0, 1.0); size * size]);
    for line in 0..size {
        for (first, stride) in [(line * size, 1), (line, size)] {
            let sum = problem.graph.sum((0..size).map(|step| x[first + step * stride]));
            require(&mut problem, sum, Relation::Equal, 1.0);
        }
    }
    let costs = x.iter().enumerate().map(|(index, &node)| (node, (index / size * (index % size)) as f64));
    problem.objective = weighted(&mut problem.graph, costs);
    problem
}

/// Shares of a budget with returns `weight * ln(share)`, an error at the start. The best are as the weights 1, 2, 3...
pub fn budget(size: usize, total: f64, relation: Relation) -> Problem {
    let (mut problem, x) = blank(vec![continuous(0.0, INFINITY); size]);
    let spent = problem.graph.sum(x.iter().copied());
    require(&mut problem, spent, relation, total);
    let returns: Vec<_> = (1..).zip(x).map(|(rank, x)| (problem.graph.unary(Unary::Ln, x), -f64::from(rank))).collect();
    problem.objective = weighted(&mut problem.graph, returns);
    problem
}

/// One rule, an AND of ORs, that only `x[i] = 1000 + 37 i` meets.
pub fn combination_lock(size: usize) -> Problem {
    let (mut problem, x) = blank(vec![whole(0.0, 5000.0); size]);
    let graph = &mut problem.graph;
    let mut all = graph.with_constant(Equal, x[0], 1000.0);
    for pair in x.windows(2) {
        let gap = graph.binary(Subtract, pair[1], pair[0]);
        let [right, impossible] = [37.0, 4500.0].map(|wanted| graph.with_constant(Equal, gap, wanted));
        let either = graph.binary(Or, right, impossible);
        all = graph.binary(And, all, either);
    }
    require(&mut problem, all, Relation::Equal, 1.0);
    problem
}

pub fn highest(problem: &mut Problem, nodes: impl IntoIterator<Item = Node>) -> Node {
    nodes.into_iter().reduce(|a, b| problem.graph.binary(Max, a, b)).unwrap()
}

pub fn colouring(points: usize, colours: f64, edges: impl IntoIterator<Item = (usize, usize)>) -> (Problem, Vec<Node>) {
    let (mut problem, x) = blank(vec![whole(1.0, colours); points]);
    for (a, b) in edges {
        let alike = problem.graph.binary(Equal, x[a], x[b]);
        let unlike = problem.graph.not(alike);
        problem.require(unlike, Owner::Internal);
    }
    problem.objective = highest(&mut problem, x.iter().copied());
    (problem, x)
}

/// The bins in use, each at its price.
pub fn packing(sizes: &[f64], bins: &[(f64, f64)]) -> Problem {
    let (mut problem, x) = blank(vec![whole(1.0, bins.len() as f64); sizes.len()]);
    let mut prices = Vec::new();
    for (bin, &(capacity, price)) in (1..).zip(bins) {
        let inside: Vec<Node> = x.iter().map(|&x| problem.graph.with_constant(Equal, x, f64::from(bin))).collect();
        let load = weighted(&mut problem.graph, inside.into_iter().zip(sizes.iter().copied()));
        require(&mut problem, load, Relation::AtMost, capacity);
        let zero = problem.graph.constant(0.0);
        prices.push((problem.graph.binary(Below, zero, load), price));
    }
    problem.objective = weighted(&mut problem.graph, prices);
    problem
}
