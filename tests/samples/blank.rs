use super::search::combinations;
use super::support::{number, solve};
use crate::builders::blank::{GOLD, GOODS, POTIONS_WISHED};

const PENALTY: i32 = 5;
const PLATE: i32 = 4;

/// The power of the best purchase, and that purchase: potions, bombs, and the armour's place in `GOODS`.
fn best_purchase(gold: i32) -> (i32, Vec<i32>) {
    let total = |bought: &[i32], figure: usize| {
        bought[0] * GOODS[0].1[figure] + bought[1] * GOODS[1].1[figure] + GOODS[bought[2] as usize].1[figure]
    };
    let worth = |bought: &[i32]| total(bought, 0) - if bought[0] < POTIONS_WISHED { PENALTY } else { 0 };
    let mut purchases = combinations(&[0..=10, 0..=5, 2..=PLATE]);
    purchases.retain(|bought| total(bought, 1) <= gold && (bought[2] != PLATE || bought[1] <= 1));
    purchases.sort_by_key(|bought| -worth(bought));
    assert!(worth(&purchases[0]) > worth(&purchases[1]), "the best purchase for {gold} gold is not unique");
    (total(&purchases[0], 0), purchases.swap_remove(0))
}

#[test]
fn the_template_solves_and_sweeps_without_a_flag() {
    let (power, bought) = best_purchase(GOLD);
    let swept = [60, 80, 100].map(|gold| f64::from(best_purchase(gold).0));

    let [model] = solve("blank", &[]);
    model.assert_proved(power);
    let decisions = model.decisions();
    assert_eq!([number(&decisions[0]), number(&decisions[1])], [bought[0], bought[1]].map(f64::from));
    assert_eq!(decisions[2], GOODS[bought[2] as usize].0);
    assert_eq!(model.study_targets("sweep"), swept);
}
