//! Runs jobs side by side, and hands over their results in the jobs' order.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use sheetsolve::Options;

use super::job::{Done, Job};
use super::progress::ProgressLine;

/// Deeply nested formulas need more than a thread's default.
const STACK_BYTES: usize = 16 << 20;
const TICK: Duration = Duration::from_millis(200);

pub enum Event {
    Done(Box<Done>),
    /// Nothing has finished for a moment.
    Tick,
}

/// After an interrupt no further job starts.
pub fn run(
    jobs: &[Job],
    options: &Options,
    progress: &ProgressLine,
    perform: fn(&Job, &Options) -> Done,
    mut take: impl FnMut(Event),
) -> Result<()> {
    let threads = options.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
    let workers = threads.min(jobs.len()).max(1);
    let next = AtomicUsize::new(0);
    let work = |results: mpsc::Sender<_>| {
        let mut options = options.clone();
        options.threads = Some(threads / workers);
        while !options.interrupt.load(Ordering::Relaxed) {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(index) else { break };
            options.on_progress = progress.begin(&job.input);
            let done = Box::new(perform(job, &options));
            progress.advance();
            if results.send((index, done)).is_err() {
                break;
            }
        }
    };
    let _shown = progress.show(jobs.len());
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, workers) {
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || work(sender));
            worker.context("A thread cannot be started; try a lower --threads")?;
        }
        let (mut early, mut due) = (HashMap::new(), 0);
        loop {
            match results.recv_timeout(TICK) {
                Ok((index, done)) => drop(early.insert(index, done)),
                Err(RecvTimeoutError::Timeout) => take(Event::Tick),
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            while let Some(done) = early.remove(&due) {
                take(Event::Done(done));
                due += 1;
            }
        }
    })
}
