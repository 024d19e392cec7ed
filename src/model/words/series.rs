//! Values typed as text: one for `--set`, several for a sweep.

use super::cursor::{Caveat, Cursor, after_phrase, fold, fold_char};
use super::{number, without_thousands};
use crate::workbook::Value;

/// The most solves that a sweep may ask for.
pub const MAX_POINTS: usize = 10_000;
const TOO_MANY: &str = "it has over 10,000 points; use a larger step";

/// What Excel would make of this if it were typed into a cell. Double quotes keep it text.
pub fn typed_value(text: &str) -> Value {
    let text = text.trim();
    if let Some(quoted) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        return quoted.into();
    }
    match text.to_lowercase().as_str() {
        "" => Value::Blank,
        "true" => true.into(),
        "false" => false.into(),
        _ => number(text).map_or_else(|| text.into(), Value::from),
    }
}

/// Reads `40,50,60`, `40..60:5` or `40..60 step 5`. Fails with the reason.
pub fn series(text: &str) -> Result<Vec<Value>, String> {
    // Where a space follows the commas between values, those without one are inside a number.
    let text = if text.contains(", ") || text.contains("..") { without_thousands(text) } else { text.to_owned() };
    let mut values = Vec::new();
    for item in text.replace(", step", " step").split([',', ';']).filter(|item| !item.trim().is_empty()) {
        match span(item) {
            Some((first, last, step)) => values.extend(steps(first, last, step)?),
            None => values.push(typed_value(item)),
        }
        if values.len() > MAX_POINTS {
            return Err(TOO_MANY.into());
        }
    }
    if values.is_empty() { Err("it is empty; give values such as 40,50,60".into()) } else { Ok(values) }
}

fn span(item: &str) -> Option<(f64, f64, f64)> {
    let item = item.to_lowercase();
    let (ends, step) = item.split_once(':').or_else(|| item.split_once("step")).unwrap_or((&item, ""));
    let (first, last) = ["...", "..", "…", " to "].into_iter().find_map(|mark| ends.split_once(mark))?;
    let usual_step = if last.trim().ends_with('%') { "1%" } else { "1" };
    Some((number(first)?, number(last)?, number(if step.is_empty() { usual_step } else { step })?))
}

fn steps(first: f64, last: f64, step: f64) -> Result<impl Iterator<Item = Value>, String> {
    let count = ((last - first) / step + 1e-9).floor();
    if step == 0.0 || count < 0.0 {
        return Err(format!("the range from {first} to {last} in steps of {step} is empty; write it like 40..60:5"));
    }
    // Rounded to the size of the ends, so that three steps of 0.1 are 0.3 and three from -0.3 are 0.
    let decimals = (13.0 - first.abs().max(last.abs()).log10().floor()).clamp(0.0, 300.0) as usize;
    let value = move |index: usize| format!("{:.decimals$}", first + index as f64 * step).parse().unwrap_or(first);
    Ok((0..=(count as usize).min(MAX_POINTS)).map(move |index| Value::from(value(index))))
}

/// The words that a list of values follows.
const LEADS: [&str; 2] = ["try", "for each"];

/// What came of the text after such a word.
#[derive(Debug, Clone, PartialEq)]
pub enum Listing {
    /// Two or more.
    Values(Vec<Value>, Option<Caveat>),
    /// It has numbers, but is no list.
    Unread,
    /// It is a list that cannot be used, for this reason.
    Refused(String),
}

pub(super) fn is_listing(text: &str) -> bool {
    LEADS.iter().any(|lead| matches!(listed_after(text, lead, false), Some(Listing::Values(..) | Listing::Refused(_))))
}

