//! `--watch`. It looks at the files again and again, so it matters neither how nor where a program saves them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, SystemTime};
use std::{fs, io, thread};

use anyhow::{Context, Result, ensure};
use sheetsolve::{Options, printable};

use super::batch;
use super::console::Console;
use super::exit::Exit;
use super::job::{Done, Job};
use super::plan::Plan;

/// A file counts as written once it looks the same twice, this far apart.
const PAUSE: Duration = Duration::from_millis(300);

/// The length and the time of last change.
type Stamp = (u64, Option<SystemTime>);

pub fn run(plan: &Plan, options: &Options, console: &Console) -> Result<Exit> {
    for path in &plan.paths {
        ensure!(path.exists(), "{} does not exist, so it cannot be watched. Check its name.", path.display());
    }
    console.note("Watching for workbooks. Ctrl-C stops.");
    let mut files = Files::default();
    while !options.interrupt.load(Ordering::Relaxed) {
        let jobs = files.ready(plan.jobs());
        if !jobs.is_empty() {
            batch::run(&jobs, options, console.progress(), |done| {
                // Being stopped before any answer is no fault of the workbook's.
                if done.exit() == Exit::Success || !options.interrupt.load(Ordering::Relaxed) {
                    update_error_file(&done).unwrap_or_else(|error| console.warn(&format!("{error:#}")));
                }
                console.show(&done);
            })?;
        }
        thread::sleep(PAUSE);
    }
    Ok(Exit::Interrupted)
}

#[derive(Default)]
struct Files {
    handled: HashMap<PathBuf, Stamp>,
    changing: HashMap<PathBuf, Stamp>,
}

impl Files {
    /// The jobs whose files are new or changed, and are as they were at the last look.
    fn ready(&mut self, mut jobs: Vec<Job>) -> Vec<Job> {
        let before = std::mem::take(self);
        jobs.retain(|job| {
            let Some(stamp) = stamp(&job.input) else { return false };
            let was = |stamps: &HashMap<PathBuf, Stamp>| stamps.get(&job.input) == Some(&stamp);
            let list =
                if was(&before.handled) || was(&before.changing) { &mut self.handled } else { &mut self.changing };
            list.insert(job.input.clone(), stamp);
            was(&before.changing)
        });
        jobs
    }
}

fn stamp(file: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(file).ok().filter(fs::Metadata::is_file)?;
    Some((metadata.len(), metadata.modified().ok()))
}

/// Tells a designer who sees only the folder what went wrong.
fn update_error_file(done: &Done) -> Result<()> {
    let path = done.input.with_extension("error.txt");
    let result = if done.exit() == Exit::Success {
        fs::remove_file(&path)
            .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
    } else {
        let name = printable(&done.input.file_name().unwrap_or_default().to_string_lossy());
        let problems: String = done.problems().map(|(_, problem)| printable(&problem) + "\n\n").collect();
        fs::write(&path, format!("{name} was not solved in full.\n\n{problems}Save the workbook again to retry.\n"))
    };
    result.with_context(|| format!("{} cannot be updated", path.display()))
}
