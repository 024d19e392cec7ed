//! HiGHS as a back end. It cannot resume, so each turn starts again from the best point, with more nodes. Nor can it
//! be interrupted, so it runs on a thread that is left behind when the run must stop.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use highs::{HighsModelStatus, HighsSolutionStatus, RowProblem};

use super::backend::{Accept, Backend, Status};
use super::bounds::largest_big_m;
use super::program::{Program, Sense};
use super::realise::first_point;
use super::scaling::Scaling;
use super::tree::Tree;
use crate::solve::portfolio::{Bound, Evidence};
use crate::solve::{Control, Work, work};

/// On scaled values, reduced costs and fractions. Far tighter than its defaults.
const TOLERANCE: f64 = 1e-9;
const FIRST_NODES: i32 = 200;
const MORE_NODES: i32 = 8;
/// One call takes at most this share of the time that is left.
const TIME_SHARE: f64 = 0.4;
const LOOK_AT_THE_CLOCK: Duration = Duration::from_millis(20);
/// Its presolve, cuts and heuristics cost this much for each of our pivots' worth.
const OVERHEAD: f64 = 3.0;

pub struct Highs {
    /// With the bounds that propagation finds.
    program: Program,
    scaling: Scaling,
    start: Option<Vec<f64>>,
    nodes: i32,
    status: Status,
    bound: f64,
    work: Work,
}

/// What one call gave, in scaled units.
struct Reply {
    values: Option<Vec<f64>>,
    status: HighsModelStatus,
    bound: f64,
    pivots: i64,
}

fn call(problem: RowProblem, start: Option<Vec<f64>>, nodes: i32, time: Duration) -> Option<Reply> {
    let mut model = problem.try_optimise(highs::Sense::Minimise).ok()?;
    model.make_quiet();
    model.try_set_option("threads", 1).ok()?;
    model.try_set_option("mip_max_nodes", nodes).ok()?;
    let tolerances = ["mip_feasibility_tolerance", "primal_feasibility_tolerance", "dual_feasibility_tolerance"];
    let limits = [("time_limit", time.as_secs_f64()), ("mip_rel_gap", 0.0), ("mip_abs_gap", 0.0)];
    for (name, value) in tolerances.map(|name| (name, TOLERANCE)).into_iter().chain(limits) {
        model.try_set_option(name, value).ok()?;
    }
    if let Some(start) = start {
        model.try_set_solution(Some(&start), None, None, None).ok()?;
    }
    let solved = model.try_solve().ok()?;
    let is_feasible = solved.primal_solution_status() == HighsSolutionStatus::Feasible;
    Some(Reply {
        values: is_feasible.then(|| solved.get_solution().columns().to_vec()),
        status: solved.status(),
        bound: solved.double_info_value(c"mip_dual_bound").ok()?,
        pivots: solved.simplex_iteration_count(),
    })
}

impl Highs {
    pub fn new(program: &Program) -> Self {
        let program = Tree::new(program).into_program();
        let mut scaling = Scaling::of(&program);
        for (unit, _) in scaling.columns.iter_mut().zip(&program.columns).filter(|(_, column)| column.is_integer()) {
            *unit = 1.0;
        }
        let applies = program.has_integers() && program.separators.is_empty();
        let status = if applies { Status::Unfinished } else { Status::Finished };
        Self { program, scaling, start: None, nodes: FIRST_NODES, status, bound: f64::NEG_INFINITY, work: 0.0 }
    }

    fn translated(&self) -> RowProblem {
        let (program, units) = (&self.program, &self.scaling.columns);
        let mut costs = vec![0.0; units.len()];
        for &(column, cost) in &program.objective.terms {
            costs[column] = cost * units[column] * self.scaling.objective;
        }
        let mut problem = RowProblem::default();
        let mut columns = Vec::new();
        for (index, column) in program.columns.iter().enumerate() {
            let range = column.low / units[index]..=column.high / units[index];
            columns.push(problem.add_column_with_integrality(costs[index], range, column.is_integer()));
        }
        for row in &program.rows {
            let scale = self.scaling.row(&row.form);
            let limit = -row.form.constant * scale;
            let least = if row.sense == Sense::Equal { limit } else { f64::NEG_INFINITY };
            let terms =
                row.form.terms.iter().map(|&(column, weight)| (columns[column], weight * units[column] * scale));
            problem.add_row(least..=limit, terms);
        }
        problem
    }

