//! A puzzle on a grid, drawn by conditional formatting.

use crate::kit::*;

/// A number of doors, and how many rooms must have it.
pub const TILES: [(i32, i32); 4] = [(0, 0), (2, 9), (3, 4), (4, 1)];

pub fn build() -> Result<Workbook> {
    let question = [
        "Can a dungeon use exactly the room tiles that the artists have made? Neighbouring rooms share a door.",
        "There is no target: any layout that fits will do. Run it with --alternatives 5 to get more dungeons.",
    ];
    let widths = [[4; 16].as_slice(), &[22, 8, 4, 8]].concat();
    let mut sheet = Sheet::new("Dungeon", "Dungeon layout", question, &widths)?;
    sheet.legend("B13:H13")?;

    sheet.merge("B5:H5", "Rooms (binary)", HEADING)?;
    sheet.fill("B7:H11", 0, DECISION.centred())?;
    sheet.fill("B9", 1, INPUT.centred())?;
    sheet.fill("H9", 1, INPUT.centred())?;
    sheet.highlight("B7:H11", "=B7=1", CHOSEN)?;

    sheet.merge("J5:P5", "Doors", HEADING)?;
    sheet.fill("J7:P11", "=B7*(B6+B8+A7+C7)", CALCULATION.centred().shown_as("0;;"))?;
    sheet.highlight("J7:P11", "=B7=1", CHOSEN)?;
    sheet.worksheet.set_row_height_pixels(5, 6)?;
    for row in 6..11 {
        sheet.worksheet.set_row_height_pixels(row, 33)?;
    }

    sheet.headings("R5", &["Tiles", "Used", "", "Made"])?;
    sheet.limit("R7", "Rooms with no door", (r#"=SUM(B7:H11)-COUNTIF(J7:P11,">0")"#, "=", TILES[0].1))?;
    for (row, &(doors, rooms)) in (8..).zip(&TILES[1..]) {
        let used = format!("=COUNTIF($J$7:$P$11,{doors})");
        sheet.limit(&format!("R{row}"), &format!("Rooms with {doors} doors"), (&used, "=", rooms))?;
    }
    sheet.highlight("S7:S10", "=S7<>U7", BROKEN)?;
    let remarks = [
        "The entry and the exit are fixed, halfway down each side.",
        "Any number of dead ends, with one door, is allowed.",
        "Only tiles are counted: nothing here makes all the rooms join up.",
    ];
    sheet.column("J13", remarks, REMARK)?;
    Ok(workbook([sheet]))
}
