//! A whole label or note as the grammar reads it, with every item that it could not read.

use std::ops::Range;

use super::cursor::{Cursor, fold, fold_char};
use super::grammar::{Amount, Clause, Phrase, phrase};
use super::series::is_listing;
use crate::graph::Statistic;
use crate::options::Goal;

/// A longer item is prose.
const LONGEST_ITEM: usize = 200;

/// With a number after them these name a thing, as in `(Tier 2)`.
const RANKS: &[&str] =
    &["tier", "level", "lvl", "lv", "rank", "mark", "mk", "act", "wave", "stage", "phase", "zone", "season", "day"];

/// Tells whether words stand for a cell, where a number could be.
pub type IsName<'a> = &'a dyn Fn(&str) -> bool;

#[derive(Debug, Clone, Default)]
pub struct Wording {
    pub groups: Vec<Group>,
}

/// One pair of brackets.
#[derive(Debug, Clone)]
pub struct Group {
    /// In the text, with the brackets.
    span: Range<usize>,
    pub items: Vec<Item>,
}

/// The text between two commas.
#[derive(Debug, Clone)]
pub struct Item {
    pub text: String,
    /// `None` unless all of it was read.
    phrase: Option<Phrase>,
}

impl Item {
    /// Reads a text that is one item.
    pub fn new(text: &str) -> Self {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let phrase = if text.len() <= LONGEST_ITEM { phrase(&fold(&text)) } else { None };
        Self { text, phrase }
    }

    /// What it says, if all of it was read and every name in it stands for a cell.
    pub fn read(&self, is_name: IsName) -> Option<&Phrase> {
        self.phrase.as_ref().filter(|_| self.names().all(is_name))
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let amounts = self.phrase.iter().flat_map(|phrase| &phrase.clauses).flat_map(Clause::amounts);
        amounts.filter_map(|amount| if let Amount::Named(name) = amount { Some(name.as_str()) } else { None })
    }

    /// Whether it was likely meant for the solver: it has a number, or some of its names stand for cells.
    pub fn looks_meant(&self, is_name: IsName) -> bool {
        let is_step = self.phrase.iter().flat_map(|phrase| &phrase.clauses).any(|one| matches!(one, Clause::Step(_)));
        let has_number = self.text.contains(char::is_numeric) && !self.is_a_name();
        let has_headings = self.names().all(|name| name.contains(char::is_uppercase));
        has_number || (has_headings && (is_step || self.names().any(is_name)))
    }

    /// `T2`, `Mk3`, `2H` or `Tier 2`.
    fn is_a_name(&self) -> bool {
        let text = fold(&self.text);
        let (letters, digits) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
        let is_count = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        match letters.len() {
            0 => text.strip_suffix(|c: char| "HDP".contains(c)).is_some_and(is_count),
            1 | 2 if is_count(digits) => !letters.eq_ignore_ascii_case("x"),
            _ => Cursor::new(letters).eat(RANKS) && is_count(digits.trim_start_matches([' ', '.'])),
        }
    }

    /// Whether it is wholly read without any name, and is more than a bare number.
    fn is_plain(&self) -> bool {
        self.read(&|_| false).is_some_and(|phrase| !matches!(phrase.clauses[..], [Clause::Share(_)]))
    }
}

impl Group {
    pub fn clauses<'a>(&'a self, is_name: IsName<'a>) -> impl Iterator<Item = &'a Clause> {
        self.items.iter().filter_map(move |item| item.read(is_name)).flat_map(|phrase| &phrase.clauses)
    }

    /// Whether it is about an input that a patch may change.
    pub fn tunes(&self) -> bool {
        self.items.iter().any(|item| {
            let folded = fold(&item.text);
            let mut cursor = Cursor::new(&folded);
            // "Tune the engine" is prose.
            cursor.eat(&["tune"]) && (item.phrase.is_some() || cursor.rest().contains(char::is_numeric))
        })
    }
}

impl Wording {
    /// What stands in brackets.
    pub fn of_label(text: &str) -> Self {
        let group = |(span, inside): (Range<usize>, &str)| {
            // A list has commas of its own, and is read by `series`.
            Group { span, items: if is_listing(inside) { Vec::new() } else { items(inside) } }
        };
        Self { groups: brackets(text).into_iter().map(group).collect() }
    }

    /// A text that may leave the brackets out, as a note or a flag may.
    pub fn bare(text: &str) -> Self {
        Self { groups: vec![Group { span: 0..text.len(), items: items(text) }] }
    }

    /// In a note, the brackets may be left off each line that starts with an item.
    pub fn of_note(text: &str) -> Self {
        let is_all_read = |wording: &Self| wording.items().all(Item::is_plain);
        let bare = Self::bare(text);
        if is_all_read(&bare) {
            return bare;
        }
        let of_line = |line: &str| {
            let bare = Self::bare(line);
            let starts_plainly = bare.items().next().is_some_and(Item::is_plain) || bare.groups[0].tunes();
            if starts_plainly && brackets(line).is_empty() { bare.groups } else { Vec::new() }
        };
        Self { groups: text.lines().flat_map(of_line).chain(Self::of_label(text).groups).collect() }
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.groups.iter().flat_map(|group| &group.items)
    }

