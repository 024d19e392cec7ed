//! Random sheets of each kind, in the spellings that people use. Decisions are in column A, and data from row 11.

use std::ops::RangeInclusive;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::kit::Sheet;

/// No sheet has more ways to spell one formula.
pub const SPELLINGS: usize = 6;

pub struct Author {
    pub dice: Xoshiro256PlusPlus,
    /// The unit of the amounts.
    pub scale: f64,
    /// Which of the equal ways to write a formula it takes.
    spelling: usize,
}

pub fn letter(column: usize) -> char {
    char::from(b'A' + column as u8)
}

/// Puts a table in column A and on, from this row, and returns its range.
pub fn table(sheet: &mut Sheet, top: usize, rows: &[Vec<f64>]) -> String {
    for (row, values) in rows.iter().enumerate() {
        for (column, value) in values.iter().enumerate() {
            sheet.put(format!("{}{}", letter(column), top + row), format!("{value:e}"));
        }
    }
    format!("A{top}:{}{}", letter(rows[0].len() - 1), top + rows.len() - 1)
}

pub fn joined(parts: impl IntoIterator<Item = String>, sign: &str) -> String {
    parts.into_iter().collect::<Vec<_>>().join(sign)
}

impl Author {
    pub fn new(seed: u64, scale: f64) -> Self {
        Self { dice: Xoshiro256PlusPlus::seed_from_u64(seed), scale, spelling: seed as usize / 3 }
    }

    pub fn spelling(self, spelling: usize) -> Self {
        Self { spelling, ..self }
    }

    pub(super) fn spell<T: Clone>(&self, ways: &[T]) -> T {
        ways[self.spelling % ways.len()].clone()
    }

    pub(super) fn whole(&mut self, range: RangeInclusive<i32>) -> i32 {
        self.dice.random_range(range)
    }

    pub(super) fn chance(&mut self, one_in: u32) -> bool {
        self.dice.random_ratio(1, one_in)
    }

    pub(super) fn one_of(&mut self, options: &[&str]) -> String {
        options.choose(&mut self.dice).unwrap().to_string()
    }

    pub(super) fn amount(&mut self, range: RangeInclusive<i32>) -> String {
        format!("({:E})", f64::from(self.whole(range)) * self.scale)
    }

    pub(super) fn amounts(&mut self, [rows, columns]: [usize; 2], range: RangeInclusive<i32>) -> Vec<Vec<f64>> {
        (0..rows).map(|_| (0..columns).map(|_| f64::from(self.whole(range.clone())) * self.scale).collect()).collect()
    }

    pub(super) fn sheet(&mut self, decide: &[&str]) -> Sheet {
        let decide = decide.iter().map(|text| text.to_string()).collect();
        Sheet { decide, is_maximised: self.chance(2), grain: self.scale, ..Sheet::default() }
    }

    pub fn extremes(&mut self) -> Sheet {
        let mut sheet = self.sheet(&["A1:A4=-1..2,whole"]);
        for row in 1..=6 {
            let [a, b] = [(); 2].map(|()| format!("A{}*{}", self.whole(1..=4), self.amount(-3..=3)));
            sheet.put(format!("B{row}"), format!("={a}+{b}+{}", self.amount(-3..=3)));
            sheet.put(
                format!("C{row}"),
                format!("=A{}+A{}>{}", self.whole(1..=4), self.whole(1..=4), self.whole(-1..=2)),
            );
        }
        let [outer, inner] = [(); 2].map(|()| self.one_of(&["MAX", "MIN"]));
        let (logic, bonus) = (self.one_of(&["OR", "AND"]), self.amount(-5..=5));
        sheet.put("Z1", format!("={outer}(B1:B4)-{inner}(B1:B3,B6)/2+IF({logic}(C1:C4),{bonus},0)"));
        sheet.rules.push(format!("MAX(B3:B6)<={}", self.amount(1..=8)));
        sheet.rules.push(format!("{}(B5,B2,B4)>={}", self.one_of(&["MAX", "MIN"]), self.amount(-8..=0)));
        sheet
    }

