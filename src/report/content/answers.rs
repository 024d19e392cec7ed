//! Many answers to one model, told by how their decisions differ.

use std::collections::HashMap;

use super::{Medium, PAGE_FIGURES, Telling};
use crate::outcome::Answer;
use crate::report::block::{Column, Entry, Kind, Table, Tone};
use crate::report::{text, words};
use crate::workbook::Value;

/// The most answers that are given a column each.
const MOST_SIDE_BY_SIDE: usize = 50;

/// What each answer is compared with.
#[derive(Clone, Copy, PartialEq)]
pub enum Baseline {
    First,
    Previous,
}

/// A name for each decision that no other has.
pub fn names(telling: Telling) -> Vec<String> {
    let outcome = telling.outcome;
    let mut names = shortened(outcome.decisions.iter().map(|decision| outcome.name(&decision.name)).collect());
    let mut uses = HashMap::new();
    names.iter().for_each(|name| *uses.entry(name.clone()).or_insert(0) += 1);
    for (name, decision) in names.iter_mut().zip(&outcome.decisions) {
        if uses.get(name) > Some(&1) {
            *name = format!("{name} ({})", outcome.place(&decision.name));
        }
    }
    names
}

/// Of "Rockets / Count" and "Laser / Count", the first words say it all.
pub fn shortened(mut names: Vec<String>) -> Vec<String> {
    let ending = names.first().and_then(|name| name.rfind(" / ").map(|start| name[start..].to_owned()));
    if let Some(ending) = ending.filter(|ending| names.len() > 1 && names.iter().all(|name| name.ends_with(ending))) {
        names.iter_mut().for_each(|name| name.truncate(name.len() - ending.len()));
    }
    names
}

/// Whether they would look different.
pub fn differ(a: Option<&Value>, b: Option<&Value>) -> bool {
    match (a, b) {
        (Some(Value::Number(a)), Some(Value::Number(b))) => a != b && text::number(*a) != text::number(*b),
        _ => a != b,
    }
}

/// `Rockets 3 → 4; Laser 1 → 0`.
pub fn changes(telling: Telling, names: &[String], from: &[Value], to: &[Value]) -> String {
    let cells = names.iter().zip(telling.outcome.decisions.iter().map(|decision| &decision.name));
    let changed = cells.zip(from.iter().zip(to)).filter(|(_, (from, to))| differ(Some(from), Some(to)));
    let told = changed.map(|((name, cell), (from, to))| {
        format!("{}: {} → {}", text::one_line(name, 40), cell.spell(from), cell.spell(to))
    });
    text::listed(told, telling.either(3, 8), "; ")
}

/// Extends each row of the table with the decisions of its answer, and adds any further tables that those need.
pub fn with_decisions(
    telling: Telling,
    mut table: Table,
    answers: &[Option<&Answer>],
    baseline: Baseline,
) -> Vec<Table> {
    super::goals::add_columns(telling, &mut table, answers);
    let names = names(telling);
    let Some(first) = answers.iter().flatten().next() else { return vec![table] };
    let varies = |&decision: &usize| {
        answers.iter().flatten().any(|answer| differ(answer.decisions.get(decision), first.decisions.get(decision)))
    };
    let room = telling.either(6, PAGE_FIGURES + 2);
    let all_fit = table.columns.len() + names.len() <= telling.either(room, PAGE_FIGURES + 1);
    let shown: Vec<usize> = (0..names.len()).filter(|decision| all_fit || varies(decision)).collect();
    let as_columns = shown.len() <= room;

    let mut compared = *first;
    let mut values = Vec::new();
    for (row, answer) in table.rows.iter_mut().zip(answers) {
        let value = |&decision: &usize| {
            let own = answer.and_then(|answer| answer.decisions.get(decision));
            let changed = own.is_some() && differ(own, compared.decisions.get(decision));
            Entry::from(own).formatted_as(&telling.outcome.decisions[decision].name).toned(if changed {
                Tone::Strong
            } else {
                Tone::Plain
            })
        };
        if as_columns {
            row.extend(shown.iter().map(value));
        } else {
            row.push(answer.map(|answer| changes(telling, &names, &compared.decisions, &answer.decisions)).into());
            if values.len() < MOST_SIDE_BY_SIDE {
                values.push(shown.iter().take(telling.most_rows()).map(value).collect::<Vec<_>>());
            }
        }
        compared = answer.filter(|_| baseline == Baseline::Previous).unwrap_or(compared);
    }

    let other = if baseline == Baseline::First { "the first" } else { "the one before" };
    let constant = (shown.len() < names.len()).then(|| {
        format!("Not shown: {}, the same in every answer.", words::counted(names.len() - shown.len(), "decision"))
    });
    if as_columns {
        table.columns.extend(shown.iter().map(|&decision| Column::figure(&*names[decision])));
        table.caption += &format!(" A marked decision differs from {other}.");
        table.footnotes.extend(constant);
        return vec![table];
    }
    table.columns.push(Column::prose(format!("Changes from {other}")));
    if telling.medium == Medium::Terminal {
        return vec![table];
    }
    let mut matrix = side_by_side(&table, shown.iter().map(|&decision| names[decision].as_str()), &values);
    matrix.caption = format!("A column for each row above. A marked decision differs from {other}.");
    matrix.note_cut(shown.len(), "decisions");
    matrix.footnotes.extend(constant);
    [table].into_iter().chain(matrix.in_bands(PAGE_FIGURES)).collect()
}

/// A row for each decision and a column for each of the table's first rows, headed by what tells that row apart.
fn side_by_side<'a>(table: &Table, names: impl Iterator<Item = &'a str>, values: &[Vec<Entry>]) -> Table {
    let keys = table.columns.iter().take_while(|column| column.kind == Kind::Words).count();
    let key = |row: &[Entry]| match &row[..keys] {
        [only] => only.clone(),
        several => several.iter().map(Entry::text).collect::<Vec<_>>().join(", ").into(),
    };
    let corner = Column::words(key(&table.columns.iter().map(|column| column.heading.clone()).collect::<Vec<_>>()));
    let headings = table.rows.iter().take(values.len()).map(|row| Column::figure(key(row)));
    let mut matrix =
        Table::new(format!("{}: the decisions", table.title), "", [corner].into_iter().chain(headings).collect());
    for (decision, name) in names.take(values.first().map_or(0, Vec::len)).enumerate() {
        matrix
            .rows
            .push([name.into()].into_iter().chain(values.iter().map(|column| column[decision].clone())).collect());
    }
    if values.len() < table.rows.len() {
        matrix.footnotes.push(format!("Only the first {} answers are shown; --json lists all.", values.len()));
    }
    matrix
}