/// The list after one of [`LEADS`], if there is one. Prose such as "try harder, next time" is none unless `texts`.
pub fn listed_after(text: &str, lead: &str, texts: bool) -> Option<Listing> {
    let has_initial = |line: &&str| line.chars().any(|c| lead.starts_with(fold_char(c).to_ascii_lowercase()));
    text.lines().filter(has_initial).find_map(|line| {
        let folded = fold(line);
        let rest = after_phrase(&folded, lead)?.rest();
        // Options are spelled as they were typed, since a lookup will want them so.
        let spaced = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let typed: String = spaced.chars().skip(folded.chars().count() - rest.chars().count()).collect();
        let list = if texts { &typed } else { rest }.trim_start_matches([' ', ':']);
        let list = list.split([')', ']', '）']).next()?.split(". ").next()?.trim_end_matches(['.', '!', ' ']);
        let list = list.replace(", or ", ", ").replace(", and ", ", ").replace(" or ", ", ").replace(" and ", ", ");
        if !texts && list.contains(|c: char| c.is_ascii_digit()) {
            return Some(numbers(&list));
        }
        match series(&list) {
            Ok(values) if values.len() > 1 && (texts || !values.iter().any(|one| matches!(one, Value::Text(_)))) => {
                Some(Listing::Values(values, None))
            }
            Err(reason) if !list.is_empty() => Some(Listing::Refused(reason)),
            _ => None,
        }
    })
}

/// `40, 50, 60`, `0,5; 1,5`, `1k, 2k` or `40-60 step 5`.
fn numbers(list: &str) -> Listing {
    let list = list.replace(", step", " step");
    let has_semicolons = list.contains(';');
    let has_spaces = list.contains(", ");
    let (mut values, mut caveat) = (Vec::new(), None);
    for piece in list.split(';').flat_map(|piece| piece.split(", ")).filter(|piece| !piece.trim().is_empty()) {
        // Where something else parts the values, a bare comma is inside a number.
        let whole = stretch(piece).filter(|(first, last, ..)| has_semicolons || has_spaces || first != last);
        let is_unsure =
            if whole.is_some() { without_thousands(piece).contains(',') } else { may_have_thousands(piece) };
        if is_unsure && !has_semicolons {
            caveat = Some(Caveat::TwoReadings);
        }
        let parts = whole.map_or_else(|| piece.split(',').map(stretch).collect(), |whole| Some(vec![whole]));
        let Some(parts) = parts else { return Listing::Unread };
        for (first, last, step, own_caveat) in parts {
            caveat = caveat.or(own_caveat);
            match steps(first, last, step) {
                Ok(_) if first == last => values.push(first.into()),
                Ok(steps) => values.extend(steps),
                Err(reason) => return Listing::Refused(reason),
            }
            if values.len() > MAX_POINTS {
                return Listing::Refused(TOO_MANY.into());
            }
        }
    }
    if values.len() > 1 { Listing::Values(values, caveat) } else { Listing::Unread }
}

/// Whether `1,000,2,000` or `1,500,2,500` may be fewer numbers than it seems: it is no list in order.
fn may_have_thousands(piece: &str) -> bool {
    let numbers: Vec<f64> = piece.split(',').filter_map(number).collect();
    let is_ordered = numbers.is_sorted() || numbers.iter().rev().is_sorted();
    let has_padding = piece.split(',').skip(1).any(|part| part.starts_with("00"));
    has_padding || (!is_ordered && piece.split(',').skip(1).step_by(2).all(|part| part.len() == 3))
}

/// The ends and step of a range, or of one number, and any caveat.
fn stretch(text: &str) -> Option<(f64, f64, f64, Option<Caveat>)> {
    let mut cursor = Cursor::new(text);
    cursor.eat(&["from"]);
    let mut first = cursor.figure()?;
    let last = if cursor.eat(&["to", "...", "..", "…", "-", "~"]) { cursor.figure()? } else { first };
    if first.scale == 0 && last.is_percent() {
        first = first.scaled(last.scale);
    }
    let mut step = if last.is_percent() { 0.01 } else { 1.0 };
    if cursor.eat(&["in steps of", "steps of", "step", "by", ":"]) {
        step = cursor.figure()?.value;
    }
    cursor.unit();
    let is_whole = cursor.is_done() && first.value.is_finite() && last.value.is_finite();
    is_whole.then_some((first.value, last.value, step, cursor.caveat))
}
