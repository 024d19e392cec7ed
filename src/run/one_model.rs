//! Checking or solving one model, with the studies that go with it.

use super::solving::Solve;
use super::{balancing, describe, explain, timing};
use crate::clock::{Clock, Stopwatch};
use crate::formula::{Contents, Formulas};
use crate::model::{Doubt, Model, ModelError};
use crate::options::Settings;
use crate::outcome::{Alternatives, Answer, Outcome, Status};
use crate::solve::{self, Solution};
use crate::study::{self, Case, SideBudget, Verdict};
use crate::workbook::{CellId, Value};

/// A model whose answer goes into the solved copy.
pub struct Answered<'a> {
    case: Case<'a>,
    solution: Solution,
    answer: Answer,
    /// The inputs that were changed for balance.
    patch: Contents,
}

pub fn check(
    formulas: &Formulas,
    model: &Model,
    contents: &Contents,
    settings: &Settings,
) -> Result<Outcome, ModelError> {
    let case = Case::new(formulas, model, contents.clone(), settings, None)?;
    let plan = solve::plan(&case.problem, settings.method, &case.remaining())
        .map_err(|obstacle| explain::refusal(&case, obstacle))?;
    let mut outcome = describe::checked(&case);
    outcome.method = Some(plan.method);
    balancing::announce(&case, &mut outcome);
    outcome.warnings.extend(timing::fewer_trials(&case));
    outcome.notes.extend(plan.obstacle.map(|obstacle| explain::no_proof(&case, obstacle)));
    Ok(outcome)
}

pub fn solve<'a>(
    formulas: &'a Formulas<'a>,
    model: &'a Model,
    contents: &Contents,
    last_answer: &Contents,
    settings: &'a Settings,
    clock: &mut Clock,
) -> Result<(Outcome, Option<Answered<'a>>), ModelError> {
    let (began, tradeoff) = (Stopwatch::start(), model.tuning.asked.tradeoff.as_ref());
    let watch = tradeoff.map(|(cell, ..)| *cell);
    let none_found = |message| {
        let outcome = describe::unusable(formulas.workbook, model, ModelError(message));
        Ok((Outcome { status: Some(Status::NoneFound), ..outcome }, None))
    };
    let case = match Case::under(formulas, model, contents.clone(), settings, watch, clock) {
        Err(error) if clock.has_cut() => {
            return none_found(format!("{} while the model was being compiled. {error}", clock.cause()));
        }
        case => case?,
    };
    let time = match timing::for_solving(&case) {
        Ok(time) => clock.within(time),
        Err(too_large) => {
            let (cause, seconds) = (clock.cause(), too_large.needed.as_secs() + 1);
            return none_found(format!(
                "{cause} before so large a model could be solved. Allow {seconds} s with --time-limit."
            ));
        }
    };
    let mut outcome = describe::unsolved(&case);
    outcome.warnings.extend(timing::fewer_trials(&case));
    let (mut case, solve, patch) = if balancing::announce(&case, &mut outcome) {
        balancing::solve_patched(case, last_answer, &time, watch, began, &mut outcome)?
    } else {
        let solve = Solve::new(&case, last_answer, case.control().within(time.time_left()), began)?;
        (case, solve, Contents::new())
    };
    let (solution, answer) = solve.report(&case, &mut outcome)?;
    if answer.is_some() {
        let is_optimal = outcome.status == Some(Status::Optimal);
        let alternatives = settings.alternatives.map(|count| study::alternatives(&case, &solution, count));
        outcome.studies.alternatives =
            alternatives.map(|list| Alternatives { proved: list.proved && is_optimal, ..list });
        outcome.notes.extend(timing::cut(&case, "the search for alternatives"));
        add_side_studies(&case, &solution, &mut outcome);
        outcome.notes.extend(timing::cut(&case, "the look at limits and ties"));
    }
    let studies = &mut outcome.studies;
    studies.sweep = study::sweep(&case);
    if let Some(answer) = &answer {
        studies.tradeoff = tradeoff
            .and_then(|(cell, label, goal)| study::tradeoff(&case, &solution, case.named(Some(*cell), label), *goal));
        outcome.notes.extend(timing::cut(&case, "the trade-off"));
        let flips = case.numbers_in(&model.tuning.asked.flips);
        studies.flips = (!flips.is_empty()).then(|| study::flips(&case, &answer.decisions, &flips));
    }
    answer.iter().for_each(|answer| add_why(&case, &solution, answer, &mut outcome));
    let studies = &outcome.studies;
    if studies.sweep.is_some() || studies.tradeoff.is_some() || studies.flips.is_some() || studies.why.is_some() {
        // Each of these had the limit anew, and so has what follows them.
        *clock = settings.clock();
        case.clock = clock.clone();
    }
    add_balance(&case, &solution, answer.as_ref(), &mut outcome);
    outcome.notes.extend(timing::cut(&case, "the forcing of unused choices"));
    outcome.warnings.extend(explain::study_faults(&outcome.studies));
    outcome.seconds = began.elapsed().as_secs_f64();
    Ok((outcome, answer.map(|answer| Answered { case, solution, answer, patch })))
}

