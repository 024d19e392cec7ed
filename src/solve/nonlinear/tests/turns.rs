//! Pausing, and going on.

use super::model::{FREE, Term, between, control, problem, sum};
use crate::graph::Unary::Exp;
use crate::solve::nonlinear::Gradients;
use crate::solve::portfolio::{State, Strategy, Turn};

#[test]
fn a_long_descent_yields_and_goes_on() {
    let link = |x: &[Term]| 100.0 * (x[1] - x[0].squared()).squared() + (1.0 - x[0]).squared();
    let valley = problem(&[FREE; 1500], |x| (sum(x.windows(2).map(link)), vec![]));
    let mut gradients = Gradients::new(&valley);
    let turn = Turn { work: 4e6, incumbent: None, bound: f64::NEG_INFINITY, control: &control(0) };
    let mut last = f64::INFINITY;
    for _ in 0..3 {
        let report = gradients.step(&turn);
        let objective = report.candidate.unwrap().objective;
        assert!(report.state == State::Running && report.work < 260e6 && objective < last, "{}", report.work);
        last = objective;
    }
}

#[test]
fn an_answer_from_elsewhere_is_descended_from() {
    let needle = problem(&[between(0.0, 1.0)], |x| (-(-(1e7 * (x[0] - 0.37)).squared()).of(Exp), vec![]));
    let control = control(0);
    let mut gradients = Gradients::new(&needle);
    let mut turn = Turn { work: 1e9, incumbent: None, bound: f64::NEG_INFINITY, control: &control };
    assert_eq!(gradients.step(&turn).state, State::Stalled);
    let near = needle.score(&[0.37 + 1e-7]);
    turn.incumbent = Some(&near);
    assert!(gradients.step(&turn).candidate.unwrap().objective < -0.999_999);
}
