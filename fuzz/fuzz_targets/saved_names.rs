//! Any text as the names of a model saved by Excel's Solver, one `key=formula` to a line.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| sheetsolve::internals::read_saved_names(text));
