use super::kit::*;

const SHOP: &str = "
    Stools (0-9, whole) | y:0
    Tables              | y:0
    Wood                | =B1+B2 | <= | b:8
    Takings (max)       | o:=B1*D4+B2 | Price | b:3";

fn sweeps(book: &Book) -> Vec<String> {
    let values = |values: &[_]| values.iter().map(spell_value).collect::<Vec<_>>().join(",");
    book.model().sweeps.iter().map(|sweep| format!("{}={}", sweep.cell.a1(), values(&sweep.values))).collect()
}

#[test]
fn flags_alone_make_a_model() {
    let book = book("0 ;; 0 ;; =A1+A2").flag("target", "A3").flag("minimize", "").flag("decide", "A1:A2=0-4,whole");
    let book = book.flag("rule", "=AND(A3>=3, A1 ≤ 2*A2)").flag("rule", "A1:A2<4").flag("rule", "OR(A1=1,A2=1)");
    assert_eq!(book.outline(), ["S: Min A3; A1 A2; A3>=3 A1<=formula0 A1<4 A2<4 formula0:true"]);
    assert_eq!((book.model().source, book.domains()), (Source::Flags, vec!["0..4 whole".into(); 2]));
}

#[test]
fn flags_without_a_target_make_a_puzzle() {
    let book = book("0 | 0 | 0").flag("decide", "A1:C1=all different").flag("rule", "A1=3");
    assert_eq!(book.outline(), ["S: Satisfy; A1 B1 C1; A1=3"]);
    assert_eq!(book.domains(), ["1..3 whole"; 3]);
}

#[test]
fn each_flag_overrides_only_its_own_part() {
    assert_eq!(book(SHOP).flag("minimize", "").outline(), ["S: Min B4; B1 B2; B3<=D3"]);
    assert_eq!(book(SHOP).flag("rule", "B2>=1").outline(), ["S: Max B4; B1 B2; B3<=D3 B2>=1"]);
    assert_eq!(book(SHOP).flag("decide", "Stools=2-20").domains(), ["2..20 whole", "0..inf"]);
    let narrowed = book(SHOP).flag("decide", "B1");
    assert_eq!(narrowed.outline(), ["S: Max B4; B1; B3<=D3"]);
    assert_says(&narrowed.warnings(), &["S!B2", "--decide"]);
}

#[test]
fn set_gives_values_and_locks_a_decision() {
    let book = book(SHOP).flag("set", "Wood=60").flag("set", "S!F1=TRUE").flag("set", "Tables=20%");
    let contents: Vec<_> =
        book.find().unwrap().contents.iter().map(|(cell, value)| (cell.a1(), spell_value(value))).collect();
    assert_eq!(
        contents,
        [("F1", "true"), ("B2", "0.2"), ("D3", "60")].map(|(cell, value)| (cell.into(), value.into()))
    );
    assert_eq!(book.outline(), ["S: Max B4; B1; B3<=D3"]);
}

#[test]
fn constraints_on_locked_decisions_still_hold() {
    assert_eq!(book(SHOP).flag("lock", "B1:B2").outline(), ["S: Max B4; ; B3<=D3"]);
}

#[test]
fn a_bare_address_is_on_the_sheet_that_has_the_model() {
    let one = book(&format!("# Notes ;; Hello ;; # Shop{SHOP}")).flag("set", "D3=1");
    assert_eq!(one.find().unwrap().contents.keys().next().unwrap().sheet, 1);
    let two = || book(&format!("# A{SHOP}\n# B{SHOP}"));
    assert_says(&two().flag("set", "D3=1").error(), &["--set D3=1", "A, B", "--sheet"]);
    assert_eq!(two().flag("rule", "B!B2<=1").outline(), ["A: Max B4; B1 B2; B3<=D3", "B: Max B4; B1 B2; B3<=D3 B2<=1"]);
}

#[test]
fn bad_flags_are_refused_by_name() {
    let cases: [(&str, &str, &[&str]); 14] = [
        ("sheet", "Shed", &["--sheet", "Shed", ": S"]),
        ("target", "B1:B2", &["--target", "one cell"]),
        ("target", "D4", &["S!D4", "no decision"]),
        ("decide", "B3", &["--decide", "S!B3", "formula"]),
        ("decide", "B1=lots", &["--decide", "lots", "whole"]),
        ("rule", "B3+", &["--rule B3+", "cannot be read"]),
        ("rule", "B3", &["--rule", "TRUE or FALSE"]),
        ("rule", "D3<5", &["--rule", "no decision"]),
        ("set", "B3=1", &["--set", "S!B3", "formula"]),
        ("set", "D3=6o", &["--set", "S!D3", "6o"]),
        ("lock", "D3", &["--lock", "S!D3"]),
        ("sweep", "B3=1,2", &["--sweep", "S!B3", "formula"]),
        ("sweep", "D3=9..1", &["--sweep", "empty"]),
        ("sweep", "B1=1,2", &["--sweep", "--lock S!B1"]),
    ];
    for (flag, text, words) in cases {
        assert_says(&book(SHOP).flag(flag, text).error(), words);
    }
    assert_says(&book(SHOP).flag("sweep", "D3=1..101").flag("sweep", "D4=1..100").error(), &["10,000"]);
    assert_says(&book("y:0 | g:=A1>1").flag("minimize", "").error(), &["no target", "--target"]);
}

#[test]
fn sweeps_come_from_the_flag_else_from_try() {
    let tried = || book(&SHOP.replace("Price", "Price (try 1, 2)")).note("D3", "try 4..8 step 2");
    assert_eq!(sweeps(&tried()), ["D3=4,6,8", "D4=1,2"]);
    assert_eq!(sweeps(&tried().flag("sweep", "Price=5..6")), ["D4=5,6"]);
    assert_eq!(
        sweeps(&book(&SHOP.replace("b:8", "b:8 | try 7, 9 ;; ;; Unused (try 1, 2) | b:1").replace("D4", "1"))),
        ["D3=7,9"]
    );
    assert_says(&book(SHOP).note("D3", "try 1..99999").error(), &["S!D3", "10,000"]);
    assert_says(&book(SHOP).flag("sweep", "H9=1,2").warnings(), &["S!H9", "does not depend"]);
}

#[test]
fn gold_that_is_for_looks_gives_way_to_a_target_and_decisions_from_flags() {
    let with_heading = |heading: &str| {
        let cells = format!("{heading} | FFF2CC:10 ;; Total (max) | FFF2CC:=B1+Buffs!B1 ;; # Buffs ;; Rage | 0");
        book(&cells).flag("target", "S!B2").flag("decide", "Buffs!B1=0-1").model().decisions.len()
    };
    assert_eq!([with_heading("FFF2CC:Strength"), with_heading("Strength")], [1, 2]);
}
