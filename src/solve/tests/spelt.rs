//! Random sheets that are one problem in every spelling. Decisions are in the first rows, and data from row 11.

use super::kit::Sheet;
use super::sheets::{Author, joined, letter, table};

impl Author {
    fn wholes(&mut self, count: usize, most: i32) -> Vec<f64> {
        (0..count).map(|_| f64::from(self.whole(1..=most))).collect()
    }

    /// So many different numbers from 1 on, in column A.
    fn different(&mut self, members: usize, values: usize) -> Sheet {
        let (all, flag) = (format!("A1:A{members}"), self.spell(&[",all different", "", "", "", "", ""]));
        let mut sheet = self.sheet(&[&format!("{all}=1..{values},whole{flag}")]);
        let pairs = || (1..=members).flat_map(|a| (1..a).map(move |b| (a, b)));
        let rules: [Vec<String>; 6] = [
            Vec::new(),
            (1..=members).map(|at| format!("COUNTIF({all},A{at})=1")).collect(),
            (1..=values).map(|value| format!("COUNTIF({all},{value})<=1")).collect(),
            pairs().map(|(a, b)| format!("A{a}<>A{b}")).collect(),
            vec![format!("{}=0", joined(pairs().map(|(a, b)| format!("(A{a}=A{b})")), "+"))],
            vec![format!("MAX({})<2", joined((1..=values).map(|value| format!("COUNTIF({all},{value})")), ","))],
        ];
        for (row, rule) in (1..).zip(self.spell(&rules)) {
            sheet.put(format!("Y{row}"), format!("={rule}"));
            sheet.rules.push(format!("Y{row}"));
        }
        sheet
    }

    /// Heroes for slots, with a bonus for enough of a clan.
    pub fn team(&mut self) -> Sheet {
        let mut sheet = if self.chance(3) { self.sheet(&["A1:A4=1..6,whole"]) } else { self.different(4, 6) };
        table(&mut sheet, 11, &self.amounts([2, 6], 1..=9));
        table(&mut sheet, 13, &[self.wholes(6, 2), (1..=6).map(f64::from).collect()]);
        for (slot, row) in (1..=4).flat_map(|slot| (0..3).map(move |row| (slot, row))) {
            let values = format!("A{0}:F{0}", 11 + row);
            let ways = [
                format!("=INDEX({values},A{slot})"),
                format!("=SUMIF(A14:F14,A{slot},{values})"),
                format!("=LOOKUP(A{slot},A14:F14,{values})"),
            ];
            sheet.put(format!("{}{slot}", letter(1 + row)), self.spell(&ways));
        }
        let (small, large) = (self.amount(-2..=6), self.amount(0..=12));
        sheet.put("Z1", format!("=SUM(B1:B4)+IF(COUNTIF(D1:D4,1)>=3,{large},IF(COUNTIF(D1:D4,1)>=2,{small},0))"));
        sheet.rules.push(format!("SUM(C1:C4)<={:E}", (f64::from(self.whole(16..=28)) + 0.5) * self.scale));
        sheet
    }

    /// Cards for slots, with a limit on how much of one card there is.
    pub fn deck(&mut self) -> Sheet {
        let mut sheet = self.sheet(&["A1:A5=1..3,whole"]);
        let worths = table(&mut sheet, 11, &self.amounts([5, 3], -3..=9));
        let (heaviest, most) = (self.whole(1..=3), self.whole(2..=5));
        (1..).zip(self.wholes(5, heaviest)).for_each(|(slot, size)| sheet.put(format!("B{slot}"), size));
        let rules: [Vec<String>; 3] = [
            (1..=3).map(|card| format!("SUMIF(A1:A5,{card},B1:B5)<={most}")).collect(),
            (1..=5).map(|slot| format!("SUMIF(A1:A5,A{slot},B1:B5)<={most}")).collect(),
            (1..=5).map(|slot| format!("SUMPRODUCT((A1:A5=A{slot})*B1:B5)<{}", most + 1)).collect(),
        ];
        sheet.rules = self.spell(&rules);
        sheet.rules.push(self.one_of(&["A1<>A2", "A3+1<>A4", "A1+A5<=4"]));
        sheet.put("Z1", format!("={}", joined((1..=5).map(|slot| format!("INDEX({worths},{slot},A{slot})")), "+")));
        sheet
    }

