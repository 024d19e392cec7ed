//! The program for one region: exact rows for sums and branches, tangents on the convex side of each curve, and
//! secants and McCormick's planes elsewhere.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cuts::{Cone, Cuts, Tangents};
use super::envelope::{Bend, Envelope};
use super::lifting::{Argument, Failure, Function, Lifted, Term, lift};
use super::products::length;
use super::reformulation::Reformulation;
use super::region::{Lever, Region, Split};
use crate::graph::{Range, Sampling};
use crate::solve::Problem;
use crate::solve::mip::{self, Form, MOST_ADDED_COLUMNS, Program, Sense};

/// Each plane is moved outwards by this share of its terms, for their rounding.
const ROUNDING: f64 = 8e-15;
/// Together, the convex terms may be missed by this share of the gap.
const MISS_SHARE: f64 = 0.1;
/// The same for a term that the objective does not weigh, as a share of its likely size.
const UNWEIGHED_MISS: f64 = 1e-11;
/// A term that is off by less than this share is no reason to split.
const LEAST_ERROR: f64 = 1e-10;

/// Where the optimum is likely to be, and how nearly it is sought.
pub struct Guide<'a> {
    pub point: &'a [f64],
    /// In the units of the reformulation's objective.
    pub gap: f64,
}

pub struct Relaxation {
    pub program: Program,
    /// Those that tangents cannot close in on.
    loose_terms: Vec<Term>,
    /// By column, its coefficient in the objective.
    weights: FxHashMap<usize, f64>,
}

impl Relaxation {
    pub fn new(
        original: &Problem,
        reformulation: &Reformulation,
        region: &Region,
        guide: &Guide,
    ) -> Result<Self, Failure> {
        let Lifted { mut problem, terms } = lift(reformulation, region)?;
        drop_settled_constraints(&mut problem, original)?;
        let program = mip::program(&problem, MOST_ADDED_COLUMNS).map_err(Failure::Obstacle)?;
        let weights = program.objective.terms.iter().map(|&(column, weight)| (column, weight.abs())).collect();
        let mut builder = Builder {
            switches: switches(&program),
            relaxation: Self { program, loose_terms: Vec::new(), weights },
            cuts: Cuts::default(),
            likely: reformulation.problem.graph.evaluate(guide.point, Sampling::default()),
            largest_variable: guide.point.iter().fold(0.0, |largest, x| x.abs().max(largest)),
            miss_allowed: MISS_SHARE * guide.gap / terms.len() as f64,
        };
        terms.into_iter().for_each(|term| builder.add(term));
        let Builder { mut relaxation, cuts, .. } = builder;
        relaxation.program.separators.push(Arc::new(cuts));
        Ok(relaxation)
    }

    pub fn loose_term_count(&self) -> usize {
        self.loose_terms.len()
    }

