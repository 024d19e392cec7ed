//! An outcome as text for a terminal.

use std::fmt;

use crate::options::Progress;
use crate::outcome::Outcome;

/// The text with its control characters spelled out, so that a terminal shows them instead of obeying them.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let status = self.status.map_or("checked".into(), |status| status.to_string());
        let text = format!("{}: {status} {}{}", self.sheet, self.summary(), self.message().unwrap_or_default());
        writeln!(formatter, "{}", printable(&text))?;
        self.choices().try_for_each(|(cell, choice)| writeln!(formatter, "  {} {choice:?}", printable(cell)))
    }
}

impl fmt::Display for Progress<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {} tried", printable(self.sheet), self.evaluations)
    }
}