    /// A square in which no line has a rune twice, with a few of them given.
    pub fn runes(&mut self) -> Sheet {
        let mut sheet = self.sheet(&["A1:C2=1..3,whole"]);
        let worths = table(&mut sheet, 11, &self.amounts([6, 3], 0..=9));
        for (line, rune) in
            ["A1:C1", "A2:C2", "A1:A2", "B1:B2", "A1:C2"].iter().flat_map(|line| (1..=3).map(move |rune| (line, rune)))
        {
            let most = if *line == "A1:C2" { 2 } else { 1 + i32::from(self.chance(8)) };
            sheet.rules.push(
                self.spell(&[
                    format!("COUNTIF({line},{rune})<={most}"),
                    format!("COUNTIF({line},{rune})<{}", most + 1),
                ]),
            );
        }
        sheet.rules.push(self.one_of(&["A1=2", "B2<>3", "C1>1", "C2=2"]));
        let gain = |at: usize| format!("INDEX({worths},{},{}{})", at + 1, letter(at % 3), 1 + at / 3);
        sheet.put("Z1", format!("={}", joined((0..6).map(gain), "+")));
        sheet
    }

    /// Ranks, which may be tied, and a worth for each pair that is in order.
    pub fn ranking(&mut self) -> Sheet {
        let mut sheet = if self.chance(2) { self.different(5, 5) } else { self.sheet(&["A1:A5=1..3,whole"]) };
        table(&mut sheet, 11, &self.amounts([5, 5], -3..=9));
        let pairs = (1..=5).flat_map(|own| (1..=5).map(move |other| (own, other))).filter(|(own, other)| own != other);
        let gain = |(own, other): (usize, usize)| {
            let (sign, mirrored, negated) = if self.chance(3) { ("<=", ">=", ">") } else { ("<", ">", ">=") };
            let worth = format!("{}{}", letter(other - 1), 10 + own);
            self.spell(&[
                format!("IF(A{own}{sign}A{other},{worth},0)"),
                format!("(A{other}{mirrored}A{own})*{worth}"),
                format!("IF(A{own}{negated}A{other},0,{worth})"),
            ])
        };
        sheet.put("Z1", format!("={}", joined(pairs.map(gain), "+")));
        sheet
    }

    /// A tower in each row. Most pairs may share no column, and most no diagonal.
    pub fn towers(&mut self) -> Sheet {
        let mut sheet = self.sheet(&["A1:A5=1..4,whole"]);
        let worths = table(&mut sheet, 11, &self.amounts([5, 4], 0..=9));
        for (row, above) in (1..=5).flat_map(|row| (1..row).map(move |above| (row, above))) {
            let shifts = [(0, 0), (row, above)].into_iter();
            for (own, other) in shifts.filter(|_| !self.chance(4)).collect::<Vec<_>>() {
                let [own, other] = [format!("A{row}+{own}"), format!("A{above}+{other}")];
                sheet.rules.push(self.spell(&[format!("{own}<>{other}"), format!("IF({other}={own},1,0)=0")]));
            }
        }
        let gain = |row: usize| format!("INDEX({worths},{row},A{row})");
        sheet.put("Z1", format!("={}", joined((1..=5).map(gain), "+")));
        sheet
    }

    /// An order of studies, some of which must come before others.
    pub fn research(&mut self) -> Sheet {
        let mut sheet = self.different(5, 5);
        table(&mut sheet, 11, &[self.wholes(5, 9), self.amounts([1, 5], 1..=9).remove(0)]);
        for place in 1..=5 {
            sheet.put(format!("B{place}"), format!("=INDEX(A11:E11,A{place})"));
            sheet.put(format!("C{place}"), format!("=SUM(B1:B{place})*INDEX(A12:E12,A{place})"));
            sheet.put(format!("D{place}"), place);
        }
        let place = self.spell(&["MATCH(it,A1:A5,0)", "SUMIF(A1:A5,it,D1:D5)", "XLOOKUP(it,A1:A5,D1:D5)"]);
        for _ in 0..2 {
            let [first, second] = [(); 2].map(|()| place.replace("it", &self.whole(1..=5).to_string()));
            sheet.rules.push(format!("{first}{}{second}", self.one_of(&["<", "<", ">=", "+1<", "+2>"])));
        }
        sheet.rules.push(self.one_of(&["A1>=1", "A1>=1", "A2=3", "A4>2"]));
        sheet.put("Z1", "=SUM(C1:C5)");
        sheet
    }

