//! The workbook convention from file to answer. The rules themselves are tested one by one in `src/model/tests`.

mod balance;
mod clock;
mod methods;
mod reports;
mod tuning;
mod why;

use calamine::Reader;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rust_xlsxwriter::utility::row_col_to_cell;
use rust_xlsxwriter::{
    ConditionalFormatFormula, DataValidation, DataValidationRule, Format, Note, Workbook, Worksheet,
};
use serde_json::{Value, json};

/// Cells are split at `|`, and may begin with a fill: `y:` yellow, `o:` orange, `g:` green or `b:` blue.
pub fn sheet(name: &str, rows: &[impl AsRef<str>]) -> Worksheet {
    let mut sheet = Worksheet::new();
    sheet.set_name(name).unwrap();
    for (row, line) in (0..).zip(rows) {
        for (column, typed) in (0..).zip(line.as_ref().split('|').map(str::trim)) {
            let fills = [("y:", "#FFFF00"), ("o:", "#FF9933"), ("g:", "#C6EFCE"), ("b:", "#BDD7EE")];
            let filled = |(mark, fill)| Some((typed.strip_prefix(mark)?, Format::new().set_background_color(fill)));
            let (typed, format) = fills.into_iter().find_map(filled).unwrap_or((typed, Format::new()));
            match typed.parse::<f64>() {
                Ok(number) => sheet.write_with_format(row, column, number, &format),
                Err(_) if typed.starts_with('=') => sheet.write_formula_with_format(row, column, typed, &format),
                Err(_) => sheet.write_with_format(row, column, typed, &format),
            }
            .unwrap();
        }
    }
    sheet
}

/// The models in the JSON of a run.
fn solve(sheets: impl IntoIterator<Item = Worksheet>, names: &[(&str, &str)], flags: &[&str]) -> Vec<Value> {
    let (code, models) = run(sheets, names, flags);
    assert_eq!(code, Some(0), "{models:?}");
    models
}

/// Also gives the exit code, whatever that is.
fn run(
    sheets: impl IntoIterator<Item = Worksheet>,
    names: &[(&str, &str)],
    flags: &[&str],
) -> (Option<i32>, Vec<Value>) {
    let (folder, mut workbook) = (tempfile::tempdir().unwrap(), Workbook::new());
    sheets.into_iter().for_each(|sheet| workbook.push_worksheet(sheet));
    for (name, formula) in names {
        workbook.define_name(*name, formula).unwrap();
    }
    let path = folder.path().join("model.xlsx");
    workbook.save(&path).unwrap();
    let output = crate::sheetsolve().arg(path).arg("--json").args(flags).output().unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    (output.status.code(), result["models"].as_array().unwrap_or_else(|| panic!("{result}")).clone())
}

#[track_caller]
fn assert_answer(model: &Value, expected: Value) {
    let plain = |value: &Value| value.as_f64().map_or(value.clone(), |number| json!(number));
    let found: Vec<_> =
        model["decisions"].as_array().unwrap().iter().map(|decision| plain(&decision["value"])).collect();
    assert_eq!(found, expected.as_array().unwrap().iter().map(plain).collect::<Vec<_>>(), "{model}");
}

#[test]
fn validations_notes_and_labels_shape_the_answer() {
    let rows = ["Guards | y:0 | b:4", "Weapon | y:Axe", "Pay (0-50, step 15) | y:", "Might | o:=B1+LEN(B2)+B3"];
    let mut keep = sheet("Keep", &rows);
    let below_limit = DataValidation::new().allow_whole_number_formula(DataValidationRule::LessThan("=C1".into()));
    keep.add_data_validation(0, 1, 0, 1, &below_limit).unwrap();
    let weapons = DataValidation::new().allow_list_strings(&["Axe", "Halberd", "Sword"]).unwrap();
    keep.add_data_validation(1, 1, 1, 1, &weapons).unwrap();
    keep.insert_note(3, 1, &Note::new("Maximise this")).unwrap();
    assert_answer(&solve([keep], &[], &[])[0], json!([3, "Halberd", 45]));
}

#[test]
fn a_later_model_takes_an_earlier_answer_as_given() {
    let mine = sheet("Mine", &["Ore (0-7) | y:0", "Maximise | o:=B1"]);
    let forge = sheet("Forge", &["Swords (0-9) | y:0", "Gap (aim for 0) | o:=Mine!B1-2*B1"]);
    assert_answer(&solve([mine, forge], &[], &[])[1], json!([3.5]));
}

#[test]
fn a_verdict_must_pass_and_a_cheap_wish_is_broken() {
    let rows = [
        "Count | y:0",
        "Maximise | o:=10*B1",
        r#"Room | g:=IF(B1>6,"Too many","OK")"#,
        "Quiet (penalty 5) | =B1 | <= | b:2",
    ];
    assert_answer(&solve([sheet("Inn", &rows)], &[], &[])[0], json!([6]));
}

#[test]
fn a_locked_place_is_not_given_again() {
    let rows = ["| Place (all different)", "Ann | y:1", "Bo | y:3", "Cy | y:2", "", "Maximise | o:=9*B2+B3+B4"];
    assert_answer(&solve([sheet("Race", &rows)], &[], &["--lock", "Bo"])[0], json!([2, 1]));
}

