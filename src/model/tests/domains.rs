use super::kit::*;
use crate::workbook::ValidationKind::{Custom, Decimal, Whole};
use crate::workbook::ValidationOperator::*;

/// A model whose decisions are in B2:C9.
fn with(rows: &str) -> Book {
    book(&format!("| | | | | | Maximise | o:=SUM(B2:C9) ;; {rows}"))
}

#[test]
fn brackets_in_a_label_give_the_domain() {
    let rows = "A (0-5) | y:0 ;; B (1 to 6, integer) | y: ;; C (any sign) | y:0 ;; D (10-50, step 5) | y:0 ;; E | y:0";
    let book = with(rows);
    assert_eq!(book.domains(), ["0..5", "1..6 whole", "-inf..inf", "10..50 step 5", "0..inf"]);
    let unstated: Vec<_> = book.model().decisions.iter().map(|decision| decision.allowed.fraction_unstated()).collect();
    assert_eq!(unstated, [true, false, true, false, true]);
}

#[test]
fn a_binary_is_written_in_the_kind_that_its_cell_holds() {
    let book = with("A | y:FALSE ;; B | y:No ;; C (yes/no) | y: ;; D (binary) | y:yes");
    assert_eq!(book.domains(), ["false/true", "No/Yes", "0/1", "no/yes"]);
}

#[test]
fn a_heading_that_counts_means_whole_unless_something_says_otherwise() {
    let rows = "Tax Level (0-5) | y:0 ;; Water level (0-2.5) | y:0 ;; Count (fractional) | y:0 ;; Count | y:0";
    let book = with(rows).validate("B5", Decimal, Between, &["0", "3"]);
    assert_eq!(book.domains(), ["0..5 whole", "0..2.5", "0..inf", "0..3"]);
}

#[test]
fn a_row_label_and_a_heading_both_hold() {
    assert_eq!(with("| Hire (0-9, whole) ;; Boss (1-20) | y:0 ;; Imp | y:0").domains(), ["1..9 whole", "0..9 whole"]);
}

#[test]
fn a_heading_reaches_past_an_empty_row_but_not_into_another_table() {
    let rows = "| Cost | Hire (whole) ;; Imp | 1 | y:0 ;; ;; Orc | 2 | y:0 ;; ;; | Share | y:0";
    assert_eq!(with(rows).domains(), ["0..inf whole", "0..inf whole", "0..inf"]);
    assert_eq!(with("| Hire (0-5) ;; Imp | y:0 ;; ;; Bias (-1..1) | y:0").domains(), ["0..5", "-1..1"]);
}

#[test]
fn a_merged_heading_covers_the_headings_under_it() {
    let book =
        with("| Build (binary) ;; | Mon | Tue ;; Mill | y:0 | y:0").sheet(|sheet| sheet.merges.push(area("B2:C2")));
    assert_eq!(book.domains(), ["0/1", "0/1"]);
}

#[test]
fn a_merged_heading_reaches_decisions_past_other_rows() {
    let book =
        with("| Build (0-3) ;; Day | 1 | 2 ;; ;; Mill | y:0 | y:0").sheet(|sheet| sheet.merges.push(area("B2:C2")));
    assert_eq!(book.domains(), ["0..3", "0..3"]);
}

