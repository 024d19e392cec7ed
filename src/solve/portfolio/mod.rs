//! Solving one group of variables: the provers and the search take turns, each round twice as long as the last.
//!
//! Turns are measured in work, never in time, so the outcome does not depend on the machine or its threads.

mod selection;
mod strategy;
mod trust;

pub use strategy::{Report, State, Strategy, Turn};
pub use trust::{Bound, Evidence, counts};

use super::evolutionary::Evolution;
use super::gradients::{self, Gradients};
use super::tidy::tidy;
use super::{Control, Obstacle, ObstacleKind, Problem, Solution, Work, nonlinear, tolerance};
use crate::graph::{Binary, Op, Unary};
use crate::options::Method;
use selection::{Prover, select};

const FIRST_TURN: Work = 20e6;
const LONGEST_TURN: Work = 2e9;

pub struct Portfolio<'a> {
    problem: &'a Problem,
    control: &'a Control<'a>,
    forced: Option<Method>,
    is_linear: bool,
    provers: Vec<Prover<'a>>,
    pub solution: Solution,
}

impl<'a> Portfolio<'a> {
    /// Sets up the provers that apply, and names the method that is expected to settle the problem.
    pub fn new(problem: &'a Problem, forced: Option<Method>, control: &'a Control<'a>) -> Result<Self, Obstacle> {
        let selection = select(problem, forced, control)?;
        let solution = Solution { obstacle: selection.obstacle, ..Solution::new(selection.expected) };
        Ok(Self { problem, control, forced, is_linear: selection.is_linear, provers: selection.provers, solution })
    }

    fn is_over(&self) -> bool {
        self.solution.is_proved() || self.control.must_stop() || self.solution.work >= self.control.work_limit
    }

    fn running(&self) -> impl Iterator<Item = &dyn Strategy> {
        self.provers.iter().filter(|prover| prover.state == State::Running).map(|prover| &*prover.strategy as _)
    }

    pub fn run(mut self) -> Solution {
        let problem = self.problem;
        let searches_only = matches!(self.forced, Some(Method::Nonlinear | Method::Evolutionary));
        if problem.is_puzzle() || !searches_only {
            self.solution.bound = problem.graph.range(problem.objective).low.min(f64::MAX);
        }
        if self.solution.method == Method::Nonlinear {
            self.search(&mut Gradients { problem }, Work::INFINITY);
            if self.forced.is_some() || (self.solution.feasible().is_some() && !has_kinks(problem)) {
                return self.finish();
            }
        }
        let mut evolution = Evolution::new(problem);
        let mut has_searched = false;
        let mut turn = FIRST_TURN;
        while !self.is_over() {
            let before = self.solution.work;
            self.prove(turn);
            // A prover may overrun its turn by far, as when one relaxation is slow.
            let fair_turn = turn.max(self.solution.work - before);
            let has_prover = self.running().next().is_some();
            let will_count_all = self.running().any(|prover| prover.work_at_most() <= 8.0 * turn);
            if self.is_over() || (self.solution.bound.is_finite() && !has_prover && self.is_within_margin()) {
                break;
            }
            if !will_count_all {
                let length = match (self.is_linear, has_prover) {
                    (true, _) => turn / 2.0,
                    (false, true) => fair_turn,
                    (false, false) => 2.0 * turn,
                };
                let state = self.search(&mut evolution, length);
                has_searched = true;
                if !self.is_over() {
                    // A turn without work hands the answer to the provers.
                    self.prove(0.0);
                }
                if state == State::Stalled && !self.keep_hopeful_provers() {
                    break;
                }
            }
            turn = (turn * 2.0).min(LONGEST_TURN);
        }
        let is_rough = has_searched && !self.solution.is_proved() && problem.variables.iter().any(|v| !v.whole);
        if is_rough && let Some(best) = &self.solution.best {
            let polished = nonlinear::polish(problem, &best.point, &self.control.with_grace());
            self.absorb(self.solution.method, gradients::report(problem, polished));
        }
        self.finish()
    }

