//! Results to standard output and messages to standard error.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use sheetsolve::{Outcome, printable};

use super::exit::Exit;
use super::job::Done;
use super::progress::ProgressLine;
use super::tally::Tally;

const BOLD: Style = Style::new().bold();
const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
/// Per model. The report sheet and the JSON have the rest.
const MOST_WARNINGS: usize = 12;

#[derive(Clone, Copy)]
pub struct Format {
    pub json: bool,
    pub quiet: bool,
}

pub struct Console {
    format: Format,
    progress: ProgressLine,
    has_printed: Cell<bool>,
    /// A failure to print does not stop the solving. It is reported at the end.
    failure: RefCell<Option<anyhow::Error>>,
}

impl Console {
    pub fn new(format: Format) -> Self {
        Self {
            format,
            progress: ProgressLine::new(!format.quiet),
            has_printed: Cell::new(false),
            failure: RefCell::default(),
        }
    }

    pub fn progress(&self) -> &ProgressLine {
        &self.progress
    }

    fn is_prose(&self) -> bool {
        !self.format.json && !self.format.quiet
    }

    fn print(&self, text: &str) {
        if let Err(error) = print(text) {
            self.failure.replace(Some(error));
        }
    }

    /// With an empty line between it and what came before.
    fn print_apart(&self, text: &str) {
        self.print(&format!("{}{text}", if self.has_printed.replace(true) { "\n" } else { "" }));
    }

    pub fn show(&self, done: &Done) {
        let name = shown(done.input);
        self.progress.aside(|| {
            if self.format.json {
                self.print(&json_line(Some(done.input), done.output, done.error.as_deref(), &done.outcomes));
            }
            for outcome in done.outcomes.iter().filter(|_| self.is_prose()) {
                let (doubts, warnings) = outcome.warnings().split_at(outcome.doubts().len());
                if Exit::from(outcome.status()) != Exit::Unusable {
                    warn_of("doubt", &name, doubts);
                    self.print_apart(&format!("{BOLD}{name},{BOLD:#} {outcome:#}"));
                }
                warn_of("warning", &name, warnings);
            }
            // In prose, a model without an answer has just explained itself.
            for (exit, problem) in done.problems().filter(|(exit, _)| *exit == Exit::Unusable || !self.is_prose()) {
                let (style, kind) = if exit == Exit::Unusable { (ERROR, "error") } else { (WARNING, "no answer") };
                message(style, kind, &format!("{name}: {problem}"));
            }
            if let Some(output) = done.output.filter(|_| self.is_prose()) {
                self.print_apart(&format!("Wrote {BOLD}{}{BOLD:#}\n", shown(output)));
            }
        });
    }

    pub fn close(&self, tally: &Tally) {
        if self.is_prose() {
            self.print_apart(&tally.table());
        }
    }

    pub fn note(&self, text: &str) {
        if !self.format.quiet {
            self.progress.aside(|| message(BOLD, "note", text));
        }
    }

    pub fn warn(&self, text: &str) {
        self.progress.aside(|| message(WARNING, "warning", text));
    }

    pub fn interrupted(&self, not_started: usize) {
        let rest = if not_started > 0 { format!(" Workbooks not started: {not_started}.") } else { String::new() };
        self.note(&format!("Stopped by Ctrl-C, keeping the best answers so far.{rest}"));
    }

    pub fn finish(&self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }
}

fn warn_of(kind: &str, name: &str, warnings: &[String]) {
    for warning in warnings.iter().take(MOST_WARNINGS) {
        message(WARNING, kind, &format!("{name}: {warning}"));
    }
    if warnings.len() > MOST_WARNINGS {
        message(WARNING, kind, &format!("{name}: and {} more; --json lists all.", warnings.len() - MOST_WARNINGS));
    }
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

fn json_line(workbook: Option<&Path>, output: Option<&Path>, error: Option<&str>, models: &[Outcome]) -> String {
    let path = |path: Option<&Path>| serde_json::json!(path.map(Path::to_string_lossy));
    let (workbook, output, error) = (path(workbook), path(output), serde_json::json!(error));
    // An outcome holds nothing that JSON cannot.
    let models = serde_json::to_string(models).unwrap_or_default();
    let line = format!(r#"{{"workbook":{workbook},"output":{output},"error":{error},"models":{models}}}"#);
    // JSON lets the upper control characters pass as they are, but a terminal would obey them.
    let mut escaped = String::with_capacity(line.len() + 1);
    for character in line.chars() {
        if character.is_control() {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped + "\n"
}

/// A reader that has gone away, as `head` does, is no failure.
pub fn print(text: &str) -> Result<Exit> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error).context("The results cannot be printed"),
        _ => Ok(Exit::Success),
    }
}

fn message(style: Style, kind: &str, text: &str) {
    // There is nowhere to report a failure to write to standard error.
    let _ = anstream::stderr().write_all(format!("{style}{kind}:{style:#} {}\n", printable(text)).as_bytes());
}

/// Reports what stops the whole run.
pub fn failure(reason: &str, json: bool) -> Exit {
    message(ERROR, "error", reason);
    refuse(reason, json)
}

/// Prints the help, the version, or why the arguments do not parse.
pub fn usage(refusal: &clap::Error, json: bool) -> Exit {
    let text = refusal.to_string();
    let Some(text) = text.strip_prefix("error: ") else {
        let _ = refusal.print();
        return if refusal.use_stderr() { Exit::Unusable } else { Exit::Success };
    };
    // It quotes the arguments, which may hold control characters.
    let lines: String = text.lines().map(|line| printable(line) + "\n").collect();
    let _ = write!(anstream::stderr(), "{ERROR}error:{ERROR:#} {lines}");
    refuse(text.split("\n\n").next().unwrap_or_default(), json)
}

fn refuse(reason: &str, json: bool) -> Exit {
    if json {
        let _ = print(&json_line(None, None, Some(reason), &[]));
    }
    Exit::Unusable
}