    /// The walk to the nearest of some depots.
    pub fn depots(&mut self) -> Sheet {
        let mut sheet = self.sheet(&["A1:H1=binary"]);
        sheet.is_maximised = false;
        table(&mut sheet, 11, &self.amounts([5, 8], 1..=30));
        for row in 11..=15 {
            (0..8)
                .map(letter)
                .for_each(|at| sheet.put(format!("{at}{}", row + 10), format!("=IF({at}1=1,{at}{row},\"\")")));
            let walk = self.spell(&[
                "=MINIFS(far,A1:H1,1)",
                "=SUMPRODUCT(MIN(IF(A1:H1=1,far)))",
                "=SUMPRODUCT(SMALL(IF(A1:H1>0,far),1))",
                "=AGGREGATE(15,6,far/(A1:H1=1),1)",
                "=MIN(FILTER(far,A1:H1=1))",
                "=MIN(helpers)",
            ]);
            let walk =
                walk.replace("far", &format!("A{row}:H{row}")).replace("helpers", &format!("A{0}:H{0}", row + 10));
            sheet.put(format!("L{row}"), walk);
        }
        sheet.put("Z1", "=SUM(L11:L15)");
        sheet.rules.push(format!("SUM(A1:H1)={}", self.whole(1..=3)));
        sheet
    }

    /// A fee for each week in which anything is made.
    pub fn lots(&mut self) -> Sheet {
        let mut sheet = self.sheet(&["A1:A4=0..5,fractional"]);
        (sheet.is_maximised, sheet.grain) = (false, 1.0);
        for week in 1..=4 {
            sheet.put(format!("B{week}"), format!("=SUM(A1:A{week})-{}", 2 * week - self.whole(1..=2)));
            let cost = self.spell(&[
                "=IF(made>0,fee,0)+2*made",
                "=IF(made>0,fee+2*made,0)",
                "=IF(made=0,0,fee)+2*made",
                "=IF(made<=0,0,fee+2*made)",
                "=(made>0)*(fee+2*made)",
                "=(made<>0)*fee+2*made",
            ]);
            sheet.put(
                format!("C{week}"),
                cost.replace("made", &format!("A{week}")).replace("fee", &self.whole(3..=9).to_string()),
            );
        }
        sheet.put("Z1", "=SUM(B1:C4)");
        sheet.rules.push("MIN(B1:B4)>=0".into());
        sheet
    }

    /// Items that add more in pairs.
    pub fn synergies(&mut self) -> Sheet {
        let mut sheet = self.sheet(&["A1:G1=binary"]);
        table(&mut sheet, 11, &self.amounts([7, 7], -3..=6));
        for item in 0..7 {
            let gain = self.spell(&["=IF(own=1,sum,0)", "=own*sum", "=IF(own=0,0,sum)", "=sum*(own>0)"]);
            let sum = format!("SUMPRODUCT(A{0}:G{0},A1:G1)", 11 + item);
            sheet.put(
                format!("L{}", 11 + item),
                gain.replace("own", &format!("{}1", letter(item))).replace("sum", &sum),
            );
        }
        sheet.put("Z1", "=SUM(L11:L17)");
        sheet.rules.push(format!("SUM(A1:G1)<={}", self.whole(2..=5)));
        sheet
    }

    /// A trip through some of the towns, each with a prize.
    pub fn errands(&mut self) -> Sheet {
        let (stops, towns) = (self.whole(4..=5) as usize, 6);
        let mut sheet = self.different(stops, towns);
        let mut distances = self.amounts([towns, towns], 0..=20);
        if self.chance(2) {
            distances = (0..towns).map(|a| (0..towns).map(|b| distances[a.min(b)][a.max(b)]).collect()).collect();
        }
        let distances = table(&mut sheet, 11, &distances);
        table(&mut sheet, 21, &self.amounts([1, towns], 0..=15));
        for stop in 1..=stops {
            sheet.put(format!("C{stop}"), format!("=INDEX(A21:F21,A{stop})"));
        }
        for stop in 1..=stops - usize::from(self.chance(2)) {
            sheet.put(format!("B{stop}"), format!("=INDEX({distances},A{stop},A{})", stop % stops + 1));
        }
        let extra = self.one_of(&["", "", "+C1", "+C2"]);
        if self.chance(2) {
            sheet.put("Z1", format!("=SUM(B1:B5)-SUM(C1:C5){extra}"));
        } else {
            sheet.put("Z1", format!("=SUM(C1:C5){extra}"));
            sheet.rules.push(format!("SUM(B1:B5)<={}", self.amount(20..=50)));
        }
        sheet
    }

