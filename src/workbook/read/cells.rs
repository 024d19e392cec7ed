//! Streams a sheet's cells through calamine, then adds the fills and arrays of its layout.

use std::fmt::Display;
use std::io::{self, BufReader, Read};

use calamine::{XlsxCellReader, XlsxFormulaMetadata};
use rustc_hash::FxHashMap;

use super::layout::Layout;
use super::limits::CellBudget;
use super::values::Values;
use super::{ReadError, formula_text};
use crate::workbook::package::{Damage, Package, strings};
use crate::workbook::{Area, Cell, CellId, Formula, FormulaKind, MAX_COLUMNS, MAX_ROWS, Sheet, Value};

pub struct CellReader<'a> {
    package: &'a Package,
    strings: Vec<String>,
    values: Values,
    budget: CellBudget,
}

impl<'a> CellReader<'a> {
    pub fn new(package: &'a Package, date1904: bool) -> Result<Self, Damage> {
        let table = package.archive.linked_document(&package.links, "sharedStrings")?;
        let strings = table.iter().flat_map(|table| table.root().children_named("si")).map(strings::rich_text);
        Ok(Self { package, strings: strings.collect(), values: Values::new(date1904), budget: CellBudget::default() })
    }

    pub fn read(&mut self, index: u32, part: &str, layout: Layout, sheet: &mut Sheet) -> Result<(), ReadError> {
        self.stream(index, part, &layout, sheet)?;
        sheet.line_fills = layout.line_fills(&mut self.budget)?;
        sheet.conditional_fills = layout.conditional_fills;
        sheet.number_styles = layout.number_styles;
        (sheet.last_row, sheet.last_column) = (layout.last_row, layout.last_column);
        sheet.hidden_rows = layout.hidden_rows;
        update(sheet, layout.cell_fills.into_iter(), |cell, fill| cell.fill = Some(fill));
        self.add_arrays(layout.formulas, sheet)?;
        sheet.cells.shrink_to_fit();
        Ok(())
    }

    fn stream(&mut self, index: u32, part: &str, layout: &Layout, sheet: &mut Sheet) -> Result<(), ReadError> {
        let Some(start) = layout.cells_start else { return Ok(()) };
        let damage = |fault: String| ReadError::from(Damage::on_sheet(&sheet.name, fault));
        let unreadable = |error: &dyn Display| Damage::unreadable(part, error);
        let mut zip = self.package.archive.zip();
        let mut entry = zip.by_index(self.package.archive.index(part)?).map_err(|error| unreadable(&error))?;
        // What comes first includes a `dimension`, which scripts get wrong and calamine would insist on.
        io::copy(&mut entry.by_ref().take(start as u64), &mut io::sink()).map_err(|error| unreadable(&error))?;
        let mut xml = quick_xml::Reader::from_reader(BufReader::new(entry));
        xml.config_mut().expand_empty_elements = true;
        // `calamine::Xlsx` looks for strings and styles under fixed names, so its cell reader is given the part
        // directly. Without number formats, it leaves dates as serial numbers.
        let mut reader =
            XlsxCellReader::new(xml, &self.strings, &[], &[], false).map_err(|error| unreadable(&error))?;
        let mut shared = SharedFormulas::default();
        let mut previous: Option<CellId> = None;
        while let Some(record) = reader.next_cell_with_formula_metadata().map_err(|error| {
            let place = previous.map(|cell| format!(" after {}", cell.a1())).unwrap_or_default();
            damage(format!("has an unreadable cell{place}: {error}"))
        })? {
            let (row, column) = record.pos;
            let id = CellId::new(index, row, column);
            if row >= MAX_ROWS || column >= MAX_COLUMNS {
                return Err(damage("has a cell beyond the last row or column".into()));
            }
            if previous.replace(id) >= Some(id) {
                return Err(damage(format!("has {} twice or out of order", id.a1())));
            }
            let has_formula = record.formula.is_some();
            let formula = record.formula.and_then(|found| shared.add(found, id, &mut sheet.formulas));
            let value = self.values.convert(record.value);
            if has_formula && formula.is_none() && matches!(value, Value::Blank | Value::Number(0.0)) {
                sheet.empty_formulas.push(id);
            }
            if value != Value::Blank || has_formula || layout.has_line_fill(row, column) {
                self.budget.spend(1)?;
                sheet.cells.push(Cell { row, column, value, formula, fill: None });
            }
        }
        match sheet.formulas.iter().find(|formula| formula.text.is_empty()) {
            Some(orphan) => Err(damage(format!("has lost the formula of {}", orphan.anchor.a1()))),
            None => Ok(()),
        }
    }

    fn add_arrays(&mut self, formulas: Vec<Formula>, sheet: &mut Sheet) -> Result<(), ReadError> {
        let mut areas = Vec::new();
        for formula in formulas {
            let area = match formula.kind {
                FormulaKind::Array(area) | FormulaKind::Spill(area) | FormulaKind::DataTable(area) => area,
                _ => Area::from(formula.anchor),
            };
            self.budget.spend(area.size() - 1)?;
            // calamine has given an array's text to its first cell, as a plain formula.
            let index = sheet.cell(formula.anchor.row, formula.anchor.column).and_then(|cell| cell.formula);
            areas.push((area, index.unwrap_or(sheet.formulas.len() as u32)));
            match index {
                Some(index) => sheet.formulas[index as usize] = formula,
                None => sheet.formulas.push(formula),
            }
        }
        let members = areas.into_iter().flat_map(|(area, index)| area.cells().map(move |id| (id, index)));
        update(sheet, members, |cell, index| cell.formula = cell.formula.or(Some(index)));
        Ok(())
    }
}

/// Changes the cell at each position, creating those that are absent.
pub fn update<T>(sheet: &mut Sheet, changes: impl Iterator<Item = (CellId, T)>, apply: impl Fn(&mut Cell, T)) {
    let mut added = Vec::new();
    for (id, change) in changes {
        if let Some(index) = sheet.position(id.row, id.column) {
            apply(&mut sheet.cells[index], change);
        } else {
            let mut cell = Cell { row: id.row, column: id.column, ..Cell::default() };
            apply(&mut cell, change);
            added.push(cell);
        }
    }
    if !added.is_empty() {
        sheet.cells.append(&mut added);
        sheet.cells.sort_by_key(|cell| (cell.row, cell.column));
        sheet.cells.dedup_by_key(|cell| (cell.row, cell.column));
    }
}

/// Where the formula of each shared index is in the sheet's list.
#[derive(Default)]
struct SharedFormulas(FxHashMap<usize, u32>);

impl SharedFormulas {
    fn add(&mut self, found: XlsxFormulaMetadata, anchor: CellId, formulas: &mut Vec<Formula>) -> Option<u32> {
        let group = found.shared_index();
        let text = match found {
            XlsxFormulaMetadata::Normal { formula } | XlsxFormulaMetadata::Shared { formula, .. } => {
                formula_text(&formula)
            }
            _ => String::new(),
        };
        let formula = Formula { text, anchor, kind: FormulaKind::Plain };
        match group.and_then(|group| self.0.get(&group).copied()) {
            // Excel leaves an empty formula in the other cells of an array.
            None if group.is_none() && formula.text.is_empty() => None,
            Some(index) if formula.text.is_empty() => Some(index),
            // A cell that shares the formula came before the one that spells it.
            Some(index) if formulas[index as usize].text.is_empty() => {
                formulas[index as usize] = formula;
                Some(index)
            }
            _ => {
                let index = formulas.len() as u32;
                formulas.push(formula);
                self.0.extend(group.map(|group| (group, index)));
                Some(index)
            }
        }
    }
}
