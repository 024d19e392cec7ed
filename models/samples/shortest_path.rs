//! A network as an incidence matrix, with constraints that read downwards.

use crate::kit::*;

pub const ROOMS: [&str; 6] = ["A", "B", "C", "D", "E", "F"];
/// The rooms that a corridor leads from and to, and its length.
pub const CORRIDORS: [(&str, i32); 8] =
    [("AB", 2), ("AD", 7), ("BC", 1), ("BE", 5), ("CD", 2), ("CE", 4), ("DF", 3), ("EF", 3)];

pub fn build() -> Result<Workbook> {
    let question = [
        "What is the shortest way from room A to room F, along one-way corridors?",
        "A corridor leaves one room (-1) and enters another (+1). A route leaves every room on the way as often as it enters.",
    ];
    let mut sheet = Sheet::new("Path", "Shortest path", question, &[24, 14, 9, 7, 7, 7, 7, 7, 7, 4, 24])?;
    sheet.legend("L5")?;

    sheet.headings("B5", &[&["Corridor", "Taken (binary)", "Length"], &ROOMS[..]].concat())?;
    sheet.column("B6", CORRIDORS.map(|(rooms, _)| rooms), LABEL)?;
    sheet.fill("C6:C13", 0, DECISION)?;
    sheet.column("D6", CORRIDORS.map(|(_, length)| length), INPUT)?;
    sheet.fill("E6:J13", "=IF(LEFT($B6)=E$5,-1,IF(RIGHT($B6)=E$5,1,0))", CALCULATION.centred().shown_as("+0;-0;"))?;
    sheet.highlight("B6:B13", "=$C6=1", CHOSEN)?;

    sheet.merge("B15:D15", "Current: entered minus left", LABEL)?;
    sheet.fill("E15:J15", "=SUMPRODUCT($C$6:$C$13,E6:E13)", CALCULATION.centred())?;
    sheet.fill("E16:J16", "=", SIGN)?;
    sheet.merge("B17:D17", "Target: -1 at the start, 1 at the end", LABEL)?;
    sheet.grid("E17", [[-1, 0, 0, 0, 0, 1]], INPUT.centred())?;
    sheet.highlight("E15:J15", "=E15<>E17", BROKEN)?;

    sheet.pair("B19", "Route length (minimise)", "=SUMPRODUCT(C6:C13,D6:D13)", TARGET)?;
    sheet.fill("B21", "The lengths are invented for this sample.", REMARK)?;
    Ok(workbook([sheet]))
}
