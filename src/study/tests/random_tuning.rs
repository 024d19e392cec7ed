//! Random sheets with ranks, `near`, `keep close` and `for each`, held to brute force that is written out in Rust.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::with_case;
use crate::options::Options;
use crate::outcome::Status;

type Dice = Xoshiro256PlusPlus;
/// Three decisions in A1:A3, each whole from 0 to 4.
type Point = [f64; 3];

/// Of the decisions and of the input in B1.
#[derive(Debug, Clone, Copy)]
struct Formula {
    weights: [f64; 3],
    shape: u32,
}

impl Formula {
    fn random(dice: &mut Dice) -> Self {
        Self { weights: [(); 3].map(|()| f64::from(dice.random_range(-3..=5))), shape: dice.random_range(0..4) }
    }

    fn text(self) -> String {
        let [a, b, c] = self.weights;
        let last = ["A3", "MAX(A3,A1-B1)", "IF(A3>=B1,A2,1)", "A3*A2/4"][self.shape as usize];
        format!("={a}*A1*B1+{b}*A2+{c}*{last}")
    }

    fn at(self, [x, y, z]: Point, input: f64) -> f64 {
        let last = [z, z.max(x - input), if z >= input { y } else { 1.0 }, z * y / 4.0][self.shape as usize];
        self.weights[0] * x * input + self.weights[1] * y + self.weights[2] * last
    }
}

#[derive(Debug)]
enum Wish {
    Max(Formula),
    Min(Formula),
    /// Each with its wanted value and weight.
    Near(Vec<(Formula, f64, f64)>),
}

#[derive(Debug)]
struct Sheet {
    start: Point,
    inputs: Vec<f64>,
    /// Each goal, and whether it is averaged.
    goals: Vec<(Wish, bool)>,
    limit: (Formula, f64),
    /// For each decision: "", ",keep close" or ",fewest changes".
    keep: [&'static str; 3],
}

fn share(value: f64, of: f64) -> f64 {
    (value - of).abs() / if of == 0.0 { 1.0 } else { of.abs() }
}

impl Sheet {
    fn random(dice: &mut Dice) -> Self {
        let goal = |dice: &mut Dice| {
            let near = |dice: &mut Dice| {
                (Formula::random(dice), f64::from(dice.random_range(-2..12)), f64::from(dice.random_range(0..4)))
            };
            let wish = match dice.random_range(0..4) {
                0 => Wish::Max(Formula::random(dice)),
                1 => Wish::Min(Formula::random(dice)),
                _ => Wish::Near((0..dice.random_range(1..4)).map(|_| near(dice)).collect()),
            };
            (wish, dice.random_bool(0.3))
        };
        Self {
            start: [(); 3].map(|()| f64::from(dice.random_range(0..5))),
            inputs: (0..dice.random_range(1..4)).map(|_| f64::from(dice.random_range(1..8)) / 2.0).collect(),
            goals: (0..dice.random_range(0..4)).map(|_| goal(dice)).collect(),
            limit: (Formula::random(dice), f64::from(dice.random_range(-3..20))),
            keep: [(); 3].map(|()| ["", "", ",keep close", ",fewest changes"][dice.random_range(0..4)]),
        }
    }

    /// The cells, and the flags that make them this model.
    fn written(&self) -> (Vec<(String, String)>, Options) {
        let mut options = Options { rule: vec![format!("C1<={}", self.limit.1)], ..Options::default() };
        let mut cells = vec![("B1".to_owned(), self.inputs[0].to_string()), ("C1".to_owned(), self.limit.0.text())];
        for (row, (start, keep)) in (1..).zip(self.start.iter().zip(self.keep)) {
            cells.push((format!("A{row}"), start.to_string()));
            options.decide.push(format!("A{row}=0-4,whole{keep}"));
        }
        if self.inputs.len() > 1 {
            options.for_each.push(format!("B1={}", Vec::from_iter(self.inputs.iter().map(f64::to_string)).join(",")));
        }
        // Later ranks stand higher on the sheet.
        for (rank, (wish, averaged)) in self.goals.iter().enumerate().rev() {
            let members = match wish {
                Wish::Max(formula) => vec![(*formula, "maximise".to_owned())],
                Wish::Min(formula) => vec![(*formula, "minimise".to_owned())],
                Wish::Near(cells) => cells
                    .iter()
                    .map(|(formula, wanted, weight)| (*formula, format!("near {wanted}, weight {weight}")))
                    .collect(),
            };
            for (formula, words) in members {
                let (cell, average) = (format!("D{}", cells.len()), if *averaged { ", average" } else { "" });
                options.goals.push(format!("{cell}={words}, {}{average}", ["1st", "2nd", "3rd"][rank]));
                cells.push((cell, formula.text()));
            }
        }
        (cells, options)
    }

