//! What limits and watches a solve.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// How a solve is going.
#[derive(Debug, Clone, Copy)]
pub struct Progress {
    /// The least objective of a feasible point so far.
    pub best: Option<f64>,
    pub evaluations: u64,
}

#[derive(Clone, Copy)]
pub struct Control<'a> {
    pub seed: u64,
    pub deadline: Instant,
    pub interrupted: &'a AtomicBool,
    pub on_progress: &'a (dyn Fn(Progress) + Sync),
}

impl Control<'_> {
    /// A control that nobody watches or interrupts.
    #[cfg(any(test, feature = "internals"))]
    pub fn unattended(seed: u64, time_limit: Duration) -> Control<'static> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Control { seed, deadline: Instant::now() + time_limit, interrupted: &NEVER, on_progress: &|_| {} }
    }

    pub fn time_left(&self) -> Duration {
        if self.interrupted.load(Ordering::Relaxed) {
            return Duration::ZERO;
        }
        self.deadline.saturating_duration_since(Instant::now())
    }

    pub fn must_stop(&self) -> bool {
        self.time_left().is_zero()
    }

    /// The same control for a side task: at most this long from now, and unwatched.
    pub fn within(&self, time: Duration) -> Self {
        Self { deadline: Instant::now() + time.min(self.time_left()), on_progress: &|_| {}, ..*self }
    }
}
