//! A template: the colour key, and one small working example of each convention.

use crate::kit::*;

/// Name, power and price. The first two are bought by number, and the rest are the armour to choose from.
pub const GOODS: [(&str, [i32; 2]); 5] =
    [("Potion", [4, 6]), ("Bomb", [9, 11]), ("Cloth", [3, 5]), ("Leather", [19, 22]), ("Plate", [46, 48])];
pub const GOLD: i32 = 80;
pub const POTIONS_WISHED: i32 = 2;

const EXPLANATIONS: [(u32, &str); 8] = [
    (12, "Blue cells are inputs. This label adds a solve at each value to the report."),
    (15, "Yellow cells are decisions. Brackets in the label say what they may be."),
    (16, "Other brackets: binary, yes/no, step 5, any sign, all different."),
    (17, "A dropdown, made with Data Validation, lists the choices."),
    (20, "Three cells in a line, with a sign in the middle, are a constraint."),
    (21, "A penalty makes it a wish, which may be broken at that price."),
    (22, "A green formula is a rule that must come out TRUE."),
    (24, "The orange formula is the target. Say maximise, minimise or aim for a number."),
];

pub fn build() -> Result<Workbook> {
    let question = [
        "Write your design question here. This example asks what an adventurer should buy to be strongest.",
        "Solve it as it is, then replace it with a model of your own. Cells may go anywhere: only colours and labels matter.",
    ];
    let mut sheet = Sheet::new("Model", "Your model", question, &[36, 11, 8, 8, 3, 24, 46])?;
    sheet.legend("G5")?;
    for (row, explanation) in EXPLANATIONS {
        sheet.fill(&format!("G{row}"), explanation, REMARK)?;
    }

    sheet.headings("B5", &["Inputs", "Power", "Price"])?;
    sheet.column("B6", GOODS.map(|(name, _)| name), LABEL)?;
    sheet.grid("C6", GOODS.map(|(_, figures)| figures), INPUT)?;
    sheet.pair("B12", "Gold to spend (try 60, 80, 100)", GOLD, INPUT)?;

    sheet.headings("B14", &["Decisions", ""])?;
    sheet.pair("B15", "Potions (0-10, whole)", 1, DECISION)?;
    sheet.pair("B16", "Bombs (0-5, whole)", 1, DECISION)?;
    sheet.pair("B17", "Armour", "Cloth", DECISION)?;
    sheet.dropdown("C17", "=$B$8:$B$10")?;

    sheet.headings("B19", &["Constraints", "Actual", "", "Limit"])?;
    sheet.pair("B20", "Gold spent", "=SUMPRODUCT(C15:C16,D6:D7)+VLOOKUP(C17,B8:D10,3,FALSE)", CALCULATION)?;
    sheet.fill("D20", "<=", SIGN)?;
    sheet.fill("E20", "=C12", CALCULATION)?;
    sheet.limit("B21", "Potions packed (penalty 5)", ("=C15", ">=", POTIONS_WISHED))?;
    sheet.pair("B22", "Plate leaves room for one bomb only", r#"=IF(C17="Plate",C16<=1,TRUE)"#, RULE)?;

    sheet.pair("B24", "Total power (maximise)", "=SUMPRODUCT(C15:C16,C6:C7)+VLOOKUP(C17,B8:D10,2,FALSE)", TARGET)?;
    Ok(workbook([sheet]))
}
