use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{LANES, Lanes, Register, Tape};
use crate::graph::{Binary, Graph, Node, Opaque, Range, Sampling, Statistic, Unary, error};

const DOMAINS: [Range; 7] = [
    Range::LOGICAL,
    Range::new(-3.0, 6.0, true),
    Range::new(1.0, 200.0, true),
    Range::new(-30_000.0, 30_000.0, true),
    Range::new(0.0, f64::INFINITY, true),
    Range::new(0.0, 1.0, false),
    Range::new(-5.0, 5.0, false),
];
const CONSTANTS: [f64; 10] = [0.0, 0.0, 1.0, -1.0, 2.0, 7.0, 0.1, 0.3, -0.2, error::value(6)];

struct Generator {
    graph: Graph,
    nodes: Vec<Node>,
    random: Xoshiro256PlusPlus,
    /// Keeps to the operations that leave whole numbers whole.
    simple: bool,
}

impl Generator {
    fn any<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.random).unwrap()
    }

    fn operand(&mut self) -> Node {
        match self.random.random_range(0..5) {
            0 => {
                let value = self.any(&CONSTANTS[..if self.simple { 6 } else { 10 }]);
                self.graph.constant(value)
            }
            1 | 2 => self.nodes[self.nodes.len() - 1],
            _ => *self.nodes.choose(&mut self.random).unwrap(),
        }
    }

    fn logical(&mut self) -> Node {
        let (kind, a, b) = (self.any(&[Binary::Equal, Binary::Below, Binary::AtMost]), self.operand(), self.operand());
        self.graph.binary(kind, a, b)
    }

    fn grow(&mut self) {
        use {Binary::*, Unary::*};
        let (a, b, c) = (self.operand(), self.operand(), self.operand());
        let (p, q) = (self.logical(), self.logical());
        let (simple, hard) = (self.any(&[Add, Add, Subtract, Multiply, Min, Max]), self.any(&[Divide, Power, Modulo]));
        let (logic, factor) = (self.any(&[And, Or]), self.any(&CONSTANTS[..6]));
        let function = self.any(&[Floor, Sqrt, Exp, Ln, Log10, Sin, Cos, Asin, Acos, Atan]);
        let mask = self.any(&[error::ANY, 2, 8, 32, 64]);
        let graph = &mut self.graph;
        let index = graph.unary(Floor, a);
        let node = match self.random.random_range(0..if self.simple { 10 } else { 18 }) {
            0..4 => graph.binary(simple, a, b),
            4 => graph.select(p, a, b),
            5 => graph.binary(logic, p, q),
            6 => {
                let both = graph.binary(logic, p, q);
                let neither = graph.not(both);
                if factor == 0.0 { neither } else { graph.select(both, a, b) }
            }
            7 => graph.unary(Abs, a),
            8 => p,
            9 => {
                let scaled = graph.with_constant(Multiply, b, factor);
                graph.sum([a, scaled, c, p])
            }
            10 | 11 => graph.binary(hard, a, b),
            12 => graph.unary(function, a),
            13 => graph.unary(IsError(mask), a),
            14 => graph.pick(index, &[b, c, p]),
            15 => graph.look_up(index, -1.0, &[4.0, 0.5, error::value(2), -3.0]),
            16 => {
                graph.rank(a, &(0..if factor > 0.0 { 40 } else { 4 }).map(|x| f64::from(x) * 0.1).collect::<Vec<_>>())
            }
            _ => {
                let function = |xs: &[f64]| xs.iter().map(|&x| error::code(x).map_or(x.sin(), f64::from)).sum();
                let opaque = Opaque { key: "sines".into(), range: Range::NUMBER, function: Arc::new(function) };
                graph.call(&opaque, &[a, b][..if factor > 0.0 { 1 } else { 2 }])
            }
        };
        self.nodes.push(node);
    }

    fn value(&mut self, domain: Range) -> f64 {
        let reach = self.any(&[3.0, 20.0, 1e7]);
        let value = self.random.random_range(domain.low.max(-reach)..=domain.high.min(reach));
        if domain.whole { value.round() + 0.0 } else { (value * 10.0).round() / 10.0 + 0.0 }
    }
}

