//! Statistics: running the part of a graph that depends on both inputs and chance, once per trial.

use rustc_hash::FxHashSet;

use super::LANES;
use super::division::Division;
use super::plan::{Leaf, Leaves};
use super::registers::{Register, Sources};
use super::routine::{Routine, Workspace};
use crate::graph::{Graph, Node, Op, Sampling, Statistic};

/// The work of keeping and sorting one sample, in additions.
const SAMPLE_COST: usize = 40;

pub struct Trials {
    /// Works out what is the same in every trial.
    before: Routine,
    certain: usize,
    body: Routine,
    statistics: Vec<Statistic>,
    /// For each trial, what is the same for every candidate.
    draws: Vec<Vec<f64>>,
}

pub struct TrialsWorkspace {
    before: Workspace,
    body: Workspace,
    certain: Vec<Register<f64>>,
    /// For each statistic but the means, lane after lane.
    samples: Vec<Vec<f64>>,
    results: Vec<Register<f64>>,
}

impl Trials {
    /// Adds the leaves that the routine after the trials needs. `None` if the cone has no statistic.
    pub fn compile(
        graph: &Graph,
        cone: &[Node],
        sampling: Sampling,
        inspected: &FxHashSet<Node>,
        after: &mut Leaves,
    ) -> Option<Self> {
        let (mut statistics, mut sampled) = (Vec::new(), Vec::new());
        for &node in cone {
            match graph.op(node) {
                Op::Random(slot) => {
                    after.insert(node, Leaf::Constant(sampling.draw(slot, 0)));
                }
                Op::Statistic(statistic, operand) => {
                    after.insert(node, Leaf::Earlier(statistics.len()));
                    statistics.push(statistic);
                    sampled.push(operand);
                }
                _ => {}
            }
        }
        if statistics.is_empty() {
            return None;
        }
        let Division { graph, leaves, certain, drawn } = Division::of(graph, &sampled);
        let (graph, samples) = (&graph, graph.samples(&drawn, &[], sampling));
        Some(Self {
            before: Routine::compile(graph, &certain, inspected, Leaves::default()),
            certain: certain.len(),
            body: Routine::compile(graph, &sampled, inspected, leaves),
            statistics,
            draws: (0..sampling.trials as usize).map(|trial| samples.iter().map(|all| all[trial]).collect()).collect(),
        })
    }

    pub fn workspace(&self) -> TrialsWorkspace {
        let kept = |&statistic| if statistic == Statistic::Mean { 0 } else { LANES * self.draws.len() };
        TrialsWorkspace {
            before: self.before.workspace(),
            body: self.body.workspace(),
            certain: vec![Register([0.0; LANES]); self.certain],
            samples: self.statistics.iter().map(|statistic| vec![0.0; kept(statistic)]).collect(),
            results: vec![Register([0.0; LANES]); self.statistics.len()],
        }
    }

    pub fn cost(&self) -> usize {
        let summaries: usize =
            self.statistics.iter().map(|&s| if s == Statistic::Mean { 2 } else { SAMPLE_COST }).sum();
        (self.body.cost + summaries).saturating_mul(self.draws.len()).saturating_add(self.before.cost)
    }

    /// The value of each statistic.
    pub fn run<'a>(&self, workspace: &'a mut TrialsWorkspace, inputs: &[Register<f64>]) -> &'a [Register<f64>] {
        let TrialsWorkspace { before, body, certain, samples, results } = workspace;
        let count = self.draws.len();
        self.before.run(before, Sources::of(inputs));
        for (position, lanes) in certain.iter_mut().enumerate() {
            lanes.0 = *before.output(position);
        }
        results.fill(Register([0.0; LANES]));
        for (trial, draws) in self.draws.iter().enumerate() {
            self.body.run(body, Sources { earlier: certain, draws, ..Sources::of(inputs) });
            for (position, (sums, samples)) in results.iter_mut().zip(samples.iter_mut()).enumerate() {
                let values = body.output(position);
                for (sum, value) in sums.iter_mut().zip(values) {
                    // Keeps the first error.
                    *sum += if sum.is_nan() { 0.0 } else { *value };
                }
                samples.chunks_exact_mut(count).zip(values).for_each(|(lane, &value)| lane[trial] = value);
            }
        }
        for ((statistic, results), samples) in self.statistics.iter().zip(results.iter_mut()).zip(samples) {
            results.iter_mut().for_each(|sum| *sum /= count as f64);
            results.iter_mut().zip(samples.chunks_exact_mut(count)).for_each(|(x, lane)| *x = statistic.of(lane));
        }
        results
    }
}
