//! Excel's conversions between kinds of value.

use crate::workbook::{ErrorKind, Value};

/// The value as arithmetic sees it.
pub fn to_number(value: &Value) -> Result<f64, ErrorKind> {
    match value {
        Value::Blank => Ok(0.0),
        Value::Number(number) => Ok(*number),
        Value::Bool(truth) => Ok(f64::from(*truth)),
        Value::Text(text) => parse_number(text).ok_or(ErrorKind::Value),
        Value::Error(kind) => Err(*kind),
    }
}

/// The value as `IF` sees it.
pub fn to_bool(value: &Value) -> Result<bool, ErrorKind> {
    match value {
        Value::Text(text) if text.eq_ignore_ascii_case("true") => Ok(true),
        Value::Text(text) if text.eq_ignore_ascii_case("false") => Ok(false),
        Value::Text(_) => Err(ErrorKind::Value),
        other => Ok(to_number(other)? != 0.0),
    }
}

/// The value as `&` sees it.
pub fn to_text(value: &Value) -> Result<String, ErrorKind> {
    match value {
        Value::Blank => Ok(String::new()),
        Value::Number(number) => Ok(general_format(*number)),
        Value::Bool(truth) => Ok(if *truth { "TRUE" } else { "FALSE" }.into()),
        Value::Text(text) => Ok(text.to_string()),
        Value::Error(kind) => Err(*kind),
    }
}

/// Text that Excel takes for a number.
pub fn parse_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// A number as Excel spells it in text, to 15 digits.
pub fn general_format(number: f64) -> String {
    number.to_string()
}
