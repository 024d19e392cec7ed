//! An axis of numbers.

use std::ops::Range;

/// Its places count in a power of ten, because plotters' ticks fail on very small or large ones.
#[derive(Clone, Copy)]
pub struct Scale {
    unit: f64,
    low: f64,
    high: f64,
}

impl Scale {
    pub fn around(numbers: impl Iterator<Item = f64>) -> Option<Self> {
        /// Numbers closer than this are shown alike.
        const LEAST_SPAN: f64 = 1e-5;
        let ends = numbers.map(|number| (number, number)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = ends?;
        let size = low.abs().max(high.abs());
        let unit = if size.is_normal() { 10_f64.powf(size.log10().floor()) } else { 1.0 };
        let (low, high) = (low / unit, high / unit);
        let margin = if high - low < LEAST_SPAN { 0.5 } else { (high - low) * 0.05 };
        // An axis of numbers that are never negative shows none that are.
        let start = if low >= 0.0 { (low - margin).max(0.0) } else { low - margin };
        Some(Self { unit, low: start, high: high + margin })
    }

    pub fn range(self) -> Range<f64> {
        self.low..self.high
    }

    pub fn place_of(self, number: f64) -> f64 {
        number / self.unit
    }

    /// Without the noise of adding up ticks.
    pub fn number_at(self, place: f64) -> f64 {
        (place * 1e9).round() / 1e9 * self.unit
    }
}
