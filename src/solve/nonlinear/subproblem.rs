//! The problem as a local solver sees it: the variables that may move, the objective and the constraints, all
//! measured in units that make them about 1 in size near one point.

use super::evaluator::{Evaluator, ran_away};
use crate::graph::{Node, op};
use crate::solve::{Candidate, Constraint, Relation, Variable};

/// A bound this many units away is left out, since it would only cost precision.
const FAR: f64 = 1e9;
/// A gradient is a combination of others when less than this share of it is left over.
const DEPENDENT: f64 = 1e-8;

/// A variable that may move, and the length of its unit step.
#[derive(Clone, Copy)]
pub struct Axis {
    pub variable: usize,
    pub domain: Variable,
    pub unit: f64,
}

/// A constraint whose residual is to be 0, or at most 0.
#[derive(Clone, Copy)]
pub struct Row {
    /// Among the problem's constraints.
    pub index: usize,
    constraint: Constraint,
    pub unit: f64,
    /// How far inside an inequality to aim, in its units.
    margin: f64,
}

impl Row {
    pub fn is_equality(&self) -> bool {
        self.constraint.relation == Relation::Equal
    }

    pub fn residual(&self, evaluator: &Evaluator) -> f64 {
        let (left, right) = evaluator.sides(&self.constraint);
        let size = left.abs().max(right.abs());
        // Against zero, a strict sign's tolerance is the margin itself.
        let size = if left == 0.0 || right == 0.0 { size.max(1.0) } else { size };
        let strictness = (-self.constraint.tolerance).max(0.0) * size;
        (op::subtract(left, right) + strictness) / self.unit + self.margin
    }

    pub fn violation(&self, evaluator: &Evaluator) -> f64 {
        let residual = self.residual(evaluator);
        if self.is_equality() { residual.abs() } else { residual.max(0.0) }
    }

    fn terms(&self, weight: f64) -> [(Node, f64); 2] {
        [(self.constraint.left, weight / self.unit), (self.constraint.right, -weight / self.unit)]
    }
}

/// Positions are offsets from the origin along the axes.
pub struct Subproblem<'a, 'b> {
    pub evaluator: &'a mut Evaluator<'b>,
    origin: Vec<f64>,
    axes: Vec<Axis>,
    pub objective_unit: f64,
    /// Equalities first.
    pub rows: Vec<Row>,
    /// Conditions that hold at the origin and have no slope to follow. Beyond one, all is undefined.
    walls: Vec<Constraint>,
    point: Vec<f64>,
    /// The position last visited, and whether the problem is defined there.
    visited: (Vec<f64>, bool),
}

impl<'a, 'b> Subproblem<'a, 'b> {
    /// The origin must be a point without errors.
    pub fn new(evaluator: &'a mut Evaluator<'b>, origin: &[f64], axes: Vec<Axis>) -> Self {
        let (problem, size) = (evaluator.problem, axes.len());
        evaluator.visit(origin);
        let (origin, point, visited) = (origin.to_vec(), origin.to_vec(), (vec![0.0; size], true));
        let mut subproblem =
            Self { evaluator, origin, axes, objective_unit: 1.0, rows: Vec::new(), walls: Vec::new(), point, visited };
        let mut slopes = vec![0.0; size];
        subproblem.slopes(1.0, [], &mut slopes);
        let (lower, upper) = subproblem.bounds();
        for (slope, room) in slopes.iter_mut().zip(lower.into_iter().zip(upper)) {
            if (if *slope > 0.0 { room.0 } else { room.1 }) == 0.0 {
                *slope = 0.0;
            }
        }
        subproblem.objective_unit = usable(length(&slopes).max(1e-6 * subproblem.evaluator.objective().abs()));
        for (index, &constraint) in problem.constraints.iter().enumerate() {
            if index % 64 == 63 && subproblem.evaluator.must_stop() {
                break;
            }
            let row = Row { index, constraint, unit: 1.0, margin: 0.0 };
            subproblem.slopes(0.0, [(row, 1.0)], &mut slopes);
            let (steepness, holds) = (length(&slopes), subproblem.evaluator.miss(&constraint) == 0.0);
            let stepped = [constraint.left, constraint.right].iter().all(|&side| problem.graph.range(side).whole);
            if steepness == 0.0 && holds && stepped {
                subproblem.walls.push(constraint);
            } else if steepness > 0.0 || holds {
                // A row that is flat here will not be so where it binds.
                let slack = row.residual(subproblem.evaluator).abs();
                let unit = usable(if steepness < 1e-6 * slack && holds { slack } else { steepness.max(1e-3 * slack) });
                subproblem.rows.push(Row { unit, ..row });
            }
        }
        subproblem.rows.sort_by_key(|row| !row.is_equality());
        subproblem
    }

