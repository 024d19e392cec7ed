//! Solving a [`Problem`]. `driver` presolves and decomposes it, and in a `portfolio` the methods share the work on each group.

mod control;
mod decompose;
mod driver;
pub mod evolutionary;
mod exhaustive;
mod gradients;
mod mip;
pub mod nonlinear;
mod portfolio;
mod presolve;
mod problem;
mod solution;
mod tidy;
mod tolerance;
mod work;

pub use control::{Control, Progress};
#[cfg(feature = "internals")]
pub use driver::prepare;
pub use driver::{plan, solve};
pub use mip::sensitivity;
pub use presolve::stated_bounds;
pub use problem::{Candidate, Constraint, Owner, Problem, Relation, Variable};
pub use solution::{Obstacle, ObstacleKind, Solution};
pub use tolerance::LAST_RESORT as TOLERANCE;
pub use work::Work;
