use super::{assert_close, flags, try_case, with_case};
use crate::formula::testing::at;
use crate::options::{Goal, Options};
use crate::outcome::{Forcing, Named, Worth};
use crate::study::{SideBudget, alternatives, balance, conflict, is_unique, tradeoff, worths};
use crate::workbook::column_letters;

/// Swords are worth 5 and weigh 4; shields are worth 3 and weigh 3; 10 can be carried. The best is 1 and 2, for 11.
const PACK: [(&str, &str); 5] =
    [("B1", "5"), ("B2", "3"), ("C1", "10"), ("D1", "=4*A1+3*A2+9*A3"), ("Z1", "=B1*A1+B2*A2+A3")];

fn pack() -> Options {
    flags(Goal::Max, &["A1:A3=whole"], &["D1<=C1"])
}

#[test]
fn a_conflict_is_minimal_and_its_fixes_are_the_least() {
    let options = flags(Goal::Max, &["A1:A2=0..99,whole"], &["A1<=50", "A1+A2>=30", "A2>=1", "2*A1+3*A2<=40"]);
    with_case(&[("Z1", "=A1")], &options, |case| {
        let (found, [second, fourth]) = (conflict(case), [1, 3].map(crate::solve::Owner::Constraint));
        assert_eq!(found.owners, [second, fourth]);
        let fixes: Vec<_> = found.fixes.iter().map(|fix| (fix.owner, fix.excess)).collect();
        assert_eq!(fixes, [(fourth, 21.0), (second, 11.0)]);
    });
}

#[test]
fn alternatives_come_best_first_and_end_when_none_is_left() {
    with_case(&PACK, &pack(), |case| {
        let found = alternatives(case, &case.solve(&case.problem), 20);
        assert_eq!(
            found.answers.iter().map(|answer| answer.target.unwrap()).collect::<Vec<_>>(),
            [11.0, 10.0, 9.0, 8.0, 6.0, 5.0, 3.0, 1.0, 0.0]
        );
        assert!(found.proved);
    });
}

#[test]
fn ties_are_noticed() {
    for (target, domain, unique) in [
        ("=2*A1+A2", "whole", true),
        ("=A1+A2", "whole", false),
        ("=2*A1+A2", "fractional", true),
        ("=A1+A2", "fractional", false),
        ("=-A1+0*A2", "fractional", false),
    ] {
        with_case(&[("Z1", target)], &flags(Goal::Max, &[&format!("A1:A2={domain}")], &["A1+A2<=4"]), |case| {
            let plain = case.solve(&case.problem);
            let budget = &mut SideBudget::new(case, &plain);
            assert_eq!(is_unique(case, plain.feasible().unwrap(), budget), Some(unique), "{target} {domain}");
            let by_prices = worths(case, &plain, budget).is_unique;
            assert_eq!(by_prices, (domain == "fractional").then_some(unique), "{target} {domain}");
        });
    }
}

/// Each worker is cheapest at a job of their own, unless two can swap. Most of the basis is zeros.
#[test]
fn prices_tell_a_tie_from_a_degenerate_optimum() {
    for (size, can_swap) in [(4, false), (4, true), (25, false), (25, true)] {
        let (column, last) = (column_letters, column_letters(size - 1));
        let cost = |worker: u32, job: u32| match (worker, job) {
            (1, 2) | (2, 1) if can_swap => 1,
            _ if worker == job => 1,
            _ => 2 + (7 * worker + 3 * job + worker * job) % 5,
        };
        let pairs = (0..size).flat_map(|worker| (0..size).map(move |job| (worker, job)));
        let mut cells: Vec<_> = pairs
            .map(|(worker, job)| (format!("{}{}", column(job), 31 + worker), cost(worker, job).to_string()))
            .collect();
        cells.push(("Z1".into(), format!("=SUMPRODUCT(A1:{last}{size},A31:{last}{})", 30 + size)));
        let once = |at| [format!("SUM(A{0}:{last}{0})=1", at + 1), format!("SUM({0}1:{0}{size})=1", column(at))];
        let rules: Vec<String> = (0..size).flat_map(once).collect();
        let options = Options { rule: rules, ..flags(Goal::Min, &[&format!("A1:{last}{size}=0..1,fractional")], &[]) };
        let cells: Vec<_> = cells.iter().map(|(cell, text)| (cell.as_str(), text.as_str())).collect();
        with_case(&cells, &options, |case| {
            let plain = case.solve(&case.problem);
            assert_close(plain.cutoff(), f64::from(size));
            assert_eq!(worths(case, &plain, &mut SideBudget::new(case, &plain)).is_unique, Some(!can_swap), "{size}");
        });
    }
}

#[test]
fn one_more_unit_and_one_forced_choice_are_priced() {
    with_case(&PACK, &pack(), |case| {
        let plain = case.solve(&case.problem);
        let worth = worths(case, &plain, &mut SideBudget::new(case, &plain)).limits[0];
        assert!(matches!(worth, Some(Worth::Resolved { step: 1.0, change: Some(2.0) })), "{worth:?}");
        let answer = case.answer(&plain.feasible().unwrap().point).unwrap();
        let rows: Vec<_> = balance(case, &plain, &[&answer]).iter().map(|row| (row.taken, row.forcing)).collect();
        assert_eq!(rows, [(1, None), (1, None), (0, Some(Forcing::Costs(10.0)))]);
    });
}

#[test]
fn a_continuous_frontier_is_evenly_spaced_from_end_to_end() {
    let cells = [("D1", "=A1+A2"), ("Z1", "=3*A1+A2")];
    let frontier = try_case(&cells, &flags(Goal::Max, &["A1:A2=0..49,fractional"], &[]), Some(at("D1")), |case| {
        tradeoff(case, &case.solve(&case.problem), Named::default(), Goal::Min).unwrap().points
    });
    let frontier = frontier.unwrap();
    assert_eq!(frontier.len(), 50);
    for (step, (spent, answer)) in frontier.iter().enumerate() {
        assert_close(*spent, 98.0 - 2.0 * step as f64);
        assert_close(answer.target.unwrap(), spent + 2.0 * spent.min(49.0));
    }
}
