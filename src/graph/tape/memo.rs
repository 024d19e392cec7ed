//! Remembering functions of one whole number, in a cache that fills as keys turn up.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::kernel::Kernel;
use super::registers::{Register, Sources, whole_bits};
use super::routine::{Routine, Workspace};
use super::{LANES, Lanes};
use crate::graph::Range;

/// The work of recalling one lane, in additions.
pub const COST: usize = 4;
const WIDEST_WINDOW: usize = 1 << 17;
/// No operation makes the NaN of all ones.
const VACANT: u64 = u64::MAX;

/// Some functions of the same key, which is the routine's only input.
pub struct Memo {
    routine: Routine,
    columns: usize,
    /// The keys from this one on that have a place of their own. As many others are remembered.
    first_key: f64,
    window: usize,
    /// The window of each column. Threads share it, and any that fills a place writes the same bits.
    near: Vec<AtomicU64>,
    most_rows: usize,
}

impl Memo {
    /// Puts the window over the keys nearest to 0, which are the likeliest.
    pub fn new(routine: Routine, columns: usize, keys: Range, most_rows: usize) -> Self {
        let window = keys.count().min(most_rows.min(WIDEST_WINDOW) as f64).max(1.0);
        let first_key = (-window / 2.0).ceil().min(keys.high - window + 1.0).max(keys.low);
        let near = (0..window as usize * columns).map(|_| AtomicU64::new(VACANT)).collect();
        Self { routine, columns, first_key, window: window as usize, near, most_rows }
    }
}

/// One thread's store for a memo.
pub struct Cache {
    memo: Arc<Memo>,
    workspace: Workspace,
    /// By the bits of a key outside the window, and column.
    far: FxHashMap<(u64, usize), u64>,
}

impl Cache {
    pub fn new(memo: Arc<Memo>) -> Self {
        Self { workspace: memo.routine.workspace(), far: FxHashMap::default(), memo }
    }

    /// Finds or works out the entries that are vacant.
    #[cold]
    fn complete(&mut self, column: usize, keys: &Lanes, entries: &mut [u64; LANES]) {
        let (memo, mut lanes, mut wanted) = (&*self.memo, [0; LANES], 0);
        for (lane, entry) in entries.iter_mut().enumerate().filter(|(_, entry)| **entry == VACANT) {
            match self.far.get(&(keys[lane].to_bits(), column)) {
                Some(&found) => *entry = found,
                None => (lanes[wanted], wanted) = (lane, wanted + 1),
            }
        }
        if wanted == 0 {
            return;
        }
        let inputs = [Register(lanes.map(|lane| keys[lane]))];
        memo.routine.run(&mut self.workspace, Sources { wanted, ..Sources::of(&inputs) });
        if self.far.len() > memo.most_rows * memo.columns / 4 {
            self.far.clear();
        }
        for (at, &lane) in lanes[..wanted].iter().enumerate() {
            let entry = |column: usize| self.workspace.output(column)[at].to_bits();
            entries[lane] = entry(column);
            for (column, window) in memo.near.chunks_exact(memo.window).enumerate() {
                match window.get(place(keys[lane], memo.first_key)) {
                    Some(near) => near.store(entry(column), Relaxed),
                    None => drop(self.far.insert((keys[lane].to_bits(), column), entry(column))),
                }
            }
        }
    }
}

/// A key's place in a window, which is past its end for a key outside it, or for an error.
#[inline(always)]
fn place(key: f64, first_key: f64) -> usize {
    usize::try_from(whole_bits(key - first_key)).unwrap_or(usize::MAX)
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn recall(memo: usize, column: usize) -> Kernel {
    Kernel::new(move |bank, places| {
        let cache = &mut bank.caches[memo];
        let Memo { first_key, window, .. } = *cache.memo;
        let (near, keys) = (&cache.memo.near[column * window..][..window], &bank.wide[places[1] as usize].0);
        let mut entries = Register([0; LANES]);
        for (entry, &key) in entries.0.iter_mut().zip(keys) {
            *entry = place(key, first_key) as u64;
        }
        for chunk in std::hint::black_box(&mut entries.0).as_chunks_mut::<8>().0 {
            for entry in chunk {
                *entry = near.get(*entry as usize).map_or(VACANT, |near| near.load(Relaxed));
            }
        }
        if entries.0.iter().fold(false, |any, &entry| any | (entry == VACANT)) {
            cache.complete(column, keys, &mut entries.0);
        }
        for (result, entry) in bank.wide[places[0] as usize].0.iter_mut().zip(&entries.0) {
            *result = f64::from_bits(*entry);
        }
    })
}
