//! A way across plateaus. Where the target is a `MAX` or a count, hardly any move changes it. So a better value is
//! demanded outright, and a search of its own minimises how far that puzzle's rules are broken.

use std::borrow::Cow;

use super::Search;
use crate::graph::linear::expand;
use crate::graph::{Binary, Node, Op, op};
use crate::options::Method;
use crate::solve::Dice;
use crate::solve::portfolio::{Outlook, Report, Standing, State, Strategy, Turn};
use crate::solve::presolve::presolved;
use crate::solve::rewrite::normalised;
use crate::solve::separable::WeightedSearch;
use crate::solve::{Candidate, Owner, Problem, Relation, Work, work};

/// The work for the first attempt at one demand. Each further attempt gets this many times more.
const FIRST_ATTEMPT: Work = 300e6;
const ESCALATION: f64 = 2.0;
/// An attempt at more than one step gets this share of that.
const BOLD_SHARE: f64 = 0.3;
const MOST_ATTEMPTS: i32 = 4;

/// A comparison, and the truth of it that costs.
#[derive(Clone, Copy)]
struct Charge {
    test: Node,
    truth: bool,
    price: f64,
}

enum Target {
    /// Of whole values: a `MAX` that is minimised, or a `MIN` that is maximised.
    Extreme {
        node: Node,
        is_max: bool,
    },
    Count(Vec<Charge>),
}

enum Searcher {
    Tape(Box<Search<'static>>),
    Weighted(Box<WeightedSearch>),
}

struct Attempt {
    searcher: Searcher,
    /// The objective that it is to beat.
    cutoff: f64,
    work_left: Work,
}

pub struct Plateau<'a> {
    problem: &'a Problem,
    target: Target,
    attempt: Option<Attempt>,
    /// The attempts that have failed to beat this objective.
    failures: i32,
    cutoff: f64,
    /// By how much an extreme is asked to improve, or how many charges are to be dropped.
    stride: f64,
    attempts: u64,
}

impl Target {
    fn of(problem: &Problem) -> Option<Self> {
        let graph = &problem.graph;
        let terms = expand(graph, [(problem.objective, 1.0)], |_| false).terms;
        if let [(node, weight)] = terms[..]
            && let Op::Binary(kind @ (Binary::Max | Binary::Min), ..) = graph.op(node)
            && (kind == Binary::Max) == (weight > 0.0)
            && graph.range(node).whole
        {
            return Some(Self::Extreme { node, is_max: weight > 0.0 });
        }
        // One move flips a test of one decision, so a count of those is no plateau.
        let is_wide = |test| graph.cone([test]).iter().filter(|&&x| matches!(graph.op(x), Op::Input(_))).count() > 1;
        let charge = |&(test, weight): &(Node, f64)| {
            let is_test = graph.range(test).is_logical() && !matches!(graph.op(test), Op::Input(_));
            is_test.then_some(Charge { test, truth: weight > 0.0, price: weight.abs() })
        };
        let charges: Vec<Charge> = terms.iter().map(charge).collect::<Option<_>>()?;
        if charges.len() > 1 && is_wide(charges[0].test) { Some(Self::Count(charges)) } else { None }
    }
}

impl<'a> Plateau<'a> {
    /// `None` if the target is no plateau.
    pub fn new(problem: &'a Problem) -> Option<Self> {
        let target = Target::of(problem)?;
        Some(Self { problem, target, attempt: None, failures: 0, cutoff: f64::INFINITY, stride: 1.0, attempts: 0 })
    }

    /// A puzzle whose answers all beat the incumbent, which is its start.
    fn demand(&self, incumbent: &Candidate, dice: &mut Dice) -> Problem {
        let mut puzzle = self.problem.clone();
        let values = puzzle.graph.evaluate(&incumbent.point, puzzle.sampling);
        puzzle.objective = puzzle.graph.constant(0.0);
        puzzle.variables.iter_mut().zip(&incumbent.point).for_each(|(variable, &value)| variable.start = value);
        match self.target {
            Target::Extreme { node, is_max } => {
                let limit =
                    puzzle.graph.constant(values[node.index()] + if is_max { -self.stride } else { self.stride });
                let (less, more) = if is_max { (node, limit) } else { (limit, node) };
                puzzle.constrain(less, Relation::AtMost, more, true, Owner::Internal);
            }
            Target::Count(ref charges) => {
                for Charge { test, truth, .. } in self.to_avoid(charges, &values, dice) {
                    let avoided = if truth { puzzle.graph.not(test) } else { test };
                    puzzle.require(avoided, Owner::Internal);
                }
            }
        }
        puzzle
    }

