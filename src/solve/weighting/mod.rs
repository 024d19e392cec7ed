//! Local search with constraint weighting, for problems whose limits add up what each choice brings: packings, rosters,
//! covers and sequences. A move touches only its own `rows`, so the `walk` tries millions a second.

mod rows;
mod walk;

use super::portfolio::{Outlook, Report, Standing, State, Strategy, Turn};
use super::rewrite::{Recoding, with_joint_choices};
use super::{Control, Dice, Obstacle, Problem, Work, tolerance, work};
use crate::options::Method;
use rows::{Separable, has_few_values};
use walk::Walk;

/// Between looks at the clock.
const MOMENT: usize = 40_000;
/// It stalls after this much work without a gain for each value of each variable, beyond twice what its last gain took.
const PATIENCE: Work = 2e6;
const MOST_PATIENCE: Work = 4e9;

pub struct Weighting<'a> {
    problem: &'a Problem,
    /// Made by the first turn. `None` within if the problem is not separable.
    run: Option<Option<WeightedSearch>>,
    spent: Work,
    spent_at_gain: Work,
}

/// A walk through one problem.
pub struct WeightedSearch {
    walk: Walk,
    /// The least value of each variable that it walks in, and how those give the problem's.
    lows: Vec<f64>,
    recoding: Recoding,
}

impl WeightedSearch {
    /// From the variables' starts. `None` if the problem is not separable. Adds what it took to `spent`.
    pub fn new(problem: &Problem, seed: u64, spent: &mut Work) -> Option<Self> {
        let mut of = |problem: &Problem, recoding: Recoding| {
            let separable = Separable::of(problem, spent)?;
            let start: Vec<usize> = problem.variables.iter().map(|v| (v.nearest(v.start) - v.low) as usize).collect();
            let lows = problem.variables.iter().map(|variable| variable.low).collect();
            Some(Self { walk: Walk::new(separable, &start, Dice::new(seed))?, lows, recoding })
        };
        if !suits(problem) {
            return None;
        }
        of(problem, Recoding::default()).or_else(|| {
            let (joined, recoding) = with_joint_choices(problem)?;
            of(&joined, recoding)
        })
    }

    /// Goes on for a moment, or to a point that breaks no row and costs less than the cutoff, which it returns with
    /// that cost. Adds its steps and its work to the report.
    pub fn advance(&mut self, cutoff: f64, report: &mut Report) -> Option<(Vec<f64>, f64)> {
        let (walk, mut found) = (&mut self.walk, None);
        let (operations, steps) = (walk.operations, walk.steps);
        while found.is_none() && walk.operations < operations + MOMENT {
            walk.step(cutoff);
            found = walk.feasible_cost().filter(|&cost| cost < cutoff);
        }
        report.work += work::weighting(walk.operations - operations);
        report.evaluations += walk.steps - steps;
        found.map(|cost| {
            let mut point: Vec<f64> = self.lows.iter().zip(&walk.point).map(|(low, &at)| low + at as f64).collect();
            self.recoding.restore(&mut point);
            (point, cost)
        })
    }
}

fn suits(problem: &Problem) -> bool {
    let has_limits = !problem.constraints.is_empty() || !problem.distinct.is_empty();
    has_limits && has_few_values(problem) && !problem.is_random()
}

impl<'a> Weighting<'a> {
    /// `None` unless there are limits, and every variable has few values.
    pub fn new(problem: &'a Problem) -> Option<Self> {
        suits(problem).then_some(Self { problem, run: None, spent: 0.0, spent_at_gain: 0.0 })
    }
}

/// Clearly below this objective, though the walk's running total drifts.
fn below(objective: f64) -> f64 {
    if objective.is_finite() { objective - tolerance::SAME_OPTIMUM * objective.abs() } else { objective }
}

impl Strategy for Weighting<'_> {
    fn method(&self) -> Method {
        Method::Evolutionary
    }

    fn name(&self) -> String {
        "weighting".into()
    }

    fn forecast(&mut self, _: &Control) -> Result<bool, Obstacle> {
        Ok(false)
    }

    fn outlook(&self, standing: &Standing) -> Outlook {
        if standing.has_answer { Outlook::Fair } else { Outlook::Good }
    }

    fn step(&mut self, turn: &Turn) -> Report {
        let (problem, mut report) = (self.problem, Report::default());
        let run = self.run.get_or_insert_with(|| WeightedSearch::new(problem, turn.control.seed, &mut report.work));
        let Some(run) = run else { return Report { state: State::Done, ..report } };
        let mut cutoff = below(turn.cutoff());
        while !turn.is_over(&report) {
            if let Some((point, cost)) = run.advance(cutoff, &mut report) {
                report.work += work::scoring(problem.graph.size());
                report.offer(problem.score(&point));
                cutoff = below(cost);
            }
        }
        self.spent += report.work;
        if turn.cutoff_with(&report) < turn.cutoff() {
            self.spent_at_gain = self.spent;
        }
        let patience = MOST_PATIENCE.min(PATIENCE * run.walk.settings() as f64);
        let has_stalled = self.spent > patience + 2.0 * self.spent_at_gain;
        Report { state: if has_stalled { State::Stalled } else { State::Running }, ..report }
    }
}
