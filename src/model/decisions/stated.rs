//! Decisions as their labels, their validations and `--decide` describe them.

use std::collections::BTreeMap;

use super::allowed::Choices;
use super::{Depends, Validations};
use crate::model::flags::Flags;
use crate::model::headings::{Bond, Heading};
use crate::model::labels::Label;
use crate::model::reading::{Draft, Reading};
use crate::model::words::{self, DomainWords, Fractions};
use crate::model::{Allowed, Constraint, Decision, Side};
use crate::workbook::{CellId, ValidationKind, Value};

/// A text that says "all different", and the cell that it is in, unless it is a note or a flag.
type GroupKey = (String, Option<CellId>);

impl Allowed {
    /// Takes on what some words say. A range among them replaces any earlier one.
    pub(in crate::model) fn restate(&mut self, words: &DomainWords) {
        if words.has_range() {
            self.choices = if words.binary { Choices::Binary } else { Choices::Numbers };
            self.lows = words.low.into_iter().map(Into::into).collect();
            self.highs = words.high.into_iter().map(Into::into).collect();
        }
        self.fractions = words.fractions.or(self.fractions);
        self.step = words.step.or(self.step);
    }
}

/// Adds these cells to a draft, with the constraints and all-different groups that come with them.
pub fn add_decisions(
    reading: &Reading,
    flags: &Flags,
    validations: &Validations,
    depends: Depends,
    cells: &[CellId],
    draft: &mut Draft,
) {
    let mut groups = BTreeMap::<GroupKey, Vec<usize>>::new();
    let mut unclear = BTreeMap::new();
    for &cell in cells {
        let (label, flagged) = (reading.labels.of(cell), flags.domain_of(cell));
        let mut words = DomainWords::default();
        for (text, place, said) in statements(&label) {
            words.combine(&said);
            if said.all_different {
                groups.entry((text.to_owned(), place)).or_default().push(draft.decisions.len());
            }
            for item in said.unclear {
                unclear.entry(item).or_insert(cell);
            }
        }
        let mut allowed = Allowed::new(cell);
        allowed.restate(&words);
        allowed.fractions = allowed.fractions.or(validations.fractions(cell));
        // A label cannot allow what Excel would refuse.
        if validations.kind(cell) == Some(ValidationKind::Whole) {
            allowed.fractions = Some(Fractions::Forbidden);
        }
        let holds_truth = match reading.value(&Side::Cell(cell)) {
            Some(Value::Text(text)) => words::yes_or_no(&text).is_some(),
            other => matches!(other, Some(Value::Bool(_))),
        };
        if holds_truth {
            allowed.choices = Choices::Binary;
        }
        if let Some((text, flagged)) = flagged {
            allowed.restate(flagged);
            if flagged.all_different {
                groups.entry((text.to_owned(), Some(flags.first_of(cell)))).or_default().push(draft.decisions.len());
            }
        }
        let flagged_range = flagged.map(|(_, flagged)| flagged).filter(|flagged| flagged.has_range());
        allowed.fractions = allowed.fractions.or_else(|| implied_fractions(&label, flagged_range.unwrap_or(&words)));
        let shown = label.shown(false);
        if flagged_range.is_none() || validations.kind(cell) == Some(ValidationKind::Custom) {
            let constraint = |condition| Constraint::new(Some(cell), shown.clone(), condition);
            match validations.apply(reading, &mut allowed, depends) {
                Ok(conditions) => draft.constraints.extend(conditions.into_iter().map(constraint)),
                Err(error) => draft.fail(error),
            }
        }
        draft.decisions.push(Decision { cell, label: shown, allowed, distinct: None });
    }
    add_groups(groups, draft);
    draft.doubts.extend(unclear.into_iter().map(|(item, cell)| {
        let address = reading.address(cell);
        let text = format!("({item}) in the label of {address} was not read as a range. Write it like (0-5, step 1).");
        reading.doubt(cell, text)
    }));
}

/// What each text of a label says, with the cell that the text is in.
fn statements<'a>(label: &Label<'a>) -> Vec<(&'a str, Option<CellId>, DomainWords)> {
    let bare_or_bracketed = |note| DomainWords::of_items(note).unwrap_or_else(|_| DomainWords::of_label(note));
    let note = label.note.map(|note| (note, None, bare_or_bracketed(note)));
    let of_heading = |heading: &Heading<'a>| {
        let texts = [heading.text].into_iter().chain(heading.outer).zip([Some(heading.area.first()), None]);
        texts.map(|(text, place)| (text, place, DomainWords::of_label(text))).collect::<Vec<_>>()
    };
    let [mut left, mut above] =
        [label.left.as_ref(), label.heading()].map(|side| side.map(of_heading).unwrap_or_default());
    // Past a gap, a text may belong to another table. It then gives way to one that has a range of its own.
    let has_range = |side: &[(_, _, DomainWords)]| side.iter().any(|(.., words)| words.has_range());
    let is_past_gap = |side: Option<&Heading>| side.is_some_and(|side| side.bond != Bond::Attached);
    if is_past_gap(label.left.as_ref()) && has_range(&above) {
        left.retain(|(.., words)| !words.has_range());
    } else if is_past_gap(label.heading()) && has_range(&left) {
        above.retain(|(.., words)| !words.has_range());
    }
    note.into_iter().chain(left).chain(above).collect()
}

fn implied_fractions(label: &Label, words: &DomainWords) -> Option<Fractions> {
    if words.fractional_range {
        return Some(Fractions::Allowed);
    }
    let name = label.name.map(words::name_as_words);
    let left = label.left.iter().filter(|left| left.bond != Bond::Remote || label.above.is_none());
    let mut headings = left.chain(label.heading()).flat_map(|side| [side.text].into_iter().chain(side.outer));
    let counts = headings.any(words::counts_things) || name.as_deref().is_some_and(words::counts_things);
    counts.then_some(Fractions::Forbidden)
}

/// A heading makes a group. So does a text that is repeated beside each member.
fn add_groups(by_place: BTreeMap<GroupKey, Vec<usize>>, draft: &mut Draft) {
    let mut groups = BTreeMap::<GroupKey, Vec<usize>>::new();
    for ((text, place), members) in by_place {
        groups.entry((text, place.filter(|_| members.len() > 1))).or_default().extend(members);
    }
    for mut members in groups.into_values() {
        members.sort_unstable();
        for &member in &members {
            draft.decisions[member].allowed.default_to_permutation(members.len());
        }
        draft.groups.push(members.into_iter().map(|member| draft.decisions[member].cell).collect());
    }
}

impl Allowed {
    /// With no list or range, an all-different decision is a whole number from 1 to the size of its group.
    pub(in crate::model) fn default_to_permutation(&mut self, size: usize) {
        if matches!(self.choices, Choices::Numbers) {
            if self.lows.is_empty() && self.highs.is_empty() {
                (self.lows, self.highs) = (vec![1.0.into()], vec![(size as f64).into()]);
            }
            // Fractions can differ by next to nothing, so they must be asked for.
            self.fractions.get_or_insert(Fractions::Forbidden);
        }
    }
}
