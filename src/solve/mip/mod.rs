//! Proof by linear programming, with whole numbers where the problem has them or its branches need them.
//!
//! `tabulate` and `errors` rewrite the graph into operations that `encode` can turn into a `program`. The `backend`
//! solves that, and `realise` makes a true point of its values.

mod backend;
mod bounds;
mod branches;
mod discrete;
mod encode;
mod errors;
#[cfg(feature = "highs")]
mod highs;
mod polarity;
mod program;
mod realise;
mod sensitivity;
mod strategy;
mod tabulate;

pub use sensitivity::sensitivity;
pub use strategy::Programming;

use super::portfolio::{self, Bound, Evidence, Report, Turn, counts};
use super::presolve::presolved;
use super::tolerance::LARGE_BIG_M;
use super::{Control, Obstacle, ObstacleKind, Problem, TOLERANCE, Work};
use crate::graph::linear::Step;
use crate::graph::{Node, Op};
use crate::options::Method;
use backend::{Run, State};
use program::{Form, Program, Sense};

/// Encodings that add more columns than this are hopeless, unless the user insists.
pub const MOST_ADDED_COLUMNS: usize = 30_000;
/// The margin on strict rows, once the closed program's best point has turned out not to be real.
const STRICT_MARGIN: f64 = 1e-5;

/// The first node that is neither an input nor a sum of multiples.
pub fn first_nonlinear(problem: &Problem) -> Option<Node> {
    let graph = &problem.graph;
    graph
        .cone(problem.roots())
        .into_iter()
        .find(|&node| Step::of(graph, node).is_none() && !matches!(graph.op(node), Op::Input(_)))
}

pub struct Mip {
    program: Program,
    run: Run,
    largest_big_m: f64,
    /// Whether strict rows have been given a margin. Then the program finds points, but its bound is not the problem's.
    is_restricted: bool,
    /// The objective of the last values that were made into a point.
    realised: f64,
    /// The best objective that the solver has found, or was told to beat.
    pub incumbent: f64,
}

impl Mip {
    pub fn new(problem: &Problem, most_added_columns: usize, control: &Control) -> Result<Self, Obstacle> {
        let encode = |problem: &Problem| {
            let (mut program, _) = match first_nonlinear(problem) {
                Some(_) => encode::encode(&errors::without_errors(&tabulate::tabulated(problem)), most_added_columns)?,
                None => encode::encode(problem, most_added_columns)?,
            };
            program.add_totals();
            let largest_big_m = bounds::shrink_big_ms(&mut program);
            Ok(Self::of(program, largest_big_m))
        };
        match encode(problem) {
            Err(Obstacle { kind: ObstacleKind::NoBound, .. }) | Ok(Self { largest_big_m: LARGE_BIG_M.., .. }) => {
                bounds::bounded_by_relaxation(problem, control)
                    .map_or_else(|_| Ok(Self::impossible()), |bounded| encode(&bounded))
            }
            encoded => encoded,
        }
    }

    /// For the points of a problem that are at least as good as one already known.
    pub fn with_cutoff(
        problem: &Problem,
        objective: f64,
        most_added_columns: usize,
        control: &Control,
    ) -> Result<Self, Obstacle> {
        let mip = presolved(&problem.with_cutoff(objective))
            .map_or_else(|_| Ok(Self::impossible()), |better| Self::new(&better, most_added_columns, control))?;
        Ok(Self { incumbent: objective, ..mip })
    }

    fn of(program: Program, largest_big_m: f64) -> Self {
        Self {
            program,
            run: Run::new(),
            largest_big_m,
            is_restricted: false,
            realised: f64::INFINITY,
            incumbent: f64::INFINITY,
        }
    }

    fn impossible() -> Self {
        let mut mip = Self::of(Program::new(Vec::new()), 1.0);
        mip.run.state = State::Infeasible;
        mip
    }

    pub fn method(&self) -> Method {
        if self.program.has_integers() || self.program.columns.is_empty() { Method::Mip } else { Method::Lp }
    }

    pub fn work(&self) -> Work {
        self.run.work
    }

