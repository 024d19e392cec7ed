//! Making a program's relaxation tighter without losing a whole point: smaller coefficients, and implications.

use super::domain::{Change, Domain, Propagator, Reach};
use crate::solve::mip::program::{Form, Program, Row, Sense};
use crate::solve::presolve::Empty;
use crate::solve::tolerance::{ARITHMETIC, ROUNDING};

/// Probing stops after this many operations for each entry of the program, or this many in all.
const PROBING_PER_ENTRY: usize = 3000;
const MOST_PROBING: usize = 30_000_000;
const MOST_IMPLICATIONS: usize = 50_000;

/// Cuts each coefficient on an integer down to the least that still switches its row off (a big-M, above all).
pub fn tighten_coefficients(program: &mut Program, domain: &Domain) {
    let columns = &program.columns;
    for row in program.rows.iter_mut().filter(|row| row.sense != Sense::Equal) {
        let form = &mut row.form;
        let worst =
            |&(column, weight): &(usize, f64)| if weight > 0.0 { domain.high[column] } else { domain.low[column] };
        let size = form.constant.abs() + form.terms.iter().map(|term| (term.1 * worst(term)).abs()).sum::<f64>();
        let excess = domain.highest(form);
        // Where the excess is lost in the rounding of larger terms, it cannot become a coefficient.
        if !(excess.is_finite() && excess > 1e3 * ROUNDING * size) {
            continue;
        }
        let is_exact = size < 1e15
            && form.constant.fract() == 0.0
            && form.terms.iter().all(|term| (term.1 * worst(term)).fract() == 0.0);
        let excess = if is_exact { excess } else { excess + ARITHMETIC * size };
        for term in form.terms.iter_mut().filter(|term| columns[term.0].is_integer() && !domain.is_fixed(term.0)) {
            if term.1.abs() > excess * (1.0 + 1e-6) {
                let smaller = excess.copysign(term.1);
                let shift = (term.1 - smaller) * worst(term);
                form.constant += shift;
                if !is_exact {
                    form.constant -= ARITHMETIC * shift.abs();
                }
                term.1 = smaller;
            }
        }
    }
}

/// Moves each row's limit to the last value that whole columns can give it.
pub fn round_rows(program: &mut Program) -> Result<(), Empty> {
    for index in 0..program.rows.len() {
        let row = &program.rows[index];
        let Some(step) = program.step(&row.form) else { continue };
        let steps = -row.form.constant / step;
        let last = (steps + 1e-6 + 1e3 * ROUNDING * steps.abs()).floor();
        if steps - last > 1e-6 + 1e3 * ROUNDING * steps.abs() {
            if row.sense == Sense::Equal {
                return Err(Empty);
            }
            program.rows[index].form.constant = -last * step;
        }
    }
    Ok(())
}

/// Tries both values of each binary. Fixes what must be, and returns rows for the bounds that either value implies.
pub fn probe(program: &Program, propagator: &mut Propagator, domain: &mut Domain) -> Result<Vec<Row>, Empty> {
    let entries: usize = program.rows.iter().map(|row| row.form.terms.len()).sum();
    let last_operation = propagator.operations + (PROBING_PER_ENTRY * entries).min(MOST_PROBING);
    let mut implications = Vec::new();
    let mut supposed = domain.clone();
    for column in (0..program.columns.len()).filter(|&column| program.columns[column].is_integer()) {
        if propagator.operations > last_operation || implications.len() > MOST_IMPLICATIONS {
            break;
        }
        for (value, other) in [(domain.low[column], domain.high[column]), (domain.high[column], domain.low[column])] {
            if domain.high[column] - domain.low[column] != 1.0 {
                break;
            }
            let mut changes = vec![Change { column, low: value, high: value }];
            supposed.apply(changes[0])?;
            let is_possible = propagator.propagate(&program.rows, &mut supposed, Reach::All, &mut changes).is_ok();
            if is_possible {
                // 1 where the binary has the supposed value, and 0 where it has the other.
                let switch = &(Form::column(column) + -other) * (value - other);
                for implied in changes[1..].iter().map(|change| change.column) {
                    implications.extend(implied_bounds(&switch, implied, domain, &supposed));
                    (supposed.low[implied], supposed.high[implied]) = (domain.low[implied], domain.high[implied]);
                }
                (supposed.low[column], supposed.high[column]) = (domain.low[column], domain.high[column]);
                propagator.operations += 50 * changes.len();
            } else {
                let mut changes = vec![Change { column, low: other, high: other }];
                domain.apply(changes[0])?;
                propagator.propagate(&program.rows, domain, Reach::All, &mut changes)?;
                supposed.clone_from(domain);
            }
        }
    }
    Ok(implications)
}

/// Rows that hold a column within its supposed bounds where the switch is 1, and within its usual ones elsewhere.
fn implied_bounds(switch: &Form, column: usize, usual: &Domain, supposed: &Domain) -> impl Iterator<Item = Row> {
    let sides = [(1.0, usual.high[column], supposed.high[column]), (-1.0, -usual.low[column], -supposed.low[column])];
    let tighter = sides.into_iter().filter(|&(_, usual, supposed)| usual.is_finite() && supposed < usual);
    tighter.map(move |(sign, usual, supposed)| {
        let mut form = Form::sum([(&Form::column(column), sign), (switch, usual - supposed)]);
        // Written so that the supposed bound is not lost beside a far larger usual one.
        form.constant = if switch.constant == 1.0 { -supposed } else { form.constant - usual };
        if usual.fract() != 0.0 && switch.constant != 1.0 {
            form.constant -= ARITHMETIC * usual.abs();
        }
        Row { form, sense: Sense::AtMost }
    })
}
