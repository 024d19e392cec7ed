//! The positions of rows and cells in a sheet's XML, where an element without an address follows the one before.

use super::{Damage, Element};
use crate::workbook::{CellId, MAX_COLUMNS};

/// Each `row` of `sheetData`, with its index.
pub fn rows(data: Element<'_>) -> impl Iterator<Item = (u32, Element<'_>)> {
    data.children_named("row").scan(0_u32, |next, row| {
        let stated = row.parsed::<u32>("r").map(|number| number.saturating_sub(1));
        let index = stated.or_else(|| Some(address(row.child("c")?)?.row)).unwrap_or(*next);
        *next = index.saturating_add(1);
        Some((index, row))
    })
}

/// Each `c` of a row, with its column.
pub fn cells(row: Element<'_>) -> impl Iterator<Item = (u32, Element<'_>)> {
    row.children_named("c").scan(0_u32, |next, cell| {
        let column = address(cell).map_or(*next, |id| id.column);
        *next = column + 1;
        Some((column, cell))
    })
}

/// Confirms what writing a cell relies on: that rows ascend, and that each holds only cells of its own.
pub fn check_order(name: &str, data: Element<'_>) -> Result<(), Damage> {
    let mut previous = None;
    for (index, row) in rows(data) {
        let is_own = |cell: Element<'_>| cell.name() == "c" && address(cell).is_none_or(|id| id.row == index);
        if previous.replace(index) >= Some(index) || !row.children().all(|item| is_own(item) || item.name() == "extLst")
        {
            return Err(Damage::on_sheet(name, format!("has row {} out of order", u64::from(index) + 1)));
        }
    }
    Ok(())
}

fn address(cell: Element<'_>) -> Option<CellId> {
    CellId::parse(0, &cell.attribute("r")?)
}

/// The style that a row gives to the positions in it that have no cell. It wins over their column's.
pub fn row_style(row: Element<'_>) -> Option<usize> {
    row.flag("customFormat").then(|| row.parsed("s").unwrap_or(0))
}

/// The style of each column, up to the last that has one.
pub fn column_styles(sheet: Element<'_>) -> Vec<Option<usize>> {
    let mut styles = Vec::new();
    for run in sheet.children_named("cols").flat_map(Element::children) {
        if let (Some(first), Some(last), Some(style)) =
            (run.parsed::<usize>("min"), run.parsed::<usize>("max"), run.parsed("style"))
        {
            let end = last.min(MAX_COLUMNS as usize);
            styles.resize(end.max(styles.len()), None);
            styles[first.saturating_sub(1).min(end)..end].fill(Some(style));
        }
    }
    styles
}
