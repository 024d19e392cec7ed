//! What is printed, and the exit codes.

use calamine::{Data, Reader, Xlsx};
use serde_json::json;

use super::desk::{Desk, Run, SHOP, Shop, assert_says};

#[test]
fn the_answer_is_printed_and_saved_in_a_copy() {
    let desk = Desk::with(&["shop.xlsx"]);
    let original = desk.read("shop.xlsx");
    let run = desk.run(&["shop.xlsx"], 0);
    assert_says(&run.stdout, &["Optimal", "= 16", "Swords", "binding", "Wrote shop.solved.xlsx"]);
    assert_eq!(run.stderr, "");
    assert!(desk.read("shop.xlsx") == original);
    let mut copy: Xlsx<_> = calamine::open_workbook(desk.path("shop.solved.xlsx")).unwrap();
    assert_eq!(copy.sheet_names(), ["Shop", "Solve report"]);
    assert_eq!(copy.worksheet_range("Shop").unwrap().get_value((5, 1)), Some(&Data::Float(16.0)));
}

#[test]
fn json_is_one_line_in_the_documented_order() {
    let run = Desk::with(&["shop.xlsx"]).run(&["shop.xlsx", "--json"], 0);
    let start = r#"{"workbook":"shop.xlsx","output":"shop.solved.xlsx","error":null,"models":[{"sheet":"Shop","source":"colours","status":"optimal","#;
    assert!(run.stdout.starts_with(start) && run.json().len() == 1, "{}", run.stdout);
    assert_says(&run.stdout, &[r#""left":10,"sign":"<=","right":10,"satisfied":true,"binding":true"#]);
}

#[test]
fn studies_are_printed_and_in_the_json() {
    let desk = Desk::with(&["shop.xlsx"]);
    let arguments = ["shop.xlsx", "--sweep", "D4=-1,12", "--alternatives", "2", "--tradeoff", "B4", "--json"];
    assert_says(&desk.run(&arguments[..7], 0).stdout, &["What if", "infeasible", "Alternatives", "Trade-off"]);
    let model = desk.run(&arguments, 0).model();
    assert_eq!(model["sweep"][0]["target"], json!(null));
    let values =
        |entry: &serde_json::Value, keys: &[&str]| json!(keys.iter().map(|&key| &entry[key]).collect::<Vec<_>>());
    assert_eq!(
        values(&model["sweep"][1], &["inputs", "status", "target", "decisions"]),
        json!([{"Shop!D4": 12}, "optimal", 20, [4, 0]])
    );
    assert_eq!(model["alternatives"][1]["target"], 15);
    assert_eq!(values(&model["tradeoff"][0], &["target", "other", "decisions"]), json!([16, 10, [2, 2]]));
}

#[test]
fn check_shows_the_model_and_writes_nothing() {
    let desk = Desk::with(&["shop.xlsx"]);
    assert_says(
        &desk.run(&["check", "shop.xlsx"], 0).stdout,
        &["maximise", "Swords", "whole", "Weight", "at most     10", "Method"],
    );
    let run = desk.run(&["check", "shop.xlsx", "--json"], 0);
    let (line, model) = (&run.json()[0], run.model());
    let (decision, constraint) = (&model["decisions"][0], &model["constraints"][0]);
    for value in [&line["output"], &model["status"], &model["target"]["value"], &decision["value"], &constraint["left"]]
    {
        assert!(value.is_null(), "{line}");
    }
    assert_eq!(decision["cell"], "Shop!B1");
    assert_eq!(desk.list("."), ["shop.xlsx"]);
}

#[test]
fn a_model_without_an_answer_exits_1_and_still_gets_its_report() {
    let desk = Desk::new();
    desk.put("shop.xlsx", Shop { capacity: -1.0, ..SHOP }.bytes());
    assert_says(&desk.run(&["shop.xlsx"], 1).stdout, &["Infeasible", "Weight"]);
    assert!(desk.path("shop.solved.xlsx").exists());
    let quiet = desk.run(&["shop.xlsx", "-q"], 1);
    assert_eq!(quiet.stdout, "");
    assert_says(&quiet.stderr, &["shop.xlsx", "infeasible"]);
}

#[test]
fn an_unusable_model_exits_2_and_gets_no_copy() {
    let desk = Desk::new();
    desk.put("shop.xlsx", Shop { target_label: "Widgets", ..SHOP }.bytes());
    let run = desk.run(&["shop.xlsx"], 2);
    assert_eq!(run.stdout, "");
    assert_says(&run.stderr, &["error: shop.xlsx", "B6"]);
    assert_eq!(desk.list("."), ["shop.xlsx"]);
}

#[test]
fn quiet_success_prints_nothing() {
    let run = Desk::with(&["shop.xlsx"]).run(&["shop.xlsx", "-q"], 0);
    assert_eq!(run.stdout + &run.stderr, "");
}

#[test]
fn colour_is_only_for_those_who_want_it() {
    let desk = Desk::with(&["shop.xlsx"]);
    let is_coloured = |variables: &[(&str, &str)]| {
        Run::of(desk.command(&["shop.xlsx"]).envs(variables.iter().copied())).stdout.contains('\u{1b}')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn terminal_escapes_in_labels_and_names_are_spelled_out() {
    let desk = Desk::new();
    desk.put("shop.xlsx", Shop { first_item: "\u{9b}2JSwords", ..SHOP }.bytes());
    let run = Run::of(desk.command(&["shop.xlsx", "gone\u{1b}[2J.xlsx"]).env("CLICOLOR_FORCE", "1"));
    assert_says(&run.stdout, &[r"\u{9b}2JSwords"]);
    assert_says(&run.stderr, &[r"gone\u{1b}[2J.xlsx"]);
    assert!(!(run.stdout + &run.stderr).contains("\u{1b}[2J"));
    let run = desk.run(&["shop.xlsx", "--json"], 0);
    assert!(!run.stdout.contains('\u{9b}'));
    assert_says(run.model()["decisions"][0]["label"].as_str().unwrap(), &["\u{9b}2JSwords"]);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let desk = Desk::with(&["shop.xlsx"]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(desk.command(&["shop.xlsx"]).stdout(writer));
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    assert!(desk.path("shop.solved.xlsx").exists());
}

#[test]
fn the_log_is_printed_only_when_asked_for() {
    let desk = Desk::with(&["shop.xlsx"]);
    assert_says(&desk.run(&["shop.xlsx", "-v"], 0).stderr, &[" s: reading shop.xlsx"]);
    assert_eq!(desk.run(&["shop.xlsx"], 0).stderr, "");
}
