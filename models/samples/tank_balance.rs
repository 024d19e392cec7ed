//! A SuperTank with one weapon that everybody takes and one that nobody does, and the patch that mends both.

use super::supertank;
use crate::kit::*;

/// Name, then damage, weight, cost and critical slots.
pub const NEW_WEAPONS: [(&str, [i32; 4]); 2] = [("Railgun", [17, 7, 14, 0]), ("Flamer", [6, 5, 15, 0])];

pub fn build() -> Result<Workbook> {
    let question = [
        "Since the expansion, everybody takes the Railgun and nobody the Flamer. Which costs would make every weapon a real choice?",
        "Taking or skipping any weapon should lose the best player no more than 3% of their damage.",
    ];
    let mut sheet = Sheet::new("SuperTank", "Balancing the SuperTank", question, &[36, 10, 10, 18, 10, 10, 14, 4, 24])?;
    sheet.legend("J5")?;

    sheet.headings("B5", &["Weapon", "Damage", "Weight", "Cost", "Slots", "Count", "Damage dealt"])?;
    sheet.column("B6", supertank::WEAPONS.map(|(name, _)| name), LABEL)?;
    sheet.grid("C6", supertank::WEAPONS.map(|(_, statistics)| statistics), INPUT)?;
    sheet.column("G6", [0; 5], DECISION)?;
    sheet.fill("H6:H10", "=C6*G6", CALCULATION)?;

    let cost = "Cost\n(tune 5-25, whole)";
    sheet.headings("B11", &["New weapon", "Damage", "Weight", cost, "Slots", "Count", "Damage dealt"])?;
    sheet.column("B12", NEW_WEAPONS.map(|(name, _)| name), LABEL)?;
    sheet.grid("C12", NEW_WEAPONS.map(|(_, statistics)| statistics), INPUT)?;
    sheet.column("G12", [0; 2], DECISION)?;
    sheet.fill("H12:H13", "=C12*G12", CALCULATION)?;

    sheet.headings("B15", &["The tank", "Used", "", "Limit"])?;
    sheet.limit("B16", "Weight in tons", ("=SUMPRODUCT(D6:D13,G6:G13)", "<=", 50))?;
    sheet.limit("B17", "Cost in credits", ("=SUMPRODUCT(E6:E13,G6:G13)", "<=", 100))?;
    sheet.limit("B18", "Critical slots", ("=SUMPRODUCT(F6:F13,G6:G13)", "<=", 3))?;
    sheet.highlight("C16:C18", "=C16>E16", BROKEN)?;
    sheet.pair("B20", "Total damage (maximise, balance 3%)", "=SUM(H6:H13)", TARGET)?;
    Ok(workbook([sheet]))
}
