//! References into tables, such as `Roster[[#This Row],[Gold]]`.

use formualizer_parse::parser::{SpecialItem, TableReference, TableRowSpecifier, TableSpecifier};

use super::tree::{Line, Reference, Tree};
use crate::formula::fault::FaultKind;
use crate::workbook::{CellId, ErrorKind, Table, Workbook, same_name};

/// The plain reference that a structured one stands for.
pub fn resolve(reference: &TableReference, anchor: CellId, workbook: &Workbook) -> Tree {
    let meant = |table: &&Table| match reference.name.as_str() {
        "" => table.area.contains(anchor),
        name => same_name(&table.name, name),
    };
    let found = workbook.tables.iter().find(meant).and_then(|table| part_of(table, reference.specifier.as_ref()));
    let missing = || FaultKind::Missing(format!("a part of the table {} that does not exist", reference.name).into());
    found.map_or_else(|| Tree::Broken(missing(), ErrorKind::Ref), Tree::Reference)
}

/// Without a specifier, the table's data.
pub fn part_of(table: &Table, specifier: Option<&TableSpecifier>) -> Option<Reference> {
    use {SpecialItem as Item, TableRowSpecifier as Row, TableSpecifier as Part};
    let area = table.area;
    let data = area.top.saturating_add(table.header_rows)..(area.bottom + 1).saturating_sub(table.totals_rows);
    let column = |name: &str| {
        let position = table.columns.iter().position(|column| same_name(column.trim(), name.trim()))?;
        Some(area.left + position as u32).filter(|&column| column <= area.right)
    };
    let (mut bands, mut this_row, mut columns) = (Vec::new(), false, [area.left, area.right]);
    let mut open: Vec<&Part> = specifier.into_iter().collect();
    while let Some(part) = open.pop() {
        match part {
            Part::Combination(parts) => open.extend(parts.iter().map(Box::as_ref)),
            Part::Column(name) => columns = [column(name)?; 2],
            Part::ColumnRange(first, last) => columns = [column(first)?, column(last)?],
            Part::All | Part::SpecialItem(Item::All) | Part::Row(Row::All) => bands.push(area.top..area.bottom + 1),
            Part::Data | Part::SpecialItem(Item::Data) | Part::Row(Row::Data) => bands.push(data.clone()),
            Part::Headers | Part::SpecialItem(Item::Headers) | Part::Row(Row::Headers) => {
                bands.push(area.top..data.start);
            }
            Part::Totals | Part::SpecialItem(Item::Totals) | Part::Row(Row::Totals) => {
                bands.push(data.end..area.bottom + 1);
            }
            Part::SpecialItem(Item::ThisRow) | Part::Row(Row::Current) => this_row = true,
            Part::Row(Row::Index(_)) => return None,
        }
    }
    let band = bands.into_iter().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(data);
    let rows = match this_row {
        true => [Line::Relative(0); 2],
        false if band.is_empty() || band.end > area.bottom + 1 => return None,
        false => [band.start, band.end - 1].map(Line::Fixed),
    };
    Some(Reference { sheets: Some((area.sheet, area.sheet)), rows, columns: columns.map(Line::Fixed) })
}
