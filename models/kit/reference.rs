//! A1 references, and how they move when a formula is filled across a range.

use anyhow::{Context, Result};
use rust_xlsxwriter::utility::{column_name_to_number, column_number_to_name};

/// The top row, left column, bottom row and right column of `B4:C9` or `B4`, counted from zero.
pub fn corners(range: &str) -> Result<(u32, u16, u32, u16)> {
    let (first, last) = range.split_once(':').unwrap_or((range, range));
    let ((top, left), (bottom, right)) = (position(first)?, position(last)?);
    Ok((top, left, bottom, right))
}

/// The row and column of `B4` or `$B$4`, counted from zero.
pub fn position(cell: &str) -> Result<(u32, u16)> {
    let plain = cell.replace('$', "");
    let (letters, digits) = plain.split_at(plain.bytes().take_while(u8::is_ascii_uppercase).count());
    let row = digits.parse::<u32>().ok().and_then(|row| row.checked_sub(1));
    let row = row.filter(|_| (1..=2).contains(&letters.len())).with_context(|| format!("{cell} is not a cell"))?;
    Ok((row, column_name_to_number(letters)))
}

/// The formula as it reads after being copied this far down and to the right.
pub fn shift(formula: &str, rows: u32, columns: u16) -> String {
    let ends_word = |letter: char| !letter.is_ascii_alphanumeric() && letter != '$';
    let mut shifted = String::new();
    let mut quoted = false;
    for piece in formula.split_inclusive(ends_word) {
        let (word, ending) = piece.split_at(piece.trim_end_matches(ends_word).len());
        match position(word) {
            Ok((row, column)) if !quoted => {
                shifted += &match word.starts_with('$') {
                    true => format!("${}", column_number_to_name(column)),
                    false => column_number_to_name(column + columns),
                };
                shifted += &match word.trim_start_matches('$').contains('$') {
                    true => format!("${}", row + 1),
                    false => (row + rows + 1).to_string(),
                };
            }
            _ => shifted += word,
        }
        shifted += ending;
        quoted ^= ending == "\"";
    }
    shifted
}
