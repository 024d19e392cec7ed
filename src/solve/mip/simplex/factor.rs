//! The basis as sparse triangular factors, kept up to date by Forrest and Tomlin's method.
//!
//! An update only appends. The column that enters takes a new slot past the rows, and the slot of the one that leaves
//! is dead from then on, so that its old entries do no harm. That is what lets a trial be taken back.

use super::elimination::Elimination;

/// An index and a value.
pub type Entry = (u32, f64);

/// Smaller results are the noise of cancellation, and would only spread.
pub const TINY: f64 = 1e-14;
const MOST_UPDATES: usize = 100;

/// Sparse vectors, each of which belongs to a slot.
#[derive(Clone, Default)]
pub struct Etas {
    /// The slot, and where its entries start and end.
    pub heads: Vec<[u32; 3]>,
    pub entries: Vec<Entry>,
}

impl Etas {
    fn start(&self) -> u32 {
        self.heads.last().map_or(0, |[.., end]| *end)
    }

    /// Ends a vector whose entries have been pushed. An empty one is left out unless it is needed.
    pub fn close(&mut self, slot: usize, is_needed: bool) {
        if is_needed || self.entries.len() > self.start() as usize {
            self.heads.push([slot as u32, self.start(), self.entries.len() as u32]);
        }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, &[Entry])> {
        self.heads.iter().map(|&[slot, start, end]| (slot as usize, &self.entries[start as usize..end as usize]))
    }

    fn truncate(&mut self, count: usize) {
        self.heads.truncate(count);
        self.entries.truncate(self.start() as usize);
    }

    /// Of going through all the entries.
    fn operations(&self) -> usize {
        4 * self.heads.len() + self.entries.len()
    }
}

/// Substitution: divides each slot's value by its pivot, and takes that many times its entries off the others.
/// Returns the operations that took.
#[inline(always)]
fn substitute<'a>(
    etas: impl Iterator<Item = (usize, &'a [Entry])>,
    pivot: impl Fn(usize) -> f64,
    vector: &mut [f64],
) -> usize {
    let mut operations = 0;
    for (slot, entries) in etas {
        operations += 1;
        if vector[slot].abs() <= TINY {
            vector[slot] = 0.0;
            continue;
        }
        let value = vector[slot] / pivot(slot);
        vector[slot] = value;
        entries.iter().for_each(|&(other, entry)| vector[other as usize] -= entry * value);
        operations += entries.len() + 4;
    }
    operations
}

#[inline(always)]
fn dot(entries: &[Entry], vector: &[f64]) -> f64 {
    entries.iter().map(|&(slot, entry)| entry * vector[slot as usize]).sum()
}

/// Lists the entries that are more than noise. Runs of zeros are skipped, and the rest need no branch.
pub fn gather(vector: &[f64], entries: &mut Vec<Entry>) {
    const RUN: usize = 16;
    entries.clear();
    let mut take = |first: usize, run: &[f64]| {
        let (mut kept, mut count) = ([(0, 0.0); RUN], 0);
        for (index, &value) in (first as u32..).zip(run) {
            kept[count % RUN] = (index, value);
            count += usize::from(value.abs() > TINY);
        }
        let length = entries.len() + count;
        entries.extend(kept);
        entries.truncate(length);
    };
    let (runs, rest) = vector.as_chunks::<RUN>();
    for (at, run) in runs.iter().enumerate() {
        if run.iter().fold(0, |any, value| any | value.to_bits()) != 0 {
            take(at * RUN, run);
        }
    }
    take(runs.len() * RUN, rest);
}

#[derive(Clone, Copy)]
struct Update {
    position: usize,
    /// The slot that died, and its pivot.
    old: (usize, f64),
}

