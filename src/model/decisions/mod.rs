//! What each decision may be.

mod allowed;
mod dependent;
mod distinct;
mod floors;
mod misgivings;
mod stated;
mod statements;
mod validation;

pub use allowed::{Allowed, Choices, as_number, same_value};
pub use dependent::domains;
pub use distinct::{lock, number_groups};
pub use floors::{add_floors, floors_of};
pub use stated::add_decisions;
pub use validation::Validations;

use super::Side;

/// Tells whether a side depends on decisions.
pub type Depends<'a> = &'a dyn Fn(&Side) -> bool;
