use super::kit::*;

/// Decisions B1:B2, the target B3, results in B4:C4 and limits in E1:E2.
fn shop(settings: &str) -> Book {
    let cells = "Stools | 0 | | | 4 ;; Tables | 0 | | | -2 ;; Takings | =B1+B2 ;; Wood | =B1*2 | =B2*3";
    book(cells).saved("adj=S!$B$1:$B$2 opt=S!$B$3 neg=1").saved(settings)
}

#[test]
fn decisions_are_unions_that_may_overlap() {
    let book = shop("adj=S!$B$2,S!$B$1:$B$2 adj1=S!$F$9");
    assert_eq!(book.outline(), ["S: Max B3; B2 B1 F9"]);
    assert_eq!((book.model().source, book.warnings()), (Source::Solver, String::new()));
}

#[test]
fn the_goal_is_as_saved() {
    assert_eq!(
        ["typ=2", "typ=3 val=0.5", "opt="].map(|setting| shop(setting).model().goal),
        [Goal::Min, Goal::Aim(0.5), Goal::Satisfy]
    );
    assert_eq!(shop("opt=S!$B$1").outline(), ["S: Max B1; B1 B2"]);
}

#[test]
fn a_right_side_may_be_a_number_a_cell_a_range_a_name_or_a_formula() {
    let constraints = |right: &str| {
        let book =
            shop(&format!("num=1 lhs1=S!$B$4:$C$4 rel1=1 rhs1={right} lhs2=#REF! rel2=1")).name("Stock", "S!$E$1:$E$2");
        book.outline()[0].replace("S: Max B3; B1 B2; ", "")
    };
    assert_eq!(constraints("-2.5"), "B4<=-2.5 C4<=-2.5");
    assert_eq!(constraints("S!$E$1"), "B4<=E1 C4<=E1");
    assert_eq!(constraints("Stock"), "B4<=E1 C4<=E2");
    assert_eq!(constraints("S!$B$1:$B$2*2"), "B4<=formula0 C4<=formula1");
    assert_eq!(constraints("INDEX(Stock,S!$B$1+1)"), "B4<=formula0 C4<=formula0");
}

#[test]
fn whole_binary_and_permutation_are_domains() {
    let binary_then_whole = "num=2 lhs1=S!$B$1 rel1=5 rhs1=バイナリ lhs2=S!$B$1:$B$2 rel2=4 rhs2=\"integer\"";
    assert_eq!(shop(binary_then_whole).domains(), ["0/1", "0..inf whole"]);
    assert_eq!(shop("int=1").domains(), ["0..inf whole"; 2]);
    let permutation = shop("num=1 lhs1=S!$B$1:$B$2 rel1=6 neg=2");
    assert_eq!(permutation.domains(), ["1..2 whole"; 2]);
    assert_eq!(permutation.model().decisions[1].distinct, Some(0));
    assert_eq!(shop("num=1 lhs1=S!$B$4 rel1=4").outline(), ["S: Max B3; B1 B2; B4=formula0"]);
}

#[test]
fn decisions_are_at_least_zero_unless_freed_or_bounded_by_a_constant() {
    assert_eq!(shop("neg=2").domains(), ["-inf..inf"; 2]);
    assert_eq!(shop("num=1 lhs1=S!$B$2 rel1=3 rhs1=S!$E$2").domains(), ["0..inf", "-inf..inf"]);
    assert_eq!(shop("num=1 lhs1=S!$B$2 rel1=2 rhs1=-1").domains()[1], "-inf..inf");
    assert_eq!(shop("num=1 lhs1=S!$B$2 rel1=3 rhs1=S!$B$4-5").domains()[1], "0..inf");
}

#[test]
fn defaults_and_ignored_settings_are_announced() {
    assert_says(&shop("neg=").warnings(), &["sheet S", "solver_neg", "at least 0"]);
    assert_says(&shop("rlx=1 int=1").warnings(), &["sheet S", "Ignore Integer Constraints"]);
    assert_eq!(shop("rlx=1").warnings(), "");
}

