//! A whole-number linear model with three limits.

use crate::kit::*;

/// Name, then damage, weight, cost and critical slots.
pub const WEAPONS: [(&str, [i32; 4]); 5] = [
    ("Machine Gun", [2, 1, 5, 0]),
    ("Rockets", [8, 3, 12, 0]),
    ("MegaRockets", [15, 10, 16, 1]),
    ("Laser", [7, 4, 9, 0]),
    ("UltraLaser", [20, 16, 18, 1]),
];

pub fn build() -> Result<Workbook> {
    let question = [
        "Which loadout deals the most damage within the tank's weight, credits and critical slots?",
        "A weapon that is always chosen, or never, is one to rebalance.",
    ];
    let mut sheet = Sheet::new("SuperTank", "SuperTank", question, &[26, 10, 10, 10, 10, 10, 14, 4, 24])?;
    sheet.legend("J5")?;

    sheet.headings("B5", &["Weapon", "Damage", "Weight", "Cost", "Slots", "Count", "Damage dealt"])?;
    sheet.column("B6", WEAPONS.map(|(name, _)| name), LABEL)?;
    sheet.grid("C6", WEAPONS.map(|(_, statistics)| statistics), INPUT)?;
    sheet.column("G6", [2, 2, 1, 1, 1], DECISION)?;
    sheet.fill("H6:H10", "=C6*G6", CALCULATION)?;

    sheet.headings("B12", &["The tank", "Used", "", "Limit"])?;
    sheet.limit("B13", "Weight in tons", ("=SUMPRODUCT(D6:D10,G6:G10)", "<=", 50))?;
    sheet.limit("B14", "Cost in credits", ("=SUMPRODUCT(E6:E10,G6:G10)", "<=", 100))?;
    sheet.limit("B15", "Critical slots", ("=SUMPRODUCT(F6:F10,G6:G10)", "<=", 3))?;
    sheet.highlight("C13:C15", "=C13>E13", BROKEN)?;
    sheet.pair("B17", "Total damage (maximise)", "=SUM(H6:H10)", TARGET)?;

    sheet.chart(
        ("B19", 664, 240),
        ChartType::Column,
        ("Damage by weapon", "#,##0"),
        &[("Damage dealt", "B6:B10", "H6:H10")],
    )?;
    Ok(workbook([sheet]))
}
