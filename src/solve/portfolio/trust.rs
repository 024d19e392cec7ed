//! Whether a bound counts.

use crate::solve::tolerance::{LARGE_BIG_M, UNSAFE_BIG_M};

/// No point in question has a lower objective. Infinite if there is no such point.
#[derive(Debug, Clone, Copy)]
pub struct Bound {
    pub value: f64,
    pub evidence: Evidence,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Evidence {
    /// Counting, intervals or whole-number logic, in which nothing is rounded the wrong way.
    Exact,
    /// A solver says so, within its tolerances.
    SolversWord {
        largest_big_m: f64,
        /// Whether a known answer has had the chance to shrink it.
        is_shrunk: bool,
    },
}

impl Bound {
    pub fn exact(value: f64) -> Self {
        Self { value, evidence: Evidence::Exact }
    }
}

pub fn counts(evidence: Evidence) -> bool {
    match evidence {
        Evidence::Exact => true,
        Evidence::SolversWord { largest_big_m, is_shrunk: true } => largest_big_m < UNSAFE_BIG_M,
        Evidence::SolversWord { largest_big_m, is_shrunk: false } => largest_big_m < LARGE_BIG_M,
    }
}
