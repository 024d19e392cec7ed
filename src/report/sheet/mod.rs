//! The report sheet.

use rust_xlsxwriter::{Format, Workbook, XlsxError};

use crate::outcome::Outcome;
use crate::workbook::REPORT_SHEET;

/// A workbook whose one sheet is the report.
pub fn sheet(outcomes: &[Outcome]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name(REPORT_SHEET)?;
    for (row, outcome) in (0..).zip(outcomes) {
        sheet.write_string_with_format(row, 0, &outcome.sheet, &Format::new().set_bold())?;
        sheet.write_string(row, 1, outcome.status.map(|status| status.to_string()).unwrap_or_default())?;
        sheet.write_string(row, 2, outcome.summary())?;
    }
    workbook.save_to_buffer()
}
