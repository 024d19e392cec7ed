//! The iterations of the dual simplex method.

use std::cmp::Reverse;

use super::factor::{Entry, Factor, TINY, gather};
use super::{DUAL_TOLERANCE, FIRST_FAR, PRIMAL_TOLERANCE, Place, Simplex};
use crate::solve::{Control, Work};

/// Made-up bounds move out by this factor, until a program that still leans on them counts as unbounded.
const FURTHER: f64 = 1e3;
const FURTHEST: f64 = 1e14;
/// The pivot as seen from its row and from its column may differ by this share.
const PIVOT_MISMATCH: f64 = 1e-7;
/// Steps without a pivot after which the method gives up.
const MOST_RETRIES: u32 = 30;
const LEAST_WEIGHT: f64 = 1e-6;
const UNDERESTIMATE: f64 = 0.25;
/// Lifts a residual above the size that solves take for noise.
const MAGNIFICATION: f64 = (1u64 << 40) as f64;
const FINE_TOLERANCE: f64 = 2e-13;
const POLISHING_PIVOTS: u64 = 12;
const SPARE_ROOM: usize = 256;
/// Lost in rounding beside any real entry.
const TRACE: f64 = 1e-150;
/// A value is exact only to this share of its size.
const RELATIVE_TOLERANCE: f64 = 1e-13;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Optimal,
    Infeasible,
    Unbounded,
    /// The objective has passed the limit.
    Cutoff,
    /// Out of work, pivots or time. Another call goes on.
    Interrupted,
    Failed,
}

#[derive(Clone, Copy)]
pub struct Limits<'a> {
    pub objective: f64,
    pub pivots: u64,
    pub work: Work,
    pub control: &'a Control<'a>,
}

/// Vectors that each iteration fills again.
#[derive(Clone, Default)]
pub struct Scratch {
    /// 1 if the leaving variable must rise, -1 if it must fall.
    pub direction: f64,
    /// By row: the leaving variable's row of the inverse.
    pub inverse_row: Vec<f64>,
    /// By variable: its row of the tableau, which is zero outside the support.
    pub row: Vec<f64>,
    pub row_support: Vec<u32>,
    pub breakpoints: Vec<Reverse<(u64, u32)>>,
    pub flips: Vec<u32>,
    dense: Vec<f64>,
    /// By position: the entering variable's column of the tableau.
    column: Vec<Entry>,
    /// What the solves for that column and for the row leave for the factors' update.
    spike: Vec<Entry>,
    upper_row: Vec<Entry>,
    /// The row of the inverse, or what the flips change, without its zeros.
    nonzeros: Vec<Entry>,
    suspects: Suspects,
}

/// The positions whose variables may be outside their bounds.
#[derive(Clone, Default)]
struct Suspects {
    positions: Vec<u32>,
    /// By position.
    is_listed: Vec<bool>,
}

impl Suspects {
    fn add(&mut self, moved: &[Entry]) {
        let mut count = self.positions.len();
        self.positions.resize(count + moved.len(), 0);
        for &(position, _) in moved {
            self.positions[count] = position;
            count += usize::from(!std::mem::replace(&mut self.is_listed[position as usize], true));
        }
        self.positions.truncate(count);
    }
}

impl Simplex {
    fn tolerance(&self, bound: f64) -> f64 {
        self.primal_tolerance + RELATIVE_TOLERANCE * bound.abs()
    }

