//! Values and exact gradients at one point: a sweep forwards through the graph, then one backwards.

use std::f64::consts::LN_10;

use super::{Binary, Graph, ListId, Node, Op, OpaqueId, Unary, entry};

/// An infinite slope, such as a square root's at 0, is replaced by the slope of a chord. Its length is this
/// share of the operand's likely size.
const CHORD: f64 = 1e-8;
/// The relative step of a central difference: the cube root of the precision.
const DIFFERENCE_STEP: f64 = 6e-6;
/// An argument below this share of its likely size takes the step that it would have there.
const NEAR_ZERO: f64 = 1e-3;

/// Differentiates some roots of a graph without randomness.
///
/// A kink has the slope of the branch in use, and a step has none.
pub struct Differentiator<'a> {
    graph: &'a Graph,
    inputs: Vec<(Node, usize)>,
    /// The roots' cone without inputs and constants, operands first.
    steps: Vec<(Node, Op)>,
    values: Vec<f64>,
    /// All zero between sweeps.
    adjoints: Vec<f64>,
    /// The earliest step that the backward sweep has yet to visit.
    earliest: usize,
    arguments: Vec<f64>,
    /// The size of the largest input at the point last evaluated.
    largest_input: f64,
}

impl<'a> Differentiator<'a> {
    pub fn new(graph: &'a Graph, roots: impl IntoIterator<Item = Node>) -> Self {
        let cone = graph.cone(roots);
        let mut values = vec![0.0; cone.last().map_or(0, |last| last.index() + 1)];
        let (mut inputs, mut steps) = (Vec::new(), Vec::new());
        for node in cone {
            match graph.op(node) {
                Op::Constant(bits) => values[node.index()] = f64::from_bits(bits),
                Op::Input(index) => inputs.push((node, index as usize)),
                op => steps.push((node, op)),
            }
        }
        Self {
            graph,
            inputs,
            steps,
            adjoints: vec![0.0; values.len()],
            values,
            earliest: 0,
            arguments: Vec::new(),
            largest_input: 0.0,
        }
    }

    /// How many nodes one sweep visits.
    pub fn size(&self) -> usize {
        self.inputs.len() + self.steps.len()
    }

    pub fn evaluate(&mut self, point: &[f64]) {
        self.largest_input = 0.0;
        for &(node, index) in &self.inputs {
            self.values[node.index()] = point[index];
            self.largest_input = self.largest_input.max(point[index].abs());
        }
        for position in 0..self.steps.len() {
            let (node, op) = self.steps[position];
            self.values[node.index()] = match op {
                Op::Binary(kind, a, b) => kind.apply(self.value(a), self.value(b)),
                Op::Opaque(function, list) => {
                    self.gather(list);
                    (self.graph.opaque(function).function)(&self.arguments)
                }
                _ => self.graph.apply(op, |operand| self.value(operand)),
            };
        }
    }

    /// The value of a node of the cone, at the point last evaluated.
    pub fn value(&self, node: Node) -> f64 {
        self.values[node.index()]
    }

    /// By node index, up to the last of the cone.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// How large a node that is now near zero is likely to become.
    fn likely_size(&self, node: Node) -> f64 {
        let guess = if self.largest_input > 0.0 { self.largest_input } else { 1.0 };
        guess.min(self.graph.range(node).magnitude())
    }

    /// The gradient, by input, of a weighted sum of nodes at the point last evaluated. Returns the steps visited.
    pub fn gradient(&mut self, terms: impl IntoIterator<Item = (Node, f64)>, gradient: &mut [f64]) -> usize {
        gradient.fill(0.0);
        self.earliest = usize::MAX;
        let mut latest = 0;
        for (node, weight) in terms {
            latest = latest.max(node.index());
            self.send(node, weight, gradient);
        }
        let end = self.steps.partition_point(|(node, _)| node.index() <= latest);
        for position in (0..end).rev() {
            let (node, op) = self.steps[position];
            if node.index() < self.earliest {
                return end - position;
            }
            let weight = std::mem::take(&mut self.adjoints[node.index()]);
            if weight != 0.0 {
                self.send_to_operands(op, self.value(node), weight, gradient);
            }
        }
        end
    }

