//! Outcomes as terminal text, as JSON and as the report sheet.

mod getters;
mod json;
mod sheet;
mod terminal;
mod words;

pub use getters::Choice;
pub(crate) use sheet::sheet;
pub use terminal::printable;
