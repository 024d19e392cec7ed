//! Solving one group of variables: the provers and the search take turns, each round twice as long as the last.
//!
//! Turns are measured in work, never in time, so the outcome does not depend on the machine or its threads.

use super::evolutionary::Search;
use super::exhaustive::Exhaustive;
use super::mip::{self, MOST_ADDED_COLUMNS, Mip};
use super::presolve::presolved;
use super::tidy::tidy;
use super::{Control, Obstacle, ObstacleKind, Problem, Solution, Work, nonlinear};
use crate::graph::{Binary, Op, Unary};
use crate::options::Method;

const FIRST_TURN: Work = 20e6;
const LONGEST_TURN: Work = 2e9;
/// Up to this much, trying every combination is quicker than encoding anything.
const QUICK_COUNT: Work = 20e6;
/// Once the search has stalled, a MIP that has had this long and is nowhere near is given up: sooner for a wider gap.
const PATIENCE: Work = 3e9;
const NOWHERE_NEAR: f64 = 0.15;

pub struct Turns<'a> {
    problem: &'a Problem,
    control: &'a Control<'a>,
    forced: Option<Method>,
    is_linear: bool,
    mip: Option<Mip>,
    exhaustive: Option<Exhaustive>,
    /// Whether a known answer might give a prover the bounds that it lacks.
    awaits_cutoff: bool,
    last_cutoff: f64,
    pub solution: Solution,
}

impl<'a> Turns<'a> {
    /// Sets up the provers that apply, and names the method that is expected to settle the problem.
    pub fn new(problem: &'a Problem, forced: Option<Method>, control: &'a Control<'a>) -> Result<Self, Obstacle> {
        let allows = |method| forced.is_none_or(|forced| forced == method);
        let is_linear = mip::first_nonlinear(problem).is_none() && problem.distinct.is_empty();
        let mut turns = Self {
            problem,
            control,
            forced,
            is_linear,
            mip: None,
            exhaustive: None,
            awaits_cutoff: false,
            last_cutoff: f64::INFINITY,
            solution: Solution::new(forced.unwrap_or(Method::Evolutionary)),
        };
        let few =
            super::exhaustive::combinations(&problem.variables, &problem.distinct) < if is_linear { 1e9 } else { 1e40 };
        if forced == Some(Method::Exhaustive) || (forced.is_none() && few) {
            turns.exhaustive = Exhaustive::new(problem);
        }
        let is_quick = !is_linear && turns.exhaustive.as_ref().is_some_and(|count| count.work_at_most() <= QUICK_COUNT);
        if (allows(Method::Mip) || allows(Method::Lp)) && !is_quick {
            match Mip::new(problem, turns.most_added_columns(), control) {
                Ok(mip) => turns.mip = Some(mip),
                Err(obstacle) if forced.is_some() && obstacle.kind != ObstacleKind::NoBound => return Err(obstacle),
                Err(obstacle) => turns.solution.obstacle = Some(obstacle),
            }
        }
        let lacks_bounds = problem.variables.iter().any(|variable| variable.lacks_a_bound());
        turns.awaits_cutoff = forced.is_none_or(|method| matches!(method, Method::Mip | Method::Exhaustive))
            && turns.mip.is_none()
            && turns.exhaustive.is_none()
            && lacks_bounds;
        turns.solution.method = forced.unwrap_or(match (&turns.mip, &turns.exhaustive) {
            (Some(mip), _) => mip.method(),
            (None, Some(count)) if count.work_at_most() <= turns.work_allowed() => Method::Exhaustive,
            _ if nonlinear::obstacle(problem).is_none() => Method::Nonlinear,
            _ => Method::Evolutionary,
        });
        if turns.solution.method == Method::Exhaustive {
            turns.solution.obstacle = None;
        }
        Ok(turns)
    }

    fn most_added_columns(&self) -> usize {
        if self.forced.is_some() { 30 * MOST_ADDED_COLUMNS } else { MOST_ADDED_COLUMNS }
    }

