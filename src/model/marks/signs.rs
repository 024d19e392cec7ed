//! Signs, alone in a cell or with their limit, and the cells that they stand between.

use crate::formula::CellSet;
use crate::model::parts::{Side, Sign};
use crate::model::sheet::headings::{Axis, copied_value};
use crate::model::sheet::hue::is_number_like;
use crate::model::sheet::reading::Reading;
use crate::model::sheet::regions::merges_over;
use crate::model::words::{self, Amount, Caveat, Clause, Item, sign_in_words};
use crate::workbook::{Area, Cell, CellId, Value, Workbook};

const AXES: [Axis; 2] = [Axis::Row, Axis::Column];
/// A unit or a gap may take this many cells between a total and its sign.
const MOST_BETWEEN: i64 = 2;
/// A longer text is no unit.
const LONGEST_UNIT: usize = 20;

/// The cells before and after a sign.
pub type Pair = [CellId; 2];

/// The ways in which a sign can be read, surest first. Each has a pair for every line that the sign is merged over.
pub struct Sides {
    /// Along its row, then down its column.
    pub touching: [Vec<Pair>; 2],
    /// Likewise, past a unit or a gap before it.
    pub apart: [Vec<Pair>; 2],
}

impl Sides {
    pub fn cells(self) -> impl Iterator<Item = CellId> {
        self.touching.into_iter().chain(self.apart).flatten().flatten()
    }
}

/// A side that is merged is its first cell.
pub fn neighbours(workbook: &Workbook, signs: &[(CellId, Sign)]) -> Vec<Sides> {
    let merges = merges_over(workbook, &CellSet::new(signs.iter().map(|(cell, _)| *cell).collect()));
    let sides_of = |cell: CellId| {
        let area = merges.get(&cell).copied().unwrap_or(Area::from(cell));
        let edges =
            [(Area { right: area.left, ..area }, area.columns()), (Area { bottom: area.top, ..area }, area.rows())];
        let pairs = |before: &dyn Fn(CellId, Axis) -> Option<CellId>| {
            AXES.map(|axis| {
                let (edge, length) = edges[axis as usize];
                let pairs =
                    edge.cells().filter_map(|first| Some([before(first, axis)?, axis.step(first, length.into())?]));
                pairs
                    .filter(|pair| pair.iter().any(|&side| workbook.cell(side).is_some()) || area.size() == 1)
                    .collect()
            })
        };
        Sides {
            touching: pairs(&|first, axis| axis.step(first, -1)),
            apart: pairs(&|first, axis| past_unit(workbook, first, axis)),
        }
    };
    let mut all: Vec<Sides> = signs.iter().map(|(cell, _)| sides_of(*cell)).collect();
    let touching = all.iter().flat_map(|sides| &sides.touching).flatten().flatten();
    let merges = merges_over(workbook, &CellSet::new(touching.copied().collect()));
    for pairs in all.iter_mut().flat_map(|sides| &mut sides.touching) {
        pairs.iter_mut().flatten().for_each(|side| *side = merges.get(side).map_or(*side, |merge| merge.first()));
        pairs.dedup();
    }
    all
}

/// The number before a sign, where a gap or a short text such as a unit parts them.
pub fn past_unit(workbook: &Workbook, sign: CellId, axis: Axis) -> Option<CellId> {
    let may_part = |cell: &CellId| match workbook.stored_value(*cell) {
        _ if is_number_like(workbook, *cell) => false,
        Value::Text(text) => {
            let is_short = text.chars().count() <= LONGEST_UNIT && !text.contains(char::is_numeric);
            axis == Axis::Row && is_short && words::sign(&text).is_none() && sign_in_words(&text).is_none()
        }
        other => other == Value::Blank,
    };
    let between = (1..=MOST_BETWEEN).map_while(|steps| axis.step(sign, -steps)).take_while(may_part).last()?;
    axis.step(between, -1).filter(|&cell| is_number_like(workbook, cell))
}

/// Words are a sign only between two sides. Elsewhere they are a heading.
fn stands_between_sides(workbook: &Workbook, id: CellId) -> bool {
    let is_side = |axis: Axis, way| axis.step(id, way).is_some_and(|cell| is_number_like(workbook, cell));
    let is_past_unit = || past_unit(workbook, id, Axis::Row).is_some_and(|side| workbook.formula(side).is_some());
    AXES.into_iter().any(|axis| is_side(axis, 1) && (is_side(axis, -1) || (axis == Axis::Row && is_past_unit())))
}

pub fn sign_in(reading: &Reading, id: CellId, cell: &Cell) -> Option<Sign> {
    let in_words = |text| sign_in_words(text).filter(|_| stands_between_sides(reading.workbook, id));
    let in_value = |value: &Value| if let Value::Text(text) = value { words::sign(text) } else { None };
    if let Value::Text(text) = &cell.value
        && let Some(sign) = in_words(text)
    {
        return Some(sign);
    }
    let sheet = reading.workbook.sheet(id.sheet);
    let Some(formula) = sheet.formula_of(cell) else {
        return in_value(&cell.value).or(sheet.empty_formulas.binary_search(&id).is_ok().then_some(Sign::Equal));
    };
    match formula.text.trim() {
        // A script takes `=<`, `=>` and `==` for formulas.
        rest @ ("<" | ">" | "=") => words::sign(&format!("={rest}")),
        text if text.starts_with('"') => words::sign(text.trim_matches('"')),
        _ => match copied_value(reading.formulas, id) {
            Some(copied) => in_value(&copied),
            None => in_value(&cell.value).and_then(|_| in_value(&reading.value(&Side::Cell(id))?)),
        },
    }
}

#[derive(Clone)]
pub struct ShortLimit {
    pub sign: Sign,
    pub amount: Amount,
    pub caveat: Option<Caveat>,
}

/// Reads `<= 41`, `= 3`, `at most 41 kg` or `<= Budget`.
pub fn short_limit(text: &str) -> Option<ShortLimit> {
    const LONGEST: usize = 60;
    let text = text.trim_start_matches([' ', '\'']);
    let is_mark = |c: char| c == '!' || words::sign(c.encode_utf8(&mut [0; 4])).is_some();
    let (marks, rest) = text.split_at(text.find(|c| !is_mark(c))?);
    if text.len() > LONGEST || (marks.is_empty() && !text.contains(char::is_numeric)) {
        return None;
    }
    let item = Item::new(&if marks.is_empty() { text.to_owned() } else { format!("<={rest}") });
    let phrase = item.read(&|_| !marks.is_empty())?;
    let [Clause::Bound(worded, amount)] = &phrase.clauses[..] else { return None };
    let sign = if marks.is_empty() { *worded } else { words::sign(marks)? };
    // `= 12 turns` and `=> Total` are remarks on a result.
    let is_remark = marks.starts_with('=') && (phrase.has_unit || amount.number().is_none());
    (!is_remark).then(|| ShortLimit { sign, amount: amount.clone(), caveat: phrase.caveat })
}
