//! "Set precision as displayed": each number is stored as its cell's format rounds it.

use ssfmt::NumberFormat;
use ssfmt::ast::{FormatPart, Section};

use super::Frame;
use crate::formula::algebra::{Scalar, Term};
use crate::formula::functions::IS_NUMBER;
use crate::formula::syntax::Formulas;
use crate::graph::Unary;
use crate::workbook::{CellId, Value, Workbook};

#[derive(Clone, Copy, PartialEq)]
enum Precision {
    /// General, dates and fractions.
    Full,
    Decimals(i32),
    /// Decimals after the first digit.
    Scientific(i32),
}

impl Precision {
    fn of(section: &Section) -> Self {
        let parts = &section.parts;
        let is_digit = |part: &FormatPart| matches!(part, FormatPart::Digit(_));
        let exponent = parts.iter().position(|part| matches!(part, FormatPart::Scientific { .. }));
        let mantissa = &parts[..exponent.unwrap_or(parts.len())];
        let Some(last_digit) = mantissa.iter().rposition(is_digit) else { return Self::Full };
        if parts
            .iter()
            .any(|part| matches!(part, FormatPart::DatePart(_) | FormatPart::Elapsed(_) | FormatPart::Fraction { .. }))
        {
            return Self::Full;
        }
        let decimals =
            mantissa.iter().skip_while(|part| **part != FormatPart::DecimalPoint).filter(|part| is_digit(part)).count();
        if exponent.is_some() {
            return Self::Scientific(decimals as i32);
        }
        let percents = parts.iter().filter(|part| **part == FormatPart::Percent).count();
        let thousands =
            parts[last_digit + 1..].iter().take_while(|part| **part == FormatPart::ThousandsSeparator).count();
        Self::Decimals(decimals as i32 + 2 * percents as i32 - 3 * thousands as i32)
    }

    /// For the cell's positive numbers, then its negative ones.
    fn of_cell(workbook: &Workbook, cell: CellId) -> Option<[Self; 2]> {
        if !workbook.precision_as_displayed {
            return None;
        }
        let format = NumberFormat::parse(workbook.number_format(cell)?).ok()?;
        let positive = format.sections().first()?;
        Some([positive, format.sections().get(1).unwrap_or(positive)].map(Self::of))
    }
}

impl Formulas<'_> {
    /// The gap between the positive numbers that a cell can store, if the workbook rounds them.
    pub fn displayed_step(&self, cell: CellId) -> Option<f64> {
        match Precision::of_cell(self.workbook, cell)? {
            [Precision::Decimals(decimals), _] => Some(1.0 / 10f64.powi(decimals)),
            _ => None,
        }
    }
}

impl<'a> Frame<'a> {
    pub(super) fn as_displayed(&self, cell: CellId, value: Scalar) -> Scalar {
        let Some([positive, negative]) = Precision::of_cell(self.formulas.workbook, cell) else { return value };
        let algebra = self.algebra;
        let rounded = |leaf: &Scalar| {
            let x = algebra.number(leaf);
            let rounded = match positive == negative {
                true => self.rounded(x, positive),
                false => x.below(0.0).select(self.rounded(x, negative), self.rounded(x, positive)),
            };
            rounded.into_number()
        };
        let stored = |leaf: &Scalar| match leaf {
            Scalar::Number(_) | Scalar::Known(Value::Number(_)) => rounded(leaf),
            Scalar::Derived(_) => algebra.select(algebra.read(leaf, &IS_NUMBER), rounded(leaf), leaf.clone()),
            _ => leaf.clone(),
        };
        match &value {
            Scalar::Choice(choice) => {
                algebra.pick(algebra.term(choice.index), choice.arms.iter().map(stored).collect())
            }
            leaf => stored(leaf),
        }
    }

    fn rounded(&self, x: Term<'a>, precision: Precision) -> Term<'a> {
        let decimals = match precision {
            Precision::Full => return x,
            Precision::Decimals(decimals) => self.algebra.term(f64::from(decimals)),
            Precision::Scientific(decimals) => {
                -x.equals(0.0).select(1.0, x.abs()).unary(Unary::Log10).floor() + f64::from(decimals)
            }
        };
        self.algebra
            .number(&self.scalar(&self.call_with("ROUND", &[x.into_number().into(), decimals.into_number().into()])))
    }
}
