//! Solving a [`Problem`]. `driver` presolves and decomposes it, and in a `portfolio` the methods share the work on each group.

mod analysis;
mod constraint;
mod control;
mod convex;
mod cp;
mod decompose;
mod dice;
mod driver;
mod dynamic;
pub mod evolutionary;
mod exhaustive;
mod mip;
mod neighbourhoods;
pub mod nonlinear;
mod portfolio;
mod presolve;
mod problem;
mod rewrite;
mod runaway;
mod separable;
mod solution;
mod terms;
#[cfg(test)]
mod tests;
mod tidy;
mod tolerance;
mod trellis;

mod work;

pub use constraint::{Constraint, Owner, Relation, scale};
pub use control::{Control, Progress};
#[cfg(feature = "internals")]
pub use driver::prepare;
pub use driver::{plan, solve};
pub use mip::{check_installed, has_moved, sensitivity, skew};
pub use presolve::stated_bounds;
pub use problem::{Candidate, Place, Problem, Variable};
pub use solution::{Obstacle, ObstacleKind, Solution, relative_gap};
pub use terms::largest_terms;
pub use tolerance::{LAST_RESORT as TOLERANCE, NO_LIMIT};
pub use work::Work;

use dice::Dice;
