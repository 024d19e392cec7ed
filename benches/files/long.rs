//! Workbooks whose preparation could take the square of their size: long lists that are searched from every row.

use anyhow::Result;
use rust_xlsxwriter::{DataValidation, Formula, Workbook, Worksheet};

use crate::books::fill;

const YELLOW: &str = "#FFFF00";
const ORANGE: &str = "#FF9933";

/// False if there is no workbook of this kind here.
pub fn write(workbook: &mut Workbook, kind: &str, size: u32) -> Result<bool> {
    let sheets = match kind {
        "dropdowns" => catalogue(size, 10, true)?,
        "keys" => catalogue(size, 50, false)?,
        "one-sort" => vec![standings(size)?],
        "counts" => beside_a_log(size, |row| format!("=COUNTIF($A$1:$A${size},A{row})"))?,
        "running-counts" => beside_a_log(size, |row| format!("=COUNTIF($A$1:A{row},A{row})"))?,
        "matches" => beside_a_log(size, |row| format!("=MATCH(A{row},A:A,0)"))?,
        "dice" => vec![fight(size)?],
        "gold-grid" => vec![gold_grid(size)?],
        _ => return Ok(false),
    };
    sheets.into_iter().for_each(|sheet| workbook.push_worksheet(sheet));
    Ok(true)
}

/// From 1 to 1,000, in no order.
fn scattered(seed: u32) -> u32 {
    seed.wrapping_mul(seed).wrapping_mul(2_654_435_761) / 65_536 % 1000 + 1
}

fn decision(sheet: &mut Worksheet, row: u32, label: &str) -> Result<()> {
    sheet.write(row, 0, label)?.write_with_format(row, 1, 1, &fill(YELLOW))?;
    Ok(())
}

fn target(sheet: &mut Worksheet, row: u32, label: &str, formula: &str) -> Result<()> {
    sheet.write(row, 0, label)?.write_formula_with_format(row, 1, formula, &fill(ORANGE))?;
    Ok(())
}

fn limit(sheet: &mut Worksheet, (row, column): (u32, u16), formula: &str, most: u32) -> Result<()> {
    sheet.write_formula(row, column, formula)?.write(row, column + 1, "<=")?.write(row, column + 2, most)?;
    Ok(())
}

/// Slots that each take an item of a long table: by name with no repeats, or by number.
fn catalogue(items: u32, slots: u32, by_name: bool) -> Result<Vec<Worksheet>> {
    let (mut gear, mut table) = (Worksheet::new(), Worksheet::new());
    table.set_name("Items")?;
    for item in 0..items {
        if by_name {
            table.write(item, 0, format!("Item {item}"))?
        } else {
            table.write(item, 0, item + 1)?
        };
        table.write_row(item, 1, [scattered(2 * item), scattered(2 * item + 1)])?;
    }
    for slot in 0..slots {
        let row = slot + 1;
        if by_name {
            gear.write(slot, 0, "Slot")?.write_with_format(slot, 1, format!("Item {slot}"), &fill(YELLOW))?;
            limit(&mut gear, (slot, 4), &format!("=COUNTIF($B$1:$B${slots},B{row})"), 1)?;
        } else {
            decision(&mut gear, slot, &format!("Slot (1-{items}, whole)"))?;
        }
        for column in [2, 3] {
            gear.write_formula(
                slot,
                column,
                format!("=VLOOKUP(B{row},Items!$A$1:$C${items},{column},FALSE)").as_str(),
            )?;
        }
    }
    if by_name {
        let names = DataValidation::new().allow_list_formula(Formula::new(format!("=Items!$A$1:$A${items}")));
        gear.add_data_validation(0, 1, slots - 1, 1, &names)?;
    }
    limit(&mut gear, (slots + 1, 1), &format!("=SUM(D1:D{slots})"), 100 * slots)?;
    target(&mut gear, slots + 2, "Power (maximise)", &format!("=SUM(C1:C{slots})"))?;
    Ok(vec![gear, table])
}

/// Each row takes one place of the same SORT.
fn standings(players: u32) -> Result<Worksheet> {
    let mut sheet = Worksheet::new();
    for player in 0..players {
        let row = player + 1;
        decision(&mut sheet, player, "Buff (0-10, whole)")?;
        sheet.write_formula(player, 2, format!("=B{row}*3+{}", scattered(player)).as_str())?;
        sheet.write_formula(player, 3, format!("=INDEX(_xlfn._xlws.SORT($C$1:$C${players}),{row})").as_str())?;
        sheet.write(player, 4, row)?;
    }
    target(&mut sheet, players + 1, "Miss (minimise)", &format!("=SUMXMY2(D1:D{players},E1:E{players})"))?;
    Ok(sheet)
}

/// A tiny model, and a sheet of names with a formula beside each.
fn beside_a_log(rows: u32, formula: impl Fn(u32) -> String) -> Result<Vec<Worksheet>> {
    let (mut model, mut log) = (Worksheet::new(), Worksheet::new());
    decision(&mut model, 0, "Count (0-9)")?;
    target(&mut model, 1, "Maximise", "=2*B1")?;
    for row in 0..rows {
        let player = u64::from(row).pow(2) % u64::from(rows / 3 - 1);
        log.write(row, 0, format!("Player {player}"))?.write_formula(row, 1, formula(row + 1).as_str())?;
    }
    Ok(vec![model, log])
}

/// Five stats, and three dice in each round.
fn fight(rounds: u32) -> Result<Worksheet> {
    let mut sheet = Worksheet::new();
    (0..5).try_for_each(|stat| decision(&mut sheet, stat, "Stat (0-20, whole)"))?;
    limit(&mut sheet, (6, 1), "=SUM(B1:B5)", 40)?;
    target(&mut sheet, 7, "Damage (maximise)", &format!("=SUM(H1:H{rounds})"))?;
    for round in 0..rounds {
        sheet.write_formula(round, 6, "=IF(RAND()<$B$1/25,RANDBETWEEN(1,6)+$B$2,0)")?;
        sheet.write_formula(round, 7, format!("=G{}*IF(RAND()<$B$3/40,2+$B$4/10,1)+$B$5/5", round + 1).as_str())?;
    }
    Ok(sheet)
}

/// A table that is gold for looks, in which every formula reads every empty cell. It holds no model.
fn gold_grid(rows: u32) -> Result<Worksheet> {
    let (mut sheet, gold) = (Worksheet::new(), fill("#FFC000"));
    for row in 0..rows {
        let formula = format!("=INDEX($C$1:$AB${rows},MATCH(A{},$A$1:$A${rows},0),3)", row + 1);
        sheet.write(row, 0, format!("Skill {row}"))?.write_formula_with_format(row, 1, formula.as_str(), &gold)?;
        (2..28).try_for_each(|column| sheet.write_blank(row, column, &gold).map(drop))?;
    }
    Ok(sheet)
}
