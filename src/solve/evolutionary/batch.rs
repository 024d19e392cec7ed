//! A candidate in each lane, changed in place, with a log from which changes are taken back.

use super::dice::Dice;
use super::space::Space;
use crate::graph::tape::{LANES, Lanes};
use crate::solve::Variable;

#[derive(Clone, Copy)]
pub struct Change {
    pub index: u32,
    pub lane: u32,
    pub old: f64,
}

pub struct Batch {
    /// The variables, then the sum of each linear row.
    pub values: Vec<Lanes>,
    pub changes: Vec<Change>,
    /// For each variable, the last draft that changed it.
    stamps: Vec<u64>,
    drafts: u64,
}

/// [`Variable::nearest`] without a call into the maths library, for a value that is a number.
#[inline(always)]
pub fn nearest(variable: &Variable, value: f64) -> f64 {
    const SHIFT: f64 = (3u64 << 51) as f64;
    let value = if variable.whole { value + SHIFT - SHIFT } else { value };
    let value = if value > variable.low { value } else { variable.low };
    if value < variable.high { value } else { variable.high }
}

impl Batch {
    pub fn new(space: &Space) -> Self {
        let values = vec![[0.0; LANES]; space.variables.len() + space.rows.rows.len()];
        Self { values, changes: Vec::new(), stamps: vec![0; space.variables.len()], drafts: 0 }
    }

    /// Puts this point in every lane.
    pub fn fill(&mut self, space: &Space, point: &[f64]) {
        self.values.iter_mut().zip(point).for_each(|(lanes, &value)| lanes.fill(value));
        self.refresh_sums(space);
    }

    /// Clears the rounding error that the rows' sums gather.
    pub fn refresh_sums(&mut self, space: &Space) {
        let (variables, sums) = self.values.split_at_mut(space.variables.len());
        for (row, sums) in space.rows.rows.iter().zip(sums) {
            sums.fill(row.constant);
            for &(variable, coefficient) in &row.terms {
                sums.iter_mut().zip(&variables[variable]).for_each(|(sum, value)| *sum += coefficient * value);
            }
        }
    }

    pub fn point(&self, space: &Space, lane: usize) -> Vec<f64> {
        self.values[..space.variables.len()].iter().map(|lanes| lanes[lane] + 0.0).collect()
    }

    pub fn copy_lane(&mut self, from: usize, to: usize) {
        self.values.iter_mut().for_each(|lanes| lanes[to] = lanes[from]);
    }

    /// Takes back the logged changes in all lanes but those kept, and empties the log.
    pub fn settle(&mut self, kept: &[bool; LANES]) {
        for change in self.changes.drain(..).rev() {
            let lane = change.lane as usize % LANES;
            let value = &mut self.values[change.index as usize][lane];
            *value = f64::from_bits(std::hint::select_unpredictable(kept[lane], value.to_bits(), change.old.to_bits()));
        }
    }

    /// Makes the logged changes in every lane, and empties the log.
    pub fn broadcast(&mut self) {
        for change in self.changes.drain(..) {
            let lanes = &mut self.values[change.index as usize];
            *lanes = [lanes[change.lane as usize]; LANES];
        }
    }

    #[inline(always)]
    pub fn draft<'a>(&'a mut self, lane: usize, space: &'a Space, dice: &'a mut Dice) -> Draft<'a> {
        self.drafts += 1;
        Draft { first_change: self.changes.len(), batch: self, lane, space, dice }
    }
}

/// One lane while it is being changed.
pub struct Draft<'a> {
    pub batch: &'a mut Batch,
    pub space: &'a Space,
    pub dice: &'a mut Dice,
    /// Where this draft begins in the log.
    pub first_change: usize,
    lane: usize,
}

impl Draft<'_> {
    #[inline(always)]
    pub fn get(&self, variable: usize) -> f64 {
        self.batch.values[variable][self.lane % LANES]
    }

    #[inline(always)]
    pub fn sum(&self, row: usize) -> f64 {
        self.get(self.space.variables.len() + row)
    }

    /// The value must be in the variable's domain by the time the batch is scored.
    #[inline(always)]
    pub fn set(&mut self, variable: usize, value: f64) {
        let step = value - self.get(variable);
        if step != 0.0 {
            self.write(variable, value);
            self.batch.stamps[variable] = self.batch.drafts;
            for &(row, coefficient) in &self.space.rows.columns[variable] {
                self.write(self.space.variables.len() + row, self.sum(row) + coefficient * step);
            }
        }
    }

    #[inline(always)]
    pub fn set_near(&mut self, variable: usize, value: f64) {
        self.set(variable, nearest(&self.space.variables[variable], value));
    }

    #[inline(always)]
    fn write(&mut self, index: usize, value: f64) {
        let old = std::mem::replace(&mut self.batch.values[index][self.lane % LANES], value);
        self.batch.changes.push(Change { index: index as u32, lane: self.lane as u32, old });
    }

    #[inline(always)]
    pub fn has_changed(&self, variable: usize) -> bool {
        self.batch.stamps[variable] == self.batch.drafts
    }

    /// Lets a repair move what has changed so far as readily as anything else.
    pub fn forget_changes(&mut self) {
        self.batch.drafts += 1;
    }

    /// Takes back the changes from this position in the log if any left its variable's bounds.
    pub fn keep_if_within_bounds(&mut self, from: usize) {
        let outside = |change: &Change| {
            let index = change.index as usize;
            self.space.variables.get(index).is_some_and(|variable| !variable.range().contains(self.get(index)))
        };
        if self.batch.changes[from..].iter().any(outside) {
            for change in self.batch.changes.drain(from..).rev() {
                self.batch.values[change.index as usize][self.lane] = change.old;
            }
        }
    }
}
