use serde_json::json;

use super::kit::*;

/// A class in B1, and its weapon in B2. The bow would be best, but only the weak rogue may have it.
fn armoury(weapons: &str) -> Book {
    book(&[
        "Class | y:Rogue | | Knight | 10 | | Knight | Sword | 5",
        "Weapon | y:Dagger | | Rogue | 2 | | Knight | Mace | 7",
        "Damage (maximise) | o:=VLOOKUP(B1,D1:E3,2,0)+SUMIF(H1:H4,B2,I1:I4) | | Monk | 12 | | Rogue | Dagger | 3",
        " | | | | | | Rogue | Bow | 12",
    ])
    .name("Knight", "Sheet1!$H$1:$H$2")
    .name("Rogue", "Sheet1!$H$3:$H$4")
    .list((0, 1), "$D$1:$D$3")
    .list((1, 1), weapons)
}

const LISTS: [&str; 3] = [
    "INDIRECT(B1)",
    "OFFSET($H$1,MATCH(B1,$G$1:$G$4,0)-1,0,COUNTIF($G$1:$G$4,B1))",
    "IF(B1=\"Knight\",Knight,IF(B1=\"Rogue\",Rogue,$Z$1))",
];

#[test]
fn a_weapon_comes_from_the_list_of_its_class() {
    for list in LISTS {
        assert_eq!(armoury(list).solve(&[]).proves(17.0).decisions(), [json!("Knight"), json!("Mace")], "{list}");
    }
    for list in ["$K$1:$K$9", "_xlfn.ANCHORARRAY($K$1)"] {
        armoury(list).spill((0, 10), 2, "_xlfn._xlws.FILTER(H1:H4,G1:G4=B1,\"\")").solve(&[]).proves(17.0);
    }
}

#[test]
fn a_class_without_weapons_leaves_the_cell_empty() {
    let solved = armoury(LISTS[0]).solve(&["--set", "E3=30"]);
    assert_eq!(solved.proves(30.0).cell("B2"), "");
}

#[test]
fn lists_may_form_a_chain() {
    let rows = [
        "Tier | y:1 | | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8",
        "Branch | y:",
        "Leaf | y:",
        "Worth (maximise) | o:=B3*(12-B3)-B1",
    ];
    let below = |cell| format!("OFFSET($D$1,0,2*{cell}-2,1,2)");
    let solved = book(&rows).list((0, 1), "$D$1:$E$1").list((1, 1), &below("B1")).list((2, 1), &below("B2")).solve(&[]);
    solved.proves(34.0);
}

#[test]
fn a_list_that_reads_its_own_cell_is_refused() {
    armoury("IF(B2=\"Bow\",Knight,Rogue)").solve(&[]).is_refused(&["B2", "all different"]);
}
