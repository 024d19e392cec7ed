//! What a user of the library can ask of an outcome.

use crate::model::Doubt;
use crate::options::{Goal, Method};
use crate::outcome::{Outcome, Status};
use crate::solve::relative_gap;
use crate::workbook::Value;

/// A wider gap says more about the bound than about the answer.
const WIDEST_SHOWN_GAP: f64 = 0.25;

/// The value chosen for a decision, in the kind that its cell holds.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Choice<'a> {
    /// Any number, and a binary held as 1 or 0.
    Number(f64),
    /// TRUE or FALSE.
    Bool(bool),
    /// An option of a dropdown, or Yes or No.
    Text(&'a str),
}

impl Outcome {
    /// The name of the model's sheet.
    pub fn sheet(&self) -> &str {
        &self.sheet
    }

    /// `None` after a check that found no fault.
    pub fn status(&self) -> Option<Status> {
        self.status
    }

    /// The method used or, after a check, the one that would be.
    pub fn method(&self) -> Option<Method> {
        self.method
    }

    /// Explains a status without an answer, by label and cell.
    pub fn message(&self) -> Option<&str> {
        self.message.as_deref()
    }

    /// The target cell's value at the answer. `None` without an answer, and for a puzzle.
    pub fn target_value(&self) -> Option<f64> {
        self.target.as_ref()?.value
    }

    /// Where the model solved may not be the model meant.
    pub fn doubts(&self) -> &[Doubt] {
        &self.doubts
    }

    /// Every guess that was made, and every likely slip in the workbook. The [doubts](Self::doubts) come first.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Each decision's cell, as `Sheet!B4`, and its value. Empty without an answer.
    pub fn choices(&self) -> impl Iterator<Item = (&str, Choice<'_>)> {
        self.decisions.iter().filter_map(|decision| {
            let choice = match decision.value.as_ref()? {
                Value::Number(number) => Choice::Number(*number),
                Value::Bool(truth) => Choice::Bool(*truth),
                Value::Text(text) => Choice::Text(text),
                Value::Error(kind) => Choice::Text(kind.text()),
                Value::Blank => Choice::Text(""),
            };
            Some((decision.name.cell.as_str(), choice))
        })
    }

    /// The gap, if it is small enough to tell a person anything.
    pub(crate) fn shown_gap(&self) -> Option<f64> {
        self.gap().filter(|&gap| gap < WIDEST_SHOWN_GAP)
    }

    /// How far the bound is from the answer, penalties included, as a share of the larger of the two.
    pub(crate) fn gap(&self) -> Option<f64> {
        let judged = self.tuning.goals.first().and_then(|first| first.value);
        let (value, penalty) = (judged.or(self.target_value())?, self.penalty.unwrap_or(0.0));
        let score = match (self.status?, self.goal?) {
            (Status::Optimal, _) => return Some(0.0),
            (_, Goal::Max) => value - penalty,
            (_, Goal::Min | Goal::Near(_)) => value + penalty,
            _ => return None,
        };
        let bound = self.bound.filter(|bound| bound.is_finite())?;
        Some(relative_gap(score, bound).abs())
    }
}
