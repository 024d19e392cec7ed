//! Rechecking an answer as Excel computes it, which forgives the sixteenth digit in fewer places than we do.

use super::{Checked, Compiled};
use crate::formula::{Contents, Dependencies, Engine};
use crate::model::{Condition, Side};
use crate::workbook::{CellId, Value};

/// Numbers that differ by less than this share show the same.
const SAME: f64 = 1e-9;

/// What Excel would show otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dissent {
    Target,
    Constraint(usize),
}

pub fn is_same(a: Option<f64>, b: Option<f64>) -> bool {
    a == b || a.zip(b).is_some_and(|(a, b)| (a - b).abs() <= SAME * a.abs().max(b.abs()))
}

impl Compiled<'_> {
    pub(super) fn strict_engine_at(&self, point: &[f64], contents: &Contents) -> Engine<'_> {
        let mut engine = self.engine_at(point, contents);
        engine.algebra.be_strict();
        engine
    }

    /// Where Excel would part from this check.
    pub fn dissents(&self, forgiving: &Checked) -> Vec<Dissent> {
        let Some(strict) = &forgiving.strict else { return Vec::new() };
        let is_lost =
            |&position: &usize| forgiving.readings[position].satisfied && !strict.readings[position].satisfied;
        let mut dissents: Vec<Dissent> = (0..self.tests.len()).filter(is_lost).map(Dissent::Constraint).collect();
        let agrees = |(&here, &there): (&f64, &f64)| {
            // What is left over where a goal should be 0 is not worth a word.
            is_same(Some(here), Some(there)) || (here == 0.0 && there.abs() < SAME)
        };
        if !forgiving.results.goals.iter().zip(&strict.results.goals).all(agrees) {
            dissents.push(Dissent::Target);
        }
        dissents
    }

    /// The first formula behind a dissent whose value is different in Excel, and its value here and there.
    pub fn source_of(&self, point: &[f64], dissent: Dissent) -> Option<(CellId, Value, Value)> {
        let (mut forgiving, mut strict) =
            (self.engine_at(point, &self.contents), self.strict_engine_at(point, &self.contents));
        let mut parting = |cell: CellId| match (forgiving.value(cell).ok()?, strict.value(cell).ok()?) {
            (Value::Number(a), Value::Number(b)) if is_same(Some(a), Some(b)) => None,
            (a, b) => (a != b).then_some((cell, a, b)),
        };
        let mut source = self.cells_of(dissent).into_iter().find_map(&mut parting)?;
        let dependencies = Dependencies::trace(self.formulas, &[source.0], |_| Vec::new());
        let mut visited = rustc_hash::FxHashSet::from_iter([source.0]);
        loop {
            let read = dependencies.formulas_read_by(source.0).into_iter();
            match read.filter(|&cell| visited.insert(cell)).find_map(&mut parting) {
                Some(earlier) => source = earlier,
                None => return Some(source),
            }
        }
    }

    pub fn cells_of(&self, dissent: Dissent) -> Vec<CellId> {
        let Dissent::Constraint(position) = dissent else {
            return self.model.tuning.goal_cells().map(|goal| goal.target.cell).collect();
        };
        let constraint = &self.model.constraints[position];
        let right = match constraint.condition {
            Condition::Relation(_, _, Side::Cell(cell)) => Some(cell),
            _ => None,
        };
        constraint.cell.into_iter().chain(right).collect()
    }
}