    pub fn solve(&mut self, limits: Limits) -> Verdict {
        let (first_pivot, last_work) = (self.pivots, self.work() + limits.work);
        let mut retries = 0;
        self.refresh();
        while retries < MOST_RETRIES {
            let Some(position) = self.leaving() else {
                match self.settle_far_variables() {
                    Some(verdict) => return verdict,
                    None => retries += 1,
                }
                continue;
            };
            let done = self.pivots - first_pivot;
            if done % 4 == 1
                && limits.objective.is_finite()
                && self.objective() > limits.objective
                && !self.is_far_out()
            {
                return Verdict::Cutoff;
            }
            // Some pivots are always made, so that a turn too short for the setting up still gets on.
            let is_out = done % 16 == 15 && (self.work() > last_work || limits.control.must_stop());
            if is_out || done >= limits.pivots {
                return Verdict::Interrupted;
            }
            match self.iterate(position) {
                Step::Pivoted if self.factor.is_worn() && limits.pivots == u64::MAX => self.refactor(),
                Step::Pivoted | Step::Misjudged => {}
                Step::Blocked if self.leans_on_far_bound() && self.far < FURTHEST => {
                    self.far *= FURTHER;
                    self.refresh();
                }
                Step::Blocked => return Verdict::Infeasible,
                Step::Unstable => {
                    retries += 1;
                    self.refactor();
                }
            }
        }
        Verdict::Failed
    }

    fn refactor(&mut self) {
        self.is_factored = false;
        self.refresh();
    }

    /// Brings the values in line with the basis and the bounds.
    fn refresh(&mut self) {
        if !self.is_factored {
            self.factorise();
            self.compute_reduced_costs();
        }
        self.place_nonbasic();
        self.now.basic.iter().for_each(|&variable| self.now.values[variable as usize] = 0.0);
        self.correct_values(1.0);
        let rows = self.rows.len();
        self.scratch.suspects = Suspects { positions: (0..rows as u32).collect(), is_listed: vec![true; rows] };
    }

    /// Goes on from an optimum until the rows hold to their last digits, if they can. Otherwise the point may rest
    /// on a cut that lies a hair outside a real row.
    pub fn polish(&mut self, limits: Limits) -> Verdict {
        self.is_factored = false;
        self.primal_tolerance = FINE_TOLERANCE;
        let fine = self.solve(Limits { pivots: POLISHING_PIVOTS, ..limits });
        self.primal_tolerance = PRIMAL_TOLERANCE;
        let verdict = if fine == Verdict::Optimal { fine } else { self.solve(limits) };
        if verdict == Verdict::Optimal {
            self.refine();
        }
        verdict
    }

    /// Wins back the last digits of the values and the reduced costs, by iterative refinement.
    fn refine(&mut self) {
        if self.factor.update_count() > 0 {
            self.refactor();
        }
        self.correct_values(MAGNIFICATION);
        self.correct_reduced_costs(MAGNIFICATION);
        let values = self.now.values.iter_mut().zip(&self.low).zip(&self.high);
        for ((value, &low), &high) in values {
            if let Some(end) = [low, high, 0.0].into_iter().find(|end| (*value - end).abs() <= TINY) {
                *value = end;
            }
        }
    }

    fn factorise(&mut self) {
        let count = self.columns.len();
        let places = &mut self.now.places;
        let basic: Vec<usize> = (0..count).filter(|&column| places[column] == Place::Basic).collect();
        let entries: Vec<&[Entry]> = basic.iter().map(|&column| &self.columns[column][..]).collect();
        let (factor, positions) =
            Factor::new(&entries, places[count..].iter().map(|&place| place == Place::Basic).collect());
        self.now.basic = (count..places.len()).map(|variable| variable as u32).collect();
        for (column, position) in basic.into_iter().zip(positions) {
            match position {
                Some(position) => self.now.basic[position] = column as u32,
                None => places[column] = Place::Low,
            }
        }
        self.now.basic.iter().for_each(|&variable| places[variable as usize] = Place::Basic);
        self.operations += factor.operations + places.len();
        self.factor = factor;
        self.is_factored = true;
        self.factorisations += 1;
        self.scratch.row.clear();
        self.scratch.row.resize(places.len(), 0.0);
        self.scratch.row_support.clear();
    }

    fn compute_reduced_costs(&mut self) {
        self.now.reduced_costs.clone_from(&self.now.costs);
        self.correct_reduced_costs(1.0);
    }

