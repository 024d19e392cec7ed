//! Bad starts, odd scales, exact rules, and problems without an answer.

use std::sync::Arc;
use std::time::Duration;

use super::model::{FREE, POSITIVE, Term, assert_optimum, best, between, build, control, problem, solve, sum, whole};
use crate::graph::Unary::{Cos, Floor, Ln, Sqrt};
use crate::graph::{Binary, Op, Opaque, Range, error};
use crate::solve::nonlinear::{obstacle, polish};
use crate::solve::{Constraint, Control, Relation};

#[test]
fn starts_at_a_saddle_or_an_error() {
    assert_optimum(&problem(&[POSITIVE; 2], |x| (-x[0] * x[1], vec![(x[0] + x[1]).at_most(10.0)])), -25.0);
    assert_optimum(&problem(&[POSITIVE], |x| (400.0 / x[0] + 4.0 * x[0], vec![])), 80.0);
    let narrow = problem(&[FREE], |x| (-(x[0] - 2000.0).of(Ln) - (2600.0 - x[0]).of(Ln), vec![]));
    assert_optimum(&narrow, -2.0 * 300f64.ln());
}

#[test]
fn optimum_at_the_edge_of_a_domain() {
    assert_optimum(&problem(&[POSITIVE; 2], |x| (x[0].of(Sqrt) + (x[1] + x[0] - 3.0).squared() + 1.0, vec![])), 1.0);
    let disc = problem(&[FREE; 2], |x| (-x[0] - x[1] - (9.0 - x[0].squared() - x[1].squared()).of(Sqrt), vec![]));
    assert_optimum(&disc, -27f64.sqrt());
}

#[test]
fn unknown_and_mixed_scales() {
    let sizes = [1e-6, 1e9, 1.0, 3e4, 2e-3];
    let bowl =
        problem(&[FREE; 5], |x| (1.0 + sum(x.iter().zip(sizes).map(|(&x, size)| (x / size - 1.0).squared())), vec![]));
    assert_optimum(&bowl, 1.0);
    let lots = problem(&[POSITIVE; 5], |x| (sum(x.iter().zip(sizes).map(|(&x, size)| x / size + size / x)), vec![]));
    assert_optimum(&lots, 10.0);
    let field = problem(&[POSITIVE; 2], |x| (-x[0] * x[1], vec![(x[0] * 1e6 + x[1] * 1e-9).at_most(2.0)]));
    assert_optimum(&field, -1e3);
}

#[test]
fn redundant_equalities() {
    let transport = problem(&[POSITIVE; 4], |x| {
        let totals = [(0, 1, 3.0), (2, 3, 7.0), (0, 2, 4.0), (1, 3, 6.0), (0, 1, 3.0)];
        (sum(x.iter().map(|x| x.squared())), totals.map(|(a, b, total)| (x[a] + x[b]).equals(total)).to_vec())
    });
    assert_optimum(&transport, 30.0);
}

#[test]
fn lands_inside_exact_and_strict_rules() {
    for size in [3, 60] {
        let ball = |relation, tolerance| {
            problem(&vec![FREE; size], |x| {
                let rule = sum(x.iter().map(|x| x.squared())).at_most(7.0);
                (-sum(x.to_vec()), vec![Constraint { relation, tolerance, ..rule }])
            })
        };
        let optimum = -(7.0 * size as f64).sqrt();
        assert_optimum(&ball(Relation::AtMost, 0.0), optimum);
        assert_optimum(&ball(Relation::Equal, 0.0), optimum);
        assert_optimum(&ball(Relation::Below, -1e-6), optimum * (1.0 - 0.5e-6));
    }
}

#[test]
fn infeasible_gives_a_near_miss() {
    let apart =
        problem(&[FREE; 2], |x| (x[0], vec![(x[0].squared() + x[1].squared()).at_most(1.0), x[1].at_least(2.0)]));
    assert!((best(&apart).miss - 3.0).abs() < 1e-3, "{:?}", best(&apart));
}

