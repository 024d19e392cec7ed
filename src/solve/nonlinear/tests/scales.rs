//! The same problems in units from 1e-12 to 1e30.

use super::model::{FREE, POSITIVE, Term, assert_optimum, best, between, problem, sum};
use crate::graph::Unary::{Exp, Log10, Sqrt};

const UNITS: [f64; 6] = [1e-12, 1e-6, 1.0, 1e9, 1e20, 1e30];

#[test]
fn budgets() {
    for unit in UNITS {
        let roots = problem(&[POSITIVE; 2], |x| {
            (-x[0].of(Sqrt) - 2.0 * x[1].of(Sqrt), vec![(x[0] + x[1]).at_most(7.0 * unit)])
        });
        assert_optimum(&roots, -(35.0 * unit).sqrt());
        let logarithms = problem(&[POSITIVE; 2], |x| {
            let gain = |x: Term| (1.0 + x * (1e6 / unit)).of(Log10);
            (-gain(x[0]) - 2.0 * gain(x[1]), vec![(x[0] + x[1]).at_most(unit)])
        });
        let third: f64 = (1e6 + 2.0) / 3.0;
        assert_optimum(&logarithms, -third.log10() - 2.0 * (2.0 * third).log10());
    }
}

#[test]
fn a_budget_that_dwarfs_the_formulas() {
    for budget in [1e12, 1e24, 1e30] {
        let income = problem(&[POSITIVE; 2], |x| {
            (-(1.0 + x[0]).of(Log10) - 2.0 * (1.0 + x[1]).of(Log10), vec![(x[0] + x[1]).at_most(budget)])
        });
        assert_optimum(&income, -(budget / 3.0).log10() - 2.0 * (2.0 * budget / 3.0).log10());
    }
}

#[test]
fn decisions_rows_and_targets_in_different_units() {
    for (position, unit) in UNITS.into_iter().enumerate() {
        let row = UNITS[(position + 2) % UNITS.len()];
        let target = UNITS[(position + 5) % UNITS.len()];
        let number_71 = problem(&[between(unit, 5.0 * unit); 4], |x| {
            let x: Vec<Term> = x.iter().map(|&x| x / unit).collect();
            let volume = (row * x[0] * x[1] * x[2] * x[3]).at_least(25.0 * row);
            let length = (sum(x.iter().map(|x| x.squared())) / row).equals(40.0 / row);
            (target * (x[0] * x[3] * (x[0] + x[1] + x[2]) + x[2]), vec![volume, length])
        });
        assert_optimum(&number_71, 17.014_017_289 * target);
        let bowl = problem(&[FREE; 2], |x| {
            let miss = (x[0] / unit - 3.0).squared() + (x[1] / unit - x[0] / unit).squared();
            (target * (2.0 - (-miss).of(Exp) + miss), vec![])
        });
        assert_optimum(&bowl, target);
    }
}

#[test]
fn aims_from_a_flat_start() {
    for aim in [1e-12, 1e-7, 1e30] {
        let cube = problem(&[POSITIVE], |x| (Term::from(0.0), vec![x[0].to_the(3.0).equals(aim)]));
        let found = best(&cube);
        assert!(found.is_feasible() && (found.point[0] / aim.cbrt() - 1.0).abs() < 1e-12, "{found:?}");
    }
}

#[test]
fn terms_that_cancel_against_zero() {
    for unit in UNITS {
        let circle = problem(&[FREE; 2], |x| {
            (x[0] + x[1], vec![(x[0].squared() + x[1].squared() - 2.0 * unit * unit).equals(0.0)])
        });
        assert_optimum(&circle, -2.0 * unit);
    }
}
