//! Writes the solved copy, without losing anyone's edits and without disturbing a program that has it open.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use sheetsolve::ErrorKind;

use super::job::Done;
use super::names::{self, folder_of, identity};
use super::seal::Seal;

/// What becomes of edits that were saved in the file that a copy replaces.
#[derive(Clone, Copy, PartialEq)]
pub enum Edits {
    /// The file is moved aside.
    Keep,
    /// The user named the file to be replaced.
    Replace,
    /// The file is the input, so the copy holds them.
    Included,
}

pub enum Attempt {
    Written,
    /// Why the file cannot be replaced just now, as a sentence.
    Blocked(String),
}

/// If the copy is open, a sentence that says so.
pub fn why_open(copy: &Path) -> Option<String> {
    if !copy.is_file() {
        return None;
    }
    let shown = copy.display();
    if cfg!(windows) && File::options().write(true).open(copy).is_err_and(|error| is_held_open(&error)) {
        return Some(format!("{shown} is open in another program."));
    }
    let lock = names::lock_files(copy).into_iter().find(|lock| lock.exists())?;
    let lock = lock.file_name()?.display();
    Some(format!("{shown} is open in a spreadsheet program, going by the hidden file {lock}."))
}

/// Whether Windows refused because another program has the file open.
pub fn is_held_open(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION)
}

pub fn over_input(output: &Path) -> String {
    format!(
        "The solved copy would replace {}, which is an input, and an input is never overwritten. \
         Give --output another name, or leave that file out.",
        output.display()
    )
}

pub fn make_folder_for(file: &Path) -> Result<()> {
    let folder = folder_of(file);
    fs::create_dir_all(folder)
        .with_context(|| format!("Give --output another place, since the folder {} cannot be made", folder.display()))
}

/// Writes the copy, if there is one: under the next free name if it cannot have its own.
pub fn write_somewhere(done: &mut Done, output: &Path, edits: Edits) -> Result<()> {
    let Attempt::Blocked(reason) = try_write(done, output, edits)? else { return Ok(()) };
    let spare = names::spare(output);
    if let Attempt::Blocked(reason) = try_write(done, &spare, edits)? {
        bail!(reason);
    }
    done.notices.push(format!("{reason} The answer is in {} instead.", spare.display()));
    Ok(())
}

/// Writes the copy, if there is one.
pub fn try_write(done: &mut Done, output: &Path, edits: Edits) -> Result<Attempt> {
    let Some(bytes) = &done.unwritten else { return Ok(Attempt::Written) };
    if let Some(reason) = why_open(output) {
        return Ok(Attempt::Blocked(reason));
    }
    make_folder_for(output)?;
    // Only now that its folders exist can every spelling of the path be resolved.
    ensure!(edits == Edits::Included || identity(output) != identity(&done.input), over_input(output));
    let resists = || Ok(Attempt::Blocked(format!("{} is protected, or open in another program.", output.display())));
    if edits == Edits::Keep && output.is_file() && Seal::on(output) != Some(Seal::Copy) {
        let kept = names::kept(output);
        if fs::rename(output, &kept).is_err() {
            return resists();
        }
        let (from, to) = (output.display(), kept.display());
        done.notices.push(format!("{from} may hold edits of yours, so it is kept as {to}."));
        done.kept = Some(kept);
    }
    let seal = if edits == Edits::Included { Seal::Edited } else { Seal::Copy };
    match sheetsolve::write_file(output, &seal.applied_to(bytes), &done.input) {
        Err(error) if error.kind() == ErrorKind::InUse => return resists(),
        result => result?,
    }
    done.unwritten = None;
    done.output = Some(output.to_owned());
    Ok(Attempt::Written)
}