    /// A trip on which each town must be reached in time.
    pub fn deadlines(&mut self) -> Sheet {
        let mut sheet = self.different(5, 5);
        let distances = (0..5).map(|_| self.wholes(5, 6)).collect::<Vec<_>>();
        let distances = table(&mut sheet, 11, &distances);
        let opens = self.wholes(5, 14);
        let closes = opens.iter().map(|opens| opens + f64::from(self.whole(4..=16))).collect();
        table(&mut sheet, 21, &[opens, closes]);
        sheet.put("C1", "=INDEX(A21:E21,A1)");
        for stop in 2..=5 {
            sheet.put(format!("B{stop}"), format!("=INDEX({distances},A{},A{stop})", stop - 1));
            sheet.put(format!("C{stop}"), format!("=MAX(INDEX(A21:E21,A{stop}),C{}+B{stop})", stop - 1));
            sheet.rules.push(format!("C{stop}<=INDEX(A22:E22,A{stop})"));
        }
        sheet.put("Z1", format!("={}*{:E}", self.one_of(&["SUM(B2:B5)", "C5", "SUM(C1:C5)"]), self.scale));
        sheet
    }

    /// A spell a turn, with mana that is capped and a buff that runs down.
    pub fn turns(&mut self) -> Sheet {
        let mut sheet = self.sheet(&["A2:A7=1..3,whole"]);
        table(&mut sheet, 11, &[self.amounts([1, 3], 0..=9).remove(0), vec![0.0, f64::from(self.whole(1..=4)), 5.0]]);
        sheet.put("B1", 8);
        let worth =
            self.one_of(&["IF(buff>0,1.5,1)", "(1+buff/3)", "SQRT(mana)", "IF(mana>3,1,1/buff)", "MIN(mana,4)"]);
        for turn in 2..=7 {
            let before = turn - 1;
            sheet.put(format!("B{turn}"), format!("=MIN(8,B{before}+2)-INDEX(A12:C12,A{turn})"));
            sheet.put(format!("C{turn}"), format!("=IF(A{turn}=2,3,MAX(0,C{before}-1))"));
            let worth = worth.replace("buff", &format!("C{turn}")).replace("mana", &format!("B{before}"));
            sheet.put(format!("D{turn}"), format!("=INDEX(A11:C11,A{turn})*{worth}"));
        }
        sheet.put("Z1", "=SUM(D2:D7)");
        sheet.rules.push(self.one_of(&["MIN(B2:B7)>=0", "B7=4", "COUNTIF(A2:A7,3)<=2"]));
        sheet
    }

    /// Two shapes that may be put on a small grid, either way up, and must not overlap.
    pub fn bag(&mut self) -> Sheet {
        let mut sheet = self.sheet(&["A1:B2=binary", "C1:D2=1..2,whole"]);
        for (item, square) in (1..=2).flat_map(|item| (0..3).map(move |square| (item, square))) {
            let (down, across) = if square == 0 { (0, 0) } else { (square - 1, self.whole(2 - square..=1)) };
            let row = 8 + 3 * item + square;
            sheet.put(format!("A{row}"), format!("=IF(A{item}=1,C{item}+IF(B{item}=1,{across},{down}),0)"));
            sheet.put(format!("B{row}"), format!("=IF(A{item}=1,D{item}+IF(B{item}=1,{down},{across}),0)"));
        }
        for (row, column) in (1..=3).flat_map(|row| (0..3).map(move |column| (row, column))) {
            sheet.put(
                format!("{}{}", letter(column), 20 + row),
                format!("=COUNTIFS(A11:A16,{row},B11:B16,{})", column + 1),
            );
        }
        table(&mut sheet, 31, &self.amounts([3, 3], -4..=9));
        sheet.put("Z1", format!("=SUMPRODUCT(A21:C23,A31:C33)+A1*{}", self.amount(-5..=5)));
        sheet.rules.extend(["MAX(A21:C23)<=1".into(), format!("MAX(A11:A16)<={}", self.whole(2..=3))]);
        sheet
    }

