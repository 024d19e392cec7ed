//! Forms that files hold and the parser does not know.

use std::borrow::Cow;

/// Spells `!A1`, which a name uses for the sheet that it is used on, as `A1`; and `#REF!A1`, which is left of a
/// reference to a deleted sheet, as `#REF!`. In Sheets braces may hold any formulas, so they become the calls that
/// they stand for there.
pub fn for_the_parser(text: &str, from_sheets: bool) -> Cow<'_, str> {
    if !text.contains(['!', '{']) {
        return text.into();
    }
    let (mut respelled, mut quote, mut letters) = (String::with_capacity(text.len()), None, text.chars().peekable());
    while let Some(letter) = letters.next() {
        match (quote, letter) {
            (None, '"' | '\'') => quote = Some(letter),
            (None, '[') => quote = Some(']'),
            (None, '{' | ';' | '}') if from_sheets => {
                respelled += match letter {
                    '{' => "ARRAY_LITERAL(ARRAY_ROW(",
                    ';' => "),ARRAY_ROW(",
                    _ => "))",
                };
                continue;
            }
            (None, '!') if respelled.chars().next_back().is_none_or(|before| " (,;:+-*/^&=<>".contains(before)) => {
                continue;
            }
            (None, '!') if respelled.ends_with("#REF") => {
                while letters.next_if(|&next| next.is_alphanumeric() || "$:#!_.".contains(next)).is_some() {}
            }
            _ if quote == Some(letter) => quote = None,
            _ => {}
        }
        respelled.push(letter);
    }
    respelled.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_references_are_respelled() {
        assert_eq!(for_the_parser("!$G$1+SUM(!A1:!B2,#REF!$A$1:B2)", false), "$G$1+SUM(A1:B2,#REF!)");
        for same in ["'Go (!'!A1&\" !#REF!A1\"", "Loot[Rare !]+Tank!#REF!", "#DIV/0!+#NULL!"] {
            assert_eq!(for_the_parser(same, true), same);
        }
    }
}
