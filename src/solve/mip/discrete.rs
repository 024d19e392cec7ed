//! Rows for what is read off a whole number: its one-hot vector, picks, bands and products.

use std::rc::Rc;

use super::branches::{Encoded, finite};
use super::encode::{Bounded, Encoder, OneHot};
use super::polarity::Polarity;
use super::program::{Form, Sense};
use crate::graph::{Binary, Node, Op, Range};
use crate::solve::ObstacleKind;

/// A factor of a product is written in at most this many binary digits.
const MOST_DIGITS: u32 = 64;
const MOST_DIGITS_PER_COLUMN: u32 = 14;
/// A table read by several members of an order, as in a tour, gives a useless bound. Its columns count this much more.
const TOUR_WEIGHT: f64 = 30.0;

impl Encoder<'_> {
    /// One vector per node, shared by every table that reads it.
    pub fn one_hot(&mut self, node: Node) -> Result<OneHot, ObstacleKind> {
        if let Some(known) = self.one_hots.get(&node) {
            return Ok(known.clone());
        }
        let (graph, range) = (self.graph, self.graph.range(node));
        let hot: OneHot = match graph.op(node) {
            Op::Binary(kind @ (Binary::Add | Binary::Subtract), inner, shift)
                if let (Some(shift), Op::Input(_)) = (graph.as_constant(shift), graph.op(inner)) =>
            {
                self.one_hot(inner)?.iter().map(|(value, is_it)| (kind.apply(*value, shift), is_it.clone())).collect()
            }
            _ if range.count() == 1.0 => Rc::new([(range.low, Form::constant(1.0))]),
            _ if range.count() == 2.0 => {
                let form = self.bounded(node).form;
                Rc::new([(range.low, -&form + range.high), (range.high, form + -range.low)])
            }
            _ => {
                if self.has_order && self.bounded(node).form.terms.len() > 1 {
                    self.most_columns = self.most_columns.saturating_sub((range.count() * TOUR_WEIGHT) as usize);
                }
                let hot = self.exactly_one(range)?;
                let offsets = Form::sum(hot.iter().map(|(value, is_it)| (is_it, value - range.low)));
                self.program.add_row(&offsets - &self.bounded(node).form + range.low, Sense::Equal);
                hot
            }
        };
        self.one_hots.insert(node, hot.clone());
        Ok(hot)
    }

    fn exactly_one(&mut self, range: Range) -> Result<OneHot, ObstacleKind> {
        self.make_room(range.count())?;
        let hot: OneHot = (0..range.count() as usize).map(|step| (range.low + step as f64, self.binary())).collect();
        self.program.add_row(Form::sum(hot.iter().map(|(_, is_it)| (is_it, 1.0))) + -1.0, Sense::Equal);
        Ok(hot)
    }

    /// The band between thresholds that `x` is in.
    pub fn rank(&mut self, node: Node, x: Node, thresholds: &[f64]) -> Encoded {
        let (x, range) = (self.bounded(x), self.graph.range(node));
        let (bottom, top) = (finite(x.low)?.floor() - 1.0, finite(x.high)?.ceil() + 1.0);
        let hot = self.exactly_one(range)?;
        let start = |band: f64| if band > range.low { thresholds[band as usize - 1] } else { bottom };
        let end = |band: f64| if band < range.high { thresholds[band as usize] } else { top };
        let edge = |of: &dyn Fn(f64) -> f64| Form::sum(hot.iter().map(|(band, is_it)| (is_it, of(*band))));
        for (form, sense) in [(&edge(&start) - &x.form, Sense::AtMostExactly), (&x.form - &edge(&end), Sense::Below)] {
            let row = self.program.on_lattice(form, sense);
            self.program.rows.push(row);
        }
        self.one_hots.insert(node, hot.clone());
        Ok(edge(&|band| band))
    }

    pub fn pick(&mut self, index: Node, entries: &[Node]) -> Encoded {
        let hot = self.one_hot(index)?;
        let part = |(position, is_it): &(f64, Form)| {
            let entry = crate::graph::entry(entries, *position).map_err(|_| ObstacleKind::NotPiecewise)?;
            self.gated(is_it, &self.bounded(entry))
        };
        let parts: Vec<Form> = hot.iter().map(part).collect::<Result<_, _>>()?;
        Ok(Form::sum(parts.iter().map(|part| (part, 1.0))))
    }

    /// A logical times a number.
    fn gated(&mut self, logical: &Form, number: &Bounded) -> Encoded {
        self.make_room(1.0)?;
        let zero = Bounded { form: Form::constant(0.0), low: 0.0, high: 0.0 };
        let range = Range::new(number.low.min(0.0), number.high.max(0.0), false);
        self.select(logical, [number.clone(), zero], range, Polarity { up: true, down: true })
    }

    /// Exact if either factor is made of whole columns with few enough values.
    pub fn product(&mut self, a: Node, b: Node, range: Range) -> Encoded {
        let digits = |node: Node| match self.graph.range(node).is_logical() {
            true => Some(0),
            false => {
                self.bounded(node).form.terms.iter().map(|&(column, _)| self.digit_count(column)).sum::<Option<u32>>()
            }
        };
        let choices = [(a, b), (b, a)]
            .into_iter()
            .filter_map(|pair| Some((digits(pair.0).filter(|&count| count <= MOST_DIGITS)?, pair)));
        let lacks_bounds =
            [a, b].iter().any(|&x| self.graph.range(x).whole && self.graph.range(x).count().is_infinite());
        let otherwise = if lacks_bounds { ObstacleKind::NoBound } else { ObstacleKind::NotPiecewise };
        let (count, (factor, other)) = choices.min_by_key(|(count, _)| *count).ok_or(otherwise)?;
        let (factor, other) = (self.bounded(factor).form, self.bounded(other));
        if count == 0 && !factor.terms.is_empty() {
            return self.gated(&factor, &other);
        }
        let mut parts = vec![(other.form.clone(), factor.constant)];
        for &(column, coefficient) in &factor.terms {
            parts.push((other.form.clone(), coefficient * self.program.columns[column].low));
            for (digit, weight) in self.in_binary(column).iter() {
                parts.push((self.gated(digit, &other)?, coefficient * weight));
            }
        }
        Ok(self.named(Form::sum(parts.iter().map(|(part, weight)| (part, *weight))), range))
    }

    /// Columns with fractional bounds or values are not written in binary.
    fn digit_count(&self, column: usize) -> Option<u32> {
        let column = self.program.columns[column];
        let steps = column.high - column.low;
        let fits = column.denominator == Some(1)
            && column.low.fract() == 0.0
            && steps < f64::from(1 << MOST_DIGITS_PER_COLUMN);
        fits.then(|| (steps as u32).max(1).ilog2() + 1)
    }

    /// The column less its lower bound, as weighted binaries.
    fn in_binary(&mut self, column: usize) -> Rc<[(Form, f64)]> {
        if let Some(known) = self.digits.get(&column) {
            return known.clone();
        }
        let above_low = Form::column(column) + -self.program.columns[column].low;
        let digits: Rc<[(Form, f64)]> = match self.digit_count(column).unwrap_or(1) {
            1 => Rc::new([(above_low, 1.0)]),
            count => {
                let digits: Rc<[_]> = (0..count).map(|power| (self.binary(), f64::from(1 << power))).collect();
                self.program.add_row(
                    &Form::sum(digits.iter().map(|(digit, weight)| (digit, *weight))) - &above_low,
                    Sense::Equal,
                );
                digits
            }
        };
        self.digits.insert(column, digits.clone());
        digits
    }
}
