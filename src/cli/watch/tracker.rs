//! Tells when a file has been saved.

use std::fs::{self, File};
use std::path::Path;
use std::time::SystemTime;

use crate::cli::copy;

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// Differs for a file that was put back with its old time of last change.
    created: Option<SystemTime>,
}

impl Stamp {
    fn of(file: &Path) -> Option<Self> {
        let metadata = fs::metadata(file).ok().filter(fs::Metadata::is_file)?;
        Some(Self { length: metadata.len(), modified: metadata.modified().ok(), created: metadata.created().ok() })
    }
}

#[derive(Default)]
pub struct Tracker {
    /// The version of the file that has been dealt with.
    handled: Option<Stamp>,
    last_seen: Option<Stamp>,
}

impl Tracker {
    /// With the file as it is now dealt with.
    pub fn caught_up(file: &Path) -> Self {
        let stamp = Stamp::of(file);
        Self { handled: stamp, last_seen: stamp }
    }

    /// True once for each new version, when it is as it was at the last look and its writer has let go of it.
    pub fn take_save(&mut self, file: &Path) -> bool {
        let stamp = Stamp::of(file);
        let has_settled = std::mem::replace(&mut self.last_seen, stamp) == stamp;
        if stamp == self.handled || !has_settled || File::open(file).is_err_and(|error| copy::is_held_open(&error)) {
            return false;
        }
        self.handled = stamp;
        stamp.is_some()
    }

    /// Whether the file differs from the version that was dealt with.
    pub fn has_changed(&self, file: &Path) -> bool {
        Stamp::of(file) != self.handled
    }

    /// Gives whether the version that was dealt with is gone, now or since it was taken.
    pub fn forget_if_changed(&mut self, file: &Path) -> bool {
        if self.has_changed(file) {
            self.handled = None;
        }
        self.handled.is_none()
    }
}
