//! Holds every claim about small random sheets to brute force by plain recalculation.
//!
//! `RANDOM_SHEETS=100000 cargo test --lib random_sheets -- --nocapture` runs more of them.

use std::collections::BTreeMap;
use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{flags, try_case};
use crate::formula::Engine;
use crate::formula::testing::at;
use crate::options::{Goal, Method};
use crate::outcome::Status;
use crate::solve::{Control, solve};
use crate::study::Case;
use crate::workbook::Value;

const DATA: [(&str, &str); 12] = [
    ("E1", "-2"),
    ("E2", "0"),
    ("E3", "1.5"),
    ("E4", "4"),
    ("F1", "7"),
    ("F2", "-3"),
    ("F3", "0.5"),
    ("F4", "2"),
    ("G1", "fire"),
    ("G2", "ice"),
    ("G3", "Fire"),
    ("G4", "storm"),
];

/// `n` is a number, `c` a condition, `d` a decision, `k` a constant other than 0 and `~` a comparison.
const NUMBERS: &[&str] = &[
    "(n+n)",
    "(n-n)",
    "(n+k*n)",
    "(d+d+n)",
    "n*k",
    "n/k",
    "d*n",
    "c*n",
    "ABS(n)",
    "MIN(n,n)",
    "MAX(n,n)",
    "MAX(n,n,k)",
    "IF(c,n,n)",
    "IF(c,k,0)",
    "IFS(c,n,c,n,TRUE,k)",
    "SWITCH(d,0,n,1,k,n)",
    "CHOOSE(d+2,n,k,n,k,n)",
    "INT(n/k)",
    "ROUND(n/k,0)",
    "ROUND(n*k,1)",
    "FLOOR(n,2)",
    "CEILING(n,0.5)",
    "TRUNC(n/k)",
    "ROUNDUP(n/3,0)",
    "MOD(n,k)",
    "SIGN(n)",
    "VLOOKUP(n,E1:F4,2)",
    "IFERROR(VLOOKUP(n,E1:F4,2,FALSE),k)",
    "IFNA(MATCH(n,A1:A3,0),k)",
    "INDEX(F1:F4,MAX(1,d))",
    "INDEX(A1:A3,MIN(3,ABS(d)+1))",
    "COUNTIF(A1:A3,\"~\"&n)",
    "COUNTIF(A1:A3,k)",
    "SUMIF(A1:A3,\"~1\",F1:F3)",
    "SUMIF(E1:E3,d,A1:A3)",
    "SUMPRODUCT((A1:A3~k)*F1:F3)",
    "SUMIF(G1:G4,INDEX(G1:G4,MOD(d,4)+1),F1:F4)",
    "LARGE(A1:A3,2)",
    "d^2",
    "SQRT(d)",
    "IFERROR(k/d,n)",
    "n/d",
    "LEN(d*7)",
    "FACT(ABS(d))",
];
const CONDITIONS: &[&str] = &[
    "(n~n)",
    "(n~k)",
    "(n~k)",
    "(d~k)",
    "AND(c,c)",
    "OR(c,c)",
    "NOT(c)",
    "XOR(c,c)",
    "IF(c,c,TRUE)",
    "ISEVEN(d)",
    "ISERROR(n)",
    "(INDEX(G1:G4,d)=\"fire\")",
    "(INDEX(G1:G4,ABS(d)+1)<>INDEX(G1:G4,MOD(d,4)+1))",
];

struct Author {
    dice: Xoshiro256PlusPlus,
    /// The B cells written so far.
    helpers: usize,
}

impl Author {
    fn one_of<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options.choose(&mut self.dice).unwrap()
    }

    fn fill(&mut self, template: &str, depth: u32) -> String {
        let letters: Vec<char> = template.chars().collect();
        let is_hole = |position: usize| {
            !letters.get(position + 1).is_some_and(char::is_ascii_lowercase)
                && !letters[..position].last().is_some_and(char::is_ascii_lowercase)
        };
        let piece = |(position, &letter): (usize, &char)| match letter {
            '~' => self.one_of(&["=", "<>", "<", "<=", ">", ">="]).into(),
            'k' => self.one_of(&["1", "2", "3", "5", "(-1)", "(-2)", "0.5", "2.5", "0.1", "0.3"]).into(),
            'd' => self.one_of(&["A1", "A2", "A3"]).into(),
            'n' if depth == 0 && self.helpers > 0 && self.dice.random() => {
                format!("B{}", self.dice.random_range(1..=self.helpers))
            }
            'n' if depth == 0 => self.fill("d", 0),
            'c' if is_hole(position) && depth == 0 => self.fill("(n~k)", 0),
            'n' | 'c' if is_hole(position) => {
                let (template, depth) =
                    (self.one_of(if letter == 'n' { NUMBERS } else { CONDITIONS }), self.dice.random_range(0..depth));
                self.fill(template, depth)
            }
            other => other.to_string(),
        };
        letters.iter().enumerate().map(piece).collect()
    }

    /// A domain as a flag spells it, and the values that brute force tries.
    fn domain(&mut self, may_be_special: bool) -> (String, Vec<f64>) {
        let (low, kind) =
            (self.dice.random_range(-2..=1), if may_be_special { self.dice.random_range(0..10) } else { 9 });
        if kind == 3 {
            // It has no upper bound, so brute force sees only some of its values.
            return ("integer".into(), (0..12).map(f64::from).collect());
        }
        let high = low + if kind == 0 { 60 } else { self.dice.random_range(1..=3) };
        let (name, per_unit) = if kind == 1 || kind == 2 { ("fractional", 4) } else { ("whole", 1) };
        (
            format!("{low}..{high},{name}"),
            (low * per_unit..=high * per_unit).map(|step| f64::from(step) / f64::from(per_unit)).collect(),
        )
    }
}

