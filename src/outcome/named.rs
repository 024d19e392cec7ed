//! A cell as the user knows it.

use std::sync::Arc;

use crate::workbook::{CellId, Workbook};

/// A cell as the user knows it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Named {
    /// `Sheet!B4`. For a `--rule` that is about no one cell, empty.
    pub cell: String,
    /// May be empty.
    pub label: String,
    /// `None` for General.
    pub format: Option<NumberFormat>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct NumberFormat {
    pub code: Arc<str>,
    pub date1904: bool,
}

impl Named {
    pub fn new(workbook: &Workbook, cell: Option<CellId>, label: &str) -> Self {
        let code = cell.and_then(|cell| workbook.number_format(cell));
        Self {
            cell: cell.map(|cell| workbook.address(cell)).unwrap_or_default(),
            label: label.into(),
            format: code.map(|code| NumberFormat { code: code.into(), date1904: workbook.date1904 }),
        }
    }
}
