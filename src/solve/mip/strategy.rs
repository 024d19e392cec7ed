//! Linear and mixed-integer programming as a strategy of the portfolio.

use super::bounds::{bounded_by_relaxation, largest_big_m};
use super::linear;
use super::program::{Form, Program, Sense};
use super::realise::realise;
use super::strict::{has_no_inside, with_margins};
use super::tree::Forest;
use super::tree::Status;
use super::{MOST_ADDED_COLUMNS, recoded_program, unbounded};
use crate::options::Method;
use crate::solve::portfolio::{Bound, Evidence, Outlook, Report, Standing, State, Strategy, Turn};
use crate::solve::presolve::presolved;
use crate::solve::tolerance::{LARGE_BIG_M, ROUNDING, STRICT_MARGIN};
use crate::solve::{Candidate, Control, Obstacle, ObstacleKind, Problem, Work, relative_gap, work};

/// A MIP that has had this long and is nowhere near is given up: sooner for a wider gap.
const PATIENCE: Work = 3e9;
const NOWHERE_NEAR: f64 = 0.15;
/// A bound is on course if, rising this many times as fast with each doubling of its work as with the last, it would
/// meet the answer in time. Until its tree has had the allowance and twice its root's work, it is taken to be.
const HOPED_PACE: f64 = 1.5;
const ALLOWANCE: Work = 150e6;
/// Another method's point may gain this many times the noise from tolerances. Ours, on the rows, is then preferred.
const GAIN_FROM_TOLERANCES: f64 = 100.0;

/// One program, with the search that is at work on it.
struct Run {
    program: Program,
    forest: Forest,
    /// Whether it is a small program without integers, which microlp is still to have the first try at.
    awaits_microlp: bool,
    has_large_big_m: bool,
    /// What the forest's work was at the last report.
    reported: Work,
    /// The objective that its own points leave to be beaten.
    own_cutoff: f64,
    /// The best values that rest on a strict row taken as closed, with their objective. They may not be real.
    promised: Option<(Vec<f64>, f64)>,
    /// Whether strict rows have been given a margin. Then the program finds points, but its bound is not the problem's.
    is_restricted: bool,
}

/// What came of the values that a solver offered.
struct Finding {
    candidate: Candidate,
    /// The objective that it leaves to be beaten.
    cutoff: f64,
    /// The values, if they set that and the point does not.
    promise: Option<Vec<f64>>,
}

pub struct Programming<'a> {
    problem: &'a Problem,
    /// Made by the first turn.
    run: Option<Result<Run, Obstacle>>,
    is_forced: bool,
    is_linear: bool,
    /// The answer with whose help it was last encoded.
    encoded_below: f64,
    /// Up to its own bound, after its last turn. That another prover is near says nothing of its chances.
    own_gap: f64,
    /// Its work and its bound after each turn past the root.
    course: Vec<(Work, f64)>,
    /// The objective to beat after its last turn.
    cutoff: f64,
}

/// With tighter bounds if the plain encoding lacks some, or has a large big-M.
pub fn encoded(problem: &Problem, most_added_columns: usize, control: &Control) -> Result<Program, Obstacle> {
    match recoded_program(problem, most_added_columns) {
        Ok(program) if largest_big_m(&program) < LARGE_BIG_M => Ok(program),
        Err(obstacle) if obstacle.kind != ObstacleKind::NoBound => Err(obstacle),
        _ => bounded_by_relaxation(problem, control)
            .map_or(Ok(impossible()), |bounded| recoded_program(&bounded, most_added_columns)),
    }
}

fn impossible() -> Program {
    let mut program = Program::new(Vec::new());
    program.add_row(Form::constant(1.0), Sense::AtMost);
    program
}

/// How much better than a point another must be to matter.
fn slack(problem: &Problem, program: &Program, candidate: &Candidate) -> f64 {
    let noise = problem.noise(&candidate.point);
    match program.step(&program.objective) {
        Some(step) => noise.min((step / 2.0).max(ROUNDING * candidate.objective.abs())),
        None => noise,
    }
}

impl Run {
    fn new(program: Program) -> Self {
        Self {
            forest: Forest::new(&program),
            awaits_microlp: linear::suits_microlp(&program),
            has_large_big_m: largest_big_m(&program) >= LARGE_BIG_M,
            program,
            reported: 0.0,
            own_cutoff: f64::INFINITY,
            promised: None,
            is_restricted: false,
        }
    }

