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
    let columns = [0, 1, 2, 3].map(|column| CLASSES.map(|side| side.map(|class| statistics[4 * class + column])));
    let (mut health, mut turns) = (columns[0], [0i16; 8]);
    for turn in 1..=80 {
        play_turn((100 - 10 * turn).max(0), &columns, &mut health, &mut turns);
        if turn % 8 == 0 && !turns.contains(&turn) {
            break;
        }
    }
    let scores: [f64; 6] =
        std::array::from_fn(|duel| f64::from(turns[duel]) / f64::from(1 + health[0][duel].max(health[1][duel])));
    scores.iter().sum::<f64>() * scores.into_iter().fold(f64::INFINITY, f64::min)
}

/// A value for each side of each duel.
type Sides = [[i16; 8]; 2];

/// A function of its own, in which the compiler vectorises the loop.
#[inline(never)]
fn play_turn(gap: i16, [full, damage, healing, range]: &[Sides; 4], health: &mut Sides, turns: &mut [i16; 8]) {
    let [left, right] = health;
    for duel in 0..8 {
        let fighting = -i16::from(left[duel].min(right[duel]) > 0);
        let left_hit = damage[0][duel] & -i16::from(gap <= range[0][duel]);
        let right_hit = damage[1][duel] & -i16::from(gap <= range[1][duel]);
        left[duel] = (left[duel] + ((healing[0][duel] - right_hit) & fighting)).min(full[0][duel]).max(0);
        right[duel] = (right[duel] + ((healing[1][duel] - left_hit) & fighting)).min(full[1][duel]).max(0);
        turns[duel] -= fighting;
    }
}
