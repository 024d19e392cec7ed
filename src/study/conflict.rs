//! Why a model is infeasible: a minimal set of constraints that cannot all hold, and the least changes that mend it.

use super::Case;
use crate::graph::{Binary, Unary};
use crate::solve::{Control, Problem, Relation};

/// Limits of a larger conflict are not all tried.
const MOST_FIXES_TRIED: usize = 12;
/// Work for one of the many solves here, as a share of the time limit.
const SHARE_PER_SOLVE: f64 = 0.1;

/// The nearest that one constraint can come to holding while all the others do.
pub struct Fix {
    /// A position among the model's constraints, or just past them for the aim.
    pub source: usize,
    /// How far its left side then passes its right, in the problem's own row.
    pub excess: f64,
}

struct Prober<'a> {
    case: &'a Case<'a>,
    control: Control<'a>,
    /// The problem with nothing to optimise, but with a target that still must be a number.
    puzzle: Problem,
}

impl<'a> Prober<'a> {
    fn new(case: &'a Case<'a>) -> Self {
        let mut puzzle = case.problem.clone();
        puzzle.objective = puzzle.graph.with_constant(Binary::Multiply, puzzle.objective, 0.0);
        let control = case.control();
        Self {
            case,
            control: Control { work_limit: control.time_limit.as_nanos() as f64 * SHARE_PER_SOLVE, ..control },
            puzzle,
        }
    }

    /// Whether these sources, in ascending order, are proved to conflict.
    fn conflicts(&self, sources: &[usize]) -> bool {
        let mut part = self.puzzle.clone();
        part.constraints.retain(|constraint| {
            constraint.source > self.case.tests.len() || sources.binary_search(&constraint.source).is_ok()
        });
        !self.control.must_stop() && self.case.solve_with(&part, &self.control).is_infeasible()
    }
}

/// Sources of an infeasible problem that conflict. None can be left out, as far as could be settled in time.
pub fn conflict(case: &Case) -> Vec<usize> {
    let prober = Prober::new(case);
    let mut kept: Vec<usize> =
        case.problem.constraints.iter().map(|c| c.source).filter(|&source| source <= case.tests.len()).collect();
    kept.dedup();
    // Drop as many at a time as will go, halving the run at each failure.
    let (mut needed, mut run) = (0, kept.len());
    while needed < kept.len() && !prober.control.must_stop() {
        run = run.min(kept.len() - needed);
        let without = [&kept[..needed], &kept[needed + run..]].concat();
        if prober.conflicts(&without) {
            (kept, run) = (without, run * 2);
        } else if run == 1 {
            needed += 1;
        } else {
            run /= 2;
        }
    }
    kept
}

/// For each of these sources that is one comparison, and whose change alone would do.
pub fn fixes(case: &Case, sources: &[usize]) -> Vec<Fix> {
    let prober = Prober::new(case);
    let fix = |&source: &usize| {
        let (own, others): (Vec<_>, Vec<_>) =
            case.problem.constraints.iter().partition(|constraint| constraint.source == source);
        let [constraint] = own[..] else { return None };
        let mut nearest = Problem { constraints: others, ..prober.puzzle.clone() };
        let graph = &mut nearest.graph;
        let excess = graph.binary(Binary::Subtract, constraint.left, constraint.right);
        let miss = if constraint.relation == Relation::Equal { graph.unary(Unary::Abs, excess) } else { excess };
        nearest.objective = graph.binary(Binary::Add, miss, nearest.objective);
        let solution = case.solve_with(&nearest, &prober.control);
        Some(Fix {
            source,
            excess: nearest.graph.evaluate(&solution.feasible()?.point, nearest.sampling)[excess.index()],
        })
    };
    let is_comparison = |&&source: &&usize| source == case.tests.len() || case.sides(source).is_some();
    sources.iter().rev().filter(is_comparison).take(MOST_FIXES_TRIED).filter_map(fix).collect()
}
