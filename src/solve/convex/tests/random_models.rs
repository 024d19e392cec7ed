//! Holds every bound on small random models, in random units, to brute force.
//!
//! `RANDOM_MODELS=100000 cargo test --lib random_models -- --nocapture` runs more of them.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::approximate;
use crate::graph::Binary::{AtMost, Below, Max, Min};
use crate::graph::Unary::{Abs, Exp, Floor, IsError, Ln, Log10, Sqrt};
use crate::graph::error;
use crate::solve::nonlinear::tests::model::{Term, between, build, problem, sum, whole};
use crate::solve::{Constraint, Problem, Variable};

/// Continuous values are tried at this many steps.
const STEPS: usize = 12;

struct Author {
    dice: Xoshiro256PlusPlus,
}

impl Author {
    fn constant(&mut self) -> f64 {
        *[1.0, 2.0, 3.0, 0.5, 0.3, 2.5, -1.0, -2.0, -0.7].choose(&mut self.dice).unwrap()
    }

    /// A power of ten, which is often 1.
    fn unit(&mut self) -> f64 {
        if self.dice.random() { 1.0 } else { 10f64.powi(self.dice.random_range(-12..=30)) }
    }

    fn sum(&mut self, x: &[Term]) -> Term {
        let first = self.constant() * *x.choose(&mut self.dice).unwrap();
        match self.dice.random_range(0..4) {
            0 => *x.choose(&mut self.dice).unwrap(),
            1 => first + self.constant(),
            2 => first + *x.choose(&mut self.dice).unwrap(),
            _ => sum(x.iter().map(|&x| self.constant().abs() * x)) + 12.0,
        }
    }

    fn term(&mut self, x: &[Term], depth: u32) -> Term {
        if depth == 0 {
            return self.sum(x);
        }
        let [a, b, c] = [(); 3].map(|()| {
            let depth = self.dice.random_range(0..depth);
            self.term(x, depth)
        });
        let k = self.constant();
        let select =
            |condition: Term, then: Term, otherwise: Term| build(|g| g.select(condition.0, then.0, otherwise.0));
        match self.dice.random_range(0..24) {
            0 => a.squared(),
            1 => a.to_the(k),
            2 => a.of(Sqrt),
            3 => a.of(Ln),
            4 => (a * b).of(Log10),
            5 => (0.2 * k * a).of(Exp),
            6 => Term::from(0.8).to_the(a) * Term::from(1.1).to_the(b),
            7 => a / (a + 10.0 * k),
            8 => k / (2.0 + (k * a).of(Exp)),
            9 => a * b,
            10 => (a + 8.0) * (b + 9.0) * (c + 7.0).to_the(k),
            11 => a / b,
            12 => k * (a * (a + b) + b * (b + 0.3 * c) + c.squared()),
            13 => (a.squared() + 2.0 * b.squared() + k).of(Sqrt),
            14 => a.with(Min, b),
            15 => a.with(Max, k),
            16 => a.of(Abs),
            17 => select(a.with(AtMost, k), b, c),
            18 => select((a / b).of(IsError(error::ANY)), c, a / b),
            19 => Term::from(0.0).with(Below, a) * k + a.squared(),
            20 => (a / (a + 4.0) * 6.0).of(Floor),
            21 => (a + 9.0).to_the(0.1 * b),
            _ => a + k * b,
        }
    }

    fn model(&mut self) -> Problem {
        let mut variables = Vec::new();
        let mut units = Vec::new();
        for _ in 0..3 {
            let low = f64::from(self.dice.random_range(-2..=1)).max(if self.dice.random() { 0.0 } else { -2.0 });
            let high = low + *[1.0, 3.0, 6.0].choose(&mut self.dice).unwrap();
            let is_whole = self.dice.random_bool(0.6);
            let unit = if is_whole { 1.0 } else { self.unit() };
            variables.push(if is_whole { whole(low, high) } else { between(low * unit, high * unit) });
            units.push(unit);
        }
        problem(&variables, |x| {
            let plain: Vec<Term> = x.iter().zip(&units).map(|(&x, &unit)| x / unit).collect();
            let mut objective = self.constant() * self.term(&plain, 2);
            if self.dice.random_bool(0.6) {
                objective = objective + self.constant() * self.term(&plain, 1);
            }
            let mut rules: Vec<Constraint> = Vec::new();
            for _ in 0..self.dice.random_range(0..3) {
                let depth = self.dice.random_range(0..2);
                let unit = self.unit();
                let side = self.term(&plain, depth) * unit;
                let limit = 2.0 * self.constant() * unit;
                rules.push(match self.dice.random_range(0..9) {
                    0 => side.equals(limit),
                    1..5 => side.at_most(limit),
                    _ => side.at_least(limit),
                });
            }
            if variables[0].whole && variables[0].low == 0.0 && self.dice.random() {
                rules.push(plain[1].at_most(5.0 * plain[0]));
            }
            (objective * self.unit(), rules)
        })
    }
}

fn values(variable: &Variable) -> Vec<f64> {
    let width = variable.high - variable.low;
    let steps = if variable.whole { width as usize } else { STEPS };
    (0..=steps).map(|step| variable.low + width * step as f64 / steps as f64).collect()
}

/// The least objective of the points tried, and its noise.
fn brute_force(problem: &Problem) -> (f64, f64) {
    let [first, second, third] = [0, 1, 2].map(|index| values(&problem.variables[index]));
    let mut best = None;
    for &a in &first {
        for &b in &second {
            for &c in &third {
                problem.score(&[a, b, c]).challenge(&mut best);
            }
        }
    }
    best.filter(|best| best.is_feasible())
        .map_or((f64::INFINITY, 0.0), |best| (best.objective, problem.noise(&best.point)))
}

#[test]
fn bounds_hold_against_brute_force() {
    let models = std::env::var("RANDOM_MODELS").map_or(400, |count| count.parse().unwrap());
    let mut wrong = Vec::new();
    let mut proved = 0;
    for seed in 0..models {
        let problem = Author { dice: Xoshiro256PlusPlus::seed_from_u64(seed) }.model();
        let outcome = approximate(&problem, 20e6);
        let (least, noise) = brute_force(&problem);
        // A bound speaks of the points that beat the best one found, and a proof leaves the gap open.
        let claimed = outcome.bound.min(outcome.cutoff());
        let gap = if outcome.cutoff().is_finite() { 1e-6 * outcome.cutoff().abs() } else { 0.0 };
        if least < claimed - gap - noise {
            println!("seed {seed}: brute force {least}, but {outcome:?}");
            wrong.push(seed);
        }
        proved += u64::from(outcome.bound == f64::INFINITY && outcome.cutoff().is_finite());
    }
    println!("{proved} of {models} are proved optimal");
    assert_eq!(wrong, [0u64; 0]);
    assert!(proved > models / 4, "only {proved} are proved");
}
