//! Continuous coordinates behind SQRT and MIN, with many local optima.

use crate::kit::*;

pub const STATIONS: [(&str, [i32; 2]); 9] = [
    ("Anvil", [8, 14]),
    ("Beacon", [22, 6]),
    ("Cinder", [15, 31]),
    ("Drift", [84, 12]),
    ("Ember", [93, 30]),
    ("Forge", [72, 24]),
    ("Gale", [38, 90]),
    ("Haven", [58, 82]),
    ("Ion", [44, 66]),
];
/// Two stations by their place in `STATIONS`, and the ships that fly between them in a day.
pub const ROUTES: [(usize, usize, i32); 12] = [
    (0, 3, 12),
    (0, 7, 8),
    (1, 4, 9),
    (1, 6, 7),
    (1, 2, 15),
    (2, 5, 11),
    (2, 8, 6),
    (3, 6, 10),
    (3, 4, 14),
    (4, 7, 7),
    (5, 8, 9),
    (5, 7, 5),
];
pub const FIRST_DRAFT: [[i32; 2]; 3] = [[30, 50], [50, 40], [70, 60]];

pub fn build() -> Result<Workbook> {
    let question = [
        "Where should three linked wormholes go, so that the ships between nine stations fly the least?",
        "A ship flies direct, or to its nearest wormhole and on from the one nearest its goal, whichever is shorter.",
    ];
    let mut sheet = Sheet::new("Wormholes", "Wormhole placement", question, &[32, 11, 11, 11, 13, 11, 11, 3, 24, 34])?;
    sheet.legend("J5")?;
    let tenths = CALCULATION.shown_as("0.0");

    sheet.headings("B5", &["Wormhole", "X (0-100,\nfractional)", "Y (0-100,\nfractional)"])?;
    sheet.column("B6", ["Alpha", "Beta", "Gamma"], LABEL)?;
    sheet.grid("C6", FIRST_DRAFT, DECISION.shown_as("0.0"))?;
    sheet.pair("B10", "Distance flown a day (minimise)", "=SUMPRODUCT(D24:D35,G24:G35)", TARGET.shown_as("#,##0.0"))?;

    sheet.headings("B12", &["Station", "X", "Y", "To Alpha", "To Beta", "To Gamma", "To nearest"])?;
    sheet.column("B13", STATIONS.map(|(name, _)| name), LABEL)?;
    sheet.grid("C13", STATIONS.map(|(_, place)| place), INPUT)?;
    for (row, range) in (6..).zip(["E13:E21", "F13:F21", "G13:G21"]) {
        sheet.fill(range, format!("=SQRT(($C13-$C${row})^2+($D13-$D${row})^2)"), tenths)?;
    }
    sheet.fill("H13:H21", "=MIN(E13:G13)", tenths)?;

    sheet.headings("B23", &["From", "To", "Ships a day", "Direct", "By wormhole", "Flown"])?;
    sheet.grid("B24", ROUTES.map(|(from, to, _)| [STATIONS[from].0, STATIONS[to].0]), LABEL)?;
    sheet.column("D24", ROUTES.map(|(.., ships)| ships), INPUT)?;
    let both_ends =
        |column, sign| format!("VLOOKUP(B24,$B$13:$H$21,{column},FALSE){sign}VLOOKUP(C24,$B$13:$H$21,{column},FALSE)");
    sheet.fill("E24:E35", format!("=SQRT(({})^2+({})^2)", both_ends(2, '-'), both_ends(3, '-')), tenths)?;
    sheet.fill("F24:F35", format!("={}", both_ends(7, '+')), tenths)?;
    sheet.fill("G24:G35", "=MIN(E24:F24)", tenths)?;
    sheet.highlight("F24:F35", "=F24<E24", CHOSEN)?;
    sheet.fill("B37", "The stations and their traffic are invented for this sample.", REMARK)?;

    let series = [("Wormholes", "C6:C8", "D6:D8"), ("Stations", "C13:C21", "D13:D21")];
    sheet.chart(("J12", 414, 480), ChartType::Scatter, ("The sector", "#,##0"), &series)?;
    Ok(workbook([sheet]))
}