    fn is_within_margin(&self) -> bool {
        self.solution.obstacle.is_some_and(|obstacle| obstacle.kind == ObstacleKind::Strict)
            && self.solution.feasible().is_some()
    }

    fn turn(&self, work: Work) -> Turn<'_> {
        Turn { work, incumbent: self.solution.best.as_ref(), bound: self.solution.bound, control: self.control }
    }

    fn prove(&mut self, work: Work) {
        let mut provers = std::mem::take(&mut self.provers);
        for prover in &mut provers {
            let report = prover.strategy.step(&self.turn(work));
            prover.state = report.state;
            self.absorb(prover.strategy.method(), report);
            if self.solution.is_proved() {
                self.solution.method = self.forced.unwrap_or(prover.strategy.method());
                break;
            }
        }
        provers.retain(|prover| prover.state != State::Done);
        self.provers = provers;
    }

    /// Gives a turn to a strategy that proves nothing. It gets the credit for a gain unless a MIP is at work.
    fn search(&mut self, strategy: &mut dyn Strategy, work: Work) -> State {
        let before = self.solution.cutoff();
        let report = strategy.step(&self.turn(work));
        let state = report.state;
        self.absorb(strategy.method(), report);
        let now = self.solution.cutoff();
        let has_mip = self.running().any(|prover| prover.method() != Method::Exhaustive);
        if before - now > tolerance::SAME_OPTIMUM * now.abs() && !has_mip {
            self.solution.method = self.forced.unwrap_or(strategy.method());
        }
        state
    }

    /// The only place where the solution is written.
    fn absorb(&mut self, method: Method, report: Report) {
        let solution = &mut self.solution;
        solution.evaluations += report.evaluations;
        solution.work += report.work;
        if let Some(candidate) = report.candidate {
            candidate.challenge(&mut solution.best);
        }
        match report.bound {
            Some(bound) if counts(bound.evidence) => solution.raise_bound(bound.value),
            Some(bound) => log::debug!("{method:?}: the bound {} does not count: {:?}", bound.value, bound.evidence),
            None => {}
        }
        solution.runaway.extend(report.runaway);
        solution.obstacle = report.obstacle.or(solution.obstacle);
        log::debug!(
            "{method:?}: {:?} after {:.1} ms of work; best {}, bound {}",
            report.state,
            report.work / 1e6,
            solution.cutoff(),
            solution.bound
        );
        solution.report(self.control);
    }

    /// Drops the provers that are unlikely to finish, and says whether any is left.
    fn keep_hopeful_provers(&mut self) -> bool {
        if self.forced.is_none() {
            let work_left = self.control.work_allowed() - self.solution.work;
            let best = self.solution.feasible_objective();
            let gap = best.map_or(0.0, |best| (best - self.solution.bound) / best.abs().max(1e-9));
            let is_dropped =
                |prover: &mut Prover| prover.state == State::Running && !prover.strategy.is_hopeful(gap, work_left);
            for dropped in self.provers.extract_if(.., is_dropped) {
                log::debug!("{:?}: dropped at a gap of {gap:.3}", dropped.strategy.method());
                if dropped.strategy.method() != Method::Exhaustive {
                    self.solution.method = Method::Evolutionary;
                }
            }
        }
        self.running().next().is_some()
    }

    fn finish(mut self) -> Solution {
        if self.solution.is_proved() {
            self.solution.obstacle = None;
        } else if let Some(best) = &mut self.solution.best {
            *best = tidy(self.problem, &best.point);
        }
        self.solution
    }
}

/// Gradients alone can stop short at a kink, or where whole values must be chosen.
fn has_kinks(problem: &Problem) -> bool {
    let graph = &problem.graph;
    let is_kink = |node| matches!(graph.op(node), Op::Unary(Unary::Abs, _) | Op::Binary(Binary::Min | Binary::Max, ..));
    problem.variables.iter().any(|variable| variable.whole) || graph.cone(problem.roots()).into_iter().any(is_kink)
}
