//! Likely mistakes: a colour that just misses, a decision that changes nothing, a sum that stops short.

use super::short_sums;
use crate::formula::CellSet;
use crate::model::hue::Hue;
use crate::model::reading::{Draft, Reading};
use crate::model::regions::list_cells;
use crate::options::Source;
use crate::workbook::{CellId, Rgb, Value};

pub fn in_model(reading: &Reading, draft: &Draft, in_use: &CellSet) -> Vec<String> {
    let graph = reading.trace_model(draft);
    let decisions = CellSet::new(draft.cells());
    let mut remarks = Vec::new();
    if draft.source != Source::Solver {
        let mut cells: Vec<CellId> =
            graph.blocks().flat_map(|block| reading.workbook.cells_in(block)).map(|(id, _)| id).collect();
        cells.extend(
            reading
                .workbook
                .sheet(draft.sheet)
                .cells
                .iter()
                .filter(|cell| cell.formula.is_some())
                .map(|cell| CellId::new(draft.sheet, cell.row, cell.column)),
        );
        cells.retain(|&cell| {
            !in_use.contains(cell) && (draft.target.is_none() || reading.workbook.formula(cell).is_none())
        });
        remarks.extend(near_misses_among(reading, cells));
    }
    let read = graph.read_among(&decisions);
    let unread: Vec<CellId> = draft.cells().into_iter().filter(|&cell| !read.contains(cell)).collect();
    if !unread.is_empty() && draft.error.is_none() {
        let cells = list_cells(reading.workbook, &unread);
        remarks.push(format!("{cells}: neither the target nor a constraint depends on this decision."));
    }
    remarks.extend(short_sums::in_model(reading, &graph, &decisions));
    remarks
}

pub fn near_misses(reading: &Reading, sheet: u32) -> Vec<String> {
    let filled = reading.workbook.sheet(sheet).cells.iter().filter(|cell| cell.fill.is_some());
    near_misses_among(reading, filled.map(|cell| CellId::new(sheet, cell.row, cell.column)).collect())
}

/// Values that are nearly yellow, and formulas that are nearly orange.
fn near_misses_among(reading: &Reading, cells: Vec<CellId>) -> Vec<String> {
    let workbook = reading.workbook;
    let remark = |hue: Hue, role: &str, example: &str| {
        let is_near = |&id: &CellId| {
            workbook.cell(id).is_some_and(|cell| match (cell.fill.and_then(Hue::nearly), cell.formula.is_some()) {
                (Some(near), true) => near == Hue::Orange && hue == Hue::Orange,
                (Some(_), false) => hue == Hue::Yellow && !matches!(cell.value, Value::Text(_)),
                (None, _) => false,
            })
        };
        let near: Vec<CellId> = cells.iter().copied().filter(is_near).collect();
        let Rgb(red, green, blue) = workbook.cell(*near.first()?)?.fill?;
        let (cells, hue) = (list_cells(workbook, &near), hue.name());
        Some(format!(
            "{cells}: the fill {red:02X}{green:02X}{blue:02X} is near to {hue}, but does not count as it. \
             If this is a {role}, use a clearer {hue} such as {example}."
        ))
    };
    remark(Hue::Yellow, "decision", "FFFF00").into_iter().chain(remark(Hue::Orange, "target", "FF9933")).collect()
}
