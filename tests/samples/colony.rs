use super::search::orders;
use super::support::{assert_close, number, solve};
use crate::builders::colony_build_order::{BUILDINGS, FOOD, GROWTH, OUTPUT, PLENTY, POPULATIONS, TURNS};

pub const OPTIMUM: f64 = 60.107_189_739;

/// The turns that the colony takes to develop, if it does.
fn turns(order: &[usize], farmers: i32) -> Option<f64> {
    let [mut population, developed, capacity] = POPULATIONS;
    let farming = f64::from(farmers) / 100.0;
    let (mut food, mut output, mut fertility) = (FOOD, OUTPUT, 1.0);
    let mut queue = order.iter().map(|&building| BUILDINGS[building]).peekable();
    let mut work_left: f64 = BUILDINGS.iter().map(|building| f64::from(building.1)).sum();
    let mut work_stored = 0.0;
    for turn in 0..TURNS - 1 {
        while let Some((_, work, bonus)) = queue.next_if(|building| f64::from(building.1) <= work_stored) {
            work_stored -= f64::from(work);
            (food, output, fertility) = (food + bonus[0], output + bonus[1], fertility + bonus[2]);
        }
        let rate = GROWTH[((10.0 * population / capacity) as usize).min(9) - 1];
        let born = population * rate * fertility * ((farming * food - 1.0) / PLENTY).min(1.0);
        let work = population * (1.0 - farming) * output;
        let needed = ((developed - population) / born).max(work_left / work);
        if needed <= 1.0 {
            return Some(f64::from(turn) + needed);
        }
        population = capacity.min(population + born);
        work_stored += work;
        work_left -= work;
    }
    None
}

#[test]
fn the_colony_develops_soonest() {
    let mut plans = Vec::new();
    for order in orders(BUILDINGS.len()) {
        plans
            .extend((35..=80).step_by(5).filter_map(|farmers| Some((turns(&order, farmers)?, order.clone(), farmers))));
    }
    plans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (soonest, order, farmers) = &plans[0];
    assert_close(*soonest, OPTIMUM);
    assert!(plans[1].0 > OPTIMUM + 1e-3, "the best plan is not unique");

    let [model] = solve("colony-build-order", &["--time-limit", "300"]);
    model.assert_proved(OPTIMUM);
    let decisions = model.decisions();
    assert_eq!(decisions[..6], order.iter().map(|&building| BUILDINGS[building].0).collect::<Vec<_>>());
    assert_eq!(number(&decisions[6]), f64::from(*farmers));
}
