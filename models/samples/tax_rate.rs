//! One whole decision behind FLOOR and MAX.

use crate::kit::*;

pub fn build() -> Result<Workbook> {
    let question = [
        "Which tax level brings a city the most revenue?",
        "Higher taxes make citizens unhappy, and unhappy citizens pay nothing.",
    ];
    let mut sheet = Sheet::new("Tax", "City tax", question, &[30, 12, 4, 24])?;
    sheet.legend("E5")?;

    sheet.headings("B5", &["The city", ""])?;
    sheet.pair("B6", "Population", 12, INPUT)?;
    sheet.pair("B7", "Unhappy anyway", 3, INPUT)?;
    sheet.pair("B8", "Tax rate per level", 0.1, INPUT.shown_as("0%"))?;
    sheet.pair("B9", "Resentment", 3.5, INPUT)?;

    sheet.headings("B11", &["The treasury", ""])?;
    sheet.pair("B12", "Tax level (0-5)", 1, DECISION)?;
    sheet.pair("B13", "Tax rate", "=C12*C8", CALCULATION.shown_as("0%"))?;
    sheet.pair("B14", "Made unhappy by tax", "=FLOOR(C6*C13^2*C9,1)", CALCULATION)?;
    sheet.pair("B15", "Citizens who pay", "=MAX(0,C6-C7-C14)", CALCULATION)?;
    sheet.pair("B16", "Revenue (maximise)", "=C12*C15", TARGET)?;
    Ok(workbook([sheet]))
}
