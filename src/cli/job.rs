//! One workbook, from its file to its solved copy.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use sheetsolve::{Options, Outcome, Status, Workbook};

use super::exit::Exit;

pub struct Job {
    pub input: PathBuf,
    pub task: Task,
}

pub enum Task {
    Check,
    /// Into this file.
    Solve(PathBuf),
    /// For this reason.
    Refuse(String),
}

/// What became of a [`Job`].
pub struct Done<'a> {
    pub input: &'a Path,
    /// The copy, if it was written.
    pub output: Option<&'a Path>,
    /// Why the workbook is unusable, or its copy could not be written.
    pub error: Option<String>,
    pub outcomes: Vec<Outcome>,
}

impl Job {
    pub fn run(&self, options: &Options) -> Done<'_> {
        let mut done = Done { input: &self.input, output: None, error: None, outcomes: Vec::new() };
        let result = catch_unwind(AssertUnwindSafe(|| self.attempt(options, &mut done))).unwrap_or_else(|_| {
            Err(anyhow!("A bug in sheetsolve stopped work on this workbook. The file is unchanged. Please report it."))
        });
        done.error = result.err().map(|error| format!("{error:#}"));
        done
    }

    fn attempt<'a>(&'a self, options: &Options, done: &mut Done<'a>) -> Result<()> {
        log::debug!("reading {}", self.input.display());
        match &self.task {
            Task::Refuse(reason) => bail!("{reason}"),
            Task::Check => done.outcomes = Workbook::open(&self.input)?.check(options)?,
            Task::Solve(output) => {
                let workbook = Workbook::open(&self.input)?;
                let solved = workbook.solve(options)?;
                done.outcomes = solved.outcomes().to_vec();
                if done.outcomes.iter().any(|outcome| outcome.status() != Some(Status::Error)) {
                    let folder = folder_of(output);
                    std::fs::create_dir_all(folder).with_context(|| {
                        format!("Give --output another place, since the folder {} cannot be made", folder.display())
                    })?;
                    solved.save(output)?;
                    done.output = Some(output);
                }
            }
        }
        Ok(())
    }
}

impl Done<'_> {
    pub fn exit(&self) -> Exit {
        let own = if self.error.is_some() { Exit::Unusable } else { Exit::Success };
        self.outcomes.iter().map(|outcome| Exit::from(outcome.status())).fold(own, Exit::max)
    }

    /// A sentence for each thing that kept an answer from the user, and how grave it is.
    pub fn problems(&self) -> impl Iterator<Item = (Exit, String)> {
        let of_models = self.outcomes.iter().filter_map(|outcome| {
            let (status, exit) = (outcome.status()?, Exit::from(outcome.status()));
            let kind = if exit == Exit::NoAnswer { format!(" is {status}") } else { String::new() };
            let message = outcome.message().unwrap_or_default();
            (exit != Exit::Success).then(|| (exit, format!("Sheet \"{}\"{kind}: {message}", outcome.sheet())))
        });
        of_models.chain(self.error.clone().map(|error| (Exit::Unusable, error)))
    }
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
