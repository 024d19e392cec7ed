//! Scoring a batch: the objective, and how far each lane is from meeting the constraints.

use multiversion::multiversion;

use super::graded::Grader;
use super::lanes::{each, either};
use super::rows::Rows;
use crate::graph::Node;
use crate::graph::tape::{LANES, Lanes, Machine, Register, Tape};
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

/// The tape's outputs are the objective, both sides of each constraint, then the distances of logical constraints.
pub struct Scorer {
    pub tape: Tape,
    /// Whether the objective is never positive, as when a score is maximised.
    is_score: bool,
    /// Each with the output that holds its distance.
    checks: Vec<(Constraint, Option<usize>)>,
}

impl Scorer {
    pub fn new(problem: &Problem, rows: &Rows) -> Self {
        let (mut graph, mut grader) = (problem.graph.clone(), Grader::default());
        let mut outputs: Vec<Node> = problem.roots().collect();
        let is_continuous = problem.variables.iter().any(|variable| !variable.whole);
        let checks = problem.constraints.iter().zip(&rows.covers).map(|(constraint, &is_row)| {
            let distance = grader.grade(&mut graph, constraint);
            outputs.extend(distance);
            let is_tightened = is_continuous && is_row && !constraint.is_loosened();
            let tolerance = if is_tightened { constraint.tolerance.min(ROW_TOLERANCE) } else { constraint.tolerance };
            (Constraint { tolerance, ..*constraint }, distance.map(|_| outputs.len() - 1))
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
        match self.checks[index].1 {
            Some(distance) => *machine.output(distance),
            None => {
                std::array::from_fn(|lane| machine.output(1 + 2 * index)[lane] - machine.output(2 + 2 * index)[lane])
            }
        }
    }

    /// A constraint's miss and graded miss in the last batch that the machine scored.
    #[inline(always)]
    pub fn misses(&self, machine: &Machine, index: usize) -> (Lanes, Lanes) {
        let (constraint, distance) = self.checks[index];
        let (left, right) = (machine.output(1 + 2 * index), machine.output(2 + 2 * index));
        let mut misses = [0.0; LANES];
        let mut measure = |relation| {
            let constraint = Constraint { relation, ..constraint };
            misses.iter_mut().zip(left).zip(right).for_each(|((miss, &a), &b)| *miss = constraint.miss(a, b));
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
