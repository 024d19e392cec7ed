//! From colours, labels, saved Solver names and flags to [`Model`]s, and from each to a problem to solve.

mod audit;
mod balancing;
mod colours;
mod comparison;
mod compile;
mod decisions;
mod domain_text;
mod doubt;
mod find;
mod finish;
mod flags;
#[cfg(feature = "internals")]
pub mod fuzzing;
mod headings;
mod hue;
mod labels;
mod locate;
mod reading;
mod regions;
mod remarks;
mod saved;
mod sources;
mod sweeps;
mod tables;
#[cfg(test)]
mod tests;
mod tuning;
mod words;

pub use balancing::{Balancing, Tunable};
pub use compile::{CellResult, Checked, Coding, Compiled, Dissent, Test, is_same, sense};
pub use decisions::Allowed;
pub use doubt::Doubt;
pub use find::{Broken, Findings, find};
pub use labels::{Labels, goal_of};
pub use locate::{locate, locate_inputs};
pub use tuning::{GoalCell, Keep, Rank, RankKind, Tuning};

use crate::formula::Expression;
use crate::graph::Statistic;
use crate::options::{Goal, Source};
use crate::workbook::{CellId, Value, Workbook};

const MAX_DECISIONS: usize = 1_000_000;

/// The share of trials in which a random rule must hold, unless its label says another.
const USUAL_SHARE: f64 = 0.95;

/// Says what is wrong, where, and the way out.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct ModelError(pub String);

fn too_many_decisions(workbook: &Workbook, sheet: u32) -> ModelError {
    let sheet = &workbook.sheet(sheet).name;
    ModelError(format!("The model on sheet {sheet} is past the limit of 1 million decisions. Decide a smaller range."))
}

/// One decision problem, in the workbook's terms.
#[derive(Debug, Clone)]
pub struct Model {
    pub sheet: u32,
    pub source: Source,
    /// [`Goal::Satisfy`] exactly when there is no target.
    pub goal: Goal,
    pub target: Option<Target>,
    /// Each cell once: row by row for colours, else in the order given.
    pub decisions: Vec<Decision>,
    pub constraints: Vec<Constraint>,
    /// From `--sweep`, else from `try` on the inputs that this model depends on. At most two.
    pub sweeps: Vec<Sweep>,
    pub tuning: Tuning,
    pub balancing: Option<Balancing>,
    pub warnings: Vec<String>,
    pub doubts: Vec<Doubt>,
}

#[derive(Debug, Clone)]
pub struct Target {
    pub cell: CellId,
    pub label: String,
    /// What stands for the target if it is random.
    pub statistic: Statistic,
}

#[derive(Debug, Clone)]
pub struct Decision {
    pub cell: CellId,
    pub label: String,
    pub allowed: Allowed,
    /// Decisions with the same number must all differ.
    pub distinct: Option<usize>,
}

/// What a decision may be, with the inputs as they are.
#[derive(Debug, Clone, PartialEq)]
pub enum Domain {
    /// Ends may be infinite. With a step, the values are `low`, or 0 if that is infinite, plus multiples of it.
    Numbers { low: f64, high: f64, whole: bool, step: Option<f64> },
    /// What to write for no and for yes.
    Binary { no: Value, yes: Value },
    /// At least one value, without repeats.
    List(Vec<Value>),
}

#[derive(Debug, Clone)]
pub struct Constraint {
    /// Its left side or its rule cell. For a formula that is in no cell, the first cell that it names, if any.
    pub cell: Option<CellId>,
    pub label: String,
    pub condition: Condition,
    /// The price of breaking it, which makes it a wish.
    pub penalty: Option<f64>,
}

#[derive(Debug, Clone)]
pub enum Condition {
    Relation(Side, Sign, Side),
    Rule {
        formula: Side,
        /// TRUE, or the text that means "passed".
        expected: Value,
        /// The share of trials in which it must hold, if it is random.
        share: f64,
    },
}

#[derive(Debug, Clone)]
pub enum Side {
    /// A number typed as text counts as that number.
    Cell(CellId),
    Number(f64),
    /// One element, counted row by row, of a formula that is in no cell.
    Formula(Expression, usize),
}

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

/// An input, and the values to solve for.
#[derive(Debug, Clone)]
pub struct Sweep {
    pub cell: CellId,
    pub label: String,
    pub values: Vec<Value>,
}
