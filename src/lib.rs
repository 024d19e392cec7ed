//! Solves the decision model in a spreadsheet, and proves the optimum where that is possible.
#![allow(dead_code, unused_imports)]

mod formula;
mod graph;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod model;
mod options;
mod outcome;
mod report;
mod run;
mod solve;
mod study;
mod workbook;

pub use options::{Goal, Method, Options, Progress, ProgressHandler, Source};
pub use outcome::{Outcome, Status};
pub use report::{Choice, printable};
pub use run::{Error, Solved, Workbook};
