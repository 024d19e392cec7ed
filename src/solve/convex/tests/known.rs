//! Models whose optimum has a closed form, or is found by counting.

use super::approximate;
use crate::graph::Binary::{Below, Min};
use crate::graph::Unary::{Exp, Ln, Log10, Sqrt};
use crate::solve::Problem;
use crate::solve::nonlinear::tests::model::{FREE, POSITIVE, Term, between, problem, sum, whole};

#[track_caller]
fn assert_proved(problem: &Problem, optimum: f64) {
    let outcome = approximate(problem, 3e9);
    let is_right = (outcome.cutoff() - optimum).abs() <= 1e-6 * optimum.abs();
    assert!(outcome.bound == f64::INFINITY && is_right, "{outcome:?} against {optimum}");
}

#[test]
fn least_squares() {
    let readings = [(1.0, 6.0), (2.0, 5.0), (3.0, 7.0), (4.0, 10.0)];
    let error = |x: &[Term]| sum(readings.map(|(day, seen)| (x[0] + day * x[1] - seen).squared()));
    assert_proved(&problem(&[FREE; 2], |x| (error(x), vec![])), 4.2);
    assert_proved(&problem(&[FREE; 2], |x| ((error(x) / 4.0).of(Sqrt), vec![])), 1.05f64.sqrt());
}

#[test]
fn diminishing_returns_at_any_scale() {
    for unit in [1e-12, 1.0, 1e9, 1e30] {
        let spend = |gain: &dyn Fn(Term) -> Term| {
            problem(&[POSITIVE; 2], |x| (-gain(x[0]) - 4.0 * gain(x[1]), vec![(x[0] + x[1]).at_most(10.0 * unit)]))
        };
        assert_proved(&spend(&|x| x.of(Sqrt)), -(170.0 * unit).sqrt());
        assert_proved(&spend(&|x| (x / unit).of(Log10)), -(2f64.log10() + 4.0 * 8f64.log10()));
        assert_proved(&spend(&|x| x / (x + unit)), -(0.75 + 4.0 * 0.875));
        assert_proved(&spend(&|x| 1.0 - (-x / unit).of(Exp)), 4.0 * (-5f64).exp() - 5.0);
    }
}

#[test]
fn variance_with_few_holdings() {
    let own = |asset: usize| 1.0 + asset as f64;
    let holdings = problem(&[between(0.0, 1.0); 8], |x| {
        let covariance = |a: usize, b: usize| if a == b { own(a) + 0.5 } else { 0.5 };
        let variance = sum((0..8).map(|a| x[a] * sum((0..8).map(|b| covariance(a, b) * x[b]))));
        let held = sum(x.iter().map(|&share| Term::from(0.0).with(Below, share)));
        (variance, vec![sum(x.to_vec()).equals(1.0), held.at_most(3.0)])
    });
    assert_proved(&holdings, 0.5 + 1.0 / (0..3).map(|asset| own(asset).recip()).sum::<f64>());
}

#[test]
fn switches_for_curved_costs() {
    let fixed = |plant: usize| 40.0 + (plant * 37 % 50) as f64;
    let rate = |plant: usize| 0.1 + (plant * 7 % 10) as f64 / 20.0;
    let cost_of = |open: usize| {
        let plants = || (0..12).filter(|plant| open >> plant & 1 == 1);
        plants().map(fixed).sum::<f64>() + 3600.0 / plants().map(|plant| 1.0 / rate(plant)).sum::<f64>()
    };
    let plants = problem(&[[whole(0.0, 1.0); 12], [POSITIVE; 12]].concat(), |x| {
        let (open, made) = x.split_at(12);
        let mut rules: Vec<_> = open.iter().zip(made).map(|(&open, made)| made.at_most(60.0 * open)).collect();
        rules.push(sum(made.to_vec()).equals(60.0));
        (sum((0..12).map(|plant| fixed(plant) * open[plant] + rate(plant) * made[plant].squared())), rules)
    });
    assert_proved(&plants, (1..1 << 12).map(cost_of).fold(f64::INFINITY, f64::min));
}

#[test]
fn products_of_powers() {
    let survives = |first: f64, second: f64| 0.5f64.powf(first) * 0.8f64.powf(second);
    let shots = problem(&[whole(0.0, 5.0); 4], |x| {
        let survives = |first: Term, second: Term| Term::from(0.5).to_the(first) * Term::from(0.8).to_the(second);
        let rules = vec![(x[0] + x[2]).at_most(5.0), (x[1] + x[3]).at_most(5.0)];
        (30.0 * survives(x[0], x[1]) + 70.0 * survives(x[2], x[3]), rules)
    });
    let threat = |k: i32| {
        let [first, second] = [k / 6, k % 6].map(f64::from);
        30.0 * survives(first, second) + 70.0 * survives(5.0 - first, 5.0 - second)
    };
    assert_proved(&shots, (0..36).map(threat).fold(f64::INFINITY, f64::min));
}

#[test]
fn multiplied_stats() {
    let volume = problem(&[POSITIVE; 3], |x| (-x[0] * x[1] * x[2], vec![(x[0] + 2.0 * x[1] + x[2]).at_most(12.0)]));
    assert_proved(&volume, -32.0);
    let fence = problem(&[between(0.0, 99.0); 2], |x| (x[0] + 4.0 * x[1], vec![(x[0] * x[1]).at_least(25.0)]));
    assert_proved(&fence, 20.0);
    let crits = problem(&[whole(0.0, 60.0); 3], |x| {
        let chance = (0.05 + x[1] / 50.0).with(Min, 1.0);
        (-(40.0 + x[0]) * (1.0 + chance * (0.5 + x[2] / 20.0)), vec![sum(x.to_vec()).at_most(90.0)])
    });
    let builds = (0..61 * 61).map(|k| [k / 61, k % 61, (90 - k / 61 - k % 61).min(60)].map(f64::from));
    assert_proved(&crits, builds.map(|build| crits.score(&build).cutoff()).fold(f64::INFINITY, f64::min));
}

#[test]
fn distances() {
    let corners = [(0.0, 0.0), (6.0, 0.0), (0.0, 8.0), (6.0, 8.0)];
    let depot = problem(&[between(-20.0, 20.0); 2], |x| {
        (sum(corners.map(|(east, north)| ((x[0] - east).squared() + (x[1] - north).squared()).of(Sqrt))), vec![])
    });
    assert_proved(&depot, 20.0);
}

#[test]
fn curves_that_bend_the_wrong_way() {
    // The budget lifts two of four S-curves past their middles, and is best shared equally between them.
    let share = |spend: f64| 1.0 / (1.0 + (8.0 - spend).exp());
    let campaigns = problem(&[between(0.0, 30.0); 4], |x| {
        (-sum(x.iter().map(|&spend| 1.0 / (1.0 + (8.0 - spend).of(Exp)))), vec![sum(x.to_vec()).at_most(20.0)])
    });
    assert_proved(&campaigns, -2.0 * share(10.0) - 2.0 * share(0.0));
    let entropy = problem(&[between(0.01, 1.0)], |x| (x[0] * x[0].of(Ln), vec![]));
    assert_proved(&entropy, -(-1f64).exp());
}

#[test]
fn a_limit_that_no_point_meets() {
    let apart = problem(&[between(-9.0, 9.0); 3], |x| {
        (x[0], vec![sum(x.iter().map(|x| x.squared())).at_most(3.0), sum(x.to_vec()).at_least(3.01)])
    });
    let outcome = approximate(&apart, 1e9);
    assert!(outcome.bound == f64::INFINITY && outcome.cutoff() == f64::INFINITY, "{outcome:?}");
}
