//! The phrases that a label may hold in brackets.
//!
//! A new one is a variant of [`Clause`], a [`Word`], and a row of [`KEYWORDS`] or [`MEASURED`]. Labels are then shown
//! without it, and it is doubted wherever nothing takes it.

use super::cursor::{Caveat, Cursor, Figure, PERCENT};
use super::curve::{Digits, Shape, ending, figures};
use super::lexicon::{Word, is_spaced};
use super::series::List;
use super::{Fractions, Keep, Sign, joints};
use crate::graph::Statistic;
use crate::options::Goal;

/// A number, or what stands in its place.
#[derive(Debug, Clone, PartialEq)]
pub enum Amount {
    Figure(Figure),
    /// Any other words. They mean something only if they name a column, a defined name or a cell.
    Named(String),
}

impl Amount {
    pub fn number(&self) -> Option<f64> {
        if let Self::Figure(figure) = self { Some(figure.value) } else { None }
    }

    pub fn is_percent(&self) -> bool {
        matches!(self, Self::Figure(figure) if figure.is_percent())
    }
}

/// One thing that a label says to the solver.
#[derive(Debug, Clone, PartialEq)]
pub enum Clause {
    Range(Amount, Amount),
    /// One end of a range.
    Bound(Sign, Amount),
    /// This far from the present value, either way.
    Within(Amount),
    Step(Amount),
    Fractions(Fractions),
    Binary,
    AnySign,
    AllDifferent,
    Digits(Digits),
    /// Of a row or a column.
    Shape(Shape),
    /// The column holds the shares of a metagame.
    Meta,
    /// [`Goal::Max`] or [`Goal::Min`].
    Direction(Goal),
    Aim(Amount),
    Near(Amount),
    Weight(Amount),
    /// Counted from 1.
    Rank(u32),
    /// Scenarios are judged by their mean.
    Average,
    Keep(Keep),
    Locked,
    Flip,
    Why,
    Show,
    /// On the corner of a table.
    Export,
    TradeOff,
    Statistic(Statistic),
    /// The share of trials in which a rule must hold.
    Share(f64),
    Penalty(Amount),
    /// The domain in this pair of brackets is that of an input which a patch may change.
    Tune,
    /// The margin to balance within.
    Balance(Amount),
    /// `try` or `for each`, and its values.
    List(Box<List>),
    /// `alternatives 5`, `trials 5000`, or `time 2 min` in seconds.
    Setting(Word, f64),
}

/// Phrases that stand alone.
pub(super) const KEYWORDS: &[(Word, Clause)] = &[
    (Word::Whole, Clause::Fractions(Fractions::Forbidden)),
    (Word::Fractional, Clause::Fractions(Fractions::Allowed)),
    (Word::Binary, Clause::Binary),
    (Word::AnySign, Clause::AnySign),
    (Word::AllDifferent, Clause::AllDifferent),
    (Word::Round, Clause::Digits(Digits::Round)),
    (Word::Rising, Clause::Shape(Shape::Rising)),
    (Word::Falling, Clause::Shape(Shape::Falling)),
    (Word::Accelerating, Clause::Shape(Shape::Accelerating)),
    (Word::Smooth, Clause::Shape(Shape::Smooth)),
    (Word::Meta, Clause::Meta),
    (Word::Maximise, Clause::Direction(Goal::Max)),
    (Word::Max, Clause::Direction(Goal::Max)),
    (Word::Highest, Clause::Direction(Goal::Max)),
    (Word::Minimise, Clause::Direction(Goal::Min)),
    (Word::Min, Clause::Direction(Goal::Min)),
    (Word::Lowest, Clause::Direction(Goal::Min)),
    (Word::Mean, Clause::Statistic(Statistic::Mean)),
    (Word::Median, Clause::Statistic(Statistic::Percentile(5000))),
    (Word::Spread, Clause::Statistic(Statistic::Spread)),
    (Word::Average, Clause::Average),
    (Word::KeepClose, Clause::Keep(Keep::Close)),
    (Word::FewestChanges, Clause::Keep(Keep::Unchanged)),
    (Word::Locked, Clause::Locked),
    (Word::Flip, Clause::Flip),
    (Word::Why, Clause::Why),
    (Word::Show, Clause::Show),
    (Word::Export, Clause::Export),
    (Word::TradeOff, Clause::TradeOff),
    (Word::Tune, Clause::Tune),
];