/// The least of the target times its sense, over the points whose rules are TRUE.
fn brute_force(case: &Case, values: &[Vec<f64>], all_differ: bool) -> Option<f64> {
    let points =
        values[0].iter().flat_map(|&a| values[1].iter().flat_map(move |&b| values[2].iter().map(move |&c| [a, b, c])));
    let score = |point: [f64; 3]| {
        let contents =
            ["A1", "A2", "A3"].into_iter().zip(point).map(|(cell, value)| (at(cell), value.into())).collect();
        let mut engine = Engine::new(case.formulas, &contents);
        let holds = ["C1", "C2"].iter().all(|&rule| engine.value(at(rule)) == Ok(true.into()));
        if let (true, Ok(Value::Number(target))) = (holds, engine.value(at("Z1"))) {
            Some(target * case.sense())
        } else {
            None
        }
    };
    points.filter(|point| !all_differ || point[1] != point[2]).filter_map(score).reduce(f64::min)
}

fn try_sheet(seed: u64, tally: &mut BTreeMap<String, usize>) {
    let mut author = Author { dice: Xoshiro256PlusPlus::seed_from_u64(seed), helpers: 0 };
    let mut cells = Vec::new();
    for row in 1..=3 {
        cells.push((format!("B{row}"), format!("={}", author.fill("n", 2))));
        author.helpers = row;
    }
    for (cell, template, depth) in [("Z1", "=B3+n+k*d", 2), ("C1", "=c", 2), ("C2", "=OR(c,d~k)", 1)] {
        cells.push((cell.into(), author.fill(template, depth)));
    }
    let (first, rest, all_differ) = (author.domain(true), author.domain(false), author.dice.random_ratio(1, 5));
    let decide =
        [format!("A1={}", first.0), format!("A2:A3={}{}", rest.0, if all_differ { ",all different" } else { "" })];
    let options =
        flags(if author.dice.random() { Goal::Max } else { Goal::Min }, &[&decide[0], &decide[1]], &["C1", "C2"]);
    let typed: Vec<(&str, &str)> =
        cells.iter().map(|(cell, text)| (cell.as_str(), text.as_str())).chain(DATA).collect();
    let mut count = |what: String| *tally.entry(what).or_default() += 1;
    let tried = try_case(&typed, &options, None, |case| {
        let (best, is_complete) =
            (brute_force(case, &[first.1.clone(), rest.1.clone(), rest.1], all_differ), first.0.ends_with("whole"));
        // A search over a continuous or unbounded decision claims nothing, so it is not waited for.
        let time = if is_complete { options.time_limit } else { Duration::from_millis(10) };
        for method in [None, Some(Method::Mip), Some(Method::Cp)] {
            let Ok(solution) =
                solve(&case.problem, method, &Control { work_limit: 30e6, ..case.control().within(time) })
            else {
                count(format!("{method:?}: does not apply"));
                continue;
            };
            let verdict = case.judge(&solution).unwrap();
            let found = verdict.answer().and_then(|answer| answer.target).map(|target| target * case.sense());
            let is_right = match (verdict.status, found, best) {
                (Status::Optimal, Some(found), Some(best)) => {
                    found <= best + 1e-7 && (!is_complete || found >= best - 1e-7)
                }
                (Status::Optimal | Status::BestFound, _, None) => !is_complete,
                (Status::Infeasible, ..) => best.is_none(),
                (status, ..) => status != Status::Unbounded || first.0 == "integer",
            };
            let is_bound_right = best.is_none_or(|best| solution.bound <= best + 1e-7);
            if !is_right || !is_bound_right {
                println!(
                    "seed {seed}, {method:?}: {:?} {found:?}, bound {}, brute force {best:?}\n{decide:?} {:?} {cells:?}",
                    verdict.status, solution.bound, options.goal
                );
                count("WRONG".into());
            }
            count(format!("{method:?}, {}: {:?}", if is_complete { "whole" } else { "open" }, verdict.status));
        }
    });
    if tried.is_err() {
        count("refused".into());
    }
}

#[test]
fn claims_hold_against_brute_force() {
    let sheets = std::env::var("RANDOM_SHEETS").map_or(300, |count| count.parse().unwrap());
    let mut tally = BTreeMap::new();
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    one_thread.install(|| (0..sheets).for_each(|seed| try_sheet(seed, &mut tally)));
    println!("{tally:#?}");
    assert_eq!(tally.get("WRONG"), None);
    let unproved =
        ["BestFound", "NoneFound"].map(|status| tally.get(&format!("None, whole: {status}")).copied().unwrap_or(0));
    assert!((unproved[0] + unproved[1]) as u64 <= sheets / 10_000, "whole sheets go unproved");
    assert!(tally["Some(Mip), whole: Optimal"] as u64 > sheets / 3, "the sheets no longer reach the MIP");
    assert!(tally["Some(Cp), whole: Optimal"] as u64 > sheets / 3, "the sheets no longer reach clause learning");
}
