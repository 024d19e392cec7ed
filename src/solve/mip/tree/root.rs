//! What holds for the whole tree: presolve, rounds of cuts, and columns that the cutoff fixes for good.

use super::domain::{Domain, Reach};
use super::queue::{Node, Queue};
use super::relaxation::Relaxation;
use super::strengthen::{probe, round_rows, tighten_coefficients};
use super::{Status, Tree, Visit};
use crate::solve::mip::audit::Certificate;
use crate::solve::mip::cuts::{self, Point};
use crate::solve::mip::program::{Row, Sense};
use crate::solve::mip::scaling::Scaling;
use crate::solve::presolve::Empty;
use crate::solve::{Control, Work, work};

/// The plain search gets this much, beyond its first relaxation, before the root is strengthened.
const PLAIN_WORK: Work = 1.5e6;
const MOST_CUT_ROUNDS: usize = 60;
/// Rounds end when the last few have added less than this share to what all have gained.
const TAIL_ROUNDS: usize = 4;
const TAIL_GAIN: f64 = 0.01;
/// They also end at this many times the work that came before them, with an allowance.
const CUTTING_WORK: f64 = 6.0;
const CUTTING_ALLOWANCE: Work = 400e6;
const MOST_TABLEAU_ROWS: usize = 100;
/// Once no more than this share of the integers is still free, the relaxation is rebuilt without the others.
const COMPACT_AT: f64 = 0.8;
/// The tree begins again at this share, if it has cost little beside its root.
const BEGIN_AGAIN_AT: f64 = 0.7;
const CHEAP_TREE: f64 = 3.0;

#[derive(Clone)]
pub struct Root {
    /// What earlier trees had proved.
    pub bound: f64,
    /// Whether it has been strengthened and is cut.
    pub is_thorough: bool,
    /// Whether it serves only to find answers, within a neighbourhood.
    pub is_heuristic: bool,
    /// Rows that are added once they are broken.
    implications: Vec<Row>,
    /// The objective before each round of cuts, and of lazy rows.
    cut_rounds: Vec<f64>,
    lazy_rounds: Vec<f64>,
    cutting_ends: Option<Work>,
    is_cut: bool,
    /// Of its last solve, with the bounds that it was made for.
    certificate: Option<(Certificate, Domain)>,
    /// The tree's work when it was first split.
    split_at: Option<Work>,
    /// The count of free integers when the tree began, and when the relaxation was built.
    free_at_start: usize,
    free_in_relaxation: usize,
    free: usize,
    /// Whether it has turned out that nothing beats the cutoff, whatever nodes are open.
    pub is_closed: bool,
    /// Whether other trees have some of its nodes, so that it cannot begin again on its own.
    pub is_shared: bool,
}

impl Default for Root {
    fn default() -> Self {
        Self {
            bound: f64::NEG_INFINITY,
            is_thorough: false,
            is_heuristic: false,
            implications: Vec::new(),
            cut_rounds: Vec::new(),
            lazy_rounds: Vec::new(),
            cutting_ends: None,
            is_cut: false,
            certificate: None,
            split_at: None,
            free_at_start: 0,
            free_in_relaxation: 0,
            free: 0,
            is_closed: false,
            is_shared: false,
        }
    }
}

fn has_tailed_off(objectives: &[f64]) -> bool {
    let (Some(first), Some(last)) = (objectives.first(), objectives.last()) else { return false };
    let recent = objectives.len().checked_sub(TAIL_ROUNDS + 1).map(|index| last - objectives[index]);
    recent.is_some_and(|gain| gain <= TAIL_GAIN * (last - first) + 1e-6 * last.abs())
}

impl Root {
    pub fn keep(&mut self, certificate: Certificate, domain: &Domain) {
        self.certificate = Some((certificate, domain.clone()));
    }

    pub fn note_split(&mut self, bound: f64, work: Work) {
        self.bound = self.bound.max(bound);
        self.split_at = Some(work);
    }

