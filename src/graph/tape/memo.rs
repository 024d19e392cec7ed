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
    /// Each column's window, between two places that stay vacant. Any thread that fills a place writes the same bits.
    near: Vec<AtomicU64>,
    most_rows: usize,
}

impl Memo {
    /// Puts the window over the keys nearest to 0, which are the likeliest.
    pub fn new(routine: Routine, columns: usize, keys: Range, most_rows: usize) -> Self {
        let window = keys.count().min(most_rows.min(WIDEST_WINDOW) as f64).max(1.0);
        let first_key = (-window / 2.0).ceil().min(keys.high - window + 1.0).max(keys.low);
        let near = (0..(window as usize + 2) * columns).map(|_| AtomicU64::new(VACANT)).collect();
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
    fn complete(&mut self, column: usize, keys: &Lanes, results: &mut Lanes) {
        let (memo, mut lanes, mut wanted) = (&*self.memo, [0; LANES], 0);
        for (lane, result) in results.iter_mut().enumerate().filter(|(_, result)| result.to_bits() == VACANT) {
            match self.far.get(&(keys[lane].to_bits(), column)) {
                Some(&found) => *result = f64::from_bits(found),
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
            results[lane] = f64::from_bits(entry(column));
            let position = place(keys[lane], memo.first_key, memo.window) as usize;
            for (column, near) in memo.near.chunks_exact(memo.window + 2).enumerate() {
                if (1..=memo.window).contains(&position) {
                    near[position].store(entry(column), Relaxed);
                } else {
                    self.far.insert((keys[lane].to_bits(), column), entry(column));
                }
            }
        }
    }
}

/// A key's place in a column, which is at one of its vacant ends for a key outside the window, or for an error.
#[inline(always)]
fn place(key: f64, first_key: f64, window: usize) -> u64 {
    let (place, last) = (key - (first_key - 1.0), (window + 1) as f64);
    let place = if place > 0.0 { place } else { 0.0 };
    whole_bits(if place < last { place } else { last })
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn recall(memo: usize, column: usize) -> Kernel {
    Kernel::new(move |bank, places| {
        let cache = &mut bank.caches[memo];
        let Memo { first_key, window, .. } = *cache.memo;
        let near = &cache.memo.near[column * (window + 2)..][..window + 2];
        // The results may overwrite the keys.
        let (mut keys, mut positions) = (Register([0.0; LANES]), Register([0; LANES]));
        for (lane, &key) in bank.wide[places[1] as usize].iter().enumerate() {
            (keys[lane], positions[lane]) = (key, place(key, first_key, window));
        }
        let results = &mut bank.wide[places[0] as usize].0;
        // Hidden from the compiler, which would mix the three loops and vectorise none.
        let positions = std::hint::black_box(&positions.0);
        for (results, positions) in results.as_chunks_mut::<8>().0.iter_mut().zip(positions.as_chunks::<8>().0) {
            for (result, &position) in results.iter_mut().zip(positions) {
                *result = f64::from_bits(near[position as usize].load(Relaxed));
            }
        }
        // Adding 1 clears the top bit of all ones, and of nothing else.
        let cleared = |result: &f64| result.to_bits() & !result.to_bits().wrapping_add(1);
        if std::hint::black_box(&*results).iter().fold(0, |any, result| any | cleared(result)) >> 63 == 1 {
            cache.complete(column, &keys, results);
        }
    })
}
