//! Textbook problems.

use std::f64::consts::TAU;

use super::model::{FREE, POSITIVE, Term, assert_optimum, between, problem, sum};
use crate::graph::Binary::{Max, Min};
use crate::graph::Unary::{Abs, Cos, Exp, Ln, Sin, Sqrt};

#[test]
fn rosenbrock() {
    for size in [2, 10, 60] {
        let link = |x: &[Term]| 100.0 * (x[1] - x[0].squared()).squared() + (1.0 - x[0]).squared();
        assert_optimum(&problem(&vec![FREE; size], |x| (sum(x.windows(2).map(link)), vec![])), 0.0);
    }
}

#[test]
fn curve_fits() {
    let fit = |curve: fn(&[Term], f64) -> Term, truth: [f64; 3]| {
        problem(&[FREE; 3], |x| {
            let misfit = |level: f64| (curve(x, level) - curve(&truth.map(Term::from), level)).squared();
            (1.0 + sum((1..=20).map(f64::from).map(misfit)), vec![])
        })
    };
    assert_optimum(&fit(|x, level| x[0] * Term::from(level).to_the(x[1]) + x[2], [35.0, 2.4, 120.0]), 1.0);
    assert_optimum(&fit(|x, day| x[0] / (1.0 + (x[1] * (x[2] - day)).of(Exp)), [2e6, 0.6, 11.0]), 1.0);
    assert_optimum(&fit(|x, day| x[0] * (x[1] * (day * 1e3)).of(Exp) + x[2], [5e4, -2e-4, 300.0]), 1.0);
}

#[test]
fn portfolios_with_an_equality() {
    for size in [5, 300] {
        let variance = |asset: usize| 1e-4 * (1.0 + (asset % 17) as f64);
        let least = 1.0 / (0..size).map(|asset| 1.0 / variance(asset)).sum::<f64>();
        let portfolio = problem(&vec![POSITIVE; size], |x| {
            let total = sum(x.iter().copied());
            let risk = sum(x.iter().enumerate().map(|(asset, x)| variance(asset) * x.squared()));
            (risk + 1e-5 * total.squared(), vec![total.equals(1.0)])
        });
        assert_optimum(&portfolio, least + 1e-5);
    }
}

#[test]
fn many_variables_under_many_constraints() {
    // Each pair lies in the unit disc, as far along its own direction as it can.
    let weight = |pair: usize| 1.0 + (pair % 7) as f64;
    let discs = problem(&[FREE; 300], |x| {
        let reach = sum(x.chunks(2).enumerate().map(|(pair, x)| weight(pair) * x[0] + x[1]));
        (-reach, x.chunks(2).map(|x| (x[0].squared() + x[1].squared()).at_most(1.0)).collect())
    });
    assert_optimum(&discs, -(0..150).map(|pair| weight(pair).hypot(1.0)).sum::<f64>());
}

#[test]
fn budgets_with_diminishing_returns() {
    for size in [6, 60] {
        let weights = || (1..=size).map(|channel| channel as f64);
        let spread = |gain: fn(Term) -> Term| {
            problem(&vec![POSITIVE; size], |x| {
                (-sum(weights().zip(x).map(|(weight, &x)| weight * gain(x))), vec![sum(x.to_vec()).at_most(5e4)])
            })
        };
        assert_optimum(&spread(|x| x.of(Sqrt)), -(5e4 * weights().map(|weight| weight * weight).sum::<f64>()).sqrt());
        let total: f64 = weights().sum();
        assert_optimum(
            &spread(|x| x.of(Ln)),
            -weights().map(|weight| weight * (5e4 * weight / total).ln()).sum::<f64>(),
        );
    }
}

#[test]
fn multimodal_functions() {
    let rastrigin = |x: Term| (x - 1.5).squared() + 10.0 - 10.0 * (TAU * (x - 1.5)).of(Cos);
    assert_optimum(&problem(&[between(-5.0, 5.0); 4], |x| (1.0 + sum(x.iter().copied().map(rastrigin)), vec![])), 1.0);
    let schwefel = |x: &Term| -*x * x.of(Abs).of(Sqrt).of(Sin);
    let hills = problem(&[between(-500.0, 500.0); 5], |x| (sum(x.iter().map(schwefel)), vec![]));
    assert_optimum(&hills, -5.0 * 418.982_887_272_433_8);
}

