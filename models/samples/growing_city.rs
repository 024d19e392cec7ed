//! The tax model over 29 turns: one sheet with a single level, one with a level for each turn.

use crate::kit::*;

pub fn build() -> Result<Workbook> {
    let question = [
        "Which single tax level earns the most while a city grows for 29 turns?",
        "Higher taxes make citizens unhappy, and unhappy citizens pay nothing.",
    ];
    let mut single = city("One level", "A growing city: one tax level", question, "Tax level")?;
    single.pair("B10", "Tax level for every turn (0-5, whole)", 1, DECISION)?;
    single.fill("E14:E42", "=$C$10", CALCULATION)?;

    let question = [
        "How much more can a player earn by changing the tax level every turn?",
        "If the gain is small, the game need not reward such micromanagement.",
    ];
    let mut each_turn = city("Level per turn", "A growing city: a tax level per turn", question, "Tax level (0-5)")?;
    each_turn.pair("B10", "Average tax level", "=AVERAGE(E14:E42)", CALCULATION.shown_as("0.0"))?;
    each_turn.fill("E14:E42", 1, DECISION)?;
    Ok(workbook([single, each_turn]))
}

/// Everything but row 10 and the tax levels in column E.
fn city(name: &str, title: &str, question: [&str; 2], level_heading: &str) -> Result<Sheet> {
    let mut sheet = Sheet::new(name, title, question, &[36, 10, 10, 14, 10, 12, 12, 12, 3, 62])?;
    sheet.legend("H5:I5")?;

    sheet.headings("B5", &["The city", ""])?;
    sheet.pair("B6", "Starting size", 1.5, INPUT)?;
    sheet.pair("B7", "Growth per turn", 0.08, INPUT.shown_as("0%"))?;
    sheet.pair("B8", "Tax rate per level", 0.1, INPUT.shown_as("0%"))?;
    sheet.pair("B9", "Resentment", 3.5, INPUT)?;
    sheet.pair("B11", "Total revenue (maximise)", "=SUM(I14:I42)", TARGET)?;

    sheet.headings(
        "B13",
        &[
            "Turn",
            "Size",
            "Unhappy\nanyway",
            level_heading,
            "Tax rate",
            "Unhappy\nwith tax",
            "Citizens\nwho pay",
            "Revenue",
        ],
    )?;
    sheet.column("B14", 1..=29, LABEL)?;
    sheet.fill("C14:C42", "=FLOOR($C$6*(1+$C$7)^(B14-1),1)", CALCULATION)?;
    sheet.fill("D14:D42", "=MAX(0,FLOOR(C14/2,1)-1)", CALCULATION)?;
    sheet.fill("F14:F42", "=E14*$C$8", CALCULATION.shown_as("0%"))?;
    sheet.fill("G14:G42", "=FLOOR(C14*F14^2*$C$9,1)", CALCULATION)?;
    sheet.fill("H14:H42", "=MAX(0,C14-D14-G14)", CALCULATION)?;
    sheet.fill("I14:I42", "=E14*H14", CALCULATION)?;

    let series = [("Revenue", "B14:B42", "I14:I42"), ("Size", "B14:B42", "C14:C42")];
    sheet.chart(("K13", 436, 320), ChartType::Line, ("Revenue and size by turn", "#,##0"), &series)?;
    Ok(sheet)
}
