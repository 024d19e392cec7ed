//! Remembering functions of one whole number, in a cache that fills as keys turn up.

use std::sync::Arc;

use multiversion::multiversion;

use super::kernel::Kernel;
use super::program::{Program, Workspace};
use super::registers::{Sources, whole_bits};
use super::{LANES, Lanes};

/// The work of recalling one lane, in additions.
pub const COST: usize = 8;
/// The bits of a NaN that no operation makes.
const VACANT: u64 = u64::MAX;
const FIRST_ROWS: usize = 64;

/// Some functions of the same key, which is the program's only input.
pub struct Memo {
    pub program: Program,
    pub columns: usize,
    pub most_rows: usize,
}

/// One thread's store for a memo. A key has one row that it can be in, where it displaces any other.
pub struct Cache {
    memo: Arc<Memo>,
    workspace: Workspace,
    /// A power of two.
    rows: usize,
    /// Column after column: the bits of a key, and its value.
    entries: Vec<(u64, f64)>,
    displaced: usize,
}

/// Close keys have close rows, and round keys do not crowd into a few.
#[inline(always)]
fn row_of(key: f64, rows: usize) -> usize {
    let bits = whole_bits(key);
    bits.wrapping_add(bits >> 10) as usize & rows.wrapping_sub(1)
}

impl Cache {
    pub fn new(memo: Arc<Memo>) -> Self {
        let entries = vec![(VACANT, 0.0); FIRST_ROWS * memo.columns];
        Self { workspace: memo.program.workspace(), rows: FIRST_ROWS, entries, displaced: 0, memo }
    }

    /// Works out the lanes whose keys are not in the cache.
    #[cold]
    fn fill(&mut self, column: usize, keys: &Lanes, results: &mut Lanes) {
        let (mut lanes, mut wanted) = ([0; LANES], 0);
        for (lane, key) in keys.iter().enumerate() {
            lanes[wanted] = lane;
            wanted += usize::from(self.entries[row_of(*key, self.rows)].0 != key.to_bits());
        }
        let inputs = [lanes.map(|lane| keys[lane])];
        self.memo.program.run(&mut self.workspace, Sources { wanted, ..Sources::of(&inputs) });
        for (at, &lane) in lanes[..wanted].iter().enumerate() {
            results[lane] = self.workspace.output(column)[at];
            let row = row_of(keys[lane], self.rows);
            self.displaced += usize::from(self.entries[row].0 != VACANT);
            for (column, entries) in self.entries.chunks_exact_mut(self.rows).enumerate() {
                entries[row] = (keys[lane].to_bits(), self.workspace.output(column)[at]);
            }
        }
        if self.displaced > self.rows / 8 && self.rows * 2 <= self.memo.most_rows {
            self.grow();
        }
    }

    fn grow(&mut self) {
        let rows = self.rows * 2;
        let mut entries = vec![(VACANT, 0.0); rows * self.memo.columns];
        for (old, new) in self.entries.chunks_exact(self.rows).zip(entries.chunks_exact_mut(rows)) {
            for &entry in old.iter().filter(|entry| entry.0 != VACANT) {
                new[row_of(f64::from_bits(entry.0), rows)] = entry;
            }
        }
        (self.rows, self.entries, self.displaced) = (rows, entries, 0);
    }
}

#[multiversion(targets("x86_64+avx2"))]
pub fn recall(memo: usize, column: usize) -> Kernel {
    Kernel::new(move |frame, places| {
        let cache = &mut frame.caches[memo];
        let Some(last) = cache.rows.checked_sub(1) else { return };
        let entries = &cache.entries[column * cache.rows..][..=last];
        let keys = frame.wide[places[1] as usize].0;
        let results = &mut frame.wide[places[0] as usize].0;
        let mut rows = [0; LANES];
        for (row, &key) in rows.iter_mut().zip(&keys) {
            *row = row_of(key, entries.len());
        }
        let mut differences = 0;
        for ((result, key), row) in results.iter_mut().zip(&keys).zip(rows) {
            let (found, value) = entries[row & last];
            differences |= found ^ key.to_bits();
            *result = value;
        }
        if differences != 0 {
            cache.fill(column, &keys, results);
        }
    })
}
