use std::collections::BTreeSet;

use super::search::combinations;
use super::support::{solve, whole, whole_decisions};
use crate::builders::supertank::WEAPONS;

/// Tons, credits and slots, and the cells that hold them.
const LIMITS: [i32; 3] = [50, 100, 3];
const LIMIT_CELLS: [&str; 3] = ["E13", "E14", "E15"];

/// The most damage when one limit is changed, and every loadout that deals it.
fn best_loadouts(changed: usize, value: i32) -> (f64, BTreeSet<Vec<i32>>) {
    let mut limits = LIMITS;
    limits[changed] = value;
    let total = |counts: &[i32], statistic: usize| -> i32 {
        counts.iter().zip(WEAPONS).map(|(count, (_, statistics))| count * statistics[statistic]).sum()
    };
    let mut loadouts = combinations(&WEAPONS.map(|(_, [.., cost, _])| 0..=limits[1] / cost));
    loadouts.retain(|counts| (1..).zip(limits).all(|(statistic, limit)| total(counts, statistic) <= limit));
    let most = loadouts.iter().map(|counts| total(counts, 0)).max().unwrap();
    (most.into(), loadouts.into_iter().filter(|counts| total(counts, 0) == most).collect())
}

#[test]
fn deals_83() {
    assert_eq!(best_loadouts(0, 50), (83.0, [vec![1, 3, 2, 1, 1]].into()));
    let [model] = solve("supertank", &[]);
    model.assert_proved(83);
    assert_eq!(whole(&model.numbers()), [1, 3, 2, 1, 1]);
}

#[test]
fn sweeps_answer_the_what_ifs() {
    let what_ifs: [&[(i32, f64)]; 3] = [
        &[(49, 82.0), (51, 83.0), (60, 89.0)],
        &[(90, 78.0), (99, 82.0), (101, 83.0), (110, 88.0)],
        &[(2, 81.0), (4, 84.0)],
    ];
    for (limit, cases) in what_ifs.into_iter().enumerate() {
        let values: Vec<_> = cases.iter().map(|(value, _)| value.to_string()).collect();
        let [model] = solve("supertank", &["--sweep", &format!("{}={}", LIMIT_CELLS[limit], values.join(","))]);
        model.assert_proved(83);
        assert_eq!(model.study_targets("sweep"), cases.iter().map(|&(_, damage)| damage).collect::<Vec<_>>());
        for (point, &(value, damage)) in model.study("sweep").iter().zip(cases) {
            let (most, loadouts) = best_loadouts(limit, value);
            assert_eq!(most, damage);
            assert_eq!(point["status"], "optimal");
            assert!(loadouts.contains(&whole_decisions(point)), "{point}");
        }
    }
}

#[test]
fn alternatives_list_every_tie_and_then_a_worse_loadout() {
    for (limit, value, ties) in [(0, 50, 1), (1, 110, 3), (2, 2, 4)] {
        let (most, loadouts) = best_loadouts(limit, value);
        assert_eq!(loadouts.len(), ties);

        let setting = format!("{}={value}", LIMIT_CELLS[limit]);
        let [model] = solve("supertank", &["--set", &setting, "--alternatives", &(ties + 1).to_string()]);
        let targets = model.study_targets("alternatives");
        assert_eq!(targets[..ties], vec![most; ties]);
        assert!(targets[ties] < most, "{setting}: {targets:?}");
        assert_eq!(model.study("alternatives")[..ties].iter().map(whole_decisions).collect::<BTreeSet<_>>(), loadouts);
    }
}
