//! Finding the text that a person would read as a cell's name.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::headings::{Axis, Bond, Heading, Headings};
use super::locate;
use super::words::{self, GoalError, GoalReading};
use crate::formula::{Contents, Formulas};
use crate::options::Goal;
use crate::workbook::{Area, CellId, Workbook};

/// The labels of a workbook's cells. Each sheet is indexed when it is first asked about.
pub struct Labels<'a> {
    formulas: &'a Formulas<'a>,
    contents: Contents,
    sheets: Vec<OnceCell<Headings>>,
    notes: FxHashMap<CellId, &'a str>,
    cell_names: FxHashMap<CellId, &'a str>,
    range_names: Vec<(Area, &'a str)>,
}

/// Every text that names one cell.
pub struct Label<'a> {
    pub note: Option<&'a str>,
    pub left: Option<Heading<'a>>,
    pub above: Option<Heading<'a>>,
    pub name: Option<&'a str>,
}

impl<'a> Labels<'a> {
    pub fn new(formulas: &'a Formulas<'a>, contents: &Contents) -> Self {
        let workbook = formulas.workbook;
        let notes = workbook.sheets.iter().flat_map(|sheet| &sheet.notes).map(|(cell, note)| (*cell, note.as_str()));
        let own_names = workbook
            .names
            .iter()
            .filter(|name| !name.name.to_lowercase().contains("solver_") && !name.name.starts_with('_'));
        let named = own_names
            .filter(|name| name.formula.contains('!'))
            .filter_map(|name| Some((locate::address(workbook, &Ok(0), &name.formula)?.ok()?, name.name.as_str())));
        let (cell_names, range_names): (Vec<_>, Vec<_>) = named.partition(|(area, _)| area.size() == 1);
        Self {
            formulas,
            contents: contents.clone(),
            sheets: workbook.sheets.iter().map(|_| OnceCell::new()).collect(),
            notes: notes.collect(),
            cell_names: cell_names.into_iter().rev().map(|(area, name)| (area.first(), name)).collect(),
            range_names,
        }
    }

    pub fn headings(&self, sheet: u32) -> &Headings {
        self.sheets[sheet as usize].get_or_init(|| Headings::new(self.formulas, &self.contents, sheet))
    }

    pub fn of(&self, cell: CellId) -> Label<'_> {
        let nearest = |axis| self.headings(cell.sheet).nearest(self.formulas.workbook, cell, axis);
        let (left, above) = (nearest(Axis::Row), nearest(Axis::Column));
        let of_range = || self.range_names.iter().find(|(area, _)| area.contains(cell)).map(|(_, name)| *name);
        let is_unlabelled = left.is_none() && above.is_none();
        let name = self.cell_names.get(&cell).copied().or_else(|| is_unlabelled.then(of_range)?);
        Label { note: self.notes.get(&cell).copied(), left, above, name }
    }

    /// The label as it is shown to the user.
    pub fn shown(&self, cell: CellId) -> String {
        self.of(cell).shown(false)
    }
}

impl<'a> Label<'a> {
    /// The text above, unless it belongs to another table and the cell has a label of its own.
    pub fn heading(&self) -> Option<&Heading<'a>> {
        self.above.as_ref().filter(|above| above.bond != Bond::Remote || self.left.is_none())
    }

    /// The note, the text on the left, the heading, and the merged headings over those.
    pub fn texts(&self) -> impl Iterator<Item = &'a str> {
        let sides = || self.left.iter().chain(self.heading());
        let outer = sides().filter_map(|side| side.outer);
        self.note.into_iter().chain(sides().map(|side| side.text)).chain(outer)
    }

    /// For a cell that is named by its row alone, such as one side of `Weight | 40 | <= | 50`.
    pub fn without_heading(self) -> Self {
        if self.left.is_some() { Self { above: None, ..self } } else { self }
    }

    /// For a cell that is one of a row, and so needs its column's heading however far up that is.
    pub fn with_heading(self) -> Self {
        Self { above: self.above.map(|above| Heading { bond: Bond::Bridged, ..above }), ..self }
    }

    pub fn shown(&self, of_target: bool) -> String {
        // A title that spans the row's label too is no column heading.
        let is_title = |above: &Heading| self.left.as_ref().is_some_and(|left| above.area.left <= left.area.right);
        let sides = self.left.iter().chain(self.heading().filter(|above| !is_title(above)));
        let mut parts: Vec<String> = sides.map(|side| words::tidy(side.text, of_target)).collect();
        parts.retain(|part| !part.is_empty());
        parts.dedup();
        if parts.is_empty() {
            let first_line = || words::tidy(self.note?.lines().next()?, of_target).into();
            return self.name.map(String::from).or_else(first_line).unwrap_or_default();
        }
        parts.join(" / ")
    }

    /// The goal in its own texts.
    pub fn goal(&self) -> Result<GoalReading, GoalError> {
        let name = self.name.map(words::name_as_words);
        let sides = self.left.iter().chain(self.heading()).map(|side| side.text);
        let nearest: Vec<&str> = self.note.into_iter().chain(sides).chain(name.as_deref()).collect();
        match words::read_goal(&nearest) {
            Err(GoalError::Silent) => words::read_goal(&self.texts().collect::<Vec<_>>()),
            reading => reading,
        }
    }

    /// A target must have a goal, so here a heading past a gap is asked too, as over a row of totals.
    pub fn goal_of_target(&self) -> Result<GoalReading, GoalError> {
        let (Err(GoalError::Silent), Some(above)) = (self.goal(), &self.above) else { return self.goal() };
        let found = words::read_goal(&self.texts().chain([above.text]).collect::<Vec<_>>())?;
        let doubt = found.doubt.or_else(|| Some(format!("from \"{}\" further up its column", above.text)));
        Ok(GoalReading { doubt, ..found })
    }
}

/// The goal that a cell's own note and labels ask for.
pub fn goal_of(workbook: &Workbook, cell: CellId) -> Option<Goal> {
    Labels::new(&Formulas::new(workbook), &Contents::new()).of(cell).goal().ok().map(|reading| reading.goal)
}