    /// Lazy rows are the program's own, so they get more patience than cuts.
    pub fn still_gains_from_lazy_rows(&mut self, objective: f64) -> bool {
        const ROUNDS: usize = 12;
        self.lazy_rounds.push(objective);
        let earlier = self.lazy_rounds.len().checked_sub(ROUNDS + 1).map(|index| self.lazy_rounds[index]);
        earlier.is_none_or(|earlier| objective - earlier > 1e-5 * objective.abs())
    }
}

impl Tree {
    fn free_integers(&self) -> usize {
        self.integers.iter().filter(|&&column| !self.global.is_fixed(column)).count()
    }

    pub(super) fn is_due_to_begin_again(&self) -> bool {
        match self.root.split_at {
            Some(split_at) if !self.root.is_thorough => self.work() > split_at + PLAIN_WORK,
            _ => !self.root.is_heuristic && !self.root.is_shared && self.has_shrunk_early(self.work()),
        }
    }

    /// Whether enough integers are fixed for good to be worth beginning again, after this much work in all.
    pub(super) fn has_shrunk_early(&self, work: Work) -> bool {
        let root = &self.root;
        let is_early = root.split_at.is_some_and(|split_at| work < CHEAP_TREE * split_at);
        is_early && (root.free as f64) < BEGIN_AGAIN_AT * root.free_at_start as f64
    }

    /// The work since its strengthened root was split.
    pub(super) fn growth(&self) -> Work {
        self.root.split_at.filter(|_| self.root.is_thorough).map_or(0.0, |split_at| self.work() - split_at)
    }

    /// Starts a tree from the root, with what has been learned: this bound, the columns' ranges, pseudocosts and cuts.
    pub(super) fn begin(&mut self, is_thorough: bool, bound: f64) {
        self.status = Status::Unfinished;
        self.root = Root { bound, is_thorough, is_heuristic: self.root.is_heuristic, ..Root::default() };
        self.queue = Queue::default();
        self.abandoned = f64::INFINITY;
        self.visit = None;
        if self.presolve().is_err() {
            self.status = Status::Finished;
            return;
        }
        let cuts = self.relaxation.cuts();
        self.other_work += self.relaxation.work();
        let scaling = match is_thorough && !self.root.is_heuristic {
            true => Scaling::of(&self.program),
            false => self.relaxation.scaling.clone(),
        };
        self.relaxation = Relaxation::new(&self.program, scaling, &self.global);
        self.program.rows.iter().for_each(|row| self.relaxation.add(row.clone(), false, &self.global));
        cuts.into_iter().for_each(|row| self.relaxation.add(row, true, &self.global));
        let free = self.free_integers();
        (self.root.free, self.root.free_at_start, self.root.free_in_relaxation) = (free, free, free);
        self.local.clone_from(&self.global);
        self.visit = Some(Visit::new(Node::root(bound)));
    }

    fn presolve(&mut self) -> Result<(), Empty> {
        if self.global.is_empty() {
            return Err(Empty);
        }
        round_rows(&mut self.program)?;
        self.propagate_globally()?;
        tighten_coefficients(&mut self.program, &self.global);
        if self.root.is_thorough {
            self.root.implications = probe(&self.program, &mut self.propagator, &mut self.global)?;
            self.propagate_globally()?;
            tighten_coefficients(&mut self.program, &self.global);
        }
        for (index, column) in self.program.columns.iter_mut().enumerate() {
            (column.low, column.high) = (self.global.low[index], self.global.high[index]);
        }
        Ok(())
    }

    fn propagate_globally(&mut self) -> Result<(), Empty> {
        let rows = &self.program.rows;
        self.propagator.wake_all();
        self.propagator.propagate(rows, &mut self.global, Reach::All, &mut Vec::new())?;
        if self.goal.limit().is_finite() {
            let within_limit = Row { form: self.program.objective.clone() + -self.goal.limit(), sense: Sense::AtMost };
            let mut changes = Vec::new();
            self.propagator.tighten(&within_limit, &mut self.global, Reach::All, &mut changes)?;
            self.propagator.propagate(rows, &mut self.global, Reach::All, &mut changes)?;
        }
        Ok(())
    }

