//! Recomputing an answer from the workbook's own formulas, with the very values that will be written.

use std::collections::BTreeMap;

use super::Compiled;
use super::lower::{Setting, Test, lower};
use super::results::{AsSaved, Results};
use super::stages::costs;
use crate::formula::{Contents, Engine, Fault};
use crate::graph::{Node, Sampling, op};
use crate::model::{ModelError, Sign};
use crate::solve::{Owner, Relation, TOLERANCE, largest_terms, scale};
use crate::workbook::Value;

/// Sets the fresh samples apart from those that the search saw.
const FRESH: u64 = 0x5eed_f4e5_0000_0001;

pub struct Checked {
    pub values: Vec<Value>,
    /// `None` without a target, or where it is an error.
    pub target: Option<f64>,
    /// The target in each fresh trial, if it is random.
    pub samples: Option<Vec<f64>>,
    /// The price of the broken wishes.
    pub penalty: f64,
    pub results: Results,
    /// What each stage minimises.
    pub costs: Vec<f64>,
    /// One per constraint.
    pub readings: Vec<Reading>,
    /// Whether each goal is a number, the aim is met, and so is every constraint that is no wish.
    pub is_feasible: bool,
    /// The constraints, or the aim, that count as met only by the last resort, and how far each is missed.
    pub tolerated: Vec<(Owner, f64)>,
    /// Whether any step on the way turns on the sixteenth digit.
    is_delicate: bool,
    /// The same check as Excel computes it, where that may differ.
    pub(super) strict: Option<Box<Checked>>,
}

#[derive(Debug, Clone, Copy)]
pub struct Reading {
    pub left: f64,
    pub right: f64,
    pub satisfied: bool,
    /// Whether it counts as met though the sheet shows otherwise: an `=` within the tolerance, or between means,
    /// which fresh samples never meet exactly.
    pub is_borderline: bool,
    /// The largest term that went into its sides.
    largest_term: f64,
}

impl Reading {
    pub fn is_tight(&self) -> bool {
        is_near(self.left, self.right, self.largest_term)
    }
}

fn is_near(a: f64, b: f64, largest_term: f64) -> bool {
    (a - b).abs() <= TOLERANCE * scale(a, b, largest_term)
}

fn meets(left: f64, sign: Sign, right: f64, largest_term: f64) -> bool {
    let order = op::subtract(left, right).partial_cmp(&0.0);
    let lenient = matches!(sign, Sign::AtMost | Sign::AtLeast | Sign::Equal) && is_near(left, right, largest_term);
    order.is_some_and(|order| lenient || sign.comparison().accepts(order))
}

