//! Every tolerance that bears on what is claimed.

/// How far a constraint may be missed, relative to its larger side above 1, and still count as met.
pub const LAST_RESORT: f64 = 1e-6;
/// Methods aim far inside that, so that no answer gains from it.
pub const INEQUALITY: f64 = 1e-9;
pub const EQUALITY: f64 = 1e-7;
/// Room for rounding in a step of arithmetic.
pub const ROUNDING: f64 = 1e-12;
/// An objective this near to a bound meets it.
pub const OPTIMALITY: f64 = 1e-9;
/// Objectives this near are the same optimum, as far as the credit for it goes.
pub const SAME_OPTIMUM: f64 = 1e-6;
/// Past this, a big-M is worth shrinking with the help of an answer, and solving again.
pub const LARGE_BIG_M: f64 = 1e6;
/// Past this, the solver's tolerances can flip a switch, so its word is no proof.
pub const UNSAFE_BIG_M: f64 = 2e9;
