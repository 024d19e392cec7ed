//! A price for each row, with which every variable can choose on its own (Lagrangian relaxation, by subgradients).
//! They only steer a search, so their bound is never reported.

use super::rows::{Separable, Setting};

const MOST_STEPS: usize = 600;
/// Steps are halved after so many that have not raised the bound.
const PATIENCE: usize = 15;

#[derive(Clone)]
pub struct Prices {
    /// Positive for a row that presses on its upper limit, and negative on its lower.
    pub of_rows: Vec<f64>,
    pub bound: f64,
}

impl Prices {
    /// Given the cost of a good point.
    pub fn of(separable: &Separable, cost: f64, operations: &mut usize) -> Self {
        let mut now = Self { of_rows: vec![0.0; separable.rows.len()], bound: f64::NEG_INFINITY };
        let (mut best, mut reach, mut idle) = (now.clone(), 1.0, 0);
        for _ in 0..MOST_STEPS {
            let excesses = now.evaluate(separable, operations);
            idle += 1;
            if now.bound > best.bound {
                (best, idle) = (now.clone(), 0);
            } else if idle > PATIENCE {
                (reach, idle) = (reach / 2.0, 0);
            }
            let step = reach * (cost - now.bound) / excesses.iter().map(|excess| excess * excess).sum::<f64>();
            if !(step.is_finite() && step > 0.0) {
                break;
            }
            for ((price, excess), row) in now.of_rows.iter_mut().zip(excesses).zip(&separable.rows) {
                let least = if row.low.is_finite() { f64::NEG_INFINITY } else { 0.0 };
                *price = (*price + step * excess).max(least);
            }
        }
        best
    }

    /// With what it takes of the rows.
    pub fn cost(&self, setting: &Setting) -> f64 {
        setting.cost + setting.amounts.iter().map(|&(row, amount)| self.of_rows[row as usize] * amount).sum::<f64>()
    }

    /// Sets the bound, and returns how far the cheapest settings take each row past the limit that it is priced for.
    fn evaluate(&mut self, separable: &Separable, operations: &mut usize) -> Vec<f64> {
        let (mut totals, mut bound) = (vec![0.0; separable.rows.len()], separable.constant);
        for settings in &separable.settings {
            let priced =
                settings.iter().inspect(|own| *operations += 2 + own.amounts.len()).map(|own| (self.cost(own), own));
            let Some((cost, cheapest)) = priced.min_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
            cheapest.amounts.iter().for_each(|&(row, amount)| totals[row as usize] += amount);
            bound += cost;
        }
        for ((total, row), &price) in totals.iter_mut().zip(&separable.rows).zip(&self.of_rows) {
            let limit = if price == 0.0 {
                total.max(row.low).min(row.high)
            } else if price > 0.0 {
                row.high
            } else {
                row.low
            };
            bound -= price * limit;
            *total -= limit;
        }
        self.bound = bound;
        totals
    }
}
