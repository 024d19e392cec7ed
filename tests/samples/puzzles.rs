use std::collections::BTreeSet;

use super::support::{Model, solve, whole, whole_decisions};
use crate::builders::dungeon_layout::TILES;

pub fn assert_classes_follow_the_brief(model: &Model) {
    let only_answer = [
        ["Smashing Hand", "Mana Regen"],
        ["Fireball", "Fire Mastery"],
        ["SpellSteal", "Endurance"],
        ["Drain Life", "Haste"],
        ["Iceball", "Ice Mastery"],
    ];
    assert_eq!(model.decisions(), only_answer.as_flattened());
}

#[test]
fn the_class_assignment_has_one_answer() {
    let [model] = solve("class-assignment", &["--alternatives", "2"]);
    model.assert_status(&["optimal"]);
    assert_eq!(model.0["goal"], "satisfy");
    assert_classes_follow_the_brief(&model);
    assert_eq!(model.study("alternatives").len(), 1);
}

/// `decisions` is the grid of 5 by 7, row by row, without its entry and exit.
fn assert_tiles_fit(decisions: &[i32]) {
    assert!(decisions.len() == 33 && decisions.iter().all(|room| (0..=1).contains(room)), "{decisions:?}");
    let grid = [&decisions[..14], &[1], &decisions[14..19], &[1], &decisions[19..]].concat();
    let rooms: Vec<_> = (0..35_usize).filter(|&cell| grid[cell] == 1).map(|cell| (cell / 7, cell % 7)).collect();
    let doors = |room: &(usize, usize)| {
        rooms.iter().filter(|other| room.0.abs_diff(other.0) + room.1.abs_diff(other.1) == 1).count() as i32
    };
    let used = TILES.map(|(wanted, _)| (wanted, rooms.iter().filter(|room| doors(room) == wanted).count() as i32));
    assert_eq!(used, TILES, "{decisions:?}");
}

pub fn assert_dungeon_fits(model: &Model) {
    assert_tiles_fit(&whole(&model.numbers()));
}

#[test]
fn the_dungeon_uses_exactly_its_tiles() {
    let [model] = solve("dungeon-layout", &[]);
    model.assert_status(&["optimal"]);
    assert_dungeon_fits(&model);
}

#[test]
fn alternatives_are_more_dungeons() {
    let [model] = solve("dungeon-layout", &["--alternatives", "3"]);
    let dungeons: BTreeSet<_> = model.study("alternatives").iter().map(whole_decisions).collect();
    assert_eq!(dungeons.len(), 3);
    dungeons.iter().for_each(|dungeon| assert_tiles_fit(dungeon));
}