    /// Prices the rows so that the basic variables' reduced costs vanish.
    fn correct_reduced_costs(&mut self, magnification: f64) {
        let count = self.columns.len();
        let now = &mut self.now;
        let mut prices: Vec<f64> =
            now.basic.iter().map(|&basic| now.reduced_costs[basic as usize] * magnification).collect();
        self.operations += self.factor.solve_transposed(&mut prices, None) + count;
        for (row, price) in prices.into_iter().enumerate().filter(|(_, price)| *price != 0.0) {
            let price = price / magnification;
            now.reduced_costs[count + row] -= price;
            self.rows[row].iter().for_each(|&(column, entry)| now.reduced_costs[column as usize] -= price * entry);
            self.operations += self.rows[row].len();
        }
    }

    /// Moves the basic variables so that the rows hold.
    fn correct_values(&mut self, magnification: f64) {
        let count = self.columns.len();
        let residuals = &mut self.scratch.dense;
        residuals.clear();
        residuals.extend(self.now.values[count..].iter().map(|value| value * magnification));
        for (entries, &value) in self.columns.iter().zip(&self.now.values).filter(|(_, value)| **value != 0.0) {
            entries.iter().for_each(|&(row, entry)| residuals[row as usize] += entry * value * magnification);
            self.operations += entries.len() + 2;
        }
        self.operations += self.factor.solve(residuals, None) + count + 2 * residuals.len();
        for (&basic, residual) in self.now.basic.iter().zip(residuals) {
            self.now.values[basic as usize] -= *residual / magnification;
        }
    }

    /// Puts each nonbasic variable at the bound that its reduced cost calls for.
    fn place_nonbasic(&mut self) {
        let now = &mut self.now;
        for (variable, place) in now.places.iter_mut().enumerate().filter(|(_, place)| **place != Place::Basic) {
            let (low, high, cost) = (self.low[variable], self.high[variable], now.reduced_costs[variable]);
            let is_indifferent = cost.abs() <= 2.0 * DUAL_TOLERANCE;
            *place = match *place {
                Place::High if is_indifferent && high.is_finite() => Place::High,
                _ if (is_indifferent || cost > 0.0) && low.is_finite() => Place::Low,
                _ if (is_indifferent || cost < 0.0) && high.is_finite() => Place::High,
                _ if is_indifferent => Place::Free,
                _ if cost > 0.0 => Place::FarLow,
                _ => Place::FarHigh,
            };
            now.values[variable] = match *place {
                Place::Low => low,
                Place::High => high,
                Place::FarLow => high.min(0.0) - self.far,
                Place::FarHigh => low.max(0.0) + self.far,
                Place::Free | Place::Basic => 0.0,
            };
        }
        self.operations += 3 * now.places.len();
    }

    fn is_far_out(&self) -> bool {
        self.now.places.iter().any(|place| matches!(place, Place::FarLow | Place::FarHigh))
    }

    fn leans_on_far_bound(&self) -> bool {
        let mut support = self.scratch.row_support.iter().map(|&variable| variable as usize);
        support
            .any(|v| matches!(self.now.places[v], Place::FarLow | Place::FarHigh) && self.scratch.row[v].abs() > TINY)
    }

    /// The verdict on a feasible basis, unless a made-up bound had to move.
    fn settle_far_variables(&mut self) -> Option<Verdict> {
        if !self.is_far_out() {
            self.far = FIRST_FAR;
            return Some(Verdict::Optimal);
        }
        self.refactor();
        if self.is_far_out() && self.leaving().is_none() {
            if self.far >= FURTHEST {
                self.far = FIRST_FAR;
                return Some(Verdict::Unbounded);
            }
            self.far *= FURTHER;
            self.refresh();
        }
        None
    }

