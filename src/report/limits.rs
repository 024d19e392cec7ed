//! What a user of the library can ask about bounds and constraints.

use crate::outcome::{self, Outcome};

/// A constraint or a wish of a model.
#[derive(Debug, Clone, Copy)]
pub struct Constraint<'a>(&'a outcome::Constraint);

impl Outcome {
    /// No answer has a better target than this, penalties included. `None` where no bound is known.
    pub fn bound(&self) -> Option<f64> {
        self.bound.filter(|bound| bound.is_finite())
    }

    /// The model's constraints and wishes, as they stand at the answer.
    pub fn constraints(&self) -> impl ExactSizeIterator<Item = Constraint<'_>> {
        self.constraints.iter().map(Constraint)
    }
}

impl<'a> Constraint<'a> {
    /// Its left side or its rule, as `Sheet!B4`. Empty for a rule from the options that is about no one cell.
    pub fn cell(&self) -> &'a str {
        &self.0.name.cell
    }

    /// May be empty.
    pub fn label(&self) -> &'a str {
        &self.0.name.label
    }

    /// As in a formula, such as `<=`. `None` for a rule that is not one comparison of numbers.
    pub fn sign(&self) -> Option<&'static str> {
        self.0.sign.map(|sign| sign.text())
    }

    /// The left and right values at the answer, at the nearest miss of a search, or after a check as the workbook
    /// stands. NaN stands for text or an error.
    pub fn sides(&self) -> Option<(f64, f64)> {
        self.0.state.map(|state| (state.left, state.right))
    }

    /// `None` where there are no [sides](Self::sides).
    pub fn is_satisfied(&self) -> Option<bool> {
        self.0.state.map(|state| state.satisfied)
    }

    /// Whether it is met with nothing to spare. `None` where there are no [sides](Self::sides).
    pub fn is_binding(&self) -> Option<bool> {
        self.0.state.map(|state| state.binding)
    }
}
