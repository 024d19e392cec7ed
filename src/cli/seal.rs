//! Tells a copy that is as sheetsolve wrote it from one that someone has saved since.
//!
//! The copy's zip comment ends in a checksum of every byte before it. Spreadsheet programs pass over the comment, and
//! drop it when they save. Unlike a time or a list of files, it travels with the copy through checkouts and syncs.

use std::fs;
use std::path::Path;

const CHECKSUM_DIGITS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Seal {
    /// Solving the input again loses nothing.
    Copy,
    /// Someone's edits, solved in place.
    Edited,
}

impl Seal {
    fn words(self) -> &'static str {
        match self {
            Self::Copy => "sheetsolve copy ",
            Self::Edited => "sheetsolve edited copy ",
        }
    }

    /// `zip` has no comment yet, so it ends in two bytes for a comment's length.
    pub fn applied_to(self, zip: &[u8]) -> Vec<u8> {
        let length = (self.words().len() + CHECKSUM_DIGITS) as u16;
        let start = zip.strip_suffix(&[0, 0]).unwrap_or(zip);
        let mut sealed = [start, &length.to_le_bytes(), self.words().as_bytes()].concat();
        sealed.extend(checksum(&sealed).bytes());
        sealed
    }

    /// `None` if the file has changed since it was sealed, never was sealed, or cannot be read.
    pub fn on(file: &Path) -> Option<Self> {
        let bytes = fs::read(file).ok()?;
        let (sealed, digits) = bytes.split_last_chunk::<CHECKSUM_DIGITS>()?;
        let is_intact = checksum(sealed).as_bytes() == digits;
        [Self::Copy, Self::Edited].into_iter().find(|seal| is_intact && sealed.ends_with(seal.words().as_bytes()))
    }
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:0CHECKSUM_DIGITS$x}", crc32fast::hash(bytes))
}
