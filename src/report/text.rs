//! Numbers and users' text, as a person should see them.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::workbook::Value;

/// The text with its control characters spelled out, so that a terminal shows them instead of obeying them.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders_text = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let barred_from_xml = matches!(character, '\u{fffe}' | '\u{ffff}');
        if character.is_control() || reorders_text || barred_from_xml {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Printable, on one line, and ending in an ellipsis if it would be wider than this many characters.
pub fn one_line(text: &str, width: usize) -> String {
    let line = printable(&text.split_whitespace().collect::<Vec<_>>().join(" "));
    // Counting every character bounds the length of a text that has no width.
    let widths = || line.chars().map(|character| character.width().unwrap_or(1).max(1));
    if widths().sum::<usize>() <= width {
        return line;
    }
    let mut used = 0;
    let fitting = widths().take_while(|width_of_one| {
        used += width_of_one;
        used < width
    });
    line.chars().take(fitting.count()).chain(['…']).collect()
}

pub fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width()))
}

/// The decimals that show seven significant digits, less trailing zeros. `None` where an exponent reads better.
pub fn decimals(number: f64) -> Option<usize> {
    if number == 0.0 {
        return Some(0);
    }
    if !(1e-5..1e13).contains(&number.abs()) {
        return None;
    }
    let most = (6.0 - number.abs().log10().floor()).clamp(2.0, 9.0) as usize;
    let spelled = format!("{number:.most$}");
    Some(most - (spelled.len() - spelled.trim_end_matches('0').len()))
}

pub fn number(number: f64) -> String {
    // Adding zero turns -0 into 0.
    decimals(number).map_or_else(|| format!("{number:.3e}"), |decimals| format!("{:.decimals$}", number + 0.0))
}

pub fn signed(change: f64) -> String {
    format!("{}{}", if change > 0.0 { "+" } else { "" }, number(change))
}

/// Enough decimals of a percentage that a share near 0 or 1 does not look like it.
pub fn percent_decimals(share: f64) -> usize {
    let distance = share.abs().min((1.0 - share).abs());
    if distance < 1e-9 { 0 } else { (-1.0 - distance.log10().floor()).clamp(0.0, 6.0) as usize }
}

pub fn percent(share: f64) -> String {
    format!("{:.*}%", percent_decimals(share), share * 100.0)
}

pub fn value(value: &Value) -> String {
    match value {
        Value::Blank => "blank".into(),
        Value::Number(amount) => number(*amount),
        Value::Bool(truth) => truth.to_string().to_uppercase(),
        Value::Text(text) => text.to_string(),
        Value::Error(kind) => kind.text().into(),
    }
}

/// The first few, and how many more there are.
pub fn listed(mut items: impl Iterator<Item = String>, most: usize, separator: &str) -> String {
    let shown = items.by_ref().take(most).collect::<Vec<_>>().join(separator);
    match items.count() {
        0 => shown,
        more => format!("{shown}{separator}and {more} more"),
    }
}
