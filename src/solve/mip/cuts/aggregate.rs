//! Cuts from single rows, and from chains of rows added up so that continuous columns cancel.

use super::cover::lifted_cover;
use super::rounding::deepest;
use super::sum::Adder;
use crate::solve::mip::program::{Form, Sense};

const LONGEST_CHAIN: usize = 6;
/// In scaled units: a row with more slack starts no chain, and a column nearer to a bound need not cancel.
const MOST_SLACK: f64 = 0.5;
const INSIDE: f64 = 1e-6;
/// A round stops after about this much.
const MOST_OPERATIONS: usize = 30_000_000;

pub fn cuts(adder: &mut Adder) -> Vec<Form> {
    let point = adder.point;
    let is_variable_bound =
        |form: &Form| form.terms.len() == 2 && point.is_whole(form.terms[0].0) != point.is_whole(form.terms[1].0);
    let usable: Vec<usize> = (0..point.rows.len())
        .filter(|&row| !point.rows[row].is_cut && !is_variable_bound(&point.rows[row].row.form))
        .filter(|&row| adder.slacks[row].value <= MOST_SLACK * adder.slacks[row].unit)
        .collect();
    let mut rows_of = vec![Vec::new(); point.values.len()];
    for &row in &usable {
        let continuous = point.rows[row].row.form.terms.iter().filter(|term| !point.is_whole(term.0));
        continuous.for_each(|&(column, coefficient)| rows_of[column].push((row, coefficient)));
    }
    let mut cuts = Vec::new();
    for &first in &usable {
        let mut chain = vec![(first, 1.0)];
        while adder.operations < MOST_OPERATIONS {
            let before = cuts.len();
            let is_two_sided = chain.len() > 1 || point.rows[first].row.sense == Sense::Equal;
            for sign in [1.0, -1.0].into_iter().take(1 + usize::from(is_two_sided)) {
                let parts: Vec<(usize, f64)> = chain.iter().map(|&(row, weight)| (row, sign * weight)).collect();
                let Some(knapsack) = adder.knapsack(&parts, true) else { continue };
                adder.operations += 30 * knapsack.items.len();
                let found = [lifted_cover(&knapsack), deepest(knapsack, &mut adder.operations)];
                cuts.extend(found.iter().flatten().map(|cut| adder.in_columns(cut)));
            }
            match next_link(adder, &chain, &rows_of) {
                Some(link) if cuts.len() == before && chain.len() < LONGEST_CHAIN => chain.push(link),
                _ => break,
            }
        }
    }
    cuts
}

/// The tightest row that cancels the continuous column furthest from its bounds, with its multiplier.
fn next_link(adder: &mut Adder, chain: &[(usize, f64)], rows_of: &[Vec<(usize, f64)>]) -> Option<(usize, f64)> {
    let terms = adder.sum(chain);
    let link = |&(column, weight, _): &(usize, f64, f64)| {
        let distance = adder.distance_to_bound(column).min(adder.distance_to_variable_bound(column));
        let distance = distance / adder.point.scaling.columns[column];
        if weight == 0.0 || distance <= INSIDE {
            return None;
        }
        let looseness = |row: usize| {
            let slack = &adder.slacks[row];
            slack.value / slack.unit + INSIDE * slack.row.form.terms.len() as f64
        };
        let unused = rows_of[column].iter().filter(|(row, _)| chain.iter().all(|link| link.0 != *row));
        let &(row, coefficient) = unused.min_by(|a, b| looseness(a.0).total_cmp(&looseness(b.0)))?;
        Some((distance, (row, -weight / coefficient)))
    };
    terms.iter().filter_map(link).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, link)| link)
}
