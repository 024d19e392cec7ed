//! Games to balance.

use anyhow::Result;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rust_xlsxwriter::Worksheet;

use crate::books::fill;

/// A shop from which the player buys a quarter of the items. Each item's power is tuned, and is up to 20% out of line.
pub fn shop(sheet: &mut Worksheet, items: u32) -> Result<()> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    sheet.write_row(0, 0, ["Item", "Power (tune ±40%, whole)", "Gold", "Upkeep", "Buy (binary)"])?;
    for row in 1..=items {
        let (gold, upkeep) = (50.0 * f64::from(random.random_range(10..62)), f64::from(random.random_range(1..8)));
        let power = ((0.03 * gold + 3.0 * upkeep) * random.random_range(0.8..1.2)).round();
        sheet.write(row, 0, format!("Item {row}"))?;
        sheet.write_row_with_format(row, 1, [power, gold, upkeep], &fill("#BDD7EE"))?;
        sheet.write_with_format(row, 4, 0, &fill("#FFFF00"))?;
    }
    let (last, bought) = (items + 1, items / 4);
    let total = |column: char| format!("=SUMPRODUCT({column}2:{column}{last},E2:E{last})");
    let limits = [
        ("Gold", total('C'), 1500 * bought),
        ("Upkeep", total('D'), 3 * bought),
        ("Items", format!("=SUM(E2:E{last})"), bought),
    ];
    for (row, (label, formula, limit)) in (last + 1..).zip(limits) {
        sheet
            .write(row, 0, label)?
            .write_formula(row, 1, formula.as_str())?
            .write(row, 2, "<=")?
            .write(row, 3, limit)?;
    }
    sheet.write(last + 5, 0, "Power (maximise, balance 2%)")?;
    sheet.write_formula_with_format(last + 5, 1, total('B').as_str(), &fill("#FF9933"))?;
    Ok(())
}
