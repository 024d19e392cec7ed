//! Solving a whole problem: narrowing it, splitting it, and putting its groups' answers together.

use super::decompose::{Group, groups};
use super::exhaustive::is_countable;
use super::mip::first_nonlinear;
use super::portfolio::Portfolio;
use super::presolve::presolved;
use super::{Control, Obstacle, ObstacleKind, Problem, Progress, Solution, Variable, nonlinear, tolerance};
use crate::graph::Op;
use crate::options::Method;

/// A search that gets this far along a variable without limit is tested for running away.
const FAR: f64 = 1e9;

/// Solves the problem, or says why the method that was forced does not apply.
pub fn solve(problem: &Problem, forced: Option<Method>, control: &Control) -> Result<Solution, Obstacle> {
    let mut solution = solve_exactly(problem, forced, control)?;
    // Nothing is called infeasible that meets its constraints within the stated tolerance.
    if let Some(loosened) = solution.is_infeasible().then(|| problem.loosened()).flatten() {
        let second = solve_exactly(&loosened, forced, control)?;
        if second.feasible().is_some() {
            solution = second;
        }
    }
    if problem.is_random() {
        // What holds for these samples is no proof for others.
        solution = Solution { bound: f64::NEG_INFINITY, obstacle: Some(random_obstacle(problem)), ..solution };
    }
    if !solution.is_proved() {
        solution.runaway = runs_away(problem, &solution);
    }
    Ok(solution)
}

/// The method that is expected to settle the problem, and what prevents a proof, without solving it.
pub fn plan(problem: &Problem, forced: Option<Method>, control: &Control) -> Result<Solution, Obstacle> {
    let mut plan = Solution::new(forced.unwrap_or(simplest_method(problem)));
    for (position, group) in prepare(problem, forced)?.map_or(Vec::new(), |(_, groups, _)| groups).iter().enumerate() {
        plan.merge_method(position, &Portfolio::new(&group.problem, forced, control)?.solution);
    }
    plan.obstacle = problem.is_random().then(|| random_obstacle(problem)).or(plan.obstacle);
    Ok(plan)
}

fn simplest_method(problem: &Problem) -> Method {
    let is_plain = first_nonlinear(problem).is_none() && problem.variables.iter().all(|variable| !variable.whole);
    if is_plain { Method::Lp } else { Method::Mip }
}

fn random_obstacle(problem: &Problem) -> Obstacle {
    let graph = &problem.graph;
    let draw = graph.cone(problem.roots()).into_iter().find(|&node| matches!(graph.op(node), Op::Random(_)));
    Obstacle { kind: ObstacleKind::Random, origin: draw.map_or(0, |node| graph.origin_of(node)) }
}

fn refuse_unfit(problem: &Problem, forced: Option<Method>) -> Result<(), Obstacle> {
    let at = |kind, node| Obstacle { kind, origin: problem.graph.origin_of(node) };
    let variable = |test: fn(&Variable) -> bool| problem.variables.iter().position(test);
    let obstacle = match forced {
        Some(Method::Lp) => {
            let whole = variable(|variable| variable.whole).map(|index| ObstacleKind::Whole(index).into());
            whole.or(first_nonlinear(problem).map(|node| at(ObstacleKind::NotLinear, node)))
        }
        Some(Method::Exhaustive) => variable(|variable| !variable.whole && !is_countable(variable))
            .map(|index| ObstacleKind::Uncountable(index).into()),
        Some(Method::Nonlinear) => nonlinear::obstacle(problem).map(|node| at(ObstacleKind::NotSmooth, node)),
        _ => None,
    };
    obstacle.map_or(Ok(()), Err)
}

/// The narrowed variables, their groups, and the constant that the groups' objectives leave out.
type Prepared = (Vec<Variable>, Vec<Group>, f64);

/// `None` if the problem is infeasible.
pub fn prepare(problem: &Problem, forced: Option<Method>) -> Result<Option<Prepared>, Obstacle> {
    refuse_unfit(problem, forced)?;
    if problem.variables.iter().any(|variable| variable.low > variable.high) {
        return Ok(None);
    }
    if simplest_method(problem) == Method::Lp && forced.is_none_or(|method| matches!(method, Method::Lp | Method::Mip))
    {
        // The simplex method needs neither narrowing nor splitting.
        let all = Group { variables: (0..problem.variables.len()).collect(), problem: problem.clone() };
        return Ok(Some((problem.variables.clone(), vec![all], 0.0)));
    }
    Ok(presolved(problem).ok().map(|narrow| {
        let (groups, constant) = groups(&narrow);
        (narrow.variables, groups, constant)
    }))
}

