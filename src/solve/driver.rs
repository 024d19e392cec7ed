//! Solving a whole problem: narrowing it, splitting it, and putting its groups' answers together.

use super::analysis::{first_continuous, first_nonlinear};
use super::decompose::{Group, groups};
use super::exhaustive::is_countable;
use super::portfolio::Portfolio;
use super::presolve::presolved;
use super::rewrite::{Recoding, normalised, with_ticks_as_choices};
use super::runaway::runs_away;
use super::{Control, Obstacle, ObstacleKind, Problem, Progress, Solution, Variable, Work, nonlinear, tolerance};
use crate::graph::Op;
use crate::options::Method;

/// Each group's work in the first round. It doubles with each round, so every group has an answer early.
const FIRST_SLICE: Work = 8e6;
const LONGEST_SLICE: Work = 500e6;

/// Solves the problem, or says why the method that was forced does not apply.
pub fn solve(problem: &Problem, forced: Option<Method>, control: &Control) -> Result<Solution, Obstacle> {
    let mut solution = solve_exactly(problem, forced, control)?;
    // Nothing is called infeasible that meets its constraints within the stated tolerance.
    if solution.is_infeasible()
        && let Some(loosened) = problem.loosened()
    {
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
    for (position, group) in prepare(problem, forced)?.map_or(Vec::new(), |prepared| prepared.groups).iter().enumerate()
    {
        plan.merge_method(position, &Portfolio::new(&group.problem, forced).forecast(control)?);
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
        Some(Method::Cp) => first_continuous(problem).map(|index| ObstacleKind::Uncountable(index).into()),
        Some(Method::Nonlinear) => nonlinear::obstacle(problem).map(|node| at(ObstacleKind::NotSmooth, node)),
        _ => None,
    };
    obstacle.map_or(Ok(()), Err)
}

pub struct Prepared {
    /// Narrowed, and followed by any that stand in for some of them.
    variables: Vec<Variable>,
    recoding: Recoding,
    pub groups: Vec<Group>,
    /// What the groups' objectives leave out.
    pub constant: f64,
}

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
        let (variables, recoding) = (problem.variables.clone(), Recoding::default());
        return Ok(Some(Prepared { variables, recoding, groups: vec![all], constant: 0.0 }));
    }
    // Gradients need the formulas as they are: the normal form has tables and logic in place of some products.
    let keeps_formulas = forced == Some(Method::Nonlinear);
    let Ok(narrow) = (if keeps_formulas { presolved(problem) } else { normalised(problem) }) else { return Ok(None) };
    let (narrow, recoding) = match if keeps_formulas { None } else { with_ticks_as_choices(&narrow) } {
        Some((recoded, recoding)) => (normalised(&recoded), recoding),
        None => (Ok(narrow), Recoding::default()),
    };
    Ok(narrow.ok().map(|narrow| {
        let (groups, constant) = groups(&narrow);
        Prepared { variables: narrow.variables, recoding, groups, constant }
    }))
}

fn solve_exactly(problem: &Problem, forced: Option<Method>, control: &Control) -> Result<Solution, Obstacle> {
    let mut whole = Solution::new(forced.unwrap_or(simplest_method(problem)));
    let Some(Prepared { variables, recoding, groups, constant }) = prepare(problem, forced)? else {
        return Ok(Solution { bound: f64::INFINITY, ..whole });
    };
    let portfolios = take_turns(&groups, constant, forced, control)?;
    let mut point: Vec<f64> = variables.iter().map(|variable| variable.nearest(variable.start)).collect();
    let mut bound = constant;
    let mut objectives = vec![constant];
    let mut are_all_proved = true;
    let last_steps = control.with_grace();
    for (position, (group, portfolio)) in groups.iter().zip(portfolios).enumerate() {
        let part = portfolio.finish(&last_steps);
        whole.merge_method(position, &part);
        whole.evaluations += part.evaluations;
        whole.work += part.work;
        if part.is_infeasible() {
            return Ok(Solution { bound: f64::INFINITY, runaway: Vec::new(), obstacle: None, ..whole });
        }
        whole.runaway.extend(part.runaway.iter().map(|&variable| group.variables[variable]));
        let values = part.best.iter().flat_map(|best| &best.point);
        group.variables.iter().zip(values).for_each(|(&variable, &value)| point[variable] = value);
        bound += part.bound;
        objectives.push(part.cutoff());
        are_all_proved &= part.is_proved();
        whole.vertex = part.vertex.filter(|_| group.variables.len() == problem.variables.len());
    }
    recoding.restore(&mut point);
    let best = problem.score(&point);
    if !best.is_feasible() {
        whole.runaway.clear();
    }
    // Adding the groups up in another order must not lose the proof, but any real difference does.
    let difference = (best.objective - objectives.iter().sum::<f64>()).abs();
    let rounding = tolerance::ROUNDING * objectives.iter().map(|objective| objective.abs()).sum::<f64>();
    let adds_up = difference.is_finite() && (difference <= rounding || difference <= problem.noise(&best.point));
    let is_proved = are_all_proved && adds_up && whole.runaway.is_empty();
    whole.bound = if is_proved { best.objective } else { bound.min(f64::MAX) };
    whole.best = Some(best);
    Ok(whole)
}

/// Works on the groups in rounds, so that what the easy ones leave goes to the hard ones.
fn take_turns<'a>(
    groups: &'a [Group],
    constant: f64,
    forced: Option<Method>,
    control: &Control,
) -> Result<Vec<Portfolio<'a>>, Obstacle> {
    let mut portfolios: Vec<Portfolio> =
        groups.iter().map(|group| Portfolio::new(&group.problem, forced).with_solver(control.solver)).collect();
    let unwatched = control.within(control.time_left());
    if forced.is_some() {
        portfolios.iter_mut().try_for_each(|portfolio| portfolio.forecast(&unwatched).map(drop))?;
    }
    let mut spent = 0.0;
    let mut slice = FIRST_SLICE;
    let mut unreported = 0.0;
    while portfolios.iter().any(|portfolio| !portfolio.is_over()) {
        for position in 0..portfolios.len() {
            let end = spent + slice;
            while spent < end && !portfolios[position].is_over() {
                if control.must_stop() || spent >= control.work_limit {
                    return Ok(portfolios);
                }
                let portfolio = &mut portfolios[position];
                let before = portfolio.solution().work;
                portfolio.step(control.work_allowed() - spent, &unwatched);
                let work = portfolio.solution().work - before;
                if portfolio.solution().is_infeasible() {
                    return Ok(portfolios);
                }
                spent += work;
                unreported += work;
                if unreported >= FIRST_SLICE {
                    unreported = 0.0;
                    (control.on_progress)(progress(&portfolios, constant));
                }
            }
        }
        slice = (2.0 * slice).min(LONGEST_SLICE);
    }
    Ok(portfolios)
}

fn progress(portfolios: &[Portfolio], constant: f64) -> Progress {
    let solutions = || portfolios.iter().map(Portfolio::solution);
    Progress {
        best: solutions().map(Solution::feasible_objective).sum::<Option<f64>>().map(|best| best + constant),
        bound: solutions().map(|solution| solution.bound).sum::<f64>() + constant,
        evaluations: solutions().map(|solution| solution.evaluations).sum(),
    }
}
