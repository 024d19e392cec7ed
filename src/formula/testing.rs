//! Small workbooks for tests and fuzzing.

use crate::workbook::{Cell, CellId, Formula, FormulaKind, Sheet, Value, Workbook};

pub fn at(address: &str) -> CellId {
    CellId::parse(0, address).unwrap_or(CellId::new(0, 0, 0))
}

/// One sheet, each cell as it would be typed.
pub fn workbook(cells: &[(&str, &str)]) -> Workbook {
    let mut sheet = Sheet { name: "Sheet1".into(), ..Sheet::default() };
    for &(address, typed) in cells {
        let anchor = at(address);
        let mut cell = Cell { row: anchor.row, column: anchor.column, ..Cell::default() };
        match typed.strip_prefix('=') {
            Some(text) => {
                cell.formula = Some(sheet.formulas.len() as u32);
                sheet.formulas.push(Formula { text: text.into(), anchor, kind: FormulaKind::Plain });
            }
            None => cell.value = typed.parse::<f64>().map_or(Value::from(typed), Value::from),
        }
        sheet.cells.push(cell);
    }
    sheet.cells.sort_by_key(|cell| (cell.row, cell.column));
    Workbook { sheets: vec![sheet], ..Workbook::default() }
}
