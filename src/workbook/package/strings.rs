//! Text as a workbook stores it: in runs, and with `_x000D_` for a character that XML cannot hold.

use super::Element;

const ESCAPE_LENGTH: usize = "_x000D_".len();

/// The text of a shared string, an inline string or a note, without its phonetic guide.
pub fn rich_text(item: Element<'_>) -> String {
    let runs = item.children().filter_map(|child| match child.name() {
        "t" => Some(child),
        "r" => child.child("t"),
        _ => None,
    });
    runs.map(|run| match (run.text(), run.attribute("xml:space").as_deref()) {
        (text, Some("preserve")) => decode(&text),
        (text, _) => decode(text.trim_ascii()),
    })
    .collect()
}

pub fn decode(stored: &str) -> String {
    if !stored.contains("_x") {
        return stored.to_owned();
    }
    let mut units = Vec::new();
    let mut rest = stored;
    while let Some(character) = rest.chars().next() {
        if let Some(unit) = leading_escape(rest) {
            units.push(unit);
            rest = &rest[ESCAPE_LENGTH..];
        } else {
            units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
            rest = &rest[character.len_utf8()..];
        }
    }
    String::from_utf16_lossy(&units)
}

/// Text ready to stand between two tags. It is ASCII, so that it suits whatever encoding the part declares.
pub fn encode(text: &str) -> String {
    let mut stored = String::with_capacity(text.len());
    let text = quick_xml::escape::partial_escape(text);
    for (index, character) in text.char_indices() {
        let forbidden = matches!(character, '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}');
        // The closing underscore may come from the escape of the next character, so it is not looked for.
        if forbidden || leading_code(&text[index..]).is_some() {
            stored += &format!("_x{:04X}_", u32::from(character));
        } else if character.is_ascii() {
            stored.push(character);
        } else {
            stored += &format!("&#{};", u32::from(character));
        }
    }
    stored
}

fn leading_escape(text: &str) -> Option<u16> {
    leading_code(text).filter(|_| text[ESCAPE_LENGTH - 1..].starts_with('_'))
}

fn leading_code(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("_x")?.get(..4).filter(|digits| !digits.starts_with('+'))?;
    u16::from_str_radix(digits, 16).ok()
}
