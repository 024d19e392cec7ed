//! Whole and continuous decisions together: one sheet on expected upgrades, one that draws them with RANDBETWEEN.

use crate::kit::*;

pub const WAVES: i32 = 10;
pub const SHORTEST_WAVE: i32 = 30;
pub const LONGEST_WAVE: i32 = 45;
pub const FIRE_INTERVAL: f64 = 0.3;
pub const CHUNK: i32 = 8;
pub const APPROACH: f64 = 7.5;
pub const SHORTEST_APPROACH: i32 = 5;
pub const FIRST_ACCURACY: f64 = 0.25;
pub const ACCURACY_RISE: f64 = 0.005;
pub const HIGHEST_ACCURACY: f64 = 0.33;
/// How often the bullet of an extra shot, and of piercing, finds an enemy.
pub const HIT_CHANCES: [f64; 2] = [0.6, 0.4];

/// The first draft of the decisions.
pub const SIZES: [(&str, f64); 7] = [
    ("Player: fire rate (10%-40%)", 0.2),
    ("Player: extra shot (10%-40%)", 0.2),
    ("Player: piercing (10%-40%)", 0.2),
    ("Enemies: speed (5%-25%)", 0.08),
    ("Enemies: swarm (5%-25%)", 0.08),
    ("Enemies: toughness (5%-25%)", 0.08),
    ("Spawn rate growth in every wave (0%-15%)", 0.03),
];
pub const CHUNKS: [i32; 9] = [4, 4, 4, 4, 4, 4, 5, 5, 5];

const PERCENT: &str = "0.0%";
const POINTS: &str = "0.000";
/// The root mean square of the gap between demanded and planned accuracy.
const MISS: &str = "=100*SQRT(SUMXMY2(M35:M44,N35:N44)/ROWS(M35:M44))";

pub fn build() -> Result<Workbook> {
    Ok(workbook([expected()?, random()?]))
}

fn expected() -> Result<Sheet> {
    let question = [
        "How should a shooter's waves and upgrades grow, so that the accuracy they demand follows a gentle curve?",
        "Here every draw counts as a third of each upgrade, and upgrades of unequal strength are penalised.",
    ];
    let mut sheet = waves("Expected", "Wave balance: the average run", question)?;
    sheet.fill("D35:I44", "=INT(($B35-1)/2)/3", CALCULATION.shown_as("0.00"))?;

    sheet.fill("D16", "Strength", HEADING)?;
    let strengths = ["=C17", "=C18*C13", "=C19*C14", "=(C8-C8/(1+C20))/K35", "=C21", "=C22"];
    sheet.column("D17", strengths, CALCULATION.shown_as(PERCENT))?;

    let unevenness = "=100*C9*(STDEVP(D17:D19)+STDEVP(D20:D22))";
    sheet.pair("B30", "Unevenness of the upgrades, in points", unevenness, CALCULATION.shown_as(POINTS))?;
    sheet.pair("B31", "Miss from the curve, in points", MISS, CALCULATION.shown_as(POINTS))?;
    sheet.pair("B32", "Unevenness plus miss (minimise)", "=C30+C31", TARGET.shown_as(POINTS))?;
    Ok(sheet)
}

fn random() -> Result<Sheet> {
    let question = [
        "Does the curve still hold when the upgrades are drawn at random? Press F9 to play another run.",
        "The target is judged by its mean over many runs, and the green rule must hold in 95% of them.",
    ];
    let mut sheet = waves("Random", "Wave balance: random runs", question)?;
    sheet.headings("L26", &["After wave", "Player picks", "Enemy draws"])?;
    sheet.column("L27", (2..WAVES).step_by(2), LABEL)?;
    sheet.fill("M27:N30", "=RANDBETWEEN(1,3)", CALCULATION)?;
    for (columns, draws) in [(["D", "E", "F"], "$M$27:$M$30"), (["G", "H", "I"], "$N$27:$N$30")] {
        for (upgrade, column) in (1..).zip(columns) {
            let taken = format!("=SUMPRODUCT(($L$27:$L$30<$B35)*({draws}={upgrade}))");
            sheet.fill(&format!("{column}35:{column}44"), taken, CALCULATION)?;
        }
    }
    sheet.pair("B31", "Miss from the curve, in points (minimise)", MISS, TARGET.shown_as(POINTS))?;
    Ok(sheet)
}

