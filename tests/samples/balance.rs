use super::support::{number, solve};
use crate::builders::supertank::WEAPONS;
use crate::builders::tank_balance::NEW_WEAPONS;

/// Each loadout within the weight and slots: its counts, its damage, and its cost without the new weapons.
fn loadouts() -> Vec<(Vec<i32>, i32, i32)> {
    let weapons: Vec<[i32; 4]> = WEAPONS.into_iter().chain(NEW_WEAPONS).map(|(_, statistics)| statistics).collect();
    let total = |counts: &[i32], statistic: usize| -> i32 {
        counts.iter().zip(&weapons).map(|(count, weapon)| count * weapon[statistic]).sum()
    };
    let fits = |counts: &Vec<i32>| total(counts, 1) <= 50 && total(counts, 3) <= 3 && total(&counts[..5], 2) <= 100;
    let mut fitting = vec![vec![0; weapons.len()]];
    for weapon in 0..weapons.len() {
        let with_count = |counts: &[i32], count| [&counts[..weapon], &[count], &counts[weapon + 1..]].concat();
        let more = fitting.iter().flat_map(|counts| (0..).map(|count| with_count(counts, count)).take_while(fits));
        fitting = more.collect();
    }
    fitting.into_iter().map(|counts| (counts.clone(), total(&counts, 0), total(&counts[..5], 2))).collect()
}

/// The best damage at these costs of the new weapons, if no weapon is worth over 3% of it to take or to skip.
fn balanced_damage(loadouts: &[(Vec<i32>, i32, i32)], costs: [i32; 2]) -> Option<i32> {
    let mut best = [[0; 2]; 7];
    for (counts, damage, _) in loadouts.iter().filter(|(n, _, cost)| cost + n[5] * costs[0] + n[6] * costs[1] <= 100) {
        for (best, &count) in best.iter_mut().zip(counts) {
            best[usize::from(count > 0)] = best[usize::from(count > 0)].max(*damage);
        }
    }
    let (least, most) = (best.as_flattened().iter().min()?, best.as_flattened().iter().max()?);
    (100 * (most - least) <= 3 * most).then_some(*most)
}

#[test]
fn the_patch_is_the_smallest_that_balances_the_tank() {
    let (loadouts, present) = (loadouts(), NEW_WEAPONS.map(|(_, statistics)| statistics[2]));
    let size =
        |costs: &[i32; 2]| (0..2).map(|at| (f64::from(costs[at]) / f64::from(present[at]) - 1.0).abs()).sum::<f64>();
    let patches = (5..=25).flat_map(|railgun| (5..=25).map(move |flamer| [railgun, flamer]));
    let balanced = patches.filter(|&costs| balanced_damage(&loadouts, costs).is_some());
    let smallest = balanced.min_by(|a, b| size(a).total_cmp(&size(b))).unwrap();

    let [model] = solve("tank-balance", &[]);
    model.assert_proved(balanced_damage(&loadouts, smallest).unwrap());
    let study = &model.0["rebalance"];
    assert_eq!([&study["balanced"], &study["proved"]], [true, true]);
    assert_eq!([0, 1].map(|at| number(&study["changes"][at]["value"]) as i32), smallest);
}
