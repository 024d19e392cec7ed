//! Large neighbourhood search: some decisions of the best point are set free, and a prover finds their best values.
//!
//! `choice` picks the decisions, and `restrict` makes the smaller problem.

mod choice;
mod restrict;
#[cfg(test)]
mod tests;

use super::evolutionary::Dice;
use super::exhaustive::Enumeration;
use super::mip::Programming;
use super::portfolio::{Outlook, Report, Standing, State, Strategy, Turn};
use super::presolve::presolved;
use super::{Candidate, Control, Problem, Work, tolerance, work};
use crate::options::Method;
use choice::Chooser;
use restrict::{Freedom, Rest, restricted};

/// With fewer decisions than this, a part is hardly easier than the whole.
const FEWEST_DECISIONS: usize = 6;
/// A prover's work on one neighbourhood: this much at first, and later this share of all work since the last gain.
const LEAST_BUDGET: Work = 10e6;
const BUDGET_SHARE: f64 = 0.03;
/// It stalls after this much work without a gain, where neighbourhoods are programs and where they are counted.
const PATIENCE_FOR_PROGRAMS: Work = 2e9;
const PATIENCE_FOR_COUNTS: Work = 0.2e9;
/// After so many neighbourhoods in a row that a prover cannot take, it is not asked again.
const MOST_REFUSALS: u32 = 6;
/// Restricting and presolving, for each node of the graph.
const RESTRICTING: Work = 400.0;

pub struct Neighbourhoods<'a> {
    problem: &'a Problem,
    /// Made by the first turn.
    chooser: Option<Chooser<'a>>,
    rest: Rest,
    /// The neighbourhoods in a row that were no programs.
    refusals: u32,
    /// The miss and objective of the last point whose continuous decisions were solved for.
    completed: (f64, f64),
    spent: Work,
    spent_at_gain: Work,
}

impl<'a> Neighbourhoods<'a> {
    /// `None` where there is nothing to choose but amounts, or an order, of which a part is no smaller problem.
    pub fn new(problem: &'a Problem) -> Option<Self> {
        let has_amounts = problem.variables.iter().any(|variable| !variable.whole);
        let rest = if has_amounts { Rest::AmountsFree } else { Rest::Fixed };
        let is_worthwhile = problem.variables.len() >= FEWEST_DECISIONS
            && problem.distinct.is_empty()
            && !problem.is_puzzle()
            && !problem.is_random()
            && !rest.choices(problem).is_empty();
        let completed = (f64::INFINITY, f64::INFINITY);
        let all = Self { problem, chooser: None, rest, refusals: 0, completed, spent: 0.0, spent_at_gain: 0.0 };
        if is_worthwhile { Some(all) } else { None }
    }

    fn uses_programs(&self) -> bool {
        self.refusals < MOST_REFUSALS
    }

    fn has_stalled(&self) -> bool {
        let patience = if self.uses_programs() { PATIENCE_FOR_PROGRAMS } else { PATIENCE_FOR_COUNTS };
        self.spent - self.spent_at_gain > patience + self.spent_at_gain
    }

    /// Solves the next neighbourhood of this point. That of a new point is only its amounts, which completes it.
    fn explore(&mut self, centre: &Candidate, control: &Control) -> Report {
        let (problem, rest) = (self.problem, self.rest);
        let is_completion = rest == Rest::AmountsFree && self.completed != (centre.miss, centre.objective);
        self.completed = (centre.miss, centre.objective);
        let mut chooser = self
            .chooser
            .take()
            .unwrap_or_else(|| Chooser::new(problem, rest.choices(problem), Dice::new(control.seed)));
        let free = if is_completion { Freedom::none(centre.point.len()) } else { chooser.choose(&centre.point) };
        let setup = RESTRICTING * problem.graph.size() as f64;
        let budget = LEAST_BUDGET.max(2.0 * setup).max(BUDGET_SHARE * (self.spent - self.spent_at_gain));
        let mut report = match presolved(&restricted(problem, &centre.point, &free, rest)) {
            Ok(part) => self.solve(&part, centre, budget, control),
            Err(_) => Report::idle(State::Done),
        };
        report.work += setup;
        report.candidate = report.candidate.map(|found| problem.score(&found.point));
        if !is_completion {
            chooser.learn(
                report.state == State::Done,
                report.candidate.as_ref().is_some_and(|found| gains(found, centre)),
            );
        }
        self.chooser = Some(chooser);
        if self.rest == Rest::AmountsFree && !self.uses_programs() {
            // The amounts bend, so fewer of them may still make a program.
            (self.rest, self.refusals, self.chooser) = (Rest::Fixed, 0, None);
        }
        report
    }

    /// Its state is `Done` if the part's best point is known.
    fn solve(&mut self, part: &Problem, centre: &Candidate, budget: Work, control: &Control) -> Report {
        let incumbent = part.score(&centre.point);
        let bound = part.graph.range(part.objective).low;
        let turn = Turn { work: budget, incumbent: Some(&incumbent), bound, control };
        let finish = |mut report: Report| {
            report.state =
                if report.state == State::Done || report.settles(&turn) { State::Done } else { State::Running };
            report
        };
        let mut setup = work::encoding(part.graph.size());
        if self.uses_programs() {
            let mut programming = Programming::new(part, false, false);
            if programming.forecast(control).is_ok() {
                self.refusals = 0;
                let report = programming.step(&turn);
                return finish(Report { work: report.work + setup, ..report });
            }
            self.refusals += 1;
            setup *= 2.0;
        }
        let report = Enumeration::new(part, None, false).map(|mut enumeration| enumeration.step(&turn));
        let report = report.unwrap_or_default();
        finish(Report { work: report.work + setup, ..report })
    }
}

fn gains(found: &Candidate, centre: &Candidate) -> bool {
    centre.cutoff() - found.cutoff() > tolerance::SAME_OPTIMUM * found.objective.abs()
}

impl Strategy for Neighbourhoods<'_> {
    fn method(&self) -> Method {
        Method::Evolutionary
    }

    fn name(&self) -> String {
        "neighbourhoods".into()
    }

    fn outlook(&self, standing: &Standing) -> Outlook {
        let has_paid = self.spent_at_gain > 0.0;
        if standing.has_answer && (has_paid || self.uses_programs()) { Outlook::Fair } else { Outlook::Poor }
    }

    fn step(&mut self, turn: &Turn) -> Report {
        let mut report = Report::default();
        let Some(mut centre) = turn.incumbent.cloned() else { return Report::idle(State::Stalled) };
        while !turn.is_over(&report) && report.state == State::Running {
            let Report { candidate, work, evaluations, .. } = self.explore(&centre, turn.control);
            report.work += work;
            report.evaluations += evaluations;
            self.spent += work;
            if let Some(found) = candidate.filter(|found| found.is_feasible() && found.beats(&centre)) {
                if gains(&found, &centre) {
                    self.spent_at_gain = self.spent;
                }
                self.completed = (found.miss, found.objective);
                centre = found.clone();
                report.offer(found);
            }
            if self.has_stalled() {
                report.state = State::Stalled;
            }
        }
        report
    }
}
