//! Refuses an oversized workbook before any of it is held in memory.

use std::io::{self, Write};

use super::ReadError;
use crate::workbook::package::{Archive, Damage, Package, Tab};

pub const MAX_BYTES: u64 = 1 << 30;
const MAX_CELLS: u64 = 20_000_000;

/// The headers can be trusted: reading a part fails as soon as it outgrows the size that they state.
pub fn check_size(archive: &Archive) -> Result<(), ReadError> {
    if declared_size(archive) > MAX_BYTES { Err(ReadError::TooLarge) } else { Ok(()) }
}

fn declared_size(archive: &Archive) -> u64 {
    let zip = archive.zip();
    (0..zip.len()).flat_map(|index| zip.by_index_data(index)).fold(0, |sum, entry| sum.saturating_add(entry.size()))
}

/// Counts cell tags as they stream past, if the workbook has room for too many.
pub fn check_cell_count(package: &Package) -> Result<(), ReadError> {
    if declared_size(&package.archive) <= MAX_CELLS * "<c/>".len() as u64 {
        return Ok(());
    }
    let mut zip = package.archive.zip();
    let mut counter = CellCounter::default();
    for part in package.tabs.iter().filter_map(Tab::worksheet) {
        let mut entry = zip.by_index(package.archive.index(part)?).map_err(|error| Damage::unreadable(part, error))?;
        io::copy(&mut entry, &mut counter).map_err(|error| Damage::unreadable(part, error))?;
        CellBudget::default().spend(counter.cells)?;
    }
    Ok(())
}

#[derive(Default)]
struct CellCounter {
    cells: u64,
    state: TagState,
}

/// How much of `<c ` or `<prefix:c ` has just gone by.
#[derive(Default, Clone, Copy)]
enum TagState {
    #[default]
    Outside,
    NameBegins,
    NameIsC,
    NameIsOther,
}

impl Write for CellCounter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for byte in bytes {
            self.state = match (self.state, byte) {
                (_, b'<') => TagState::NameBegins,
                (TagState::Outside, _) => TagState::Outside,
                (_, b':') => TagState::NameBegins,
                (TagState::NameBegins, b'c') => TagState::NameIsC,
                (state, b'>' | b'/' | ..=b' ') => {
                    self.cells += u64::from(matches!(state, TagState::NameIsC));
                    TagState::Outside
                }
                _ => TagState::NameIsOther,
            };
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Counts the cells put in memory, which include those that an array formula only implies.
#[derive(Default)]
pub struct CellBudget {
    spent: u64,
}

impl CellBudget {
    pub fn spend(&mut self, cells: u64) -> Result<(), ReadError> {
        self.spent = self.spent.saturating_add(cells);
        if self.spent > MAX_CELLS { Err(ReadError::TooManyCells) } else { Ok(()) }
    }
}
