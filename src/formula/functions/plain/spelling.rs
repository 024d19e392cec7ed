//! Numbers as text, and text as numbers.

use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use super::call::{Outcome, give, require};
use super::{Call, Plain, any, number};
use crate::formula::coerce::{general_format, parse_amount, significant_digits};
use crate::workbook::{ErrorKind, MAX_COLUMNS, MAX_ROWS, Value, column_letters};

pub const FUNCTIONS: &[Plain] = &[
    any("CHAR", "v", |call| give_character(code_page().nth(call.count(0)?))),
    any("UNICHAR", "v", |call| give_character(call.count(0)?.try_into().ok().and_then(char::from_u32))),
    number("CODE", "v", |call| {
        let first = first_character(call)?;
        give(code_page().position(|letter| letter == first).unwrap_or('?' as usize) as f64)
    }),
    number("UNICODE", "v", |call| give(f64::from(u32::from(first_character(call)?)))),
    number("VALUE", "v", |call| give(call.strict_numbers::<1>()?[0])),
    number("NUMBERVALUE", "v|vv", number_value),
    any("TEXT", "vv", text),
    any("FIXED", "v|vv", |call| give(fixed(call.number(0)?, decimals(call)?, !call.flag(2)?))),
    any("DOLLAR", "v|v", |call| {
        let amount = fixed(call.number(0)?, decimals(call)?, true);
        give(amount.strip_prefix('-').map_or_else(|| format!("${amount}"), |size| format!("(${size})")))
    }),
    any("ADDRESS", "vv|vvv", address),
];

/// Windows-1252, in order.
fn code_page() -> impl Iterator<Item = char> {
    ('\0'..='\x7f').chain("€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ".chars()).chain('\u{a0}'..='ÿ')
}

fn give_character(letter: Option<char>) -> Outcome {
    give(&*letter.filter(|&letter| letter != '\0').ok_or(ErrorKind::Value)?.encode_utf8(&mut [0; 4]))
}

fn first_character(call: &Call) -> Outcome<char> {
    call.text(0)?.chars().next().ok_or(ErrorKind::Value)
}

fn number_value(call: &Call) -> Outcome {
    let text = call.text(0)?.replace(char::is_whitespace, "");
    let separator = |index, default| match call.given(index) {
        true => call.text(index)?.chars().next().ok_or(ErrorKind::Value),
        false => Ok(default),
    };
    let point = separator(1, '.')?;
    let group = separator(2, if point == ',' { '.' } else { ',' })?;
    if text.is_empty() {
        return give(0.0);
    }
    let digits = text.trim_end_matches('%');
    let (whole, fraction) = digits.split_once(point).unwrap_or((digits, ""));
    require(point != group && !fraction.contains(group), ErrorKind::Value)?;
    let point = if digits.contains(point) { "." } else { "" };
    let number = parse_amount(&(whole.replace(group, "") + point + fraction)).ok_or(ErrorKind::Value)?;
    give(number / 100f64.powi((text.len() - digits.len()) as i32))
}

fn decimals(call: &Call) -> Outcome<i32> {
    let decimals = if call.has(1) { call.whole(1)? } else { 2 };
    require(decimals <= 127, ErrorKind::Value).map(|()| decimals.max(-400) as i32)
}

/// Rounds the 15 digits that Excel keeps, halves away from zero, so that 1.005 becomes 1.01.
fn fixed(number: f64, decimals: i32, grouped: bool) -> String {
    let (digits, exponent) = significant_digits(number);
    let dropped = (14 - exponent - decimals).clamp(0, 16);
    let unit = 10u64.pow(dropped as u32);
    let kept = (digits + unit / 2) / unit;
    let zeros = if kept == 0 { 0 } else { exponent - 14 + dropped + decimals.max(0) };
    let places = decimals.max(0) as usize;
    let digits = format!("{:0>width$}", kept.to_string() + &"0".repeat(zeros.max(0) as usize), width = places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);

    let mut text = String::from(if number < 0.0 && kept > 0 { "-" } else { "" });
    for (place, digit) in whole.char_indices() {
        if grouped && place > 0 && (whole.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text + if places > 0 { "." } else { "" } + fraction
}

fn text(call: &Call) -> Outcome {
    let number = match call.value(0) {
        Value::Error(kind) => return Err(*kind),
        Value::Bool(_) => None,
        _ => call.number(0).ok(),
    };
    let code = call.text(1)?;
    require(code.len() <= 255, ErrorKind::Value)?;
    let date_system = if call.date1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
    let options = || FormatOptions { date_system, ..FormatOptions::default() };
    let parse = || NumberFormat::parse(&code).map_err(|_| ErrorKind::Value);
    match (number, &*code) {
        (None, "") => give(&*call.text(0)?),
        (None, _) => give(parse()?.format_text(&call.text(0)?, &options())),
        (Some(_), "") => give(""),
        (Some(number), "0") if number.fract() == 0.0 && number.abs() < 1e15 => give(general_format(number)),
        (Some(number), _) => {
            let format = parse()?;
            require(!format.is_date_format() || call.calendar().contains(number.floor() as i64), ErrorKind::Value)?;
            give(format.try_format(number, &options()).map_err(|_| ErrorKind::Value)?)
        }
    }
}

fn address(call: &Call) -> Outcome {
    let (row, column, anchors, lettered) =
        (call.whole(0)?, call.whole(1)?, call.whole_or(2, 1)?, call.flag_or(3, true)?);
    require((1..=4).contains(&anchors), ErrorKind::Value)?;
    let part = |place: i64, last: i64, anchored: bool, axis: char| {
        let range = if anchored || lettered { 1..=last } else { 1 - last..=last - 1 };
        require(range.contains(&place), ErrorKind::Value)?;
        let dollar = if anchored { "$" } else { "" };
        Ok(match (lettered, axis) {
            (true, 'R') => format!("{dollar}{place}"),
            (true, _) => dollar.to_owned() + &column_letters(place as u32 - 1),
            _ if anchored => format!("{axis}{place}"),
            _ if place == 0 => axis.to_string(),
            _ => format!("{axis}[{place}]"),
        })
    };
    let (row, column) =
        (part(row, MAX_ROWS.into(), anchors <= 2, 'R')?, part(column, MAX_COLUMNS.into(), anchors % 2 == 1, 'C')?);
    let cell = if lettered { column + &row } else { row + &column };
    if !call.given(4) {
        return give(cell);
    }
    give(format!("{}!{cell}", call.text(4)?))
}
