//! An ordering, chosen in dropdowns, that drives a turn-by-turn economy.

use crate::kit::*;

/// Name and work to build, then what it adds to a farmer's food, a worker's output and the colony's growth.
pub const BUILDINGS: [(&str, i32, [f64; 3]); 6] = [
    ("Clinic", 24, [0.0, 0.0, 0.25]),
    ("Cloning vats", 70, [0.0, 0.0, 0.6]),
    ("Factory", 30, [0.0, 1.5, 0.0]),
    ("Hydroponics", 16, [0.6, 0.0, 0.0]),
    ("Robot mine", 85, [0.0, 2.5, 0.0]),
    ("Weather control", 110, [0.9, 0.5, 0.1]),
];
/// Growth a turn from 10%, 20% and so on of the largest population.
pub const GROWTH: [f64; 9] = [0.025, 0.03, 0.035, 0.04, 0.045, 0.04, 0.035, 0.03, 0.025];
/// In millions: at the start, when developed, and at most.
pub const POPULATIONS: [f64; 3] = [1.0, 9.0, 10.0];
pub const FOOD: f64 = 3.0;
pub const OUTPUT: f64 = 2.5;
/// The spare food for each citizen at which the colony grows at its full rate.
pub const PLENTY: f64 = 0.8;
pub const TURNS: i32 = 80;

pub fn build() -> Result<Workbook> {
    let question = [
        "In which order should a colony build, and how many of its citizens should farm, to develop soonest?",
        "Farmers make it grow and workers build. It is developed when every building stands and it is nearly full.",
    ];
    let mut plan = Sheet::new("Plan", "Colony build order", question, &[38, 23, 11, 11, 11, 11, 4, 12, 12])?;
    plan.legend("I6:J6")?;

    plan.headings(
        "B5",
        &[
            "Build queue",
            "Building (all different)",
            "Done at\ntotal work",
            "Extra\nfood",
            "Extra\noutput",
            "Extra\ngrowth",
        ],
    )?;
    plan.column("B6", ["First", "Second", "Third", "Fourth", "Fifth", "Sixth"], LABEL)?;
    plan.column("C6", BUILDINGS.map(|(name, ..)| name), DECISION.centred())?;
    plan.dropdown("C6:C11", "=$B$18:$B$23")?;
    plan.fill("D6", "=VLOOKUP(C6,$B$18:$F$23,2,FALSE)", CALCULATION)?;
    plan.fill("D7:D11", "=D6+VLOOKUP(C7,$B$18:$F$23,2,FALSE)", CALCULATION)?;
    for (index, range, number_format) in [(3, "E6:E11", "0.0"), (4, "F6:F11", "0.0"), (5, "G6:G11", "0%")] {
        plan.fill(range, format!("=VLOOKUP($C6,$B$18:$F$23,{index},FALSE)"), CALCULATION.shown_as(number_format))?;
    }

    plan.pair("B13", "Farmers in 100 citizens (35-80, step 5)", 50, DECISION)?;
    plan.pair("B14", "Developed before the turns run out", "=Turns!I85=0", RULE)?;
    plan.pair("B15", "Turns to develop (minimise)", "=SUM(Turns!I6:I85)", TARGET.shown_as("0.00"))?;
    inputs(&mut plan)?;
    Ok(workbook([plan, turns()?]))
}

fn inputs(plan: &mut Sheet) -> Result<()> {
    plan.headings("B17", &["Building", "Work to build", "Food", "Output", "Growth"])?;
    plan.column("B18", BUILDINGS.map(|(name, ..)| name), LABEL)?;
    plan.column("C18", BUILDINGS.map(|(_, work, _)| work), INPUT)?;
    plan.grid("D18", BUILDINGS.map(|(.., bonuses)| bonuses), INPUT.shown_as("0.0"))?;
    plan.restyle("F18:F23", INPUT.shown_as("0%"))?;

    plan.headings("B25", &["The colony", ""])?;
    plan.pair("B26", "Millions at the start", POPULATIONS[0], INPUT)?;
    plan.pair("B27", "Millions when developed", POPULATIONS[1], INPUT)?;
    plan.pair("B28", "Millions that the planet can hold", POPULATIONS[2], INPUT)?;
    plan.pair("B29", "Citizens that a farmer feeds", FOOD, INPUT)?;
    plan.pair("B30", "Work a turn from a million workers", OUTPUT, INPUT)?;
    plan.pair("B31", "Spare food needed for full growth", PLENTY, INPUT.shown_as("0%"))?;
    plan.fill("B33", "The buildings, the food and the work are invented for this sample.", REMARK)?;

    plan.headings("I17", &["Planet full", "Growth"])?;
    plan.column("I18", (1..=9).map(|tenths| f64::from(tenths) / 10.0), INPUT.shown_as("0%"))?;
    plan.column("J18", GROWTH, INPUT.shown_as("0.0%"))
}

fn turns() -> Result<Sheet> {
    let question = [
        "A building helps from the turn after the colony's total work reaches its mark in the queue.",
        "The last column counts the turns until the colony is developed, with only the needed part of the final one.",
    ];
    let mut sheet = Sheet::new("Turns", "The colony, turn by turn", question, &[7, 11, 11, 11, 11, 11, 11, 11, 3, 62])?;
    sheet.headings(
        "B5",
        &[
            "Turn",
            "Millions",
            "Work\nso far",
            "Spare\nfood",
            "Growth\nbonus",
            "Millions\nborn",
            "Work\ndone",
            "Still\ndeveloping",
        ],
    )?;
    sheet.column("B6", 1..=TURNS, LABEL)?;
    let bonus = |column| format!("SUMPRODUCT((Plan!$D$6:$D$11<=D6)*Plan!${column}$6:${column}$11)");
    let (hundredths, percent) = (CALCULATION.shown_as("0.00"), CALCULATION.shown_as("0%"));
    sheet.fill("C6", "=Plan!C26", hundredths)?;
    sheet.fill("C7:C85", "=MIN(Plan!$C$28,C6+G6)", hundredths)?;
    sheet.fill("D6", 0, hundredths)?;
    sheet.fill("D7:D85", "=D6+H6", hundredths)?;
    sheet.fill("E6:E85", format!("=Plan!$C$13/100*(Plan!$C$29+{})-1", bonus('E')), percent)?;
    sheet.fill("F6:F85", format!("={}", bonus('G')), percent)?;
    let born = "=C6*VLOOKUP(C6/Plan!$C$28,Plan!$I$18:$J$26,2)*(1+F6)*MIN(1,E6/Plan!$C$31)";
    sheet.fill("G6:G85", born, hundredths)?;
    sheet.fill("H6:H85", format!("=C6*(1-Plan!$C$13/100)*(Plan!$C$30+{})", bonus('F')), hundredths)?;
    sheet.fill("I6:I85", "=MIN(1,MAX(0,(Plan!$C$27-C6)/G6,(Plan!$D$11-D6)/H6))", hundredths)?;
    sheet.highlight("I6:I85", "=I6>0", CHOSEN)?;
    sheet.chart(
        ("K6", 436, 320),
        ChartType::Line,
        ("Population by turn, in millions", "#,##0"),
        &[("Millions", "B6:B85", "C6:C85")],
    )?;
    sheet.worksheet.set_freeze_panes(5, 0)?.set_portrait();
    Ok(sheet)
}
