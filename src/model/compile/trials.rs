//! How many trials of a long simulation fit in the time limit. Counted in work, so that every machine takes the same.

use std::time::Duration;

use crate::graph::{Graph, Op};

/// Fewer than this say nothing of a distribution.
const FEWEST_TRIALS: u32 = 10;
/// One random operation in one trial: for a batch of candidates on the tape, and for one point on the graph.
const BATCH_NANOSECONDS: f64 = 10.0;
const POINT_NANOSECONDS: f64 = 4.0;
/// A search needs about this many batches to get anywhere.
const FEWEST_BATCHES: f64 = 100.0;
/// The share of the time limit that measuring an answer once may take.
const MEASURING_SHARE: f64 = 0.03;
/// Under any limit, trials are fitted as if to this much time.
const SHORTEST_LIMIT: Duration = Duration::from_secs(3);
/// The search keeps each operation's value in each trial, at worst.
const MOST_KEPT_VALUES: f64 = 1e8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Trials {
    /// For scoring candidates.
    pub search: u32,
    /// For measuring the answer.
    pub fresh: u32,
}

impl Trials {
    pub fn fitted(graph: &Graph, wanted: u32, time_limit: Duration) -> Self {
        let is_random = graph.dependents(|op| matches!(op, Op::Random(_)));
        let operations = is_random.into_iter().filter(|&is_random| is_random).count() as f64;
        let nanoseconds = time_limit.max(SHORTEST_LIMIT).as_nanos() as f64;
        let fit = |values: f64| ((values / operations) as u32).max(FEWEST_TRIALS).min(wanted);
        let search = fit((nanoseconds / (FEWEST_BATCHES * BATCH_NANOSECONDS)).min(MOST_KEPT_VALUES));
        Self { search, fresh: fit(nanoseconds * MEASURING_SHARE / POINT_NANOSECONDS).max(search) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dice(count: u32) -> Graph {
        let mut graph = Graph::default();
        let draws: Vec<_> = (0..count).map(|slot| graph.random(slot)).collect();
        graph.sum(draws);
        graph
    }

    #[test]
    fn only_long_simulations_lose_trials() {
        let fitted = |count, seconds| Trials::fitted(&dice(count), 1000, Duration::from_secs(seconds));
        assert_eq!(fitted(0, 0), Trials { search: 1000, fresh: 1000 });
        assert_eq!(fitted(1000, 0), Trials { search: 1000, fresh: 1000 });
        assert_eq!(fitted(30_000, 3), Trials { search: 50, fresh: 375 });
        assert_eq!(fitted(30_000, 60), Trials { search: 1000, fresh: 1000 });
    }
}
