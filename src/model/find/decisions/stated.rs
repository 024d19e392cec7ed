//! Decisions as their labels, their validations and `--decide` describe them.

use std::collections::BTreeMap;

use super::misgivings::Misgivings;
use super::statements::{GroupKey, Statements};
use super::{Depends, Validations};
use crate::formula::CellSet;
use crate::graph::op;
use crate::model::find::Context;
use crate::model::find::Draft;
use crate::model::parts::{Choices, Limit, as_number};
use crate::model::sheet::headings::Bond;
use crate::model::sheet::labels::Label;
use crate::model::sheet::reading::Reading;
use crate::model::words::{self, Amount, DomainWords, End, Fractions, Word};
use crate::model::{Allowed, Condition, Constraint, Decision, ModelError, Side, Sign};
use crate::workbook::{Area, CellId, ValidationKind, Value};

impl Allowed {
    /// Takes on what some words say in plain numbers. A range among them replaces any earlier one.
    pub(in crate::model) fn restate(&mut self, words: &DomainWords) {
        if words.has_range() {
            self.choices = if words.binary { Choices::Binary } else { Choices::Numbers };
            let limits = |ends: &[End], inward: f64| {
                let mut ends: Vec<_> = ends.iter().filter_map(|end| Some((end.amount.number()?, end.strict))).collect();
                // Steps count from the first limit, so the tightest goes there.
                ends.sort_by(|a, b| (inward * b.0).total_cmp(&(inward * a.0)));
                ends.into_iter().map(|(end, strict)| Limit { side: Side::Number(end), strict }).collect()
            };
            (self.lows, self.highs) = (limits(&words.lows, 1.0), limits(&words.highs, -1.0));
            self.lows.extend(words.any_sign.then(|| f64::NEG_INFINITY.into()));
        }
        if !words.digits.is_empty() {
            (self.digits, self.fractions) = (words.digits.clone(), Some(Fractions::Forbidden));
        }
        self.fractions = words.fractions.or(self.fractions);
        self.step = words.step.as_ref().and_then(Amount::number).or(self.step);
    }

    /// Like [`Self::restate`], and also what depends on the sheet: the cells that the words name, and `±`.
    pub(in crate::model) fn restate_in(&mut self, reading: &Reading, words: &DomainWords) {
        self.restate(words);
        let cell = self.cell;
        let named = |ends: &[End]| -> Vec<Limit> {
            let named = ends.iter().filter(|end| end.amount.number().is_none());
            named.filter_map(|end| Some(Limit { side: reading.side(cell, &end.amount)?, strict: end.strict })).collect()
        };
        self.lows.splice(0..0, named(&words.lows));
        self.highs.extend(named(&words.highs));
        let number = |amount: &Amount| as_number(&reading.value(&reading.side(cell, amount)?)?);
        self.step = words.step.as_ref().and_then(number).filter(|step| *step > 0.0).or(self.step);
        if let Some(within) = &words.within {
            let present = reading.value(&Side::Cell(cell)).as_ref().and_then(as_number).unwrap_or(0.0);
            let is_share = match reading.side(cell, within) {
                Some(Side::Cell(source)) => reading.labels.of(source).shows_percentage(),
                _ => within.is_percent(),
            };
            let reach = number(within).unwrap_or(0.0).abs() * if is_share { present.abs() } else { 1.0 };
            self.keep_near(present, reach, words.any_sign);
        }
    }

    /// For an input: takes on the limits and the list of its Data Validation.
    pub(in crate::model) fn obey(&mut self, reading: &Reading, validations: &Validations) -> Result<(), ModelError> {
        if validations.kind(self.cell) == Some(ValidationKind::Whole) {
            self.fractions = Some(Fractions::Forbidden);
        }
        validations.apply(reading, self, &|_| false).map(drop)
    }

    /// Steps then count from the present value.
    fn keep_near(&mut self, present: f64, reach: f64, any_sign: bool) {
        let down = if present < 0.0 || any_sign { reach } else { reach.min(present) };
        let down = self.step.map_or(down, |step| step * op::floor(down / step));
        self.lows.insert(0, op::to_fifteen_digits(op::subtract(present, down)).into());
        self.highs.push(op::to_fifteen_digits(present + reach).into());
    }

    /// The constraints for its strict limits, which a continuous decision's bounds cannot say.
    fn strict_conditions(&self) -> Vec<Condition> {
        let ends = [(&self.lows, Sign::Above), (&self.highs, Sign::Below)];
        let limits = ends.into_iter().flat_map(|(limits, sign)| limits.iter().map(move |limit| (limit, sign)));
        let strict = limits.filter(|(limit, _)| limit.strict && !self.is_whole());
        strict.map(|(limit, sign)| Condition::Relation(Side::Cell(self.cell), sign, limit.side.clone())).collect()
    }
}

