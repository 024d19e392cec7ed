//! A dual simplex method for the relaxations of a tree, whose bounds and rows change between solves.
//!
//! It exists because branch and cut needs what microlp does not offer: new bounds without starting again, rows of the
//! tableau, a limit on work, and multipliers that prove infeasibility. Nothing that it says is believed unaudited.

mod dual;
mod elimination;
mod factor;
mod ratio;

use super::program::{Form, Row, Sense};
use super::scaling::Scaling;
use crate::solve::{Work, work};
pub use dual::{Limits, Verdict};
use factor::{Entry, Factor};

/// How far a scaled value may pass its bound, and a scaled reduced cost may have the wrong sign.
const PRIMAL_TOLERANCE: f64 = 1e-9;
const DUAL_TOLERANCE: f64 = 1e-10;
/// Costs are nudged by about this share, so that ties do not stall the method.
const PERTURBATION: f64 = 2e-7;
/// Where a variable stands at first, if its cost drives it towards a bound that it does not have.
const FIRST_FAR: f64 = 1e5;
/// Multipliers below this share of the largest are noise.
const NOISE: f64 = 1e-13;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Place {
    Basic,
    Low,
    High,
    /// At zero, without a bound or a cost.
    Free,
    /// At a made-up bound.
    FarLow,
    FarHigh,
}

/// What pivots change. All is scaled, and indexed by variable: the columns, then one for each row, which is minus the
/// sum of the row's terms.
#[derive(Clone, Default)]
struct Iterate {
    places: Vec<Place>,
    values: Vec<f64>,
    reduced_costs: Vec<f64>,
    /// With their perturbations and shifts.
    costs: Vec<f64>,
    /// For basic variables, the squared length of their row of the inverse (dual steepest edge).
    weights: Vec<f64>,
    /// By position.
    basic: Vec<u32>,
}

#[derive(Clone)]
pub struct Simplex {
    scaling: Scaling,
    row_scales: Vec<f64>,
    columns: Vec<Vec<Entry>>,
    rows: Vec<Vec<Entry>>,
    true_costs: Vec<f64>,
    constant: f64,
    low: Vec<f64>,
    high: Vec<f64>,
    now: Iterate,
    factor: Factor,
    is_factored: bool,
    factorisations: u64,
    far: f64,
    primal_tolerance: f64,
    scratch: dual::Scratch,
    operations: usize,
    pub pivots: u64,
}

impl Simplex {
    pub fn new(scaling: &Scaling, objective: &Form, low: &[f64], high: &[f64]) -> Self {
        let count = low.len();
        let mut true_costs = vec![0.0; count];
        for &(column, cost) in &objective.terms {
            true_costs[column] = cost * scaling.columns[column] * scaling.objective;
        }
        let zeros = vec![0.0; count];
        let now = Iterate {
            places: vec![Place::Low; count],
            values: zeros.clone(),
            reduced_costs: zeros.clone(),
            costs: zeros.clone(),
            weights: vec![1.0; count],
            basic: Vec::new(),
        };
        let mut simplex = Self {
            scaling: scaling.clone(),
            row_scales: Vec::new(),
            columns: vec![Vec::new(); count],
            rows: Vec::new(),
            true_costs,
            constant: objective.constant,
            low: zeros.clone(),
            high: zeros,
            now,
            factor: Factor::default(),
            is_factored: false,
            factorisations: 0,
            far: FIRST_FAR,
            primal_tolerance: PRIMAL_TOLERANCE,
            scratch: dual::Scratch::default(),
            operations: 0,
            pivots: 0,
        };
        simplex.set_bounds(low, high);
        simplex.reset_costs(true);
        simplex
    }

    pub fn work(&self) -> Work {
        work::simplex(self.operations)
    }

    pub fn set_bounds(&mut self, low: &[f64], high: &[f64]) {
        for (column, unit) in self.scaling.columns.iter().enumerate() {
            self.low[column] = low[column] / unit;
            self.high[column] = high[column] / unit;
        }
        self.operations += low.len();
    }

    /// Only columns with two bounds are perturbed: the audit can then make up for it.
    pub fn reset_costs(&mut self, is_perturbed: bool) {
        const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
        self.now.costs.fill(0.0);
        for (column, &cost) in self.true_costs.iter().enumerate() {
            let share = if is_perturbed { PERTURBATION * (0.5 + (column as f64 * GOLDEN_RATIO).fract()) } else { 0.0 };
            let nudge = share * (1.0 + cost.abs()) / (self.high[column] - self.low[column]).max(1.0);
            self.now.costs[column] = cost + nudge.copysign(cost);
        }
        self.is_factored = false;
    }

    pub fn add_row(&mut self, row: &Row) {
        let scale = self.scaling.row(&row.form);
        let mut entries = Vec::with_capacity(row.form.terms.len());
        for &(column, coefficient) in &row.form.terms {
            let entry = coefficient * scale * self.scaling.columns[column];
            self.columns[column].push((self.rows.len() as u32, entry));
            entries.push((column as u32, entry));
        }
        self.operations += 100 + 10 * entries.len();
        self.rows.push(entries);
        self.row_scales.push(scale);
        self.low.push(row.form.constant * scale);
        self.high.push(if row.sense == Sense::Equal { row.form.constant * scale } else { f64::INFINITY });
        self.now.places.push(Place::Basic);
        self.now.values.push(0.0);
        self.now.reduced_costs.push(0.0);
        self.now.costs.push(0.0);
        self.now.weights.push(1.0);
        self.is_factored = false;
    }

