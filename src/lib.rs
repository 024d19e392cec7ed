//! Solves the decision model in a spreadsheet, and proves the optimum where that is possible.
#![allow(dead_code, unused_imports)]

mod formula;
mod graph;
mod solve;
mod workbook;
