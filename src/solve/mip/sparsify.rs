//! Shorter rows for running totals. Each day's limit on a stock repeats the terms of the day before, which makes every
//! pivot dear. With a column for the slack of the earlier row, the later one needs only what is new.

use rustc_hash::FxHashMap;

use super::program::{Column, Form, Program, Sense};

/// A shorter row gains nothing.
const FEWEST_TERMS: usize = 8;
/// A row is compared with so many of the latest rows that have each of its terms.
const MOST_RIVALS: usize = 12;
/// What is left of a row, and of the whole program, must be at most this share. Cuts prefer the rows as they were.
const MOST_LEFT: f64 = 0.6;

/// A later row, less a multiple of an earlier one.
struct Difference {
    later: usize,
    earlier: usize,
    sign: f64,
    form: Form,
}

/// Keeps the program's points, with further columns.
pub fn sparsify(program: &mut Program) {
    let differences = differences(program);
    let length = |row: usize| program.rows[row].form.terms.len();
    let entries: usize = (0..program.rows.len()).map(length).sum();
    let saved: usize = differences.iter().map(|one| length(one.later) - one.form.terms.len() - 2).sum();
    if (entries - saved) as f64 > MOST_LEFT * entries as f64 {
        return;
    }
    let mut slacks: FxHashMap<usize, Form> = FxHashMap::default();
    for &Difference { earlier, .. } in &differences {
        if program.rows[earlier].sense == Sense::AtMost && !slacks.contains_key(&earlier) {
            let most = program.highest(&-&program.rows[earlier].form).max(0.0);
            slacks.insert(earlier, program.add_column(Column::continuous(0.0, most)));
        }
    }
    for Difference { later, earlier, sign, form } in differences {
        program.rows[later].form = slacks.get(&earlier).map_or(form.clone(), |slack| &form - &(slack * sign));
    }
    for (position, slack) in slacks {
        let row = &mut program.rows[position];
        (row.form, row.sense) = (&row.form + &slack, Sense::Equal);
    }
}

/// Rows of whole columns stay whole, since bounds pass through them. So do those that the sheet judges exactly.
fn differences(program: &Program) -> Vec<Difference> {
    let mut holders: FxHashMap<(usize, u64), Vec<(usize, bool)>> = FxHashMap::default();
    let mut differences = Vec::new();
    for (later, row) in program.rows.iter().enumerate() {
        let terms = &row.form.terms;
        let has_amounts = terms.iter().any(|&(column, _)| program.columns[column].denominator.is_none());
        if terms.len() < FEWEST_TERMS / 2 || !has_amounts || !matches!(row.sense, Sense::AtMost | Sense::Equal) {
            continue;
        }
        let mut shared: FxHashMap<(usize, bool), usize> = FxHashMap::default();
        for &(column, weight) in terms {
            let holders = holders.entry((column, weight.abs().to_bits())).or_default();
            for &(earlier, is_positive) in holders.iter().rev().take(MOST_RIVALS) {
                *shared.entry((earlier, is_positive == (weight > 0.0))).or_default() += 1;
            }
            holders.push((later, weight > 0.0));
        }
        let added = |&((earlier, is_alike), count): &((usize, bool), usize)| {
            (program.rows[earlier].form.terms.len() as isize - 2 * count as isize, earlier, is_alike)
        };
        let Some(((earlier, is_alike), _)) = shared.into_iter().min_by_key(added) else { continue };
        let sign = if is_alike { 1.0 } else { -1.0 };
        let form = Form::sum([(&row.form, 1.0), (&program.rows[earlier].form, -sign)]);
        if terms.len() >= FEWEST_TERMS && (form.terms.len() + 2) as f64 <= MOST_LEFT * terms.len() as f64 {
            differences.push(Difference { later, earlier, sign, form });
        }
    }
    differences
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::super::realise::first_point;
    use super::*;
    use crate::solve::{Control, Dice};

    /// Two goods over 40 days, with limits on each running stock from both sides.
    fn stocks(dice: &mut Dice) -> Program {
        let mut program = Program::new(vec![Column::continuous(0.0, 9.0); 80]);
        let mut stock = Form::constant(0.0);
        for day in 0..40 {
            let made = Form::sum([(&Form::column(2 * day), 1.0), (&Form::column(2 * day + 1), 0.3)]);
            stock = &stock + &made + -(dice.below(9) as f64);
            program.add_row(-&stock, if dice.below(9) == 0 { Sense::Equal } else { Sense::AtMost });
            program.add_row(stock.clone() + -(dice.below(20) as f64), Sense::AtMost);
        }
        program.objective.terms = (0..80).map(|column| (column, dice.signed_share())).collect();
        program
    }

    #[test]
    fn shorter_rows_keep_the_optimum() {
        let control = Control::unattended(0, Duration::from_secs(600));
        let entries = |program: &Program| program.rows.iter().map(|row| row.form.terms.len()).sum::<usize>();
        for mut dice in Dice::streams(0).take(10) {
            let dense = stocks(&mut dice);
            let mut sparse = dense.clone();
            sparsify(&mut sparse);
            assert!(5 * entries(&sparse) < entries(&dense));
            let [before, after] = [&dense, &sparse].map(|program| first_point(program, &control).unwrap());
            assert!((dense.objective.value(&before) - dense.objective.value(&after)).abs() < 1e-7);
            assert!(dense.rows.iter().all(|row| row.form.value(&after) < 1e-7));
        }
    }
}
