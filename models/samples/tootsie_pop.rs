//! The smallest model: one decision, and a value to aim for.

use crate::kit::*;

pub fn build() -> Result<Workbook> {
    let question = [
        "How many licks does it take to reach the centre of a Tootsie Pop?",
        "Every lick removes the same mass. Find the number that leaves none.",
    ];
    let mut sheet = Sheet::new("Tootsie Pop", "Tootsie Pop", question, &[30, 12, 4, 24])?;
    sheet.legend("E5")?;

    sheet.headings("B5", &["The lollipop", ""])?;
    sheet.pair("B6", "Starting mass", 17, INPUT.shown_as("0.00"))?;
    sheet.pair("B7", "Mass removed per lick", 0.25, INPUT.shown_as("0.00"))?;

    sheet.headings("B9", &["The experiment", ""])?;
    sheet.pair("B10", "Licks (whole)", 10, DECISION)?;
    sheet.pair("B11", "Mass removed", "=C10*C7", CALCULATION.shown_as("0.00"))?;
    sheet.pair("B12", "Mass remaining (aim for 0)", "=C6-C11", TARGET.shown_as("0.00"))?;
    Ok(workbook([sheet]))
}
