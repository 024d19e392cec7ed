use super::kit::*;

fn spilled(last_value: &str) -> String {
    wrapped("\"COMPUTED_VALUE\"", last_value)
}

/// The loot of at most the chosen level spills down column F, and each piece costs B3 to carry.
fn loot(cost: u32) -> Book {
    book(&[
        &format!("Level (1-4, whole) | y:2 | | 1 | 5 | {}", wrapped("FILTER(E1:E4,D1:D4<=B1)", "5.0")),
        &format!("Haul (maximise) | o:=SUM(F1:F9)-B3*COUNT(F1:F9) | | 2 | 3 | {}", spilled("3.0")),
        &format!("Cost | {cost} | | 3 | 2"),
        " | | | 4 | 4",
    ])
}

#[test]
fn a_wrapped_spill_grows_in_the_form_that_sheets_reads() {
    let solved = loot(1).solve(&[]);
    solved.proves(10.0);
    assert_eq!(solved.cell("F4"), format!("<f>{}</f><v>4</v>", &spilled("4")[1..]));
    solve(solved.copy, &["--set", "B3=4"]).proves(1.0);
}

#[test]
fn a_wrapped_spill_shrinks() {
    let solved = loot(4).solve(&[]);
    assert_eq!(solved.proves(1.0).cell("F2"), "");
}

#[test]
fn other_programs_show_the_new_value_of_a_wrapped_formula() {
    let kinds = format!("Kinds (maximise) | o:{}", wrapped("COUNTUNIQUE(B1:B2)", "1.0"));
    let solved = book(&["Axes (0-1, whole) | y:0", "Bows (0-1, whole) | y:0", &kinds]).solve(&[]);
    assert!(solved.proves(2.0).cell("B3").ends_with("),2)</f><v>2</v>"), "{}", solved.cell("B3"));
}

#[test]
fn an_import_keeps_its_values_and_a_query_of_decisions_is_refused() {
    let with = |formula| {
        let prices = format!("Prices | {} | {}", wrapped(formula, "2.0"), spilled("7.0"));
        book(&["Axes (0-3, whole) | y:0", "Worth (maximise) | o:=B1*C3", &prices])
            .respell("</f><v>0</v>", "</f>")
            .solve(&[])
    };
    assert!(
        with("IMPORTRANGE(\"prices\",\"A1:B1\")").proves(21.0).model["warnings"].to_string().contains("IMPORTRANGE")
    );
    with("QUERY(A1:B1,\"select B\")").is_refused(&["B3", "QUERY"]);
}

#[test]
fn a_blank_passes_through_a_formula_in_sheets_alone() {
    let rows =
        ["Hits (0-2, whole) | y:0", "Speed", "Speed given | =B2", "Damage (maximise) | o:=B1*IF(ISBLANK(B3),4,B3+1)"];
    book(&rows).exported().solve(&[]).proves(8.0);
    book(&rows).solve(&[]).proves(2.0);
}

#[test]
fn a_cell_that_holds_its_last_roll_keeps_it_unless_a_decision_rolls_again() {
    let with = |trigger| {
        let roll = format!("Roll | =IF({trigger},RANDBETWEEN(1,6),B2)");
        let rows = ["Hits (0-2, whole) | y:0", &roll, "Damage (maximise) | o:=B1*B2"];
        book(&rows).respell(",B2)</f><v>0</v>", ",B2)</f><v>4</v>").exported().solve(&[])
    };
    with("C1").proves(8.0);
    with("B1>1").is_refused(&["B2", "circular"]);
}