    /// The split that bears most on the terms that these values misstate. `unit` is the size of the objective.
    pub fn split(&self, reformulation: &Reformulation, region: &Region, values: &[f64], unit: f64) -> Option<Split> {
        let problem = &reformulation.problem;
        let mut scores: BTreeMap<Lever, (f64, Split)> = BTreeMap::new();
        for term in &self.loose_terms {
            let error = self.error(term, values, unit);
            if error <= LEAST_ERROR {
                continue;
            }
            for argument in &term.arguments {
                let mut consider = |lever, range: Range, at_first: Range, value| {
                    if let Some(split) = Split::near(lever, range, value) {
                        scores.entry(lever).or_insert((0.0, split)).0 += error * share_left(range, at_first);
                    }
                };
                let levers = &reformulation.levers[argument.node.index()];
                for &index in levers {
                    let at_first = problem.variables[index].range();
                    consider(Lever::Variable(index), region.variables[index].range(), at_first, values[index]);
                }
                if levers.is_empty() {
                    let at_first = problem.graph.range(argument.node);
                    consider(Lever::Node(argument.node), argument.range, at_first, argument.value(values));
                }
            }
        }
        scores.into_values().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, split)| split)
    }

    /// What the values gain in the objective by misstating the terms that it weighs.
    pub fn misstatement(&self, values: &[f64]) -> f64 {
        let weighed = self.loose_terms.iter().filter(|term| self.weights.contains_key(&term.result));
        weighed.map(|term| self.error(term, values, 1.0)).sum()
    }

    /// How far the values misstate a term to the solver's gain, as a share of the objective or else of the term.
    fn error(&self, term: &Term, values: &[f64], unit: f64) -> f64 {
        let stated = values[term.result];
        let actual = term.true_value(values);
        let gains = if stated > actual { term.polarity.up } else { term.polarity.down };
        let error = match self.weights.get(&term.result) {
            _ if !gains || stated == actual => 0.0,
            Some(weight) => weight * (stated - actual).abs() / unit,
            None => (stated - actual).abs() / stated.abs().max(actual.abs()),
        };
        if error.is_finite() { error } else { 1.0 }
    }
}

/// How much is left of a range, by width. One that was open is measured against its own size.
fn share_left(range: Range, at_first: Range) -> f64 {
    let width = range.high - range.low;
    let first_width = at_first.high - at_first.low;
    if width.is_infinite() {
        1.0
    } else if first_width.is_finite() {
        width / first_width
    } else {
        0.5 * width / range.magnitude()
    }
}

/// A constraint between two numbers is judged by the original formulas, since rewriting has changed its last digits.
fn drop_settled_constraints(lifted: &mut Problem, original: &Problem) -> Result<(), Failure> {
    let graph = &lifted.graph;
    let mut misses = None;
    let mut open = Vec::new();
    for (position, constraint) in lifted.constraints.iter().enumerate() {
        let Some((left, right)) = graph.as_constant(constraint.left).zip(graph.as_constant(constraint.right)) else {
            open.push(*constraint);
            continue;
        };
        if constraint.miss(left, right) > 0.0 {
            let misses: &mut Vec<f64> = misses.get_or_insert_with(|| {
                let point: Vec<f64> = lifted.variables.iter().map(|x| x.nearest(x.start)).collect();
                original.misses(&original.graph.evaluate(&point, original.sampling))
            });
            // An error at this one point says nothing of the others.
            if misses.get(position).is_some_and(|&miss| miss > 0.0 && miss.is_finite()) {
                return Err(Failure::Empty);
            }
        }
    }
    lifted.constraints = open;
    Ok(())
}

/// For each column that is zero unless some binary is 1, that binary.
fn switches(program: &Program) -> FxHashMap<usize, usize> {
    let mut switches = FxHashMap::default();
    for row in program.rows.iter().filter(|row| row.form.constant >= 0.0) {
        let [first, second] = row.form.terms[..] else { continue };
        for ((amount, weight), (switch, reach)) in [(first, second), (second, first)] {
            let binary = program.columns[switch];
            let is_binary = binary.is_integer() && (binary.low, binary.high) == (0.0, 1.0);
            if is_binary && weight > 0.0 && reach < 0.0 && program.columns[amount].low == 0.0 {
                switches.insert(amount, switch);
            }
        }
    }
    switches
}

struct Builder {
    relaxation: Relaxation,
    cuts: Cuts,
    switches: FxHashMap<usize, usize>,
    /// By node of the reformulation, its value at the guide's point.
    likely: Vec<f64>,
    largest_variable: f64,
    /// What each convex term may take off the objective.
    miss_allowed: f64,
}

