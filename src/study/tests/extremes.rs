//! Holds claims about idle-game numbers to exact arithmetic: ladders, compound growth and tiny chances.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{flags, with_case};
use crate::options::Goal;
use crate::outcome::Status;
use crate::solve::Control;

/// Solves for Z1, and says whether that was proved. Panics on a claim or a bound that the true best contradicts.
fn is_proved(goal: Goal, cells: &[(String, String)], decide: &str, rules: &[String], best: f64) -> bool {
    let typed: Vec<(&str, &str)> = cells.iter().map(|(cell, text)| (cell.as_str(), text.as_str())).collect();
    let rules: Vec<&str> = rules.iter().map(String::as_str).collect();
    with_case(&typed, &flags(goal, &[decide], &rules), |case| {
        let solution = case.solve_with(&case.problem, &Control { work_limit: 100e6, ..case.control() });
        let verdict = case.judge(&solution).unwrap();
        let found = verdict.answer().and_then(|answer| answer.target);
        let about =
            format!("{:?} {found:?}, bound {}, but {best} is best: {decide} {rules:?}", verdict.status, solution.bound);
        assert!(!matches!(verdict.status, Status::Infeasible | Status::Unbounded), "{about}");
        assert!(solution.bound <= best * case.sense() + 1e-8 * best, "{about}");
        assert!(found.is_none_or(|found| (found - best) * case.sense() >= -1e-8 * best), "{about}");
        verdict.status == Status::Optimal
    })
}

fn assert_mostly_proved(try_one: impl Fn(&mut Xoshiro256PlusPlus) -> bool) {
    let sheets = std::env::var("RANDOM_SHEETS").map_or(20, |count| count.parse::<u64>().unwrap() / 100);
    let unproved: Vec<u64> =
        (0..sheets).filter(|&seed| !try_one(&mut Xoshiro256PlusPlus::seed_from_u64(seed))).collect();
    println!("{} of {sheets} are unproved", unproved.len());
    assert!(unproved.len() as u64 <= sheets / 10, "unproved: {unproved:?}");
}

#[test]
fn a_crafting_ladder_yields_what_its_stock_allows() {
    assert_mostly_proved(|dice| {
        let is_whole = dice.random();
        let limit: u128 = if is_whole { 10u128.pow(12) } else { 10u128.pow(28) };
        let (mut rules, mut price) = (Vec::new(), 1u128);
        let usual = [2, 3, 10, 100, 1000][dice.random_range(0..5)];
        while price * 2 * usual <= limit && rules.len() < 60 {
            let ratio = dice.random_range(usual..2 * usual);
            rules.push(format!("{ratio}*A{}<=A{}", rules.len() + 2, rules.len() + 1));
            price *= ratio;
        }
        let (tiers, made) = (rules.len() + 1, dice.random_range(1..=90));
        rules.push(format!("A1<={:e}", (made * price + price / 2) as f64));
        let decide = format!("A1:A{tiers}={}", if is_whole { "whole" } else { "fractional" });
        let best = if is_whole { made as f64 } else { made as f64 + (price / 2) as f64 / price as f64 };
        is_proved(Goal::Max, &[("Z1".into(), format!("=A{tiers}"))], &decide, &rules, best)
    });
}

#[test]
fn compound_growth_needs_the_start_that_just_reaches_the_goal() {
    assert_mostly_proved(|dice| {
        // Powers of these are exact in a double, or off in the last digit only.
        let rate: f64 = [0.25, 0.5, 1.0, 3.0][dice.random_range(0..4)];
        let turns = dice.random_range(5..=(60.0 / (1.0 + rate).log2()).min(90.0) as i32);
        let start = f64::from(dice.random_range(1..1000));
        let mut cells = vec![("Z1".to_owned(), "=A1".to_owned()), ("B1".into(), "=A1".into())];
        cells.extend((1..=turns).map(|turn| (format!("B{}", turn + 1), format!("=B{turn}+A{}*{rate}", turn + 1))));
        let mut rules: Vec<String> = (1..=turns).map(|turn| format!("A{}<=B{turn}", turn + 1)).collect();
        rules.push(format!("B{}>={:e}", turns + 1, start * (1.0 + rate).powi(turns)));
        is_proved(Goal::Min, &cells, &format!("A1:A{}=fractional", turns + 1), &rules, start)
    });
}

#[test]
fn a_tiny_chance_takes_all_the_rolls_that_it_needs() {
    assert_mostly_proved(|dice| {
        // Each roll halves the chance once or several times, so the chance is below 2^-n from so many rolls on.
        let halvings = [dice.random_range(1..=3), dice.random_range(2..=5)];
        let prices = [dice.random_range(2..9), dice.random_range(5..20)];
        let wanted: i32 = dice.random_range(20..=90);
        let price_with = |second: i32| {
            let first = ((wanted - second * halvings[1]).max(0) + halvings[0] - 1) / halvings[0];
            first * prices[0] + second * prices[1]
        };
        let best = (0..=wanted).map(price_with).min().unwrap();
        let [first, second] = halvings.map(|times| 0.5f64.powi(times));
        let cells = [
            ("Z1".to_owned(), format!("={}*A1+{}*A2", prices[0], prices[1])),
            ("B1".into(), format!("={first}^A1*{second}^A2")),
        ];
        let cells = [&cells[..], &[("B2".into(), format!("={:e}", 1.5 * 0.5f64.powi(wanted)))]].concat();
        is_proved(Goal::Min, &cells, "A1:A2=0..100,whole", &["B1<=B2".into()], best.into())
    });
}

#[test]
fn a_rule_on_an_index_that_starts_at_zero_is_one_rule() {
    let cells = [("B1", "5"), ("B2", "9"), ("B3", "7"), ("Z1", "=A1")].map(|(cell, text)| (cell.into(), text.into()));
    assert!(is_proved(Goal::Max, &cells, "A1=1..3,whole", &["INDEX(B1:B3,A1)>=8".into()], 2.0));
}