    pub fn dimensions(&self) -> usize {
        self.axes.len()
    }

    pub fn bounds(&self) -> (Vec<f64>, Vec<f64>) {
        let near = |offset: f64| if offset.abs() < FAR { offset } else { f64::INFINITY.copysign(offset) };
        self.axes.iter().map(|axis| self.room(axis)).map(|(lower, upper)| (near(lower), near(upper))).unzip()
    }

    fn room(&self, axis: &Axis) -> (f64, f64) {
        let origin = self.origin[axis.variable];
        ((axis.domain.low - origin) / axis.unit, (axis.domain.high - origin) / axis.unit)
    }

    /// Moves to a position, and says whether the problem is defined there.
    pub fn visit(&mut self, position: &[f64]) -> bool {
        if self.visited.0 != position {
            for (axis, &offset) in self.axes.iter().zip(position) {
                // Rounding must not leave a variable just short of its bound.
                self.point[axis.variable] = match self.room(axis) {
                    (lower, _) if offset <= lower * (1.0 - 1e-14) => axis.domain.low,
                    (_, upper) if offset >= upper * (1.0 - 1e-14) => axis.domain.high,
                    _ => self.origin[axis.variable] + offset * axis.unit,
                };
            }
            self.evaluator.visit(&self.point);
            self.visited.0.copy_from_slice(position);
            self.visited.1 = self.evaluator.objective().is_finite()
                && self.rows.iter().all(|row| row.residual(self.evaluator).is_finite())
                && self.walls.iter().all(|wall| self.evaluator.miss(wall) == 0.0);
        }
        self.visited.1
    }

    pub fn must_stop(&self) -> bool {
        self.evaluator.must_stop() || ran_away(self.evaluator.problem, &self.point)
    }

    pub fn objective(&self) -> f64 {
        self.evaluator.objective() / self.objective_unit
    }

    /// The worst violation of a row.
    pub fn violation(&self) -> f64 {
        self.rows.iter().map(|row| row.violation(self.evaluator)).fold(0.0, f64::max)
    }

    /// The gradient, by axis, of a weighted sum of the objective and some rows.
    pub fn slopes(&mut self, objective: f64, rows: impl IntoIterator<Item = (Row, f64)>, slopes: &mut [f64]) {
        let objective =
            (objective != 0.0).then_some((self.evaluator.problem.objective, objective / self.objective_unit));
        let terms = rows.into_iter().flat_map(|(row, weight)| row.terms(weight)).chain(objective);
        let gradient = self.evaluator.gradient(terms);
        slopes.iter_mut().zip(&self.axes).for_each(|(slope, axis)| *slope = gradient[axis.variable] * axis.unit);
    }

    /// Drops each equality that, at the origin, says nothing beyond the earlier ones.
    pub fn drop_dependent_equalities(&mut self) {
        let mut basis: Vec<Vec<f64>> = Vec::new();
        let mut rows = std::mem::take(&mut self.rows);
        rows.retain(|&row| {
            if !row.is_equality() {
                return true;
            }
            let mut rest = vec![0.0; self.dimensions()];
            self.slopes(0.0, [(row, 1.0)], &mut rest);
            let full = length(&rest);
            for earlier in &basis {
                let share = dot(&rest, earlier);
                rest.iter_mut().zip(earlier).for_each(|(x, along)| *x -= share * along);
            }
            let left = length(&rest);
            let independent = left > DEPENDENT * full;
            if independent {
                basis.push(rest.iter().map(|x| x / left).collect());
            }
            independent
        });
        self.rows = rows;
    }

    /// Shrinks every unit until the worst violation is 1, once the inequalities are tightened by this margin.
    pub fn zoom_in(&mut self, margin: f64) {
        self.rows.iter_mut().filter(|row| !row.is_equality()).for_each(|row| row.margin = margin);
        let factor = usable(self.violation()).min(1.0);
        self.axes.iter_mut().for_each(|axis| axis.unit *= factor);
        for row in &mut self.rows {
            (row.unit, row.margin) = (row.unit * factor, row.margin / factor);
        }
    }

    pub fn judge(mut self, position: &[f64]) -> Candidate {
        self.visit(position);
        self.evaluator.judge(self.point)
    }
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn length(vector: &[f64]) -> f64 {
    // Squares of tiny or huge slopes would leave the range of a double.
    let largest = usable(vector.iter().fold(0.0, |largest, x| x.abs().max(largest)));
    largest * vector.iter().map(|x| (x / largest).powi(2)).sum::<f64>().sqrt()
}

fn usable(unit: f64) -> f64 {
    if unit.is_normal() { unit } else { 1.0 }
}