    /// Tiles that count if a flood fill reaches them.
    pub fn region(&mut self) -> Sheet {
        let mut sheet = self.sheet(&["A1:C3=binary"]);
        let cell = |step: usize, [row, column]: [usize; 2]| format!("{}{}", letter(column), 21 + 4 * step + row);
        let start = [self.whole(0..=2) as usize, 0];
        sheet.put(cell(0, start), format!("=A{}", start[0] + 1));
        for (step, at) in (1..=7).flat_map(|step| (0..9).map(move |tile| (step, [tile / 3, tile % 3]))) {
            let near = (0..9usize)
                .map(|tile| [tile / 3, tile % 3])
                .filter(|other| other[0].abs_diff(at[0]) + other[1].abs_diff(at[1]) <= 1);
            let near = joined(near.map(|other| cell(step - 1, other)), ",");
            let fill = self.spell(&[
                "=IF(own=1,MAX(near),0)",
                "=own*MAX(near)",
                "=IF(AND(own=1,SUM(near)>0),1,0)",
                "=MIN(own,MAX(near))",
            ]);
            sheet.put(
                cell(step, at),
                fill.replace("own", &format!("{}{}", letter(at[1]), at[0] + 1)).replace("near", &near),
            );
        }
        let worths = table(&mut sheet, 11, &self.amounts([3, 3], -6..=9));
        sheet.put("Z1", format!("=SUMPRODUCT({worths},A49:C51)+SUM(A1:C3)*{}", self.amount(-1..=1)));
        sheet.rules.push(self.one_of(&["SUM(A1:C3)=SUM(A49:C51)", "SUM(A1:C3)<=5", "C51=1"]));
        sheet
    }

    /// Start days for works that share a crew, whose size may change.
    pub fn works(&mut self) -> Sheet {
        let mut sheet = self.sheet(&["A1:A4=0..5,whole"]);
        let (days, needs, crew) = (self.wholes(4, 3), self.wholes(4, 3), self.whole(3..=4));
        for work in 1..=4 {
            sheet.put(format!("B{work}"), format!("=A{work}+{}", days[work - 1]));
            sheet.put(format!("C{work}"), needs[work - 1]);
        }
        for day in 0..self.whole(6..=9) {
            let busy = self
                .spell(&["SUMPRODUCT((A1:A4<=day)*(B1:B4>day)*C1:C4)", "SUMIFS(C1:C4,A1:A4,\"<=day\",B1:B4,\">day\")"]);
            sheet.put(format!("E{}", 11 + day), format!("={}", busy.replace("day", &day.to_string())));
            sheet.rules.push(format!("E{}<={}", 11 + day, crew - i32::from(self.chance(6))));
        }
        sheet.rules.push(self.one_of(&["A2>=B1", "A3=2", "A4>=0"]));
        sheet.put("Z1", format!("={}*{:E}", self.one_of(&["MAX(B1:B4)", "SUMPRODUCT(B1:B4,C1:C4)"]), self.scale));
        sheet
    }

    /// A tick for each item's crate.
    pub fn crates(&mut self) -> Sheet {
        let mut sheet = self.sheet(&["A1:C3=binary"]);
        table(&mut sheet, 11, &self.amounts([3, 1], 1..=6));
        for at in 0..3 {
            sheet.put(format!("E{}", at + 1), format!("=SUMPRODUCT({0}1:{0}3,A11:A13)", letter(at)));
            sheet.rules.push(format!("SUM(A{0}:C{0}){1}1", at + 1, self.one_of(&["=", "=", "=", ">="])));
        }
        sheet.put("Z1", format!("=COUNTIF(E1:E3,\">0\")*{}+MAX(E1:E2)", self.amount(1..=6)));
        sheet.rules.push(format!("MAX(E1:E3)<={}", self.amount(6..=11)));
        sheet
    }

    /// An order of monsters, each kind so many times.
    pub fn wave(&mut self) -> Sheet {
        let mut sheet = self.sheet(&["A1:A6=1..3,whole"]);
        let pairs = table(&mut sheet, 11, &self.amounts([3, 3], 0..=9));
        let first = self.whole(1..=3);
        sheet
            .rules
            .extend((1..).zip([first, 2, 4 - first]).map(|(kind, count)| format!("COUNTIF(A1:A6,{kind})={count}")));
        sheet.put("Z1", format!("={}", joined((1..6).map(|at| format!("INDEX({pairs},A{at},A{})", at + 1)), "+")));
        sheet
    }
}
