//! The suspects that concern a model's decisions, but that no model used.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Audit;
use super::suspects::{self, Kind, Suspect};
use crate::formula::CellSet;
use crate::model::parts::{Condition, Model, Side, Sign};
use crate::model::sheet::reading::Reading;
use crate::model::words;
use crate::workbook::{Area, CellId, Value};

/// Of one kind, in one model. More would be a table of something else, and slow to clear.
const MOST_EXAMINED: usize = 1000;

pub fn check(audit: &mut Audit) {
    let (reading, marks) = (audit.context.reading, audit.context.marks);
    let sides =
        audit.marked().flat_map(|(_, model)| &model.constraints).flat_map(|constraint| constraint.condition.sides());
    let constrained =
        CellSet::new(sides.filter_map(|side| if let Side::Cell(cell) = side { Some(*cell) } else { None }).collect());
    let goals = audit.marked().flat_map(|(_, model)| model.tuning.goal_cells()).map(|goal| goal.target.cell);
    let goals = CellSet::new(goals.collect());
    let mut suspects = suspects::find(reading, marks);
    suspects.retain(|suspect| !marks.is_sign_taken(suspect.place) && !goals.contains(suspect.place));
    for suspect in suspects.iter_mut().filter(|suspect| suspect.kind != Kind::Sign) {
        // Words beside a constraint describe it.
        suspect.near.retain(|&cell| !constrained.contains(cell) || reading.workbook.formula(cell).is_none());
    }
    let movers = audit.movers(suspects.iter().flat_map(|suspect| suspect.near.clone()).collect());
    let concerned = suspects
        .iter()
        .filter_map(|suspect| suspect.near.iter().find_map(|cell| Some((*movers.get(cell)?, suspect, *cell))));
    let concerned: Vec<(usize, &Suspect, CellId)> = concerned.collect();
    if concerned.is_empty() {
        return;
    }

    let values = CellSet::new(concerned.iter().flat_map(|(_, suspect, _)| &suspect.values).copied().collect());
    let (read, computed) =
        (audit.reads.graph().read_among(&values), CellSet::new(audit.reads.graph().formula_cells().collect()));
    let mut by_kind = BTreeMap::<(Kind, usize), Vec<(&Suspect, CellId)>>::new();
    for (number, suspect, cell) in concerned {
        let (Ok(model), of_kind) = (&audit.models[number], by_kind.entry((suspect.kind, number)).or_default()) else {
            continue;
        };
        let is_innocent = || match suspect.kind {
            // A formula that a model reads is a step of the calculation, and no total that wants a limit.
            Kind::MissingSign => computed.contains(cell),
            Kind::ShortLimit => is_obeyed(reading, model, suspect, cell),
            Kind::Check => repeats_a_constraint(reading, model, &constrained, cell),
            Kind::Sign | Kind::LimitColumn => false,
        };
        let is_used = suspect.values.iter().any(|&value| read.contains(value) || computed.contains(value));
        if of_kind.len() < MOST_EXAMINED && !is_used && !is_innocent() {
            of_kind.push((suspect, cell));
        }
    }

    let values = CellSet::new(by_kind.values().flatten().flat_map(|(suspect, _)| &suspect.values).copied().collect());
    let named = if values.as_slice().is_empty() { FxHashSet::default() } else { all_named(reading) };
    let read_elsewhere: FxHashSet<CellId> = named.into_iter().flat_map(|area| values.within(area)).collect();
    for ((_, number), mut found) in by_kind {
        found.retain(|(suspect, _)| !suspect.values.iter().any(|value| read_elsewhere.contains(value)));
        let placed = found.into_iter().map(|found| (number, found.0.place, found));
        audit.doubt_each(placed.collect(), |&(suspect, cell)| sentence(reading, suspect, cell));
    }
}

/// Each area that a formula of the workbook names.
fn all_named(reading: &Reading) -> FxHashSet<Area> {
    let cells = (0..reading.workbook.sheets.len() as u32).flat_map(|sheet| reading.workbook.formula_cells(sheet));
    cells.filter_map(|cell| reading.formulas.references(cell).ok()).flat_map(|found| found.areas).collect()
}

/// Whether a decision's domain already lies within what a text beside it says.
fn is_obeyed(reading: &Reading, model: &Model, suspect: &Suspect, cell: CellId) -> bool {
    let Value::Text(text) = reading.workbook.stored_value(suspect.place) else { return false };
    let decision = model.decisions.iter().find(|decision| decision.cell == cell);
    decision.is_some_and(|decision| super::starts::lies_within(reading, decision, &text))
}

/// Whether a check only shows how a constraint stands: it makes the same comparison, or gives a verdict on one.
fn repeats_a_constraint(reading: &Reading, model: &Model, constrained: &CellSet, check: CellId) -> bool {
    let Some(formula) = reading.workbook.formula(check) else { return false };
    let named = reading.formulas.references(check).map(|found| found.areas).unwrap_or_default();
    if !named.iter().any(|&area| constrained.meets(area)) {
        return false;
    }
    if reading.formulas.text_outcomes(check).is_some() {
        return true;
    }
    let relations = reading.relations(&formula.text, formula.anchor, check).and_then(Result::ok).unwrap_or_default();
    let [(Side::Cell(left), sign, Side::Cell(right))] = relations[..] else { return false };
    model.constraints.iter().any(|constraint| match constraint.condition {
        Condition::Relation(Side::Cell(first), own, Side::Cell(second)) => (first, own, second) == (left, sign, right),
        _ => false,
    })
}

fn sentence(reading: &Reading, suspect: &Suspect, live: CellId) -> String {
    let place = reading.address(suspect.place);
    let text = match reading.workbook.stored_value(suspect.place) {
        Value::Text(text) => text.trim().to_owned(),
        _ => String::new(),
    };
    let label = reading.labels.of(live);
    let label = if reading.workbook.formula(live).is_some() { label.without_heading() } else { label };
    let live = reading.spelled(live, &label.shown(false));
    let value = suspect.values.first().map(|&value| reading.address(value)).unwrap_or_default();
    match suspect.kind {
        Kind::Sign => format!(
            "{place}: the sign \"{text}\" completes no constraint, so it does not limit {live}. \
             Put that cell, the sign and the limit in three cells that touch, and any unit after them."
        ),
        Kind::ShortLimit => format!(
            "{place}: \"{text}\" makes no constraint, so it does not limit {live}. \
             If it should, write it like <= 41 in the very next cell to the right, or like (at most 41) on a decision."
        ),
        Kind::MissingSign => format!(
            "{place} holds no sign, so the number in {value}, which nothing uses, does not limit {live}. \
             If it should, type <= or >= in {place}."
        ),
        Kind::Check => format!(
            "{live} checks the decisions, but is not green and nothing reads it, so the answer may fail it. \
             If it must hold, fill it green."
        ),
        Kind::LimitColumn => {
            let is_floor = words::limit_heading(&text) == Some(Sign::AtLeast);
            let end = if is_floor { "at least" } else { "at most" };
            format!(
                "{place}: nothing reads the numbers headed \"{text}\", from {value} on, so they do not limit {live}. \
                 If they should, add ({end} {text}) to the decisions' heading, or put a sign between the two."
            )
        }
    }
}