    fn advance(&mut self, problem: &Problem, turn: &Turn, report: &mut Report) {
        let Self { program, forest, .. } = self;
        let mut cutoff = self.own_cutoff;
        let mut known = f64::INFINITY;
        if let Some(incumbent) = turn.incumbent.filter(|incumbent| incumbent.is_feasible()) {
            let slack = slack(problem, program, incumbent);
            let is_exact = problem.variables.iter().all(|variable| variable.whole);
            known = incumbent.objective - slack;
            let has_own = cutoff <= incumbent.objective + GAIN_FROM_TOLERANCES * slack;
            cutoff = cutoff.min(if is_exact || has_own {
                known
            } else {
                incumbent.objective + GAIN_FROM_TOLERANCES * slack
            });
            forest.suggest(&incumbent.point);
        }
        let is_strict = !self.is_restricted && program.rows.iter().any(|row| row.sense == Sense::Below);
        let judge = |values: &[f64], before: f64| {
            let candidate = realise(problem, program, values, turn.control);
            let slack = if candidate.is_feasible() { slack(problem, program, &candidate) } else { 0.0 };
            let (real, objective) = (candidate.cutoff() - slack, program.objective.value(values));
            let is_promise = is_strict && objective < real.min(before).min(known) && program.is_whole_at(values);
            let cutoff = if is_promise { objective - ROUNDING * program.objective.activity(values) } else { real };
            (Finding { candidate, cutoff, promise: is_promise.then(|| values.to_vec()) }, cutoff)
        };
        let optimum =
            if std::mem::take(&mut self.awaits_microlp) { linear::by_microlp(program, &mut report.work) } else { None };
        let first = optimum.map(|optimum| (judge(&optimum.values, cutoff).0, optimum.audited_bound(program)));
        let (findings, mut bound) = match first {
            Some((finding, bound)) if finding.promise.is_none() && bound >= finding.cutoff && !self.is_restricted => {
                (vec![finding], f64::INFINITY)
            }
            _ => (forest.advance(turn.work, cutoff, turn.control, judge), forest.least()),
        };
        for Finding { candidate, cutoff, promise } in findings {
            report.work += work::scoring(problem.graph.size());
            report.offer(candidate);
            if let Some(values) = promise.filter(|_| cutoff < self.own_cutoff) {
                self.promised = Some((values, cutoff));
            }
            self.own_cutoff = self.own_cutoff.min(cutoff);
        }
        report.work += self.forest.work() - self.reported;
        self.reported = self.forest.work();
        if !self.is_restricted {
            if let Some((_, objective)) = &self.promised {
                bound = bound.min(*objective);
            }
            let own = report.candidate.as_ref().filter(|candidate| candidate.is_feasible());
            if bound >= own.map_or(known, |own| known.min(own.objective - slack(problem, &self.program, own))) {
                bound = f64::INFINITY;
            }
            report.bound = Some(Bound { value: bound, evidence: Evidence::Audited });
            report.vertex = (bound == f64::INFINITY && !self.program.has_integers()).then(|| self.forest.vertex());
        }
    }

    /// Goes on in another way after the search has ended without a proof. Says whether there is one.
    fn go_on(&mut self, problem: &Problem, turn: &Turn, report: &mut Report) -> bool {
        if self.forest.status() == Status::Unbounded {
            let runaway = unbounded::runaway(&self.program, turn.control);
            if !runaway.is_empty() {
                if let Some(start) = unbounded::any_point(problem, &self.program, turn.control) {
                    report.offer(start);
                    report.runaway = runaway;
                    return false;
                }
                // With nothing to optimise, the tree can show that there is no point at all.
                self.promised = Some((vec![0.0; self.program.columns.len()], f64::NEG_INFINITY));
            }
        }
        if let Some((values, _)) = self.promised.take() {
            if turn.cutoff_with(report).is_infinite() && has_no_inside(&self.program, turn.control) {
                report.bound = Some(Bound { value: f64::INFINITY, evidence: Evidence::Audited });
                return false;
            }
            if !self.is_restricted && self.forest.status() == Status::Finished {
                *self = Self {
                    is_restricted: true,
                    ..Self::new(with_margins(&self.program, &values, 0.0, 10.0 * STRICT_MARGIN))
                };
                return true;
            }
        }
        if self.is_restricted && self.forest.least() == f64::INFINITY {
            report.obstacle = Some(ObstacleKind::Strict.into());
        }
        false
    }
}

impl<'a> Programming<'a> {
    pub fn new(problem: &'a Problem, is_forced: bool, is_linear: bool) -> Self {
        let (encoded_below, own_gap) = (f64::INFINITY, f64::INFINITY);
        Self {
            problem,
            run: None,
            is_forced,
            is_linear,
            encoded_below,
            own_gap,
            course: Vec::new(),
            cutoff: f64::INFINITY,
        }
    }

