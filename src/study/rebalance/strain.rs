//! Whether a game stays balanced with a limit a tenth higher or lower. A patch may rest on an exact budget.

use super::assess::{self, Assessment, Effort};
use super::game::{Game, Patch};
use crate::graph::{Node, op};
use crate::outcome::{Strain, Strained};
use crate::solve::{Constraint, Control, Owner, Problem, Relation};
use crate::study::Case;

const FACTORS: [f64; 2] = [0.9, 1.1];
/// A tenth of a smaller count, as of hands or slots, is less than one.
const LEAST_COUNT: f64 = 10.0;
/// Of the time limit.
const SHARE: f64 = 0.25;

/// A constraint of the model, and what its limit is multiplied by.
pub type Shift = (usize, f64);

/// The limit and the amount of a row that is one comparison with a number.
fn limit_of(problem: &Problem, row: &Constraint) -> Option<(f64, Node)> {
    match [row.left, row.right].map(|side| problem.graph.as_constant(side)) {
        [None, Some(limit)] => Some((limit, row.left)),
        [Some(limit), None] => Some((limit, row.right)),
        _ => None,
    }
    .filter(|&(limit, _)| limit != 0.0 && row.relation != Relation::Equal)
}

pub fn shifted(problem: &Problem, (position, factor): Shift) -> Problem {
    let mut moved = problem.clone();
    for row in moved.constraints.iter_mut().filter(|row| row.owner == Owner::Constraint(position)) {
        if let Some((limit, amount)) = limit_of(problem, row) {
            *(if amount == row.left { &mut row.right } else { &mut row.left }) = moved.graph.constant(limit * factor);
        }
    }
    moved
}

/// The limits that some build comes within a tenth of, or that keep the builds from using more. Tightest first.
fn candidates(case: &Case, after: &Assessment) -> Vec<(usize, f64, bool)> {
    let problem = &case.problem;
    let builds = after.witnesses.iter().flatten().map(|(_, answer)| case.point_of(&answer.decisions));
    let values: Vec<Vec<f64>> = builds.map(|point| problem.graph.evaluate(&point, problem.sampling)).collect();
    let candidate = |row: &Constraint| {
        let (Owner::Constraint(position), Some((limit, amount))) = (row.owner, limit_of(problem, row)) else {
            return None;
        };
        let room = values.iter().map(|values| (values[amount.index()] / limit - 1.0).abs()).reduce(f64::min)?;
        (limit.abs() >= LEAST_COUNT || !problem.graph.range(amount).whole).then_some((room, position, limit))
    };
    let mut limits: Vec<(f64, usize, f64)> = problem.constraints.iter().filter_map(candidate).collect();
    limits.sort_by(|a, b| a.1.cmp(&b.1).then(a.0.total_cmp(&b.0)));
    limits.dedup_by_key(|(_, position, _)| *position);
    limits.sort_by(|a, b| a.0.total_cmp(&b.0));
    limits.into_iter().map(|(room, position, limit)| (position, limit, room < 1.0 - FACTORS[0])).collect()
}

/// One for each limit that binds. Those that there was no time for have no verdict.
pub fn strains(game: &Game, patch: &Patch, after: &Assessment, control: &Control, effort: Effort) -> Vec<Strain> {
    let Ok(Some(case)) = game.case.with_inputs(game.contents(patch), &game.clock.next_step()) else {
        return Vec::new();
    };
    let mut work_left = control.work_allowed() * SHARE;
    let mut strained = |position: usize, limit: f64, factor: f64| {
        work_left -= after.work;
        let effort = Effort { shift: Some((position, factor)), cheap_enough: game.margin, ..effort };
        let costs = (work_left >= 0.0 && !control.must_stop()).then(|| assess::assess(game, patch, control, effort));
        let is_balanced = costs.filter(|costs| costs.is_complete() && (costs.is_proved() || !control.must_stop()));
        Strained {
            limit: op::to_fifteen_digits(limit * factor),
            is_balanced: is_balanced.map(|costs| costs.shortfall(game).is_zero()),
        }
    };
    let strain = |(position, limit, is_tight): (usize, f64, bool)| {
        let constraint = &case.model.constraints[position];
        let factors = if limit > 0.0 { FACTORS } else { [FACTORS[1], FACTORS[0]] };
        let [lower, higher] = factors.map(|factor| strained(position, limit, factor));
        let binds = is_tight || [lower, higher].iter().any(|moved| moved.is_balanced == Some(false));
        binds.then(|| Strain { name: case.named(constraint.cell, &constraint.label), limit, lower, higher })
    };
    candidates(&case, after).into_iter().filter_map(strain).collect()
}
