//! The line that shows work going on. It is drawn on standard error, and only on a terminal.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use sheetsolve::{Progress, ProgressHandler, printable};

pub struct ProgressLine {
    wanted: bool,
    /// Hidden between batches.
    bar: Mutex<ProgressBar>,
}

/// Clears the line when dropped.
pub struct Shown(ProgressBar);

impl Drop for Shown {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

impl ProgressLine {
    pub fn new(wanted: bool) -> Self {
        Self { wanted, bar: Mutex::new(ProgressBar::hidden()) }
    }

    fn bar(&self) -> ProgressBar {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn show(&self, workbooks: usize) -> Shown {
        let bar = if self.wanted { ProgressBar::new(workbooks as u64) } else { ProgressBar::hidden() };
        let template = if workbooks > 1 { "{bar:24} {pos}/{len} {wide_msg}" } else { "{spinner} {elapsed} {wide_msg}" };
        if !bar.is_hidden()
            && let Ok(style) = ProgressStyle::with_template(template)
        {
            bar.set_style(style);
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        *self.bar.lock().unwrap_or_else(PoisonError::into_inner) = bar.clone();
        Shown(bar)
    }

    /// Names the workbook, and gives the handler that shows its best answer so far.
    pub fn begin(&self, workbook: &Path) -> Option<ProgressHandler> {
        let bar = Some(self.bar()).filter(|bar| !bar.is_hidden())?;
        let name = printable(&workbook.file_name().unwrap_or_default().to_string_lossy());
        bar.set_message(name.clone());
        Some(Arc::new(move |progress: &Progress| {
            bar.set_message(format!("{name}, {progress}. Ctrl-C keeps the best."))
        }))
    }

    pub fn advance(&self) {
        self.bar().inc(1);
    }

    /// Takes the line away while `print` runs.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        let bar = self.bar();
        if bar.is_finished() { print() } else { bar.suspend(print) }
    }
}
