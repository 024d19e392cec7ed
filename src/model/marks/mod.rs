//! One pass over the workbook for all that may be meant for the solver: each fill, sign and clause, and where it stands.
//!
//! Whatever obeys a mark takes it, so that `audit` can report the rest.

mod fills;
mod mark;
pub mod signs;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

pub use self::fills::{Fills, may_decide};
pub use self::mark::Mark;
use self::signs::{ShortLimit, short_limit, sign_in};
use super::parts::Sign;
use super::sheet::hue::Hue;
use super::sheet::labels::{Label, Source, Stand};
use super::sheet::reading::Reading;
use super::words::{self, Clause, Item, Word, Wording};
use crate::workbook::{Area, Cell, CellId, Value, Workbook};

#[derive(Default)]
pub struct Marks {
    pub fills: Fills,
    pub signs: Vec<(CellId, Sign)>,
    pub short_limits: Vec<(CellId, ShortLimit)>,
    /// By cell, and whether they are in its note.
    texts: BTreeMap<(CellId, bool), Vec<Mark>>,
    /// The ways in which the workbook says yes and no: in its formulas, then in its cells.
    answers: OnceCell<Vec<String>>,
    counted: Vec<bool>,
    taken_signs: RefCell<FxHashSet<CellId>>,
}

impl Marks {
    /// `counts` tells the sheets on which fills and signs count: not those with a saved Solver model.
    pub fn read(reading: &Reading, counts: &dyn Fn(u32) -> bool, ignores_fills: bool) -> Self {
        let workbook = reading.workbook;
        let fills = Fills::of(workbook, &|sheet| counts(sheet) && !ignores_fills);
        let mut marks =
            Self { fills, counted: (0..workbook.sheets.len() as u32).map(counts).collect(), ..Self::default() };
        for (number, sheet) in (0..).zip(&workbook.sheets) {
            for cell in sheet.cells.iter().filter(|_| counts(number)) {
                let id = CellId::new(number, cell.row, cell.column);
                marks.signs.extend(sign_in(reading, id, cell).map(|sign| (id, sign)));
                if let (Value::Text(text), None) = (&cell.value, cell.formula) {
                    marks.short_limits.extend(short_limit(text).map(|limit| (id, limit)));
                }
            }
            for (cell, note) in &sheet.notes {
                marks.add((*cell).into(), Some(*cell), Wording::of_note(note));
            }
            // A sheet of plain data is spared the index of its labels.
            let may_be_marked = |cell: &Cell| match &cell.value {
                Value::Text(text) if Hue::of(cell).is_none() => !Wording::of_label(text).groups.is_empty(),
                _ => Hue::of(cell).is_some(),
            };
            if sheet.cells.iter().any(may_be_marked) {
                let headings = reading.labels.headings(number);
                for (area, text) in &headings.texts {
                    let is_price = Word::Penalty.length_in(text).is_some() && Item::new(text).is_plain();
                    marks.add(*area, None, if is_price { Wording::bare(text) } else { Wording::of_label(text) });
                }
                for (subject, (place, text)) in &headings.remarks {
                    marks.add((*place).into(), Some(*subject), Wording::of_note(text));
                }
            }
        }
        marks
    }

    fn add(&mut self, area: Area, subject: Option<CellId>, wording: Wording) {
        let marks = Mark::all(area, subject, wording);
        // It is for `--export`, whatever the models are.
        marks.iter().filter(|mark| subject.is_none() && mark.item.clauses() == [Clause::Export]).for_each(Mark::settle);
        if let Some(first) = marks.first() {
            self.texts.insert((first.place(), first.is_note()), marks);
        }
    }

    pub fn counts(&self, sheet: u32) -> bool {
        self.counted[sheet as usize]
    }

    /// On the sheets that count, in sheet order.
    pub fn all(&self) -> impl Iterator<Item = &Mark> {
        self.texts.values().flatten().filter(|mark| self.counts(mark.place().sheet))
    }

    /// In a cell's text, or in its note.
    pub fn at(&self, place: CellId, is_note: bool) -> &[Mark] {
        self.texts.get(&(place, is_note)).map_or(&[], Vec::as_slice)
    }

    pub fn of(&self, source: Source) -> &[Mark] {
        self.at(source.place, source.stand == Stand::Note)
    }

    /// In all the texts that speak of a cell, nearest first.
    pub fn on<'a>(&'a self, label: &Label) -> impl Iterator<Item = &'a Mark> + use<'a> {
        label.sources().map(|source| self.of(source)).collect::<Vec<_>>().into_iter().flatten()
    }

    /// In the same pair of brackets as this one, which is among them.
    pub fn beside<'a>(&'a self, mark: &'a Mark) -> impl Iterator<Item = &'a Mark> {
        self.at(mark.place(), mark.is_note()).iter().filter(|other| other.group == mark.group)
    }

    /// No and yes as the workbook says them, for a cell that holds one of the two.
    pub fn answers(&self, workbook: &Workbook, held: &Value) -> Option<Arc<[String; 2]>> {
        let Value::Text(held) = held else { return None };
        let own = self.answers.get_or_init(|| {
            let formulas = workbook.sheets.iter().flat_map(|sheet| &sheet.formulas);
            let quoted = formulas.flat_map(|formula| formula.text.split('"').skip(1).step_by(2));
            let cells = workbook.sheets.iter().flat_map(|sheet| &sheet.cells);
            let typed =
                cells.filter_map(|cell| if let Value::Text(text) = &cell.value { Some(text.trim()) } else { None });
            let mut seen = FxHashSet::default();
            quoted
                .chain(typed)
                .filter(|text| words::yes_or_no(text).is_some() && seen.insert(*text))
                .map(String::from)
                .collect()
        });
        words::answers(held, own).map(Arc::new)
    }

    pub fn is_short_limit(&self, cell: CellId) -> bool {
        self.short_limits.binary_search_by_key(&cell, |(cell, _)| *cell).is_ok()
    }

    pub fn take_sign(&self, cell: CellId) {
        self.taken_signs.borrow_mut().insert(cell);
    }

    pub fn is_sign_taken(&self, cell: CellId) -> bool {
        self.taken_signs.borrow().contains(&cell)
    }
}
