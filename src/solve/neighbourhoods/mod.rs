//! Large neighbourhood search: some decisions of the best point are set free, and a prover finds their best values.
//!
//! `choice` picks the decisions, and `restrict` makes the smaller problem.

mod choice;
mod restrict;
#[cfg(test)]
mod tests;

use super::cp::{Learning, suits_the_target};
use super::dynamic::Recursion;
use super::exhaustive::Enumeration;
use super::mip::Programming;
use super::portfolio::{Outlook, Report, Standing, State, Strategy, Turn};
use super::rewrite::normalised;
use super::{Candidate, Control, Problem, Work, tolerance, work};
use crate::options::Method;
use crate::solve::Dice;
use choice::Chooser;
use restrict::{Freedom, Rest, Trades, elastic, restricted};

/// With fewer decisions than this, a part is hardly easier than the whole.
const FEWEST_DECISIONS: usize = 6;
/// A prover's work on one neighbourhood: this much at first, and later this share of all work since the last gain.
const LEAST_BUDGET: Work = 10e6;
const BUDGET_SHARE: f64 = 0.03;
/// The most work on the amounts alone. Every part has them too, so it gets a few times what they took.
const COMPLETING: Work = 50e6;
const BUDGET_PER_COMPLETION: f64 = 3.0;
/// It stalls after this much work without a gain, where neighbourhoods are proved and where they are counted.
const PATIENCE: Work = 2e9;
const PATIENCE_FOR_COUNTS: Work = 0.2e9;
/// It has a full share for this long, and until it has worked so many times as long as it had at its last gain.
const TRIAL: Work = 200e6;
const PAST_GAINS: f64 = 4.0;
/// After so many neighbourhoods in a row that a prover cannot take, it is not asked again.
const MOST_REFUSALS: u32 = 6;
/// For each node of the graph, and of the part's.
const RESTRICTING: Work = 250.0;
const NORMALISING: Work = 1200.0;

/// What solves the parts. Each is a strategy of its own, with the sizes that suit it and the share that it earns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Prover {
    /// Or else counting.
    Programs,
    Recursion,
    Clauses,
}

pub struct Neighbourhoods<'a> {
    problem: &'a Problem,
    prover: Prover,
    /// Made by the first turn.
    chooser: Option<Chooser<'a>>,
    rest: Rest,
    /// The neighbourhoods in a row that the prover could not take.
    refusals: u32,
    /// The miss and objective of the last point whose continuous decisions were solved for.
    completed: (f64, f64),
    least_budget: Work,
    spent: Work,
    spent_at_gain: Work,
}

impl<'a> Neighbourhoods<'a> {
    /// None where there is nothing to choose but amounts.
    pub fn of_each_kind(problem: &'a Problem) -> impl Iterator<Item = Self> {
        let has_amounts = problem.variables.iter().any(|variable| !variable.whole);
        let rest = if has_amounts { Rest::AmountsFree } else { Rest::Fixed };
        let is_worthwhile =
            problem.variables.len() >= FEWEST_DECISIONS && !problem.is_random() && !rest.choices(problem).is_empty();
        let provers = [
            (Prover::Programs, true),
            (Prover::Recursion, is_worthwhile && Recursion::suits(problem)),
            (Prover::Clauses, !has_amounts && suits_the_target(problem)),
        ];
        provers.into_iter().filter(move |&(_, applies)| is_worthwhile && applies).map(move |(prover, _)| Self {
            problem,
            prover,
            chooser: None,
            rest,
            refusals: 0,
            completed: (f64::INFINITY, f64::INFINITY),
            least_budget: LEAST_BUDGET,
            spent: 0.0,
            spent_at_gain: 0.0,
        })
    }

    fn uses_its_prover(&self) -> bool {
        self.refusals < MOST_REFUSALS
    }

    fn state(&self) -> State {
        let patience = if self.uses_its_prover() { PATIENCE } else { PATIENCE_FOR_COUNTS };
        match self.spent - self.spent_at_gain > patience + self.spent_at_gain {
            _ if self.prover != Prover::Programs && !self.uses_its_prover() => State::Done,
            true => State::Stalled,
            false => State::Running,
        }
    }

