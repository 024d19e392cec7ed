//! Gaussian elimination of a sparse basis, in an order that fills in little.

use super::factor::{Entry, Etas, TINY};

const LEAST_PIVOT: f64 = 1e-10;
/// A pivot is at least this share of its column's largest entry.
const THRESHOLD: f64 = 0.1;

pub struct Elimination<'a> {
    columns: &'a [&'a [Entry]],
    /// By column, without their diagonals. That of the lower one is all ones.
    pub lower: Etas,
    pub upper: Etas,
    /// By row.
    pub pivots: Vec<f64>,
    is_pivoted: Vec<bool>,
    /// The rows in the order of their pivots.
    order: Vec<usize>,
    /// By column.
    pub positions: Vec<Option<usize>>,
    pub operations: usize,
}

impl<'a> Elimination<'a> {
    pub fn of(columns: &'a [&'a [Entry]], has_unit_column: Vec<bool>) -> Self {
        let rows = has_unit_column.len();
        let mut elimination = Self {
            columns,
            lower: Etas::default(),
            upper: Etas::default(),
            pivots: vec![1.0; rows],
            order: (0..rows).filter(|&row| has_unit_column[row]).collect(),
            is_pivoted: has_unit_column,
            positions: vec![None; columns.len()],
            operations: 0,
        };
        let (column_counts, row_counts) = elimination.singletons();
        elimination.nucleus(&column_counts, row_counts);
        elimination.order.extend((0..rows).filter(|&row| !elimination.is_pivoted[row]));
        elimination
    }

    /// One of its factors, row by row.
    pub fn by_row(&self, factor: &Etas, has_pivots: bool) -> Etas {
        let entries = factor.heads.iter().flat_map(|&[slot, start, end]| {
            factor.entries[start as usize..end as usize].iter().map(move |&(row, entry)| (row, (slot, entry)))
        });
        let (transposed, mut rows) = (Transposed::new(self.pivots.len(), entries), Etas::default());
        for &row in &self.order {
            rows.entries.extend(transposed.row(row));
            rows.close(row, has_pivots && self.pivots[row] != 1.0);
        }
        rows
    }

    fn pivot(&mut self, column: usize, entries: &[Entry], row: usize, pivot: f64) {
        for &(other, entry) in entries.iter().filter(|entry| entry.0 as usize != row) {
            if self.is_pivoted[other as usize] {
                self.upper.entries.push((other, entry));
            } else {
                self.lower.entries.push((other, entry / pivot));
            }
        }
        self.upper.close(row, pivot != 1.0);
        self.lower.close(row, false);
        self.is_pivoted[row] = true;
        self.pivots[row] = pivot;
        self.order.push(row);
        self.positions[column] = Some(row);
    }

    fn open_entries(&self, column: usize) -> impl Iterator<Item = Entry> {
        self.columns[column].iter().copied().filter(|entry| !self.is_pivoted[entry.0 as usize])
    }

    /// Pivots on columns, then rows, with one open entry, which fill nothing in. Returns each row's open entries.
    fn singletons(&mut self) -> (Vec<usize>, Vec<u32>) {
        let columns = self.columns;
        let rows = self.is_pivoted.len();
        let by_row = Transposed::new(
            rows,
            (0..columns.len()).flat_map(|c| columns[c].iter().map(move |e| (e.0, (c as u32, e.1)))),
        );
        let mut counts: Vec<usize> = (0..columns.len()).map(|column| self.open_entries(column).count()).collect();
        let mut ready: Vec<usize> = (0..columns.len()).filter(|&column| counts[column] == 1).collect();
        while let Some(column) = ready.pop() {
            let Some((row, pivot)) = self.open_entries(column).find(|entry| entry.1.abs() > LEAST_PIVOT) else {
                continue;
            };
            self.pivot(column, columns[column], row as usize, pivot);
            for &(other, _) in by_row.row(row as usize) {
                counts[other as usize] -= 1;
                if counts[other as usize] == 1 && self.positions[other as usize].is_none() {
                    ready.push(other as usize);
                }
            }
        }
        let open_in =
            |this: &Self, row: usize| by_row.row(row).iter().filter(|e| this.positions[e.0 as usize].is_none()).count();
        let mut row_counts: Vec<u32> =
            (0..rows).map(|row| if self.is_pivoted[row] { 0 } else { open_in(self, row) as u32 }).collect();
        let mut ready: Vec<usize> = (0..rows).filter(|&row| row_counts[row] == 1).collect();
        while let Some(row) = ready.pop() {
            let open = by_row.row(row).iter().find(|entry| self.positions[entry.0 as usize].is_none());
            let Some(&(column, pivot)) = open.filter(|entry| entry.1.abs() > LEAST_PIVOT) else { continue };
            self.pivot(column as usize, columns[column as usize], row, pivot);
            for (other, _) in self.open_entries(column as usize) {
                row_counts[other as usize] -= 1;
                if row_counts[other as usize] == 1 {
                    ready.push(other as usize);
                }
            }
        }
        (counts, row_counts)
    }

    /// Eliminates the remaining columns, the shortest first, each on the shortest row that is stable.
    fn nucleus(&mut self, column_counts: &[usize], mut row_counts: Vec<u32>) {
        let mut remaining: Vec<usize> = (0..self.columns.len()).filter(|&c| self.positions[c].is_none()).collect();
        remaining.sort_by_key(|&column| column_counts[column]);
        let first_eta = self.lower.heads.len();
        let mut dense = vec![0.0; self.is_pivoted.len()];
        let mut entries: Vec<Entry> = Vec::new();
        for column in remaining {
            entries.clear();
            entries.extend(self.columns[column]);
            entries.iter().for_each(|&(row, entry)| dense[row as usize] = entry);
            for &[slot, start, end] in &self.lower.heads[first_eta..] {
                let value = dense[slot as usize];
                if value.abs() > TINY {
                    for &(row, entry) in &self.lower.entries[start as usize..end as usize] {
                        if dense[row as usize] == 0.0 {
                            entries.push((row, 0.0));
                        }
                        dense[row as usize] -= entry * value;
                    }
                    self.operations += 2 * (end - start) as usize;
                }
            }
            self.operations += self.lower.heads.len() - first_eta;
            // A row that is listed twice reads 0 the second time.
            entries.iter_mut().for_each(|entry| entry.1 = std::mem::take(&mut dense[entry.0 as usize]));
            entries.retain(|entry| entry.1.abs() > TINY);
            for &(row, _) in self.columns[column] {
                row_counts[row as usize] = row_counts[row as usize].saturating_sub(1);
            }
            let open = || entries.iter().filter(|entry| !self.is_pivoted[entry.0 as usize]);
            let least = open().fold(LEAST_PIVOT, |least, entry| least.max(THRESHOLD * entry.1.abs()));
            let stable = open().filter(|entry| entry.1.abs() >= least);
            let best = stable.min_by(|a, b| {
                row_counts[a.0 as usize].cmp(&row_counts[b.0 as usize]).then(b.1.abs().total_cmp(&a.1.abs()))
            });
            if let Some(&(row, pivot)) = best {
                self.pivot(column, &entries, row as usize, pivot);
            }
        }
    }
}

/// Entries sorted into rows.
struct Transposed {
    starts: Vec<usize>,
    entries: Vec<Entry>,
}

impl Transposed {
    fn new(rows: usize, entries: impl Iterator<Item = (u32, Entry)> + Clone) -> Self {
        let mut starts = vec![0; rows + 2];
        entries.clone().for_each(|(row, _)| starts[row as usize + 2] += 1);
        (2..starts.len()).for_each(|row| starts[row] += starts[row - 1]);
        let mut sorted = vec![(0, 0.0); starts[rows + 1]];
        entries.for_each(|(row, entry)| {
            sorted[starts[row as usize + 1]] = entry;
            starts[row as usize + 1] += 1;
        });
        Self { starts, entries: sorted }
    }

    fn row(&self, row: usize) -> &[Entry] {
        &self.entries[self.starts[row]..self.starts[row + 1]]
    }
}
