//! Cells that look like part of a model, found from their own looks and their neighbours' alone.

use crate::model::Sign;
use crate::model::marks::Marks;
use crate::model::sheet::comparison;
use crate::model::sheet::headings::Axis;
use crate::model::sheet::hue::{Hue, is_number_like};
use crate::model::sheet::reading::Reading;
use crate::model::sheet::tables::is_filled;
use crate::model::words::{self, Item, sign_in_words};
use crate::workbook::{Cell, CellId, Value, Workbook};

/// How far a sign may stand from the cell that it was meant for.
const SIGN_REACH: i64 = 3;
/// How many columns may part a Min or Max column from the decisions.
const TABLE_REACH: i64 = 12;
/// A longer text is prose.
const LONGEST: usize = 60;

const AXES: [Axis; 2] = [Axis::Row, Axis::Column];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// With no side next to it.
    Sign,
    /// `<= 41` or `max 5`, in a place or a spelling that makes no constraint.
    ShortLimit,
    /// Words that are no sign, or nothing, between a formula and a number.
    MissingSign,
    /// A TRUE/FALSE formula, or one that says OK.
    Check,
    /// A heading such as Min or Max.
    LimitColumn,
}

pub struct Suspect {
    pub kind: Kind,
    pub place: CellId,
    /// It matters only if one of these depends on decisions. Nearest first.
    pub near: Vec<CellId>,
    /// It is innocent if anything reads one of these.
    pub values: Vec<CellId>,
}

pub fn find(reading: &Reading, marks: &Marks) -> Vec<Suspect> {
    let (workbook, mut found) = (reading.workbook, Vec::new());
    for (number, sheet) in (0..).zip(&workbook.sheets).filter(|(number, _)| marks.counts(*number)) {
        for cell in &sheet.cells {
            let id = CellId::new(number, cell.row, cell.column);
            match (&cell.value, cell.formula) {
                (Value::Text(text), None) if text.len() <= LONGEST => found.extend(in_text(workbook, marks, id, text)),
                (Value::Number(_), None) if Hue::of(cell) == Some(Hue::Blue) => found.extend(past_gap(workbook, id)),
                (_, Some(_)) if is_check(reading, id, cell) => {
                    found.push(Suspect { kind: Kind::Check, place: id, near: vec![id], values: vec![id] });
                }
                _ => {}
            }
        }
    }
    found
}

fn in_text(workbook: &Workbook, marks: &Marks, place: CellId, text: &str) -> Option<Suspect> {
    let suspect = |kind, near: Vec<CellId>, values| (!near.is_empty()).then_some(Suspect { kind, place, near, values });
    if let Some(sign) = words::sign(text) {
        return suspect(Kind::Sign, around_sign(workbook, place, sign != Sign::Equal), Vec::new());
    }
    if words::limit_heading(text).is_some() {
        let column = AXES.into_iter().rev().find_map(|axis| limit_column(workbook, place, axis));
        if column.is_some() {
            return column;
        }
    }
    if sign_in_words(text).is_some() {
        return suspect(Kind::Sign, around_sign(workbook, place, false), Vec::new());
    }
    let beside = |steps| Axis::Row.step(place, steps);
    let is_formula = |cell: &CellId| workbook.formula(*cell).is_some();
    if text.contains(char::is_numeric) && (marks.is_short_limit(place) || has_sign_at_an_end(text)) {
        let around = [(0, -1), (0, -2), (-1, 0), (1, 0), (0, 1)].map(|(rows, columns)| place.offset(rows, columns));
        return suspect(Kind::ShortLimit, around.into_iter().flatten().collect(), vec![place]);
    }
    if let Some(total) = beside(1).filter(is_formula).filter(|_| text.contains(char::is_numeric))
        && words::unbracketed_domain(text).is_some_and(|end| !end.starts_with(char::is_numeric))
    {
        return suspect(Kind::ShortLimit, vec![total], vec![place]);
    }
    let limit = beside(1).filter(|&limit| is_constant(workbook, limit))?;
    suspect(Kind::MissingSign, vec![beside(-1).filter(is_formula)?], vec![limit])
}

fn is_constant(workbook: &Workbook, id: CellId) -> bool {
    workbook.cell(id).is_some_and(|cell| cell.formula.is_none() && matches!(cell.value, Value::Number(_)))
}

/// A blue number with an empty cell between it and a formula.
fn past_gap(workbook: &Workbook, limit: CellId) -> Option<Suspect> {
    let (place, formula) = (Axis::Row.step(limit, -1)?, Axis::Row.step(limit, -2)?);
    let is_gap = workbook.formula(formula).is_some() && !is_filled(workbook, place);
    is_gap.then(|| Suspect { kind: Kind::MissingSign, place, near: vec![formula], values: vec![limit] })
}