impl Compiled<'_> {
    pub fn check(&self, point: &[f64]) -> Result<Checked, ModelError> {
        self.check_with(point, &self.contents)
    }

    /// With other cells holding these contents.
    pub fn check_with(&self, point: &[f64], contents: &Contents) -> Result<Checked, ModelError> {
        // Most answers never touch the sixteenth digit, so that one pass serves for both ways of computing.
        match self.check_on(self.strict_engine_at(point, contents), contents, point) {
            Ok(checked) if !checked.is_delicate => Ok(checked),
            strict => Ok(Checked {
                strict: strict.ok().map(Box::new),
                ..self.check_on(self.engine_at(point, contents), contents, point)?
            }),
        }
    }

    /// With the decisions just as they were left, which may be outside their domains.
    pub fn check_start(&self) -> Result<Checked, ModelError> {
        let mut engine = Engine::new(self.formulas, &self.contents);
        engine.sampling = None;
        let start: Vec<f64> = self.problem.variables.iter().map(|variable| variable.start).collect();
        self.check_on(engine, &self.contents, &start)
    }

    fn setting<'s>(&'s self, contents: &'s Contents) -> Setting<'s> {
        Setting { model: self.model, contents, domains: &self.domains, present: &self.present }
    }

    /// An engine in which the decisions have their values at a point.
    pub(super) fn engine_at(&self, point: &[f64], contents: &Contents) -> Engine<'_> {
        let mut engine = Engine::new(self.formulas, contents);
        engine.sampling = None;
        for (decision, value) in self.model.decisions.iter().zip(self.values(point)) {
            engine.give(decision.cell, value.into());
        }
        engine
    }

    fn check_on(&self, mut engine: Engine, contents: &Contents, point: &[f64]) -> Result<Checked, ModelError> {
        let (model, problem, values) = (self.model, &self.problem, self.values(point));
        let describe = |fault: Fault| ModelError(fault.describe(self.formulas.workbook));
        let lowered = lower(&mut engine, self.setting(contents)).map_err(describe)?;
        let as_saved = AsSaved::new(&mut engine, model, &lowered).map_err(describe)?;
        let is_delicate = engine.algebra.strictness_has_mattered();
        let (graph, fresh) = (
            engine.algebra.graph.into_inner(),
            Sampling { seed: problem.sampling.seed ^ FRESH, trials: self.trials.fresh },
        );
        let (actual, solved) = (graph.evaluate(&[], fresh), problem.graph.evaluate(point, problem.sampling));

        let mut has_tolerance = vec![false; self.tests.len()];
        let mut missed = BTreeMap::new();
        let sides = || (0..self.tests.len()).filter_map(|position| self.sides(position));
        let roots = problem.roots().chain(sides().flat_map(|(left, _, right)| [left, right]));
        let terms = largest_terms(&problem.graph, roots, &solved);
        let largest_term = |left: Node, right: Node| terms[left.index()].max(terms[right.index()]);
        let mut aim_term = 0.0;
        for (constraint, miss) in problem.constraints.iter().zip(problem.misses(&solved)) {
            if miss != 0.0 {
                missed.insert(constraint.owner, miss);
            }
            if constraint.owner == Owner::Aim {
                aim_term = largest_term(constraint.left, constraint.right);
            }
            if let Owner::Constraint(position) = constraint.owner {
                has_tolerance[position] |= constraint.relation == Relation::Equal && constraint.tolerance > 0.0;
            }
        }
        let read = |(position, &(test, is_random)): (usize, &(Test, bool))| {
            let (left, sign, right) = match test {
                Test::Relation(left, sign, right) => (actual[left.index()], sign, actual[right.index()]),
                Test::Holds(holds) => (actual[holds.index()], Sign::Equal, 1.0),
            };
            let largest_term = self.sides(position).map_or(0.0, |(left, _, right)| largest_term(left, right));
            let shown = meets(left, sign, right, if matches!(test, Test::Holds(_)) { 0.0 } else { largest_term });
            let excusable =
                if is_random { sign == Sign::Equal } else { has_tolerance[position] && matches!(test, Test::Holds(_)) };
            let is_borderline = !shown
                && excusable
                && !missed.contains_key(&Owner::Constraint(position))
                && !left.is_nan()
                && model.constraints[position].penalty.is_none();
            let (left, right) = match (test, self.sides(position)) {
                (Test::Holds(_), Some((left, _, right))) => (solved[left.index()], solved[right.index()]),
                _ => (left, right),
            };
            Reading { left, right, satisfied: shown || is_borderline, is_borderline, largest_term }
        };
        let readings: Vec<Reading> = lowered.tests.iter().enumerate().map(read).collect();
        let broken = || {
            readings
                .iter()
                .zip(&model.constraints)
                .filter(|(reading, _)| !reading.satisfied)
                .map(|(_, constraint)| constraint.penalty)
        };
        let results = as_saved.results(model, &lowered, &actual);
        let target = results.cells.first().map(|first| first.value).filter(|target| target.is_finite());
        let meets_aim = lowered.aim.is_none_or(|(value, aim)| {
            is_near(actual[value.index()], actual[aim.index()], aim_term)
                || (lowered.random_target.is_some() && !missed.contains_key(&Owner::Aim))
        });
        let reaches_goal = meets_aim && results.goals.iter().all(|goal| goal.is_finite());
        let penalty = broken().flatten().sum::<f64>() + 0.0;
        let is_met = |owner: Owner| match owner {
            Owner::Constraint(position) => readings[position].satisfied && !lowered.tests[position].1,
            Owner::Aim => reaches_goal && lowered.random_target.is_none(),
            Owner::Internal => false,
        };
        Ok(Checked {
            tolerated: missed
                .iter()
                .filter(|(owner, _)| is_met(**owner))
                .map(|(owner, miss)| (*owner, *miss))
                .collect(),
            values,
            target,
            samples: as_saved.random_target.and_then(|target| graph.samples(&[target], &[], fresh).pop()),
            penalty,
            costs: costs(model, &results.goals, penalty),
            results,
            is_feasible: reaches_goal && broken().all(|penalty| penalty.is_some()),
            readings,
            is_delicate,
            strict: None,
        })
    }
}
