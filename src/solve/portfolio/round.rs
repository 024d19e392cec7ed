//! Running several strategies' turns at once.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::schedule::Entry;
use super::strategy::{Report, Strategy, Turn};
use crate::solve::{Control, Work};

pub enum Runner<'a> {
    Anywhere(Box<dyn Strategy + Send + 'a>),
    /// One that cannot leave the thread that it was made on.
    Here(Box<dyn Strategy + 'a>),
}

impl<'a> Runner<'a> {
    pub fn get(&self) -> &(dyn Strategy + 'a) {
        match self {
            Self::Anywhere(strategy) => &**strategy,
            Self::Here(strategy) => &**strategy,
        }
    }

    pub fn get_mut(&mut self) -> &mut (dyn Strategy + 'a) {
        match self {
            Self::Anywhere(strategy) => &mut **strategy,
            Self::Here(strategy) => &mut **strategy,
        }
    }
}

/// The reports of the entries at these positions, each with this much work and at most the turn's, up to the first
/// that settles the problem. One thread does not even begin those after it, and several break them off.
pub fn run(entries: &mut [Entry], turns: &[(usize, Work)], turn: &Turn) -> Vec<Report> {
    let settler = AtomicUsize::new(turns.len());
    let take_turn = &|strategy: &mut dyn Strategy, order: usize, report: &mut Report| {
        let is_overtaken = &|| settler.load(Ordering::Relaxed) < order || (turn.control.is_overtaken)();
        let control = &Control { is_overtaken, ..*turn.control };
        if order == 0 || !control.must_stop() {
            *report = strategy.step(&Turn { work: turns[order].1.min(turn.work), control, ..*turn });
            if report.settles(turn) {
                settler.fetch_min(order, Ordering::Relaxed);
            }
        }
    };
    let mut waiting: Vec<Option<&mut Entry>> = entries.iter_mut().map(Some).collect();
    let due = turns.iter().filter_map(|&(position, _)| Some(&mut waiting[position].take()?.strategy));
    let mut reports: Vec<Report> = turns.iter().map(|_| Report::default()).collect();
    let tasks = due.zip(&mut reports).enumerate();
    if turns.len() == 1 || rayon::current_num_threads() == 1 {
        tasks.for_each(|(order, (runner, report))| take_turn(runner.get_mut(), order, report));
    } else {
        rayon::in_place_scope_fifo(|scope| {
            let mut own = Vec::new();
            for (order, (runner, report)) in tasks {
                match runner {
                    Runner::Anywhere(strategy) => scope.spawn_fifo(move |_| take_turn(&mut **strategy, order, report)),
                    Runner::Here(strategy) => own.push((strategy, order, report)),
                }
            }
            own.into_iter().for_each(|(strategy, order, report)| take_turn(&mut **strategy, order, report));
        });
    }
    reports.truncate(settler.into_inner() + 1);
    reports
}
