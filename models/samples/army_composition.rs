//! Two battles fought round by round, each a model on its own sheet.

use crate::kit::*;

#[derive(Clone, Copy)]
pub struct Unit {
    pub name: &'static str,
    pub hit_points: i32,
    pub attack: i32,
    /// Taken off every blow that the unit receives.
    pub armour: i32,
}

pub const ARCHER: Unit = Unit { name: "Archer", hit_points: 30, attack: 9, armour: 0 };
pub const CATAPULT: Unit = Unit { name: "Catapult", hit_points: 50, attack: 48, armour: 2 };
pub const WATCHTOWER: Unit = Unit { name: "Watchtower", hit_points: 900, attack: 28, armour: 5 };
pub const SWORDSMAN: Unit = Unit { name: "Swordsman", hit_points: 55, attack: 8, armour: 2 };
pub const PIKEMAN: Unit = Unit { name: "Pikeman", hit_points: 70, attack: 12, armour: 3 };
/// Of an archer and of a catapult.
pub const PRICES: [i32; 2] = [45, 260];
/// Pikemen and archers.
pub const DEFENDERS: [i32; 2] = [2, 3];
pub const ROUNDS: i32 = 15;

pub fn build() -> Result<Workbook> {
    Ok(workbook([siege()?, skirmish()?]))
}

/// The units in `B6:E8` and the rounds in `B18:B33`.
fn battlefield(name: &str, title: &str, question: [&str; 2], units: [Unit; 3]) -> Result<Sheet> {
    let mut sheet = Sheet::new(name, title, question, &[28, 13, 12, 12, 12, 12, 12, 3, 24, 24])?;
    sheet.legend("J5")?;
    sheet.headings("B5", &["Unit", "HP", "Attack", "Armour"])?;
    sheet.column("B6", units.map(|unit| unit.name), LABEL)?;
    sheet.grid("C6", units.map(|unit| [unit.hit_points, unit.attack, unit.armour]), INPUT)?;
    sheet.column("B18", 0..=ROUNDS, LABEL)?;
    sheet.fill(
        "B35",
        "Both sides strike at once, and armour is taken off every blow. The units are invented for this sample.",
        REMARK,
    )?;
    Ok(sheet)
}

fn siege() -> Result<Sheet> {
    let question = [
        "What is the cheapest mix of archers and catapults that destroys a watchtower within 15 rounds?",
        "The tower shoots at archers while any stand, so they shield the catapults.",
    ];
    let mut sheet = battlefield("Siege", "Army composition: the siege", question, [ARCHER, CATAPULT, WATCHTOWER])?;
    sheet.fill("F5", "Gold", HEADING)?;
    sheet.column("F6", PRICES, INPUT)?;

    sheet.headings("B10", &["The army", ""])?;
    sheet.pair("B11", "Archers (0-40, whole)", 10, DECISION)?;
    sheet.pair("B12", "Catapults (0-10, whole)", 3, DECISION)?;
    sheet.pair("B13", "The tower falls", "=G33=0", RULE)?;
    sheet.pair("B15", "Gold spent (minimise)", "=SUMPRODUCT(C11:C12,F6:F7)", TARGET.shown_as("#,##0"))?;

    sheet.headings(
        "B17",
        &["After round", "Archers'\nHP", "Catapults'\nHP", "Archers\nstanding", "Catapults\nstanding", "Tower's\nHP"],
    )?;
    sheet.grid("C18", [["=C11*C6", "=C12*C7"]], CALCULATION)?;
    sheet.fill("G18", "=C8", CALCULATION)?;
    sheet.fill("C19:C33", "=MAX(0,C18-IF(G18>0,$D$8-$E$6,0))", CALCULATION)?;
    sheet.fill("D19:D33", "=MAX(0,D18-IF(AND(G18>0,C18=0),$D$8-$E$7,0))", CALCULATION)?;
    sheet.fill("E18:E33", "=ROUNDUP(C18/$C$6,0)", CALCULATION)?;
    sheet.fill("F18:F33", "=ROUNDUP(D18/$C$7,0)", CALCULATION)?;
    sheet.fill("G19:G33", "=MAX(0,G18-E18*($D$6-$E$8)-F18*($D$7-$E$8))", CALCULATION)?;
    sheet.chart(
        ("J17", 346, 350),
        ChartType::Line,
        ("The tower's HP by round", "#,##0"),
        &[("Tower", "B18:B33", "G18:G33")],
    )?;
    Ok(sheet)
}

fn skirmish() -> Result<Sheet> {
    let question = [
        "How few swordsmen beat two pikemen and three archers within 15 rounds?",
        "The swordsmen must cut down the pikemen before they can reach the archers.",
    ];
    let mut sheet = battlefield("Skirmish", "Army composition: the skirmish", question, [SWORDSMAN, PIKEMAN, ARCHER])?;

    sheet.headings("B10", &["The armies", ""])?;
    sheet.pair("B11", "Enemy pikemen", DEFENDERS[0], INPUT)?;
    sheet.pair("B12", "Enemy archers", DEFENDERS[1], INPUT)?;
    sheet.pair("B13", "Swordsmen (1-30, whole)", 12, DECISION)?;
    sheet.pair("B14", "The swordsmen win", "=AND(C33>0,D33+E33=0)", RULE)?;
    sheet.pair("B15", "Swordsmen sent (minimise)", "=C13", TARGET)?;

    sheet.headings(
        "B17",
        &[
            "After round",
            "Swordsmen's\nHP",
            "Pikemen's\nHP",
            "Archers'\nHP",
            "Swordsmen\nstanding",
            "Pikemen\nstanding",
            "Archers\nstanding",
        ],
    )?;
    sheet.grid("C18", [["=C13*C6", "=C11*C7", "=C12*C8"]], CALCULATION)?;
    sheet.fill("C19:C33", "=MAX(0,C18-G18*($D$7-$E$6)-H18*($D$8-$E$6))", CALCULATION)?;
    sheet.fill("D19:D33", "=MAX(0,D18-F18*($D$6-$E$7))", CALCULATION)?;
    sheet.fill("E19:E33", "=MAX(0,E18-IF(D18=0,F18*($D$6-$E$8),0))", CALCULATION)?;
    sheet.fill("F18:F33", "=ROUNDUP(C18/$C$6,0)", CALCULATION)?;
    sheet.fill("G18:G33", "=ROUNDUP(D18/$C$7,0)", CALCULATION)?;
    sheet.fill("H18:H33", "=ROUNDUP(E18/$C$8,0)", CALCULATION)?;
    sheet.chart(
        ("J17", 346, 350),
        ChartType::Line,
        ("The swordsmen's HP by round", "#,##0"),
        &[("Swordsmen", "B18:B33", "C18:C33")],
    )?;
    Ok(sheet)
}