#[test]
fn a_saved_lower_bound_may_be_negative() {
    let names = [
        ("Plan!solver_adj", "=Plan!$A$1:$B$1"),
        ("Plan!solver_opt", "=Plan!$C$1"),
        ("Plan!solver_typ", "=2"),
        ("Plan!solver_num", "=1"),
        ("Plan!solver_lhs1", "=Plan!$A$1"),
        ("Plan!solver_rel1", "=3"),
        ("Plan!solver_rhs1", "=-4"),
    ];
    assert_answer(&solve([sheet("Plan", &["1 | 1 | =A1+B1"])], &names, &[])[0], json!([-4, 0]));
}

#[test]
fn a_model_gives_the_same_answer_wherever_it_stands() {
    let rows = [
        "Item | Worth | Weight | Count (0-4, whole)",
        "Sword | b:5 | b:4 | y:0",
        "Shield | b:3 | b:3 | y:",
        "",
        "Load | =SUMPRODUCT(@C2:@C3,@D2:@D3) | <= | b:10",
        "Armed | g:=@D2>0",
        "Worth (maximise) | o:=SUMPRODUCT(@B2:@B3,@D2:@D3)+IF(@D3>=2,1,0)",
    ];
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(7);
    for _ in 0..12 {
        let (down, across) = (dice.random_range(0..140), dice.random_range(0..60));
        let shifted = |reference: &str| {
            let [column, row, ..] = *reference.as_bytes() else { unreachable!() };
            row_col_to_cell(u32::from(row - b'1') + down, u16::from(column - b'A') + across) + &reference[2..]
        };
        let moved = rows.map(|row| {
            let mut pieces = row.split('@');
            "|".repeat(across.into()) + pieces.next().unwrap() + &pieces.map(shifted).collect::<String>()
        });
        let rows = [vec![String::new(); down as usize], moved.into()].concat();
        assert_answer(&solve([sheet("Pack", &rows)], &[], &[])[0], json!([1, 2]));
    }
}

#[test]
fn values_on_other_sheets_are_made_fresh() {
    let (folder, mut workbook) = (tempfile::tempdir().unwrap(), Workbook::new());
    workbook.push_worksheet(sheet("Mine", &["Ore (0-7) | y:0", "Maximise | o:=B1"]));
    workbook.push_worksheet(sheet("Notes", &["=Mine!B2*2 | =3+4 | =LOOT(Mine!B1)"]));
    let [input, output] = ["model.xlsx", "model.solved.xlsx"].map(|name| folder.path().join(name));
    workbook.save(&input).unwrap();
    assert!(crate::sheetsolve().arg(input).output().unwrap().status.success());
    let notes = calamine::open_workbook_auto(output).unwrap().worksheet_range("Notes").unwrap();
    assert_eq!(notes.used_cells().map(|(.., value)| value.to_string()).collect::<Vec<_>>(), ["14", "7"]);
}

#[test]
fn an_earlier_saved_model_reports_what_a_later_one_left_it() {
    let [first, second] = [sheet("First", &["0 | =A1+Second!A1"]), sheet("Second", &["0 | =A1"])];
    let names = ["First", "Second"].map(|name| {
        let cell = |address| format!("={name}!{address}");
        [
            ("adj", cell("$A$1")),
            ("opt", cell("$B$1")),
            ("num", "=1".into()),
            ("lhs1", cell("$A$1")),
            ("rel1", "=1".into()),
            ("rhs1", "=3".into()),
        ]
        .map(|(key, formula)| (format!("{name}!solver_{key}"), formula))
    });
    let names: Vec<(&str, &str)> =
        names.iter().flatten().map(|(name, formula)| (name.as_str(), formula.as_str())).collect();
    let models = solve([first, second], &names, &[]);
    assert_eq!((&models[0]["status"], &models[0]["target"]["value"]), (&json!("best-found"), &json!(6)));
}

#[test]
fn a_total_that_is_an_error_whatever_the_decisions_are_is_refused() {
    let (code, models) =
        run([sheet("Kit", &["Count (0-3) | y:0", "Load | =B1+NA() | <= | 9", "Maximise | o:=B1"])], &[], &[]);
    assert_eq!(code, Some(2));
    assert!(models[0]["message"].as_str().unwrap().contains("Kit!B2 is #N/A whatever"), "{}", models[0]);
}

#[test]
fn a_decision_that_is_yellow_by_a_conditional_format_is_doubted() {
    let mut kit = sheet("Kit", &["Axes (0-3) | y:0", "Bows (0-3) | 0", "Maximise | o:=B1+B2"]);
    let yellow = Format::new().set_background_color("#FFFF00");
    kit.add_conditional_format(1, 1, 1, 1, &ConditionalFormatFormula::new().set_rule("=TRUE").set_format(yellow))
        .unwrap();
    assert_eq!(solve([kit], &[], &[])[0]["doubts"][0]["cell"], "Kit!B2");
}

#[test]
fn an_equals_sign_that_a_script_saved_as_a_formula_is_a_sign() {
    for sign in ["=", "=="] {
        let weight = format!("Weight | =2*B1 | {sign} | 6");
        let rows = ["Count (0-9, whole) | y:0", "", &weight, "", "Damage (maximise) | o:=3*B1"];
        assert_eq!(solve([sheet("Plan", &rows)], &[], &[])[0]["target"]["value"], 9.0, "{sign}");
    }
}