/// Adds these cells to a draft, with the constraints, all-different groups and doubts that come with them.
pub fn add_decisions(
    Context { reading, marks, request }: Context,
    validations: &Validations,
    depends: Depends,
    cells: &[CellId],
    draft: &mut Draft,
) {
    let mut groups = BTreeMap::<GroupKey, Vec<usize>>::new();
    let (mut statements, mut misgivings) = (Statements::default(), Misgivings::default());
    for &cell in cells {
        let (label, flagged, position) =
            (reading.labels.of(cell), request.domain_of(cell), draft.model.decisions.len());
        let stated = statements.about(reading.workbook, marks, &label);
        stated.groups.into_iter().for_each(|key| groups.entry(key).or_default().push(position));
        let mut allowed = Allowed::new(cell);
        allowed.restate_in(reading, &stated.words);
        allowed.fractions = allowed.fractions.or(validations.fractions(cell));
        // A label cannot allow what Excel would refuse.
        if validations.kind(cell) == Some(ValidationKind::Whole) {
            allowed.fractions = Some(Fractions::Forbidden);
        }
        let held = reading.value(&Side::Cell(cell));
        allowed.answers = held.as_ref().and_then(|held| marks.answers(reading.workbook, held));
        if allowed.answers.is_some() || matches!(held, Some(Value::Bool(_))) {
            allowed.choices = Choices::Binary;
        }
        if let Some((text, flagged)) = flagged {
            allowed.restate_in(reading, flagged);
            if flagged.all_different {
                groups.entry((text.to_owned(), Some(request.first_of(cell)))).or_default().push(position);
            }
        }
        let flagged_range = flagged.map(|(_, flagged)| flagged).filter(|flagged| flagged.has_range());
        let implied = || implied_fractions(&label, flagged_range.unwrap_or(&stated.words));
        allowed.fractions = allowed.fractions.or_else(implied);
        let shown = label.shown(false);
        let constraint = |condition| Constraint::new(Some(cell), shown.clone(), condition);
        draft.model.constraints.extend(allowed.strict_conditions().into_iter().map(constraint));
        if flagged_range.is_none() || validations.kind(cell) == Some(ValidationKind::Custom) {
            match validations.apply(reading, &mut allowed, depends) {
                Ok(conditions) => draft.model.constraints.extend(conditions.into_iter().map(constraint)),
                Err(error) => draft.fail(error),
            }
        }
        if flagged_range.is_none() {
            stated.misgivings.into_iter().for_each(|misgiving| misgivings.add(misgiving, position));
        }
        for words in [&stated.words].into_iter().chain(flagged.map(|(_, flagged)| flagged)) {
            draft.kept.extend(words.keep.map(|keep| (cell, keep)));
            draft.locked.extend(words.locked.then_some(cell));
        }
        draft.model.decisions.push(Decision { cell, label: shown, allowed, distinct: None });
    }
    add_groups(groups, draft);
    free_moving_limits(reading, draft);
    draft.model.doubts.extend(misgivings.doubts(reading, &draft.model.decisions));
}

/// Makes a constraint of each limit that a label takes from a cell which depends on decisions.
fn free_moving_limits(reading: &Reading, draft: &mut Draft) {
    let source = |limit: &Limit| if let Side::Cell(cell) = limit.side { Some(cell) } else { None };
    let limits =
        draft.model.decisions.iter().flat_map(|decision| decision.allowed.lows.iter().chain(&decision.allowed.highs));
    let sources: Vec<Area> = limits.filter_map(source).map(Area::from).collect();
    if sources.is_empty() {
        return;
    }
    let graph = reading.trace(sources);
    let live = graph.affected_by(&CellSet::new(draft.cells()));
    for Decision { cell, label, allowed, .. } in &mut draft.model.decisions {
        let ends = [
            (&mut allowed.lows, [Sign::AtLeast, Sign::Above], f64::NEG_INFINITY),
            (&mut allowed.highs, [Sign::AtMost, Sign::Below], f64::INFINITY),
        ];
        for (limits, signs, open) in ends {
            for limit in limits.iter_mut().filter(|limit| source(limit).is_some_and(|at| live.has_reached(at.into()))) {
                let Limit { side, strict } = std::mem::replace(limit, open.into());
                let condition = Condition::Relation(Side::Cell(*cell), signs[usize::from(strict)], side);
                draft.model.constraints.push(Constraint::new(Some(*cell), label.clone(), condition));
            }
        }
    }
}

fn implied_fractions(label: &Label, words: &DomainWords) -> Option<Fractions> {
    if words.has_fraction() {
        return Some(Fractions::Allowed);
    }
    let name = label.name.map(words::name_as_words);
    let left = label.left.iter().filter(|left| left.bond != Bond::Remote || label.above.is_none());
    let mut headings = left.chain(label.heading()).flat_map(|side| side.own_texts()).map(|(_, text)| text);
    let counts = headings.any(words::counts_things) || name.as_deref().is_some_and(words::counts_things);
    if counts {
        return Some(Fractions::Forbidden);
    }
    let is_percentage = label.shows_percentage()
        || label
            .heading()
            .or(label.left.as_ref())
            .is_some_and(|side| side.own_texts().any(|(_, text)| Word::Percent.occurs_in(text)));
    (is_percentage && !words.all_different && words.within.is_none()).then_some(Fractions::Allowed)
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
            draft.model.decisions[member].allowed.default_to_permutation(members.len());
        }
        draft.groups.push(members.into_iter().map(|member| draft.model.decisions[member].cell).collect());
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
