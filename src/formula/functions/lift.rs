//! Applying functions of known values to arguments that may depend on decisions.

use std::sync::Arc;

use super::plain::{Arg, Call, Grid, Plain, Returns};
use crate::formula::algebra::{Algebra, Scalar};
use crate::formula::coerce::to_text;
use crate::formula::engine::{Args, Array, Operand};
use crate::formula::fault::FaultKind;
use crate::workbook::{ErrorKind, Value};

pub const JOIN: &str = "&";
/// The longest text that a cell can hold.
const LONGEST_TEXT: usize = 32_767;

/// The `&` operator.
pub fn join(algebra: &Algebra, pair: &[Scalar]) -> Scalar {
    let run = |pair: &[Value]| match to_text(&pair[0]).and_then(|a| Ok(a + &to_text(&pair[1])?)) {
        Ok(text) if text.len() > LONGEST_TEXT && text.chars().count() > LONGEST_TEXT => ErrorKind::Value.into(),
        joined => joined.map_or_else(Value::from, Value::from),
    };
    match pair {
        // Kept apart, so that COUNTIF can see the number in ">=" & B4.
        [Scalar::Known(Value::Text(text)), Scalar::Number(_)] if text.starts_with(['<', '>', '=']) => {
            algebra.defer(JOIN, pair, run)
        }
        _ => algebra.derive(JOIN, pair, run),
    }
}

/// A call's arguments with holes where the unknown values go.
struct Template {
    plain: &'static Plain,
    date1904: bool,
    args: Vec<Arg>,
    /// The argument, and the position within it if it is a grid.
    holes: Vec<(usize, usize)>,
}

impl Template {
    fn run(&self, values: &[Value]) -> Result<Arg, ErrorKind> {
        let mut args = std::borrow::Cow::from(&self.args);
        for (&(argument, position), value) in self.holes.iter().zip(values) {
            match &mut args.to_mut()[argument] {
                Arg::Grid(grid) => grid.values[position] = value.clone(),
                single => *single = Arg::Value(value.clone()),
            }
        }
        (self.plain.run)(&Call { args: &args, date1904: self.date1904 })
    }

    /// One item of the result, counted row by row.
    fn item(&self, values: &[Value], position: usize) -> Value {
        match self.run(values) {
            Ok(Arg::Value(value)) => value,
            Ok(Arg::Grid(grid)) => grid.values.into_iter().nth(position).unwrap_or(ErrorKind::NotAvailable.into()),
            Ok(Arg::Omitted) => Value::Blank,
            Err(kind) => kind.into(),
        }
    }
}

pub fn call_plain(plain: &'static Plain, args: &Args) -> Operand {
    let (frame, algebra) = (args.frame, args.frame.algebra);
    let (template, unknown) = template(plain, args);
    if unknown.is_empty() {
        return match template.run(&[]) {
            Ok(Arg::Grid(grid)) => Array::of_values(grid.columns, &grid.values).into(),
            Ok(Arg::Value(value)) => Scalar::Known(value).into(),
            Ok(Arg::Omitted) => Scalar::BLANK.into(),
            Err(kind) => kind.into(),
        };
    }
    let (name, template) = (format!("{}{:?}{:?}", plain.name, template.args, template.holes), Arc::new(template));
    let item = |position: usize| {
        let template = template.clone();
        algebra.derive(&format!("{name}{position}"), &unknown, move |values| template.item(values, position))
    };
    let unknown_shape =
        || FaultKind::Unsupported(format!("{} with a size that depends on decisions", plain.name).into());
    match plain.returns {
        Returns::Number => algebra.number(&item(0)).into_number().into(),
        Returns::Count => algebra.count(&item(0)).into_number().into(),
        Returns::Logical => algebra.condition(&item(0)).into_logical().into(),
        Returns::Any => item(0).into(),
        Returns::Grid
            if template.holes.iter().all(|&(argument, _)| matches!(template.args[argument], Arg::Grid(_))) =>
        {
            // Any values show the shape, provided that they are in general position.
            let samples: Vec<Value> =
                (0..unknown.len()).map(|n| Value::from(((n + 2) as f64).powi(2).sin() + 2.0)).collect();
            match template.run(&samples) {
                Ok(Arg::Grid(Grid { columns, values })) => {
                    if let Err(kind) = frame.make_room(values.len(), unknown.len()) {
                        return kind.into();
                    }
                    Array::build(values.len() / columns, columns, |row, column| item(row * columns + column)).into()
                }
                Ok(_) => item(0).into(),
                Err(_) => frame.fail(unknown_shape()).into(),
            }
        }
        Returns::Grid | Returns::VaryingGrid => frame.fail(unknown_shape()).into(),
    }
}

fn template(plain: &'static Plain, args: &Args) -> (Template, Vec<Scalar>) {
    let (mut holes, mut unknown) = (Vec::new(), Vec::new());
    let mut value = |place: (usize, usize), scalar: &Scalar| {
        scalar.known().cloned().unwrap_or_else(|| {
            holes.push(place);
            unknown.push(scalar.clone());
            Value::Blank
        })
    };
    let arg = |(argument, operand): (usize, &Operand)| match operand {
        Operand::Omitted => Arg::Omitted,
        Operand::Scalar(scalar) => Arg::Value(value((argument, 0), scalar)),
        _ => {
            let arrays: Vec<_> = args.frame.parts(operand).iter().map(|part| args.frame.array(part)).collect();
            let columns = if let [only] = &arrays[..] { only.columns } else { 1 };
            let items = arrays.iter().flat_map(|array| &array.items).enumerate();
            Arg::Grid(Grid {
                columns,
                values: items.map(|(position, item)| value((argument, position), item)).collect(),
            })
        }
    };
    let filled = args.items.iter().enumerate().map(arg).collect();
    (Template { plain, date1904: args.frame.formulas.workbook.date1904, args: filled, holes }, unknown)
}