    fn work_allowed(&self) -> Work {
        self.control.work_limit.min(self.control.time_limit.as_nanos() as f64)
    }

    fn is_over(&self) -> bool {
        self.solution.is_proved() || self.control.must_stop() || self.solution.work >= self.control.work_limit
    }

    pub fn run(mut self) -> Solution {
        let problem = self.problem;
        let per_gradient = 500.0 + 10.0 * problem.graph.size() as f64;
        let searches_only = matches!(self.forced, Some(Method::Nonlinear | Method::Evolutionary));
        if problem.is_puzzle() || !searches_only {
            self.solution.bound = problem.graph.range(problem.objective).low.min(f64::MAX);
        }
        if self.solution.method == Method::Nonlinear {
            self.absorb(nonlinear::solve(problem, self.control), per_gradient, Method::Nonlinear);
            if self.forced.is_some() || (self.solution.feasible().is_some() && !has_kinks(problem)) {
                return self.finish();
            }
        }
        let (mut search, mut turn) = (None, FIRST_TURN);
        while !self.is_over() {
            let before = self.solution.work;
            self.prove(turn);
            // A prover may overrun its turn by far, as when one relaxation is slow.
            let fair_turn = turn.max(self.solution.work - before);
            let has_prover = self.mip.is_some() || self.exhaustive.is_some();
            let will_count_all = self.exhaustive.as_ref().is_some_and(|count| count.work_at_most() <= 8.0 * turn);
            if self.is_over() || (self.solution.bound.is_finite() && !has_prover && self.is_within_margin()) {
                break;
            }
            if !will_count_all {
                let search = search.get_or_insert_with(|| Search::new(problem, self.control.seed));
                let length = match (self.is_linear, has_prover) {
                    (true, _) => turn / 2.0,
                    (false, true) => fair_turn,
                    (false, false) => 2.0 * turn,
                };
                let stalled = self.search(search, length);
                self.use_cutoff();
                if stalled && !self.keep_hopeful_provers() {
                    break;
                }
            }
            turn = (turn * 2.0).min(LONGEST_TURN);
        }
        let is_rough = search.is_some() && !self.solution.is_proved() && problem.variables.iter().any(|v| !v.whole);
        if let Some(best) = self.solution.best.as_ref().filter(|_| is_rough) {
            self.absorb(
                nonlinear::polish(problem, &best.point, &self.control.with_grace()),
                per_gradient,
                self.solution.method,
            );
        }
        self.finish()
    }

    fn is_within_margin(&self) -> bool {
        self.solution.obstacle.is_some_and(|obstacle| obstacle.kind == ObstacleKind::Strict)
            && self.solution.feasible().is_some()
    }

    fn prove(&mut self, turn: Work) {
        let (problem, control) = (self.problem, self.control);
        // A large big-M is believed only after a known answer has had the chance to shrink it.
        let mut last_word = self.last_cutoff < f64::INFINITY;
        while let Some(mip) = &mut self.mip {
            let is_done = mip.run(problem, turn, last_word, &mut self.solution, control);
            if self.solution.is_proved() {
                self.solution.method = self.forced.unwrap_or(mip.method());
                return;
            }
            if !is_done {
                break;
            }
            if mip.is_within_margin() {
                self.solution.obstacle = Some(ObstacleKind::Strict.into());
            }
            if last_word || !mip.wants_cutoff() {
                self.solution.obstacle.get_or_insert(ObstacleKind::Precision.into());
                self.mip = None;
            } else if let Some(best) = self.solution.feasible_objective() {
                self.restart_mip(best);
            }
            last_word = true;
        }
        if let Some(exhaustive) = &mut self.exhaustive {
            let is_done = exhaustive.run(turn, &mut self.solution, control);
            if is_done {
                self.solution.raise_bound(f64::INFINITY);
            }
            if self.solution.is_proved() {
                self.solution.method = self.forced.unwrap_or(Method::Exhaustive);
            }
        }
    }

