//! Branch and cut, in which a node is closed only by an audited bound.
//!
//! A short plain search comes first, which settles most sheets. Then the `root` is strengthened and cut, and the
//! tree begins again. From there on it keeps its progress: a better answer only lowers the cutoff.

mod branching;
mod dive;
mod domain;
mod forest;
mod goal;
mod neighbourhood;
mod queue;
mod relaxation;
mod root;
mod strengthen;
mod visit;

pub use domain::Domain;
pub use forest::Forest;
pub use strengthen::tighten_coefficients;

use super::program::Program;
use super::scaling::Scaling;
use crate::solve::{Control, Work, work};
use branching::Pseudocosts;
use domain::Propagator;
use goal::Goal;
use queue::Queue;
use relaxation::Relaxation;
use root::Root;
use visit::Visit;

/// Takes the columns' values at a point that meets the program. Returns the objective that is now to be beaten.
pub type Accept<'a> = &'a mut dyn FnMut(&[f64]) -> f64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Unfinished,
    /// It has done all that it can. Its bound says whether that is a proof.
    Finished,
    /// The relaxation seems to have no bottom, which is still to be confirmed.
    Unbounded,
}

#[derive(Clone)]
pub struct Tree {
    program: Program,
    integers: Vec<usize>,
    goal: Goal,
    status: Status,
    root: Root,
    /// What holds at every point worth finding, and what holds in the node at hand.
    global: Domain,
    local: Domain,
    propagator: Propagator,
    relaxation: Relaxation,
    pseudocosts: Pseudocosts,
    visit: Option<Visit>,
    queue: Queue,
    /// The least bound of the nodes that could be neither closed nor split.
    abandoned: f64,
    /// The first columns' values at the best point known. Empty without one.
    incumbent: Vec<f64>,
    /// Whether to offer points at which only columns other than the variables are fractional, and when next.
    rough_offers: Option<visit::Backoff>,
    nodes: u64,
    blind_splits: u64,
    rescalings: u32,
    /// Parts of the work, and what the relaxation and the propagator do not count.
    trial_work: Work,
    neighbourhoods: neighbourhood::Ledger,
    other_work: Work,
}

impl Tree {
    pub fn new(program: &Program) -> Self {
        Self::scaled(program.clone(), Scaling::of(program))
    }

    /// Without the short plain search.
    #[cfg(test)]
    pub fn thorough(program: &Program) -> Self {
        let mut tree = Self::new(program);
        if tree.status == Status::Unfinished {
            tree.begin(true, tree.least());
        }
        tree
    }

    fn scaled(program: Program, scaling: Scaling) -> Self {
        let global = Domain::of(&program);
        let entries: usize = program.rows.iter().map(|row| row.form.terms.len()).sum();
        let mut tree = Self {
            integers: (0..program.columns.len()).filter(|&column| program.columns[column].is_integer()).collect(),
            goal: Goal::new(&program),
            status: Status::Unfinished,
            root: Root::default(),
            local: global.clone(),
            propagator: Propagator::new(&program),
            relaxation: Relaxation::new(&program, scaling, &global),
            global,
            pseudocosts: Pseudocosts::new(program.columns.len()),
            visit: None,
            queue: Queue::default(),
            abandoned: f64::INFINITY,
            incumbent: Vec::new(),
            rough_offers: None,
            nodes: 0,
            blind_splits: 0,
            rescalings: 0,
            trial_work: 0.0,
            neighbourhoods: Default::default(),
            other_work: work::simplex(10_000 + 100 * (entries + program.columns.len())),
            program,
        };
        tree.begin(false, f64::NEG_INFINITY);
        tree
    }

    /// The columns' values where the last relaxation ended.
    pub fn latest_values(&self) -> Vec<f64> {
        self.relaxation.values()
    }

    /// No point that beats the cutoff has a lower objective. Infinite once there is none.
    pub fn least(&self) -> f64 {
        let least = match self.status {
            Status::Unbounded => return f64::NEG_INFINITY,
            Status::Finished => self.abandoned,
            Status::Unfinished => {
                self.visit.iter().map(Visit::bound).fold(self.queue.bound().min(self.abandoned), f64::min)
            }
        };
        if self.goal.closes(least) { f64::INFINITY } else { least.max(self.root.bound) }
    }

    fn lower_cutoff(&mut self, cutoff: f64) {
        if self.goal.lower(cutoff) {
            self.fix_by_root_costs();
        }
    }

    /// Does about this much more, for points whose objective is below the cutoff.
    pub fn advance(&mut self, work: Work, cutoff: f64, control: &Control, accept: Accept) {
        let end = self.work() + work;
        self.lower_cutoff(cutoff);
        while self.status == Status::Unfinished && self.work() < end && !control.must_stop() {
            if self.is_due_to_begin_again() {
                self.begin(true, self.least());
            } else if let Some(visit) = self.visit.take() {
                self.visit = self.work_on(visit, end - self.work(), control, accept);
            } else {
                self.open_next_node();
            }
        }
        if self.visit.is_none() && self.queue.len() == 0 && self.status == Status::Unfinished {
            self.status = Status::Finished;
        }
        log::trace!(
            "{} nodes, {} open, {} pivots, {} rows",
            self.nodes,
            self.queue.len(),
            self.relaxation.pivots(),
            self.relaxation.rows.len()
        );
    }

    /// Takes the variables' values at a good point.
    pub fn suggest(&mut self, point: &[f64]) {
        if !self.incumbent.starts_with(point) {
            self.incumbent = point.to_vec();
        }
    }

    pub fn status(&self) -> Status {
        self.status
    }

    /// In all.
    pub fn work(&self) -> Work {
        self.other_work + self.neighbourhoods.work + self.relaxation.work() + work::simplex(self.propagator.operations)
    }
}
