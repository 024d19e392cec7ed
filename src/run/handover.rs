//! Handing numbers over: what differs between two versions, a solved copy's changes into a master, a table for the game.

use rustc_hash::FxHashSet;

use super::threads::Threads;
use super::{Error, ErrorKind, Solved, Workbook, refresh};
use crate::formula::{Contents, Formulas, to_text};
use crate::graph::{Sampling, op};
use crate::model::{Differences, Versions, exported_table, marked_tables};
use crate::options::Options;
use crate::outcome::{Applied, Comparison, Edit, Export, HiddenSheets, Named, Outcome, Status};
use crate::workbook::{CellId, Edits, Record, Value, same_name};

fn refusal(message: String) -> Error {
    Error::new(ErrorKind::Model, message)
}

impl Workbook {
    /// What differs from an older version, with rows matched by name. `outcomes` are the models of the old version and
    /// of this one, as far as they have been solved.
    pub fn compare(&self, old: &Self, outcomes: [&[Outcome]; 2]) -> Result<Comparison, Error> {
        let books = [&old.book, &self.book];
        let Differences { values, formulas, added, removed } = Threads::new(Some(1))?.run(|| {
            let [old, new] = books.map(Formulas::new);
            Versions::new(&old, &new).differences()
        });
        let named = |side: usize, cell, label: String| Named::new(books[side], Some(cell), &label);
        let edit = |(side, cell, label, [before, value]): (_, _, _, [Value; 2])| Edit {
            name: named(side, cell, label),
            before,
            value,
        };
        Ok(Comparison {
            changes: values.into_iter().map(edit).collect(),
            formulas: formulas.into_iter().map(|(side, cell, label)| named(side, cell, label)).collect(),
            added: added.into_iter().map(|(cell, row)| named(1, cell, row)).collect(),
            removed: removed.into_iter().map(|(cell, row)| named(0, cell, row)).collect(),
            outcomes: outcomes.map(<[Outcome]>::to_vec),
            hidden: HiddenSheets::of(books[0]).and(HiddenSheets::of(books[1])),
        })
    }

    /// Carries what was changed in this solved copy over to the cells of the same labels in another workbook: all of
    /// it, or none. No file is written.
    pub fn apply_to(&self, master: &Self) -> Result<Applied, Error> {
        let record = self.package.record().ok_or_else(|| {
            refusal(
                "It has no report that says what was changed. Solve the workbook, and name the solved copy first."
                    .into(),
            )
        })?;
        let before = record.old_values(&self.book).map_err(|cell| {
            refusal(format!(
                "{cell} has been changed or moved since it was solved. Solve it again, and apply that copy."
            ))
        })?;
        Threads::new(Some(1))?.run(|| self.carry_over(&before.into_iter().collect(), master))
    }

    fn carry_over(&self, before: &Contents, master: &Self) -> Result<Applied, Error> {
        let [own, formulas] = [&self.book, &master.book].map(Formulas::new);
        let places = match Versions::new(&own, &formulas).carry_over(before) {
            Ok(places) if !places.is_empty() => places,
            found => return Ok(Applied { clashes: found.err().unwrap_or_default(), ..Applied::default() }),
        };
        let values: Contents = places.iter().map(|&(from, to, _)| (to, self.book.stored_value(from))).collect();
        let edit = |(from, to, label): &(CellId, CellId, String)| Edit {
            name: Named::new(&master.book, Some(*to), label),
            before: master.book.stored_value(*to),
            value: self.book.stored_value(*from),
        };
        let clock = Options::default().settings().clock();
        let (refreshed, warning) = refresh::stale_values(&formulas, &values, Sampling { seed: 0, trials: 1 }, &clock);
        let unsigned = "The workbook's digital signature no longer holds. Sign it again if you need one.";
        Ok(Applied {
            changes: places.iter().map(edit).collect(),
            clashes: Vec::new(),
            warnings: warning.into_iter().chain(master.package.is_signed().then(|| unsigned.into())).collect(),
            bytes: Some(master.package.patched(&Edits { values, ..refreshed }).map_err(Error::of_writing)?),
        })
    }
}

