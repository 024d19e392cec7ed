//! Goals that are near a value, for three kinds of player, with the live numbers kept close.

use crate::kit::*;

/// Name, live XP, minutes wanted, and weight.
pub const MILESTONES: [(&str, [i32; 3]); 8] = [
    ("First skill", [400, 5, 3]),
    ("First dungeon", [900, 15, 2]),
    ("Mount", [1500, 30, 2]),
    ("Guilds", [3500, 50, 1]),
    ("Subclass", [4000, 80, 1]),
    ("Arena", [7000, 120, 1]),
    ("Raids", [8000, 180, 1]),
    ("Level cap", [16000, 260, 2]),
];
/// XP per minute of a regular player, on the way to each.
pub const RATES: [i32; 8] = [60, 80, 100, 120, 140, 160, 180, 200];
/// Pace, and minutes lost on each stage.
pub const PLAYERS: [(f64, f64); 3] = [(0.8, 1.0), (1.0, 0.5), (1.25, 0.0)];

pub fn build() -> Result<Workbook> {
    let question = [
        "How much XP should each milestone take, so that novices, regulars and experts all reach it near its time?",
        "One set of numbers serves all three. Among equally good ones, the closest to the live game wins.",
    ];
    let mut sheet = Sheet::new("Pacing", "Milestone pacing", question, &[30, 11, 20, 10, 10, 22, 4, 24])?;
    sheet.legend("I5")?;

    sheet.headings("B5", &["The player", ""])?;
    sheet.pair("B6", "Pace", 1, INPUT)?;
    sheet.fill("D6", format!("for each {}", PLAYERS.map(|(pace, _)| pace.to_string()).join(", ")), REMARK)?;
    sheet.pair("B7", "Minutes lost on each stage", 0.5, INPUT)?;
    sheet.fill("D7", format!("for each {}", PLAYERS.map(|(_, lost)| lost.to_string()).join(", ")), REMARK)?;

    let headings = [
        "Milestone",
        "XP per\nminute",
        "XP\n(±40%, keep close,\nfractional)",
        "Wanted",
        "Weight",
        "Minutes (near Wanted,\nweight Weight)",
    ];
    sheet.headings("B9", &headings)?;
    sheet.column("B10", MILESTONES.map(|(name, _)| name), LABEL)?;
    sheet.column("C10", RATES, INPUT)?;
    sheet.column("D10", MILESTONES.map(|(_, [xp, ..])| xp), DECISION.shown_as("#,##0"))?;
    sheet.grid("E10", MILESTONES.map(|(_, [_, wanted, weight])| [wanted, weight]), INPUT)?;
    sheet.fill("G10", "=D10/(C10*$C$6)+$C$7", TARGET.shown_as("0.0"))?;
    sheet.fill("G11:G17", "=G10+D11/(C11*$C$6)+$C$7", TARGET.shown_as("0.0"))?;

    sheet.limit("B19", "Minutes to the level cap", ("=G17", "<=", 300))?;
    sheet.highlight("C19", "=C19>E19", BROKEN)?;
    sheet.fill(
        "B21",
        "The limit holds for every player, and the goal is judged by the one who is served worst.",
        REMARK,
    )?;
    Ok(workbook([sheet]))
}
