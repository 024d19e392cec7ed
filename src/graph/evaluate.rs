//! Evaluating the graph at one point, an operation at a time.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::{Graph, Node, Op, entry};

/// The random draws that every candidate is scored on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sampling {
    pub seed: u64,
    /// At least 1.
    pub trials: u32,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { seed: 0, trials: 1 }
    }
}

impl Sampling {
    /// What [`Op::Random`] gives in one trial.
    pub fn draw(self, slot: u32, trial: u32) -> f64 {
        let stream: u64 = SplitMix64::seed_from_u64(self.seed).random();
        let key: u64 = SplitMix64::seed_from_u64(stream ^ (u64::from(slot) << 32 | u64::from(trial))).random();
        SplitMix64::seed_from_u64(key).random()
    }
}

impl Graph {
    /// The value of an operation, given its operands' values. Inputs and draws are the caller's to supply, and a
    /// statistic is taken of this one sample.
    pub fn apply(&self, op: Op, value: impl Fn(Node) -> f64) -> f64 {
        match op {
            Op::Constant(bits) => f64::from_bits(bits),
            Op::Input(_) | Op::Random(_) => f64::NAN,
            Op::Unary(kind, x) => kind.apply(value(x)),
            Op::Binary(kind, a, b) => kind.apply(value(a), value(b)),
            Op::Select(condition, then, otherwise) => match value(condition) {
                0.0 => value(otherwise),
                error if error.is_nan() => error,
                _ => value(then),
            },
            Op::Pick(index, list) => entry(self.list(list), value(index)).map_or_else(|error| error, &value),
            Op::Table(index, table) => self.table(table).at(value(index)),
            Op::Rank(x, table) => self.table(table).rank(value(x)),
            Op::Opaque(function, list) => {
                let arguments: Vec<f64> = self.list(list).iter().map(|&argument| value(argument)).collect();
                (self.opaque(function).function)(&arguments)
            }
            Op::Statistic(statistic, x) => statistic.of(&mut [value(x)]),
        }
    }

    /// The value of every node, by index. Statistics cover all trials; other random nodes show the first.
    pub fn evaluate(&self, inputs: &[f64], sampling: Sampling) -> Vec<f64> {
        let sampled: Vec<Node> =
            self.ops.iter().filter_map(|op| if let Op::Statistic(_, x) = op { Some(*x) } else { None }).collect();
        let mut samples = self.samples(&sampled, inputs, sampling).into_iter();
        let mut values = Vec::with_capacity(self.size());
        for &op in &self.ops {
            values.push(match op {
                Op::Statistic(statistic, _) => samples.next().map_or(f64::NAN, |mut all| statistic.of(&mut all)),
                _ => self.step(op, &values, inputs, sampling, 0),
            });
        }
        values
    }

    /// Each of these nodes' values in every trial.
    pub fn samples(&self, nodes: &[Node], inputs: &[f64], sampling: Sampling) -> Vec<Vec<f64>> {
        let mut samples = vec![Vec::new(); nodes.len()];
        let cone = self.cone(nodes.iter().copied());
        let mut values = vec![0.0; cone.last().map_or(0, |last| last.index() + 1)];
        for trial in 0..sampling.trials {
            for &node in &cone {
                values[node.index()] = self.step(self.op(node), &values, inputs, sampling, trial);
            }
            samples.iter_mut().zip(nodes).for_each(|(samples, node)| samples.push(values[node.index()]));
        }
        samples
    }

    fn step(&self, op: Op, values: &[f64], inputs: &[f64], sampling: Sampling, trial: u32) -> f64 {
        match op {
            Op::Input(index) => inputs[index as usize],
            Op::Random(slot) => sampling.draw(slot, trial),
            _ => self.apply(op, |operand| values[operand.index()]),
        }
    }
}
