//! What a label says that a decision may be.

use super::brackets::{items, outside, split_items};
use super::{number, words_of};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fractions {
    Forbidden,
    Allowed,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct DomainWords {
    /// Minus infinity for `(any sign)`.
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub fractions: Option<Fractions>,
    /// A range or step with a fraction or a percentage in it.
    pub fractional_range: bool,
    pub step: Option<f64>,
    pub binary: bool,
    pub all_different: bool,
    /// Items that look like a range or a step, but cannot be read as one.
    pub unclear: Vec<String>,
}

impl DomainWords {
    pub fn of_label(text: &str) -> Self {
        let mut words = Self::default();
        for item in items(text) {
            let has_digit = item.contains(|c: char| c.is_ascii_digit());
            let is_span = [" to ", "..", "-", "–", "step"].iter().any(|mark| item.contains(mark));
            if !words.add(&item) && has_digit && is_span && !item.starts_with("try") && number(&item).is_none() {
                words.unclear.push(item);
            }
        }
        words
    }

    /// Reads text that is nothing but items, such as `0-5,whole`. Fails with the first that means nothing.
    pub fn of_items(text: &str) -> Result<Self, String> {
        let mut words = Self::default();
        let items = split_items(&text.trim().trim_start_matches('(').trim_end_matches(')').to_lowercase());
        items.into_iter().find(|item| !words.add(item)).map_or(Ok(words), Err)
    }

    /// Whether it says which values there are to choose from, fractions aside.
    pub fn has_range(&self) -> bool {
        self.low.is_some() || self.high.is_some() || self.binary
    }

    pub fn says_anything(&self) -> bool {
        self.has_range() || self.fractions.is_some() || self.step.is_some() || self.all_different
    }

    /// Adds what another label says. Both ranges hold; on anything else this one prevails.
    pub fn combine(&mut self, other: &Self) {
        self.narrow(other.low, other.high);
        self.fractions = self.fractions.or(other.fractions);
        self.step = self.step.or(other.step);
        self.fractional_range |= other.fractional_range;
        self.binary |= other.binary;
        self.all_different |= other.all_different;
    }

    fn narrow(&mut self, low: Option<f64>, high: Option<f64>) {
        self.low = self.low.into_iter().chain(low).reduce(f64::max);
        self.high = self.high.into_iter().chain(high).reduce(f64::min);
    }

    /// Takes in one item in lower case, if it is about a domain.
    pub(super) fn add(&mut self, item: &str) -> bool {
        match item.trim_end_matches(" only").trim_end_matches(" numbers").trim_end_matches(" number") {
            "whole" | "integer" | "integers" => self.fractions = Some(Fractions::Forbidden),
            "fractional" | "fractions" | "decimal" | "continuous" => self.fractions = Some(Fractions::Allowed),
            "binary" | "yes/no" | "yes / no" | "yes or no" | "y/n" | "true/false" | "0/1" | "1/0" | "0 or 1" => {
                self.binary = true;
            }
            "any sign" | "any-sign" => self.narrow(Some(f64::NEG_INFINITY), None),
            "all different" | "all-different" | "alldifferent" => self.all_different = true,
            _ => return self.add_numbers(item),
        }
        true
    }

    fn add_numbers(&mut self, item: &str) -> bool {
        let after = |openings: &[&str]| openings.iter().find_map(|opening| number(item.strip_prefix(opening)?));
        if let Some((span, step)) = item.split_once("step") {
            let step = number(step.trim_start_matches([' ', 's', ':', '=']).trim_start_matches("of"));
            let span = span.trim().trim_end_matches(" in");
            if !step.is_some_and(|step| step > 0.0) || !(matches!(span, "" | "in") || self.add_range(span)) {
                return false;
            }
            self.step = step;
        } else if let Some(low) = after(&[">=", "≥", "at least "]) {
            self.narrow(Some(low), None);
        } else if let Some(high) = after(&["<=", "≤", "at most ", "up to "]) {
            self.narrow(None, Some(high));
        } else if !self.add_range(item) {
            return false;
        }
        let mut numbers = [self.low, self.high, self.step].into_iter().flatten();
        self.fractional_range |= item.contains('%') || numbers.any(|end| end.is_finite() && end.fract() != 0.0);
        true
    }

    fn add_range(&mut self, item: &str) -> bool {
        let item = item.strip_prefix("from ").unwrap_or(item);
        // No range is this long, and trying each dash of a longer text would be slow.
        let marks = [" to ", "...", "..", "…", "–", "—", "-", "−"].into_iter().filter(|_| item.len() < 100);
        let mut splits = marks.flat_map(|mark| item.match_indices(mark));
        let range = splits.find_map(|(at, mark)| {
            let (low, high) = (item[..at].trim(), item[at + mark.len()..].trim());
            let high = match high.split_once(' ') {
                Some((amount, unit)) if unit.chars().all(char::is_alphabetic) => amount,
                _ => high,
            };
            let both_percent = end(&format!("{low}%")).filter(|_| high.ends_with('%'));
            let (low, high) = (end(low)?, end(high)?);
            Some((both_percent.unwrap_or(low), high))
        });
        range.map(|(low, high)| self.narrow(Some(low), Some(high))).is_some()
    }
}

fn end(text: &str) -> Option<f64> {
    match text.trim_start_matches(['+', '-', '−']) {
        "inf" | "infinity" | "∞" if text.starts_with(['-', '−']) => Some(f64::NEG_INFINITY),
        "inf" | "infinity" | "∞" => Some(f64::INFINITY),
        _ => number(text),
    }
}

/// Whether a heading implies whole numbers: "Tax level" and "How many", but not "Level 3" or "XP per level".
pub fn counts_things(heading: &str) -> bool {
    let words = words_of(&outside(heading));
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    match words[..] {
        ["how", "many", ..] | ["number", "of", ..] => true,
        [.., "count" | "headcount" | "level"] => !words.contains(&"per"),
        _ => false,
    }
}
