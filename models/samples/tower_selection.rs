//! A grid of yes-or-no decisions whose domain comes from Data Validation, with two-sided constraints.

use rust_xlsxwriter::{DataValidation, DataValidationRule};

use crate::kit::*;

pub const TOWERS: i32 = 8;
/// The fewest and the most towers that may share a mechanism or an effect.
pub const USES: (i32, i32) = (1, 2);
/// Each with its weight.
pub const MECHANISMS: [(&str, i32); 5] = [("Projectile", 5), ("Beam", 4), ("Splash", 4), ("Aura", 3), ("Trap", 2)];
pub const EFFECTS: [(&str, i32); 6] =
    [("Damage", 5), ("Slow", 4), ("Poison", 3), ("Stun", 3), ("Weaken", 2), ("Knockback", 1)];
/// A row for each mechanism and a column for each effect.
pub const RATINGS: [[i32; 6]; 5] =
    [[9, 6, 7, 5, 4, 6], [8, 7, 3, 6, 9, 2], [9, 7, 8, 4, 3, 8], [4, 9, 6, 2, 8, 3], [7, 6, 5, 9, 2, 5]];

pub fn build() -> Result<Workbook> {
    let question = [
        "A tower is a delivery mechanism with an effect. Which eight make the best set for a tower defence game?",
        "A tower is worth its rating times the weights of its mechanism and its effect. The set must be varied.",
    ];
    let mut sheet =
        Sheet::new("Towers", "Tower selection", question, &[24, 11, 11, 11, 11, 11, 11, 9, 4, 13, 8, 4, 7, 4, 8])?;
    sheet.legend("K5:M5")?;
    let (mechanisms, effects) = (MECHANISMS.map(|(name, _)| name), EFFECTS.map(|(name, _)| name));

    sheet.headings("B5", &[&["Rating out of 10"], &effects[..], &["Weight"]].concat())?;
    sheet.column("B6", mechanisms.into_iter().chain(["Weight"]), LABEL)?;
    sheet.grid("C6", RATINGS, INPUT.centred())?;
    sheet.column("I6", MECHANISMS.map(|(_, weight)| weight), INPUT.centred())?;
    sheet.grid("C11", [EFFECTS.map(|(_, weight)| weight)], INPUT.centred())?;

    sheet.headings("B13", &[&["In the game: 1 or 0"], &effects[..]].concat())?;
    sheet.column("B14", mechanisms, LABEL)?;
    sheet.fill("C14:H18", 0, DECISION.centred())?;
    sheet.validate("C14:H18", &DataValidation::new().allow_whole_number(DataValidationRule::Between(0, 1)))?;
    sheet.highlight("C14:H18", "=C14=1", CHOSEN)?;

    sheet.limit("B20", "Towers chosen", ("=SUM(C14:H18)", "=", TOWERS))?;
    sheet.pair("B22", "Total value (maximise)", "=SUMPRODUCT(C14:H18*C6:H10*I6:I10*C11:H11)", TARGET)?;
    sheet.fill("B24", "The ratings, weights and limits are invented for this sample.", REMARK)?;

    sheet.headings("K13", &["Variety", "Fewest", "", "Used", "", "Most"])?;
    sheet.column("K14", mechanisms.into_iter().chain(effects), LABEL)?;
    sheet.fill("L14:L24", USES.0, INPUT.centred())?;
    sheet.fill("M14:M24", "<=", SIGN)?;
    sheet.fill("N14:N18", "=SUM(C14:H14)", CALCULATION.centred())?;
    sheet.column("N19", ('C'..='H').map(|column| format!("=SUM({column}14:{column}18)")), CALCULATION.centred())?;
    sheet.fill("O14:O24", "<=", SIGN)?;
    sheet.fill("P14:P24", USES.1, INPUT.centred())?;
    sheet.highlight("N14:N24", "=OR(N14<L14,N14>P14)", BROKEN)?;
    Ok(workbook([sheet]))
}