    #[inline(always)]
    fn send(&mut self, node: Node, weight: f64, gradient: &mut [f64]) {
        match self.graph.op(node) {
            Op::Constant(_) => {}
            Op::Input(index) => gradient[index as usize] += weight,
            _ => {
                self.adjoints[node.index()] += weight;
                self.earliest = self.earliest.min(node.index());
            }
        }
    }

    #[inline(always)]
    fn send_to_operands(&mut self, op: Op, result: f64, weight: f64, gradient: &mut [f64]) {
        match op {
            Op::Unary(Unary::Sqrt, x) if result == 0.0 => {
                self.send(x, weight / (CHORD * self.likely_size(x)).sqrt(), gradient);
            }
            Op::Binary(Binary::Power, base, exponent) if self.value(base) == 0.0 => {
                if self.value(exponent) <= 1.0 {
                    let slope = (CHORD * self.likely_size(base)).powf(self.value(exponent) - 1.0);
                    self.send(base, weight * slope, gradient);
                }
            }
            Op::Unary(kind, x) => self.send(x, weight * unary_slope(kind, self.value(x), result), gradient),
            Op::Binary(kind, a, b) => {
                let (by_a, by_b) = binary_slopes(kind, self.value(a), self.value(b), result);
                self.send(a, weight * by_a, gradient);
                self.send(b, weight * by_b, gradient);
            }
            Op::Select(condition, then, otherwise) => {
                self.send(if self.value(condition) == 0.0 { otherwise } else { then }, weight, gradient);
            }
            Op::Pick(index, list) => {
                if let Ok(picked) = entry(self.graph.list(list), self.value(index)) {
                    self.send(picked, weight, gradient);
                }
            }
            Op::Opaque(function, list) => {
                self.gather(list);
                let graph = self.graph;
                for (position, &argument) in graph.list(list).iter().enumerate() {
                    // A whole argument may stand for a text or a choice, between which there is nothing.
                    if !graph.range(argument).whole && graph.as_constant(argument).is_none() {
                        let slope = self.opaque_slope(function, position, self.likely_size(argument), result);
                        self.send(argument, weight * slope, gradient);
                    }
                }
            }
            Op::Constant(_) | Op::Input(_) | Op::Random(_) | Op::Table(..) | Op::Rank(..) | Op::Statistic(..) => {}
        }
    }

    fn gather(&mut self, list: ListId) {
        self.arguments.clear();
        self.arguments.extend(self.graph.list(list).iter().map(|argument| self.values[argument.index()]));
    }

    /// A central difference, or a one-sided one at the edge of the function's domain.
    fn opaque_slope(&mut self, function: OpaqueId, position: usize, likely_size: f64, result: f64) -> f64 {
        let x = self.arguments[position];
        let step = DIFFERENCE_STEP * x.abs().max(NEAR_ZERO * likely_size.min(1.0));
        let [below, above] = [x - step, x + step].map(|moved| {
            self.arguments[position] = moved;
            (self.graph.opaque(function).function)(&self.arguments)
        });
        self.arguments[position] = x;
        let rises = [(above - below) / 2.0, above - result, result - below];
        rises.into_iter().find(|rise| rise.is_finite()).map_or(0.0, |rise| rise / step)
    }
}

fn unary_slope(kind: Unary, x: f64, result: f64) -> f64 {
    let over_root = |root: f64| if root > 0.0 { 1.0 / root } else { 2.0 / CHORD.sqrt() };
    match kind {
        Unary::Floor | Unary::IsError(_) => 0.0,
        Unary::Abs => f64::from(x > 0.0) - f64::from(x < 0.0),
        Unary::Not => -1.0,
        Unary::Sqrt => 0.5 / result,
        Unary::Exp => result,
        Unary::Ln => 1.0 / x,
        Unary::Log10 => 1.0 / (x * LN_10),
        Unary::Sin => x.cos(),
        Unary::Cos => -x.sin(),
        Unary::Asin => over_root((1.0 - x * x).sqrt()),
        Unary::Acos => -over_root((1.0 - x * x).sqrt()),
        Unary::Atan => 1.0 / (1.0 + x * x),
    }
}

