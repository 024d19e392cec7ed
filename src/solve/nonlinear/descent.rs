//! One local descent: passes of the local solvers, each in a fresh subproblem, until they stop improving.

use super::evaluator::{Evaluator, clearly_beats, ran_away};
use super::subproblem::{Axis, Subproblem};
use super::{backend, lagrangian};
use crate::solve::{Candidate, Variable, tolerance};

const PASSES: usize = 12;
/// A pass that gains less than this share is idle.
const GAIN: f64 = 1e-10;
/// SLSQP is dense: it is used while the variables squared, times variables and constraints, stay below this.
const LARGEST_DENSE: usize = 150_000;
/// How far inside the inequalities each try at landing aims, in a subproblem's units.
const MARGINS: [f64; 4] = [0.0, 1e-14, 1e-12, 1e-9];
/// A point that violates a row by more than this is not just short of landing.
const NEAR: f64 = 1e-3;

/// No one choice of units suits every problem, so passes alternate.
#[derive(Clone, Copy)]
enum Units {
    /// Alike for all variables, but for the large ones. Lets a small value grow.
    Shared,
    /// Each variable's own size. Resolves a small value.
    Own,
}

struct Descent<'a, 'b> {
    evaluator: &'a mut Evaluator<'b>,
    movable: Vec<Axis>,
    units: Units,
    /// The usual size of a value at the start. Shared units stay above it, so that values that shrank can grow again.
    first_size: f64,
    prices: Vec<f64>,
}

/// Moves the variables that are continuous in `domains`, from the nearest point within those.
pub fn descend(evaluator: &mut Evaluator, start: &[f64], domains: &[Variable]) -> Candidate {
    let mut best = evaluator.judge(domains.iter().zip(start).map(|(domain, &x)| domain.nearest(x)).collect());
    let axes = domains.iter().enumerate().map(|(variable, &domain)| Axis { variable, domain, unit: 1.0 });
    let movable: Vec<Axis> = axes.filter(|axis| !axis.domain.whole && axis.domain.low < axis.domain.high).collect();
    if movable.is_empty() || best.miss.is_infinite() {
        return best;
    }
    let problem = evaluator.problem;
    let mut prices = std::mem::take(&mut evaluator.prices);
    prices.resize(problem.constraints.len(), 0.0);
    let first_size = median_size(&movable, &best.point).unwrap_or(1.0);
    let mut descent = Descent { evaluator, movable, units: Units::Shared, first_size, prices };
    let mut idle = 0;
    for units in [Units::Shared, Units::Own].into_iter().cycle().take(PASSES) {
        let is_solved = problem.is_puzzle() && best.is_feasible();
        if idle == 2 || is_solved || ran_away(problem, &best.point) || descent.evaluator.is_spent() {
            break;
        }
        descent.units = units;
        let reached = descent.pass(&best);
        idle = if clearly_beats(&reached, &best, GAIN) { 0 } else { idle + 1 };
        best = better(best, reached);
    }
    if descent.evaluator.is_spent() {
        descent.evaluator.prices = descent.prices;
    }
    best
}

/// Of the values that are not zero.
fn median_size(axes: &[Axis], point: &[f64]) -> Option<f64> {
    let mut sizes: Vec<f64> = axes.iter().map(|axis| point[axis.variable].abs()).filter(|&size| size > 0.0).collect();
    sizes.sort_by(f64::total_cmp);
    sizes.get(sizes.len() / 2).copied()
}

pub fn better(old: Candidate, new: Candidate) -> Candidate {
    if new.beats(&old) { new } else { old }
}

impl<'b> Descent<'_, 'b> {
    fn subproblem(&mut self, origin: &[f64]) -> Subproblem<'_, 'b> {
        let typical = median_size(&self.movable, origin).unwrap_or(self.first_size);
        let measured = |axis: &Axis| {
            let unit = match (self.units, origin[axis.variable].abs()) {
                (Units::Shared, size) => size.max(typical).max(self.first_size),
                (Units::Own, 0.0) => typical,
                (Units::Own, size) => size,
            };
            Axis { unit: unit.min(axis.domain.high - axis.domain.low), ..*axis }
        };
        let axes = self.movable.iter().map(measured).collect();
        Subproblem::new(self.evaluator, origin, axes)
    }

    fn pass(&mut self, from: &Candidate) -> Candidate {
        let size = self.movable.len();
        if size.saturating_pow(2).saturating_mul(size + self.prices.len()) > LARGEST_DENSE {
            return self.by_lagrangian(from);
        }
        let (quick, converged) = self.by_quadratic_programs(from);
        let has_held = converged && !clearly_beats(from, &quick, tolerance::SAME_OPTIMUM);
        if quick.is_feasible() && (has_held || clearly_beats(&quick, from, GAIN)) {
            return quick;
        }
        if self.evaluator.is_spent() {
            return quick;
        }
        let sturdy = self.by_lagrangian(from);
        let polished = self.by_quadratic_programs(&sturdy).0;
        better(better(polished, sturdy), quick)
    }

    fn by_quadratic_programs(&mut self, from: &Candidate) -> (Candidate, bool) {
        let mut subproblem = self.subproblem(&from.point);
        let (position, converged) = backend::minimise_with_constraints(&mut subproblem);
        let reached = subproblem.judge(&position);
        (self.land(reached), converged)
    }

    fn by_lagrangian(&mut self, from: &Candidate) -> Candidate {
        let mut prices = std::mem::take(&mut self.prices);
        let mut subproblem = self.subproblem(&from.point);
        let position = lagrangian::minimise(&mut subproblem, &mut prices);
        let reached = subproblem.judge(&position);
        self.prices = prices;
        self.land(reached)
    }

    /// Projects the point visited last onto the constraints, so that it owes nothing to their tolerance.
    fn land(&mut self, mut reached: Candidate) -> Candidate {
        for margin in MARGINS {
            if reached.miss.is_infinite() || (reached.is_feasible() && (margin > 0.0 || self.evaluator.is_exact())) {
                break;
            }
            let mut subproblem = self.subproblem(&reached.point);
            if margin > 0.0 && subproblem.violation() > NEAR {
                break;
            }
            subproblem.zoom_in(margin);
            let position = lagrangian::restore(&mut subproblem);
            let landed = subproblem.judge(&position);
            if landed.miss <= reached.miss {
                reached = landed;
            }
        }
        reached
    }
}