    pub fn bands(&mut self) -> Sheet {
        let mut sheet = self.sheet(&["A1:A2=-5..54,whole"]);
        let mut terms = vec![format!("(A1-2*A2)*{}/50", self.amount(-3..=3))];
        for _ in 0..8 {
            let key = self.one_of(&["A1", "A2", "(3-A1)", "(A2*0.1)", "(2*A2+1)", "(A1+A2)"]);
            let sign = self.one_of(&["=", "=", "<>", "<", ">=", ">"]);
            terms.push(format!("({key}{sign}{})*{}", self.whole(-2..=6), self.amount(-5..=5)));
        }
        let prices = self.amounts([4, 1], -5..=5);
        let tiers: Vec<_> =
            [-5.0, 2.0, 3.0, 30.0].iter().zip(prices).map(|(&from, price)| vec![from, price[0]]).collect();
        terms.push(format!("VLOOKUP(A{},{},2)", self.whole(1..=2), table(&mut sheet, 11, &tiers)));
        sheet.put("Z1", format!("={}", joined(terms, "+")));
        sheet.rules.push(format!("A1+A2<={}", self.whole(0..=60)));
        sheet
    }

    pub fn tiles(&mut self) -> Sheet {
        let (kinds, must_differ) = (self.whole(2..=5) as usize, self.chance(3));
        let domain = format!("A1:A4=1..{kinds},whole{}", if must_differ && kinds > 3 { ",all different" } else { "" });
        let mut sheet = self.sheet(&[&domain]);
        let bonus = table(&mut sheet, 11, &self.amounts([kinds, kinds], -2..=2));
        let yields = table(&mut sheet, 21, &self.amounts([1, kinds], 0..=3));
        for row in 1..=5 {
            let [a, b] = [(); 2].map(|()| self.whole(1..=4));
            let spellings = [
                format!("=INDEX({bonus},A{a},A{b})"),
                format!("=INDEX({bonus},A{a},{}-A{b})+INDEX({yields},A{b})", kinds + 1),
                format!("=INDEX(INDEX({bonus},A{a},0),A{b})"),
                format!("=IF(A{a}=A{b},{},0)+INDEX({yields},A{a})-INDEX({yields},A{b})", self.amount(-4..=4)),
            ];
            sheet.put(format!("B{row}"), spellings.choose(&mut self.dice).unwrap());
        }
        sheet.put("Z1", "=SUM(B1:B5)");
        sheet.rules.push(format!("COUNTIF(A1:A4,1)<={}", self.whole(1..=2)));
        sheet.rules.push(format!("B1>={}", self.amount(-2..=0)));
        sheet
    }

    pub fn weapons(&mut self) -> Sheet {
        let mut sheet = self.sheet(&["A1:A2=0..6,whole", "A3:A4=2..9,whole"]);
        for (row, damage) in [(1, 3), (2, 4)] {
            let spellings = [
                format!("(ROUNDUP(12/A{damage},0)-1)*6/A{row}"),
                format!("IFERROR(SQRT(INT(9/A{damage})-A{row}),7)"),
                format!("ROUND(A{damage}^(A{row}/6),1)"),
                format!("GCD(A{row},A{damage})"),
            ];
            sheet.put(format!("B{row}"), format!("={}*{:E}", spellings.choose(&mut self.dice).unwrap(), self.scale));
            sheet.rules.push(format!("AND(B{row}>={},B{row}<={})", self.amount(0..=2), self.amount(3..=9)));
        }
        let changes = (1..=4).map(|row| format!("(A{row}<>{})", self.whole(2..=6)));
        sheet.put("Z1", format!("=({})*{:E}+B1/4", joined(changes, "+"), self.scale));
        sheet.rules.push(format!("MAX(B1:B2)-MIN(B1:B2)<={}", self.amount(1..=3)));
        sheet
    }

    pub fn modules(&mut self) -> Sheet {
        let machines = format!("A3:A4={}..5,whole", self.whole(-3..=2));
        let mut sheet = self.sheet(&["A1:A2=1..4,whole", &machines]);
        table(&mut sheet, 11, &self.amounts([2, 4], -2..=6));
        let yields = (0..4).map(|_| f64::from(self.whole(2..=5)) / 4.0).collect();
        table(&mut sheet, 13, &[yields]);
        for (row, machines) in [(1, "A3"), (2, "A4")] {
            let count = self.one_of(&[machines, &format!("(2*{machines}+1)"), "(A3-A4+2)"]);
            sheet.put(format!("B{row}"), format!("={count}*INDEX(A11:D11,A{row})"));
            let extra = self.one_of(&["", &format!("+A3*{:E}", self.scale)]);
            sheet.put(format!("C{row}"), format!("=(B{row}*3{extra})*INDEX(A13:D13,A{row})"));
            sheet.put(format!("D{row}"), format!("={machines}*INDEX(A12:D12,A{row})"));
        }
        sheet.put("Z1", "=D1+D2+C2");
        sheet.rules.push(format!("C1-B2>={}", self.amount(-5..=10)));
        sheet
    }