/// Each basic column stands at the position of the row that it was pivoted on, which is its first slot.
#[derive(Clone, Default)]
pub struct Factor {
    /// By column, and the same by row.
    lower: [Etas; 2],
    upper: [Etas; 2],
    /// By slot. Infinite for one that is dead.
    pivots: Vec<f64>,
    /// By position.
    slots: Vec<usize>,
    updates: Vec<Update>,
    /// For each update: the new column of the upper factor, and minus the multiples of rows that make its row.
    spikes: Etas,
    row_sums: Etas,
    /// What making it took.
    pub operations: usize,
}

impl Factor {
    /// Factors these columns together with the unit columns of the rows marked. Returns each column's position, or
    /// `None` where it depends on the others. Unit columns fill the positions that are left.
    pub fn new(columns: &[&[Entry]], has_unit_column: Vec<bool>) -> (Self, Vec<Option<usize>>) {
        let rows = has_unit_column.len();
        let done = Elimination::of(columns, has_unit_column);
        let (lower_by_row, upper_by_row) = (done.by_row(&done.lower, false), done.by_row(&done.upper, true));
        let entries = done.upper.entries.len() + done.lower.entries.len() + columns.len();
        let factor = Self {
            lower: [done.lower, lower_by_row],
            upper: [done.upper, upper_by_row],
            pivots: done.pivots,
            slots: (0..rows).collect(),
            operations: done.operations + 1000 + 15 * rows + 30 * entries,
            ..Self::default()
        };
        (factor, done.positions)
    }

    /// Multiplies by the inverse of the basis, and returns the operations that took. A column that is to enter leaves
    /// its spike for the update.
    pub fn solve(&self, vector: &mut Vec<f64>, spike: Option<&mut Vec<Entry>>) -> usize {
        let mut operations = substitute(self.lower[0].iter(), |_| 1.0, vector) + self.row_sums.operations();
        for ((_, entries), update) in self.row_sums.iter().zip(&self.updates) {
            let value = std::mem::take(&mut vector[update.old.0]) - dot(entries, vector);
            vector.push(value);
        }
        if let Some(spike) = spike {
            gather(vector, spike);
            operations += vector.len();
        }
        operations += substitute(self.spikes.iter().rev(), |slot| self.pivots[slot], vector);
        operations += substitute(self.upper[0].iter().rev(), |slot| self.pivots[slot], vector);
        self.updates.iter().for_each(|update| vector[update.position] = vector[self.slots[update.position]]);
        vector.truncate(self.slots.len());
        operations
    }

    /// Likewise by the transposed inverse. The unit vector of a position that is to leave leaves its row of the upper
    /// factor's inverse for the update.
    pub fn solve_transposed(&self, vector: &mut Vec<f64>, row: Option<&mut Vec<Entry>>) -> usize {
        let rows = self.slots.len();
        vector.resize(self.pivots.len(), 0.0);
        self.updates.iter().for_each(|update| vector[self.slots[update.position]] = vector[update.position]);
        let mut operations = substitute(self.upper[1].iter(), |slot| self.pivots[slot], vector);
        self.updates.iter().for_each(|update| vector[update.position] = 0.0);
        for (slot, entries) in self.spikes.iter() {
            vector[slot] = (vector[slot] - dot(entries, vector)) / self.pivots[slot];
        }
        if let Some(row) = row {
            gather(vector, row);
            operations += vector.len();
        }
        for ((slot, entries), update) in self.row_sums.iter().rev().zip(self.updates.iter().rev()) {
            operations += substitute([(slot, entries)].into_iter(), |_| 1.0, vector);
            vector[update.old.0] = vector[slot];
        }
        vector.truncate(rows);
        operations + self.spikes.operations() + substitute(self.lower[1].iter().rev(), |_| 1.0, vector)
    }

