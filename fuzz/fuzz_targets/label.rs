//! Any text as the labels and notes of a coloured model, and as the values of flags.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| sheetsolve::internals::read_label(text));