/// Arrows such as `<- 5 at most` and `=> 12 in all` do not count.
fn has_sign_at_an_end(text: &str) -> bool {
    let text = text.trim_start_matches([' ', '\'']);
    let is_arrow = ["<-", "<==", "<<", ">>", "=>", "="].iter().any(|arrow| text.starts_with(arrow));
    let starts_with_sign = text.chars().next().is_some_and(|first| words::sign(&first.to_string()).is_some());
    let is_mirrored = || {
        let number = text.trim_end_matches(['<', '>', '=', '≤', '≥', ' ']);
        number.len() < text.trim_end().len() && Item::new(&format!("<={number}")).read(&|_| false).is_some()
    };
    (starts_with_sign && !is_arrow) || is_mirrored()
}

/// The cells that a sign may have been meant for. A sure one needs no number on its other side, along its row.
fn around_sign(workbook: &Workbook, sign: CellId, is_sure: bool) -> Vec<CellId> {
    let is_sign =
        |cell: &CellId| matches!(workbook.stored_value(*cell), Value::Text(text) if words::sign(&text).is_some());
    let side = |axis: Axis, way: i64| -> Vec<CellId> {
        let cells = (1..=SIGN_REACH).map_while(|steps| axis.step(sign, way * steps)).take_while(|cell| !is_sign(cell));
        cells.filter(|&cell| is_number_like(workbook, cell)).collect()
    };
    let is_complete = |axis: &Axis| {
        [-1, 1].iter().all(|&way| axis.step(sign, way).is_some_and(|cell| is_number_like(workbook, cell)))
    };
    let has_both_sides = |axis: &Axis| [-1, 1].iter().all(|&way| !side(*axis, way).is_empty());
    let axis = AXES.into_iter().find(is_complete).or(AXES.into_iter().find(has_both_sides));
    axis.or(is_sure.then_some(Axis::Row)).map(|axis| [side(axis, -1), side(axis, 1)].concat()).unwrap_or_default()
}

/// The numbers after a heading, and the cells level with them that they may be meant to limit.
fn limit_column(workbook: &Workbook, place: CellId, axis: Axis) -> Option<Suspect> {
    /// Enough to tell whether the column is read, and what stands beside it.
    const SAMPLE: i64 = 30;
    let is_limit = |cell: &CellId| match workbook.formula(*cell) {
        Some(formula) => !["MIN", "MAX"].iter().any(|summary| formula.text.to_uppercase().contains(summary)),
        None => is_constant(workbook, *cell),
    };
    let is_in_table = |cell: &CellId| {
        let level = [-1, 0, 1].into_iter().filter_map(|steps| axis.across().step(*cell, steps));
        level.into_iter().any(|cell| workbook.cell(cell).is_some())
    };
    let is_hint_or_number = |(steps, cell): &(i64, CellId)| {
        !matches!(workbook.stored_value(*cell), Value::Text(_)) || (*steps == 1 && axis == Axis::Column)
    };
    let line = (1..=SAMPLE).map_while(|steps| Some((steps, axis.step(place, steps)?)));
    let values: Vec<CellId> =
        line.take_while(is_hint_or_number).map(|(_, cell)| cell).take_while(is_in_table).filter(is_limit).collect();
    let mut near = Vec::new();
    for (&value, way) in values.iter().flat_map(|value| [(value, -1), (value, 1)]) {
        let across = (1..=TABLE_REACH).map_while(|steps| axis.across().step(value, way * steps));
        let in_table = across.take_while(|&cell| workbook.cell(cell).is_some()).enumerate();
        let is_next_or_value = |(position, cell): &(usize, CellId)| *position == 0 || workbook.formula(*cell).is_none();
        near.extend(in_table.filter(is_next_or_value).map(|(_, cell)| cell));
    }
    // `Total | Max | 50` is a sign that is missing.
    let stands_between = axis == Axis::Row && axis.step(place, -1).is_some_and(|cell| is_number_like(workbook, cell));
    (!near.is_empty() && !stands_between).then_some(Suspect { kind: Kind::LimitColumn, place, near, values })
}

fn is_check(reading: &Reading, id: CellId, cell: &Cell) -> bool {
    let Some(formula) = reading.workbook.sheet(id.sheet).formula_of(cell) else { return false };
    let may_be_logical = match &cell.value {
        _ if Hue::of(cell) == Some(Hue::Green) => return false,
        Value::Bool(_) => return true,
        Value::Number(number) => *number == 0.0,
        _ => true,
    };
    // Without a saved value, the text is looked at first: parsing every formula would be slow.
    let text = formula.text.to_ascii_uppercase();
    let starts_logical = ["AND(", "OR(", "NOT(", "XOR(", "IS"].iter().any(|start| text.starts_with(start));
    let compares = || text.contains(['<', '>', '=']) && comparison::comparison(&text).is_some();
    let has_truth = text.starts_with("IF") && text.contains("TRUE");
    if may_be_logical && (starts_logical || has_truth || compares()) && reading.formulas.is_logical(id) {
        return true;
    }
    let may_be_verdict = text.starts_with("IF(") && text.split('"').skip(1).step_by(2).any(words::is_verdict);
    may_be_verdict && reading.formulas.text_outcomes(id).is_some_and(|texts| texts.len() == 2)
}