    /// The position whose variable is furthest outside its bounds, by the length of its edge.
    fn leaving(&mut self) -> Option<usize> {
        let mut suspects = std::mem::take(&mut self.scratch.suspects.positions);
        let (mut best, mut count) = ((None, 0.0), 0);
        for at in 0..suspects.len() {
            let position = suspects[at];
            let index = self.now.basic[position as usize] as usize;
            let value = self.now.values[index];
            let (under, over) = (self.low[index] - value, value - self.high[index]);
            let excess = if under > over { under } else { over };
            let is_outside = excess > self.tolerance(value);
            (suspects[count], self.scratch.suspects.is_listed[position as usize]) = (position, is_outside);
            count += usize::from(is_outside);
            if is_outside & (excess * excess > best.1 * self.now.weights[index]) {
                best = (Some(position as usize), excess * excess / self.now.weights[index]);
            }
        }
        self.operations += 3 * suspects.len();
        suspects.truncate(count);
        self.scratch.suspects.positions = suspects;
        best.0
    }

    fn iterate(&mut self, position: usize) -> Step {
        let leaving = self.now.basic[position] as usize;
        let must_rise = self.now.values[leaving] < self.low[leaving];
        let bound = if must_rise { self.low[leaving] } else { self.high[leaving] };
        self.scratch.direction = if must_rise { 1.0 } else { -1.0 };
        let weight = self.compute_inverse_row(position);
        if std::mem::replace(&mut self.now.weights[leaving], weight) < UNDERESTIMATE * weight {
            return Step::Misjudged;
        }
        self.compute_row();
        let Some(entering) = self.entering((self.now.values[leaving] - bound).abs(), self.tolerance(bound)) else {
            return Step::Blocked;
        };
        let pivot = self.compute_column(entering, position);
        let allowed = if self.factor.update_count() > 0 { PIVOT_MISMATCH } else { PIVOT_MISMATCH.sqrt() };
        if (pivot - self.scratch.row[entering]).abs() > allowed * pivot.abs() {
            return Step::Unstable;
        }
        self.update_reduced_costs(entering, leaving);
        self.update_weights(entering, pivot, weight);
        self.flip();
        let now = &mut self.now;
        let step = (now.values[leaving] - bound) / pivot;
        for &(other, entry) in &self.scratch.column {
            now.values[now.basic[other as usize] as usize] -= step * entry;
        }
        self.scratch.suspects.add(&self.scratch.column);
        now.values[entering] += step;
        now.values[leaving] = bound;
        now.places[leaving] = if must_rise { Place::Low } else { Place::High };
        now.places[entering] = Place::Basic;
        now.basic[position] = entering as u32;
        self.factor.update(position, pivot, &self.scratch.spike, &self.scratch.upper_row);
        self.operations += 150 + 6 * self.scratch.column.len();
        self.pivots += 1;
        Step::Pivoted
    }

    /// Fills in this position's row of the inverse, and returns its squared length.
    fn compute_inverse_row(&mut self, position: usize) -> f64 {
        let Scratch { inverse_row, upper_row, nonzeros, .. } = &mut self.scratch;
        inverse_row.clear();
        inverse_row.resize(self.rows.len(), 0.0);
        inverse_row[position] = 1.0;
        self.operations += self.factor.solve_transposed(inverse_row, Some(upper_row)) + inverse_row.len();
        gather(inverse_row, nonzeros);
        nonzeros.iter().map(|(_, multiplier)| multiplier * multiplier).sum()
    }

    /// Fills in the row of the tableau that goes with that.
    fn compute_row(&mut self) {
        let Scratch { row, row_support, nonzeros, .. } = &mut self.scratch;
        row_support.drain(..).for_each(|variable| row[variable as usize] = 0.0);
        let (count, mut length) = (self.columns.len(), 0);
        for &(index, multiplier) in nonzeros.iter() {
            let entries = &self.rows[index as usize];
            if row_support.len() <= length + entries.len() {
                row_support.resize(length + entries.len() + SPARE_ROOM, 0);
            }
            row[count + index as usize] = multiplier;
            row_support[length] = count as u32 + index;
            length += 1;
            for &(column, entry) in entries {
                let old = row[column as usize];
                row_support[length] = column;
                length += usize::from(old == 0.0);
                // An entry that cancels must not read as untouched.
                row[column as usize] = old + multiplier * entry + TRACE;
            }
            self.operations += 5 + 2 * entries.len();
        }
        row_support.truncate(length);
    }

