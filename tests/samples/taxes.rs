use super::support::{solve, whole};

#[test]
fn tax_level_3_earns_18() {
    let [model] = solve("tax-rate", &[]);
    model.assert_proved(18);
    assert_eq!(model.numbers(), [3.0]);
}

/// What the growing city earns with these levels, turn by turn.
fn revenue(levels: &[i32]) -> i32 {
    let earned = |(turn, level): (i32, &i32)| {
        let size = (1.5 * 1.08_f64.powi(turn)) as i32;
        level * (size - (size / 2 - 1).max(0) - size * level * level * 35 / 1000).max(0)
    };
    (0..).zip(levels).map(earned).sum()
}

#[test]
fn the_growing_city_earns_222_with_one_level_and_232_with_one_per_turn() {
    let [one_level, per_turn] = solve("growing-city", &[]);
    one_level.assert_proved(222);
    assert_eq!(one_level.numbers(), [3.0]);
    per_turn.assert_proved(232);
    assert_eq!(revenue(&whole(&per_turn.numbers())), 232);
}

#[test]
fn alternatives_rank_all_six_levels_of_the_growing_city() {
    assert_eq!([0, 1, 2, 3, 4, 5].map(|level| revenue(&[level; 29])), [0, 102, 190, 222, 144, 65]);
    let [model] = solve("growing-city", &["--sheet", "One level", "--alternatives", "6"]);
    assert_eq!(model.study_targets("alternatives"), [222.0, 190.0, 144.0, 102.0, 65.0, 0.0]);
}
