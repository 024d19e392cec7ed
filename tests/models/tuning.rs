//! The words for tuning a live game, from file to answer.

use super::*;

fn only(rows: &[&str], flags: &[&str]) -> Value {
    solve([sheet("Game", rows)], &[], flags).remove(0)
}

fn numbers(list: &Value, key: &str) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|entry| (entry[key].as_f64().unwrap() * 1e9).round() / 1e9).collect()
}

/// The message of a model that has no answer.
fn refusal(rows: &[&str]) -> String {
    let (folder, mut workbook) = (tempfile::tempdir().unwrap(), Workbook::new());
    workbook.push_worksheet(sheet("Game", rows));
    let path = folder.path().join("model.xlsx");
    workbook.save(&path).unwrap();
    let output = crate::sheetsolve().arg(path).arg("--json").output().unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    result["models"][0]["message"].as_str().unwrap_or_else(|| panic!("{result}")).to_owned()
}

const TABLE: [&str; 6] = [
    "Rate (0-100) | y:10",
    "",
    "Stage | Wanted | Matters | Gold (near Wanted, weight Matters)",
    "Early | b:20 | b:1 | o:=B1",
    "Late | b:120 | b:3 | o:=4*B1",
    "",
];

#[test]
fn near_cells_take_their_numbers_from_columns_and_stay_linear() {
    let model = only(&TABLE, &[]);
    assert_answer(&model, json!([30]));
    assert_eq!((&model["status"], &model["method"], &model["doubts"]), (&json!("optimal"), &json!("lp"), &json!([])));
    assert_eq!(numbers(&model["goals"], "value"), [0.5]);
    assert_eq!(model["changes"], json!([{"cell": "Game!B1", "label": "Rate", "before": 10, "value": 30}]));
}

#[test]
fn a_sweep_moves_a_wanted_value_and_shows_marked_cells() {
    let model = only(&[&TABLE[..], &["Double (show) | =2*B1"]].concat(), &["--sweep", "B5=80,120"]);
    assert_eq!((&model["sweep"][0]["shown"], &model["sweep"][1]["shown"]), (&json!([40]), &json!([60])));
    assert_eq!((&model["sweep"][0]["goals"], &model["sweep"][1]["goals"]), (&json!([0]), &json!([0.5])));
}

#[test]
fn an_unranked_goal_is_first_and_alternatives_follow_every_rank() {
    let rows = [
        "Axes (0-2, whole) | y:0",
        "Bows (0-2, whole) | y:0",
        "Cost (minimise, 2nd) | o:=B1+2*B2",
        "Arms (maximise) | o:=MIN(B1+B2,2)",
    ];
    let model = only(&rows, &["--alternatives", "3"]);
    assert_eq!((&model["target"]["cell"], &model["unique"]), (&json!("Game!B4"), &json!(true)));
    let goals: Vec<&Value> = model["alternatives"].as_array().unwrap().iter().map(|answer| &answer["goals"]).collect();
    assert_eq!(goals, [&json!([2, 2]), &json!([2, 3]), &json!([2, 4])]);
}

#[test]
fn fewest_changes_moves_one_continuous_number_and_needs_no_target() {
    let rows = [
        "Attack (±50%, fewest changes) | y:100",
        "Speed (±50%, fewest changes) | y:10",
        "Guard (locked) | y:3",
        "Power | =B1+8*B2+B3 | >= | b:233",
    ];
    let model = only(&rows, &[]);
    assert_answer(&model, json!([150, 10]));
    assert_eq!(numbers(&model["goals"], "value"), [1.0, 0.5]);
    assert_eq!((&model["status"], &model["target"], &model["warnings"]), (&json!("optimal"), &Value::Null, &json!([])));
}

#[test]
fn wishes_come_before_keeping_close() {
    let model = only(&["Price (0-100, keep close) | y:10", "Dear (penalty 0.1) | =B1*1 | >= | b:50"], &[]);
    assert_answer(&model, json!([50]));
}

#[test]
fn every_scenario_binds_and_the_input_keeps_its_value() {
    let rows = [
        "Skill | b:3 | for each 1, 2, 4",
        "Health (0-100) | y:0",
        "Seconds | =B2/B1 | <= | b:30",
        "Score (maximise) | o:=B2*B1",
    ];
    let model = only(&rows, &[]);
    assert_answer(&model, json!([30]));
    assert_eq!((numbers(&model["goals"], "value"), &model["target"]["value"]), (vec![30.0], &json!(90)));
    assert_eq!(numbers(&model["scenarios"], "target"), [30.0, 60.0, 120.0]);
    assert_eq!(model["scenarios"][2]["inputs"], json!({"Game!B1": 4}));
}

#[test]
fn a_random_cell_is_brought_near_by_its_mean() {
    let model = only(&["Dice (1-9, whole) | y:1", "Loot (near 14) | o:=B1*RANDBETWEEN(1,6)"], &[]);
    assert_answer(&model, json!([4]));
}

#[test]
fn an_aim_may_be_a_cell() {
    assert_answer(&only(&["Plan | b:12", "Count (0-9, whole) | y:0", "Total (aim for B1) | o:=3*B2"], &[]), json!([4]));
}

#[test]
fn a_note_sets_studies_unless_a_flag_does() {
    let count = |flags: &[&str]| {
        let mut game = sheet(
            "Game",
            &["Count (0-9, whole) | y:0", "Highest score | o:=B1*2", "Bonus (flip) | b:1", "Cap | =B1*B3 | <= | b:9"],
        );
        game.insert_note(1, 1, &Note::new("alternatives 3\ntime 2 min")).unwrap();
        let model = solve([game], &[], flags).remove(0);
        assert_eq!((&model["goal"], &model["flips"][0]["up"]["at"]), (&json!("max"), &json!(2)));
        model["alternatives"].as_array().unwrap().len()
    };
    assert_eq!((count(&[]), count(&["--alternatives", "2"])), (3, 2));
}

#[test]
fn words_that_cannot_be_used_name_the_cell_and_the_remedy() {
    let with = |rows: &[&str]| refusal(&[&["Count (0-9, whole) | y:0"], rows].concat());
    let cases: [(&[&str], [&str; 2]); 6] = [
        (&["Power (maximise, 1st) | o:=B1*2", "Cost (near 5, 1st) | o:=B1*3"], ["B2", "(minimise, 2nd)"]),
        (&["Power (near Planned) | o:=B1*2"], ["Game!A2", "no heading"]),
        (&["Power (maximise, weight 2) | o:=B1*2"], ["Game!B2", "near 58"]),
        (&["Power (maximise) | o:=B1*2", "Cost (aim for 6, 2nd) | o:=B1*3"], ["B3", "near"]),
        (
            &["Pace | b:1 | for each 1, 2", "Luck | b:1 | for each 1, 2, 3", "Maximise | o:=B1*B2*B3"],
            ["Game!B3", "one length"],
        ),
        (&["Power (aim for 7) | o:=B1*2"], ["(near 7)", "nearest"]),
    ];
    for (rows, words) in cases {
        let message = with(rows);
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}
