//! Green cells, and the price that makes a constraint a wish.

use super::{Link, Scene};
use crate::model::headings::Axis;
use crate::model::reading::Reading;
use crate::model::{Condition, Constraint, ModelError, Side, USUAL_SHARE, words};
use crate::workbook::{CellId, Value};

/// The rules, and the green formulas that depend on decisions but are none.
pub fn links(scene: &Scene, green: &[CellId]) -> (Vec<Link>, Vec<CellId>) {
    let reading = scene.reading;
    let (mut links, mut not_rules) = (Vec::new(), Vec::new());
    for &cell in green.iter().filter(|&&cell| scene.is_live(cell) && Some(cell) != scene.flags.target) {
        let Some(expected) = expected_value(reading, cell) else {
            not_rules.push(cell);
            continue;
        };
        let label = reading.labels.of(cell);
        let share = label.texts().find_map(words::share).unwrap_or(USUAL_SHARE);
        let penalty = penalty(reading, cell, label.texts(), Axis::Row.step(cell, 1));
        let is_green = |steps| Axis::Row.step(cell, steps).is_some_and(|beside| green.binary_search(&beside).is_ok());
        let label =
            if is_green(-1) || is_green(1) { label.with_heading() } else { label.without_heading() }.shown(false);
        let condition = Condition::Rule { formula: Side::Cell(cell), expected, share };
        links.push(priced(reading, Constraint::new(Some(cell), label, condition), penalty));
    }
    (links, not_rules)
}

/// What a green cell must show, if it is a rule. One that cannot be parsed is, so that its error is seen.
fn expected_value(reading: &Reading, cell: CellId) -> Option<Value> {
    if let Some(texts) = reading.formulas.text_outcomes(cell) {
        let passes: Vec<_> = texts.iter().filter(|text| words::means_passed(text)).collect();
        return if let ([passed], 2) = (&passes[..], texts.len()) {
            Some(Value::Text((*passed).clone()))
        } else {
            None
        };
    }
    let is_rule =
        reading.formulas.is_logical(cell) || matches!(reading.value(&Side::Cell(cell)), Some(Value::Bool(_)) | None);
    is_rule.then_some(true.into())
}

/// The price in a constraint's labels, or in a remark in the cell after it.
pub fn penalty<'a>(
    reading: &Reading,
    cell: CellId,
    mut texts: impl Iterator<Item = &'a str>,
    after: Option<CellId>,
) -> Result<Option<f64>, ModelError> {
    let in_remark = || match reading.workbook.stored_value(after?) {
        Value::Text(text) if words::tidy(&text, false).is_empty() => words::penalty(&text),
        _ => None,
    };
    texts.find_map(words::penalty).or_else(in_remark).transpose().map_err(|item| {
        let cell = reading.address(cell);
        ModelError(format!("The label of {cell} says ({item}). Give a price of 0 or more, such as (penalty 10)."))
    })
}

pub fn priced(reading: &Reading, constraint: Constraint, penalty: Result<Option<f64>, ModelError>) -> Link {
    let link = Link::new(reading, constraint);
    let constraint = link.constraint.and_then(|constraint| Ok(Constraint { penalty: penalty?, ..constraint }));
    Link { constraint, ..link }
}
