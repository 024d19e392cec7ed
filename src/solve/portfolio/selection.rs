//! Which strategies apply to a problem. A new method is one line here.

use super::schedule::Entry;
use crate::options::{Method, Solver};
use crate::solve::analysis::{first_continuous, first_nonlinear, is_piecewise_linear};
use crate::solve::cp::Learning;
use crate::solve::dynamic::Recursion;
use crate::solve::evolutionary::{Evolution, Plateau};
use crate::solve::exhaustive::Enumeration;
use crate::solve::mip::{Helper, Programming};
use crate::solve::neighbourhoods::Neighbourhoods;
use crate::solve::separable::Weighting;
use crate::solve::trellis::Trellis;
use crate::solve::{Problem, Work, convex, nonlinear, work};

/// A short search goes first, after only those provers that are set up in less than this.
const SEARCH_DELAY: Work = 1e6;
/// The strategies that work from an answer wait this long, within which easy problems are proved.
const HELP_DELAY: Work = 30e6;
/// Up to this much, trying every combination is quicker than encoding anything.
const QUICK_COUNT: Work = 20e6;

/// Those that are likelier to settle the problem come first.
pub fn select(problem: &Problem, forced: Option<Method>) -> Vec<Entry<'_>> {
    let allows = |method| forced.is_none_or(|forced| forced == method);
    let is_linear = first_nonlinear(problem).is_none() && problem.distinct.is_empty();
    let is_plain = is_linear && problem.variables.iter().all(|variable| !variable.whole);
    let is_smooth = !is_linear && nonlinear::obstacle(problem).is_none();
    let setup = if is_plain { 0.0 } else { work::encoding(problem.graph.size()) };

    let enumeration = Enumeration::new(problem, forced, is_linear);
    let is_quick = !is_linear && enumeration.as_ref().is_some_and(|count| count.work_at_most() <= QUICK_COUNT);
    let mut entries = Vec::new();
    if allows(Method::Exhaustive) && !is_quick && !is_linear {
        entries.extend(Trellis::new(problem).map(|trellis| Entry::new(trellis, 0.0)));
    }
    if allows(Method::Mip) && !is_quick && convex::applies(problem) {
        // Its first tangents are drawn at the best point, so a descent or a search goes before it.
        entries.push(Entry::new(convex::OuterApproximation::new(problem), setup + 2.0 * SEARCH_DELAY));
    }
    if (allows(Method::Mip) || allows(Method::Lp)) && !is_quick {
        entries.push(Entry::new(Programming::new(problem, forced.is_some(), is_linear), setup));
    }
    let is_logic = first_continuous(problem).is_none() && (!is_linear || problem.is_puzzle());
    if (forced == Some(Method::Cp) || (forced.is_none() && is_logic)) && !is_quick {
        entries.push(Entry::pinned(Learning::new(problem, forced.is_some()), setup));
    }
    if let Some(enumeration) = enumeration {
        entries.push(Entry::new(enumeration, if is_quick { 0.0 } else { setup }));
    }
    if allows(Method::Exhaustive) && !is_quick && !is_linear {
        entries.extend(Recursion::new(problem).map(|recursion| Entry::new(recursion, setup + HELP_DELAY)));
    }
    if forced == Some(Method::Nonlinear) || (forced.is_none() && is_smooth) {
        let gradients = Entry::new(nonlinear::Gradients::new(problem), setup.min(SEARCH_DELAY));
        // Between kinks and whole values, a program says all that gradients can.
        let is_second = forced.is_none() && is_piecewise_linear(problem) && problem.variables.iter().any(|v| v.whole);
        entries.push(if is_second { gradients.in_reserve() } else { gradients });
    }
    if forced != Some(Method::Nonlinear) {
        let search = Entry::new(Evolution::new(problem, is_smooth && forced.is_none()), SEARCH_DELAY);
        entries.push(if is_plain && forced != Some(Method::Evolutionary) { search.in_reserve() } else { search });
        entries.extend(Plateau::new(problem).map(|plateau| Entry::new(plateau, HELP_DELAY)));
        entries.extend(Weighting::new(problem).map(|weighting| Entry::new(weighting, HELP_DELAY)));
    }
    if forced.is_none() {
        entries.extend(Neighbourhoods::of_each_kind(problem).map(|parts| Entry::new(parts, HELP_DELAY)));
    }
    entries
}

pub fn helper(problem: &Problem, solver: Solver) -> Entry<'_> {
    Entry::new(Helper::new(problem, solver), HELP_DELAY)
}