    /// The rows that go must not be tight.
    pub fn keep_rows(&mut self, is_kept: &[bool]) {
        fn retain<T>(items: &mut Vec<T>, first: usize, is_kept: &[bool]) {
            let mut flags = std::iter::repeat_n(&true, first).chain(is_kept);
            items.retain(|_| flags.next() == Some(&true));
        }
        let count = self.columns.len();
        let now = &mut self.now;
        for numbers in
            [&mut self.low, &mut self.high, &mut now.values, &mut now.reduced_costs, &mut now.costs, &mut now.weights]
        {
            retain(numbers, count, is_kept);
        }
        retain(&mut now.places, count, is_kept);
        retain(&mut self.rows, 0, is_kept);
        retain(&mut self.row_scales, 0, is_kept);
        self.columns.iter_mut().for_each(Vec::clear);
        for (row, entries) in self.rows.iter().enumerate() {
            entries.iter().for_each(|&(column, entry)| self.columns[column as usize].push((row as u32, entry)));
            self.operations += 10 + 3 * entries.len();
        }
        self.is_factored = false;
    }

    pub fn is_basic(&self, column: usize) -> bool {
        self.now.places[column] == Place::Basic
    }

    pub fn is_tight(&self, row: usize) -> bool {
        self.now.places[self.columns.len() + row] != Place::Basic
    }

    pub fn set_basis(&mut self, basic_columns: &[u32], tight_rows: impl Iterator<Item = usize>) {
        let count = self.columns.len();
        let (columns, rows) = self.now.places.split_at_mut(count);
        columns.iter_mut().filter(|place| **place == Place::Basic).for_each(|place| *place = Place::Low);
        basic_columns.iter().for_each(|&column| columns[column as usize] = Place::Basic);
        rows.fill(Place::Basic);
        tight_rows.for_each(|row| rows[row] = Place::Low);
        self.now.weights.fill(1.0);
        self.is_factored = false;
    }

    /// The columns' values, within their bounds.
    pub fn values(&self) -> Vec<f64> {
        let value =
            |(column, unit): (usize, &f64)| self.now.values[column].max(self.low[column]).min(self.high[column]) * unit;
        self.scaling.columns.iter().enumerate().map(value).collect()
    }

    /// Of the present point, by the perturbed costs.
    pub fn objective(&self) -> f64 {
        let scaled: f64 = self.now.costs.iter().zip(&self.now.values).map(|(cost, value)| cost * value).sum();
        scaled / self.scaling.objective + self.constant
    }

    /// By row, the multipliers that prove the present objective.
    pub fn multipliers(&self) -> Vec<f64> {
        let count = self.columns.len();
        let prices =
            self.now.reduced_costs[count..].iter().zip(&self.now.costs[count..]).map(|(cost, shift)| cost - shift);
        self.unscaled(prices.collect(), self.scaling.objective.recip())
    }

    /// By row, the multipliers that prove the last verdict of infeasible.
    pub fn conflict(&self) -> Vec<f64> {
        self.unscaled(self.scratch.inverse_row.clone(), self.scratch.direction)
    }

    /// By row, the multipliers whose sum has this basic column once, and no other.
    pub fn tableau_row(&mut self, column: usize) -> Option<Vec<f64>> {
        let position =
            self.now.basic.iter().position(|&basic| basic as usize == column).filter(|_| self.is_factored)?;
        let mut row = vec![0.0; self.rows.len()];
        row[position] = 1.0;
        self.operations += self.factor.solve_transposed(&mut row, None) + 3 * row.len();
        Some(self.unscaled(row, self.scaling.columns[column]))
    }

    fn unscaled(&self, mut multipliers: Vec<f64>, factor: f64) -> Vec<f64> {
        let noise = NOISE * multipliers.iter().fold(0.0, |largest: f64, x| largest.max(x.abs())).min(1.0);
        for (multiplier, scale) in multipliers.iter_mut().zip(&self.row_scales) {
            *multiplier *= if multiplier.abs() > noise { scale * factor } else { 0.0 };
        }
        multipliers
    }

    /// Runs a trial with other bounds on one column, and then puts everything back.
    pub fn suppose<T>(&mut self, column: usize, low: f64, high: f64, trial: impl FnOnce(&mut Self) -> T) -> T {
        let saved = self.now.clone();
        let bounds = (self.low[column], self.high[column]);
        let (factorisations, updates) = (self.factorisations, self.factor.update_count());
        self.low[column] = low / self.scaling.columns[column];
        self.high[column] = high / self.scaling.columns[column];
        let result = trial(self);
        (self.low[column], self.high[column]) = bounds;
        self.operations += saved.values.len();
        self.now = saved;
        if self.factorisations == factorisations {
            self.factor.rewind(updates);
        } else {
            self.is_factored = false;
        }
        result
    }
}