impl Solved<'_> {
    /// Where a game is balanced the patch is to its inputs, and the decisions are only what a player does.
    pub(super) fn record(&self) -> Record {
        let book = &self.workbook.book;
        let games =
            self.outcomes.iter().filter(|outcome| outcome.studies.rebalance.as_ref().is_some_and(|it| it.tunables > 0));
        let played: FxHashSet<&String> = games.flat_map(|game| &game.decisions).map(|pick| &pick.name.cell).collect();
        let is_played = |cell: CellId| !played.is_empty() && played.contains(&book.address(cell));
        Record::of(book, self.edits.values.iter().filter(|(cell, _)| !is_played(**cell)))
    }

    /// The table whose corner says `(export)`, as the solved copy shows it. Among several, `name` is the text of its
    /// corner or the name of its sheet. Every model must have an answer, and a hidden sheet is never exported.
    pub fn export(&self, name: &str) -> Result<Export, Error> {
        if let Some(model) = self.outcomes.iter().find(|outcome| !outcome.status.is_some_and(Status::is_answer)) {
            return Err(refusal(format!("The model on sheet {} has no answer to export.", model.sheet)));
        }
        let (book, corner) = (&self.workbook.book, self.corner_of(name)?);
        let text_of =
            |cell| self.value(cell).ok().and_then(|value| to_text(&value).ok()).unwrap_or_default().to_string();
        let table =
            Threads::new(Some(1))?.run(|| exported_table(&Formulas::new(book), corner, text_of)).map_err(refusal)?;
        let row = |&row: &u32| {
            table.columns.iter().map(|&(column, _)| self.value(CellId { row, column, ..corner })).collect()
        };
        let rows = table.rows.iter().map(row).collect::<Result<_, _>>()?;
        Ok(Export { rows, headings: table.columns.into_iter().map(|(_, heading)| heading).collect() })
    }

    fn corner_of(&self, name: &str) -> Result<CellId, Error> {
        let book = &self.workbook.book;
        let (hidden, mut marked): (Vec<_>, Vec<_>) =
            marked_tables(book).into_iter().partition(|(corner, _)| book.sheet(corner.sheet).hidden);
        let names: Vec<String> =
            marked.iter().map(|(corner, text)| format!("\"{text}\" in {}", book.address(*corner))).collect();
        if marked.len() + hidden.len() > 1 {
            let is_name = |text: &str| same_name(text, name) || same_name(&format!("{text}s"), name);
            let is_by_corner = marked.iter().chain(&hidden).any(|(_, text)| is_name(text));
            marked.retain(|(corner, text)| is_name(if is_by_corner { text } else { &book.sheet(corner.sheet).name }));
        }
        match (&marked[..], &names[..]) {
            ([(corner, _)], _) => Ok(*corner),
            (_, []) if hidden.is_empty() => Err(refusal(
                "No table is marked for export. Add (export) to the heading in its top left corner.".into(),
            )),
            (_, []) => Err(refusal(
                "The table to export is on a hidden sheet, of which nothing is sent on. Show the sheet.".into(),
            )),
            _ => Err(refusal(format!(
                "Several tables are marked (export), and \"{name}\" is not the name of one that can be seen: {}. \
                 Name the file after its corner or its sheet.",
                names.join(", ")
            ))),
        }
    }

    fn value(&self, cell: CellId) -> Result<Value, Error> {
        let book = &self.workbook.book;
        let fresh = self.edits.values.get(&cell).cloned().map(Some).or_else(|| self.edits.cached.get(&cell).cloned());
        let fault = match fresh.unwrap_or_else(|| Some(book.stored_value(cell))) {
            Some(Value::Error(kind)) => format!("is {}", kind.text()),
            Some(Value::Blank) if book.formula(cell).is_some() && !self.edits.cached.contains_key(&cell) => {
                "cannot be computed".into()
            }
            None => "cannot be computed".into(),
            // A spreadsheet shows 15 digits, and so 0.3 for 0.1 + 0.2.
            Some(Value::Number(number)) => return Ok(op::to_fifteen_digits(number).into()),
            Some(value) => return Ok(value),
        };
        Err(refusal(format!("{} {fault}, so its table is not exported. Mend its formula.", book.address(cell))))
    }
}