    /// A tree's bound rises by about as much with each doubling of its work.
    fn is_on_course(&self, work_left: Work) -> bool {
        let [(root, _), .., (spent, bound)] = self.course[..] else { return true };
        let earlier = self.course.iter().rev().find(|(work, _)| 2.0 * (work - root) <= spent - root);
        let rise = earlier.map_or(f64::INFINITY, |(_, earlier)| bound - earlier);
        let doublings = (1.0 + work_left / (spent - root)).log2();
        spent - root < ALLOWANCE + 2.0 * root || bound + HOPED_PACE * doublings * rise >= self.cutoff
    }

    fn most_added_columns(&self) -> usize {
        if self.is_forced { 30 * MOST_ADDED_COLUMNS } else { MOST_ADDED_COLUMNS }
    }

    fn run(&mut self, control: &Control) -> Result<&mut Run, Obstacle> {
        let most = self.most_added_columns();
        let run = self.run.get_or_insert_with(|| encoded(self.problem, most, control).map(Run::new));
        run.as_mut().map_err(|obstacle| *obstacle)
    }

    /// Only better points matter once one is known, which may supply a missing bound or shrink a big-M.
    fn encode_again_if_it_helps(&mut self, cutoff: f64, control: &Control) -> bool {
        let helps = match &self.run {
            Some(Ok(run)) => {
                let has_ended = run.forest.status() != Status::Unfinished;
                run.has_large_big_m && !run.is_restricted && (has_ended || self.encoded_below.is_infinite())
            }
            _ => self.problem.variables.iter().any(|variable| variable.lacks_a_bound()),
        };
        if !helps || cutoff >= self.encoded_below {
            return false;
        }
        self.encoded_below = cutoff;
        let better = presolved(&self.problem.with_cutoff(cutoff));
        let program = better.map_or(Ok(impossible()), |better| encoded(&better, self.most_added_columns(), control));
        program.map(|program| self.run = Some(Ok(Run::new(program)))).is_ok()
    }
}

impl Strategy for Programming<'_> {
    fn method(&self) -> Method {
        match &self.run {
            Some(Ok(run)) if !run.program.has_integers() && !run.program.columns.is_empty() => Method::Lp,
            _ => Method::Mip,
        }
    }

    fn forecast(&mut self, control: &Control) -> Result<bool, Obstacle> {
        self.run(control).map(|_| true)
    }

    fn step(&mut self, turn: &Turn) -> Report {
        let problem = self.problem;
        let mut report = Report::default();
        let awaits_bounds = self.run(turn.control).is_err();
        if self.encode_again_if_it_helps(turn.cutoff(), turn.control) || awaits_bounds {
            report.work = work::encoding(problem.graph.size());
        }
        loop {
            let run = match self.run(turn.control) {
                Ok(run) => run,
                Err(obstacle) => {
                    let may_wake = problem.variables.iter().any(|variable| variable.lacks_a_bound());
                    return Report {
                        obstacle: Some(obstacle),
                        state: if may_wake { State::Stalled } else { State::Done },
                        ..report
                    };
                }
            };
            run.advance(problem, turn, &mut report);
            if run.forest.status() == Status::Unfinished || report.settles(turn) {
                let (bound, spent, has_grown) = (run.forest.least(), run.reported, run.forest.has_grown());
                self.cutoff = turn.cutoff_with(&report);
                self.own_gap = relative_gap(self.cutoff, bound);
                self.course.extend(has_grown.then_some((spent, bound)));
                return report;
            }
            if run.go_on(problem, turn, &mut report) {
                return report;
            }
            let is_over = report.settles(turn) || report.obstacle.is_some();
            if is_over || !self.encode_again_if_it_helps(turn.cutoff_with(&report), turn.control) {
                report.obstacle.get_or_insert(ObstacleKind::Precision.into());
                return Report { state: State::Stalled, ..report };
            }
        }
    }

    fn outlook(&self, standing: &Standing) -> Outlook {
        let Some(Ok(run)) = &self.run else { return Outlook::Fair };
        let patience = PATIENCE * (NOWHERE_NEAR / self.own_gap).powi(2).max(0.1);
        if self.is_linear || self.is_forced || (self.own_gap <= NOWHERE_NEAR && self.is_on_course(standing.work_left)) {
            Outlook::Good
        } else if self.own_gap <= NOWHERE_NEAR || run.reported <= patience {
            Outlook::Fair
        } else if !standing.has_answer {
            Outlook::Poor
        } else {
            Outlook::Hopeless
        }
    }
}