    /// Whether a known answer would help to shrink a big-M that is too large to rely on yet.
    pub fn wants_cutoff(&self) -> bool {
        self.largest_big_m >= LARGE_BIG_M
    }

    /// Does about a turn's work more.
    fn run(&mut self, problem: &Problem, turn: &Turn, is_shrunk: bool, report: &mut Report) -> portfolio::State {
        let control = turn.control;
        let start = self.run.work;
        while self.run.state == State::Unfinished && self.run.work - start < turn.work && !control.must_stop() {
            // Slices of about 20 ms keep progress and Ctrl-C lively.
            let nodes = (20e6 * self.run.nodes as f64 / self.run.work.max(1.0)).clamp(16.0, 4096.0);
            self.run.advance(&self.program, nodes as u64, control);
            self.collect(problem, report, control);
            if report.settles(turn) {
                break;
            }
        }
        report.work += self.run.work - start;
        let evidence = Evidence::SolversWord { largest_big_m: self.largest_big_m, is_shrunk };
        match self.run.state {
            State::Unbounded => self.confirm_unbounded(problem, report, control),
            _ if self.is_restricted => {}
            State::Infeasible => report.bound = Some(Bound { value: f64::INFINITY, evidence }),
            State::Optimal | State::Unfinished => {
                let noise = self.run.values.as_ref().map_or(0.0, |values| realise::noise(&self.program, values));
                let meets = self.run.state == State::Optimal && turn.cutoff_with(report) <= self.run.bound + noise;
                report.bound = Some(Bound { value: if meets { f64::INFINITY } else { self.run.bound }, evidence });
            }
            State::Failed => {}
        }
        let has_strict_rows = self.program.rows.iter().any(|row| row.sense == Sense::Below);
        if let (State::Optimal, Some(values), true) = (
            self.run.state,
            &self.run.values,
            counts(evidence) && !self.is_restricted && has_strict_rows && !report.settles(turn),
        ) {
            if turn.cutoff_with(report).is_infinite() && first_nonlinear(problem).is_none() {
                // These strict rows are all the user's own signs, which must hold by more than this anyway.
                let barely = realise::with_margins(&self.program, &vec![0.0; values.len()], 0.0, TOLERANCE / 10.0);
                if Run::to_the_end(&barely, control).state == State::Infeasible {
                    report.bound = Some(Bound { value: f64::INFINITY, evidence });
                }
            }
            let inside = realise::with_margins(&self.program, values, 0.0, STRICT_MARGIN);
            *self = Self { is_restricted: true, incumbent: self.incumbent, ..Self::of(inside, self.largest_big_m) };
        }
        if self.run.state == State::Unfinished { portfolio::State::Running } else { portfolio::State::Done }
    }

    /// Whether all that it lacks for a proof is a strict comparison at the optimum, so that search has nothing to add.
    pub fn is_within_margin(&self) -> bool {
        self.is_restricted && self.run.state == State::Optimal
    }

    fn collect(&mut self, problem: &Problem, report: &mut Report, control: &Control) {
        let Some(values) =
            self.run.values.as_ref().filter(|values| self.program.objective.value(values) < self.realised)
        else {
            return;
        };
        self.realised = self.program.objective.value(values);
        if let Some(candidate) = realise::realise(problem, &self.program, values, control) {
            self.incumbent =
                if candidate.is_feasible() { self.incumbent.min(candidate.objective) } else { self.incumbent };
            report.offer(candidate);
        }
    }

    /// A ray counts only together with a real point to start from.
    fn confirm_unbounded(&self, problem: &Problem, report: &mut Report, control: &Control) {
        let anywhere = Program {
            objective: Form::constant(0.0),
            ..realise::with_margins(&self.program, &vec![0.0; self.program.columns.len()], 0.0, STRICT_MARGIN)
        };
        let values = Run::to_the_end(&anywhere, control).optimum();
        let start = values.and_then(|values| realise::realise(problem, &anywhere, &values, control));
        if let Some(start) = start.filter(|start| start.is_feasible()) {
            report.offer(start);
            report.runaway = realise::runaway(problem, &self.program, control);
        }
    }
}
