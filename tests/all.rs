//! The command and the library, end to end. These tests are one program, since each would be linked apart.
#![cfg(test)]

#[path = "../models/samples/mod.rs"]
mod builders;
#[path = "../models/kit/mod.rs"]
mod kit;

mod cli;
mod formulas;
mod library;
mod models;
mod samples;

/// The program under test.
fn sheetsolve() -> std::process::Command {
    std::process::Command::new(env!("CARGO_BIN_EXE_sheetsolve"))
}

/// A test that needs another program is skipped without it, unless `REQUIRE_PROGRAMS` is set.
fn is_installed(program: &str) -> bool {
    use std::io::Write;

    let is_installed = std::process::Command::new(program).arg("--version").output().is_ok();
    if !is_installed {
        assert!(std::env::var_os("REQUIRE_PROGRAMS").is_none(), "{program} is not on the PATH");
        // Written directly, because the test runner hides what a passing test prints.
        writeln!(std::io::stderr(), "skipped a test, as {program} is not on the PATH").unwrap();
    }
    is_installed
}
