//! Solving a [`Problem`]. `driver` narrows and splits it, and in `turns` the methods share the work on each group.

mod control;
mod decompose;
mod driver;
pub mod evolutionary;
mod exhaustive;
mod mip;
pub mod nonlinear;
mod presolve;
mod problem;
mod solution;
mod tidy;
mod turns;

pub use control::{Control, Progress};
#[cfg(feature = "internals")]
pub use driver::prepare;
pub use driver::{plan, solve};
pub use mip::sensitivity;
pub use presolve::stated_bounds;
pub use problem::{Candidate, Constraint, Owner, Problem, Relation, TOLERANCE, Variable};
pub use solution::{Obstacle, ObstacleKind, Solution, Work};
