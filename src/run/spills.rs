//! The cells of the solved copy that spills grow into, or leave.

use crate::formula::Engine;
use crate::workbook::{CellId, Edits, FormulaKind, SpillEdit, Value};

/// Adds to the edits what a cell's formula now covers, if it is a spill that changed size.
pub fn resize(engine: &mut Engine, anchor: CellId, edits: &mut Edits) {
    let (formulas, workbook) = (engine.formulas, engine.formulas.workbook);
    let Some(saved) = formulas.spill_at(anchor).map(|spill| spill.saved).filter(|saved| saved.first() == anchor) else {
        return;
    };
    let Some(area) = engine.spill_area(anchor).filter(|&area| area != saved) else { return };
    let is_wrapped = workbook.formula(anchor).is_some_and(|formula| formula.kind == FormulaKind::Wrapped);
    let mut put = |cell, value: Value, edit: Option<SpillEdit>| {
        edits.cached.insert(cell, Some(value));
        edits.spills.extend(edit.map(|edit| (cell, edit)));
    };
    if !is_wrapped {
        put(anchor, shown(engine, anchor), Some(SpillEdit::Resized(area)));
    }
    for cell in area.cells().filter(|&cell| !saved.contains(cell)) {
        let value = shown(engine, cell);
        // Sheets exports nothing for the empty end of a list, or for the hidden parts of merged cells.
        if !(is_wrapped && value == "".into()) {
            put(cell, value, is_wrapped.then_some(SpillEdit::Spilled));
        }
    }
    let is_member = |cell: &CellId| formulas.spill_at(*cell).is_some_and(|spill| spill.anchor() == anchor);
    for cell in saved.cells().filter(|&cell| !area.contains(cell)).filter(is_member) {
        put(cell, Value::Blank, Some(SpillEdit::Vacated));
    }
}

fn shown(engine: &mut Engine, cell: CellId) -> Value {
    as_saved(engine.value(cell).unwrap_or_default())
}

/// A formula of Sheets can give a blank, which is saved as an empty text.
pub fn as_saved(result: Value) -> Value {
    if result == Value::Blank { "".into() } else { result }
}