    pub fn clauses<'a>(&'a self, is_name: IsName<'a>) -> impl Iterator<Item = &'a Clause> {
        self.groups.iter().flat_map(move |group| group.clauses(is_name))
    }
}

/// The outermost pairs of brackets, and the text inside each. One that is left open ends with the text.
fn brackets(text: &str) -> Vec<(Range<usize>, &str)> {
    let (mut found, mut depth, mut start, mut inside) = (Vec::new(), 0, 0, 0);
    for (at, character) in text.char_indices() {
        let next = at + character.len_utf8();
        match (fold_char(character), depth) {
            ('(' | '[' | '{', 0) => (depth, start, inside) = (1, at, next),
            ('(' | '[' | '{', _) => depth += 1,
            (')' | ']' | '}', 1) => {
                found.push((start..next, &text[inside..at]));
                depth = 0;
            }
            (')' | ']' | '}', 2..) => depth -= 1,
            _ => {}
        }
    }
    if depth > 0 {
        found.push((start..text.len(), &text[inside..]));
    }
    found
}

/// A comma between digits is part of a number, unless what stands on each side of it makes sense alone.
fn items(text: &str) -> Vec<Item> {
    let is_digit = |c: char| fold_char(c).is_ascii_digit();
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (at, mark) in text.match_indices(|c| ",;()[]".contains(fold_char(c))) {
        let next = at + mark.len();
        if !(fold(mark) == "," && text[..at].ends_with(is_digit) && text[next..].starts_with(is_digit)) {
            pieces.push(&text[std::mem::replace(&mut start, next)..at]);
        }
    }
    pieces.push(&text[start..]);
    let mut items = Vec::new();
    for piece in pieces.into_iter().filter(|piece| !piece.trim().is_empty()) {
        let apart: Vec<Item> = piece.split(|c| fold_char(c) == ',').map(Item::new).collect();
        if apart.len() == 1 || apart.iter().all(Item::is_plain) {
            items.extend(apart)
        } else {
            items.push(Item::new(piece))
        }
    }
    items
}

/// The text without its brackets.
pub fn outside(text: &str) -> String {
    let (mut kept, mut start) = (String::new(), 0);
    for (span, _) in brackets(text) {
        kept.extend([&text[std::mem::replace(&mut start, span.end)..span.start], " "]);
    }
    kept + &text[start..]
}

/// A label as it is shown, without its instructions. `min` may be a unit, so it goes only from a target's label.
pub fn tidy(text: &str, of_target: bool, is_name: IsName) -> String {
    let is_kept = |item: &&Item| match item.read(is_name).map(|phrase| &phrase.clauses[..]) {
        Some([Clause::Direction(Goal::Min)]) => item.text.eq_ignore_ascii_case("min") && !of_target,
        Some(clauses) => clauses.iter().all(Clause::is_shown),
        None => true,
    };
    let (mut shown, mut start) = (String::new(), 0);
    for Group { span, items } in Wording::of_label(text).groups {
        let before = &text[std::mem::replace(&mut start, span.end)..span.start];
        let kept: Vec<&str> = items.iter().filter(is_kept).map(|item| item.text.as_str()).collect();
        if kept.is_empty() {
            shown.push_str(before.trim_end());
        } else if kept.len() == items.len() {
            shown.extend([before, &text[span]]);
        } else {
            shown.extend([before, "(", &kept.join(", "), ")"]);
        }
    }
    shown.push_str(&text[start..]);
    shown.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches([':', ' ']).to_owned()
}

/// The item that starts with the word "penalty". A note may leave the brackets out.
pub fn penalty(text: &str) -> Option<Item> {
    let is_penalty = |item: &Item| {
        let folded = fold(&item.text);
        let mut cursor = Cursor::new(&folded);
        cursor.eat(&["penalty"]) && !cursor.is_done()
    };
    let bare = Some(Item::new(text)).filter(|whole| whole.is_plain() && is_penalty(whole));
    Wording::of_label(text).items().find(|item| is_penalty(item)).cloned().or(bare)
}

/// `(median)`, `(p95)`, `(spread)` or `(mean)`.
pub fn statistic(text: &str) -> Option<Statistic> {
    let of = |clause: &Clause| if let Clause::Statistic(statistic) = clause { Some(*statistic) } else { None };
    Wording::of_label(text).clauses(&|_| false).find_map(of)
}

/// The share of trials in `(99%)`.
pub fn share(text: &str) -> Option<f64> {
    let of = |clause: &Clause| if let Clause::Share(share) = clause { Some(*share) } else { None };
    Wording::of_label(text).clauses(&|_| false).find_map(of)
}
