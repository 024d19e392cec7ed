//! Whose turn is next, and when a run that has no proof should end.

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

/// A strategy, with what it has had and given.
pub struct Entry<'a> {
    pub strategy: Box<dyn Strategy + 'a>,
    pub state: State,
    pub spent: Work,
    /// What it had spent when it last improved the answer or narrowed the gap.
    pub spent_at_gain: Work,
    /// The bound as it was after its last gain.
    pub bound_at_gain: f64,
    /// Its work, weighted by its share at the time. The entry whose clock is furthest behind goes next.
    clock: f64,
}

impl<'a> Entry<'a> {
    /// The delay is the work that others do before its first turn.
    pub fn new(strategy: impl Strategy + 'a, delay: Work) -> Self {
        Self {
            strategy: Box::new(strategy),
            state: State::Running,
            spent: 0.0,
            spent_at_gain: 0.0,
            bound_at_gain: f64::NEG_INFINITY,
            clock: delay,
        }
    }

    fn is_gaining(&self) -> bool {
        self.spent <= PATIENCE * self.spent_at_gain
    }

    fn is_worth_waiting_for(&self, standing: &Standing) -> bool {
        self.state == State::Running && (self.is_gaining() || self.strategy.outlook(standing) != Outlook::Hopeless)
    }

    fn share(&self, standing: &Standing) -> f64 {
        let by_outlook = match self.strategy.outlook(standing) {
            Outlook::Sure => return 16.0,
            Outlook::Good => return 3.0,
            Outlook::Fair => 1.0,
            Outlook::Poor => 0.4,
            Outlook::Hopeless => 0.1,
        };
        if self.is_gaining() { by_outlook } else { IDLE_SHARE * by_outlook }
    }

    /// Books a turn. A turn that did next to nothing counts a little, so that others still get theirs.
    pub fn charge(&mut self, work: Work, standing: &Standing) {
        self.clock += work.max(0.01 * SHORTEST_TURN) / self.share(standing);
    }
}

/// The position of the entry whose turn it is, unless none is worth waiting for.
pub fn next(entries: &[Entry], standing: &Standing) -> Option<usize> {
    if !entries.iter().any(|entry| entry.is_worth_waiting_for(standing)) {
        return None;
    }
    let running = (0..entries.len()).filter(|&position| entries[position].state == State::Running);
    running.min_by(|&a, &b| entries[a].clock.total_cmp(&entries[b].clock))
}

/// The work of an entry's next turn. One with a small share has short turns, so that it holds nobody up.
pub fn turn_length(entry: &Entry, work_so_far: Work, standing: &Standing) -> Work {
    (TURN_SHARE * work_so_far * entry.share(standing).min(1.0)).clamp(SHORTEST_TURN, LONGEST_TURN)
}

/// Lets the stalled entries look at a new answer from the one at this position, without credit for their rest.
pub fn wake(entries: &mut [Entry], finder: usize) {
    let now = entries[finder].clock;
    for (position, entry) in entries.iter_mut().enumerate() {
        if entry.state == State::Stalled && position != finder {
            entry.state = State::Running;
            entry.clock = entry.clock.max(now);
        }
    }
}
