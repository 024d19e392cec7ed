//! What limits and watches a solve.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::Work;
use crate::clock::{Deadline, LONGEST_LIMIT};
use crate::options::Solver;

static NEVER: AtomicBool = AtomicBool::new(false);
/// Enough to turn what has been found into an answer.
const GRACE: Duration = Duration::from_millis(500);

/// How a solve is going.
#[derive(Debug, Clone, Copy)]
pub struct Progress {
    /// The least objective of a feasible point so far.
    pub best: Option<f64>,
    /// No feasible point has a lower objective.
    pub bound: f64,
    pub evaluations: u64,
}

#[derive(Clone, Copy)]
pub struct Control<'a> {
    pub seed: u64,
    pub deadline: Deadline,
    /// The time allowed in all, by which to judge what is worth starting.
    pub time_limit: Duration,
    /// A limit that, unlike the deadline, falls at the same point on every run.
    pub work_limit: Work,
    /// One more source of answers.
    pub solver: Option<Solver>,
    pub interrupted: &'a AtomicBool,
    /// Whether another thread has made this work needless.
    pub is_overtaken: &'a (dyn Fn() -> bool + Sync),
    pub on_progress: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Control<'a> {
    /// Starts the clock.
    pub fn new(seed: u64, time_limit: Duration, interrupted: &'a AtomicBool) -> Self {
        let time_limit = time_limit.min(LONGEST_LIMIT);
        let deadline = Deadline::after(time_limit);
        Self {
            seed,
            deadline,
            time_limit,
            work_limit: Work::INFINITY,
            solver: None,
            interrupted,
            is_overtaken: &|| false,
            on_progress: &|_| {},
        }
    }

    /// The same control for a last step that is worth a moment even when time is up.
    pub fn with_grace(&self) -> Self {
        Self {
            deadline: Deadline::after(self.time_left().max(GRACE)),
            interrupted: &NEVER,
            on_progress: &|_| {},
            ..*self
        }
    }

    /// Likewise, but unchanged while there is time.
    pub fn with_grace_if_late(&self) -> Self {
        if self.time_left() < GRACE { self.with_grace() } else { *self }
    }

    /// A control that nobody watches or interrupts.
    #[cfg(any(test, feature = "internals"))]
    pub fn unattended(seed: u64, time_limit: Duration) -> Control<'static> {
        Control::new(seed, time_limit, &NEVER)
    }

    pub fn time_left(&self) -> Duration {
        if (self.is_overtaken)() { Duration::ZERO } else { self.deadline.time_left_unless(self.interrupted) }
    }

    /// The work that the limits leave room for, from the start.
    pub fn work_allowed(&self) -> Work {
        self.work_limit.min(self.time_limit.as_nanos() as f64)
    }

    pub fn must_stop(&self) -> bool {
        self.time_left().is_zero()
    }

    /// The same control for a side task: at most this long from now, and unwatched.
    pub fn within(&self, time: Duration) -> Self {
        Self { deadline: Deadline::after(time.min(self.time_left())), on_progress: &|_| {}, ..*self }
    }
}
