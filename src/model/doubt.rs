//! A warning that the model solved may not be the model meant.

use super::regions::list_cells;
use crate::workbook::{CellId, Workbook};

/// Of one kind, in one model. The rest share one.
const MOST_SPELLED_OUT: usize = 5;

/// A warning that the model solved may not be the model meant.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Doubt {
    cell: String,
    text: String,
}

impl Doubt {
    /// The text names the cell and the decision concerned, says how it was taken, and shows what to type.
    pub(crate) fn new(workbook: &Workbook, cell: CellId, text: String) -> Self {
        Self { cell: workbook.address(cell), text }
    }

    /// The cell to edit, as `Sheet!B4`.
    pub fn cell(&self) -> &str {
        &self.cell
    }

    /// What was not understood, how it was taken, and what to type instead.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// A doubt for each of the first few cells, and one that lists the rest.
pub fn few<T>(
    workbook: &Workbook,
    found: impl IntoIterator<Item = (CellId, T)>,
    text: impl Fn(T) -> String,
) -> Vec<Doubt> {
    let mut found = found.into_iter();
    let spelled_out = found.by_ref().take(MOST_SPELLED_OUT);
    let mut doubts: Vec<Doubt> = spelled_out.map(|(cell, about)| Doubt::new(workbook, cell, text(about))).collect();
    if let Some((cell, about)) = found.next() {
        let rest: Vec<CellId> = found.map(|(cell, _)| cell).collect();
        let likewise =
            if rest.is_empty() { String::new() } else { format!(" See also {}.", list_cells(workbook, &rest)) };
        doubts.push(Doubt::new(workbook, cell, text(about) + &likewise));
    }
    doubts
}
