//! What the text of labels, notes and signs says. Knows nothing of where the text stands.

mod cursor;
mod curve;
mod domain;
mod goal;
mod grammar;
pub mod lexicon;
mod misreadings;
mod series;
mod wording;

use std::ops::Range;

pub use cursor::{Caveat, is_unit};
pub use curve::{Digits, Shape};
pub use domain::{DomainWords, End, Fractions, counts_things, limit_heading, unbracketed_domain};
pub use goal::{GoalError, GoalReading, has_verb, names_direction, read_goal, unclear_aim};
pub use grammar::{Amount, Clause};
pub use lexicon::Word;
use lexicon::{SPELLINGS, Spelling};
pub use misreadings::Misreading;
pub use series::{Listing, MAX_POINTS, series, typed_value};
pub use wording::{Item, Wording, outside, tidy};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    AtMost,
    AtLeast,
    Equal,
    Below,
    Above,
    NotEqual,
}

impl Sign {
    pub fn text(self) -> &'static str {
        ["<=", ">=", "=", "<", ">", "<>"][self as usize]
    }
}

/// How a decision is held to its present value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keep {
    Close,
    /// Counted if it changes, and then kept close.
    Unchanged,
}

/// A sign, however it is typed.
pub fn sign(text: &str) -> Option<Sign> {
    let bare: String =
        text.chars().map(cursor::fold_char).filter(|c| !c.is_whitespace() && *c != '\'').take(3).collect();
    Some(match bare.as_str() {
        "<=" | "=<" | "≤" => Sign::AtMost,
        ">=" | "=>" | "≥" => Sign::AtLeast,
        "=" | "==" => Sign::Equal,
        "<" => Sign::Below,
        ">" => Sign::Above,
        "<>" | "≠" | "!=" => Sign::NotEqual,
        _ => return None,
    })
}

pub fn sign_in_words(text: &str) -> Option<Sign> {
    let signs = [(Word::AtMost, Sign::AtMost), (Word::AtLeast, Sign::AtLeast)];
    signs.into_iter().find(|(word, _)| word.is(text.trim().trim_end_matches([':', '：']))).map(|(_, sign)| sign)
}

pub fn yes_or_no(text: &str) -> Option<bool> {
    [(Word::Yes, true), (Word::No, false)].into_iter().find(|(word, _)| word.is(text)).map(|(_, is)| is)
}

/// No and yes in the words of a cell that holds one of them. Where that is of several languages, or the other can be
/// typed in several ways, the first of the workbook's `own` answers that fits is taken.
pub fn answers(held: &str, own: &[String]) -> Option<[String; 2]> {
    let (held, is_yes) = (held.trim(), yes_or_no(held)?);
    let (word, opposite) = if is_yes { (Word::Yes, Word::No) } else { (Word::No, Word::Yes) };
    let fits = |other: &&Spelling| {
        other.word == opposite
            && word.spelled(held).any(|own| (own.language, own.position) == (other.language, other.position))
    };
    let other = match own.iter().find(|text| opposite.spelled(text).any(|other| fits(&other))) {
        Some(text) => text,
        None => SPELLINGS.iter().find(fits)?.text,
    };
    let (initial, rest) = other.split_at(other.chars().next()?.len_utf8());
    let other = match (held == held.to_lowercase(), held == held.to_uppercase()) {
        (true, _) => other.to_lowercase(),
        (_, true) => other.to_uppercase(),
        _ => initial.to_uppercase() + &rest.to_lowercase(),
    };
    Some(if is_yes { [other, held.to_owned()] } else { [held.to_owned(), other] })
}

/// "OK" is a verdict wherever it stands, where "Yes" may answer any question.
pub fn is_verdict(text: &str) -> bool {
    Word::Passed.length_in(text).is_some()
}

/// Whether a rule that shows this text has been met.
pub fn means_passed(text: &str) -> bool {
    let folded = cursor::fold(&text.replace('\u{fe0f}', ""));
    let mut cursor = cursor::Cursor::new(folded.trim_end_matches(['!', '.']));
    let words = std::iter::from_fn(|| (cursor.eat(Word::Passed) || cursor.eat(Word::Yes)).then_some(())).count();
    words > 0 && cursor.is_done()
}

/// A text that is nothing but a number: `-1.5`, `20%`, `$1,000`. Unlike Excel, it takes nothing for a date.
pub fn number(text: &str) -> Option<f64> {
    let text = text.trim().replace('−', "-").replace(['$', '€', '£'], "");
    let (digits, exponent) = text.strip_suffix('%').map_or((text.as_str(), ""), |digits| (digits.trim_end(), "e-2"));
    let plain = without_thousands(digits);
    format!("{plain}{exponent}").parse().ok().filter(|number: &f64| number.is_finite())
}

/// Drops each comma that stands between a digit and exactly three more.
fn without_thousands(text: &str) -> String {
    let mut pieces = text.split(',');
    let mut joined = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let before = joined.bytes().rev().take_while(u8::is_ascii_digit);
        let groups = piece.bytes().take_while(u8::is_ascii_digit).count() == 3 && before.take(20).any(|b| b != b'0');
        if !groups {
            joined.push(',');
        }
        joined.push_str(piece);
    }
    joined
}

/// Where a word stands between two others, with a space on each side. A lone Latin letter must join two numbers, since
/// "a" is no range in "Uses a day".
fn joints(text: &str, word: Word) -> impl Iterator<Item = Range<usize>> {
    let starts = text.match_indices(' ').map(|(space, _)| space + 1);
    starts.filter_map(move |at| Some(at..at + word.length_in(&text[at..])?)).filter(|place| {
        let (before, after) = (&text[..place.start], &text[place.end..]);
        let joins_numbers =
            before.trim_end().ends_with(char::is_numeric) && after.trim_start().starts_with(char::is_numeric);
        let is_word = text[place.start..].starts_with(char::is_alphabetic) && (place.len() > 1 || joins_numbers);
        is_word && after.starts_with(' ')
    })
}

/// A defined name as words: `Total_cost` and `TotalCost` are both "Total cost", letter case aside.
pub fn name_as_words(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        words.push(if matches!(letter, '_' | '.') { ' ' } else { letter });
    }
    words
}

#[cfg(test)]
mod tests;