    pub fn hubs(&mut self) -> Sheet {
        let mut sheet = self.sheet(&["A1:J1=binary"]);
        let (least, most) = (self.whole(-2..=1), *[3, 30].choose(&mut self.dice).unwrap());
        table(&mut sheet, 11, &self.amounts([5, 10], least..=most));
        let far = self.amount(2..=40);
        for row in 11..=15 {
            let distances = format!("A{row}:J{row}");
            let spellings = [
                format!("=MINIFS({distances},A1:J1,1)"),
                format!("=MINIFS({distances},A1:J1,0)"),
                format!("=MAXIFS({distances},A1:J1,\">0\")"),
                format!("=SUMPRODUCT(MIN(IF(A1:J1=1,{distances})))"),
                format!("=SUMPRODUCT(MIN(IF(A1:J1=1,{distances},{far})))"),
                format!("=SUMPRODUCT(MIN({distances}*A1:J1+(1-A1:J1)*{far}))"),
                format!("=SUMPRODUCT(MAX({distances}*A1:J1))"),
                format!("=MIN(INDEX({distances},1+A1+B1),INDEX({distances},4+C1+D1+E1),INDEX({distances},8+F1))"),
            ];
            sheet.put(format!("L{row}"), spellings.choose(&mut self.dice).unwrap());
        }
        sheet.put("Z1", format!("=SUM(L11:L14)-L15+SUM(A1:E1)*{}", self.amount(-1..=2)));
        sheet.rules.push(format!("SUM(A1:J1){}{}", self.one_of(&["=", "<=", ">="]), self.whole(1..=4)));
        if self.chance(2) {
            sheet.rules.push(format!("{}1={}", letter(self.whole(0..=9) as usize), self.whole(0..=1)));
        }
        sheet
    }

    pub fn route(&mut self) -> Sheet {
        let stops = self.whole(5..=7) as usize;
        let mut sheet = self.sheet(&[&format!("A1:A{stops}=1..{stops},whole,all different")]);
        let mut distances = self.amounts([stops, stops], 0..=20);
        if self.chance(2) {
            distances = (0..stops).map(|a| (0..stops).map(|b| distances[a.min(b)][a.max(b)]).collect()).collect();
        }
        let distances = table(&mut sheet, 11, &distances);
        let tolls = table(&mut sheet, 21, &self.amounts([stops, stops], 0..=9));
        let places = (0..2).map(|_| (0..stops).map(|_| f64::from(self.whole(0..=9))).collect());
        table(&mut sheet, 31, &places.collect::<Vec<_>>());
        let apart = |row: u32| format!("(INDEX(A{row}:{0}{row},from)-INDEX(A{row}:{0}{row},to))", letter(stops - 1));
        let leg = self.one_of(&[
            &format!("INDEX({distances},from,to)"),
            &format!("INDEX({distances},to,from)"),
            &format!("SQRT({}^2+{}^2)*{:E}", apart(31), apart(32), self.scale),
            &format!("(ABS{}+ABS{})*{:E}", apart(31), apart(32), self.scale),
        ]);
        for row in 1..=stops - usize::from(self.chance(2)) {
            let (from, to) = (format!("A{row}"), format!("A{}", row % stops + 1));
            sheet.put(format!("B{row}"), format!("={}", leg.replace("from", &from).replace("to", &to)));
            sheet.put(format!("C{row}"), format!("=INDEX({tolls},{from},{to})"));
        }
        let extra = self.one_of(&[
            "",
            "",
            &format!("+INDEX({distances},1,A1)"),
            &format!("+INDEX({distances},2,A1)+INDEX({distances},2,A{stops})"),
            &format!("+INDEX({tolls},1,A3)"),
            "+B2",
        ]);
        sheet.put("Z1", format!("=SUM(B1:B{stops}){extra}"));
        let limit = format!("SUM(C1:C{stops})<={}", self.amount(15..=30));
        let before = format!("MATCH(2,A1:A{stops},0)<MATCH(4,A1:A{stops},0)");
        for rule in ["A1=3", "A2<A4", "A3>=2", &limit, &before] {
            if self.chance(5) {
                sheet.rules.push(rule.into());
            }
        }
        sheet
    }

