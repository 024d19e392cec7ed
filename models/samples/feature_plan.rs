//! Yes-or-no decisions under three budgets, with rules between them and a second measure to trade off.

use crate::kit::*;

/// Name, then player value, weeks of programming, art and design, and risk.
pub const FEATURES: [(&str, [i32; 5]); 20] = [
    ("Netcode", [2, 12, 0, 1, 3]),
    ("Online co-op", [34, 7, 2, 4, 2]),
    ("Ranked arena", [23, 8, 3, 6, 3]),
    ("Split screen", [13, 6, 1, 1, 1]),
    ("Crafting", [14, 4, 4, 5, 1]),
    ("Player housing", [19, 5, 10, 3, 1]),
    ("Fishing", [8, 2, 3, 2, 0]),
    ("Mounts", [15, 5, 7, 2, 1]),
    ("Mounted combat", [12, 6, 5, 3, 2]),
    ("Procedural dungeons", [26, 10, 4, 5, 3]),
    ("Authored dungeons", [21, 2, 9, 9, 0]),
    ("Boss rush", [9, 1, 1, 3, 0]),
    ("New game plus", [11, 2, 0, 4, 0]),
    ("Photo mode", [6, 3, 1, 0, 0]),
    ("Weather", [10, 4, 5, 1, 1]),
    ("Companions", [22, 8, 6, 6, 2]),
    ("Romance", [13, 1, 4, 6, 1]),
    ("Level editor", [16, 11, 2, 2, 2]),
    ("Mod support", [18, 5, 0, 1, 2]),
    ("Accessibility options", [12, 3, 1, 2, 0]),
];
/// Weeks of programming, art and design.
pub const BUDGETS: [i32; 3] = [52, 34, 32];
/// Pairs of places in `FEATURES`: the first needs the second.
pub const NEEDS: [(usize, usize); 6] = [(1, 0), (2, 0), (5, 4), (8, 7), (16, 15), (18, 17)];
pub const EXCLUSIONS: [(usize, usize); 3] = [(9, 10), (1, 3), (2, 18)];

pub fn build() -> Result<Workbook> {
    let question = [
        "Which features give players the most, within the team's weeks of programming, art and design?",
        "Run it with --tradeoff K11 to see how much value each step of risk buys.",
    ];
    let mut sheet = Sheet::new("Features", "Feature plan", question, &[23, 14, 8, 13, 8, 8, 7, 3, 48, 8, 4, 9])?;
    sheet.legend("J24")?;

    sheet.headings(
        "B5",
        &["Feature", "Build (yes/no)", "Player\nvalue", "Programming\nweeks", "Art\nweeks", "Design\nweeks", "Risk"],
    )?;
    sheet.column("B6", FEATURES.map(|(name, _)| name), LABEL)?;
    sheet.fill("C6:C25", "No", DECISION.centred())?;
    sheet.dropdown("C6:C25", r#""Yes,No""#)?;
    sheet.grid("D6", FEATURES.map(|(_, figures)| figures), INPUT)?;
    sheet.highlight("B6:B25", r#"=$C6="Yes""#, CHOSEN)?;
    sheet.fill("B27", "The features and their figures are invented for this sample.", REMARK)?;

    let total = |column| format!(r#"=SUMIF($C$6:$C$25,"Yes",{column}6:{column}25)"#);
    sheet.headings("J5", &["The team", "Used", "", "Available"])?;
    sheet.limit("J6", "Programming weeks", (&total('E'), "<=", BUDGETS[0]))?;
    sheet.limit("J7", "Art weeks", (&total('F'), "<=", BUDGETS[1]))?;
    sheet.limit("J8", "Design weeks", (&total('G'), "<=", BUDGETS[2]))?;
    sheet.pair("J10", "Total player value (maximise)", total('D'), TARGET)?;
    sheet.pair("J11", "Total risk (minimise in a trade-off)", total('H'), CALCULATION)?;

    sheet.headings("J13", &["Dependencies", "Met"])?;
    let needs = NEEDS.map(|pair| (pair, "needs", "Yes"));
    let exclusions = EXCLUSIONS.map(|pair| (pair, "excludes", "No"));
    for (row, ((feature, other), verb, wanted)) in (14..).zip(needs.into_iter().chain(exclusions)) {
        let label = format!("{} {verb} {}", FEATURES[feature].0, FEATURES[other].0.to_lowercase());
        let rule = format!(r#"=IF(C{}="Yes",C{}="{wanted}",TRUE)"#, 6 + feature, 6 + other);
        sheet.pair(&format!("J{row}"), &label, rule, RULE)?;
    }
    sheet.highlight("K14:K22", "=NOT(K14)", BROKEN)?;
    Ok(workbook([sheet]))
}
