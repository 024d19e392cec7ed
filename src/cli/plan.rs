//! From the paths on the command line to one job per workbook, none of which can write over another's files.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, ensure};

use super::job::{Job, Task, folder_of};

/// Where solved copies go.
pub enum Destination {
    /// Workbooks are only checked.
    Nowhere,
    BesideInput,
    File(PathBuf),
    Folder(PathBuf),
}

impl Destination {
    pub fn new(output: Option<PathBuf>, inputs: &[PathBuf]) -> Result<Self> {
        let Some(output) = output else { return Ok(Self::BesideInput) };
        if output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator) {
            return Ok(Self::Folder(output));
        }
        if matches!(inputs, [input] if !input.is_dir()) {
            return Ok(Self::File(output));
        }
        ensure!(
            !output.exists() && workbook_kind(&output).is_none(),
            "--output {} names a file, but several workbooks need a folder. Name a folder instead.",
            output.display()
        );
        Ok(Self::Folder(output))
    }

    fn output_for(&self, input: &Path) -> Option<PathBuf> {
        let mut name = input.file_stem().unwrap_or_default().to_owned();
        name.push(".solved.");
        name.push(input.extension().unwrap_or(OsStr::new("xlsx")));
        match self {
            Self::Nowhere => None,
            Self::BesideInput => Some(input.with_file_name(name)),
            Self::File(file) => Some(file.clone()),
            Self::Folder(folder) => Some(folder.join(name)),
        }
    }
}

pub struct Plan {
    pub paths: Vec<PathBuf>,
    destination: Destination,
}

impl Plan {
    pub fn new(paths: Vec<PathBuf>, destination: Destination) -> Self {
        Self { paths, destination }
    }

    /// In the order given, a folder's workbooks by name, each workbook once.
    pub fn jobs(&self) -> Vec<Job> {
        let mut jobs = Vec::new();
        let job =
            |input: PathBuf| Job { task: self.destination.output_for(&input).map_or(Task::Check, Task::Solve), input };
        for path in &self.paths {
            let refused = |reason: String| Job { input: path.clone(), task: Task::Refuse(reason) };
            match path.is_dir().then(|| workbooks_in(path)) {
                None => jobs.push(job(path.clone())),
                Some(Ok(files)) if files.is_empty() => jobs.push(refused(
                    "The folder holds no .xlsx or .xlsm file, solved copies aside. Name a workbook or the folder that it is in."
                        .into(),
                )),
                Some(Ok(files)) => jobs.extend(files.into_iter().map(job)),
                Some(Err(error)) => jobs.push(refused(format!("The folder cannot be read: {error}."))),
            }
        }
        let mut inputs = HashSet::new();
        jobs.retain(|job| inputs.insert(identity(&job.input)));
        refuse_clashes(&mut jobs, &inputs);
        jobs
    }
}

fn refuse_clashes(jobs: &mut [Job], inputs: &HashSet<PathBuf>) {
    let mut writers: HashMap<PathBuf, Vec<PathBuf>> = HashMap::new();
    for job in jobs.iter() {
        if let Task::Solve(output) = &job.task {
            writers.entry(identity(output)).or_default().push(job.input.clone());
        }
    }
    for job in jobs {
        let Task::Solve(output) = &job.task else { continue };
        let (key, shown) = (identity(output), output.display());
        let rival = writers.get(&key).into_iter().flatten().find(|&writer| *writer != job.input);
        let reason = if inputs.contains(&key) {
            format!(
                "The solved copy would replace {shown}, which is an input, and an input is never overwritten. \
                 Give --output another name, or leave that file out."
            )
        } else if let Some(rival) = rival {
            format!("This and {} would both be saved as {shown}. Rename one, or solve them apart.", rival.display())
        } else if let (Some(from), Some(to)) = (workbook_kind(&job.input), workbook_kind(output))
            && from != to
        {
            format!(
                "The copy of an .{from} file is an .{from} file, which Excel would not open as {shown}. End --output in .{from}."
            )
        } else {
            continue;
        };
        job.task = Task::Refuse(reason);
    }
}

/// Equal for two spellings of one file, whether or not it exists yet.
fn identity(path: &Path) -> PathBuf {
    let resolved = path
        .canonicalize()
        .or_else(|_| folder_of(path).canonicalize().map(|folder| folder.join(path.file_name().unwrap_or_default())));
    let resolved = resolved.unwrap_or_else(|_| path.to_owned());
    if cfg!(any(windows, target_os = "macos")) { resolved.to_string_lossy().to_lowercase().into() } else { resolved }
}

fn workbook_kind(path: &Path) -> Option<&'static str> {
    ["xlsx", "xlsm"].into_iter().find(|kind| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(kind)))
}

fn workbooks_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
        // The lock files of Excel and LibreOffice, and what macOS leaves beside a file on a shared drive.
        let is_litter = ["~$", ".~lock", "._"].iter().any(|start| name.starts_with(start));
        if workbook_kind(&path).is_some() && !is_litter && !name.contains(".solved.") && path.is_file() {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
