//! An array whose size depends on decisions, as what `FILTER` leaves does.
//!
//! Sums, counts and item-by-item work need only know which lines are kept. Anything else gets a switch between sizes.

use std::rc::Rc;

use super::{Array, Frame, Operand};
use crate::formula::algebra::{Scalar, Term};
use crate::graph::Node;

const MOST_ITEMS_BY_CASE: usize = 20_000;

/// Some lines of an array, closed up. As an [`Operand`], at least one is kept.
#[derive(Debug, Clone)]
pub struct Subset {
    /// Every line that may be kept, each as a row.
    pub lines: Rc<Array>,
    /// A logical for each line, never an error.
    pub kept: Vec<Node>,
    /// Whether the lines are columns on the sheet.
    pub turned: bool,
    /// Whether the kept lines are sure to come first.
    pub packed: bool,
}

impl Subset {
    pub fn keeps_the_same(&self, other: &Self) -> bool {
        self.turned == other.turned && self.kept == other.kept
    }

    pub fn with_lines(&self, lines: Rc<Array>) -> Self {
        Self { lines, ..self.clone() }
    }
}

/// The first subset among the operands, if every other that has several items keeps the same lines.
pub fn common_subset<'a>(operands: impl Iterator<Item = &'a Operand> + Clone) -> Option<&'a Subset> {
    let first = operands.clone().find_map(Operand::as_subset)?;
    let fits =
        |operand: &Operand| operand.as_subset().map_or(operand.shape() == (1, 1), |other| first.keeps_the_same(other));
    operands.into_iter().all(fits).then_some(first)
}

impl<'a> Frame<'a> {
    /// The rows of an operand, or its columns. A subset's must run that way already.
    pub fn lines(&self, operand: &Operand, turned: bool) -> Subset {
        if let Some(subset) = operand.as_subset() {
            return subset.clone();
        }
        let lines = Array::turned_if(self.array(operand), turned);
        Subset { kept: vec![self.algebra.term(1.0).node(); lines.rows()], lines, turned, packed: true }
    }

    /// The lines that are kept and pass a test, which is never an error.
    pub fn keeping(&self, subset: &Subset, mut passes: impl FnMut(usize) -> Term<'a>) -> Subset {
        let kept = subset.kept.iter().enumerate().map(|(line, &kept)| self.algebra.term(kept).and(passes(line)).node());
        Subset { kept: kept.collect(), packed: false, ..subset.clone() }
    }

    /// A subset as a function's result.
    pub fn closed_up(&self, subset: &Subset, if_empty: Operand) -> Operand {
        let is_kept = |line: usize| self.algebra.term(subset.kept[line]);
        let possible: Vec<usize> = (0..subset.kept.len()).filter(|&line| is_kept(line).known() != Some(0.0)).collect();
        if possible.is_empty() {
            return if_empty;
        }
        // What one dropdown filters is a plain list for each of its values.
        if subset.lines.items.len() <= MOST_ITEMS_BY_CASE
            && let Some((index, cases)) = self.algebra.by_one_decision(&subset.kept)
        {
            let list = |kept: &Vec<f64>| {
                let kept = kept.iter().map(|&kept| self.algebra.term(kept).node()).collect();
                self.closed_up(&Subset { kept, lines: subset.lines.clone(), ..*subset }, if_empty.clone())
            };
            return self.switch(index, cases.iter().map(list).collect());
        }
        let lines = Rc::new(subset.lines.pick_rows(&possible));
        let some = if possible.len() == 1 || possible.iter().all(|&line| is_kept(line).known().is_some()) {
            Operand::Array(Array::turned_if(lines, subset.turned))
        } else {
            let kept = possible.iter().map(|&line| subset.kept[line]).collect();
            Operand::Subset(Rc::new(Subset { lines, kept, ..*subset }))
        };
        let any = possible.iter().fold(self.algebra.term(0.0), |any, &line| any.or(is_kept(line)));
        self.switch(any, vec![if_empty, some])
    }

    pub fn count_kept(&self, subset: &Subset) -> Term<'a> {
        self.algebra.sum(subset.kept.iter().map(|&kept| self.algebra.term(kept)))
    }

    /// Which line comes to stand at a place, both counted from 0. Any line will do for a place past the last.
    pub fn line_at(&self, subset: &Subset, place: Term<'a>) -> Term<'a> {
        let last = subset.kept.len() - 1;
        if subset.packed {
            return place.min(last as f64);
        }
        let mut so_far = self.algebra.term(0.0);
        self.algebra.sum(subset.kept[..last].iter().map(|&kept| {
            so_far = so_far + kept;
            !so_far.above(place)
        }))
    }

    /// One item of the line at a position that may be unknown.
    pub fn item_of_line(&self, lines: &Array, line: Term, column: usize) -> Scalar {
        match line.known() {
            Some(line) => lines.at(line as usize, column).clone(),
            None => self.algebra.pick(line, (0..lines.rows()).map(|row| lines.at(row, column).clone()).collect()),
        }
    }

    /// The lines at positions that may be unknown.
    pub fn lines_at(&self, lines: &Array, positions: &[Term]) -> Array {
        let unknown = positions.iter().filter(|position| position.known().is_none()).count();
        if let Err(kind) = self.make_room(unknown, lines.items.len()) {
            return Array::build(positions.len(), lines.columns, |_, _| kind.into());
        }
        Array::build(positions.len(), lines.columns, |row, column| self.item_of_line(lines, positions[row], column))
    }

    /// A subset as an array with blanks for the lines that are not kept. Anything else stays as it is.
    pub fn with_gaps(&self, operand: &Operand) -> Operand {
        let Some(Subset { lines, kept, turned, .. }) = operand.as_subset() else { return operand.clone() };
        let item = |row, column| {
            self.algebra.select(self.algebra.term(kept[row]), lines.at(row, column).clone(), Scalar::BLANK)
        };
        Operand::Array(Array::turned_if(Rc::new(Array::build(lines.rows(), lines.columns, item)), *turned))
    }

    /// A subset as a switch between arrays of each size. Anything else stays as it is.
    pub fn by_size(&self, operand: &Operand) -> Operand {
        /// Finding the line at one place takes a few nodes for each line.
        const COST_PER_PAIR: usize = 8;
        let Some(subset) = operand.as_subset() else { return operand.clone() };
        let most = subset.kept.len();
        if let Err(kind) = self.make_room(most * most, COST_PER_PAIR) {
            return kind.into();
        }
        let positions: Vec<Term> =
            (0..most).map(|place| self.line_at(subset, self.algebra.term(place as f64))).collect();
        let closed = self.lines_at(&subset.lines, &positions);
        self.cases(self.count_kept(subset), (1, most as i64), |size| {
            let lines =
                Array::build(size.max(1) as usize, closed.columns, |row, column| closed.at(row, column).clone());
            Operand::Array(Array::turned_if(Rc::new(lines), subset.turned))
        })
    }
}
