//! The time limit and Ctrl-C, as the work around a solve sees them: reading, compiling and refreshing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::options::Options;

/// A step that is begun late still gets this long, so that small workbooks give an answer under any limit.
pub const GRACE: Duration = Duration::from_millis(600);
/// As good as for ever, and cannot overflow an instant.
const LONGEST_LIMIT: Duration = Duration::from_secs(365 * 24 * 3600);

/// Copies share what they know of having cut a step short.
#[derive(Debug, Clone)]
pub struct Clock {
    limit: Duration,
    deadline: Instant,
    interrupt: Arc<AtomicBool>,
    step_began: Instant,
    has_cut: Arc<AtomicBool>,
}

impl Clock {
    /// Runs out after the time limit.
    pub fn start(options: &Options) -> Self {
        let now = Instant::now();
        Self {
            limit: options.time_limit,
            deadline: now + options.time_limit.min(LONGEST_LIMIT),
            interrupt: options.interrupt.clone(),
            step_began: now,
            has_cut: Arc::default(),
        }
    }

    /// The same deadline, for a step that begins now.
    pub fn next_step(&self) -> Self {
        Self { step_began: Instant::now(), has_cut: Arc::default(), ..self.clone() }
    }

    /// As if it had been started with another limit, for a step that begins now.
    pub fn with_limit(&self, limit: Duration) -> Self {
        let deadline = self.deadline - self.limit.min(LONGEST_LIMIT) + limit.min(LONGEST_LIMIT);
        Self { limit, deadline, ..self.next_step() }
    }

    /// Runs out after half of the time that is left.
    pub fn halved(&self) -> Self {
        Self { deadline: Instant::now() + self.time_left() / 2, ..self.next_step() }
    }

    pub fn limit(&self) -> Duration {
        self.limit
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    pub fn time_left(&self) -> Duration {
        if self.is_interrupted() { Duration::ZERO } else { self.deadline.saturating_duration_since(Instant::now()) }
    }

    pub fn is_up(&self) -> bool {
        self.time_left().is_zero()
    }

    /// Whether the step under way must be given up. Once it has said so, it always does.
    pub fn cuts(&self) -> bool {
        if self.is_up() && self.step_began.elapsed() > GRACE {
            self.has_cut.store(true, Ordering::Relaxed);
        }
        self.has_cut()
    }

    pub fn has_cut(&self) -> bool {
        self.has_cut.load(Ordering::Relaxed)
    }

    /// What stopped the work, to begin a sentence with.
    pub fn cause(&self) -> &'static str {
        if self.is_interrupted() { "The run was interrupted" } else { "The time limit ran out" }
    }
}
