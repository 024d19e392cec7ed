//! Whole and continuous variables together.

use std::f64::consts::PI;
use std::sync::Arc;

use super::model::{FREE, POSITIVE, Term, assert_optimum, between, build, problem, sum, whole};
use crate::graph::{Opaque, Range};

#[test]
fn pressure_vessel() {
    let variables = [whole(1.0, 99.0), whole(1.0, 99.0), between(10.0, 200.0), between(10.0, 200.0)];
    let vessel = problem(&variables, |x| {
        let (shell, head, radius, length) = (0.0625 * x[0], 0.0625 * x[1], x[2], x[3]);
        let cost = 0.6224 * shell * radius * length
            + 1.7781 * head * radius.squared()
            + shell.squared() * (3.1661 * length + 19.84 * radius);
        let volume = PI * radius.squared() * (length + 4.0 / 3.0 * radius);
        (cost, vec![shell.at_least(0.0193 * radius), head.at_least(0.00954 * radius), volume.at_least(1_296_000.0)])
    });
    assert_optimum(&vessel, 6_059.714_335_048);
}

#[test]
fn switches_for_continuous_amounts() {
    const PLANTS: usize = 12;
    let (fixed, rate) =
        (|plant: usize| 40.0 + (plant * 37 % 50) as f64, |plant: usize| 0.1 + (plant * 7 % 10) as f64 / 20.0);
    let cost_of = |open: usize| {
        let plants = || (0..PLANTS).filter(|plant| open >> plant & 1 == 1);
        plants().map(fixed).sum::<f64>() + 3600.0 / plants().map(|plant| 1.0 / rate(plant)).sum::<f64>()
    };
    let plants = problem(&[[whole(0.0, 1.0); PLANTS], [POSITIVE; PLANTS]].concat(), |x| {
        let (open, made) = x.split_at(PLANTS);
        let mut rules: Vec<_> = open.iter().zip(made).map(|(&open, made)| made.at_most(60.0 * open)).collect();
        rules.push(sum(made.to_vec()).equals(60.0));
        (sum((0..PLANTS).map(|plant| fixed(plant) * open[plant] + rate(plant) * made[plant].squared())), rules)
    });
    assert_optimum(&plants, (1..1 << PLANTS).map(cost_of).fold(f64::INFINITY, f64::min));
}

#[test]
fn keys_are_only_ever_whole() {
    let function = Arc::new(|x: &[f64]| {
        assert_eq!(x[0].fract(), 0.0);
        (x[0] - 37.0).abs()
    });
    let distance = Opaque { key: "distance".into(), range: Range::NUMBER, function };
    let keyed = problem(&[whole(0.0, 4.0), whole(0.0, 500.0), FREE], |x| {
        let price = build(|graph| graph.look_up(x[0].0, 0.0, &[5.0, 9.0, 2.0, 7.0, 3.0]));
        (price + build(|graph| graph.call(&distance, &[x[1].0])) + (x[2] - price * x[1]).squared(), vec![])
    });
    assert_optimum(&keyed, 2.0);
}

#[test]
fn variables_that_must_differ() {
    let mut order = problem(&[&[whole(1.0, 6.0); 6][..], &[POSITIVE]].concat(), |x| {
        let weighted = sum(x.iter().zip([3.0, 6.0, 1.0, 5.0, 2.0, 4.0]).map(|(&place, weight)| weight * place));
        (weighted / x[6] + Term::from(14.0) * x[6], vec![])
    });
    order.distinct = vec![(0..6).collect()];
    assert_optimum(&order, 2.0 * (56.0f64 * 14.0).sqrt());
}
