use super::*;
use crate::graph::Statistic;
use crate::options::Goal;
use crate::workbook::Value;

fn range(label: &str) -> (f64, f64) {
    let words = DomainWords::of_label(label);
    (words.low.unwrap(), words.high.unwrap())
}

fn numbers(values: Result<Vec<Value>, String>) -> Vec<f64> {
    values.unwrap().iter().map(|value| if let Value::Number(number) = value { *number } else { f64::NAN }).collect()
}

#[test]
fn signs_are_read_however_they_are_typed() {
    let typed = [" ≤ ", "'<=", "=<", "< =", "=>", "≥", "==", "≠", "<>", "<", ">"];
    let read = typed.map(|text| sign(text).unwrap().text());
    assert_eq!(read, ["<=", "<=", "<=", "<=", ">=", ">=", "=", "<>", "<>", "<", ">"]);
    assert_eq!(["<=5", "->", "===", ""].map(sign), [None; 4]);
}

#[test]
fn ranges_are_read_in_every_spelling() {
    assert_eq!(range("Count (0-5)"), (0.0, 5.0));
    assert_eq!(range("Die (1 TO 6)"), (1.0, 6.0));
    assert_eq!(range("Way (-1..1, whole)"), (-1.0, 1.0));
    assert_eq!(range("(-5--1)"), (-5.0, -1.0));
    assert_eq!(range("(−5 – 5)"), (-5.0, 5.0));
    assert_eq!(range("Rate (5%-20%)"), (0.05, 0.2));
    assert_eq!(range("Rate (5-20%)"), (0.05, 0.2));
    assert_eq!(range("Gold (1,000-25,000, whole)"), (1000.0, 25_000.0));
    assert_eq!(range("Gold (0-1,000)"), (0.0, 1000.0));
    assert_eq!(range("Faktor (0,5-2,5)"), (0.5, 2.5));
    assert_eq!(range("Load (kg) (1e-3 to 40 kg)"), (0.001, 40.0));
    assert_eq!(range("Price (step 5,10-100)"), (10.0, 100.0));
}

#[test]
fn a_range_that_cannot_be_read_is_reported() {
    assert_eq!(DomainWords::of_label("Gold (0-10k)").unclear, ["0-10k"]);
    assert_eq!(DomainWords::of_label("Weight (kg) (-3) (try 1..5)"), DomainWords::default());
    assert_eq!(DomainWords::of_items("0-5,wholly"), Err("wholly".into()));
}

#[test]
fn headings_that_count_things_are_told_from_those_that_do_not() {
    let counting = ["Count", "Tax Level (0-5)", "How many?", "Number of units per level", "Unit count:"];
    assert_eq!(counting.map(counts_things), [true; 5]);
    let others = ["Level 3", "XP per level", "Gold/level", "Discount", "Count share", "Number"];
    assert_eq!(others.map(counts_things), [false; 6]);
}

#[test]
fn goals_come_from_verbs_then_superlatives_then_nouns() {
    let read = |texts: &[&str]| read_goal(texts).map(|found| (found.goal, found.doubt.is_some()));
    assert_eq!(read(&["Lowest cost", "Maximize"]), Ok((Goal::Max, false)));
    assert_eq!(read(&["minimise", "Maximise"]), Ok((Goal::Min, false)));
    assert_eq!(read(&["Win rate (Aim for 55%)"]), Ok((Goal::Aim(0.55), false)));
    assert_eq!(read(&["Aim for -1,500."]), Ok((Goal::Aim(-1500.0), false)));
    assert_eq!(read(&["Shortest route"]), Ok((Goal::Min, false)));
    assert_eq!(read(&["Total revenue (max)"]), Ok((Goal::Max, false)));
    assert_eq!(read(&["Most gold per min"]), Ok((Goal::Max, false)));
    assert_eq!(read(&["Damage/min"]), Ok((Goal::Max, true)));
    assert_eq!(read(&["Time (min)"]), Ok((Goal::Min, true)));
    assert_eq!(read(&["Max HP lost"]), Ok((Goal::Max, true)));
    assert_eq!(read(&["Total costs", "Value"]), Ok((Goal::Min, true)));
}

#[test]
fn unclear_goals_are_not_guessed() {
    for text in ["Overall", "Damage taken", "Time left", "Survival time", "Mineral output", "Claim for 5"] {
        assert_eq!(read_goal(&[text]), Err(GoalError::Silent), "{text}");
    }
    for text in ["Revenue and cost", "Max of the min", "Maximise profit, minimise waste"] {
        assert_eq!(read_goal(&[text]), Err(GoalError::Contradictory(text.into())));
    }
}

#[test]
fn labels_are_shown_without_their_instructions() {
    let labels =
        ["Count (0-5, whole)", "Load (kg, step 5):", "Time (min)", "Cap (try 1, 2)", "Fuel  (penalty 3)\nused"];
    assert_eq!(labels.map(|label| tidy(label, false)), ["Count", "Load (kg)", "Time (min)", "Cap", "Fuel used"]);
    assert_eq!(tidy("Cost (min)", true), "Cost");
    assert_eq!(tidy("Mass (aim for 0)", true), "Mass");
}

#[test]
fn words_about_chance_and_wishes_are_read() {
    let statistics = ["Loot (Median)", "Loot (minimise, p95)", "Loot (spread)", "Loot (potions)"].map(statistic);
    let expected = [Statistic::Percentile(5000), Statistic::Percentile(9500), Statistic::Spread].map(Some);
    assert_eq!((&statistics[..3], statistics[3]), (&expected[..], None));
    assert_eq!(["Survives (99%)", "Survives (99)"].map(share), [Some(0.99), None]);
    assert_eq!(penalty("Weight (Penalty 1,000)"), Some(Ok(1000.0)));
    assert_eq!(penalty("Weight (penalty -1)"), Some(Err("penalty -1".into())));
    assert_eq!(penalty("Penalty kicks"), None);
}

#[test]
fn series_are_lists_or_ranges() {
    assert_eq!(numbers(series("90,100,110")), [90.0, 100.0, 110.0]);
    assert_eq!(numbers(series("40..52:5")), [40.0, 45.0, 50.0]);
    assert_eq!(numbers(series("-0.3..0.1:0.1")), [-0.3, -0.2, -0.1, 0.0, 0.1]);
    assert_eq!(numbers(tried("Heavy chassis? Try 40..60 step 10.", false).unwrap()), [40.0, 50.0, 60.0]);
    assert_eq!(numbers(tried("Gold (try 1,000, 2,000)", false).unwrap()), [1000.0, 2000.0]);
    assert_eq!(["Entry 1, 2", "try harder, next time", "try 5"].map(|text| tried(text, false)), [None, None, None]);
    for (text, word) in [("60..40", "empty"), ("1..5:0", "empty"), ("", "empty"), ("0..1e300", "10,000")] {
        assert!(series(text).unwrap_err().contains(word), "{text}");
    }
}