#[test]
fn random_graphs_give_the_values_of_plain_evaluation() {
    for seed in 0..1500 {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut maker = Generator { graph: Graph::default(), nodes: Vec::new(), random, simple: seed % 3 == 0 };
        let domains: Vec<Range> = (0..=seed % 4).map(|_| maker.any(&DOMAINS)).collect();
        maker.nodes = domains.iter().enumerate().map(|(index, &domain)| maker.graph.input(index, domain)).collect();
        if seed % 5 == 0 {
            maker.nodes.extend([maker.graph.random(0), maker.graph.random(1)]);
        }
        (0..25).for_each(|_| maker.grow());
        if seed % 5 == 0 {
            let sampled =
                [Statistic::Mean, Statistic::Spread, Statistic::Percentile(7000)].map(|s| (s, maker.operand()));
            maker.nodes.extend(sampled.map(|(statistic, x)| maker.graph.statistic(statistic, x)));
        }
        (0..8).for_each(|_| maker.grow());
        let outputs: Vec<Node> = (0..6).map(|_| maker.operand()).collect();
        let sampling = Sampling { seed, trials: 5 };
        let tape = Tape::compile(&maker.graph, &outputs, sampling);
        let mut machine = tape.machine();
        for _ in 0..2 {
            let inputs: Vec<_> =
                domains.iter().map(|&domain| Register([(); LANES].map(|()| maker.value(domain)))).collect();
            tape.run(&mut machine, &inputs);
            for lane in 0..LANES {
                let point: Vec<f64> = inputs.iter().map(|lanes| lanes[lane]).collect();
                let values = maker.graph.evaluate(&point, sampling);
                // Ranges say nothing about what follows an overflow.
                if values.iter().any(|value| value.is_infinite()) {
                    continue;
                }
                for (position, output) in outputs.iter().enumerate() {
                    let (found, expected) = (machine.output(position)[lane], values[output.index()]);
                    let same = found == expected || (found.is_nan() && expected.is_nan());
                    assert!(same, "seed {seed}, output {position} at {point:?}: {found}, not {expected}");
                }
            }
        }
    }
}

#[test]
fn parts_of_one_shape_share_what_they_remember_even_in_the_millions() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let function = |arguments: &[f64]| {
        CALLS.fetch_add(1, Ordering::Relaxed);
        arguments[0] % 7.0
    };
    let opaque = Opaque { key: "weekday".into(), range: Range::NUMBER, function: Arc::new(function) };
    let mut graph = Graph::default();
    let [a, b, c] = [0, 1, 2].map(|index| graph.input(index, DOMAINS[4]));
    let outputs = [b, c].map(|other| {
        let total = graph.binary(Binary::Add, a, other);
        graph.call(&opaque, &[total])
    });
    let tape = Tape::compile(&graph, &outputs, Sampling::default());
    let mut machine = tape.machine();
    let steps: Lanes = std::array::from_fn(|lane| lane as f64);
    for _ in 0..3 {
        tape.run(&mut machine, &[[7e6; LANES], steps, steps].map(Register));
    }
    assert_eq!(machine.output(1), &steps.map(|step| step % 7.0));
    assert_eq!(CALLS.load(Ordering::Relaxed), LANES);
}

#[test]
fn keys_on_either_side_of_what_is_remembered_densely_keep_their_own_values() {
    let function = |arguments: &[f64]| if arguments[0].is_nan() { 0.5 } else { arguments[0] * 3.0 };
    let opaque = Opaque { key: "triple".into(), range: Range::NUMBER, function: Arc::new(function) };
    let mut graph = Graph::default();
    let number = graph.input(0, Range::new(-1e15, 1e15, true));
    let (zero, failure) = (graph.constant(0.0), graph.constant(error::value(2)));
    let is_zero = graph.binary(Binary::Equal, number, zero);
    let key = graph.select(is_zero, failure, number);
    let triple = graph.call(&opaque, &[key]);
    let tape = Tape::compile(&graph, &[triple], Sampling::default());
    let mut machine = tape.machine();
    let centres = (0..50).flat_map(|bits| [1.0, -1.0].map(|sign| sign * 2f64.powi(bits)));
    for centre in centres.clone().chain(centres) {
        let numbers: Lanes = std::array::from_fn(|lane| centre + lane as f64 - 32.0);
        tape.run(&mut machine, &[Register(numbers)]);
        assert_eq!(machine.output(0), &numbers.map(|x| if x == 0.0 { 0.5 } else { 3.0 * x }), "around {centre}");
    }
}

#[test]
fn a_power_of_a_die_roll_is_worked_out_before_the_trials() {
    let mut graph = Graph::default();
    let (base, draw) = (graph.input(0, DOMAINS[6]), graph.random(0));
    let scaled = graph.with_constant(Binary::Multiply, draw, 6.0);
    let roll = graph.unary(Unary::Floor, scaled);
    let roll = graph.with_constant(Binary::Subtract, roll, 2.0);
    let power = graph.binary(Binary::Power, base, roll);
    let (mean, sampling) = (graph.statistic(Statistic::Mean, power), Sampling { seed: 3, trials: 200 });
    let tape = Tape::compile(&graph, &[mean], sampling);
    let mut machine = tape.machine();
    let bases: Lanes = std::array::from_fn(|lane| lane as f64 / 7.0 - 4.3);
    tape.run(&mut machine, &[Register(bases)]);
    assert_eq!(machine.output(0), &bases.map(|base| graph.evaluate(&[base], sampling)[mean.index()]));
    assert!(tape.cost() < 10 * 200, "{}", tape.cost());
}