    /// With whole demands, some best plan makes whole amounts.
    pub fn batches(&mut self) -> Sheet {
        let is_whole = self.chance(3);
        let unit = if is_whole { 1.0 } else { self.scale };
        let capacity = f64::from(self.whole(3..=5)) * unit;
        let mut sheet =
            self.sheet(&[&format!("A1:A5=0..{capacity:E},{}", if is_whole { "whole" } else { "fractional" })]);
        sheet.is_maximised = false;
        let kept = if is_whole && self.chance(2) { 0.5 } else { 1.0 };
        for week in 1..=5 {
            let before = if week > 1 { format!("B{}*{kept}+", week - 1) } else { String::new() };
            sheet.put(format!("B{week}"), format!("={before}A{week}-{:E}", f64::from(self.whole(0..=3)) * unit));
            let (fee, price) = (self.amount(0..=9), f64::from(self.whole(0..=2)) * self.scale / unit);
            let charge = self.one_of(&[
                "IF(made>0,fee,0)+price*made",
                "IF(made>0,fee+price*made,0)",
                "IF(made=0,0,fee+price*made)",
                "(made>0)*(fee+price*made)",
                &format!("IF(made+A{}>0,fee+price*made,0)", week % 5 + 1),
            ]);
            let charge = charge.replace("made", &format!("A{week}")).replace("fee", &fee);
            sheet.put(format!("C{week}"), format!("={}", charge.replace("price", &format!("{price:E}"))));
        }
        sheet.put("Z1", format!("=SUM(C1:C5)+SUM(B1:B5)*{:E}", self.scale / unit));
        sheet.rules.push("MIN(B1:B5)>=0".into());
        sheet
    }

    /// A well that gives up to one barrel a day, into a tank with two limits. Some best plan draws whole barrels.
    pub fn stocks(&mut self) -> Sheet {
        let mut sheet = self.sheet(&[&format!("A1:L1=0..{:E},fractional", self.scale)]);
        table(&mut sheet, 11, &[(0..12).map(|_| f64::from(self.whole(-5..=5))).collect()]);
        let mut used = 0;
        for day in (0..12).map(letter) {
            used += self.whole(0..=1);
            let [least, most] =
                [used - self.whole(0..=2), used + self.whole(1..=2)].map(|end| f64::from(end) * self.scale);
            sheet.put(format!("{day}2"), format!("=SUM(A1:{day}1)"));
            sheet.rules.extend([format!("{day}2>={least:E}"), format!("{day}2<={most:E}")]);
        }
        sheet.put("Z1", "=SUMPRODUCT(A1:L1,A11:L11)");
        sheet
    }

    pub fn bins(&mut self) -> Sheet {
        let mut sheet = self.sheet(&["A1:A6=1..4,whole"]);
        sheet.is_maximised = self.chance(6);
        table(&mut sheet, 11, &self.amounts([6, 1], 1..=6));
        let capacity = self.amount(6..=11);
        for bin in 1..=4 {
            sheet.put(format!("B{bin}"), format!("=SUMIF(A1:A6,{bin},A11:A16)"));
            sheet.put(format!("C{bin}"), format!("=IF(COUNTIF(A1:A6,{bin})>0,1,0)"));
            let capacity = if self.chance(8) { self.amount(3..=14) } else { capacity.clone() };
            sheet.rules.push(format!("B{bin}<={capacity}"));
        }
        let count = self.one_of(&["COUNTIF(B1:B4,\">0\")", "SUM(C1:C4)", "MAX(A1:A6)", "(SUM(C1:C4)+C2)"]);
        sheet.put("Z1", format!("={count}*{:E}", self.scale));
        for rule in ["A1<>A2", "A3=2", "A4=A5", "A2<A6"] {
            if self.chance(5) {
                sheet.rules.push(rule.into());
            }
        }
        sheet
    }
}