    /// Adds a multiple of a variable's column to the dense scratch vector.
    fn scatter(&mut self, variable: usize, multiple: f64) {
        match self.columns.get(variable) {
            Some(entries) => {
                entries.iter().for_each(|&(row, entry)| self.scratch.dense[row as usize] += multiple * entry);
                self.operations += entries.len();
            }
            None => self.scratch.dense[variable - self.columns.len()] += multiple,
        }
    }

    /// Fills in a variable's column of the tableau, and returns its entry at a position.
    fn compute_column(&mut self, variable: usize, position: usize) -> f64 {
        self.scratch.dense.fill(0.0);
        self.scatter(variable, 1.0);
        let Scratch { dense, column, spike, .. } = &mut self.scratch;
        self.operations += self.factor.solve(dense, Some(spike)) + dense.len();
        gather(dense, column);
        dense[position]
    }

    fn update_reduced_costs(&mut self, entering: usize, leaving: usize) {
        let (now, scratch) = (&mut self.now, &self.scratch);
        let mut step = now.reduced_costs[entering] / scratch.row[entering];
        if step * scratch.direction > 0.0 {
            // Its reduced cost has the wrong sign, within the tolerance. Shifting its cost avoids a step backwards.
            now.costs[entering] -= now.reduced_costs[entering];
            step = 0.0;
        }
        if step != 0.0 {
            for &variable in &scratch.row_support {
                now.reduced_costs[variable as usize] -= step * scratch.row[variable as usize];
            }
            self.operations += scratch.row_support.len();
        }
        now.reduced_costs[entering] = 0.0;
        now.reduced_costs[leaving] = -step;
    }

    fn flip(&mut self) {
        if self.scratch.flips.is_empty() {
            return;
        }
        self.scratch.dense.fill(0.0);
        for index in 0..self.scratch.flips.len() {
            let variable = self.scratch.flips[index] as usize;
            let (place, value) = match self.now.places[variable] {
                Place::Low => (Place::High, self.high[variable]),
                _ => (Place::Low, self.low[variable]),
            };
            self.scatter(variable, value - self.now.values[variable]);
            self.now.places[variable] = place;
            self.now.values[variable] = value;
        }
        let scratch = &mut self.scratch;
        self.operations += self.factor.solve(&mut scratch.dense, None) + self.rows.len();
        gather(&scratch.dense, &mut scratch.nonzeros);
        for &(position, change) in &scratch.nonzeros {
            self.now.values[self.now.basic[position as usize] as usize] -= change;
        }
        scratch.suspects.add(&scratch.nonzeros);
    }

    /// Forrest and Goldfarb's update, given the leaving variable's exact weight.
    fn update_weights(&mut self, entering: usize, pivot: f64, weight: f64) {
        let Scratch { dense, inverse_row, column, .. } = &mut self.scratch;
        dense.copy_from_slice(inverse_row);
        self.operations += self.factor.solve(dense, None);
        for &(position, entry) in column.iter() {
            let ratio = entry / pivot;
            let own = &mut self.now.weights[self.now.basic[position as usize] as usize];
            *own = (*own + ratio * (ratio * weight - 2.0 * dense[position as usize])).max(LEAST_WEIGHT);
        }
        self.now.weights[entering] = (weight / (pivot * pivot)).max(LEAST_WEIGHT);
    }
}

enum Step {
    Pivoted,
    /// The row was chosen for a weight that turned out far too small, and has been put right.
    Misjudged,
    /// No variable can enter.
    Blocked,
    /// The factors have lost too many digits.
    Unstable,
}
