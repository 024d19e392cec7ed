//! Whose turn is next, and when a run that has no proof should end.

use super::round::Runner;
use super::strategy::{Outlook, Standing, State, Strategy};
use crate::solve::Work;

/// A turn is this share of all work so far, within limits: short for a quick answer, long to save on changing over.
const TURN_SHARE: f64 = 0.15;
const SHORTEST_TURN: Work = 4e6;
const LONGEST_TURN: Work = 250e6;
/// A strategy is gaining until it has worked this many times as long as it had at its last gain.
const PATIENCE: f64 = 2.0;
/// What is left of its share after that.
const IDLE_SHARE: f64 = 0.4;
const RESERVE_SHARE: f64 = 0.05;
const RESERVE_DELAY: Work = 1e9;
/// Until this much is done, within which easy problems are proved, strategies go one at a time.
const ONE_AT_A_TIME: Work = 20e6;

/// A strategy, with what it has had and given.
pub struct Entry<'a> {
    pub strategy: Runner<'a>,
    is_reserve: bool,
    pub state: State,
    pub spent: Work,
    /// What it had spent when it last improved the answer or narrowed the gap.
    pub spent_at_gain: Work,
    /// Whether the best answer is its own.
    pub holds_the_record: bool,
    /// The bound as it was after its last gain.
    pub bound_at_gain: f64,
    /// Its work, weighted by its share at the time. The entry whose clock is furthest behind goes next.
    clock: f64,
}

impl<'a> Entry<'a> {
    /// The delay is the work that others do before its first turn.
    pub fn new(strategy: impl Strategy + Send + 'a, delay: Work) -> Self {
        Self::of(Runner::Anywhere(Box::new(strategy)), delay)
    }

    /// For a strategy that cannot change threads.
    pub fn pinned(strategy: impl Strategy + 'a, delay: Work) -> Self {
        Self::of(Runner::Here(Box::new(strategy)), delay)
    }

    /// Late, and with a small share whatever its own outlook, unless it is gaining.
    pub fn in_reserve(self) -> Self {
        Self { is_reserve: true, clock: self.clock + RESERVE_DELAY, ..self }
    }

    fn of(strategy: Runner<'a>, delay: Work) -> Self {
        Self {
            strategy,
            is_reserve: false,
            state: State::Running,
            spent: 0.0,
            spent_at_gain: 0.0,
            holds_the_record: false,
            bound_at_gain: f64::NEG_INFINITY,
            clock: delay,
        }
    }

    fn is_gaining(&self) -> bool {
        self.spent <= PATIENCE * self.spent_at_gain
    }

    fn is_worth_waiting_for(&self, standing: &Standing) -> bool {
        self.state == State::Running
            && (self.is_gaining() || self.strategy.get().outlook(standing) != Outlook::Hopeless)
    }

    fn share(&self, standing: &Standing) -> f64 {
        let by_outlook = match self.strategy.get().outlook(standing) {
            _ if self.is_reserve && (self.spent == 0.0 || !self.is_gaining()) => return RESERVE_SHARE,
            Outlook::Sure => return 16.0,
            Outlook::Good => return 3.0,
            Outlook::Fair => 1.0,
            Outlook::Poor => 0.4,
            Outlook::Hopeless => 0.1,
        };
        if self.holds_the_record || self.is_gaining() { by_outlook } else { IDLE_SHARE * by_outlook }
    }

    /// Books a turn. A turn that did next to nothing counts a little, so that others still get theirs.
    pub fn charge(&mut self, work: Work, standing: &Standing) {
        self.clock += work.max(0.01 * SHORTEST_TURN) / self.share(standing);
    }
}

/// The positions of the entries whose turn it is, each with its work, the most first. Empty if none is worth waiting for.
pub fn round(entries: &[Entry], work_so_far: Work, standing: &Standing) -> Vec<(usize, Work)> {
    let running = || (0..entries.len()).filter(|&position| entries[position].state == State::Running);
    let first = running().min_by(|&a, &b| entries[a].clock.total_cmp(&entries[b].clock));
    let Some(first) = first.filter(|_| entries.iter().any(|entry| entry.is_worth_waiting_for(standing))) else {
        return Vec::new();
    };
    let share = |position: usize| entries[position].share(standing);
    let length = (TURN_SHARE * work_so_far).clamp(SHORTEST_TURN, LONGEST_TURN);
    if work_so_far < ONE_AT_A_TIME {
        // One with a small share has short turns, so that it holds nobody up.
        return vec![(first, (length * share(first).min(1.0)).max(SHORTEST_TURN))];
    }
    // Each works until its clock shows the same time.
    let until = entries[first].clock + length / running().map(share).fold(0.0, f64::max);
    let turns = running().map(|position| (position, (until - entries[position].clock) * share(position)));
    let mut turns: Vec<(usize, Work)> =
        turns.filter(|&(position, work)| position == first || work >= SHORTEST_TURN).collect();
    turns.iter_mut().for_each(|(_, work)| *work = work.max(SHORTEST_TURN));
    turns.sort_by(|a, b| b.1.total_cmp(&a.1));
    turns
}

/// Notes a new answer from the entry at this position, and lets the stalled look at it, with no make-up for their rest.
pub fn credit(entries: &mut [Entry], finder: usize) {
    let now = entries[finder].clock;
    for (position, entry) in entries.iter_mut().enumerate() {
        entry.holds_the_record = position == finder;
        if entry.state == State::Stalled && position != finder {
            entry.state = State::Running;
            entry.clock = entry.clock.max(now);
        }
    }
}
