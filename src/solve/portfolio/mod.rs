//! Solving one group of variables: the strategies that apply take turns, and share the best point and the bound.
//!
//! Turns are measured in work, never in time, so the outcome does not depend on the machine or its threads.

mod round;
mod schedule;
mod selection;
mod strategy;
mod trust;

pub use strategy::{Outlook, Report, Standing, State, Strategy, Turn};
pub use trust::{Bound, Evidence};

use super::tidy::tidy;
use super::{Control, Obstacle, ObstacleKind, Problem, Solution, Work, nonlinear, tolerance};
use crate::options::{Method, Solver};
use schedule::Entry;

/// A bound has gained once it has closed this share of the gap.
const GAIN_IN_GAP: f64 = 0.1;
/// And while there is no answer, a point has once it misses by this share less.
const GAIN_IN_MISS: f64 = 0.05;

pub struct Portfolio<'a> {
    problem: &'a Problem,
    forced: Option<Method>,
    entries: Vec<Entry<'a>>,
    /// Whether the best point is the search's, which a descent may sharpen.
    is_rough: bool,
    /// Whether a point has beaten a bound that counted.
    is_refuted: bool,
    solution: Solution,
}

impl<'a> Portfolio<'a> {
    pub fn new(problem: &'a Problem, forced: Option<Method>) -> Self {
        let mut solution = Solution::new(forced.unwrap_or(Method::Evolutionary));
        if problem.variables.is_empty() {
            let only = problem.score(&[]);
            let solution = Solution { bound: only.cutoff(), best: Some(only), ..Solution::new(Method::Lp) };
            return Self { problem, forced, entries: Vec::new(), is_rough: false, is_refuted: false, solution };
        }
        if problem.is_puzzle() || !matches!(forced, Some(Method::Nonlinear | Method::Evolutionary)) {
            solution.bound = problem.graph.range(problem.objective).low.min(f64::MAX);
        }
        Self {
            problem,
            forced,
            entries: selection::select(problem, forced),
            is_rough: false,
            is_refuted: false,
            solution,
        }
    }

    /// Adds a solver that the user has named, unless there is nothing to solve.
    pub fn with_solver(mut self, solver: Option<Solver>) -> Self {
        self.entries
            .extend(solver.filter(|_| !self.entries.is_empty()).map(|solver| selection::helper(self.problem, solver)));
        self
    }

    pub fn solution(&self) -> &Solution {
        &self.solution
    }

    /// The method that is expected to settle the problem, and what prevents a proof. An error if the method that was
    /// forced cannot even begin.
    pub fn forecast(&mut self, control: &Control) -> Result<Solution, Obstacle> {
        let mut forecast = Solution::new(self.solution.method);
        for entry in &mut self.entries {
            match entry.strategy.get_mut().forecast(control) {
                Ok(true) => {
                    forecast.method = self.forced.unwrap_or(entry.strategy.get().method());
                    if !matches!(forecast.method, Method::Nonlinear | Method::Evolutionary) {
                        forecast.obstacle = None;
                    }
                    break;
                }
                Ok(false) => {}
                Err(obstacle) if self.forced.is_some() && obstacle.kind != ObstacleKind::NoBound => {
                    return Err(obstacle);
                }
                Err(obstacle) => forecast.obstacle = forecast.obstacle.or(Some(obstacle)),
            }
        }
        Ok(forecast)
    }

    /// Whether it is proved, or no strategy is worth waiting for.
    pub fn is_over(&self) -> bool {
        self.entries.is_empty()
    }

    /// Gives a turn to each strategy that is due. All start from the same incumbent, side by side where there are
    /// threads, and their reports are taken in a fixed order.
    pub fn step(&mut self, work_left: Work, control: &Control) {
        let turns = schedule::round(&self.entries, self.solution.work, &self.standing(work_left));
        if turns.is_empty() {
            return self.give_up();
        }
        let incumbent = self.solution.best.clone();
        let turn =
            Turn { work: control.work_limit, incumbent: incumbent.as_ref(), bound: self.solution.bound, control };
        let reports = round::run(&mut self.entries, &turns, &turn);
        for (order, (position, _)) in turns.iter().enumerate() {
            // One that was broken off has lost what it found, so it cannot go on if the proof falls through.
            self.entries[*position].state = reports.get(order).map_or(State::Done, |report| report.state);
        }
        for ((position, _), report) in turns.into_iter().zip(reports) {
            let work = report.work;
            self.entries[position].spent += work;
            self.absorb(position, report);
            let standing = self.standing(work_left);
            self.entries[position].charge(work, &standing);
            if self.solution.is_proved() || self.is_within_margin() {
                return self.entries.clear();
            }
        }
    }

