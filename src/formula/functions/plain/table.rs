//! An argument seen as rows and columns.

use super::Arg;
use super::call::{Outcome, give_grid};
use crate::workbook::{ErrorKind, Value};

/// Turning a table lets the code for rows serve for columns too.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    values: &'a [Value],
    pub rows: usize,
    pub columns: usize,
    turned: bool,
}

impl<'a> Table<'a> {
    pub fn new(arg: &'a Arg) -> Self {
        let columns = if let Arg::Grid(grid) = arg { grid.columns.max(1) } else { 1 };
        Self { values: arg.values(), rows: arg.values().len() / columns, columns, turned: false }
    }

    pub fn turned_if(self, turn: bool) -> Self {
        if turn { Self { rows: self.columns, columns: self.rows, turned: !self.turned, ..self } } else { self }
    }

    pub fn shape(self) -> (usize, usize) {
        (self.rows, self.columns)
    }

    /// `#N/A` beyond the edges, as Excel pads arrays.
    pub fn at(self, row: usize, column: usize) -> &'a Value {
        let place = if self.turned { column * self.rows + row } else { row * self.columns + column };
        let inside = row < self.rows && column < self.columns;
        self.values.get(place).filter(|_| inside).unwrap_or(&Value::Error(ErrorKind::NotAvailable))
    }

    pub fn row(self, row: usize) -> impl Iterator<Item = &'a Value> {
        (0..self.columns).map(move |column| self.at(row, column))
    }

    /// Row by row. Anything but a number is an error.
    pub fn numbers(self) -> Outcome<Vec<Vec<f64>>> {
        let number = |value: &Value| match value {
            Value::Number(number) => Ok(*number),
            Value::Error(kind) => Err(*kind),
            _ => Err(ErrorKind::Value),
        };
        (0..self.rows).map(|row| self.row(row).map(number).collect()).collect()
    }
}

pub fn give_turned(turn: bool, rows: usize, columns: usize, value: impl Fn(usize, usize) -> Value) -> Outcome {
    if turn { give_grid(columns, rows, |row, column| value(column, row)) } else { give_grid(rows, columns, value) }
}
