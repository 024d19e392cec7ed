use super::support::{solve, whole};
use crate::builders::tower_selection::{EFFECTS, MECHANISMS, RATINGS, TOWERS, USES};

pub const OPTIMUM: i32 = 888;

/// Every allowed set of towers with its value, best first. A set is the grid, row by row, of 1 and 0.
fn ranked_sets() -> Vec<(i32, Vec<i32>)> {
    let allowed = USES.0..=USES.1;
    let effect_uses = |grid: &[i32], effect| grid.iter().skip(effect).step_by(6).sum::<i32>();
    let rows: Vec<_> = (0..64).map(|bits| [0, 1, 2, 3, 4, 5].map(|effect| bits >> effect & 1)).collect();
    let rows: Vec<_> = rows.iter().filter(|row| allowed.contains(&row.iter().sum::<i32>())).collect();

    let mut grids = vec![Vec::new()];
    for _ in MECHANISMS {
        let longer = grids.iter().flat_map(|grid| rows.iter().map(move |row| [grid, &row[..]].concat()));
        let fits = |grid: &Vec<i32>| (0..6).all(|effect| effect_uses(grid, effect) <= USES.1);
        grids = longer.filter(|grid| grid.iter().sum::<i32>() <= TOWERS && fits(grid)).collect();
    }
    grids.retain(|grid| grid.iter().sum::<i32>() == TOWERS && (0..6).all(|effect| effect_uses(grid, effect) >= USES.0));

    let worth = |cell: usize| RATINGS[cell / 6][cell % 6] * MECHANISMS[cell / 6].1 * EFFECTS[cell % 6].1;
    let mut sets: Vec<_> =
        grids.into_iter().map(|grid| ((0..30).map(|cell| grid[cell] * worth(cell)).sum(), grid)).collect();
    sets.sort_by_key(|(value, _): &(i32, _)| -value);
    sets
}

#[test]
fn the_best_eight_towers_are_proved() {
    let sets = ranked_sets();
    assert!(sets[0].0 == OPTIMUM && sets[1].0 < OPTIMUM);

    let [model] = solve("tower-selection", &[]);
    model.assert_proved(OPTIMUM);
    assert_eq!(whole(&model.numbers()), sets[0].1);
}
