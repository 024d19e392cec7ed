//! Sharing a round's work among the threads, so that they finish together however uneven the islands' tasks are.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::island::Island;
use crate::graph::tape::{Machine, Tape};

/// A task is done in shifts, each by whichever thread is free. They shrink with what is left, to this part of the task.
const SHORTEST_SHIFT: u64 = 64;

#[derive(Default)]
pub struct WorkQueue {
    /// Those not in use. They hold only caches, so it does not matter which an island gets.
    machines: Mutex<Vec<Machine>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl WorkQueue {
    /// Gives each island so many batches, and says how many were scored. A shift that scores none ends its task.
    pub fn run<'a>(
        &self,
        tape: &Tape,
        tasks: impl Iterator<Item = (&'a mut Island, u64)>,
        shift: impl Fn(&mut Island, &mut Machine, u64) -> u64 + Sync,
    ) -> u64 {
        let queue: VecDeque<_> =
            tasks.map(|(island, batches)| (island, batches, batches.div_ceil(SHORTEST_SHIFT))).collect();
        let (workers, queue) = (queue.len().min(rayon::current_num_threads()), Mutex::new(queue));
        let next = || locked(&queue).pop_front();
        let work = |_| {
            let (mut machine, mut total) = (locked(&self.machines).pop(), 0);
            while let Some((island, left, least)) = next() {
                let length = (left / 4).max(least).min(left);
                let scored = shift(island, machine.get_or_insert_with(|| tape.machine()), length);
                total += scored;
                if (1..left).contains(&scored) {
                    locked(&queue).push_back((island, left - scored, least));
                }
            }
            locked(&self.machines).extend(machine);
            total
        };
        (0..workers).into_par_iter().with_max_len(1).map(work).sum()
    }
}
