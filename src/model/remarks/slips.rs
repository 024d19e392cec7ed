//! Likely mistakes: a colour that just misses, and a sum that stops short.

use crate::formula::CellSet;
use crate::model::headings::Axis;
use crate::model::hue::Hue;
use crate::model::reading::{Draft, Reading};
use crate::model::regions::list_cells;
use crate::options::Source;
use crate::workbook::{Area, CellId, Rgb, Value};

/// More sums than this that stop short are a pattern, not a slip.
const MOST_SHORT_SUMS: usize = 10;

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
    let mut formulas: Vec<CellId> = graph.formula_cells().collect();
    formulas.sort_unstable();
    remarks.extend(formulas.into_iter().filter_map(|cell| short_sum(reading, &decisions, cell)).take(MOST_SHORT_SUMS));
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

/// A sum over all of a run of decisions, or of their rows' formulas, but for the last or the first.
fn short_sum(reading: &Reading, decisions: &CellSet, cell: CellId) -> Option<String> {
    let workbook = reading.workbook;
    workbook.formula(cell).filter(|formula| formula.text.to_uppercase().contains("SUM"))?;
    let areas_of = |cell| reading.formulas.references(cell).map(|references| references.areas).unwrap_or_default();
    let is_yellow = |id: CellId| {
        let is_marked =
            |cell: &crate::workbook::Cell| cell.formula.is_none() && Hue::of(cell).is_some_and(Hue::decides);
        decisions.contains(id)
            || workbook.cell(id).is_some_and(|cell| is_marked(cell) && !matches!(cell.value, Value::Text(_)))
    };
    let areas = areas_of(cell);
    let ends = areas
        .iter()
        .flat_map(|&area| [Axis::Column, Axis::Row].map(|axis| [(area, axis, 1), (area, axis, -1)]))
        .flatten();
    ends.into_iter().find_map(|(area, axis, way)| {
        let is_in_run = |id: CellId| {
            let is_own = |read: &Area| read.size() == 1 && is_yellow(read.first()) && is_across(axis, id, read.first());
            id != cell && (is_yellow(id) || (workbook.formula(id).is_some() && areas_of(id).iter().any(is_own)))
        };
        let (near, far) = if way > 0 { (area.last(), area.first()) } else { (area.first(), area.last()) };
        let missed = axis
            .step(near, way)
            .filter(|&missed| !is_across(axis, near, far) && is_in_run(near) && is_in_run(missed))?;
        let goes_on = [axis.step(missed, way), axis.step(far, -way)].into_iter().flatten().any(is_in_run);
        // The next line of a running total takes the cell in.
        let neighbours =
            [axis.step(cell, way), Some(cell)].into_iter().flatten().filter(|&id| workbook.formula(id).is_some());
        let is_running = axis
            .step(cell, -way)
            .is_some_and(|before| workbook.formula(before).is_some() && is_across(axis, cell, near));
        let is_counted = neighbours.flat_map(areas_of).any(|other| other.contains(missed)) && is_running;
        let is_named = areas.iter().any(|other| other.contains(missed));
        (!goes_on && !is_counted && !is_named).then(|| {
            let line = if axis == Axis::Column { "row" } else { "column" };
            let [cell, missed] = [cell, missed].map(|cell| workbook.address(cell));
            format!(
                "{cell} sums {}, which stops one {line} short of {missed}. If that should count, extend the range.",
                area.a1()
            )
        })
    })
}

/// Whether two cells are equally far along an axis.
fn is_across(axis: Axis, a: CellId, b: CellId) -> bool {
    if axis == Axis::Column { a.row == b.row } else { a.column == b.column }
}