    /// The charges that are not paid, and the paid ones that are nearest to being avoided, such as the emptiest bin.
    /// After a failure those are any paid ones, and one more may be traded for one that is not paid.
    fn to_avoid(&self, charges: &[Charge], values: &[f64], dice: &mut Dice) -> Vec<Charge> {
        let is_paid = |charge: &&Charge| values[charge.test.index()] == f64::from(charge.truth);
        let (mut paid, mut avoided): (Vec<Charge>, Vec<Charge>) = charges.iter().partition(is_paid);
        let distance = |charge: &Charge| match self.problem.graph.op(charge.test) {
            Op::Binary(kind, a, b) if kind.is_comparison() => op::subtract(values[a.index()], values[b.index()]).abs(),
            _ => 0.0,
        };
        dice.shuffle(&mut paid);
        dice.shuffle(&mut avoided);
        if self.failures == 0 {
            paid.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        }
        let dropped = paid.split_off(paid.len().saturating_sub(self.stride as usize));
        if self.failures % 2 == 1
            && let Some(second) = paid.pop()
            && let Some(traded) = avoided.iter_mut().find(|charge| charge.price <= second.price)
        {
            *traded = second;
        }
        avoided.extend(dropped);
        avoided
    }

    fn begin(&mut self, incumbent: &Candidate, seed: u64, spent: &mut Work) -> Option<Attempt> {
        self.attempts += 1;
        let seed = seed.wrapping_add(self.attempts);
        let demand = self.demand(incumbent, &mut Dice::new(seed));
        // An empty bin stays one rule: split into one for each item, it makes every move of the walk dear.
        let puzzle =
            if matches!(self.target, Target::Count(_)) { presolved(&demand) } else { normalised(&demand) }.ok()?;
        let work_left =
            FIRST_ATTEMPT * ESCALATION.powi(self.failures) * if self.stride > 1.0 { BOLD_SHARE } else { 1.0 };
        let searcher = match WeightedSearch::new(&puzzle, seed, spent) {
            Some(search) => Searcher::Weighted(Box::new(search)),
            None => Searcher::Tape(Box::new(Search::of(Cow::Owned(puzzle), seed))),
        };
        Some(Attempt { searcher, cutoff: incumbent.objective, work_left })
    }

    fn note_failure(&mut self) {
        self.failures += i32::from(self.stride == 1.0);
        self.stride = 1.0;
    }

    /// Works on the demand for one attempt, or until the turn is over. Returns a better point, if it finds one.
    fn advance(&mut self, incumbent: &Candidate, turn: &Turn, report: &mut Report) -> Option<Candidate> {
        if incumbent.objective < self.cutoff {
            (self.cutoff, self.failures) = (incumbent.objective, 0);
        }
        let attempt = self.attempt.take().filter(|attempt| attempt.cutoff == incumbent.objective).or_else(|| {
            report.work += work::encoding(self.problem.graph.size());
            self.begin(incumbent, turn.control.seed, &mut report.work)
        });
        let Some(mut attempt) = attempt else {
            self.note_failure();
            return None;
        };
        let allowed = attempt.work_left.min(turn.work - report.work);
        let before = report.work;
        let (answer, has_stalled) = match &mut attempt.searcher {
            Searcher::Tape(search) => {
                let (evaluations, work) = search.work_for(allowed, turn.control);
                (report.evaluations, report.work) = (report.evaluations + evaluations, before + work);
                (search.best().filter(|best| best.is_feasible()).map(|best| best.point.clone()), search.has_stalled())
            }
            Searcher::Weighted(search) => {
                search.advance(f64::INFINITY, report).map_or((None, false), |(point, _)| (Some(point), true))
            }
        };
        attempt.work_left -= report.work - before;
        let found = answer.map(|point| self.problem.score(&point)).filter(|found| found.beats(incumbent));
        if found.is_some() {
            self.stride *= 2.0;
        } else if attempt.work_left <= 0.0 || has_stalled {
            self.note_failure();
        } else {
            self.attempt = Some(attempt);
        }
        found
    }
}

impl Strategy for Plateau<'_> {
    fn method(&self) -> Method {
        Method::Evolutionary
    }

    fn name(&self) -> String {
        "plateau".into()
    }

    fn outlook(&self, _: &Standing) -> Outlook {
        // Clause learning is the better hope for an extreme, and there is none for a long count.
        match (&self.target, self.failures) {
            // Where prices differ, a better value need not have fewer charges.
            (Target::Count(charges), _) if charges.iter().any(|charge| charge.price != charges[0].price) => {
                Outlook::Poor
            }
            (Target::Count(_), 0..3) => Outlook::Good,
            (Target::Count(_), _) | (Target::Extreme { .. }, 0) => Outlook::Fair,
            (Target::Extreme { .. }, _) => Outlook::Poor,
        }
    }

    fn step(&mut self, turn: &Turn) -> Report {
        let mut report = Report::default();
        let Some(mut incumbent) = turn.incumbent.filter(|incumbent| incumbent.is_feasible()).cloned() else {
            return Report::idle(State::Stalled);
        };
        while !turn.is_over(&report) && report.state == State::Running {
            if let Some(better) = self.advance(&incumbent, turn, &mut report) {
                incumbent = better.clone();
                report.offer(better);
            } else if self.failures >= MOST_ATTEMPTS {
                report.state = State::Stalled;
            }
        }
        report
    }
}