type Measure = fn(Amount) -> Clause;

/// Phrases that an amount follows.
pub(super) const MEASURED: &[(Word, Measure)] = &[
    (Word::AtMost, |amount| Clause::Bound(Sign::AtMost, amount)),
    (Word::AtLeast, |amount| Clause::Bound(Sign::AtLeast, amount)),
    (Word::Within, Clause::Within),
    (Word::Step, Clause::Step),
    (Word::Aim, Clause::Aim),
    (Word::Near, Clause::Near),
    (Word::Weight, Clause::Weight),
    (Word::Penalty, Clause::Penalty),
    (Word::Balance, Clause::Balance),
];

/// Bounds that only a number may follow, since `(max HP)` is part of a name.
pub(super) const NUMBERED: &[(Word, Sign)] = &[
    (Word::Max, Sign::AtMost),
    (Word::Min, Sign::AtLeast),
    (Word::LessThan, Sign::Below),
    (Word::MoreThan, Sign::Above),
];

/// What one item says: the text between two commas.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Phrase {
    pub clauses: Vec<Clause>,
    /// Whether a word follows the numbers, as in `0-5 slots`.
    pub has_unit: bool,
    pub caveat: Option<Caveat>,
}

/// Reads all of a folded text, or nothing.
pub fn phrase(folded: &str) -> Option<Phrase> {
    let (mut cursor, mut phrase) = (Cursor::new(folded), Phrase::default());
    while !cursor.is_done() {
        if let Some(clause) = clause(&mut cursor) {
            phrase.clauses.push(clause);
        } else if phrase.clauses.last()?.amounts().is_empty() || phrase.has_unit {
            return None;
        } else {
            cursor.unit()?;
            phrase.has_unit = true;
        }
        _ = cursor.eat(Word::Only) || cursor.eat(Word::And) || cursor.skip(&["."]);
    }
    // In `0-30 min` and `5 max` the last word is no goal.
    if let [.., before, Clause::Direction(goal)] = &phrase.clauses[..]
        && !before.amounts().is_empty()
    {
        phrase.has_unit = *goal == Goal::Min;
        phrase.clauses.pop();
    }
    (!phrase.clauses.is_empty()).then_some(Phrase { caveat: cursor.caveat, ..phrase })
}

fn clause(cursor: &mut Cursor) -> Option<Clause> {
    let readers = [
        figures,
        ending,
        numbered,
        ordinal,
        signed,
        measured,
        percentile,
        setting,
        keyword,
        between,
        range,
        trailing_bound,
        share,
    ];
    readers.into_iter().find_map(|read| cursor.attempt(read))
}

/// Consumes the word of a table that takes the most of the text.
fn longest<'t, T>(cursor: &mut Cursor, table: &'t [(Word, T)]) -> Option<&'t T> {
    let found = table.iter().rev().filter_map(|(word, meaning)| Some((word.length_in(cursor.rest())?, meaning)));
    let (length, meaning) = found.max_by_key(|(length, _)| *length)?;
    cursor.take(length);
    Some(meaning)
}

fn signed(cursor: &mut Cursor) -> Option<Clause> {
    let length = cursor.rest().find(|c| !"<>=≤≥".contains(c))?;
    let sign = super::sign(cursor.take(length)).filter(|sign| !matches!(sign, Sign::Equal | Sign::NotEqual))?;
    Some(Clause::Bound(sign, amount(cursor)?))
}

