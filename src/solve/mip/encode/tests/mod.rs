//! Holds each encoding to brute force, on small random sheets at three scales. The program is solved with no help
//! from the search, so a row that cuts off the optimum shows, and so does one that is missing.
//!
//! `RANDOM_SHEETS=2000 cargo test --lib encode::` runs more of them.

mod strength;

use std::time::Duration;

use crate::solve::mip::program::Program;
use crate::solve::mip::realise::realise;
use crate::solve::mip::tree::Status;
use crate::solve::mip::tree::Tree;
use crate::solve::mip::{MOST_ADDED_COLUMNS, recoded_program};
use crate::solve::rewrite::normalised;
use crate::solve::tests::kit::{Sheet, brute_force};
use crate::solve::tests::sheets::Author;
use crate::solve::{Control, Problem};

/// The best objective of a real point, and the tree's bound.
fn solved(problem: &Problem, program: &Program) -> [f64; 2] {
    let control = Control::unattended(0, Duration::from_secs(3600));
    let (mut tree, mut best) = (Tree::new(program), f64::INFINITY);
    tree.advance(f64::INFINITY, f64::INFINITY, &control, &mut |values| {
        best = best.min(realise(problem, program, values, &control).cutoff());
        best - if best.is_finite() { 1e-9 * best.abs() } else { 0.0 }
    });
    assert!(tree.status() == Status::Finished);
    [best, tree.least().min(best)]
}

fn holds_against_brute_force(write: fn(&mut Author) -> Sheet) {
    let sheets = std::env::var("RANDOM_SHEETS").map_or(45, |count| count.parse().unwrap());
    let (mut feasible, mut failures) = (0, Vec::new());
    for seed in 0..sheets {
        let scale = [1.0, 1e-12, 1e30][seed as usize % 3];
        let sheet = write(&mut Author::new(seed, scale));
        let problem = sheet.problem();
        let expected = brute_force(&problem, sheet.grain, &mut Vec::new());
        feasible += u64::from(expected.is_finite());
        let found = normalised(&problem).map_or(Ok([f64::INFINITY; 2]), |problem| {
            recoded_program(&problem, MOST_ADDED_COLUMNS).map(|program| solved(&problem, &program))
        });
        let is_right = |found: &f64| *found == expected || (found - expected).abs() <= 1e-7 * scale;
        if !found.is_ok_and(|found| found.iter().all(is_right)) {
            failures.push(format!("seed {seed}: {found:?}, not {expected:e}, for {sheet:?}"));
        }
    }
    assert!(failures.is_empty(), "{} wrong, such as\n{}", failures.len(), failures[..failures.len().min(3)].join("\n"));
    assert!(2 * feasible > sheets, "most sheets have no answer");
}

#[test]
fn extremes() {
    holds_against_brute_force(Author::extremes);
}

#[test]
fn bands_of_a_wide_key() {
    holds_against_brute_force(Author::bands);
}

#[test]
fn lookups_by_two_keys() {
    holds_against_brute_force(Author::tiles);
}

#[test]
fn functions_of_two_keys() {
    holds_against_brute_force(Author::weapons);
}

#[test]
fn products_with_lookups() {
    holds_against_brute_force(Author::modules);
}

#[test]
fn nearest_of_the_chosen() {
    holds_against_brute_force(Author::hubs);
}

#[test]
fn routes() {
    holds_against_brute_force(Author::route);
}

#[test]
fn fixed_charges() {
    holds_against_brute_force(Author::batches);
}

#[test]
fn long_running_totals() {
    holds_against_brute_force(Author::stocks);
}

#[test]
fn bins() {
    holds_against_brute_force(Author::bins);
}

#[test]
fn interchangeable_slots() {
    holds_against_brute_force(Author::team);
}

#[test]
fn joint_choices() {
    holds_against_brute_force(Author::bag);
}

#[test]
fn large_logic() {
    holds_against_brute_force(Author::region);
}

#[test]
fn products_of_binaries() {
    holds_against_brute_force(Author::synergies);
}

#[test]
fn routes_with_optional_stops() {
    holds_against_brute_force(Author::errands);
}
