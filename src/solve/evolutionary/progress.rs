//! Whether one standing, a miss and an objective, is really better than another.

use crate::graph::tape::Lanes;

/// An improvement by less than this share is kept, but is no reason to go on.
const NEGLIGIBLE: f64 = 1e-8;
/// On the way to 0, the same goes for one of less than this share of the values that the search set out from.
const VANISHING: f64 = 1e-14;

pub type Standing = (f64, f64);

/// The sizes of misses and of objectives that are as good as 0.
#[derive(Debug, Clone, Copy, Default)]
pub struct Noise {
    miss: f64,
    objective: f64,
}

/// The lower quartile of the sizes that are neither 0 nor errors, or 0 if there are none.
fn modest_size(values: &Lanes) -> f64 {
    let mut sizes: Vec<f64> = values.iter().map(|value| value.abs()).filter(|size| size.is_normal()).collect();
    sizes.sort_by(f64::total_cmp);
    sizes.get(sizes.len() / 4).copied().unwrap_or(0.0)
}

impl Noise {
    /// From an early batch.
    pub fn among(misses: &Lanes, objectives: &Lanes) -> Self {
        Self { miss: VANISHING * modest_size(misses), objective: VANISHING * modest_size(objectives) }
    }

    /// The finer of two estimates, where both have one.
    pub fn finer(self, other: Self) -> Self {
        let finer = |a: f64, b: f64| if a == 0.0 || b == 0.0 { a + b } else { a.min(b) };
        Self { miss: finer(self.miss, other.miss), objective: finer(self.objective, other.objective) }
    }

    pub fn clearly_beats(self, new: Standing, old: Standing) -> bool {
        let clearly_less = |new: f64, old: f64, noise: f64| new + noise.max(NEGLIGIBLE * new.abs()) < old;
        if old.0 > 0.0 {
            new.0 == 0.0 || clearly_less(new.0, old.0, self.miss)
        } else {
            new.0 == 0.0 && clearly_less(new.1, old.1, self.objective)
        }
    }
}
