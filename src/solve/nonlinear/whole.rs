//! Whole variables among continuous ones: branching on those that can be relaxed, then local search over them all.

use rand::seq::SliceRandom;

use super::descent::descend;
use super::evaluator::{Evaluator, clearly_beats, ran_away};
use super::starts::Random;
use crate::solve::{Candidate, Problem, Variable, Work};

/// A relaxed value this near a whole number is not branched on.
const NEARLY_WHOLE: f64 = 1e-7;
const GAIN: f64 = 1e-8;
/// A variable with this many values at most is tried at each of them.
const FEW_VALUES: f64 = 12.0;
/// How many partners each variable is moved together with, between two improvements.
const PARTNERS: usize = 8;

/// New values for one or two variables.
type Move = [(usize, f64); 2];

/// The best point found from a start. `effort` is the work that branching, and then local search, may each take.
pub fn settle(
    evaluator: &mut Evaluator,
    start: &[f64],
    relaxable: &[bool],
    effort: Work,
    random: &mut Random,
) -> Candidate {
    let problem = evaluator.problem;
    let branched = relaxable.contains(&true).then(|| branch(evaluator, start, relaxable, effort)).flatten();
    let mut best = branched.unwrap_or_else(|| descend(evaluator, start, &problem.variables));
    let limit = evaluator.work + effort;
    'improved: while !(ran_away(problem, &best.point) || problem.is_puzzle() && best.is_feasible()) {
        for changes in moves(problem, &best.point, random) {
            if evaluator.work > limit || evaluator.is_spent() {
                break;
            }
            let Some(point) = moved(problem, &best.point, changes) else { continue };
            let reached = descend(evaluator, &point, &problem.variables);
            if clearly_beats(&reached, &best, GAIN) {
                best = reached;
                continue 'improved;
            }
        }
        break;
    }
    best
}

/// Depth first, nearer side first. It prunes by local optima, so it proves nothing.
fn branch(evaluator: &mut Evaluator, start: &[f64], relaxable: &[bool], effort: Work) -> Option<Candidate> {
    let problem = evaluator.problem;
    let relax = |(x, &relaxable): (&Variable, &bool)| Variable { whole: x.whole && !relaxable, ..*x };
    let mut open = vec![(problem.variables.iter().zip(relaxable).map(relax).collect::<Vec<_>>(), start.to_vec())];
    let (mut best, limit) = (None::<Candidate>, evaluator.work + effort);
    while let Some((domains, start)) = open.pop() {
        let relaxed = descend(evaluator, &start, &domains);
        if best.as_ref().is_some_and(|best| !relaxed.is_feasible() || !clearly_beats(&relaxed, best, GAIN)) {
            continue;
        }
        let fraction = |index: usize| (relaxed.point[index] - relaxed.point[index].round()).abs();
        let fractional = (0..domains.len()).filter(|&index| relaxable[index] && fraction(index) > NEARLY_WHOLE);
        let chosen = fractional.max_by(|&a, &b| fraction(a).total_cmp(&fraction(b)));
        let spent = evaluator.work > limit || evaluator.is_spent();
        if chosen.is_none() || best.is_none() || spent {
            descend(evaluator, &relaxed.point, &problem.variables).challenge(&mut best);
        }
        if spent || ran_away(problem, &relaxed.point) {
            break;
        }
        if let Some(index) = chosen.filter(|_| relaxed.is_feasible()) {
            let value = relaxed.point[index];
            let (mut down, mut up) = (domains.clone(), domains);
            (down[index].high, up[index].low) = (value.floor(), value.ceil());
            let sides = if value.round() > value { [down, up] } else { [up, down] };
            open.extend(sides.map(|side| (side, relaxed.point.clone())));
        }
    }
    best
}

/// Changes of one whole variable, then swaps and transfers between two, each kind in random order.
fn moves(problem: &Problem, point: &[f64], random: &mut Random) -> Vec<Move> {
    let variables = &problem.variables;
    let mut whole: Vec<usize> = (0..point.len()).filter(|&index| variables[index].whole).collect();
    whole.shuffle(random);
    let (mut singles, mut pairs) = (Vec::new(), Vec::new());
    for (place, &a) in whole.iter().enumerate() {
        let (variable, count) = (variables[a], variables[a].range().count());
        let values: Vec<f64> = if count <= FEW_VALUES || (!variable.ordered && count.is_finite()) {
            (0..count as usize).map(|step| variable.low + step as f64).collect()
        } else {
            [1.0, 2.0, 8.0, 64.0, 1024.0].iter().flat_map(|step| [point[a] - step, point[a] + step]).collect()
        };
        singles.extend(values.into_iter().map(|value| [(a, value); 2]));
        for &b in whole.iter().skip(place + 1).take(PARTNERS) {
            let transfers = [1.0, -1.0].map(|step| [(a, point[a] + step), (b, point[b] - step)]);
            pairs.extend(transfers);
            if (point[a] - point[b]).abs() > 1.0 {
                pairs.push([(a, point[b]), (b, point[a])]);
            }
        }
    }
    singles.shuffle(random);
    pairs.shuffle(random);
    singles.append(&mut pairs);
    singles
}

/// The point after a move, if it is new and within the bounds. Variables that must differ swap a value in use.
fn moved(problem: &Problem, from: &[f64], changes: Move) -> Option<Vec<f64>> {
    let mut point = from.to_vec();
    for (index, value) in changes {
        let group = problem.distinct.iter().find(|group| group.contains(&index));
        if let Some(&holder) = group.into_iter().flatten().find(|&&member| point[member] == value) {
            point[holder] = point[index];
        }
        point[index] = value;
    }
    let within = problem.variables.iter().zip(&point).all(|(variable, &x)| variable.range().contains(x));
    (within && point != from).then_some(point)
}