    /// Says whether the search has stalled.
    fn search(&mut self, search: &mut Search, turn: Work) -> bool {
        if let Some(best) = self.solution.best.as_ref().filter(|best| search.best().is_none_or(|own| best.beats(own))) {
            search.offer(&best.point);
        }
        let (each, before) = (150.0 + 0.2 * search.cost() as f64, search.evaluations());
        if !search.has_stalled() {
            search.run((turn / each) as u64 + 1, self.control);
        }
        let evaluations = search.evaluations() - before;
        let found = nonlinear::Found { best: search.best().cloned(), evaluations };
        self.absorb(found, each, if self.mip.is_some() { self.solution.method } else { Method::Evolutionary });
        search.has_stalled()
    }

    fn absorb(&mut self, found: nonlinear::Found, each: Work, method: Method) {
        self.solution.evaluations += found.evaluations;
        self.solution.work += each * found.evaluations as f64;
        let before = self.solution.feasible_objective().unwrap_or(f64::INFINITY);
        let improved = found.best.is_some_and(|best| self.solution.offer(best));
        if improved && self.solution.feasible_objective().is_some_and(|now| before - now > 1e-6 * now.abs()) {
            self.solution.method = self.forced.unwrap_or(method);
        }
    }

    /// Hands an answer from the search to the provers. Only better points matter to them, which may bound them too.
    fn use_cutoff(&mut self) {
        let Some(best) = self.solution.feasible_objective().filter(|&best| best < self.last_cutoff && !self.is_over())
        else {
            return;
        };
        if self.mip.as_ref().is_some_and(|mip| best < mip.incumbent - 1e-4 * best.abs()) {
            self.restart_mip(best);
        } else if self.awaits_cutoff {
            self.last_cutoff = best;
            let Ok(better) = presolved(&self.problem.with_cutoff(best)) else {
                return self.solution.raise_bound(f64::INFINITY);
            };
            if self.forced != Some(Method::Mip) {
                self.exhaustive = Exhaustive::new(&better);
            }
            if self.forced != Some(Method::Exhaustive) {
                self.restart_mip(best);
            }
            self.awaits_cutoff = self.mip.is_none() && self.exhaustive.is_none();
        }
    }

    fn restart_mip(&mut self, best: f64) {
        self.last_cutoff = best;
        if let Ok(mip) = Mip::with_cutoff(self.problem, best, self.most_added_columns(), self.control) {
            self.mip = Some(mip);
        }
    }

    /// Drops the provers that are unlikely to finish, and says whether any is left.
    fn keep_hopeful_provers(&mut self) -> bool {
        if self.forced.is_none() {
            let allowed = self.work_allowed() - self.solution.work;
            self.exhaustive.take_if(|count| count.has_had(PATIENCE / 30.0) && count.work_expected() > allowed);
            let gap = self
                .solution
                .feasible_objective()
                .map_or(0.0, |best| (best - self.solution.bound) / best.abs().max(1e-9));
            let patience = PATIENCE * (NOWHERE_NEAR / gap).max(0.1);
            if self.mip.take_if(|mip| !self.is_linear && gap > NOWHERE_NEAR && mip.work() > patience).is_some() {
                self.solution.method = Method::Evolutionary;
            }
        }
        self.mip.is_some() || self.exhaustive.is_some()
    }

    fn finish(mut self) -> Solution {
        let proved = self.solution.is_proved();
        if let Some(best) = self.solution.best.as_mut().filter(|_| !proved) {
            *best = tidy(self.problem, &best.point);
        }
        self.solution.obstacle.take_if(|_| proved);
        self.solution
    }
}

/// Gradients alone can stop short at a kink, or where whole values must be chosen.
fn has_kinks(problem: &Problem) -> bool {
    let graph = &problem.graph;
    let is_kink = |node| matches!(graph.op(node), Op::Unary(Unary::Abs, _) | Op::Binary(Binary::Min | Binary::Max, ..));
    problem.variables.iter().any(|variable| variable.whole) || graph.cone(problem.roots()).into_iter().any(is_kink)
}
