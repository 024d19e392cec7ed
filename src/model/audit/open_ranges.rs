//! Ranges that Google Sheets cut short. It exports `A2:A` as ending at the last row of the formula's own sheet.

use rustc_hash::FxHashSet;

use super::Subject;
use crate::formula::CellSet;
use crate::model::tables::is_filled;
use crate::model::{Doubt, doubt};
use crate::workbook::{Area, CellId, MAX_ROWS};

pub fn doubts(subject: &Subject) -> Vec<Doubt> {
    let (reading, workbook) = (subject.reading, subject.reading.workbook);
    if !workbook.from_sheets {
        return Vec::new();
    }
    let is_cut = |cell: CellId, area: &Area| {
        let sheet = workbook.sheet(cell.sheet);
        let last_row = sheet.cells.last().map_or(0, |last| last.row).max(sheet.last_row);
        let ends_there = area.sheet != cell.sheet && area.bottom == last_row && area.top < last_row;
        let next_row = Area { top: area.bottom + 1, bottom: area.bottom + 1, ..*area };
        ends_there && workbook.cells_in(next_row).any(|(id, _)| is_filled(workbook, id))
    };
    let cells = CellSet::new(subject.graph().formula_cells().collect());
    let mut seen = FxHashSet::default();
    let cut = cells.as_slice().iter().filter_map(|&cell| {
        let areas = reading.formulas.references(cell).ok()?.areas;
        let area = areas.into_iter().find(|area| is_cut(cell, area) && seen.insert(*area))?;
        Some((cell, (cell, area)))
    });
    doubt::few(workbook, cut, |(cell, area)| {
        let data = workbook.cells_in(Area { bottom: MAX_ROWS - 1, ..area }).filter(|(id, _)| is_filled(workbook, *id));
        let whole = Area { bottom: data.last().map_or(area.bottom, |(last, _)| last.row), ..area };
        let (cell, cut, whole) = (reading.address(cell), workbook.area_address(area), workbook.area_address(whole));
        format!(
            "{cell} reads {cut}, though the data goes on, and was solved so. Google Sheets cuts an open range such as \
             A2:A there when it exports. If it was one, write {whole} in Sheets and export again."
        )
    })
}
