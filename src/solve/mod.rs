//! Solving a [`Problem`]: choosing a method, and one module per method.

mod control;
pub mod evolutionary;
pub mod nonlinear;
mod problem;

pub use control::{Control, Progress};
pub use problem::{Candidate, Constraint, Problem, Relation, Variable};
