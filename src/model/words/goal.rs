//! The goal that a target's note and labels ask for.

use super::cursor::{Caveat, after_phrase, fold};
use super::words_of;
use crate::options::Goal;

const HIGH_WORDS: [&str; 4] = ["max", "maximum", "highest", "most"];
const LOW_WORDS: [&str; 5] = ["min", "minimum", "lowest", "least", "shortest"];
const GOOD_NOUNS: [&str; 5] = ["revenue", "profit", "damage", "score", "value"];
const BAD_NOUNS: [&str; 4] = ["cost", "distance", "time", "error"];
/// These can turn a noun's meaning round.
const REVERSALS: [&str; 5] = ["taken", "lost", "remaining", "left", "survival"];

#[derive(Debug, Clone, PartialEq)]
pub struct GoalReading {
    pub goal: Goal,
    /// Why this is a guess, if it is.
    pub guess: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum GoalError {
    Silent,
    /// This text points both ways.
    Contradictory(String),
}

/// Tries verbs, then words such as "most", then nouns, each on all the texts in turn.
pub fn read_goal(texts: &[&str]) -> Result<GoalReading, GoalError> {
    // The `time` and `min` of a time limit say nothing of the goal.
    let texts: Vec<String> = texts.iter().map(|text| super::Settings::of_note(text).1).collect();
    let texts: &[&str] = &texts.iter().map(String::as_str).collect::<Vec<_>>();
    if let Some((goal, ..)) = first_found(texts, verbs)? {
        return Ok(GoalReading { goal, guess: None });
    }
    let reversed = texts.iter().flat_map(|text| words_of(text)).any(|word| REVERSALS.contains(&word.as_str()));
    let by_noun = if reversed { Ok(None) } else { first_found(texts, nouns) };
    if let Some((goal, word, text)) = first_found(texts, superlatives)? {
        let noun_agrees = by_noun.ok().flatten().map(|(by_noun, ..)| by_noun == goal);
        let words = words_of(text);
        let leads = words.first() == Some(&word);
        let qualifies = words.last() != Some(&word) && ["max", "min", "maximum", "minimum"].contains(&word.as_str());
        let guess = if word == "min" && !leads {
            Some("a unit")
        } else if reversed || noun_agrees == Some(false) || (qualifies && noun_agrees.is_none()) {
            Some("part of a name")
        } else {
            None
        };
        let guess = guess.map(|what| format!("from \"{word}\" in \"{text}\", which may be {what}"));
        return Ok(GoalReading { goal, guess });
    }
    let (goal, word, text) = by_noun?.ok_or(GoalError::Silent)?;
    Ok(GoalReading { goal, guess: Some(format!("from the word \"{word}\" in \"{text}\"")) })
}

/// Whether a text asks for a goal outright, where a noun such as "cost" only suggests one.
pub fn names_direction(text: &str) -> bool {
    !verbs(text).is_empty() || !superlatives(text).is_empty()
}

/// Goals, each with the word that asks for it.
type Step = fn(&str) -> Vec<(Goal, String)>;

/// The goal of the first text that has one at this step, with the word and the text.
fn first_found<'a>(texts: &[&'a str], step: Step) -> Result<Option<(Goal, String, &'a str)>, GoalError> {
    for text in texts {
        let mut found = step(text).into_iter();
        if let Some((goal, word)) = found.next() {
            return match found.all(|(other, _)| other == goal) {
                true => Ok(Some((goal, word, text))),
                false => Err(GoalError::Contradictory((*text).to_owned())),
            };
        }
    }
    Ok(None)
}

fn verbs(text: &str) -> Vec<(Goal, String)> {
    let direction = |word: &str| match word.get(..7)? {
        "maximis" | "maximiz" => Some(Goal::Max),
        "minimis" | "minimiz" => Some(Goal::Min),
        _ => None,
    };
    let directions = words_of(text).into_iter().filter_map(|word| Some((direction(&word)?, word)));
    let aim = after_aim(text).and_then(|(aim, _)| aim);
    directions.chain(aim.map(|value| (Goal::Aim(value), "aim for".to_owned()))).collect()
}

/// What follows "aim for", in brackets or in prose: its number if that is all there is to it, and any caveat.
fn after_aim(text: &str) -> Option<(Option<f64>, Option<Caveat>)> {
    /// These start a remark on the number.
    const PREPOSITIONS: [&str; 9] = ["in", "at", "by", "for", "on", "per", "with", "after", "exactly"];
    let folded = fold(text);
    let mut cursor = after_phrase(&folded, "aim for")?;
    cursor.eat(&[":", "=", "~"]);
    cursor.eat(&["exactly"]);
    let aim = cursor.figure().map(|figure| figure.value).filter(|aim| aim.is_finite());
    let goes_on = cursor.attempt(|ahead| {
        ahead.eat(&["-", "~", "..", "to", "or", "/", ":"]);
        ahead.figure()
    });
    if !cursor.eat(&PREPOSITIONS) {
        cursor.unit();
    }
    Some((aim.filter(|_| goes_on.is_none()), cursor.caveat))
}

/// What is amiss with an "aim for" in this text, as a clause.
pub fn unclear_aim(text: &str) -> Option<&'static str> {
    match after_aim(text)? {
        (None, _) => Some("has no single number after \"aim for\""),
        (Some(_), caveat) => caveat.map(Caveat::clause),
    }
}

fn superlatives(text: &str) -> Vec<(Goal, String)> {
    let words = words_of(text);
    let is_unit = |at: usize| words[at] == "min" && words[..at].last().is_some_and(|before| before == "per");
    let meant = (0..words.len()).filter(|&at| !is_unit(at)).map(|at| &words[at]);
    meant.filter_map(|word| Some((direction(word, &HIGH_WORDS, &LOW_WORDS)?, word.clone()))).collect()
}

fn nouns(text: &str) -> Vec<(Goal, String)> {
    let goal = |word: &str| direction(word.strip_suffix('s').unwrap_or(word), &GOOD_NOUNS, &BAD_NOUNS);
    words_of(text).into_iter().filter_map(|word| Some((goal(&word)?, word))).collect()
}

fn direction(word: &str, high: &[&str], low: &[&str]) -> Option<Goal> {
    high.contains(&word).then_some(Goal::Max).or(low.contains(&word).then_some(Goal::Min))
}