#[test]
fn notes_names_and_joined_text_count_as_labels() {
    let book = with(r#"A | y:0 ;; B | y:0 ;; ="C (0-"&E4&")" | y:0 | | | 7"#);
    assert_eq!(
        book.note("B2", "1-3, whole").name("GuardCount", "S!$B$3").domains(),
        ["1..3 whole", "0..inf whole", "0..7"]
    );
}

#[test]
fn validation_limits_shift_with_the_cell_and_follow_the_inputs() {
    let book = with("A | y:0 | | 3 ;; B | y:0 | | 7").validate("B2:B3", Whole, Between, &["-1", "D2"]);
    assert_eq!(book.domains(), ["-1..3 whole", "-1..7 whole"]);
    assert_eq!(book.flag("set", "D3=4.5").domains()[1], "-1..4 whole");
}

#[test]
fn every_validation_operator_is_a_bound_or_a_constraint() {
    let cases = [
        (Whole, Greater, "3..inf whole", ""),
        (Whole, Less, "0..1 whole", ""),
        (Whole, Equal, "2..2 whole", ""),
        (Whole, NotEqual, "0..inf whole", "; B2<>2"),
        (Decimal, GreaterOrEqual, "2..inf", ""),
        (Decimal, LessOrEqual, "0..2", ""),
        (Decimal, Less, "0..2", "; B2<2"),
        (Decimal, NotBetween, "0..inf", "; formula0:true"),
    ];
    for (kind, operator, domain, constraint) in cases {
        let book = with("A | y:0").validate("B2", kind, operator, &["2", "4"]);
        assert_eq!((book.domains(), book.outline()), (vec![domain.into()], vec![format!("S: Max H1; B2{constraint}")]));
    }
}

#[test]
fn a_validation_that_reads_other_yellow_cells_is_a_constraint_and_brings_them_in() {
    let book = with("A | y:0 | | y:0").validate("B2", Decimal, Between, &["1", "D2"]);
    assert_eq!(book.outline(), ["S: Max H1; B2 D2; B2<=formula0"]);
    let book = with("A | y:0").validate("B2", Custom, Between, &["AND(B2>=-3,MOD(B2,2)=0)"]);
    assert_eq!(
        (book.outline(), book.domains()),
        (vec!["S: Max H1; B2; formula0:true".into()], vec!["-inf..inf".into()])
    );
}

#[test]
fn lists_are_typed_or_in_cells() {
    let book = with("A | y:1 | | | Bow ;; B | y:Bow | | | Axe ;; | | | | bow");
    assert_eq!(book.list("B2", r#""-1, 2,4,2""#).list("B3", "$E:$E").domains(), ["-1,2,4", "Bow,Axe"]);
}

#[test]
fn a_list_that_depends_on_decisions_becomes_a_constraint() {
    let book = with("A | y:Axes ;; B | y:Bow").list("B2", r#""Axes,Bows""#).list("B3", "INDIRECT(B2)");
    assert!(book.outline()[0].ends_with("B2 B3; formula0:true"), "{:?}", book.outline());
}

#[test]
fn a_constraint_below_zero_replaces_the_usual_lower_bound() {
    let book = with("A | y:0 | >= | -5 ;; B | y:0 | | g:=AND(-2<=B3,B3<9) ;; C | y:0 | >= | =B2-9 ;; D | y:0 | >= | 1");
    assert_eq!(book.domains(), ["-inf..inf", "-inf..inf", "0..inf", "0..inf"]);
}

#[test]
fn an_empty_domain_names_its_cell() {
    assert_says(&with("A (5-1) | y:0").error(), &["S!B2", "from 5 to 1"]);
    assert_says(&with("A | y:0").validate("B2", Whole, Less, &["-3"]).error(), &["S!B2", "(any sign)"]);
}

fn groups(book: &Book) -> Vec<Option<usize>> {
    book.model().decisions.iter().map(|decision| decision.distinct).collect()
}

#[test]
fn all_different_covers_the_decisions_that_share_the_label() {
    let book = with("| P (all different) | Q (all different, 5-9) ;; A | y:0 | y:0 ;; B | y:0 | y:0");
    assert_eq!(book.domains(), ["1..2 whole", "5..9 whole", "1..2 whole", "5..9 whole"]);
    assert_eq!(groups(&book), [Some(0), Some(1), Some(0), Some(1)]);
    assert_eq!(groups(&with("Slot (all different) | y:0 ;; Slot (all different) | y:0")), [Some(0); 2]);
}

#[test]
fn groups_that_overlap_are_spelled_out() {
    let book = with("| P (all different) ;; Q (all different) | y:0 | y:0 ;; R | y:0");
    assert_eq!(groups(&book), [Some(0), None, Some(0)]);
    assert_eq!(book.outline(), ["S: Max H1; B3 C3 B4; B3<>C3"]);
}

#[test]
fn a_locked_value_stays_taken_in_its_group() {
    let order = "| Order (all different) ;; A | y:1 ;; B | y:2 ;; C | y:2";
    assert_eq!(with(order).flag("lock", "B4").domains(), ["1,3", "1,3"]);
    assert_eq!(with(order).flag("lock", "B4:B5").outline(), ["S: Max H1; B3; B4<>B5"]);
}