    fn standing(&self, work_left: Work) -> Standing {
        Standing { gap: self.solution.gap(), has_answer: self.solution.feasible().is_some(), work_left }
    }

    /// Whether all that a proof lacks is a strict comparison at the optimum, so that nothing is left to find.
    fn is_within_margin(&self) -> bool {
        self.solution.obstacle.is_some_and(|obstacle| obstacle.kind == ObstacleKind::Strict)
            && self.solution.feasible().is_some()
    }

    /// Takes in what the entry at this position reports.
    fn absorb(&mut self, position: usize, report: Report) {
        let before = self.solution.cutoff();
        let miss_before = self.solution.best.as_ref().map_or(f64::INFINITY, |best| best.miss);
        let counts = |bound: &Bound| !self.is_refuted || bound.evidence == Evidence::Exact;
        let bound = report.bound.filter(counts).map_or(f64::NEG_INFINITY, |bound| bound.value);
        let method = self.entries[position].strategy.get().method();
        let solution = &mut self.solution;
        solution.evaluations += report.evaluations;
        solution.work += report.work;
        solution.runaway.extend(report.runaway);
        solution.vertex = report.vertex.or(solution.vertex.take());
        if report.obstacle.is_some_and(|new| solution.obstacle.is_none() || new.kind == ObstacleKind::Strict) {
            solution.obstacle = report.obstacle;
        }
        if let Some(candidate) = report.candidate {
            // A prover's own optimum lies on its constraints, where another may have gained from their tolerance.
            let is_cleaner = bound == f64::INFINITY
                && candidate.is_feasible()
                && candidate.objective - before <= tolerance::OPTIMALITY * candidate.objective.abs();
            if is_cleaner {
                solution.best = None;
            }
            if candidate.challenge(&mut solution.best) {
                self.is_rough = method == Method::Evolutionary;
            }
        }
        let now = solution.cutoff();
        let has_improved = before - now > tolerance::SAME_OPTIMUM * now.abs();
        if solution.feasible().is_some_and(|best| trust::refutes(self.problem, best, solution.bound)) {
            log::debug!("the bound {} is refuted by {now}", solution.bound);
            solution.bound = f64::NEG_INFINITY;
            solution.obstacle = Some(ObstacleKind::Precision.into());
            self.is_refuted = true;
        }
        let was_proved = solution.is_proved();
        solution.raise_bound(bound);
        if has_improved || (solution.is_proved() && (!was_proved || !solution.runaway.is_empty())) {
            solution.method = self.forced.unwrap_or(method);
        }

        let entry = &mut self.entries[position];
        let has_narrowed = now - bound < (1.0 - GAIN_IN_GAP) * (now - entry.bound_at_gain);
        let is_nearer = solution.best.as_ref().is_some_and(|best| best.miss < (1.0 - GAIN_IN_MISS) * miss_before);
        if has_improved || has_narrowed || is_nearer {
            entry.spent_at_gain = entry.spent;
            entry.bound_at_gain = solution.bound;
        }
        log::debug!(
            "{}: {:?} after {:.1} ms of work, {:.0} ms in all; best {now}, bound {}",
            entry.strategy.get().name(),
            entry.state,
            report.work / 1e6,
            entry.spent / 1e6,
            solution.bound
        );
        if has_improved {
            schedule::credit(&mut self.entries, position);
        }
    }

    fn give_up(&mut self) {
        for entry in self.entries.drain(..).filter(|entry| entry.state == State::Running) {
            log::debug!("{}: dropped, at a gap of {:.3}", entry.strategy.get().name(), self.solution.gap());
            if !matches!(entry.strategy.get().method(), Method::Nonlinear | Method::Evolutionary) {
                self.solution.obstacle.get_or_insert(ObstacleKind::Unpromising.into());
            }
        }
    }

    /// Sharpens and tidies the best point, within the time that the control leaves.
    pub fn finish(mut self, control: &Control) -> Solution {
        let problem = self.problem;
        let solution = &mut self.solution;
        if solution.is_proved() {
            solution.obstacle = None;
        } else {
            if let Some(best) = &solution.best
                && self.is_rough
                && !control.must_stop()
            {
                let polished = nonlinear::polish(problem, &best.point, control);
                solution.evaluations += polished.evaluations;
                solution.best = polished.best;
            }
            // Where time ran out first, the user's own values may be the best there is.
            let start: Vec<f64> = problem.variables.iter().map(|variable| variable.start).collect();
            problem.score(&start).challenge(&mut solution.best);
        }
        let is_proved = solution.is_proved();
        if let Some(best) = &mut solution.best
            && (self.is_rough || !is_proved)
        {
            *best = tidy(problem, &best.point);
            if is_proved && solution.runaway.is_empty() {
                solution.bound = best.cutoff();
            }
        }
        self.solution
    }
}
