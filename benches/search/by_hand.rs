//! The targets of two samples as a programmer would write them for speed. They check no constraints.

use std::sync::LazyLock;

fn roundness(mut number: u64) -> i8 {
    while number.is_multiple_of(10) {
        number /= 10;
    }
    if number == 1 { 2 } else { i8::from(number % 10 == 5) - 2 * number.ilog10() as i8 }
}

/// Whole arithmetic, with the roundness of all likely thresholds in a table.
pub fn xp_curve(growths: &[f64]) -> f64 {
    static TABLE: LazyLock<Vec<i16>> =
        LazyLock::new(|| [-1000].into_iter().chain((1..1 << 16).map(|number| roundness(number).into())).collect());
    let table = TABLE.as_slice();
    let (mut previous, mut step, mut threshold, mut last, mut score) = (0, 0, 0, 0, 0);
    for &growth in growths {
        let growth = growth as i64;
        step += growth;
        threshold += step;
        last = table.get(threshold as usize).map_or_else(|| roundness(threshold as u64).into(), |&x| i64::from(x));
        score += 50 * last - (growth - previous).pow(2);
        previous = growth;
    }
    (score + 450 * last) as f64
}

/// All six duels side by side in vectors of 16-bit numbers, ending with the last of them.
pub fn pvp_balance(statistics: &[f64]) -> f64 {
    const CLASSES: [[usize; 8]; 2] = [[0, 0, 0, 1, 1, 2, 0, 0], [1, 2, 3, 2, 3, 3, 1, 1]];
    let statistics: [i16; 16] = std::array::from_fn(|index| statistics[index] as i16);
    let [full, damage, healing, range] =
        [0, 1, 2, 3].map(|column| CLASSES.map(|side| side.map(|class| statistics[4 * class + column])));
    let (mut health, mut turns) = (full, [0i16; 8]);
    for turn in 1..=80 {
        let gap = (100 - 10 * turn).max(0);
        let fighting: [i16; 8] = std::array::from_fn(|duel| -i16::from(health[0][duel].min(health[1][duel]) > 0));
        if fighting == [0; 8] {
            break;
        }
        for (own, other) in [(0, 1), (1, 0)] {
            health[own] = std::array::from_fn(|duel| {
                let wound = damage[other][duel] & -i16::from(gap <= range[other][duel]);
                (health[own][duel] + ((healing[own][duel] - wound) & fighting[duel])).min(full[own][duel]).max(0)
            });
        }
        turns = std::array::from_fn(|duel| turns[duel] - fighting[duel]);
    }
    let scores: [f64; 6] =
        std::array::from_fn(|duel| f64::from(turns[duel]) / f64::from(1 + health[0][duel].max(health[1][duel])));
    scores.iter().sum::<f64>() * scores.into_iter().fold(f64::INFINITY, f64::min)
}
