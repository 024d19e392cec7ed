//! What is particular to a workbook that Google Sheets exported.

use crate::workbook::package::{Element, Package};
use crate::workbook::wrapper::{Wrapper, with_error_read};
use crate::workbook::{FormulaKind, Sheet, Workbook};

/// Sheets names no program in the files that it writes, and wraps the formulas that Excel lacks.
pub fn is_export(workbook: &Workbook, package: &Package, root: Element<'_>) -> bool {
    let has_properties = ["docProps/app.xml", "docProps/core.xml"].iter().any(|part| package.archive.has(part));
    let is_anonymous = !has_properties && root.child("fileVersion").is_none();
    let mut formulas = workbook.sheets.iter().flat_map(|sheet| &sheet.formulas);
    is_anonymous || formulas.any(|formula| Wrapper::parse(&formula.text).is_some())
}

/// Gives formulas and their saved values the meaning that they had in Sheets, where every array spills.
pub fn interpret(sheet: &mut Sheet) {
    for formula in &mut sheet.formulas {
        formula.kind = match (formula.kind, Wrapper::parse(&formula.text)) {
            (FormulaKind::Array(area), _) if area.first() == formula.anchor => FormulaKind::Spill(area),
            (FormulaKind::Plain, Some(wrapper)) if wrapper.is_spilled() => FormulaKind::Spilled,
            (FormulaKind::Plain, Some(_)) => FormulaKind::Wrapped,
            (kind, _) => kind,
        };
    }
    for cell in sheet.cells.iter_mut().filter(|cell| cell.formula.is_some()) {
        cell.value = with_error_read(std::mem::take(&mut cell.value));
    }
}
