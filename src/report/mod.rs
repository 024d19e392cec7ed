//! Outcomes as terminal text, as JSON and as the report sheet.
//!
//! `content` decides what is said, as the tables and lists of `block`. `terminal` and `sheet` lay those out.

mod block;
mod content;
mod getters;
mod json;
mod sheet;
mod terminal;
#[cfg(test)]
mod tests;
mod text;
mod words;

pub use getters::Choice;
pub use sheet::sheet;
pub use text::{listed, number, printable};