    /// Puts a column at this position, given its entry there in the tableau and what the two solves left.
    pub fn update(&mut self, position: usize, pivot: f64, spike: &[Entry], row: &[Entry]) {
        let (old, new) = (self.slots[position], self.pivots.len());
        let old_pivot = std::mem::replace(&mut self.pivots[old], f64::INFINITY);
        self.spikes.entries.extend(spike.iter().filter(|entry| entry.0 as usize != old));
        self.spikes.close(new, true);
        let others = row.iter().filter(|entry| entry.0 as usize != old);
        self.row_sums.entries.extend(others.map(|&(slot, entry)| (slot, -entry * old_pivot)));
        self.row_sums.close(new, true);
        self.pivots.push(pivot * old_pivot);
        self.slots[position] = new;
        self.updates.push(Update { position, old: (old, old_pivot) });
    }

    pub fn update_count(&self) -> usize {
        self.updates.len()
    }

    /// Whether the updates now cost more than factoring again would, or have had time to gather errors.
    pub fn is_worn(&self) -> bool {
        let entries = self.spikes.entries.len() + self.row_sums.entries.len();
        self.update_count() >= MOST_UPDATES || self.update_count() * entries > 2 * self.operations
    }

    /// Forgets all updates but the first so many.
    pub fn rewind(&mut self, count: usize) {
        for Update { position, old: (slot, pivot) } in self.updates.drain(count..).rev() {
            (self.slots[position], self.pivots[slot]) = (slot, pivot);
        }
        self.pivots.truncate(self.slots.len() + count);
        self.spikes.truncate(count);
        self.row_sums.truncate(count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::Dice;

    const ROWS: usize = 12;

    fn dense(column: &[Entry]) -> Vec<f64> {
        let mut vector = vec![0.0; ROWS];
        column.iter().for_each(|&(row, entry)| vector[row as usize] = entry);
        vector
    }

    fn assert_inverts(factor: &Factor, basis: &[Vec<Entry>]) {
        for (position, column) in basis.iter().enumerate() {
            let (mut solved, mut row) = (dense(column), dense(&[(position as u32, 1.0)]));
            factor.solve(&mut solved, None);
            factor.solve_transposed(&mut row, None);
            for (other, column) in basis.iter().enumerate() {
                assert!((solved[other] - f64::from(other == position)).abs() < 1e-8);
                assert!((dot(column, &row) - f64::from(other == position)).abs() < 1e-8);
            }
        }
    }

    #[test]
    fn updates_and_their_undoing_keep_the_inverse() {
        for mut dice in Dice::streams(0).take(30) {
            let column = |dice: &mut Dice| -> Vec<Entry> {
                (0..ROWS as u32).map(|row| (row, dice.signed_share())).filter(|entry| entry.1.abs() > 0.6).collect()
            };
            let columns: Vec<Vec<Entry>> = (0..8).map(|_| column(&mut dice)).collect();
            let slices: Vec<&[Entry]> = columns.iter().map(Vec::as_slice).collect();
            let (mut factor, positions) = Factor::new(&slices, (0..ROWS).map(|row| row < 4).collect());
            let mut basis: Vec<Vec<Entry>> = (0..ROWS as u32).map(|row| vec![(row, 1.0)]).collect();
            positions
                .into_iter()
                .zip(columns)
                .filter_map(|(at, own)| Some((at?, own)))
                .for_each(|(at, own)| basis[at] = own);
            let mut bases = vec![basis.clone()];
            for _ in 0..40 {
                let (entering, position) = (column(&mut dice), dice.below(ROWS));
                let (mut solved, mut spike, mut row) = (dense(&entering), Vec::new(), Vec::new());
                factor.solve(&mut solved, Some(&mut spike));
                factor.solve_transposed(&mut dense(&[(position as u32, 1.0)]), Some(&mut row));
                if solved[position].abs() > 0.3 {
                    factor.update(position, solved[position], &spike, &row);
                    basis[position] = entering;
                    bases.push(basis.clone());
                }
                assert_inverts(&factor, &basis);
            }
            factor.rewind(bases.len() / 2);
            assert_inverts(&factor, &bases[bases.len() / 2]);
        }
    }
}