#[test]
fn faults_name_their_place() {
    assert_says(&shop("opt=S!$H$1").error(), &["S!H1", "blank", "--target"]);
    assert_says(&shop("opt=S!$E$1").error(), &["S!E1", "number"]);
    assert_says(&shop("adj=S!$B$1:$B$3").error(), &["S!B3", "formula"]);
    assert_says(&shop("adj=S!$F$1:$Z$99999").error(), &["1 million decisions"]);
    assert_says(&shop("num=1 lhs1=S!#REF! rel1=1 rhs1=1").error(), &["sheet S", "constraint 1", "#REF!"]);
    assert_says(&shop("num=1 lhs1=S!$B$4 rel1=1 rhs1=Lost").name("Lost", "S!#REF!").error(), &["solver_rhs1", "#REF!"]);
    assert_says(&shop("num=1 lhs1=S!$B$4 rel1=1 rhs1=Nowhere").error(), &["Nowhere", "not defined"]);
    assert_says(&shop("num=1 lhs1=S!$B$4:$C$4 rel1=1 rhs1=S!$E$1:$E$3").error(), &["2 cells with 3"]);
    assert_says(&shop("num=4000000000").error(), &["solver_rel1", "missing"]);
}

#[test]
fn a_saved_model_comes_before_colours_with_a_warning_if_they_differ() {
    let both = |settings| {
        let agreeing = "adj=S!$B$1 opt=S!$B$2 neg=1 num=2 lhs1=S!$B$1 rel1=1 rhs1=5 lhs2=S!$A$3 rel2=1 rhs2=S!$C$3";
        book("Stools (0-5) | y:0 ;; Maximise | o:=B1 ;; =B1*2 | <= | 9").saved(agreeing).saved(settings)
    };
    assert_eq!(both("").warnings(), "");
    assert_says(&both("rhs1=6").warnings(), &["Sheet S", "constraints", "--from colours"]);
    assert_eq!(both("typ=2").model().goal, Goal::Min);
    assert_eq!(both("typ=2").flag("from", "solver").warnings(), "");
    assert_eq!(both("typ=2").flag("from", "colours").outline(), ["S: Max B2; B1; A3<=C3"]);
    assert_says(&book("y:0 | o:=A1").flag("from", "solver").error(), &["no model saved", "--from"]);
}

#[test]
fn a_target_on_another_sheet_is_for_the_only_saved_model() {
    let book = book("0 | =A1 ;; # Summary ;; =S!B1*2").saved("adj=S!$A$1 opt=S!$B$1 typ=2");
    assert_eq!(book.flag("target", "Summary!A1").outline(), ["S: Min A1; A1"]);
}

#[test]
fn each_flag_overrides_only_its_own_part() {
    let limited = || shop("num=1 lhs1=S!$B$4 rel1=1 rhs1=9");
    assert_eq!(limited().flag("minimize", "").outline(), ["S: Min B3; B1 B2; B4<=9"]);
    assert_eq!(limited().flag("target", "C4").outline(), ["S: Max C4; B1 B2; B4<=9"]);
    assert_eq!(limited().flag("decide", "B1").outline(), ["S: Max B3; B1; B4<=9"]);
    assert_eq!(limited().flag("decide", "B1=1-3,whole").domains(), ["1..3 whole", "0..inf"]);
    assert_eq!(limited().flag("rule", "C4<=2").outline(), ["S: Max B3; B1 B2; B4<=9 C4<=2"]);
}

#[test]
fn opensolver_for_sheets_keeps_its_models_on_a_hidden_sheet() {
    let with = |entries: &str| {
        let shop = "# Bob's ;; Stools | 0 ;; Tables | 0 ;; Takings | =B1+B2 ;; Wood | =B1*2 | 9";
        let common = "=ModelSheet='Bob''s'!A:Z ;; =solver_adj='Bob''s'!B1 ;; =solver_adj1='Bob''s'!B2 ;; =solver_num=2";
        book(&format!("{shop} ;; # __OpenSolver__ ;; {common} ;; =solver_lhs1=B2 ;; =solver_rel1=5 ;; {entries}"))
    };
    let current = with("=solver_opt=B3 ;; =solver_typ=1 ;; =solver_lhs2=B4 ;; =solver_rel2=1 ;; =solver_rhs2=C4");
    assert_eq!((current.outline(), current.warnings()), (vec!["Bob's: Max B3; B1 B2; B4<=C4".into()], String::new()));
    assert_eq!(current.domains(), ["0..inf", "0/1"]);
    let early = with("=solver_obj=B3 ;; =solver_lhs0=B4 ;; =solver_rel0=3 ;; =solver_rhs0=C4");
    assert_eq!(early.outline(), ["Bob's: Min B3; B1 B2; B4>=C4"]);
    assert_says(&with("=solver_opt=B3").error(), &["constraint 2", "OpenSolver's sidebar"]);
}