impl Builder {
    fn add(&mut self, term: Term) {
        let mut is_tight = true;
        for (is_needed, sign) in [(term.polarity.down, 1.0), (term.polarity.up, -1.0)] {
            is_tight &= match term.function {
                _ if !is_needed => true,
                Function::Curve(bend) => self.below_curve(&term, Bend { sign, ..bend }),
                Function::Length if sign > 0.0 => {
                    self.below_length(&term);
                    true
                }
                Function::Length => false,
                Function::Product => {
                    self.below_product(&term, sign);
                    false
                }
            };
        }
        if !is_tight {
            self.relaxation.loose_terms.push(term);
        }
    }

    fn add_row(&mut self, form: Form) {
        if form.is_finite() {
            self.relaxation.program.add_row(form, Sense::AtMost);
        }
    }

    fn likely(&self, argument: &Argument) -> f64 {
        let value = self.likely[argument.node.index()];
        if value.is_finite() { value } else { 0.0 }
    }

    fn negligible(&self, result: usize, likely_size: f64) -> f64 {
        match self.relaxation.weights.get(&result) {
            Some(weight) if self.miss_allowed > 0.0 => self.miss_allowed / weight,
            _ if likely_size.is_finite() => UNWEIGHED_MISS * likely_size,
            _ => 0.0,
        }
    }

    /// Says whether the rows close in on the curve.
    fn below_curve(&mut self, term: &Term, bend: Bend) -> bool {
        let argument = &term.arguments[0];
        let Range { low, high, .. } = bend.range;
        let span = match bend.envelope() {
            Envelope::Convex => None,
            Envelope::Partly(from, to) => Some((from, to)),
            Envelope::Secant(line) => {
                let parts = [(&Form::column(argument.column), line.slope), (&Form::column(term.result), -bend.sign)];
                let row = Form { constant: line.constant, ..Form::sum(parts) };
                self.add_row(row);
                return false;
            }
            Envelope::Unknown => return false,
        };
        let centre = ((self.likely(argument) - argument.shift) / argument.scale).max(low).min(high);
        let guesses = [bend.reach(centre), self.largest_variable, high - low];
        let reach = guesses.into_iter().find(|guess| guess.is_normal()).unwrap_or(1.0).min(high - low);
        let likely_size = bend.value(centre + reach).abs().min(bend.value(centre - reach).abs());
        let may_switch = low == 0.0 && bend.value(0.0).is_finite();
        let tangents = Tangents {
            bend,
            column: argument.column,
            result: term.result,
            span,
            switch: if may_switch { self.switches.get(&argument.column).copied() } else { None },
            centre,
            reach,
            negligible: self.negligible(term.result, likely_size.max(bend.value(centre).abs())),
        };
        tangents.first_rows().into_iter().for_each(|row| self.add_row(row));
        self.cuts.tangents.push(tangents);
        span.is_none()
    }

    fn below_length(&mut self, term: &Term) {
        let direction: Vec<f64> = term.arguments.iter().map(|part| self.likely(part)).collect();
        let likely_size = length(direction.iter().copied());
        let negligible = self.negligible(term.result, likely_size);
        let cone = Cone { parts: term.arguments.clone(), result: term.result, negligible };
        cone.row_towards(&direction).into_iter().for_each(|row| self.add_row(row));
        self.cuts.cones.push(cone);
    }

    /// At a corner `(p, q)` of the box, `(a - p) * (b - q)` has one sign throughout.
    fn below_product(&mut self, term: &Term, sign: f64) {
        let (a, b) = (&term.arguments[0], &term.arguments[1]);
        let ends = if sign > 0.0 { [b.range.low, b.range.high] } else { [b.range.high, b.range.low] };
        for (p, q) in [a.range.low, a.range.high].into_iter().zip(ends).filter(|(p, q)| p.is_finite() && q.is_finite())
        {
            let mut row =
                Form::sum([(&a.form(), sign * q), (&b.form(), sign * p), (&Form::column(term.result), -sign)]);
            row.constant -= sign * p * q + ROUNDING * ((p * q).abs() + (q * a.shift).abs() + (p * b.shift).abs());
            self.add_row(row);
        }
    }
}
