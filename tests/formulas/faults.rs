//! What cannot be computed is refused by name, even within `IFERROR`.

use rust_xlsxwriter::Format;

use super::kit::*;

fn guarded(formula: &str) -> Book {
    book(&["Level (1-3, whole) | y:1", &format!("Damage (maximise) | o:=IFERROR({formula},0)"), "Bonus | 5"])
}

#[test]
fn iferror_hides_nothing_that_is_missing_or_unsupported() {
    for (formula, named) in [
        ("B1*Bonnus", "BONNUS"),
        ("B1*#REF!A1", "#REF!"),
        ("B1*Sheet1!#REF!", "#REF!"),
        ("B1*Gone!A1", "Gone"),
        ("B1*Gone!Bonus", "Gone"),
        ("B1*SUM(Loot[Gold])", "Loot"),
        ("_xlfn.XMATCH(\"(?=5)\"&B1,A1:A3,3)", "regular expression"),
        ("_xlfn.REGEXTEST(B1/7,\"(1)\\1\")", "regular expression"),
        ("B1*LEN(TEXT(1E+30,\"0%\"))", "TEXT"),
        ("B1*_xlfn.GAMMA.DIST(1E+9,1E+9,1,TRUE)", "GAMMA.DIST"),
    ] {
        guarded(formula).solve(&[]).is_refused(&["Sheet1!B2", named]);
    }
}

#[test]
fn what_is_missing_where_no_decision_reaches_is_an_error_with_a_warning() {
    let solved = guarded("B1*(2+B3)").respell("<v>5</v>", "<f>IFERROR(Bonnus,1)</f><v>9</v>").solve(&[]);
    assert!(solved.proves(9.0).model["warnings"].to_string().contains("BONNUS"));
}

#[test]
fn a_name_may_mean_a_cell_of_whichever_sheet_uses_it() {
    guarded("B1*Bonus").name("Bonus", "!$B$3").solve(&[]).proves(15.0);
}

#[test]
fn a_conditional_sum_may_span_its_own_cell() {
    let rows = ["Axes (0-3, whole) | y:0", "gear | =2*B1", "gear | 4", "Total (maximise) | o:=SUMIF(A:A,\"gear\",B:B)"];
    book(&rows).solve(&[]).proves(10.0);
    book(&rows).respell("\"gear\",", "\"*\",").solve(&[]).is_refused(&["circular"]);
}

#[test]
fn precision_as_displayed_rounds_results_and_decisions() {
    let shop = || {
        let mut book = book(&["Ore (0-9) | y:0", "Price", "Cost | =B1*B2 | <= | 10", "Bought (maximise) | o:=B1"]);
        let tenths = Format::new().set_background_color("#FFFF00").set_num_format("0.0");
        book.sheet.write_with_format(0, 1, 0, &tenths).unwrap();
        book.sheet.write_formula_with_format(1, 1, "=13/5", &Format::new().set_num_format("$#,##0")).unwrap();
        book
    };
    shop().solve(&[]).proves(10.0 / 2.6);
    shop().respell("<calcPr ", "<calcPr fullPrecision=\"0\" ").solve(&[]).proves(3.3);
}
