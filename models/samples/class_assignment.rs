//! A puzzle: dropdowns, green rules and no target.

use crate::kit::*;

const CLASSES: [&str; 5] = ["Warlock", "Wizard", "Mage", "Runecaster", "Sorcelator"];
const SPELLS: [&str; 5] = ["Fireball", "Iceball", "SpellSteal", "Drain Life", "Smashing Hand"];
const PERKS: [&str; 5] = ["Mana Regen", "Endurance", "Haste", "Fire Mastery", "Ice Mastery"];

const BRIEF: [(&str, &str); 8] = [
    ("Fire Mastery goes with Fireball", r#"=COUNTIFS(C6:C10,"Fireball",D6:D10,"Fire Mastery")=1"#),
    ("Ice Mastery goes with Iceball", r#"=COUNTIFS(C6:C10,"Iceball",D6:D10,"Ice Mastery")=1"#),
    ("The Warlock has Mana Regen", r#"=D6="Mana Regen""#),
    ("The Wizard has no Iceball", r#"=C7<>"Iceball""#),
    ("The Runecaster has Drain Life", r#"=C9="Drain Life""#),
    ("The Mage has neither ball", r#"=AND(C8<>"Fireball",C8<>"Iceball")"#),
    ("The Mage has no Haste", r#"=D8<>"Haste""#),
    ("SpellSteal never goes with Mana Regen", r#"=COUNTIFS(C6:C10,"SpellSteal",D6:D10,"Mana Regen")=0"#),
];

pub fn build() -> Result<Workbook> {
    let question = [
        "Can five caster classes each have a spell and a perk of their own, and still follow the creative brief?",
        "There is no target here: any choice that makes every green rule TRUE will do.",
    ];
    let mut sheet = Sheet::new("Classes", "Class assignment", question, &[39, 20, 20, 4, 16, 16])?;
    sheet.legend("F5:G5")?;

    sheet.headings("B5", &["Class", "Spell (all different)", "Perk (all different)"])?;
    sheet.column("B6", CLASSES, LABEL)?;
    sheet.column("C6", SPELLS, DECISION.centred())?;
    sheet.column("D6", PERKS, DECISION.centred())?;
    sheet.dropdown("C6:C10", "=$F$13:$F$17")?;
    sheet.dropdown("D6:D10", "=$G$13:$G$17")?;

    sheet.headings("B12", &["The brief", "Met"])?;
    sheet.column("B13", BRIEF.map(|(wording, _)| wording), LABEL)?;
    sheet.column("C13", BRIEF.map(|(_, formula)| formula), RULE)?;
    sheet.highlight("C13:C20", "=NOT(C13)", BROKEN)?;

    sheet.grid("F12", [["Spells", "Perks"]], HEADING.left())?;
    sheet.column("F13", SPELLS, INPUT.left())?;
    sheet.column("G13", PERKS, INPUT.left())?;
    Ok(workbook([sheet]))
}