    /// Solves the next neighbourhood of this point. That of a new point is only its amounts, which completes it.
    fn explore(&mut self, centre: &Candidate, control: &Control) -> Report {
        let (problem, rest) = (self.problem, self.rest);
        let is_completion = rest == Rest::AmountsFree && self.completed != (centre.miss, centre.objective);
        self.completed = (centre.miss, centre.objective);
        let mut chooser = self.chooser.take().unwrap_or_else(|| {
            Chooser::new(problem, rest.choices(problem), Dice::new(control.seed.wrapping_add(self.prover as u64)))
        });
        let free = if is_completion { Freedom::none(centre.point.len()) } else { chooser.choose(&centre.point) };
        let setup = RESTRICTING * problem.graph.size() as f64;
        let budget = self.least_budget.max(2.0 * setup).max(BUDGET_SHARE * (self.spent - self.spent_at_gain));
        let budget = if is_completion { budget.max(COMPLETING) } else { budget };
        let nearer = (!centre.is_feasible() && !is_completion).then(|| elastic(problem, &centre.point));
        let mut part = restricted(nearer.as_ref().unwrap_or(problem), &centre.point, &free, rest);
        let trades = Trades::of(&mut part);
        let mut report = match normalised(&part) {
            Ok(part) => self.solve(&part, budget, control),
            Err(_) => Report::idle(State::Done),
        };
        report.work += setup + NORMALISING * part.graph.size() as f64;
        report.candidate = report.candidate.filter(Candidate::is_feasible).map(|mut found| {
            trades.restore(&mut found.point);
            problem.score(&found.point)
        });
        if is_completion {
            self.least_budget = LEAST_BUDGET.max(BUDGET_PER_COMPLETION * report.work.min(COMPLETING));
        } else {
            chooser.learn(
                report.state == State::Done,
                report.candidate.as_ref().is_some_and(|found| gains(found, centre)),
            );
        }
        self.chooser = Some(chooser);
        if self.rest == Rest::AmountsFree && !self.uses_its_prover() {
            // The amounts bend, so fewer of them may still make a program.
            (self.rest, self.refusals, self.chooser) = (Rest::Fixed, 0, None);
        }
        report
    }

    /// Its state is `Done` if the part's best point is known.
    fn solve(&mut self, part: &Problem, budget: Work, control: &Control) -> Report {
        let incumbent = part.score(&part.variables.iter().map(|variable| variable.start).collect::<Vec<_>>());
        let bound = part.graph.range(part.objective).low;
        let turn = Turn { work: budget, incumbent: Some(&incumbent), bound, control };
        if incumbent.cutoff() <= bound {
            return Report::idle(State::Done);
        }
        let run = |strategy: &mut dyn Strategy| strategy.forecast(control).is_ok().then(|| strategy.step(&turn));
        let proved = match self.prover {
            _ if !self.uses_its_prover() => None,
            Prover::Programs => run(&mut Programming::new(part, false, false)),
            Prover::Recursion => Recursion::new(part).and_then(|recursion| run(&mut recursion.at_full_width())),
            Prover::Clauses => run(&mut Learning::new(part, false)),
        };
        let encodes = self.prover != Prover::Recursion && self.uses_its_prover();
        let proved = proved.filter(|report| report.state != State::Done || report.bound.is_some());
        self.refusals = if proved.is_some() { 0 } else { self.refusals + 1 };
        let count =
            || Enumeration::new(part, None, false).filter(|_| self.prover == Prover::Programs)?.step(&turn).into();
        let report = proved.or_else(count).unwrap_or_default();
        Report {
            work: report.work + if encodes { work::encoding(part.graph.size()) } else { 0.0 },
            state: if report.state == State::Done || report.settles(&turn) { State::Done } else { State::Running },
            ..report
        }
    }
}

fn gains(found: &Candidate, centre: &Candidate) -> bool {
    let is_nearer = found.miss < (1.0 - tolerance::SAME_OPTIMUM) * centre.miss;
    is_nearer || centre.cutoff() - found.cutoff() > tolerance::SAME_OPTIMUM * found.objective.abs()
}

impl Strategy for Neighbourhoods<'_> {
    fn method(&self) -> Method {
        Method::Evolutionary
    }

    fn name(&self) -> String {
        format!("neighbourhoods by {:?}", self.prover).to_lowercase()
    }

    fn outlook(&self, _: &Standing) -> Outlook {
        let is_on_trial = self.spent < TRIAL && self.uses_its_prover();
        if self.spent < PAST_GAINS * self.spent_at_gain || is_on_trial { Outlook::Fair } else { Outlook::Poor }
    }

    fn step(&mut self, turn: &Turn) -> Report {
        let mut report = Report::default();
        let Some(mut centre) = turn.incumbent.cloned() else { return Report::idle(State::Stalled) };
        while !turn.is_over(&report) && report.state == State::Running {
            let Report { candidate, work, evaluations, .. } = self.explore(&centre, turn.control);
            report.work += work;
            report.evaluations += evaluations;
            self.spent += work;
            if let Some(found) = candidate.filter(|found| found.beats(&centre)) {
                if gains(&found, &centre) {
                    self.spent_at_gain = self.spent;
                }
                // Coming nearer to feasible takes no heed of the objective, so such a point is still to be completed.
                if centre.is_feasible() {
                    self.completed = (found.miss, found.objective);
                }
                centre = found.clone();
                report.offer(found);
            }
            report.state = self.state();
        }
        report
    }
}
