//! Holds the rewrites and each method on its own to brute force, on small random sheets in every spelling.
//!
//! `RANDOM_SHEETS=2000 cargo test --lib solve::tests` runs more of them.

pub mod kit;
pub mod sheets;
mod spelt;

use std::time::Duration;

use super::cp::Learning;
use super::dynamic::Recursion;
use super::evolutionary::Evolution;
use super::mip::{Helper, Programming, check_installed};
use super::portfolio::{State, Strategy, Turn};
use super::rewrite::{Arrangement, normalised};
use super::separable::{WeightedSearch, Weighting};
use super::{Candidate, Control, Problem, Relation, Work, solve};
use crate::graph::{Binary, Op};
use crate::options::{Method, Solver};
use kit::{Sheet, brute_force};
use sheets::{Author, SPELLINGS};

type Writer = fn(&mut Author) -> Sheet;

const WHOLE: [Writer; 16] = [
    Author::team,
    Author::depots,
    Author::synergies,
    Author::errands,
    Author::deadlines,
    Author::turns,
    Author::bag,
    Author::region,
    Author::works,
    Author::crates,
    Author::wave,
    Author::deck,
    Author::research,
    Author::runes,
    Author::ranking,
    Author::towers,
];

fn control() -> Control<'static> {
    Control::unattended(0, Duration::from_secs(3600))
}

/// Holds what the check makes of each sheet's problem, if anything, to its optimum.
fn for_each_sheet(writers: &[Writer], sheets: u64, mut check: impl FnMut(&Problem) -> Option<f64>) {
    let sheets = std::env::var("RANDOM_SHEETS").map_or(sheets, |count| count.parse().unwrap());
    for (write, seed) in writers.iter().flat_map(|write| (0..sheets).map(move |seed| (write, seed))) {
        let scale = [1.0, 1e-12, 1e30][seed as usize % 3];
        let sheet = write(&mut Author::new(seed, scale));
        let problem = sheet.problem();
        let expected = brute_force(&problem, sheet.grain, &mut Vec::new());
        let Some(found) = check(&problem) else { continue };
        assert!(
            found == expected || (found - expected).abs() <= 1e-7 * scale,
            "seed {seed}: {found}, not {expected}, for {sheet:?}"
        );
    }
}

/// The optimum, if the strategy proves it with no other's help.
fn proved_by(strategy: &mut dyn Strategy) -> Option<f64> {
    let (control, mut best) = (control(), None::<Candidate>);
    loop {
        let turn = Turn { work: 1e6, incumbent: best.as_ref(), bound: f64::NEG_INFINITY, control: &control };
        let report = strategy.step(&turn);
        let (is_settled, cutoff) = (report.bound.is_some() && report.settles(&turn), turn.cutoff_with(&report));
        if is_settled || report.state != State::Running {
            return is_settled.then_some(cutoff);
        }
        if let Some(candidate) = report.candidate {
            candidate.challenge(&mut best);
        }
    }
}

#[test]
fn the_normal_form_keeps_the_optimum() {
    for_each_sheet(&WHOLE, 18, |problem| {
        Some(normalised(problem).map_or(f64::INFINITY, |normal| brute_force(&normal, 1.0, &mut Vec::new())))
    });
}

#[test]
fn dynamic_programming_proves_the_optimum() {
    for_each_sheet(&WHOLE, 18, |problem| {
        let normal = normalised(problem).ok()?;
        let mut recursion = Recursion::new(&normal).filter(|_| normal.variables.iter().any(|v| v.low < v.high))?;
        Some(proved_by(&mut recursion).expect("no proof"))
    });
}

#[test]
fn clauses_prove_the_optimum_with_resources_stated_once() {
    let mut proofs = 0;
    for_each_sheet(&[Author::works], 60, |problem| {
        proved_by(&mut Learning::new(&normalised(problem).ok()?, true)).inspect(|_| proofs += 1)
    });
    assert!(proofs >= 15, "only {proofs} proofs");
}

#[test]
fn programs_prove_the_optimum_with_rows_for_circles_and_cliques() {
    for_each_sheet(&[Author::ranking, Author::towers], 30, |problem| {
        let normal = normalised(problem).ok()?;
        Some(proved_by(&mut Programming::new(&normal, true, false)).expect("no proof"))
    });
}

#[test]
fn a_search_of_arrangements_finds_the_optimum() {
    for_each_sheet(&[Author::wave], 6, |problem| {
        let (normal, control) = (normalised(problem).ok()?, control());
        assert!(Arrangement::find(&normal).is_some());
        let turn = Turn { work: 1e6, incumbent: None, bound: f64::NEG_INFINITY, control: &control };
        Some(Evolution::new(&normal, false).step(&turn).candidate?.cutoff())
    });
}

