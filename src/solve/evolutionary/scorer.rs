//! Scoring a batch: the objective, and how far each lane is from meeting the constraints.

use multiversion::multiversion;

use super::graded::Grader;
use super::lanes::{each, either};
use super::rows::Rows;
use crate::graph::tape::{LANES, Lanes, Machine, Register, Tape};
use crate::graph::{Binary, Graph, Node, Op};
use crate::solve::{Constraint, Problem, Relation};

/// For an equality that moves keep. Gains from a wider tolerance would drown those of the last digits.
const ROW_TOLERANCE: f64 = 1e-10;

pub struct Scores {
    pub objective: Lanes,
    /// As in a [`crate::solve::Candidate`].
    pub miss: Lanes,
    /// The graded misses, weighted. 0 exactly where the miss is.
    pub violation: Lanes,
}

impl Default for Scores {
    fn default() -> Self {
        Self { objective: [f64::INFINITY; LANES], miss: [f64::INFINITY; LANES], violation: [f64::INFINITY; LANES] }
    }
}

/// The tape's outputs are the objective, both sides of each constraint, then what some of the checks need beside.
pub struct Scorer {
    pub tape: Tape,
    /// Whether the objective is never positive, as when a score is maximised.
    is_score: bool,
    checks: Vec<Check>,
}

struct Check {
    constraint: Constraint,
    /// The outputs that hold its distance, and one of the terms that cancel in it.
    distance: Option<usize>,
    term: Option<usize>,
}

/// For a sum that is compared with 0, its last term. The tolerance is a share of the largest, which is no smaller.
fn cancelled_term(graph: &Graph, constraint: &Constraint) -> Option<Node> {
    let sum = match [constraint.left, constraint.right].map(|side| graph.as_constant(side)) {
        [_, Some(0.0)] => constraint.left,
        [Some(0.0), _] => constraint.right,
        _ => return None,
    };
    match graph.op(sum) {
        Op::Binary(Binary::Add | Binary::Subtract, _, last)
            if constraint.tolerance > 0.0 && !graph.range(sum).whole =>
        {
            Some(last)
        }
        _ => None,
    }
}

impl Scorer {
    pub fn new(problem: &Problem, rows: &Rows) -> Self {
        let (mut graph, mut grader) = (problem.graph.clone(), Grader::default());
        let mut outputs: Vec<Node> = problem.roots().collect();
        let is_continuous = problem.variables.iter().any(|variable| !variable.whole);
        let checks = problem.constraints.iter().zip(&rows.covers).map(|(constraint, &is_row)| {
            let mut output = |node: Node| {
                outputs.push(node);
                outputs.len() - 1
            };
            let distance = grader.grade(&mut graph, constraint).map(&mut output);
            let term = cancelled_term(&graph, constraint).map(output);
            let is_tightened = is_continuous && is_row && !constraint.is_loosened();
            let tolerance = if is_tightened { constraint.tolerance.min(ROW_TOLERANCE) } else { constraint.tolerance };
            Check { constraint: Constraint { tolerance, ..*constraint }, distance, term }
        });
        let checks = checks.collect();
        Self {
            tape: Tape::compile(&graph, &outputs, problem.sampling),
            is_score: graph.range(problem.objective).high <= 0.0,
            checks,
        }
    }

    pub fn constraints(&self) -> usize {
        self.checks.len()
    }

    /// Takes a weight for each constraint.
    pub fn score(&self, machine: &mut Machine, inputs: &[Register<f64>], weights: &[f64], scores: &mut Scores) {
        self.tape.run(machine, inputs);
        add_up(self, machine, weights, scores);
    }

    /// The objective as annealing sees it. A score goes by its logarithm: where it is a product or a ratio, the
    /// differences among good points dwarf those among poor ones, and no one temperature would suit both.
    #[inline(always)]
    pub fn heights(&self, objective: &Lanes) -> Lanes {
        // The bits of a positive number rise with its logarithm, near enough.
        let logarithm = |x: f64| f64::from_bits(1f64.to_bits() | x.abs().to_bits() >> 11);
        if self.is_score {
            each(|lane| either(objective[lane] <= 0.0, -logarithm(objective[lane]), f64::INFINITY))
        } else {
            *objective
        }
    }

    /// What varies with a constraint's graded miss, even where it holds, in the last batch that the machine scored.
    pub fn slacks(&self, machine: &Machine, index: usize) -> Lanes {
        match self.checks[index].distance {
            Some(distance) => *machine.output(distance),
            None => {
                std::array::from_fn(|lane| machine.output(1 + 2 * index)[lane] - machine.output(2 + 2 * index)[lane])
            }
        }
    }

    /// A constraint's miss and graded miss in the last batch that the machine scored.
    #[inline(always)]
    pub fn misses(&self, machine: &Machine, index: usize) -> (Lanes, Lanes) {
        let Check { constraint, distance, term } = self.checks[index];
        let terms = term.map_or(&[0.0; LANES], |term| machine.output(term));
        let (left, right) = (machine.output(1 + 2 * index), machine.output(2 + 2 * index));
        let mut misses = [0.0; LANES];
        let mut measure = |relation| {
            let constraint = Constraint { relation, ..constraint };
            misses = each(|lane| constraint.miss_among(left[lane], right[lane], terms[lane].abs()));
        };
        // With the relation constant, each loop vectorises.
        match constraint.relation {
            Relation::AtMost => measure(Relation::AtMost),
            Relation::Below => measure(Relation::Below),
            Relation::Equal => measure(Relation::Equal),
        }
        let mut graded = misses;
        if let Some(output) = distance {
            for (miss, &distance) in graded.iter_mut().zip(machine.output(output)) {
                *miss *= if distance > 0.0 { distance } else { 1.0 };
            }
        }
        (misses, graded)
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn add_up(scorer: &Scorer, machine: &Machine, weights: &[f64], scores: &mut Scores) {
    let (mut miss, mut violation) = ([0.0; LANES], [0.0; LANES]);
    for (index, weight) in weights.iter().enumerate() {
        let (misses, graded) = scorer.misses(machine, index);
        for lane in 0..LANES {
            miss[lane] += misses[lane];
            violation[lane] += weight * graded[lane];
        }
    }
    for (lane, &objective) in machine.output(0).iter().enumerate() {
        let is_valid = objective.abs() + violation[lane] < f64::INFINITY;
        let or_infinite = |value| if is_valid { value } else { f64::INFINITY };
        scores.objective[lane] = or_infinite(objective);
        scores.miss[lane] = or_infinite(miss[lane]);
        scores.violation[lane] = or_infinite(violation[lane]);
    }
}
