//! What each of a player's choices costs, and the patch that evens them out.

use super::{Answer, Edit, Named};
use crate::workbook::Value;

#[derive(Debug, Clone)]
pub struct Rebalance {
    pub margin: f64,
    /// How many inputs a patch could change.
    pub tunables: usize,
    /// Whether no cost after the patch is over the margin.
    pub is_balanced: bool,
    /// Whether the solves behind those costs are proved.
    pub are_costs_proved: bool,
    /// Whether no better patch exists.
    pub is_proved: bool,
    /// Whether the clock ended the search for a patch.
    pub was_cut: bool,
    /// The sum of the changes, each as a share of the value before.
    pub size: f64,
    pub changes: Vec<Edit>,
    /// Empty if the game has no answer.
    pub choices: Vec<ChoiceCosts>,
    pub left_out: Vec<LeftOut>,
}

#[derive(Debug, Clone)]
pub struct ChoiceCosts {
    pub name: Named,
    pub take: Cost,
    pub skip: Cost,
    /// The best that takes it, after the patch.
    pub build: Option<Build>,
}

/// As a share of the best answer. `None` where no answer was found, though one may exist.
#[derive(Debug, Clone, Copy)]
pub struct Cost {
    pub before: Option<f64>,
    pub after: Option<f64>,
}

#[derive(Debug, Clone)]
pub struct Build {
    pub answer: Answer,
    /// The point of the sweep at which the choice costs least.
    pub inputs: Vec<(Named, Value)>,
}

/// What the rules leave the player no choice about.
#[derive(Debug, Clone)]
pub struct LeftOut {
    pub name: Named,
    /// Otherwise it is forbidden.
    pub is_forced: bool,
}
