//! The next best answers, and whether the best is the only one.

use super::{Case, SideBudget};
use crate::graph::{Binary, Node, Unary};
use crate::outcome::Alternatives;
use crate::solve::{Candidate, Owner, Problem, Relation, Solution, has_moved, skew};

/// Continuous values differ when they are this share of their scale apart.
const APART: f64 = 0.05;
/// By default, a search's answers differ in this share of their decisions.
const REALLY_DIFFERENT: f64 = 0.2;
/// A search for one answer has at least one part in so many of the time that is left.
const MOST_SHARING: usize = 10;

/// Whole decisions tell answers apart if there are any: continuous ones can nearly always move a little.
fn telling(problem: &Problem) -> Vec<usize> {
    let free =
        || (0..problem.variables.len()).filter(|&index| problem.variables[index].low < problem.variables[index].high);
    let whole: Vec<usize> = free().filter(|&index| problem.variables[index].whole).collect();
    if whole.is_empty() { free().collect() } else { whole }
}

/// Rules out the points that differ from this one in fewer decisions.
fn keep_away(problem: &mut Problem, point: &[f64], differ: usize) {
    let largest = point.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
    let telling = telling(problem);
    let differs = |index: usize| {
        let (variable, input, value) = (problem.variables[index], problem.input(index), point[index]);
        let graph = &mut problem.graph;
        let same = if variable.whole {
            graph.with_constant(Binary::Equal, input, value)
        } else {
            let scale =
                [variable.high - variable.low, value.abs(), largest, 1.0].into_iter().find(|scale| scale.is_normal());
            let offset = graph.with_constant(Binary::Subtract, input, value);
            let distance = graph.unary(Unary::Abs, offset);
            graph.with_constant(Binary::Below, distance, APART * scale.unwrap_or(1.0))
        };
        graph.not(same)
    };
    let differences: Vec<Node> = telling.into_iter().map(differs).collect();
    let (count, least) = (problem.graph.sum(differences), problem.graph.constant(differ as f64));
    problem.constrain(least, Relation::AtMost, count, true, Owner::Internal);
}

pub fn alternatives(case: &Case, plain: &Solution, count: usize) -> Alternatives {
    let decisions = telling(&case.problem).len();
    let really = ((decisions as f64 * REALLY_DIFFERENT).ceil() as usize).max(2).min(decisions);
    let differ =
        case.settings.differ.unwrap_or(if plain.is_proved() && !case.problem.is_puzzle() { 1 } else { really }).max(1);
    let (mut problem, mut latest, mut proved) = (case.problem.clone(), plain.clone(), plain.is_proved());
    let (mut found, control) = (Vec::new(), case.remaining_or_a_moment());
    while let Some(best) = latest.feasible().filter(|_| found.len() < count) {
        let Some(answer) = case.answer(&best.point) else { break };
        found.push((best.objective, answer));
        if found.len() == count || control.must_stop() {
            case.note_cut(found.len() < count);
            break;
        }
        keep_away(&mut problem, &best.point, differ);
        // A search would take all the time that there is, so it has a share, and begins at the last answer.
        let sharing = if proved { 1 } else { (count - found.len()).min(MOST_SHARING) };
        if !proved {
            problem.start_from(&best.point);
        }
        let ranked = case.solve_ranked(&problem, &control.within(control.time_left() / sharing as u32));
        proved &= ranked.is_proved();
        latest = ranked.solution;
    }
    proved &= found.len() == count || latest.is_infeasible();
    // A search may beat its own earlier answers. Proved ones are in order already, for the later goals too.
    if !proved {
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
    Alternatives { answers: found.into_iter().map(|(_, answer)| answer).collect(), differ, proved }
}

/// Whether no other point is as good as a proved optimum, if that can be settled cheaply.
pub fn is_unique(case: &Case, best: &Candidate, budget: &mut SideBudget) -> Option<bool> {
    let (mut ties, noise) = (case.problem.clone(), case.problem.noise(&best.point));
    let limit = ties.graph.constant(best.objective);
    ties.constrain(ties.objective, Relation::AtMost, limit, false, Owner::Internal);
    (1..case.stages.len()).for_each(|stage| case.hold(&mut ties, stage, &best.point));
    let mut settled = true;
    if telling(&ties).iter().any(|&index| ties.variables[index].whole) {
        let mut others = ties.clone();
        keep_away(&mut others, &best.point, 1);
        // Any other point will do, but the objective guides the solver to it.
        let other = budget.solve(&others)?;
        if other.cutoff() <= best.objective + noise {
            return Some(false);
        }
        settled = other.is_infeasible();
    }
    // Push the continuous decisions both ways along a direction that lines up with nothing.
    let continuous: Vec<usize> = (0..ties.variables.len()).filter(|&index| !ties.variables[index].whole).collect();
    let signs: &[f64] = if continuous.is_empty() { &[] } else { &[1.0, -1.0] };
    for sign in signs {
        let mut weighted = |&index: &usize| {
            let input = ties.input(index);
            ties.graph.with_constant(Binary::Multiply, input, sign * skew(index))
        };
        let terms: Vec<Node> = continuous.iter().map(&mut weighted).collect();
        ties.objective = ties.graph.sum(terms);
        let pushed = budget.solve(&ties)?;
        let moved = |other: &Candidate| has_moved(&best.point, &other.point);
        if !pushed.runaway.is_empty() || pushed.feasible().is_some_and(moved) {
            return Some(false);
        }
        settled &= pushed.is_proved();
    }
    settled.then_some(true)
}
