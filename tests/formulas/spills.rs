use super::kit::*;

/// Each wave pays its number and costs B3. The waves spill down column E.
fn waves(pay: &str, saved_rows: u32, more: &[&str]) -> Book {
    let profit = format!("Profit (maximise) | o:={pay}-B1*B3");
    book(&[&["Waves (1-6, whole) | y:3", &profit, "Cost | 1"], more].concat()).spill(
        (0, 4),
        saved_rows,
        "_xlfn.SEQUENCE(B1)",
    )
}

#[test]
fn a_spill_that_grows_is_read_and_written_whole() {
    for pay in ["SUM(_xlfn.ANCHORARRAY(E1))", "SUM(E1:E20)", "SUM(E:E)", "E1+E2+E3+E4+E5+E6"] {
        let solved = waves(pay, 3, &[]).solve(&[]);
        solved.proves(15.0);
        assert!(solved.cell("E1").contains("ref=\"E1:E6\""), "{}", solved.cell("E1"));
        assert_eq!([solved.cell("E6"), solved.cell("E7")], ["<v>6</v>", ""]);
        solve(solved.copy, &["--set", "B3=9"]).proves(-8.0);
    }
}

#[test]
fn a_spill_that_shrinks_leaves_empty_cells() {
    let solved = waves("SUM(E1:E20)", 3, &[]).solve(&["--set", "B3=9"]);
    solved.proves(-8.0);
    assert!(solved.cell("E1").contains("ref=\"E1\""), "{}", solved.cell("E1"));
    assert_eq!([solved.cell("E2"), solved.cell("E3")], ["", ""]);
}

#[test]
fn a_formula_may_read_only_the_cells_that_a_spill_grows_into() {
    waves("10*SUM(E5:E6)", 3, &[]).solve(&[]).proves(104.0);
    waves("SUM(E1:E6)", 3, &["Late waves | =COUNT(E5:E9) | <= | 1"]).solve(&[]).proves(10.0);
}

#[test]
fn a_spill_is_an_error_where_something_is_in_its_way() {
    let solved = waves("SUM(_xlfn.ANCHORARRAY(E1))", 3, &["", " | | | | Keep me"]).solve(&[]);
    solved.proves(6.0);
    assert!(solved.cell("E1").contains("ref=\"E1:E4\""));
}

#[test]
fn empty_cells_below_a_spill_may_feed_it() {
    let rows = ["Waves (1-3, whole) | y:1", "Pay (maximise) | o:=SUM(E1:E3)", "Count | =B1+E9"];
    book(&rows).spill((0, 4), 1, "_xlfn.SEQUENCE(B3)").solve(&[]).proves(6.0);
    book(&rows).respell("B1+E9", "B1+E2").spill((0, 4), 1, "_xlfn.SEQUENCE(B3)").solve(&[]).is_refused(&["circular"]);
}

#[test]
fn a_filter_of_many_decisions_is_proved() {
    let items: Vec<String> =
        (1..=40).map(|item| format!("Item {item} (0-1, whole) | y:0 | {item} | {}", item % 7 + 1)).collect();
    let totals = [
        "Worth (maximise) | o:=(SUM(_xlfn.ANCHORARRAY(H1))+SUM(H:H))/2",
        "Items | =ROWS(_xlfn._xlws.FILTER(D1:D40,B1:B40=1)) | <= | 3",
    ];
    let rows: Vec<&str> = items.iter().map(String::as_str).chain(totals).collect();
    let solved = book(&rows).spill((0, 7), 1, "_xlfn._xlws.FILTER(C1:C40,B1:B40=1,0)").solve(&[]);
    solved.proves(117.0);
    assert_eq!([solved.cell("H2"), solved.cell("H3"), solved.cell("H4")], ["<v>39</v>", "<v>40</v>", ""]);
}

#[test]
fn a_named_lambda_may_call_itself() {
    let rows = ["Level (0-6, whole) | y:0", "Score (maximise) | o:=20*B1-Ways(B1)"];
    let ways = "_xlfn.LAMBDA(_xlpm.n,IF(_xlpm.n<2,1,_xlpm.n*Ways(_xlpm.n-1)))";
    book(&rows).name("Ways", ways).solve(&[]).proves(56.0);
    book(&rows).name("Ways", "_xlfn.LAMBDA(_xlpm.n,Ways(_xlpm.n)+Ways(_xlpm.n))").solve(&[]).is_refused(&["B2"]);
}
