//! What is particular to a workbook that Google Sheets exported.

use crate::workbook::Workbook;
use crate::workbook::package::{Element, Package};

const WRAPPER: &str = "__xludf.DUMMYFUNCTION(";

/// Sheets names no program in the files that it writes, and wraps the formulas that Excel lacks.
pub fn is_export(workbook: &Workbook, package: &Package, root: Element<'_>) -> bool {
    let has_properties = ["docProps/app.xml", "docProps/core.xml"].iter().any(|part| package.archive.has(part));
    let is_anonymous = !has_properties && root.child("fileVersion").is_none();
    let mut formulas = workbook.sheets.iter().flat_map(|sheet| &sheet.formulas);
    is_anonymous || formulas.any(|formula| formula.text.contains(WRAPPER))
}
