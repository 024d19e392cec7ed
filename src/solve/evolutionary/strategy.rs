//! The search as a strategy of the portfolio.

use std::borrow::Cow;

use super::Search;
use crate::graph::{Binary, Op, Unary};
use crate::options::Method;
use crate::solve::Problem;
use crate::solve::analysis::{first_continuous, is_piecewise_linear};
use crate::solve::portfolio::{Outlook, Report, Standing, State, Strategy, Turn};
use crate::solve::rewrite::Arrangement;

/// Within this gap, a program has the measure of the problem.
const NEAR: f64 = 0.15;

pub struct Evolution<'a> {
    problem: &'a Problem,
    /// Made by the first turn, since a proof may come first.
    search: Option<(Search<'a>, Option<Arrangement>)>,
    /// Whether gradients suit the problem so well that the search is only a second opinion.
    is_second: bool,
    /// Whether the best amounts lie at a corner of the limits, which programs find and the search only nears.
    seeks_a_corner: bool,
}

impl<'a> Evolution<'a> {
    pub fn new(problem: &'a Problem, has_gradients: bool) -> Self {
        let seeks_a_corner = first_continuous(problem).is_some() && is_piecewise_linear(problem);
        Self { problem, search: None, is_second: has_gradients && !has_kinks(problem), seeks_a_corner }
    }
}

impl Strategy for Evolution<'_> {
    fn method(&self) -> Method {
        Method::Evolutionary
    }

    fn outlook(&self, standing: &Standing) -> Outlook {
        match standing.has_answer {
            true if self.is_second => Outlook::Hopeless,
            true if self.seeks_a_corner && standing.gap <= NEAR => Outlook::Poor,
            // Where only an order is sought, a search is likelier to find it than a prover.
            false if matches!(self.search, Some((_, Some(_)))) => Outlook::Good,
            _ => Outlook::Fair,
        }
    }

    fn step(&mut self, turn: &Turn) -> Report {
        let (problem, seed) = (self.problem, turn.control.seed);
        let (search, arrangement) = self.search.get_or_insert_with(|| match Arrangement::find(problem) {
            Some((arrangement, recoded)) => (Search::of(Cow::Owned(recoded), seed), Some(arrangement)),
            None => (Search::new(problem, seed), None),
        });
        if let Some(incumbent) = turn.incumbent
            && search.best().is_none_or(|own| incumbent.beats(own))
        {
            search.offer(&arrangement.as_ref().map_or(incumbent.point.clone(), |own| own.positions(&incumbent.point)));
        }
        let (evaluations, work) = search.work_for(turn.work, turn.control);
        Report {
            candidate: search.best().map(|best| match arrangement {
                Some(arrangement) => problem.score(&arrangement.values(&best.point)),
                None => best.clone(),
            }),
            evaluations,
            work,
            ..Report::idle(if search.has_stalled() { State::Stalled } else { State::Running })
        }
    }
}

/// Gradients alone can stop short at a kink, or where whole values must be chosen.
fn has_kinks(problem: &Problem) -> bool {
    let graph = &problem.graph;
    let is_kink = |node| matches!(graph.op(node), Op::Unary(Unary::Abs, _) | Op::Binary(Binary::Min | Binary::Max, ..));
    problem.variables.iter().any(|variable| variable.whole) || graph.cone(problem.roots()).into_iter().any(is_kink)
}
