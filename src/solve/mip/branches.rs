//! Rows for the operations that branch: extremes, comparisons, selects and rounding.

use super::encode::{Bounded, Encoder};
use super::polarity::Polarity;
use super::program::{Column, Form, Sense, common_denominator};
use crate::graph::{Binary, Node, Op, Range, Unary};
use crate::solve::ObstacleKind;

pub type Encoded = Result<Form, ObstacleKind>;

/// 1 less a logical.
pub fn opposite(logical: &Form) -> Form {
    -logical + 1.0
}

pub fn finite(bound: f64) -> Result<f64, ObstacleKind> {
    if bound.is_finite() { Ok(bound) } else { Err(ObstacleKind::NoBound) }
}

fn mirrored(range: Range) -> Range {
    Range { low: -range.high, high: -range.low, ..range }
}

impl Encoder<'_> {
    /// A form for a node that is not linear.
    pub fn operation(&mut self, node: Node, polarity: Polarity) -> Encoded {
        self.make_room(1.0)?;
        let (graph, range) = (self.graph, self.graph.range(node));
        match graph.op(node) {
            Op::Unary(Unary::Abs, x) => self.greater([self.bounded(x), self.bounded(x).negated()], range, polarity),
            Op::Unary(Unary::Floor, x) => Ok(self.floor(&self.bounded(x).form, range, polarity)),
            Op::Binary(Binary::Modulo, a, b) if let Some(divisor) = graph.as_constant(b).filter(|&b| b != 0.0) => {
                let (dividend, quotients) =
                    (self.bounded(a).form, graph.range(a).binary(Binary::Divide, Range::of(divisor)));
                let quotients = Range::new(quotients.low.floor(), quotients.high.ceil(), true);
                let quotient = self.floor(&(&dividend * divisor.recip()), quotients, Polarity { up: true, down: true });
                Ok(&dividend - &(&quotient * divisor))
            }
            Op::Binary(Binary::Max | Binary::Or, a, b) => {
                self.greater([a, b].map(|x| self.bounded(x)), range, polarity)
            }
            Op::Binary(Binary::Min | Binary::And, a, b) => {
                Ok(-&self.greater([a, b].map(|x| self.bounded(x).negated()), mirrored(range), polarity.flipped())?)
            }
            Op::Binary(kind, a, b) if kind.is_comparison() => {
                self.comparison(kind, &self.difference(&self.bounded(a), &self.bounded(b)), polarity)
            }
            Op::Binary(Binary::Multiply, a, b) => self.product(a, b, range),
            Op::Select(condition, a, b) => {
                self.select(&self.bounded(condition).form, [a, b].map(|x| self.bounded(x)), range, polarity)
            }
            Op::Table(index, table) => {
                let (hot, table) = (self.one_hot(index)?, graph.table(table));
                Ok(Form::sum(hot.iter().map(|(index, is_it)| (is_it, table.at(*index)))))
            }
            Op::Pick(index, list) => self.pick(index, graph.list(list)),
            Op::Rank(x, table) => self.rank(node, x, &graph.table(table).values),
            Op::Random(_) | Op::Statistic(..) => Err(ObstacleKind::Random),
            _ => Err(ObstacleKind::NotPiecewise),
        }
    }

    /// A column for a result that always equals one of these two.
    fn either(&mut self, [a, b]: &[Bounded; 2], range: Range) -> Form {
        let of_both =
            || common_denominator(self.program.full_denominator(&a.form)?, self.program.full_denominator(&b.form)?);
        let denominator = if range.whole { Some(1) } else { of_both() };
        self.program.add_column(Column { denominator, ..Column::continuous(range.low, range.high) })
    }

    fn greater(&mut self, pair: [Bounded; 2], range: Range, polarity: Polarity) -> Encoded {
        let result = self.either(&pair, range);
        if polarity.down {
            pair.iter().for_each(|side| self.program.add_row(&side.form - &result, Sense::AtMost));
        }
        let floor = pair[0].low.min(pair[1].low);
        if polarity.up && range.whole && pair.iter().all(|side| side.high <= floor + 1.0) {
            // Of two logicals, the greater is at most their sum.
            self.program.add_row(&result - &(&pair[0].form + &pair[1].form) + floor, Sense::AtMost);
        } else if polarity.up {
            let first = self.binary();
            self.cap(&result, &first, &pair)?;
        }
        Ok(result)
    }

    /// Keeps the result at most the first of the pair where the logical is 1, and at most the second elsewhere.
    fn cap(&mut self, result: &Form, first: &Form, [a, b]: &[Bounded; 2]) -> Result<(), ObstacleKind> {
        let lead = self.difference(a, b);
        self.program
            .add_row(Form::sum([(result, 1.0), (&a.form, -1.0), (&opposite(first), finite(lead.low)?)]), Sense::AtMost);
        self.program.add_row(Form::sum([(result, 1.0), (&b.form, -1.0), (first, -finite(lead.high)?)]), Sense::AtMost);
        Ok(())
    }

    pub fn select(&mut self, condition: &Form, arms: [Bounded; 2], range: Range, polarity: Polarity) -> Encoded {
        let lead = &arms[0].form - &arms[1].form;
        if lead.terms.is_empty() {
            return Ok(Form::sum([(&arms[1].form, 1.0), (condition, lead.constant)]));
        }
        let result = self.either(&arms, range);
        if polarity.up {
            self.cap(&result, condition, &arms)?;
        }
        if polarity.down {
            self.cap(&-&result, condition, &arms.map(|arm| arm.negated()))?;
        }
        Ok(result)
    }

    /// Where the logical is 1, the form is at most, or below, zero.
    fn implies(&mut self, logical: &Form, bounded: &Bounded, sense: Sense) -> Result<(), ObstacleKind> {
        let row = self.program.on_lattice(bounded.form.clone(), sense);
        let reach = finite(bounded.high)? + row.form.constant - bounded.form.constant;
        // A margin on a strict row must not bind while the logical is 0.
        let reach = if row.sense == Sense::AtMost {
            reach.max(0.0)
        } else {
            reach.max(0.0) * 1.01 + 0.01 * bounded.form.constant.abs().max(1.0)
        };
        self.program.add_row(&row.form - &(&opposite(logical) * reach), row.sense);
        Ok(())
    }

    fn comparison(&mut self, kind: Binary, difference: &Bounded, polarity: Polarity) -> Encoded {
        let (holds, reversed) = (self.binary(), difference.negated());
        let (if_true, if_false) = if kind == Binary::Below {
            (Sense::Below, Sense::AtMostExactly)
        } else {
            (Sense::AtMostExactly, Sense::Below)
        };
        if polarity.up {
            self.implies(&holds, difference, if_true)?;
            if kind == Binary::Equal {
                self.implies(&holds, &reversed, if_true)?;
            }
        }
        if polarity.down {
            let mut above = opposite(&holds);
            if kind == Binary::Equal {
                let below = self.binary();
                self.implies(&below, difference, Sense::Below)?;
                above = &above - &below;
                self.program.add_row(-&above, Sense::AtMost);
            }
            self.implies(&above, &reversed, if_false)?;
        }
        Ok(holds)
    }

    fn floor(&mut self, x: &Form, range: Range, polarity: Polarity) -> Form {
        let whole = self.program.add_column(Column::integer(range.low, range.high));
        let rows = [(polarity.up, &whole - x, Sense::AtMostExactly), (polarity.down, x - &whole + -1.0, Sense::Below)];
        for (_, form, sense) in rows.into_iter().filter(|(needed, ..)| *needed) {
            let row = self.program.on_lattice(form, sense);
            self.program.rows.push(row);
        }
        whole
    }
}
