use super::support::{assert_close, list, number, solve, whole};
use crate::builders::milestone_pacing::{MILESTONES, PLAYERS, RATES};
use crate::builders::smallest_patch::GUNS;

/// The worst player's weighted misses, if all of them reach the cap in time.
fn worst_miss(xp: &[f64]) -> Option<f64> {
    let of_player = |(pace, lost): (f64, f64)| {
        let (mut minutes, mut misses) = (0.0, 0.0);
        for ((xp, rate), (_, [_, wanted, weight])) in xp.iter().zip(RATES).zip(MILESTONES) {
            minutes += xp / (f64::from(rate) * pace) + lost;
            misses += f64::from(weight) * (minutes / f64::from(wanted) - 1.0).abs();
        }
        (minutes <= 300.0 + 1e-6).then_some(misses)
    };
    PLAYERS.into_iter().try_fold(0.0, |worst: f64, player| Some(worst.max(of_player(player)?)))
}

#[test]
fn the_pacing_is_a_linear_program_that_no_small_move_improves() {
    let [model] = solve("milestone-pacing", &[]);
    model.assert_status(&["optimal"]);
    model.assert_no_warning();
    assert_eq!((model.0["method"].as_str(), list(&model.0["scenarios"]).len()), (Some("lp"), PLAYERS.len()));
    let (xp, live) = (model.numbers(), MILESTONES.map(|(_, [xp, ..])| f64::from(xp)));
    let best = worst_miss(&xp).unwrap();
    assert_close(number(&model.0["goals"][0]["value"]), best);
    assert_close(
        number(&model.0["goals"][1]["value"]),
        xp.iter().zip(live).map(|(xp, live)| (xp / live - 1.0).abs()).sum(),
    );
    // The goal is convex, so a better answer would show nearby. Each milestone moves by -1, 0 or 1 seconds of play.
    for moves in 0..3u32.pow(8) {
        let step =
            |stage: usize| (f64::from(moves / 3u32.pow(stage as u32) % 3) - 1.0) * f64::from(RATES[stage]) / 60.0;
        let moved: Vec<f64> =
            (0..8).map(|stage| (xp[stage] + step(stage)).clamp(0.6 * live[stage], 1.4 * live[stage])).collect();
        assert!(worst_miss(&moved).is_none_or(|miss| miss > best - 1e-9), "{moved:?}");
    }
}

#[test]
fn the_smallest_patch_is_the_best_of_all_for_each_gun() {
    let patched = |[damage, rate]: [i32; 2]| {
        let near = |live: i32, percent: i32, step: i32| {
            let steps = live * percent / 100 / step;
            (-steps..=steps).map(move |count| live + count * step)
        };
        let fits = |&[damage, rate]: &[i32; 2]| {
            let waits = (150 - 1) / damage * 60_000;
            (450 * rate..=550 * rate).contains(&waits) && damage * rate <= 330 * 60
        };
        let cost = |new: &[i32; 2]| {
            let shares =
                [(new[0], damage), (new[1], rate)].map(|(new, live)| (f64::from(new) / f64::from(live) - 1.0).abs());
            (shares.iter().filter(|&&share| share > 0.0).count(), ((shares[0] + shares[1]) * 1e9) as u64)
        };
        let options = near(damage, 15, 1).flat_map(|damage| near(rate, 20, 10).map(move |rate| [damage, rate]));
        options.filter(fits).min_by_key(cost).unwrap()
    };
    let [model] = solve("smallest-patch", &[]);
    model.assert_status(&["optimal"]);
    model.assert_no_warning();
    assert_eq!(whole(&model.numbers()), GUNS.map(|(_, live)| patched(live)).concat());
    assert_eq!(number(&model.0["goals"][0]["value"]), list(&model.0["changes"]).len() as f64);
}