    /// Goal by goal, less being better. `None` where the limit is broken.
    fn costs(&self, point: Point) -> Option<Vec<f64>> {
        if self.inputs.iter().any(|&input| self.limit.0.at(point, input) > self.limit.1) {
            return None;
        }
        let mut costs = Vec::new();
        for (wish, averaged) in &self.goals {
            let each = self.inputs.iter().map(|&input| match wish {
                Wish::Max(formula) => -formula.at(point, input),
                Wish::Min(formula) => formula.at(point, input),
                Wish::Near(cells) => {
                    cells.iter().map(|(cell, wanted, weight)| weight * share(cell.at(point, input), *wanted)).sum()
                }
            });
            costs.push(if *averaged {
                each.sum::<f64>() / self.inputs.len() as f64
            } else {
                each.fold(f64::MIN, f64::max)
            });
        }
        let changes = || (0..3).map(|index| (self.keep[index], share(point[index], self.start[index])));
        if self.keep.contains(&",fewest changes") {
            costs.push(changes().filter(|&(keep, change)| keep == ",fewest changes" && change > 0.0).count() as f64);
        }
        if self.keep != [""; 3] {
            costs.push(changes().filter(|(keep, _)| !keep.is_empty()).map(|(_, change)| change).sum());
        }
        Some(costs)
    }

    fn best(&self) -> Option<Vec<f64>> {
        let points = (0..125).map(|number| [number % 5, number / 5 % 5, number / 25].map(f64::from));
        let mut left: Vec<Vec<f64>> = points.filter_map(|point| self.costs(point)).collect();
        for goal in 0..left.first()?.len() {
            let least = left.iter().map(|costs| costs[goal]).fold(f64::MAX, f64::min);
            left.retain(|costs| costs[goal] <= least + 1e-9);
        }
        left.pop()
    }
}

/// `RANDOM_SHEETS=100000` runs more of them.
#[test]
fn tuned_sheets_agree_with_brute_force() {
    let count = std::env::var("RANDOM_SHEETS").map_or(300, |count| count.parse().unwrap());
    for seed in 0..count {
        let sheet = Sheet::random(&mut Dice::seed_from_u64(seed));
        let (cells, mut options) = sheet.written();
        options.method = [None, Some(crate::options::Method::Mip)][seed as usize % 2];
        let cells: Vec<(&str, &str)> = cells.iter().map(|(cell, typed)| (cell.as_str(), typed.as_str())).collect();
        with_case(&cells, &options, |case| {
            let ranked = case.solve_ranked(&case.problem, &case.control());
            let (verdict, best) = (ranked.judge(case).unwrap(), sheet.best());
            let status = if best.is_some() { Status::Optimal } else { Status::Infeasible };
            assert_eq!(verdict.status, status, "seed {seed}: {sheet:?}");
            let Some((best, checked)) = best.zip(verdict.checked) else { return };
            let point = ranked.solution.best.unwrap().point;
            let reached = sheet.costs([point[0], point[1], point[2]]).unwrap();
            for found in [&reached, &checked.costs] {
                let agrees = found.iter().zip(&best).all(|(found, best)| (found - best).abs() < 1e-8);
                assert!(agrees && found.len() >= best.len(), "seed {seed}: {found:?}, not {best:?}, in {sheet:?}");
            }
        });
    }
}