    /// Every column's scaled value at the suggested point.
    fn completed_start(&self, control: &Control) -> Option<Vec<f64>> {
        let mut fixed = self.program.clone();
        for (column, &value) in
            fixed.columns.iter_mut().zip(self.start.as_ref()?).filter(|(column, _)| column.is_integer())
        {
            (column.low, column.high) = (value, value);
        }
        let values = first_point(&fixed, &control.within(control.time_left() / 10))?;
        Some(values.iter().zip(&self.scaling.columns).map(|(value, unit)| value / unit).collect())
    }

    /// `None` if it fails, or the run must stop first.
    fn run(&self, control: &Control) -> Option<Reply> {
        let (problem, start, nodes) = (self.translated(), self.completed_start(control), self.nodes);
        let time = control.time_left().mul_f64(TIME_SHARE);
        let (sender, receiver) = channel();
        std::thread::Builder::new().spawn(move || sender.send(call(problem, start, nodes, time)).is_ok()).ok()?;
        loop {
            match receiver.recv_timeout(LOOK_AT_THE_CLOCK) {
                Err(RecvTimeoutError::Timeout) if !control.must_stop() => {}
                received => return received.ok().flatten(),
            }
        }
    }

    /// How much better a point could be than HiGHS can tell: its tolerance times the columns' ranges.
    fn hidden(&self) -> f64 {
        let ranges = self
            .program
            .columns
            .iter()
            .zip(&self.scaling.columns)
            .map(|(column, unit)| (column.high - column.low) / unit);
        TOLERANCE * ranges.sum::<f64>() / self.scaling.objective
    }
}

impl Backend for Highs {
    fn advance(&mut self, _work: Work, mut cutoff: f64, control: &Control, accept: Accept) {
        if self.status != Status::Unfinished {
            return;
        }
        let reply = self.run(control);
        let pivots = 1000 + reply.as_ref().map_or(0, |reply| reply.pivots);
        self.work += OVERHEAD * work::pivot(self.program.rows.len() + self.program.columns.len()) * pivots as f64;
        self.nodes = self.nodes.saturating_mul(MORE_NODES);
        let Some(reply) = reply else {
            self.status = Status::Finished;
            return;
        };
        if !matches!(reply.status, HighsModelStatus::ReachedTimeLimit | HighsModelStatus::ReachedSolutionLimit) {
            self.status = Status::Finished;
        }
        // Its presolve has called feasible programs infeasible, so it gives a bound only together with a point.
        if let Some(values) = reply.values {
            let values: Vec<f64> = values.iter().zip(&self.scaling.columns).map(|(value, unit)| value * unit).collect();
            cutoff = cutoff.min(accept(&values));
            self.bound = self.bound.max(reply.bound / self.scaling.objective + self.program.objective.constant);
            // It may have closed the last step of a whole objective without moving its bound.
            if reply.status == HighsModelStatus::Optimal && self.program.objective.value(&values) >= cutoff {
                self.bound = self.bound.max(cutoff);
            }
        }
    }

    fn suggest(&mut self, point: &[f64]) {
        self.start = Some(point.to_vec());
    }

    fn status(&self) -> Status {
        self.status
    }

    fn bound(&self) -> Bound {
        let hidden_share = self.hidden() / (self.bound - self.program.objective.constant).abs().min(self.bound.abs());
        Bound {
            value: self.bound,
            evidence: Evidence::SolversWord { hidden_share, largest_big_m: largest_big_m(&self.program) },
        }
    }

    fn work(&self) -> Work {
        self.work
    }
}
