//! Any text as a formula, recalculated and compiled.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| sheetsolve::internals::evaluate_formula(text));