fn solve_exactly(problem: &Problem, forced: Option<Method>, control: &Control) -> Result<Solution, Obstacle> {
    let mut whole = Solution::new(forced.unwrap_or(simplest_method(problem)));
    let Some((variables, groups, constant)) = prepare(problem, forced)? else {
        return Ok(Solution { bound: f64::INFINITY, ..whole });
    };
    let mut point: Vec<f64> = variables.iter().map(|variable| variable.nearest(variable.start)).collect();
    let (mut bound, mut settled, mut all_proved) = (constant, constant, true);
    for (position, group) in groups.iter().enumerate() {
        let (remaining, so_far) = (groups.len() - position, whole.evaluations);
        // The best so far means something only once every other group has its answer.
        let on_progress = |progress: Progress| {
            let best = progress.best.filter(|_| remaining == 1).map(|best| best + settled);
            (control.on_progress)(Progress { best, evaluations: so_far + progress.evaluations });
        };
        let share = control.within(control.time_left().mul_f64(2.0 / (remaining + 1) as f64));
        let share = Control { on_progress: &on_progress, work_limit: control.work_limit - whole.work, ..share };
        let part = solve_group(&group.problem, forced, &share)?;
        whole.merge_method(position, &part);
        (whole.evaluations, whole.work) = (so_far + part.evaluations, whole.work + part.work);
        if part.is_infeasible() {
            return Ok(Solution { bound: f64::INFINITY, runaway: Vec::new(), ..whole });
        }
        whole.runaway.extend(part.runaway.iter().map(|&variable| group.variables[variable]));
        let values = part.best.iter().flat_map(|best| &best.point);
        group.variables.iter().zip(values).for_each(|(&variable, &value)| point[variable] = value);
        (bound, settled) = (bound + part.bound, settled + part.feasible_objective().unwrap_or(f64::NAN));
        all_proved &= part.is_proved();
    }
    let best = problem.score(&point);
    if !best.is_feasible() {
        whole.runaway.clear();
    }
    // Adding the groups up in another order must not lose the proof, but any real difference does.
    let adds_up =
        (best.objective - settled).abs() <= tolerance::OPTIMALITY * (settled.abs() + constant.abs()).max(1e-3);
    whole.bound = if all_proved && adds_up && whole.runaway.is_empty() { best.objective } else { bound.min(f64::MAX) };
    whole.best = Some(best);
    Ok(whole)
}

fn solve_group(problem: &Problem, forced: Option<Method>, control: &Control) -> Result<Solution, Obstacle> {
    if problem.variables.is_empty() {
        let only = problem.score(&[]);
        let bound = if only.is_feasible() { only.objective } else { f64::INFINITY };
        return Ok(Solution { best: Some(only), bound, ..Solution::new(Method::Lp) });
    }
    let mut solution = Portfolio::new(problem, forced, control)?.run();
    // Where time ran out first, the user's own values may be the best there is.
    if !solution.is_proved() {
        let start: Vec<f64> = problem.variables.iter().map(|variable| variable.start).collect();
        problem.score(&start).challenge(&mut solution.best);
    }
    Ok(solution)
}

/// The variables that a search drove far out, if going further still keeps paying at least as well.
fn runs_away(problem: &Problem, solution: &Solution) -> Vec<usize> {
    let Some(best) = solution.feasible() else { return Vec::new() };
    let is_far = |&index: &usize| {
        let (variable, value) = (problem.variables[index], best.point[index]);
        value.abs() > FAR && if value > 0.0 { variable.high } else { variable.low }.is_infinite()
    };
    let far: Vec<usize> = (0..best.point.len()).filter(is_far).collect();
    if far.is_empty() {
        return far;
    }
    let scaled = |factor: f64| {
        let mut point = best.point.clone();
        far.iter().for_each(|&index| point[index] *= factor);
        problem.score(&point)
    };
    let (nearer, further) = (scaled(1e-6), scaled(1e6));
    let (gained, would_gain) = (nearer.objective - best.objective, best.objective - further.objective);
    let keeps_paying = further.is_feasible()
        && would_gain > 1e-6
        && (would_gain >= 0.99 * gained || would_gain > best.objective.abs());
    if keeps_paying || (best.objective < -1e100 && further.objective.is_infinite()) { far } else { Vec::new() }
}
