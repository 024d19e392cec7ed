//! Plain searches, to establish answers and to set the bar where no optimum is known.

use std::ops::RangeInclusive;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Every way to take one number from each range.
pub fn combinations(ranges: &[RangeInclusive<i32>]) -> Vec<Vec<i32>> {
    ranges.iter().fold(vec![Vec::new()], |starts, range| {
        starts.iter().flat_map(|start| range.clone().map(move |next| [start, &[next][..]].concat())).collect()
    })
}

/// Every order of the numbers below `count`.
pub fn orders(count: usize) -> Vec<Vec<usize>> {
    (0..count).fold(vec![Vec::new()], |shorter, next| {
        let insertions = |order: Vec<usize>| (0..=next).map(move |at| [&order[..at], &[next], &order[at..]].concat());
        shorter.into_iter().flat_map(insertions).collect()
    })
}

#[derive(Clone, Copy)]
pub enum Domain {
    Whole(i32, i32),
    Continuous(f64, f64),
}

impl Domain {
    /// The allowed value nearest to `value` moved by this share of the range.
    fn moved(self, value: f64, share: f64) -> f64 {
        match self {
            Self::Whole(low, high) => Self::Continuous(low.into(), high.into()).moved(value, share).round(),
            Self::Continuous(low, high) => (value + share * (high - low)).clamp(low, high),
        }
    }

    pub fn hold(domains: &[Self], point: &[f64]) -> bool {
        domains.len() == point.len()
            && domains.iter().zip(point).all(|(domain, &value)| domain.moved(value, 0.0) == value)
    }
}

/// The lowest cost and its point, over ten hill climbs of this many steps. A point with no cost is forbidden.
pub fn climb(start: &[f64], domains: &[Domain], steps: u32, cost: impl Fn(&[f64]) -> Option<f64>) -> (f64, Vec<f64>) {
    let climbs = (0..10).map(|seed| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut best = (cost(start).expect("the start is allowed"), start.to_vec());
        for _ in 0..steps {
            let mut point = best.1.clone();
            for _ in 0..random.random_range(1..=3) {
                let index = random.random_range(0..point.len());
                let share = random.random_range(-1.0..1.0) / f64::from(1 << random.random_range(0..9));
                point[index] = domains[index].moved(point[index], share);
            }
            if let Some(cost) = cost(&point).filter(|&cost| cost <= best.0) {
                best = (cost, point);
            }
        }
        best
    });
    climbs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}
