//! The temporary file that becomes an output: who may read it, and that a killed run does not leave it lying around.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tempfile::NamedTempFile;

const PREFIX: &str = ".sheetsolve-";
const SUFFIX: &str = ".tmp";

/// A hidden file in the folder that holds these bytes, ready to be renamed.
pub fn stage(folder: &Path, bytes: &[u8], source: Option<&Path>) -> io::Result<NamedTempFile> {
    remove_abandoned(folder);
    let mut names = tempfile::Builder::new();
    names.prefix(PREFIX).suffix(SUFFIX);
    // Not every file system has files without names.
    #[cfg(target_os = "linux")]
    if let Ok(staged) = stage_unnamed(&names, folder, bytes, source) {
        return Ok(staged);
    }
    let staged = names.make_in(folder, |name| access::options(source).create_new(true).open(name))?;
    fill(staged.as_file(), bytes, source)?;
    Ok(staged)
}

/// The file gets its name only once it is whole. Until then it ends with the process.
#[cfg(target_os = "linux")]
fn stage_unnamed(
    names: &tempfile::Builder,
    folder: &Path,
    bytes: &[u8],
    source: Option<&Path>,
) -> io::Result<NamedTempFile> {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;

    use rustix::fs::{AtFlags, CWD, OFlags, linkat};

    let file = access::options(source).custom_flags(OFlags::TMPFILE.bits().cast_signed()).open(folder)?;
    fill(&file, bytes, source)?;
    let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
    names.make_in(folder, |name| {
        linkat(CWD, &handle, CWD, name, AtFlags::SYMLINK_FOLLOW)?;
        file.try_clone()
    })
}

fn fill(mut file: &File, bytes: &[u8], source: Option<&Path>) -> io::Result<()> {
    // The lock tells other runs that the file is not abandoned. Where there are no locks, they remove nothing.
    let _ = file.try_lock();
    access::take_group(file, source)?;
    file.write_all(bytes)?;
    file.sync_all()
}

/// Removes what killed runs have left. Once for each folder, which may hold thousands of workbooks.
fn remove_abandoned(folder: &Path) {
    static TIDIED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !TIDIED.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
        if is_ours && is_abandoned(&entry.path()).unwrap_or(false) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_abandoned(path: &Path) -> io::Result<bool> {
    const TIME_TO_LOCK: Duration = Duration::from_secs(60);
    let metadata = fs::symlink_metadata(path)?;
    let may_be_new = metadata.len() == 0 && !metadata.modified()?.elapsed().is_ok_and(|age| age > TIME_TO_LOCK);
    Ok(metadata.is_file() && !may_be_new && File::open(path)?.try_lock().is_ok())
}

#[cfg(unix)]
mod access {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};

    use super::*;

    const OWNER: u32 = 0o600;
    const GROUP: u32 = 0o060;
    const EVERYONE: u32 = 0o666;

    pub fn options(source: Option<&Path>) -> OpenOptions {
        let mode_of = |source| fs::metadata(source).map_or(OWNER, |source| source.mode() & EVERYONE | OWNER);
        File::options().write(true).mode(source.map_or(EVERYONE, mode_of)).clone()
    }

    /// The rights of the source's group must not pass to another group.
    pub fn take_group(file: &File, source: Option<&Path>) -> io::Result<()> {
        let Some(Ok(source)) = source.map(fs::metadata) else { return Ok(()) };
        let own = file.metadata()?;
        let as_others = own.mode() & !GROUP | (own.mode() << 3) & GROUP;
        if own.gid() == source.gid() || fchown(file, None, Some(source.gid())).is_ok() || as_others == own.mode() {
            return Ok(());
        }
        file.set_permissions(fs::Permissions::from_mode(as_others))
    }
}

/// A new file takes the permissions of its folder.
#[cfg(not(unix))]
mod access {
    use super::*;

    pub fn options(_source: Option<&Path>) -> OpenOptions {
        File::options().write(true).clone()
    }

    pub fn take_group(_file: &File, _source: Option<&Path>) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_killed_run_left_is_removed_but_not_what_a_live_one_is_writing() {
        let folder = tempfile::tempdir().unwrap();
        let [left, live, other] =
            [".sheetsolve-left.tmp", ".sheetsolve-live.tmp", "other.tmp"].map(|name| folder.path().join(name));
        [&left, &live, &other].iter().for_each(|path| fs::write(path, "half").unwrap());
        let writer = File::open(&live).unwrap();
        writer.lock().unwrap();
        drop(stage(folder.path(), b"whole", None).unwrap());
        assert_eq!([left, live, other].map(|path| path.exists()), [false, true, true]);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}
