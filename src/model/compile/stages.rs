//! What each of a model's solves minimises: its goals in turn, the first with the price of the broken wishes.

use super::lower::Lowered;
use super::scenarios::all_hold;
use crate::formula::Algebra;
use crate::graph::Node;
use crate::model::Model;

#[derive(Debug, Clone)]
pub struct Stage {
    /// Less is better.
    pub cost: Node,
    /// If there are any, the cost is 0 just when each of these pairs is equal.
    pub zero_when: Vec<(Node, Node)>,
}

/// At least one.
pub fn stages(algebra: &Algebra, model: &Model, lowered: &Lowered) -> Vec<Stage> {
    let wishes = lowered.rows.iter().zip(&model.constraints).filter_map(|(rows, constraint)| {
        let price = constraint.penalty?;
        let holds = all_hold(algebra, rows);
        Some(!holds.is_error().select(0.0, holds) * price)
    });
    let mut wishes: Vec<_> = wishes.collect();
    let stage = |rank: Option<usize>| {
        let goal = rank.map(|rank| algebra.term(lowered.goals[rank]) * model.tuning.ranks[rank].kind.sense());
        let zero_when = match rank {
            Some(rank) if wishes.is_empty() => lowered.exactly[rank].clone(),
            _ => Vec::new(),
        };
        Stage { cost: algebra.sum(goal.into_iter().chain(wishes.drain(..))).node(), zero_when }
    };
    model.stage_ranks().into_iter().map(stage).collect()
}

/// The same costs, from recomputed goals.
pub fn costs(model: &Model, goals: &[f64], penalty: f64) -> Vec<f64> {
    let cost = |rank: Option<usize>| rank.map_or(0.0, |rank| goals[rank] * model.tuning.ranks[rank].kind.sense());
    let mut costs: Vec<f64> = model.stage_ranks().into_iter().map(cost).collect();
    costs[0] += penalty;
    costs
}

/// Logicals that keep an earlier stage from the points where a later goal is an error.
pub fn later_goals_are_numbers(algebra: &Algebra, stages: &[Stage]) -> Vec<Node> {
    stages[1..].iter().map(|stage| (!algebra.term(stage.cost).is_error()).node()).collect()
}