#[test]
fn runaways_come_back_large() {
    let gains: [fn(&[Term]) -> Term; 3] = [|x| x[0] * x[1], |x| x[0].of(Sqrt), |x| (x[0] + 1.0).of(Ln)];
    for gain in gains {
        let found = solve(&problem(&[POSITIVE; 2], |x| (-gain(x), vec![x[1].at_most(x[0])])), &control(0));
        let best = found.best.unwrap();
        assert!(
            best.is_feasible() && best.point[0] > 1e15 && found.evaluations < 50_000,
            "{best:?} {}",
            found.evaluations
        );
    }
}

#[test]
fn puzzle_ends_at_the_first_feasible_point() {
    let root = problem(&[POSITIVE], |x| (Term::from(0.0), vec![(x[0].to_the(3.0) + x[0]).equals(1010.0)]));
    let found = solve(&root, &control(0));
    assert!((found.best.unwrap().point[0] - 10.0).abs() < 1e-9);
    assert!(found.evaluations < 500, "{}", found.evaluations);
}

#[test]
fn opaque_functions_are_followed() {
    let function = Arc::new(|x: &[f64]| (x[0] - 4.0).cosh());
    let cosh = Opaque { key: "cosh".into(), range: Range::NUMBER, function };
    assert_optimum(&problem(&[FREE], |x| (build(|graph| graph.call(&cosh, &[x[0].0])), vec![])), 1.0);
}

#[test]
fn same_answer_on_any_number_of_threads() {
    let waves = problem(&[between(0.0, 40.0); 3], |x| (sum(x.iter().map(|&y| y * (y + x[0]).of(Cos))), vec![]));
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| solve(&waves, &control(7)))
    };
    assert_eq!(on(1), on(5));
}

#[test]
fn no_time_still_gives_a_point() {
    let bowl = problem(&[FREE], |x| ((x[0] - 5.0).squared(), vec![]));
    let found = solve(&bowl, &Control::unattended(0, Duration::ZERO));
    assert!(found.best.is_some() && found.evaluations < 10);
}

#[test]
fn obstacles_are_jumps_in_continuous_variables() {
    let found = |model: fn(&[Term]) -> Term| {
        let problem = problem(&[FREE, whole(0.0, 9.0)], |x| (model(x), vec![]));
        obstacle(&problem).map(|node| problem.graph.op(node))
    };
    assert!(matches!(found(|x| x[0].of(Floor) * x[1]), Some(Op::Unary(Floor, _))));
    assert!(matches!(found(|x| x[0].with(Binary::Modulo, 3.0)), Some(Op::Binary(Binary::Modulo, ..))));
    assert!(matches!(found(|x| x[0].with(Binary::Below, 3.0) * x[0]), Some(Op::Binary(Binary::Below, ..))));
    assert!(matches!(found(|x| x[0] * build(|graph| graph.random(0))), Some(Op::Random(_))));
    assert_eq!(found(|x| (x[1] / 2.0).of(Floor) * x[0]), None);
    let guarded = |x: &[Term]| {
        let (negative, error) = (x[0].with(Binary::Below, 0.0), Term::from(error::value(error::UNDEFINED)));
        build(|graph| graph.select(negative.0, error.0, x[0].0))
    };
    assert_eq!(found(guarded), None);
    let all_whole = problem(&[whole(0.0, 9.0)], |x| (x[0].squared(), vec![]));
    assert_eq!(obstacle(&all_whole), Some(all_whole.objective));
}

#[test]
fn polish_keeps_whole_values_and_conditions() {
    let stepped = problem(&[FREE, whole(0.0, 9.0)], |x| ((x[0] - 2.5).squared() + x[0].of(Floor) + x[1], vec![]));
    let polished = polish(&stepped, &[2.2, 4.0], &control(0)).best.unwrap();
    assert!((polished.objective - 6.0).abs() < 1e-9 && polished.point[1] == 4.0, "{polished:?}");
    let walled = problem(&[FREE], |x| {
        let outside = x[0].with(Binary::AtMost, 2.0).with(Binary::Or, Term::from(9.0).with(Binary::AtMost, x[0]));
        ((x[0] - 4.0).squared(), vec![outside.equals(1.0)])
    });
    let polished = polish(&walled, &[1.0], &control(0)).best.unwrap();
    assert!(polished.is_feasible() && (polished.point[0] - 2.0).abs() < 1e-6, "{polished:?}");
}
