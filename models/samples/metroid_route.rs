//! A route through a world whose rooms are locked by items: ABS, lookups and switches, still proved.

use crate::kit::*;

pub const ITEMS: [&str; 3] = ["Morph ball", "Varia suit", "Missiles"];
pub const LOCKED_FACTOR: i32 = 999;

/// Each room and the item that it needs. The route leads from the first to the last.
pub const ROOMS: [(&str, &str); 17] = [
    ("Library", ""),
    ("Sanctum", "Morph ball"),
    ("Plaza", "Morph ball"),
    ("Starport", ""),
    ("Furnace", "Missiles"),
    ("Reservoir", ""),
    ("Ruins", ""),
    ("Survey Room", ""),
    ("Courtyard", "Varia suit"),
    ("Lab", ""),
    ("Oculory", ""),
    ("Greenhouse", ""),
    ("Foyer", ""),
    ("Throne Room", "Varia suit"),
    ("Mausoleum", ""),
    ("Chapel", "Missiles"),
    ("Sanctuary", ""),
];

pub const CORRIDORS: [(&str, &str, i32); 23] = [
    ("Chapel", "Furnace", 7),
    ("Chapel", "Oculory", 5),
    ("Chapel", "Sanctuary", 4),
    ("Chapel", "Starport", 5),
    ("Courtyard", "Lab", 3),
    ("Courtyard", "Plaza", 7),
    ("Courtyard", "Survey Room", 4),
    ("Foyer", "Greenhouse", 6),
    ("Foyer", "Mausoleum", 27),
    ("Foyer", "Ruins", 7),
    ("Foyer", "Throne Room", 6),
    ("Furnace", "Plaza", 6),
    ("Greenhouse", "Survey Room", 5),
    ("Lab", "Oculory", 4),
    ("Lab", "Reservoir", 4),
    ("Library", "Ruins", 2),
    ("Library", "Sanctum", 5),
    ("Mausoleum", "Sanctuary", 5),
    ("Mausoleum", "Throne Room", 9),
    ("Plaza", "Sanctum", 4),
    ("Plaza", "Starport", 3),
    ("Reservoir", "Starport", 6),
    ("Ruins", "Survey Room", 3),
];

pub fn build() -> Result<Workbook> {
    let question = [
        "What is the shortest route from the Library to the Sanctuary, with the items that the player holds?",
        "Switch an item off and solve again to see how the critical path moves.",
    ];
    let mut sheet = Sheet::new("Route", "Metroid route", question, &[24, 14, 9, 11, 24, 28, 3, 15, 13, 8, 11, 4, 11])?;
    sheet.legend("L5:N5")?;

    sheet.headings("B5", &["Item", "Held"])?;
    sheet.column("B6", ITEMS, LABEL)?;
    sheet.fill("C6:C8", true, INPUT)?;
    sheet.dropdown("C6:C8", r#""TRUE,FALSE""#)?;

    sheet.headings("F5", &["The journey", ""])?;
    sheet.pair("F6", "Start", "Library", INPUT)?;
    sheet.pair("F7", "Finish", "Sanctuary", INPUT)?;
    sheet.dropdown("G6:G7", "=$I$13:$I$29")?;
    sheet.pair("F8", "Factor for a locked room", LOCKED_FACTOR, INPUT)?;
    sheet.pair("B10", "Route length (minimise)", "=SUMPRODUCT(ABS(F13:F35),E13:E35)", TARGET)?;

    sheet.headings("B12", &["From", "To", "Length", "Length\nwith locks", "Direction (-1..1, whole)", "Walk"])?;
    sheet.grid("B13", CORRIDORS.map(|(from, to, _)| [from, to]), LABEL)?;
    sheet.column("D13", CORRIDORS.map(|(.., length)| length), INPUT)?;
    let with_locks = "=D13*IF(AND(VLOOKUP(B13,$I$13:$K$29,3,FALSE),VLOOKUP(C13,$I$13:$K$29,3,FALSE)),1,$G$8)";
    sheet.fill("E13:E35", with_locks, CALCULATION.shown_as("#,##0"))?;
    sheet.fill("F13:F35", 0, DECISION.centred())?;
    sheet.fill("G13:G35", r#"=IF(F13>0,B13&" to "&C13,IF(F13<0,C13&" to "&B13,"-"))"#, CALCULATION.left())?;
    sheet.highlight("G13:G35", "=$F13<>0", CHOSEN)?;

    sheet.headings("I12", &["Room", "Needs", "Open", "Left minus\nentered", "", "Should be"])?;
    sheet.column("I13", ROOMS.map(|(room, _)| room), LABEL)?;
    sheet.column("J13", ROOMS.map(|(_, item)| item), INPUT.left())?;
    sheet.dropdown("J13:J29", "=$B$6:$B$8")?;
    sheet.fill("K13:K29", r#"=IF(J13="",TRUE,VLOOKUP(J13,$B$6:$C$8,2,FALSE)=TRUE)"#, CALCULATION.centred())?;
    let balance = "=SUMIF($B$13:$B$35,I13,$F$13:$F$35)-SUMIF($C$13:$C$35,I13,$F$13:$F$35)";
    sheet.fill("L13:L29", balance, CALCULATION)?;
    sheet.fill("M13:M29", "=", SIGN)?;
    sheet.fill("N13:N29", "=IF(I13=$G$6,1,0)-IF(I13=$G$7,1,0)", CALCULATION)?;
    sheet.highlight("L13:L29", "=L13<>N13", BROKEN)?;

    sheet.fill(
        "B37",
        "1 walks a corridor forwards and -1 backwards. The map and its lengths are invented for this sample.",
        REMARK,
    )?;
    Ok(workbook([sheet]))
}
