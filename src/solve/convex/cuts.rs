//! Tangents below convex terms: a few at first, and more wherever the solver's values fall below a term.

use super::envelope::{Bend, Line};
use super::lifting::Argument;
use super::products::length;
use crate::solve::Work;
use crate::solve::mip::{Form, Row, Sense, Separator};
use crate::solve::tolerance::ROUNDING;

/// A term is met when it is missed by less than this share of its size.
const PRECISION: f64 = 1e-9;
/// The first tangents touch at these multiples of the curve's reach from the likely point.
const FIRST_TANGENTS: [f64; 3] = [0.0, -0.5, 0.5];
/// A tangent this many times as steep as the usual one would spoil the solver's scaling, so a gentler one is sought.
const TOO_STEEP: f64 = 1e3;
/// It is sought in so many steps, each of which leaves this share of the way, and must cut this share as deep.
const APPROACHES: i32 = 40;
const APPROACH: f64 = 0.25;
const DEEP_ENOUGH: f64 = 0.1;
/// A switch below this is off.
const OFF: f64 = 1e-6;
/// The work of looking at one term.
const TERM: Work = 200.0;

/// Keeps `bend.sign * result` above the convex part of a bend.
pub struct Tangents {
    pub bend: Bend,
    pub column: usize,
    pub result: usize,
    /// Where a tangent may touch, if not everywhere.
    pub span: Option<(f64, f64)>,
    /// A binary without which the column is zero.
    pub switch: Option<usize>,
    /// Where the optimum is likely to be, and a distance over which the slope changes.
    pub centre: f64,
    pub reach: f64,
    /// A miss that is too small to matter.
    pub negligible: f64,
}

impl Tangents {
    fn touching(&self, x: f64) -> f64 {
        let (low, high) = self.span.unwrap_or((self.bend.range.low, self.bend.range.high));
        x.max(low).min(high)
    }

    fn line(&self, x: f64) -> Option<Line> {
        if self.span.is_some() { self.bend.tangent(x) } else { self.bend.support(x) }
    }

    /// A point near the centre with an ordinary tangent, which the centre itself lacks at the edge of a domain.
    fn anchor(&self) -> Option<(f64, Line)> {
        let points = FIRST_TANGENTS.map(|step| self.touching(self.touching(self.centre) + step * self.reach));
        points.into_iter().find_map(|x| Some((x, self.line(x).filter(|line| line.slope != 0.0)?)))
    }

    /// With a switch this is the perspective cut: the line where it is on, and the value at zero where it is off.
    fn row(&self, line: Line) -> Form {
        let mut row =
            Form::sum([(&Form::column(self.column), line.slope), (&Form::column(self.result), -self.bend.sign)]);
        row.constant = line.constant;
        if let Some(switch) = self.switch {
            let at_zero = self.bend.value(0.0);
            row.constant = at_zero - ROUNDING * at_zero.abs();
            row = Form::sum([(&row, 1.0), (&Form::column(switch), line.constant - row.constant)]);
        }
        row
    }

    pub fn first_rows(&self) -> Vec<Form> {
        let steepest = self.anchor().map_or(0.0, |(_, line)| TOO_STEEP * line.slope.abs());
        let points = FIRST_TANGENTS.map(|step| self.touching(self.touching(self.centre) + step * self.reach));
        let mut lines: Vec<Line> = Vec::new();
        for line in points.into_iter().filter_map(|x| self.line(x)) {
            if line.slope != 0.0 && line.slope.abs() <= steepest && !lines.contains(&line) {
                lines.push(line);
            }
        }
        lines.into_iter().map(|line| self.row(line)).collect()
    }

    fn cut(&self, values: &[f64]) -> Option<Form> {
        let on = self.switch.map_or(1.0, |switch| values[switch]);
        let x = self.touching(values[self.column] / if on > OFF { on } else { 1.0 });
        let result = self.bend.sign * values[self.result];
        let miss = self.bend.value(x) - result;
        if self.switch.is_none() && self.span.is_none() && !self.bend.range.whole && miss <= self.negligible {
            return None;
        }
        let mut line = self.line(x);
        if let Some((anchor, usual)) = self.anchor()
            && line.is_none_or(|line| line.slope.abs() > TOO_STEEP * usual.slope.abs())
        {
            let depth = (DEEP_ENOUGH * miss).min(result.abs() + (usual.slope * self.reach).abs()).max(self.negligible);
            let mut gentler = (1..APPROACHES).filter_map(|step| self.line(x + (anchor - x) * APPROACH.powi(step)));
            line = gentler.find(|&line| self.row(line).value(values) > depth).or(line);
        }
        let line = line?;
        let size = result.abs() + (line.slope * self.bend.reach(x)).abs() * on;
        let row = self.row(line);
        if row.value(values) > self.negligible.max(PRECISION * size) { Some(row) } else { None }
    }
}

/// Keeps the result at least the length of some parts.
pub struct Cone {
    pub parts: Vec<Argument>,
    pub result: usize,
    pub negligible: f64,
}

impl Cone {
    /// No length is less than its projection on a direction.
    pub fn row_towards(&self, direction: &[f64]) -> Option<Form> {
        let unit = length(direction.iter().copied()) * (1.0 + ROUNDING);
        if !unit.is_normal() {
            return None;
        }
        let parts: Vec<Form> = self.parts.iter().map(Argument::form).collect();
        let projection = Form::sum(parts.iter().zip(direction).map(|(part, along)| (part, along / unit)));
        Some(&projection - &Form::column(self.result))
    }

    fn cut(&self, values: &[f64]) -> Option<Form> {
        let direction: Vec<f64> = self.parts.iter().map(|part| part.value(values)).collect();
        let allowed = self.negligible.max(PRECISION * values[self.result].abs());
        self.row_towards(&direction).filter(|row| row.value(values) > allowed)
    }
}

#[derive(Default)]
pub struct Cuts {
    pub tangents: Vec<Tangents>,
    pub cones: Vec<Cone>,
}

impl Separator for Cuts {
    fn separate(&self, values: &[f64]) -> Vec<Row> {
        let tangents = self.tangents.iter().filter_map(|tangents| tangents.cut(values));
        let cones = self.cones.iter().filter_map(|cone| cone.cut(values));
        tangents.chain(cones).map(|form| Row { form, sense: Sense::AtMost }).collect()
    }

    fn work(&self) -> Work {
        let parts: usize = self.cones.iter().map(|cone| cone.parts.len()).sum();
        TERM * (self.tangents.len() + parts) as f64
    }
}
