//! The method on problems whose optimum is known.

mod awkward;
mod classics;
mod mixed;
pub mod model;
mod scales;
mod turns;