fn setting(cursor: &mut Cursor) -> Option<Clause> {
    const SECONDS: &[(Word, f64)] = &[(Word::Seconds, 1.0), (Word::Minutes, 60.0), (Word::Hours, 3600.0)];
    let word = [Word::Alternatives, Word::TimeLimit, Word::Trials].into_iter().find(|&word| cursor.eat(word))?;
    cursor.skip(&[":", "="]);
    let number = cursor.figure()?.value;
    let unit = if word == Word::TimeLimit { longest(cursor, SECONDS) } else { None };
    cursor.skip(&["."]);
    cursor.is_done().then(|| Clause::Setting(word, number * unit.unwrap_or(&1.0)))
}

fn keyword(cursor: &mut Cursor) -> Option<Clause> {
    let clause = longest(cursor, KEYWORDS)?;
    // In `Min to Max` the first word is a heading.
    let is_name = matches!(clause, Clause::Direction(_)) && !cursor.is_done() && !cursor.rest().starts_with('.');
    (!is_name && !cursor.rest().starts_with("..")).then(|| clause.clone())
}

fn measured(cursor: &mut Cursor) -> Option<Clause> {
    let measure = longest(cursor, MEASURED)?;
    cursor.skip(&[":", "=", "~"]);
    match measure(amount(cursor)?) {
        Clause::Step(step) if step.number().is_some_and(|step| step <= 0.0 || step.is_infinite()) => None,
        Clause::Within(reach) if reach.number().is_some_and(|reach| reach < 0.0) => None,
        clause => Some(clause),
    }
}

/// There a word may stand on either side of its number.
fn is_east_asian(cursor: &Cursor) -> bool {
    cursor.rest().starts_with(|c: char| c.is_alphabetic() && !is_spaced(c))
}

/// `1st` or `2nd`.
fn ordinal(cursor: &mut Cursor) -> Option<Clause> {
    let comes_first = is_east_asian(cursor) && cursor.eat(Word::Ordinal);
    let place = cursor.figure().filter(|place| place.scale == 0 && place.value >= 1.0 && place.value.fract() == 0.0)?;
    let is_ordinal = comes_first || (cursor.eat(Word::Ordinal) && !cursor.rest().starts_with('.'));
    is_ordinal.then_some(Clause::Rank(place.value as u32))
}

fn numbered(cursor: &mut Cursor) -> Option<Clause> {
    let sign = longest(cursor, NUMBERED)?;
    _ = cursor.skip(&[". ", ".:", ":", "="]) || cursor.eat(Word::Of);
    Some(Clause::Bound(*sign, Amount::Figure(cursor.count()?)))
}

/// `5 or fewer` or `5 max`. In `5 min` the word is a unit.
fn trailing_bound(cursor: &mut Cursor) -> Option<Clause> {
    let end = Amount::Figure(cursor.count()?);
    cursor.eat(Word::Unit);
    if cursor.eat(Word::OrLess) {
        return Some(Clause::Bound(Sign::AtMost, end));
    }
    if cursor.eat(Word::OrMore) {
        return Some(Clause::Bound(Sign::AtLeast, end));
    }
    is_east_asian(cursor).then(|| longest(cursor, MEASURED))?.map(|measure| measure(end))
}

fn between(cursor: &mut Cursor) -> Option<Clause> {
    cursor.expect(Word::Between)?;
    let low = amount(cursor)?;
    cursor.expect(Word::And).or_else(|| cursor.expect(Word::To))?;
    let high = amount(cursor)?;
    Some(ends(cursor, low, high))
}

fn range(cursor: &mut Cursor) -> Option<Clause> {
    cursor.eat(Word::From);
    let low = amount(cursor)?;
    cursor.expect(Word::To)?;
    let high = amount(cursor)?;
    Some(ends(cursor, low, high))
}

