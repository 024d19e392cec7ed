//! Values typed as text: one for `--set`, several for a sweep.

use super::{number, without_thousands};
use crate::workbook::Value;

/// The most solves that a sweep may ask for.
pub const MAX_POINTS: usize = 10_000;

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
            return Err("it has over 10,000 points; use a larger step".into());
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

/// The series after the word "try", if there is one. Prose such as "try harder, next time" is none unless `texts`.
pub fn tried(text: &str, texts: bool) -> Option<Result<Vec<Value>, String>> {
    let is_word = |&at: &usize| {
        text.as_bytes()[at..].get(..3).is_some_and(|word| word.eq_ignore_ascii_case(b"try"))
            && !text[..at].ends_with(char::is_alphanumeric)
            && text[at + 3..].starts_with([' ', ':'])
    };
    let rest = text[(0..text.len()).find(is_word)? + 3..].trim_start_matches([' ', ':']);
    let list = rest.split([')', ']', '\n']).next()?.split(". ").next()?.trim_end_matches(['.', '!', ' ']);
    let values = series(&list.replace(" or ", ", ").replace(" and ", ", "));
    let is_series = match &values {
        Ok(values) => values.len() > 1 && (texts || !values.iter().any(|value| matches!(value, Value::Text(_)))),
        Err(_) => !list.is_empty(),
    };
    is_series.then_some(values)
}
