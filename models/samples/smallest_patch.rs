//! No target: the fewest and smallest changes that make new rules hold.

use crate::kit::*;

/// Name, then live damage and rounds per minute.
pub const GUNS: [(&str, [i32; 2]); 5] = [
    ("Wasp", [18, 900]),
    ("Hornet", [24, 870]),
    ("Carbine", [30, 600]),
    ("Marksman", [48, 300]),
    ("Hammer", [75, 110]),
];

pub fn build() -> Result<Workbook> {
    let question = [
        "The new rules put every gun's time to kill in one band. What is the smallest patch that makes them hold?",
        "There is no orange cell. Each changed number is a line in the patch notes, so the fewest changes win.",
    ];
    let mut sheet = Sheet::new("Guns", "The smallest patch", question, &[26, 23, 23, 11, 12, 12, 10, 4, 24])?;
    sheet.legend("J5")?;

    sheet.headings("B5", &["The new rules", ""])?;
    sheet.pair("B6", "Player health", 150, INPUT)?;
    sheet.pair("B7", "Fastest kill in ms", 450, INPUT)?;
    sheet.pair("B8", "Slowest kill in ms", 550, INPUT)?;
    sheet.pair("B9", "Most damage per second", 330, INPUT)?;

    let [damage, rate] = ["Damage (±15%, whole,\nfewest changes)", "RPM (±20%, step 10,\nfewest changes)"];
    sheet.headings(
        "B12",
        &["Gun", damage, rate, "Shots\nto kill", "Time to\nkill in ms", "Damage\nper second", "Within\nthe rules"],
    )?;
    sheet.column("B13", GUNS.map(|(name, _)| name), LABEL)?;
    sheet.grid("C13", GUNS.map(|(_, numbers)| numbers), DECISION)?;
    sheet.fill("E13:E17", "=ROUNDUP($C$6/C13,0)", CALCULATION)?;
    sheet.fill("F13:F17", "=(E13-1)*60000/D13", CALCULATION.shown_as("0"))?;
    sheet.fill("G13:G17", "=C13*D13/60", CALCULATION.shown_as("0"))?;
    sheet.fill("H13:H17", "=AND(F13>=$C$7,F13<=$C$8,G13<=$C$9)", RULE)?;
    sheet.highlight("H13:H17", "=NOT(H13)", BROKEN)?;
    Ok(workbook([sheet]))
}