#[test]
fn facility_location() {
    // Three squares of towns, each best served from its centre, and a heavy town that is best served from itself.
    let centres = [(100.0, 200.0), (700.0, 150.0), (400.0, 800.0)];
    let corners = [(-30.0, -40.0), (-30.0, 40.0), (30.0, -40.0), (30.0, 40.0)];
    let towns = centres.iter().flat_map(|centre| corners.map(|corner| (centre.0 + corner.0, centre.1 + corner.1, 1.0)));
    let depots = problem(&[POSITIVE; 8], |x| {
        let haul = |(east, north, weight): (f64, f64, f64)| {
            let distances = x.chunks(2).map(|x| ((x[0] - east).squared() + (x[1] - north).squared()).of(Sqrt));
            weight * distances.reduce(|a, b| a.with(Min, b)).unwrap()
        };
        (sum(towns.chain([(900.0, 900.0, 5.0), (930.0, 940.0, 1.0)]).map(haul)), vec![])
    });
    assert_optimum(&depots, 650.0);
}

#[test]
fn optima_on_kinks() {
    let misses = |x: &[Term]| -> Vec<Term> {
        let miss = |step: u8| {
            let (day, outlier) = (f64::from(step), if step % 7 == 3 { 4.0 } else { 0.0 });
            (x[0] * (x[1] * day).of(Exp) + x[2] - (20.0 * (0.1 * day).exp() + 7.0 + outlier)).of(Abs)
        };
        (0..21).map(miss).collect()
    };
    assert_optimum(&problem(&[FREE; 3], |x| (sum(misses(x)), vec![])), 12.0);
    assert_optimum(
        &problem(&[FREE; 3], |x| (misses(x).into_iter().reduce(|a, b| a.with(Max, b)).unwrap(), vec![])),
        2.0,
    );
    // The weakest of sixty links is strongest when all are equal.
    let chain = problem(&[POSITIVE; 60], |x| {
        let strengths = x.iter().zip(1..).map(|(&x, cost)| (x / f64::from(cost)).of(Sqrt));
        (-strengths.reduce(|a, b| a.with(Min, b)).unwrap(), vec![sum(x.to_vec()).at_most(1830.0 * 9.0)])
    });
    assert_optimum(&chain, -3.0);
}

#[test]
fn costs_that_change_rate_in_many_places() {
    // Stock is dear to hold and dearer to lack, so each month makes just what it sells.
    let demand = |month: usize| 50.0 + (month * 37 % 100) as f64;
    let plan = problem(&[POSITIVE; 40], |x| {
        let mut stock = Term::from(0.0);
        let costs = x.iter().enumerate().map(|(month, &made)| {
            stock = stock + made - demand(month);
            0.01 * made.squared() + 3.0 * stock.with(Max, 0.0) - 5.0 * stock.with(Min, 0.0)
        });
        (sum(costs), vec![])
    });
    assert_optimum(&plan, (0..40).map(|month| 0.01 * demand(month).powi(2)).sum());
}

#[test]
fn hock_schittkowski() {
    let number_6 =
        problem(&[FREE; 2], |x| ((1.0 - x[0]).squared(), vec![(10.0 * (x[1] - x[0].squared())).equals(0.0)]));
    assert_optimum(&number_6, 0.0);
    let number_39 = problem(&[FREE; 4], |x| {
        let curves = [x[1] - x[0].to_the(3.0) - x[2].squared(), x[0].squared() - x[1] - x[3].squared()];
        (-x[0], curves.map(|curve| curve.equals(0.0)).to_vec())
    });
    assert_optimum(&number_39, -1.0);
    let number_71 = problem(&[between(1.0, 5.0); 4], |x| {
        let rules = vec![(x[0] * x[1] * x[2] * x[3]).at_least(25.0), sum(x.iter().map(|x| x.squared())).equals(40.0)];
        (x[0] * x[3] * (x[0] + x[1] + x[2]) + x[2], rules)
    });
    assert_optimum(&number_71, 17.014_017_289);
    let mut bounds = [between(10.0, 1000.0); 8];
    bounds[..3].copy_from_slice(&[between(100.0, 1e4), between(1000.0, 1e4), between(1000.0, 1e4)]);
    let number_106 = problem(&bounds, |x| {
        let rules = vec![
            (0.0025 * (x[3] + x[5])).at_most(1.0),
            (0.0025 * (x[4] + x[6] - x[3])).at_most(1.0),
            (0.01 * (x[7] - x[4])).at_most(1.0),
            (x[0] * x[5] - 833.33252 * x[3] - 100.0 * x[0] + 83333.333).at_least(0.0),
            (x[1] * x[6] - 1250.0 * x[4] - x[1] * x[3] + 1250.0 * x[3]).at_least(0.0),
            (x[2] * x[7] - 1.25e6 - x[2] * x[4] + 2500.0 * x[4]).at_least(0.0),
        ];
        (x[0] + x[1] + x[2], rules)
    });
    assert_optimum(&number_106, 7_049.248_020_5);
}
