//! The inputs to solve a model again for: those of `--sweep`, else those marked `try`.

use std::collections::BTreeMap;

use super::flags::Flags;
use super::headings::Axis;
use super::hue::Hue;
use super::reading::{Draft, Reading};
use super::regions::list_cells;
use super::{ModelError, Sweep, words};
use crate::formula::CellSet;
use crate::options::Source;
use crate::workbook::{CellId, Value};

/// Blue cells with a `try`, and its values or the reason why it has none.
pub type Tries = BTreeMap<CellId, Result<Vec<Value>, String>>;

pub fn tries(reading: &Reading, counts: &dyn Fn(u32) -> bool) -> Tries {
    let workbook = reading.workbook;
    let is_input =
        |id: &CellId| workbook.cell(*id).is_some_and(|cell| cell.formula.is_none() && Hue::of(cell) == Some(Hue::Blue));
    let mut found = Tries::new();
    let mut add = |cell: CellId, text: &str| {
        let holds_text = matches!(workbook.stored_value(cell), Value::Text(_));
        found.extend(words::tried(text, holds_text).map(|values| (cell, values)));
    };
    let has_try = |text: &str| words::tried(text, true).is_some();
    for (number, sheet) in (0..).zip(&workbook.sheets).filter(|(number, _)| counts(*number)) {
        if sheet.cells.iter().any(|cell| matches!(&cell.value, Value::Text(text) if has_try(text))) {
            let headings = reading.labels.headings(number);
            for (index, (area, text)) in headings.texts.iter().enumerate().filter(|(_, (_, text))| has_try(text)) {
                let first_along = |axis| {
                    let cells = headings.stretches(index, axis).flat_map(|stretch| workbook.cells_in(stretch));
                    cells.map(|(cell, _)| cell).find(|cell| is_input(cell) && !area.contains(*cell))
                };
                let is_remark = text.trim_start_matches(['(', ' ']).to_lowercase().starts_with("try");
                let before = Axis::Row.step(area.first(), -1).filter(|cell| is_remark && is_input(cell));
                let labelled = || first_along(Axis::Row).or_else(|| first_along(Axis::Column));
                before.or_else(labelled).into_iter().for_each(|cell| add(cell, text));
            }
        }
        sheet.notes.iter().filter(|(cell, _)| is_input(cell)).for_each(|(cell, note)| add(*cell, note));
    }
    found
}

pub fn of_model(reading: &Reading, flags: &Flags, tries: &Tries, draft: &mut Draft) -> Result<Vec<Sweep>, ModelError> {
    let sweep = |cell, values: &[Value]| Sweep { cell, label: reading.labels.shown(cell), values: values.to_vec() };
    let read_among = |cells: Vec<CellId>| reading.trace_model(draft).read_among(&CellSet::new(cells));
    let is_decided = |cell: CellId| draft.decisions.iter().any(|decision| decision.cell == cell);
    if !flags.sweeps.is_empty() {
        let swept: Vec<CellId> = flags.sweeps.iter().map(|(cell, _)| *cell).collect();
        if let Some(cell) = swept.iter().find(|&&cell| is_decided(cell)).map(|&cell| reading.address(cell)) {
            return Err(ModelError(format!(
                "--sweep: {cell} is a decision. To sweep it as an input, add --lock {cell}."
            )));
        }
        let read = read_among(swept.clone());
        for cell in swept.into_iter().filter(|&cell| !read.contains(cell)).map(|cell| reading.address(cell)) {
            draft
                .warnings
                .push(format!("--sweep: this model does not depend on {cell}, so its values change nothing."));
        }
        return Ok(flags.sweeps.iter().map(|(cell, values)| sweep(*cell, values)).collect());
    }
    if tries.is_empty() || draft.source == Source::Solver {
        return Ok(Vec::new());
    }
    let read = read_among(tries.keys().copied().filter(|&cell| !flags.decides(cell)).collect());
    let (swept, rest) = read.as_slice().split_at(read.as_slice().len().min(2));
    if !rest.is_empty() {
        let rest = list_cells(reading.workbook, rest);
        draft.warnings.push(format!(
            "{rest}: \"try\" was ignored, as a sweep varies at most two inputs. Choose them with --sweep."
        ));
    }
    let refusal = |cells: &[CellId], reason: &str| {
        ModelError(format!("The \"try\" on {} cannot be swept: {reason}.", list_cells(reading.workbook, cells)))
    };
    let mut sweeps = Vec::new();
    for (cell, values) in tries.iter().filter(|(cell, _)| swept.contains(cell)) {
        sweeps.push(sweep(*cell, values.as_ref().map_err(|reason| refusal(&[*cell], reason))?));
    }
    match sweeps.iter().map(|sweep| sweep.values.len()).product::<usize>() > words::MAX_POINTS {
        true => Err(refusal(swept, "the grid has over 10,000 points; use larger steps")),
        false => Ok(sweeps),
    }
}