    /// Fixes for good what the root's reduced costs rule out under a new cutoff.
    pub(super) fn fix_by_root_costs(&mut self) {
        let Some((certificate, domain)) = &self.root.certificate else { return };
        let mut changes = self.goal.fixings(certificate, &self.integers, domain);
        changes.retain(|change| {
            change.low > self.global.low[change.column] || change.high < self.global.high[change.column]
        });
        let applied = changes.iter().try_for_each(|&change| self.global.apply(change));
        let rows = &self.program.rows;
        let result =
            applied.and_then(|()| self.propagator.propagate(rows, &mut self.global, Reach::Integers, &mut changes));
        // The node at hand may be left empty, which its next solve sees.
        changes.into_iter().for_each(|change| drop(self.local.apply(change)));
        if result.is_err() {
            // Nothing beats the cutoff, wherever the tree has got to.
            (self.abandoned, self.root.is_closed) = (f64::INFINITY, true);
            self.status = Status::Finished;
        }
        self.root.free = self.free_integers();
    }

    pub(super) fn compact_if_due(&mut self) {
        if (self.root.free as f64) < COMPACT_AT * self.root.free_in_relaxation as f64 {
            self.root.free_in_relaxation = self.root.free;
            self.relaxation.compact(&self.global, true);
        }
    }

    /// One round of cuts at the root. Says whether the relaxation has changed.
    pub(super) fn add_cuts(&mut self, values: &[f64], fractional: &[usize], objective: f64, control: &Control) -> bool {
        self.root.free = self.free_integers();
        if !self.root.is_thorough || self.root.is_cut {
            return false;
        }
        let work = self.work();
        let root = &mut self.root;
        root.cut_rounds.push(objective);
        let ends = *root.cutting_ends.get_or_insert(CUTTING_WORK * self.relaxation.work() + work + CUTTING_ALLOWANCE);
        let most_rounds = if root.is_heuristic { TAIL_ROUNDS } else { MOST_CUT_ROUNDS };
        let is_over = root.cut_rounds.len() > most_rounds || has_tailed_off(&root.cut_rounds) || work > ends;
        let cuts = if is_over || control.must_stop() { Vec::new() } else { self.separate(values, fractional) };
        if cuts.is_empty() {
            self.root.is_cut = true;
            self.relaxation.age_cuts(0);
            if !self.root.is_heuristic {
                let rounds = &self.root.cut_rounds;
                let (count, rows, free) = (rounds.len() - 1, self.relaxation.rows.len(), self.root.free);
                log::debug!(
                    "{count} rounds of cuts raise the root from {} to {objective}: {rows} rows, {free} free integers",
                    rounds[0]
                );
            }
        }
        cuts.into_iter().for_each(|row| self.relaxation.add(row, true, &self.global));
        true
    }

    fn separate(&mut self, values: &[f64], fractional: &[usize]) -> Vec<Row> {
        let mut fractional = fractional.to_vec();
        let off_half = |&column: &usize| (values[column] - values[column].floor() - 0.5).abs();
        fractional.sort_by(|a, b| off_half(a).total_cmp(&off_half(b)));
        fractional.truncate(MOST_TABLEAU_ROWS);
        let tableau: Vec<Vec<f64>> =
            fractional.iter().filter_map(|&column| self.relaxation.tableau_row(column)).collect();
        let point = Point {
            columns: &self.program.columns,
            domain: &self.global,
            scaling: &self.relaxation.scaling,
            values,
            rows: self.relaxation.rows.iter().map(|loaded| loaded.for_cuts()).collect(),
            implications: &self.root.implications,
        };
        let (cuts, operations) = cuts::separate(&point, &tableau);
        self.other_work += work::simplex(operations);
        cuts
    }
}