/// A suffix on the upper end may be meant for both: surely in `5-20%`, and perhaps in `1-5k`.
fn ends(cursor: &mut Cursor, low: Amount, high: Amount) -> Clause {
    if let (Amount::Figure(first), Amount::Figure(last)) = (&low, &high)
        && first.scale == 0
    {
        if last.is_percent() {
            return Clause::Range(Amount::Figure(first.scaled(last.scale)), high);
        }
        if last.scale > 0 && first.value != 0.0 && first.scaled(last.scale).value < last.value {
            cursor.caveat = Some(Caveat::TwoReadings);
        }
    }
    Clause::Range(low, high)
}

fn percentile(cursor: &mut Cursor) -> Option<Clause> {
    cursor.expect(Word::Percentile)?;
    let percent = cursor.figure().filter(|figure| figure.scale == 0 && (0.0..=100.0).contains(&figure.value))?;
    cursor.is_done().then_some(Clause::Statistic(Statistic::Percentile((percent.value * 100.0).round() as u16)))
}

fn share(cursor: &mut Cursor) -> Option<Clause> {
    let share = cursor.figure().filter(|share| share.is_percent() && share.value > 0.0 && share.value <= 1.0)?;
    cursor.is_done().then_some(Clause::Share(share.value))
}

fn amount(cursor: &mut Cursor) -> Option<Amount> {
    if let Some(figure) = cursor.count() {
        return Some(Amount::Figure(figure));
    }
    let rest = Some(cursor.rest()).filter(|rest| rest.starts_with(|c: char| c.is_alphabetic() || "$'_".contains(c)))?;
    let ends = [Word::Weight, Word::To, Word::And, Word::Step].into_iter().flat_map(|word| joints(rest, word));
    let end = ends.map(|joint| joint.start).chain(rest.find("..")).chain(rest.find('…')).min().unwrap_or(rest.len());
    Some(Amount::Named(cursor.take(end).trim_end().to_owned()))
}

impl Clause {
    /// The largest end of its range that is a plain number, and so may lack a % sign.
    pub fn largest_plain_end(&self) -> Option<f64> {
        let ends = self.amounts().into_iter().filter(|_| matches!(self, Self::Range(..) | Self::Bound(..)));
        ends.filter(|end| !end.is_percent())
            .filter_map(Amount::number)
            .filter(|end| end.is_finite())
            .map(f64::abs)
            .reduce(f64::max)
    }

    /// With each plain number of a domain as a percentage.
    pub fn as_percent(&self) -> Self {
        let scaled = |amount: &Amount| match amount {
            Amount::Figure(figure) if figure.scale == 0 => Amount::Figure(figure.scaled(PERCENT)),
            other => other.clone(),
        };
        match self {
            Self::Range(low, high) => Self::Range(scaled(low), scaled(high)),
            Self::Bound(sign, end) => Self::Bound(*sign, scaled(end)),
            Self::Step(step) => Self::Step(scaled(step)),
            other => other.clone(),
        }
    }

    pub fn amounts(&self) -> Vec<&Amount> {
        match self {
            Self::Range(low, high) => vec![low, high],
            Self::Bound(_, amount)
            | Self::Within(amount)
            | Self::Step(amount)
            | Self::Aim(amount)
            | Self::Near(amount)
            | Self::Weight(amount)
            | Self::Penalty(amount)
            | Self::Balance(amount) => vec![amount],
            _ => Vec::new(),
        }
    }

    pub fn is_about_a_domain(&self) -> bool {
        super::DomainWords::default().add(self)
    }

    /// Whether it says which way a target is to go, or how it counts beside others.
    pub fn is_about_a_goal(&self) -> bool {
        matches!(self, Self::Direction(_) | Self::Aim(_) | Self::Near(_) | Self::Weight(_) | Self::Rank(_))
    }

    /// Whether it tells the reader something too, and so stays in a label as it is shown.
    pub(super) fn is_shown(&self) -> bool {
        matches!(self, Self::Statistic(_) | Self::Share(_) | Self::Average | Self::Export)
    }
}