#[test]
fn weighting_finds_the_optimum() {
    for_each_sheet(&[Author::deck, Author::bag], 18, |problem| {
        let (normal, control) = (normalised(problem).ok()?, control());
        let turn = Turn { work: 5e6, incumbent: None, bound: f64::NEG_INFINITY, control: &control };
        let report = Weighting::new(&normal)?.step(&turn);
        (report.state != State::Done).then(|| turn.cutoff_with(&report))
    });
}

#[test]
fn a_limit_on_copies_is_separable_in_every_spelling() {
    for spelling in 0..SPELLINGS {
        let normal = normalised(&Author::new(1, 1.0).spelling(spelling).deck().problem()).ok().unwrap();
        assert!(WeightedSearch::new(&normal, 0, &mut 0.0).is_some(), "spelling {spelling}");
    }
}

#[test]
fn counts_without_room_to_spare_are_exact() {
    for (most, exact) in [(2, 3), (3, 0)] {
        let mut sheet = Author::new(0, 1.0).sheet(&["A1:A6=1..3,whole"]);
        sheet.rules.extend((1..=3).map(|value| format!("COUNTIF(A1:A6,{value})<={most}")));
        sheet.put("Z1", "=A1");
        let normal = normalised(&sheet.problem()).ok().unwrap();
        assert_eq!(normal.constraints.iter().filter(|rule| rule.relation == Relation::Equal).count(), exact);
    }
}

#[test]
fn a_maximum_of_a_lookup_is_one_maximum() {
    let problem = Author::new(0, 1.0).deadlines().problem();
    let ops = problem.graph.cone(problem.roots()).into_iter().map(|node| problem.graph.op(node));
    assert_eq!(ops.filter(|op| matches!(op, Op::Binary(Binary::Max, ..))).count(), 4);
}

#[test]
fn equal_spellings_get_the_same_claim() {
    for (write, seed) in
        WHOLE.iter().chain(&[Author::lots as Writer]).flat_map(|write| (0..2).map(move |seed| (write, seed)))
    {
        let sheet = |spelling| write(&mut Author::new(seed, 1.0).spelling(spelling));
        let expected = brute_force(&sheet(0).problem(), 1.0, &mut Vec::new());
        for (spelling, method) in (0..SPELLINGS).flat_map(|spelling| [(spelling, None), (spelling, Some(Method::Mip))])
        {
            let Ok(solution) = solve(&sheet(spelling).problem(), method, &control()) else {
                assert!(
                    solve(&sheet(0).problem(), method, &control()).is_err(),
                    "only {:?} is refused",
                    sheet(spelling)
                );
                continue;
            };
            let is_right = solution.cutoff() == expected || (solution.cutoff() - expected).abs() < 1e-7;
            assert!(solution.is_proved() && is_right, "{solution:?} is not {expected}, for {:?}", sheet(spelling));
        }
    }
}

/// A knapsack with several limits, which takes long enough for rounds and for several trees.
#[test]
fn one_seed_gives_one_answer_on_any_number_of_threads() {
    const WORK: Work = 500e6;
    let mut author = Author::new(0, 1.0);
    let mut sheet = author.sheet(&["A1:T3=binary"]);
    sheet.is_maximised = true;
    let weights: Vec<String> =
        (0..6).map(|at| sheets::table(&mut sheet, 11 + 3 * at, &author.amounts([3, 20], 100..=999))).collect();
    let totals: Vec<String> = weights.iter().map(|weights| format!("SUMPRODUCT(A1:T3,{weights})")).collect();
    sheet.rules.extend(totals.iter().map(|total| format!("{total}<=12000")));
    sheet.put("Z1", format!("={}", totals.join("+")));
    let problem = sheet.problem();
    let [one, several] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let solution = pool.install(|| solve(&problem, None, &Control { work_limit: WORK, ..control() })).unwrap();
        (solution.best, solution.bound, solution.work, solution.evaluations)
    });
    assert!(one.2 >= WORK);
    assert_eq!(one, several);
}

/// Without `cbc` there is nothing to try, unless `REQUIRE_PROGRAMS` is set.
#[test]
fn a_named_solver_gives_answers_and_no_bound() {
    assert!(
        check_installed(Solver::Cbc).is_ok() || std::env::var_os("REQUIRE_PROGRAMS").is_none(),
        "cbc is not on the PATH"
    );
    for solver in [Solver::Cbc, Solver::Highs].into_iter().filter(|&solver| check_installed(solver).is_ok()) {
        for write in [Author::team, Author::lots, Author::errands, Author::depots] {
            let problem = write(&mut Author::new(1, 1.0)).problem();
            let (normal, control) = (normalised(&problem).ok().unwrap(), control());
            let turn = Turn { work: 1e6, incumbent: None, bound: f64::NEG_INFINITY, control: &control };
            let mut helper = Helper::new(&normal, solver);
            let last =
                std::iter::repeat_with(|| helper.step(&turn)).find(|report| report.state == State::Done).unwrap();
            assert!(last.bound.is_none());
            assert!((last.candidate.unwrap().cutoff() - brute_force(&problem, 1.0, &mut Vec::new())).abs() < 1e-7);
        }
    }
}
