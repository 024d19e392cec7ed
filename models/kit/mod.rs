//! What the samples share: one look, and a way to lay out a sheet in A1 notation.

mod chart;
mod reference;
mod sheet;
mod style;

pub use anyhow::Result;
pub use rust_xlsxwriter::{ChartType, Workbook};
use rust_xlsxwriter::{DocProperties, ExcelDateTime};
pub use sheet::Sheet;
pub use style::{BROKEN, CALCULATION, CHOSEN, DECISION, HEADING, INPUT, LABEL, REMARK, RULE, SIGN, TARGET};

pub fn workbook(sheets: impl IntoIterator<Item = Sheet>) -> Workbook {
    let mut workbook = Workbook::new();
    for sheet in sheets {
        workbook.push_worksheet(sheet.worksheet);
    }
    workbook
}

/// The bytes of the file. The creation date is fixed, so that they are the same on every run.
pub fn save(mut workbook: Workbook) -> Result<Vec<u8>> {
    let created = ExcelDateTime::from_ymd(2026, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_author("The sheetsolve authors").set_creation_datetime(&created));
    Ok(workbook.save_to_buffer()?)
}
