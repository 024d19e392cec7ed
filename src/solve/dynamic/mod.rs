//! Dynamic programming, for sheets that go turn by turn or stop by stop.
//!
//! The variables are decided one at a time, in the `order` that leaves the least to remember. A state is the values
//! that later formulas read, and the `stages` say which those are. Of two states, one is dropped if the other costs no
//! more and is no worse in any value (`layer`). A `pass` that must drop others too is a beam search, and the next is wider.

mod layer;
mod order;
mod pass;
mod precedence;
mod stages;

use super::portfolio::{Bound, Outlook, Report, Standing, State, Strategy, Turn};
use super::{Control, Obstacle, Problem, Work};
use crate::options::Method;
use pass::Pass;
use stages::{Stages, has_few_values};

const FIRST_WIDTH: usize = 256;
const WIDENING: usize = 8;
/// The most numbers in a layer, and states in all the layers of a pass. They keep it within about 200 MB.
const MOST_VALUES: usize = 3_000_000;
const MOST_STATES: usize = 12_000_000;
/// A pass is promising if it got this many times as far as the one before without dropping a state.
const PROMISING_PROGRESS: f64 = 1.35;

pub struct Recursion<'a> {
    problem: &'a Problem,
    /// Made by the first turn. `None` within if the problem has no such stages.
    plan: Option<Option<(Stages, Pass)>>,
    first_width: usize,
    /// For each pass that has ended, how many stages it did in full.
    depths: Vec<usize>,
}

impl<'a> Recursion<'a> {
    /// `None` unless every variable has few values.
    pub fn new(problem: &'a Problem) -> Option<Self> {
        Self::suits(problem).then_some(Self { problem, plan: None, first_width: FIRST_WIDTH, depths: Vec::new() })
    }

    pub fn suits(problem: &Problem) -> bool {
        problem.variables.iter().all(has_few_values) && !problem.is_random()
    }

    /// Without the narrow passes, for a problem that is small and has a good answer already.
    pub fn at_full_width(self) -> Self {
        Self { first_width: usize::MAX, ..self }
    }
}

fn widest(stages: &Stages) -> usize {
    let slots = stages.stages.iter().map(|stage| stage.slots.len()).max().unwrap_or(0);
    (MOST_VALUES / (slots + 8)).min(MOST_STATES / stages.stages.len()).max(1)
}

/// Sums are taken in another order than the sheet's, so points within rounding of the best are ties. Whole ones are exact.
fn noise(problem: &Problem, point: &[f64]) -> f64 {
    let range = problem.graph.range(problem.objective);
    if range.whole && range.magnitude() < order::LARGEST_EXACT { 0.0 } else { problem.noise(point) }
}

impl Strategy for Recursion<'_> {
    fn method(&self) -> Method {
        Method::Exhaustive
    }

    fn name(&self) -> String {
        "dynamic programming".into()
    }

    fn forecast(&mut self, _: &Control) -> Result<bool, Obstacle> {
        Ok(false)
    }

    fn outlook(&self, standing: &Standing) -> Outlook {
        match self.depths[..] {
            [] | [_] => Outlook::Fair,
            [.., before, last] if last as f64 >= PROMISING_PROGRESS * before as f64 + 1.0 => Outlook::Fair,
            _ if !standing.has_answer => Outlook::Poor,
            _ => Outlook::Hopeless,
        }
    }

    fn step(&mut self, turn: &Turn) -> Report {
        let (problem, mut report) = (self.problem, Report::default());
        let plan = self.plan.get_or_insert_with(|| {
            let stages = Stages::new(problem, &mut report.work)?;
            let pass = Pass::new(&stages, self.first_width.min(widest(&stages)));
            Some((stages, pass))
        });
        let Some((stages, pass)) = plan else { return Report { state: State::Done, ..report } };
        let incumbent = turn.incumbent.filter(|incumbent| incumbent.is_feasible());
        let mut cutoff = incumbent.map_or(f64::INFINITY, |best| best.objective - noise(problem, &best.point));
        while !turn.is_over(&report) && report.state == State::Running {
            work_on(pass, stages, cutoff, &mut report);
            if !pass.is_over(stages) {
                continue;
            }
            let mut least = f64::INFINITY;
            if let Some((point, cost)) = pass.best(stages) {
                let candidate = problem.score(&point);
                cutoff = cutoff.min(candidate.cutoff() - noise(problem, &point));
                least = if cost >= cutoff { f64::INFINITY } else { cost - noise(problem, &point) };
                report.offer(candidate);
            }
            match pass.cut_at {
                Some(depth) if pass.width < widest(stages) => {
                    log::debug!("dynamic programming: a width of {} was too little at stage {depth}", pass.width);
                    self.depths.push(depth);
                    *pass = Pass::new(stages, (WIDENING * pass.width).min(widest(stages)));
                }
                Some(_) => report.state = State::Done,
                None => (report.state, report.bound) = (State::Done, Some(Bound::exact(least))),
            }
        }
        report
    }
}

/// Goes on for a moment, between looks at the clock.
fn work_on(pass: &mut Pass, stages: &Stages, cutoff: f64, report: &mut Report) {
    const MOMENT: Work = 200e3;
    let (work, transitions) = (pass.work, pass.transitions);
    while pass.work < work + MOMENT && !pass.is_over(stages) {
        pass.advance(stages, cutoff);
    }
    report.work += pass.work - work;
    report.evaluations += pass.transitions - transitions;
}
