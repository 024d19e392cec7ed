//! The command, end to end. These tests are one program, since each further one would be compiled and linked apart.
#![cfg(test)]

#[path = "../models/samples/mod.rs"]
mod builders;
#[path = "../models/kit/mod.rs"]
mod kit;

mod cli;
mod models;
mod samples;

/// The program under test.
fn sheetsolve() -> std::process::Command {
    std::process::Command::new(env!("CARGO_BIN_EXE_sheetsolve"))
}
