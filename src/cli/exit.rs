//! Exit codes.

use std::process::ExitCode;

use sheetsolve::Status;

/// A run exits with the highest code of its parts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    NoAnswer = 1,
    Unusable = 2,
    Interrupted = 130,
}

impl From<Option<Status>> for Exit {
    fn from(status: Option<Status>) -> Self {
        match status {
            Some(Status::Error) => Self::Unusable,
            Some(status) if !status.is_answer() => Self::NoAnswer,
            _ => Self::Success,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
