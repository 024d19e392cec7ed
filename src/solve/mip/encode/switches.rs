//! Switches: logical columns that must be 1 for others to be above 0, as an open depot must for what it ships.

use rustc_hash::FxHashSet;

use crate::solve::mip::program::{Form, Program, Row, Sense};

/// A column's further switches are ignored.
const MOST_SWITCHES: usize = 4;

pub struct Switches {
    /// By the column that they switch off.
    by_column: Vec<Vec<usize>>,
}

/// Whether the row adds up positive multiples of columns that are never negative, apart from this many others.
fn has_other_terms(program: &Program, row: &Row, count: usize) -> bool {
    let is_other = |&&(column, weight): &&(usize, f64)| weight < 0.0 || program.columns[column].low < 0.0;
    row.sense != Sense::Equal && row.form.terms.iter().filter(is_other).count() == count
}

impl Switches {
    pub fn of(program: &Program) -> Self {
        let mut by_column = vec![Vec::new(); program.columns.len()];
        let mut known = FxHashSet::default();
        for row in program.rows.iter().filter(|row| row.form.constant >= 0.0 && has_other_terms(program, row, 1)) {
            let Some(&(switch, _)) = row.form.terms.iter().find(|(_, weight)| *weight < 0.0) else { continue };
            let logical = program.columns[switch];
            if (logical.low, logical.high, logical.denominator) != (0.0, 1.0, Some(1)) {
                continue;
            }
            for &(column, _) in row.form.terms.iter().filter(|(column, _)| *column != switch) {
                if by_column[column].len() < MOST_SWITCHES && known.insert((column, switch)) {
                    by_column[column].push(switch);
                }
            }
        }
        Self { by_column }
    }

    pub fn of_column(&self, column: usize) -> &[usize] {
        &self.by_column[column]
    }

    /// A capacity whose columns all have one switch is there only when that is on. For bins that are counted when
    /// they are used, this gives the volume bound.
    pub fn strengthen(&self, program: &mut Program) {
        for index in 0..program.rows.len() {
            let row = &program.rows[index];
            let Some(&(first, _)) = row.form.terms.first() else { continue };
            if row.form.constant >= 0.0 || !has_other_terms(program, row, 0) {
                continue;
            }
            let switches_all =
                |switch: &&usize| row.form.terms.iter().all(|term| self.of_column(term.0).contains(switch));
            let Some(&switch) = self.of_column(first).iter().find(switches_all) else { continue };
            let load = Form { terms: row.form.terms.clone(), constant: 0.0 };
            let form = &load + &(&Form::column(switch) * row.form.constant);
            if row.sense == Sense::AtMost {
                program.rows[index].form = form;
            } else {
                program.add_row(form, Sense::AtMost);
            }
        }
    }
}
