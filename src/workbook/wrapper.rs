//! How Google Sheets exports a formula that Excel lacks: `IFERROR(__xludf.DUMMYFUNCTION("formula"), last value)`.

use super::{ErrorKind, Value};

const OPENING: &str = "IFERROR(__xludf.DUMMYFUNCTION(";
/// The formula of each other cell of a wrapped formula's spill.
const SPILLED: &str = "\"COMPUTED_VALUE\"";
/// Excel's limit for text in a formula. Longer text is joined from pieces.
const LONGEST_PIECE: usize = 255;

pub struct Wrapper<'a> {
    pub formula: String,
    /// What it gave when it was exported. Excel and LibreOffice can show nothing else.
    pub last_value: Value,
    /// The text up to the last value.
    head: &'a str,
}

impl<'a> Wrapper<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (opening, rest) = text.split_at_checked(OPENING.len())?;
        if !opening.eq_ignore_ascii_case(OPENING) {
            return None;
        }
        let (formula, rest) = leading_text(rest)?;
        let tail = rest.strip_prefix(')')?.trim_start().strip_prefix(',')?;
        let last_value = literal(tail.strip_suffix(')')?.trim())?;
        Some(Self { formula, last_value, head: &text[..text.len() - tail.len()] })
    }

    /// Whether the cell only shows part of another's result.
    pub fn is_spilled(&self) -> bool {
        self.formula == SPILLED
    }

    pub fn with_last_value(&self, value: &Value) -> String {
        format!("{}{})", self.head, spelled(value))
    }

    /// The formula of a cell that shows this part of another's result.
    pub fn spilled(value: &Value) -> String {
        format!("{OPENING}{}),{})", quoted(SPILLED), spelled(value))
    }
}

/// Sheets saves an error as its text.
pub fn with_error_read(value: Value) -> Value {
    let Value::Text(text) = &value else { return value };
    ErrorKind::ALL.into_iter().find(|kind| kind.text() == &**text).map_or(value, Value::from)
}

/// Text in quotes, perhaps in pieces joined by `&`, and what follows it.
fn leading_text(source: &str) -> Option<(String, &str)> {
    let (mut text, mut rest) = (String::new(), source);
    loop {
        let (piece, after) = rest.trim_start().strip_prefix('"')?.split_once('"')?;
        text += piece;
        if after.starts_with('"') {
            text.push('"');
            rest = after;
        } else if let Some(more) = after.trim_start().strip_prefix('&') {
            rest = more;
        } else {
            return Some((text, after.trim_start()));
        }
    }
}

fn literal(source: &str) -> Option<Value> {
    match source.to_ascii_uppercase().as_str() {
        "" | "\"\"" => Some(Value::Blank),
        "TRUE" | "TRUE()" => Some(true.into()),
        "FALSE" | "FALSE()" => Some(false.into()),
        _ => match leading_text(source) {
            Some((text, "")) => Some(with_error_read(text.into())),
            _ => source.parse::<f64>().ok().map(Value::from),
        },
    }
}

fn spelled(value: &Value) -> String {
    match value {
        Value::Blank => quoted(""),
        Value::Number(number) if *number == 0.0 || (1e-6..1e16).contains(&number.abs()) => number.to_string(),
        Value::Number(number) => format!("{number:E}"),
        Value::Bool(truth) => truth.to_string().to_uppercase(),
        Value::Text(text) => quoted(text),
        Value::Error(kind) => quoted(kind.text()),
    }
}

fn quoted(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    // A letter may take two of Excel's units.
    let pieces = letters.chunks(LONGEST_PIECE / 2).map(|piece| String::from_iter(piece).replace('"', "\"\""));
    format!("\"{}\"", pieces.collect::<Vec<_>>().join("\"&\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_in_pieces_is_joined() {
        let wrapper = Wrapper::parse(r#"IFERROR(__xludf.DUMMYFUNCTION("SPLIT(A1,"&""",)"")"),-2.5)"#).unwrap();
        assert_eq!((wrapper.formula.as_str(), wrapper.last_value), (r#"SPLIT(A1,",)")"#, (-2.5).into()));
        assert!(Wrapper::parse(r#"IFERROR(__xludf.DUMMYFUNCTION("SORT(A:A)"),1)*IFERROR(B1,2)"#).is_none());
    }

    #[test]
    fn last_values_read_back_as_written() {
        let long = "é\"&\",)".repeat(100);
        for value in [Value::Blank, 1e-30.into(), 14.0.into(), true.into(), ErrorKind::Ref.into(), long.into()] {
            let text = Wrapper::spilled(&value);
            let wrapper = Wrapper::parse(&text).unwrap();
            assert!(wrapper.is_spilled());
            assert_eq!((wrapper.with_last_value(&value), &wrapper.last_value), (text.clone(), &value));
        }
    }
}