#[inline(always)]
fn binary_slopes(kind: Binary, a: f64, b: f64, result: f64) -> (f64, f64) {
    match kind {
        Binary::Add => (1.0, 1.0),
        Binary::Subtract => (1.0, -1.0),
        Binary::Multiply => (b, a),
        Binary::Divide => (1.0 / b, -result / b),
        Binary::Power => (b * result / a, if a > 0.0 { result * a.ln() } else { 0.0 }),
        Binary::Modulo => (1.0, ((result - a) / b).round()),
        Binary::Min | Binary::Max | Binary::And | Binary::Or => (f64::from(result != b), f64::from(result == b)),
        Binary::Equal | Binary::Below | Binary::AtMost => (0.0, 0.0),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::super::{Opaque, Range, Sampling};
    use super::*;

    const INPUTS: usize = 3;

    /// A graph of every kind of operation, and the sum of its last few nodes.
    fn random_graph(random: &mut Xoshiro256PlusPlus) -> (Graph, Node) {
        use Binary::{Add, Below, Divide, Max, Min, Modulo, Multiply, Power, Subtract};
        use Unary::{Abs, Acos, Asin, Atan, Cos, Exp, Floor, Ln, Log10, Sin, Sqrt};
        let function = Arc::new(|x: &[f64]| x[0].tanh() * x[1]);
        let opaque = Opaque { key: "tanh".into(), range: Range::NUMBER, function };
        let mut graph = Graph::default();
        let mut nodes: Vec<Node> = (0..INPUTS).map(|index| graph.input(index, Range::NUMBER)).collect();
        nodes.push(graph.constant(1.7));
        for _ in 0..8 {
            let [a, b, c] = [(); 3].map(|()| nodes[random.random_range(0..nodes.len())]);
            let (below, rank) = (graph.binary(Below, a, c), graph.rank(c, &[0.3, 0.6]));
            nodes.push(match random.random_range(0..23) {
                kind @ 0..11 => graph.unary([Abs, Acos, Asin, Atan, Cos, Exp, Floor, Ln, Log10, Sin, Sqrt][kind], a),
                kind @ 11..19 => {
                    graph.binary([Add, Divide, Max, Min, Modulo, Multiply, Power, Subtract][kind - 11], a, b)
                }
                19 => graph.select(below, b, c),
                20 => graph.pick(rank, &[a, b, c]),
                21 => graph.look_up(rank, 0.0, &[0.5, 0.25, 2.0]),
                _ => graph.call(&opaque, &[a, b]),
            });
        }
        let root = graph.sum(nodes.split_off(8));
        (graph, root)
    }

    #[test]
    fn gradients_match_finite_differences_on_random_graphs() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut compared = 0;
        for _ in 0..2000 {
            let (graph, root) = random_graph(&mut random);
            let point = [(); INPUTS].map(|()| random.random_range(-0.2..1.0));
            let plain = |input: usize, step: f64| {
                let mut moved = point;
                moved[input] += step;
                graph.evaluate(&moved, Sampling::default())[root.index()]
            };
            let mut differentiator = Differentiator::new(&graph, [root]);
            differentiator.evaluate(&point);
            assert_eq!(differentiator.value(root).to_bits(), plain(0, 0.0).to_bits());
            let mut gradient = [0.0; INPUTS];
            // The first sweep must leave nothing behind for the second.
            differentiator.gradient([(root, 5.0)], &mut gradient);
            differentiator.gradient([(root, 1.0)], &mut gradient);
            for (input, slope) in gradient.into_iter().enumerate() {
                let [fine, coarse] = [1e-6, 1e-5].map(|step| (plain(input, step) - plain(input, -step)) / (2.0 * step));
                if (fine - coarse).abs() < 1e-6 {
                    assert!((slope - fine).abs() < 1e-5 * fine.abs().max(1.0), "{slope} against {fine}");
                    compared += 1;
                }
            }
        }
        assert!(compared > 3000, "{compared}");
    }

    #[test]
    fn roots_at_zero_have_finite_slopes() {
        let mut graph = Graph::default();
        let x = graph.input(0, Range::NUMBER);
        let square = graph.binary(Binary::Multiply, x, x);
        let roots =
            [graph.unary(Unary::Sqrt, x), graph.with_constant(Binary::Power, x, 0.5), graph.unary(Unary::Sqrt, square)];
        let mut differentiator = Differentiator::new(&graph, roots);
        differentiator.evaluate(&[0.0]);
        let slopes = roots.map(|root| {
            let mut gradient = [f64::NAN];
            differentiator.gradient([(root, 1.0)], &mut gradient);
            gradient[0].round()
        });
        assert_eq!(slopes, [1e4, 1e4, 0.0]);
    }
}
