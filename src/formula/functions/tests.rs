use std::fmt::Write;

use super::*;
use crate::formula::testing::{at, workbook};
use crate::formula::{Contents, Engine, Formulas, Scalar, general_format};
use crate::graph::{Range, Sampling};
use crate::workbook::Value;

const CASES: &str = include_str!("cases.txt");

const DATA: [(&str, &str); 11] = [
    ("A1", "10"),
    ("A2", "20"),
    ("A3", "30"),
    ("A4", "40"),
    ("B1", "red"),
    ("B2", "blue"),
    ("B3", "green"),
    ("B4", "red"),
    ("C1", "4"),
    ("C3", "=2*4"),
    ("C4", "=\"\""),
];

fn spelled(value: &Value) -> String {
    match value {
        Value::Number(number) => general_format((number * 1e12).round() / 1e12),
        Value::Text(text) => format!("\"{text}\""),
        Value::Bool(truth) => truth.to_string().to_uppercase(),
        Value::Error(kind) => kind.text().into(),
        Value::Blank => String::new(),
    }
}

#[test]
fn formulas_give_what_excel_gives() {
    let wrong = CASES.lines().filter_map(|line| {
        let (formula, expected) = line.rsplit_once(" = ").unwrap();
        let book = workbook(&[&DATA[..], &[("H2", &format!("={formula}"))]].concat());
        let value = Engine::new(&Formulas::new(&book), &Contents::new()).value(at("H2")).map(|value| spelled(&value));
        (value.as_deref() != Ok(expected)).then(|| format!("{line}, not {value:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_function_has_a_case() {
    let names = CATEGORIES.iter().flat_map(|(_, entries)| *entries).flat_map(|(names, ..)| names.split(' '));
    assert_eq!(names.filter(|name| !CASES.contains(&format!("{name}("))).collect::<Vec<_>>(), [""; 0]);
}

/// E1 and E2 are the unknowns. F1:F4 mix numbers, text, logicals and errors as they change.
const MIXED: [(&str, &str); 4] = [
    ("F1", "=IF(E1>1,E2,\"\")"),
    ("F2", "=CHOOSE(E2+3,\"red\",TRUE,7,\"Blue\")"),
    ("F3", "=E1*2.5"),
    ("F4", "=IF(E2=5,1/0,E1>E2)"),
];

const ON_UNKNOWNS: &[&str] = &[
    "F1+F3",
    "F1&F2&E1",
    "F1=F2",
    "F2<F1",
    "F2>=\"c\"",
    "F4=F1",
    "F4>E1",
    "-F2",
    "SUM(F1:F4)",
    "COUNT(F1:F4)",
    "COUNTA(F1:F4)",
    "COUNTBLANK(F1:F4)",
    "MIN(F1:F2)",
    "MAX(F1:F3)",
    "AVERAGE(F1:F2)",
    "PRODUCT(F1:F3)",
    "AND(F1:F4)",
    "OR(F1:F2)",
    "IFERROR(F4,F2)",
    "IFNA(F4,1)",
    "ISNA(MATCH(E1*10,A1:A4,0)/E2)",
    "TYPE(F2)",
    "ERROR.TYPE(F2+F4)",
    "ISNUMBER(F2)",
    "SWITCH(F2,\"RED\",1,7,E1)",
    "IFS(E1>2,F1,E2>0,F2)",
    "COUNTIF(F1:F4,\">\"&E2)",
    "COUNTIF(F1:F4,E1)",
    "COUNTIF(B1:B4,F2)",
    "COUNTIF(F1:F4,\"<>7\")",
    "COUNTIF(F1:F4,TRUE)",
    "COUNTIF(A1:A4,F3&\"0\")",
    "SUMIF(F1:F4,\"<=2\",A1:A4)",
    "MAXIFS(A1:A4,F1:F4,\">0\")",
    "SUMIF(A1:A4,\"<\"&E1*10,F1:F4)",
    "VLOOKUP(F3*4,A1:B4,2)",
    "VLOOKUP(F3*4,A1:C4,E2,FALSE)",
    "VLOOKUP(F2,B1:C4,2,0)",
    "MATCH(F3,{5,2.5,-1},-1)",
    "MATCH(7,F1:F4,0)",
    "MATCH(F1,F2:F4,0)",
    "MATCH(2,E1:E2)",
    "MATCH(3,F1:F3)",
    "XLOOKUP(F3*3,A1:A4,B1:B4,\"none\",1)",
    "XMATCH(F2,B1:B4,0,-1)",
    "INDEX(A1:C4,E1,E2)",
    "SUM(INDEX(A1:C4,E1,E2))",
    "INDEX(A1:C4,MAX(1,MIN(4,E1)),MAX(1,MIN(3,E2)))",
    "SUM(OFFSET(A2,E1,0,E2))",
    "SUM(A1:INDEX(A1:A4,E1))",
    "SUMPRODUCT(CHOOSE(E1,A1:A4,C1:C3)*2)",
    "SUMPRODUCT((A1:A4>E1*9)*A1:A4)",
    "SUMPRODUCT(F1:F3,A1:A3)",
    "LARGE(F1:F3,E2)",
    "MEDIAN(E1,F3,E2,1,-E2,0.5,F3-1)",
    "RANK(E2,F1:F3)",
    "VAR(F1:F3)",
    "CORREL(F1:F3,A1:A3)",
    "NPV(0.1,F1:F3)",
    "ROUND(F3/E2,E1)",
    "MOD(F3,E2)",
    "FLOOR(F3,E2)",
    "CEILING.MATH(F3,2,E2)",
    "ODD(F3)",
    "E1^E2",
    "SQRT(F3)",
    "LN(E2)",
    "LEN(F3&F2)",
    "RIGHT(F3)=\"5\"",
    "VALUE(LEFT(F3,2))",
    "GEOMEAN(F1:F3)",
    "MDETERM(E1:E2*{1,2}+{0,1;2,0})",
    "SUM(MINVERSE(E1:E2*{1,2}+{0,1;2,0}))",
    "SUM(MMULT({1,2},E1:E2))",
    "SUBTOTAL(4,F1:F3)",
    "AGGREGATE(9,6,F1:F4)",
    "IF(E1>0,F3&\"x\",F2)=\"5X\"",
];

/// The value that a scalar has at a point.
fn value_at(engine: &Engine, scalar: &Scalar, point: &[f64]) -> String {
    let algebra = &engine.algebra;
    let probe = |values: &[Value]| {
        Value::from(spelled(&values[0]).bytes().fold(0u32, |hash, b| hash.wrapping_mul(31) ^ u32::from(b)) as f64)
    };
    let node = algebra.number(&algebra.defer("probe", std::slice::from_ref(scalar), probe)).node();
    algebra.graph.borrow().evaluate(point, Sampling::default())[node.index()].to_string()
}

#[test]
fn a_compiled_formula_agrees_with_recalculation_everywhere() {
    for formula in ON_UNKNOWNS {
        let book = workbook(&[&DATA[..], &MIXED, &[("H2", &format!("={formula}"))]].concat());
        let formulas = Formulas::new(&book);
        for range in [Range::new(-2.0, 5.0, true), Range::new(-2.0, 5.0, false), Range::new(-2.0, f64::INFINITY, true)]
        {
            let mut engine = Engine::new(&formulas, &Contents::new());
            for (index, cell) in ["E1", "E2"].into_iter().enumerate() {
                let input = engine.algebra.graph.get_mut().input(index, range);
                engine.give(at(cell), Scalar::Number(input));
            }
            let compiled = engine.scalar(at("H2")).unwrap_or_else(|fault| panic!("{formula}: {fault:?}"));
            for point in (0..64).map(|n| [f64::from(n / 8 - 2), f64::from(n % 8 - 2)]) {
                let mut plain =
                    Engine::new(&formulas, &[(at("E1"), point[0].into()), (at("E2"), point[1].into())].into());
                let expected = plain.scalar(at("H2")).unwrap();
                let same = value_at(&engine, &compiled, &point) == value_at(&plain, &expected, &[]);
                assert!(same, "{formula} at {point:?} in {range:?} should be {expected:?}");
            }
        }
    }
}

#[test]
fn the_manual_lists_exactly_the_functions() {
    let symbolic =
        CATEGORIES.iter().flat_map(|(category, entries)| entries.iter().map(move |entry| (*category, entry.0)));
    let plain =
        plain::CATEGORIES.iter().flat_map(|(category, functions)| functions.iter().map(move |f| (*category, f.name)));
    let manual = include_str!("../../../docs/functions.md").replace('\r', "");
    for functions in [symbolic.collect::<Vec<_>>(), plain.collect()] {
        let mut table = String::from("|---|---|\n");
        for category in functions.chunk_by(|a, b| a.0 == b.0) {
            let mut names: Vec<&str> = category.iter().flat_map(|(_, names)| names.split(' ')).collect();
            names.sort_unstable();
            writeln!(table, "| {} | {} |", category[0].0, names.join(" ")).unwrap();
        }
        assert!(manual.contains(&format!("{table}\n")), "docs/functions.md should have this table:\n{table}");
    }
    assert!(manual.contains(&format!("{} functions", BY_NAME.len())), "there are {} functions", BY_NAME.len());
}
