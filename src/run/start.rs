//! Doubting an answer that is worse than what the decisions held.

use crate::model::Doubt;
use crate::options::Source;
use crate::outcome::Outcome;
use crate::report::number;
use crate::study::Case;

/// A start that leans on the constraints' tolerance may be better by less than this share.
const NOTICEABLE: f64 = 1e-4;
/// A perfect fit is as good as another, whatever their ratio.
const NEGLIGIBLE: f64 = 1e-12;

/// A start outside its domains has had a doubt of its own, unless it is empty or 0 there and so no evidence.
pub fn doubt_if_worse(case: &Case, outcome: &mut Outcome) -> Option<()> {
    let (model, shown) = (case.model, outcome.target.as_ref()?);
    let (before, after) = (shown.before?, shown.value?);
    let loss = case.sense() * (after - before);
    let is_comparable = model.source != Source::Solver
        && model.is_judged_by_its_target()
        && model.balancing.is_none()
        && outcome.penalty.is_none();
    if !is_comparable || loss <= NEGLIGIBLE.max(NOTICEABLE * before.abs().max(after.abs())) || case.problem.is_random()
    {
        return None;
    }
    let point: Vec<f64> = case.problem.variables.iter().map(|variable| variable.start).collect();
    let start = case.problem.score(&point);
    let checked = case.check(&start.point).ok()?;
    if !start.is_feasible() || !checked.is_feasible || checked.target != Some(before) {
        return None;
    }
    let (workbook, target) = (case.formulas.workbook, model.target.as_ref()?.cell);
    let text = format!(
        "{} was {} with the values that the decisions held, which broke no constraint, and the answer's {} is worse. \
         Keep those values, or allow more time with --time-limit.",
        workbook.address(target),
        number(before),
        number(after)
    );
    outcome.add_doubt(Doubt::new(workbook, target, text));
    Some(())
}
