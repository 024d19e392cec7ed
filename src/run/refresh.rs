//! Fresh cached values for the solved copy. LibreOffice and file viewers show them without recalculating.

use super::spills;
use crate::formula::{Contents, Engine, Formulas};
use crate::graph::{Sampling, op};
use crate::workbook::{CellId, Edits, Value, Workbook};

/// A sheet with more formulas is left alone if no change can reach it and a sample of its values is right.
const LARGE_SHEET: usize = 20_000;
const SAMPLE: usize = 50;

/// Each formula's new value where the file holds another, and `None` where it cannot be known. Spills take their new size.
pub fn stale_values(formulas: &Formulas, contents: &Contents, sampling: Sampling) -> Edits {
    let workbook = formulas.workbook;
    let mut engine = Engine::new(formulas, contents);
    engine.sampling = Some(sampling);
    let change = |engine: &mut Engine, cell: CellId| match (
        engine.value(cell).map(spills::as_saved),
        workbook.stored_value(cell),
    ) {
        (Ok(Value::Number(fresh)), Value::Number(stored)) if op::subtract(fresh, stored) == 0.0 => None,
        (Ok(fresh), stored) => (fresh != stored).then_some((cell, Some(fresh))),
        (Err(_), stored) => (stored != Value::Blank).then_some((cell, None)),
    };
    let (mut stale, mut reached) = (Edits::default(), None);
    for sheet in 0..workbook.sheets.len() as u32 {
        let cells: Vec<CellId> = workbook.formula_cells(sheet).collect();
        let is_sound = cells.len() > LARGE_SHEET
            && !reached.get_or_insert_with(|| reached_sheets(workbook, contents))[sheet as usize]
            && cells.iter().all(|&cell| workbook.stored_value(cell) != Value::Blank)
            && cells.iter().step_by(cells.len() / SAMPLE).all(|&cell| change(&mut engine, cell).is_none());
        if !is_sound {
            stale.cached.extend(cells.iter().filter_map(|&cell| change(&mut engine, cell)));
            cells.into_iter().for_each(|cell| spills::resize(&mut engine, cell, &mut stale));
        }
    }
    stale
}

/// The sheets that a change may reach, judged by the words in their formulas so that none has to be parsed.
fn reached_sheets(workbook: &Workbook, contents: &Contents) -> Vec<bool> {
    let mut reached = vec![false; workbook.sheets.len()];
    contents.keys().for_each(|cell| reached[cell.sheet as usize] = true);
    let names = workbook.names.iter().map(|name| &name.name).chain(workbook.tables.iter().map(|table| &table.name));
    let anywhere: Vec<String> = names.map(|name| name.to_lowercase()).chain(["indirect".into()]).collect();
    loop {
        let sheet_words = workbook.sheets.iter().zip(&reached).filter(|(_, reached)| **reached);
        let sheet_words: Vec<String> =
            sheet_words.map(|(sheet, _)| sheet.name.to_lowercase().replace('\'', "''")).collect();
        let may_read = |text: &str| {
            let text = text.to_lowercase();
            // A span of sheets, such as `Jan:Dec!B4`, names only its ends.
            let spans_sheets = text
                .rsplit('!')
                .skip(1)
                .any(|before| before.rsplit(['(', ',']).next().is_some_and(|sheets| sheets.contains(':')));
            spans_sheets || sheet_words.iter().chain(&anywhere).any(|word| text.contains(word))
        };
        let reads = |&index: &usize| {
            !reached[index] && workbook.sheets[index].formulas.iter().any(|formula| may_read(&formula.text))
        };
        let more: Vec<usize> = (0..reached.len()).filter(reads).collect();
        if more.is_empty() {
            return reached;
        }
        more.into_iter().for_each(|index| reached[index] = true);
    }
}