/// Everything but the target and the upgrades taken, which go in `D35:I44`.
fn waves(name: &str, title: &str, question: [&str; 2]) -> Result<Sheet> {
    let mut sheet = Sheet::new(name, title, question, &[42, 19, 10, 10, 10, 10, 10, 10, 10, 10, 11, 12, 13])?;
    sheet.legend("M5:N5")?;
    inputs(&mut sheet)?;
    upgrade_sizes(&mut sheet)?;

    sheet.headings("B25", &["Limits", "Actual", "", "Limit"])?;
    sheet.limit("B26", "Seconds in the shortest wave", ("=MIN(K35:K44)", ">=", SHORTEST_WAVE))?;
    sheet.limit("B27", "Seconds in the longest wave", ("=MAX(K35:K44)", "<=", LONGEST_WAVE))?;
    sheet.limit(
        "B28",
        "Seconds to arrive if every draw is speed",
        ("=C8/(1+C20)^INT((B44-1)/2)", ">=", SHORTEST_APPROACH),
    )?;
    sheet.restyle("C26:C28", CALCULATION.shown_as("0.0"))?;
    sheet.pair("B29", "No wave demands too much accuracy", "=MAX(M35:M44)<=C11", RULE)?;

    wave_table(&mut sheet)?;
    let series = [("Demanded", "B35:B44", "M35:M44"), ("Planned", "B35:B44", "N35:N44")];
    sheet.chart(("F5", 510, 380), ChartType::Line, ("Accuracy by wave", "0%"), &series)?;
    sheet.fill(
        "B46",
        "The ranges, the approach time, the hit chances and the number of waves are invented for this sample.",
        REMARK,
    )?;
    Ok(sheet)
}

fn inputs(sheet: &mut Sheet) -> Result<()> {
    sheet.headings("B5", &["The game", ""])?;
    sheet.pair("B6", "Seconds between shots", FIRE_INTERVAL, INPUT)?;
    sheet.pair("B7", "Enemies in a chunk", CHUNK, INPUT)?;
    sheet.pair("B8", "Seconds an enemy takes to arrive", APPROACH, INPUT)?;
    sheet.pair("B9", "Accuracy planned for the first wave", FIRST_ACCURACY, INPUT.shown_as(PERCENT))?;
    sheet.pair("B10", "Rise with each wave", ACCURACY_RISE, INPUT.shown_as(PERCENT))?;
    sheet.pair("B11", "Accuracy never to pass", HIGHEST_ACCURACY, INPUT.shown_as(PERCENT))?;
    sheet.pair("B12", "Seconds between spawns in the first wave", "=E26/((E26+C8)/C6*C9)", CALCULATION)?;
    sheet.pair("B13", "Chance that an extra shot hits", HIT_CHANCES[0], INPUT.shown_as(PERCENT))?;
    sheet.pair("B14", "Chance that a piercing shot hits again", HIT_CHANCES[1], INPUT.shown_as(PERCENT))
}

fn upgrade_sizes(sheet: &mut Sheet) -> Result<()> {
    sheet.headings("B16", &["Upgrades, drawn after every other wave", "Size"])?;
    sheet.column("B17", SIZES.map(|(label, _)| label), LABEL)?;
    sheet.column("C17", SIZES.map(|(_, size)| size), DECISION.shown_as(PERCENT))
}

fn wave_table(sheet: &mut Sheet) -> Result<()> {
    sheet.headings("B34", &["Wave", "Chunks (3-8, whole)"])?;
    let taken = ["Fire rate", "Extra shot", "Piercing", "Speed", "Swarm", "Tough"].map(|name| format!("{name}\ntaken"));
    sheet.grid("D34", [taken], HEADING)?;
    sheet.grid(
        "J34",
        [["Enemies", "Seconds", "Bullets\nfired", "Accuracy\ndemanded", "Accuracy\nplanned"]],
        HEADING,
    )?;
    sheet.worksheet.set_row_height(33, 32)?;
    sheet.column("B35", 1..=WAVES, LABEL)?;
    sheet.fill("C35", "=ROUND(E26/C6*C9/C7,0)", CALCULATION)?;
    sheet.column("C36", CHUNKS, DECISION)?;
    let tenths = CALCULATION.shown_as("0.0");
    sheet.fill("J35:J44", "=C35*$C$7*(1+$C$21)^H35", tenths)?;
    // A swarm spawns as much faster as it is larger, so it leaves the length of a wave alone.
    sheet.fill("K35:K44", "=C35*$C$7*$C$12/(1+$C$23)^(B35-1)+$C$8/(1+$C$20)^G35", tenths)?;
    sheet.fill("L35:L44", "=K35/$C$6*(1+$C$17)^D35*(1+$C$18*$C$13*E35+$C$19*$C$14*F35)", tenths)?;
    sheet.fill("M35:M44", "=J35*(1+$C$22*I35)/L35", CALCULATION.shown_as(PERCENT))?;
    sheet.fill("N35:N44", "=MIN($C$11,$C$9+$C$10*(B35-1))", CALCULATION.shown_as(PERCENT))
}
