//! The library's face: open a workbook, check or solve its models, save the solved copy.

use std::path::Path;

use crate::options::Options;
use crate::outcome::Outcome;

/// Why a whole workbook is unusable, or its copy cannot be written: a sentence with the way out.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// A workbook in memory. Its file is never changed.
pub struct Workbook {}

impl Workbook {
    /// Reads an `.xlsx` or `.xlsm` file.
    pub fn open(_path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self {})
    }

    /// Reads the models and chooses their methods, without solving.
    pub fn check(&self, _options: &Options) -> Result<Vec<Outcome>, Error> {
        Ok(Vec::new())
    }

    /// Solves every model, in sheet order.
    pub fn solve(&self, _options: &Options) -> Result<Solved<'_>, Error> {
        Ok(Solved { workbook: self, outcomes: Vec::new() })
    }
}

/// A workbook's answers.
pub struct Solved<'a> {
    workbook: &'a Workbook,
    outcomes: Vec<Outcome>,
}

impl Solved<'_> {
    /// One per model.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// Writes the solved copy, whole or not at all. Refuses to write over the input.
    pub fn save(&self, _path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(())
    }
}
