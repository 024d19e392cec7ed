//! `--verbose`: the library's log, on standard error.

use std::sync::LazyLock;
use std::time::Instant;

use anstyle::Style;
use log::{LevelFilter, Log, Metadata, Record};

use super::console;

static START: LazyLock<Instant> = LazyLock::new(Instant::now);

struct Logger;

impl Log for Logger {
    /// The solvers underneath log every pivot, which would drown the rest.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            let seconds = format!("{:.3} s", START.elapsed().as_secs_f64());
            console::message(Style::new().dimmed(), &seconds, &record.args().to_string());
        }
    }

    fn flush(&self) {}
}

pub fn start() {
    LazyLock::force(&START);
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(LevelFilter::Debug);
    }
}