fn add_side_studies(case: &Case, solution: &Solution, outcome: &mut Outcome) {
    let mut budget = SideBudget::new(case, solution);
    let worths = study::worths(case, solution, &mut budget);
    let by_prices = worths.is_unique;
    describe::add_worths(worths, outcome);
    let best = solution.feasible().filter(|_| outcome.status == Some(Status::Optimal));
    outcome.unique = match best {
        Some(_) if by_prices.is_some() => by_prices,
        Some(best) if budget.has_room() => study::is_unique(case, best, &mut budget),
        _ => None,
    };
}

fn add_why(case: &Case, solution: &Solution, answer: &Answer, outcome: &mut Outcome) {
    let workbook = case.formulas.workbook;
    for question in &case.model.tuning.asked.why {
        let (choices, inputs) =
            (study::choices_named(case, &question.decisions, &question.name), case.numbers_in(&question.inputs));
        if choices.is_empty() {
            let text = format!(
                "{}: \"why\" was ignored, as {} is no choice. A choice is a decision that may be 0, or an option of a dropdown.",
                workbook.address(question.place),
                question.name
            );
            outcome.add_doubt(Doubt::new(workbook, question.place, text));
        }
        for choice in choices.iter().take_while(|_| !case.is_interrupted()) {
            let mut why = study::why(case, solution, answer, choice, &inputs);
            if choices.len() == 1 {
                why.choice.label.clone_from(&question.name);
            }
            outcome.studies.why.get_or_insert_default().push(why);
        }
    }
    outcome.notes.extend(timing::cut(case, "the look at why a choice is not picked"));
}

fn add_balance(case: &Case, solution: &Solution, plain: Option<&Answer>, outcome: &mut Outcome) {
    let studies = &mut outcome.studies;
    let swept = studies.sweep.iter().flat_map(|sweep| &sweep.points).filter_map(|point| point.answer.as_ref());
    let mut answers: Vec<&Answer> = swept.chain(studies.alternatives.iter().flat_map(|found| &found.answers)).collect();
    answers.extend(
        plain.filter(|plain| !answers.is_empty() && answers.iter().all(|other| other.decisions != plain.decisions)),
    );
    studies.balance = (!answers.is_empty()).then(|| study::balance(case, solution, &answers));
}

impl Answered<'_> {
    pub fn contents(&self) -> impl Iterator<Item = (CellId, Value)> {
        let cells = self.case.model.decisions.iter().map(|decision| decision.cell);
        cells.zip(self.answer.decisions.iter().cloned()).chain(self.patch.clone())
    }

    /// Saved Solver models may read, or share, the decisions of a later one. The report must tell what the copy holds.
    pub fn recheck(&self, contents: &Contents, outcome: &mut Outcome) {
        let is_overwritten = self.contents().any(|(cell, value)| contents.get(&cell) != Some(&value));
        let verdict = self.case.judge_with(&self.solution, contents).ok().filter(|_| !is_overwritten);
        if verdict.as_ref().and_then(Verdict::answer).is_some_and(|answer| answer.target == self.answer.target) {
            return;
        }
        let problem = "A later model changed cells that this one uses. Solve it alone with --sheet.".to_owned();
        (outcome.bound, outcome.unique) = (None, None);
        match verdict.filter(|verdict| verdict.status.is_answer()) {
            Some(verdict) => {
                describe::add_verdict(&self.case, &Verdict { status: Status::BestFound, ..verdict }, outcome);
                outcome.warnings.push(problem);
            }
            None => *outcome = describe::unusable(self.case.formulas.workbook, self.case.model, ModelError(problem)),
        }
    }
}
