//! Cuts: rows that every whole point meets and the relaxation's point breaks.
//!
//! Each is rounded from a `sum` of the program's own rows, so it is valid whatever multipliers were chosen.

mod aggregate;
mod cover;
mod rounding;
mod sum;

use super::program::{Column, Form, Row, Sense};
use super::scaling::Scaling;
use super::tree::Domain;
use sum::Adder;

/// A cut is taken if, in scaled units, it is this far from the point and this far from parallel to a better one.
const LEAST_DEPTH: f64 = 1e-4;
const MOST_PARALLEL: f64 = 0.9;
const MOST_CUTS: usize = 300;
/// A coefficient below this share of the largest is moved into the constant, which keeps the simplex stable.
const LEAST_COEFFICIENT: f64 = 1e-5;
/// Every cut is loosened by this share of its terms, against the rounding of its own making.
const SAFETY: f64 = 1e-11;
/// A cut from the tableau may have this many terms, and this share of the columns more.
const DENSE_TERMS: f64 = 60.0;
const DENSE_SHARE: f64 = 0.15;

pub struct SourceRow<'a> {
    pub row: &'a Row,
    /// The size of the terms that make up its constant.
    pub constant_size: f64,
    pub is_cut: bool,
}

/// The relaxation's point, with what is needed to cut it off.
pub struct Point<'a> {
    pub columns: &'a [Column],
    pub domain: &'a Domain,
    pub scaling: &'a Scaling,
    pub values: &'a [f64],
    pub rows: Vec<SourceRow<'a>>,
    /// Valid rows that the relaxation may lack.
    pub implications: &'a [Row],
}

struct Cut {
    form: Form,
    length: f64,
    /// Its depth, less something for being dense.
    merit: f64,
}

impl Point<'_> {
    fn is_whole(&self, column: usize) -> bool {
        let ends = [self.domain.low[column], self.domain.high[column]];
        self.columns[column].denominator == Some(1) && ends.iter().all(|end| end.is_infinite() || end.fract() == 0.0)
    }

    fn scaled(&self, (column, coefficient): (usize, f64)) -> f64 {
        coefficient * self.scaling.columns[column]
    }

    /// The cut without its tiny terms, if it is still deep enough.
    fn cleaned(&self, mut form: Form) -> Option<Cut> {
        let least = LEAST_COEFFICIENT * form.terms.iter().map(|&term| self.scaled(term).abs()).fold(0.0, f64::max);
        form.terms.retain(|&(column, coefficient)| {
            let is_kept = self.scaled((column, coefficient)).abs() >= least && !self.domain.is_fixed(column);
            if !is_kept {
                let term =
                    coefficient * if coefficient > 0.0 { self.domain.low[column] } else { self.domain.high[column] };
                form.constant += term - SAFETY * term.abs();
            }
            is_kept
        });
        let length = form.terms.iter().map(|&term| self.scaled(term).powi(2)).sum::<f64>().sqrt();
        let depth = form.value(self.values) / length;
        let merit = depth / (1.0 + form.terms.len() as f64).powf(0.15);
        (depth >= LEAST_DEPTH && depth.is_finite() && form.is_finite()).then_some(Cut { form, length, merit })
    }

    /// The best cuts that are not nearly parallel.
    fn select(&self, mut cuts: Vec<Cut>, operations: &mut usize) -> Vec<Row> {
        cuts.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        cuts.truncate(4 * MOST_CUTS);
        let mut chosen: Vec<Cut> = Vec::new();
        let mut dense = vec![0.0; self.values.len()];
        for cut in cuts {
            cut.form.terms.iter().for_each(|&term| dense[term.0] = self.scaled(term));
            let is_alike = |other: &Cut| {
                *operations += other.form.terms.len();
                let product: f64 = other.form.terms.iter().map(|&term| self.scaled(term) * dense[term.0]).sum();
                product > MOST_PARALLEL * cut.length * other.length
            };
            let is_new = !chosen.iter().any(is_alike);
            cut.form.terms.iter().for_each(|&(column, _)| dense[column] = 0.0);
            if is_new && chosen.len() < MOST_CUTS {
                chosen.push(cut);
            }
        }
        chosen.into_iter().map(|cut| Row { form: cut.form, sense: Sense::AtMost }).collect()
    }
}

/// Takes rows of the tableau as multipliers. Returns the cuts, and the operations that finding them took.
pub fn separate(point: &Point, tableau: &[Vec<f64>]) -> (Vec<Row>, usize) {
    let mut adder = Adder::new(point);
    let broken = point.implications.iter().filter(|row| row.form.value(point.values) > 0.0);
    let mut forms: Vec<Form> = broken.map(|row| row.form.clone()).collect();
    forms.extend(aggregate::cuts(&mut adder));
    let most_terms = (DENSE_TERMS + DENSE_SHARE * point.values.len() as f64) as usize;
    for multipliers in tableau {
        let parts: Vec<(usize, f64)> =
            multipliers.iter().copied().enumerate().filter(|(_, weight)| *weight != 0.0).collect();
        let cut = adder.knapsack(&parts, false).and_then(|knapsack| rounding::gomory(&knapsack));
        forms.extend(cut.map(|cut| adder.in_columns(&cut)).filter(|form| form.terms.len() <= most_terms));
    }
    let mut operations = adder.operations + 10 * point.implications.len();
    let cuts = forms.into_iter().filter_map(|form| point.cleaned(form)).collect();
    (point.select(cuts, &mut operations), operations)
}
