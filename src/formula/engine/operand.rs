//! What part of a formula evaluates to.

use std::rc::Rc;

use super::{Closure, Subset};
use crate::formula::algebra::Scalar;
use crate::graph::Node;
use crate::workbook::{Area, ErrorKind, Value};

#[derive(Debug, Clone)]
pub enum Operand {
    Omitted,
    Scalar(Scalar),
    Area(Area),
    Union(Rc<[Area]>),
    Array(Rc<Array>),
    /// The arm at an index that depends on decisions, and is always a position among them. This is how a decision
    /// chooses a reference.
    Switch(Node, Rc<[Operand]>),
    Subset(Rc<Subset>),
    Function(Rc<Closure>),
}

impl From<Scalar> for Operand {
    fn from(scalar: Scalar) -> Self {
        Self::Scalar(scalar)
    }
}

impl From<ErrorKind> for Operand {
    fn from(kind: ErrorKind) -> Self {
        Self::Scalar(kind.into())
    }
}

impl From<Array> for Operand {
    fn from(array: Array) -> Self {
        Self::Array(Rc::new(array))
    }
}

impl Operand {
    /// Rows and columns; where decisions set them, the most that they can be.
    pub fn shape(&self) -> (usize, usize) {
        match self {
            Self::Area(area) => (area.rows() as usize, area.columns() as usize),
            Self::Array(array) => (array.rows(), array.columns),
            Self::Switch(_, arms) => arms.iter().map(Self::shape).fold((1, 1), |a, b| (a.0.max(b.0), a.1.max(b.1))),
            Self::Subset(subset) if subset.turned => (subset.lines.columns, subset.lines.rows()),
            Self::Subset(subset) => (subset.lines.rows(), subset.lines.columns),
            _ => (1, 1),
        }
    }

    pub fn is_function(&self) -> bool {
        match self {
            Self::Switch(_, arms) => arms.iter().any(Self::is_function),
            _ => matches!(self, Self::Function(_)),
        }
    }

    pub fn as_subset(&self) -> Option<&Subset> {
        if let Self::Subset(subset) = self { Some(subset) } else { None }
    }

    /// The block of a range or array from this row and column on. It must lie within the shape.
    pub fn block(&self, (row, column): (usize, usize), (rows, columns): (usize, usize)) -> Self {
        match self {
            Self::Area(area) => {
                let (top, left) = (area.top + row as u32, area.left + column as u32);
                Self::Area(Area { top, left, bottom: top + rows as u32 - 1, right: left + columns as u32 - 1, ..*area })
            }
            Self::Array(array) if (rows, columns) == (1, 1) => array.at(row, column).clone().into(),
            Self::Array(array) => Array::build(rows, columns, |r, c| array.at(row + r, column + c).clone()).into(),
            other => other.clone(),
        }
    }

    /// The error that stands where a range or array is expected.
    pub fn as_table(&self) -> Result<&Self, ErrorKind> {
        match self {
            Self::Scalar(Scalar::Known(Value::Error(kind))) => Err(*kind),
            Self::Union(_) | Self::Omitted | Self::Function(_) => Err(ErrorKind::Value),
            _ => Ok(self),
        }
    }
}

/// At least one value, row by row.
#[derive(Debug, Clone)]
pub struct Array {
    pub columns: usize,
    pub items: Vec<Scalar>,
    /// Whether it stands for a larger range, such as a whole column, that is empty beyond it.
    pub clipped: bool,
    /// If it is an array of references, the one behind each item, which is its first cell's value.
    pub references: Vec<Operand>,
}

impl Array {
    pub fn new(columns: usize, items: Vec<Scalar>) -> Self {
        Self { columns, items, clipped: false, references: Vec::new() }
    }

    pub fn build(rows: usize, columns: usize, mut item: impl FnMut(usize, usize) -> Scalar) -> Self {
        let items = (0..rows * columns).map(|position| item(position / columns, position % columns)).collect();
        Self::new(columns, items)
    }

    pub fn of_values(columns: usize, values: &[Value]) -> Self {
        Self::new(columns, values.iter().cloned().map(Scalar::Known).collect())
    }

    pub fn rows(&self) -> usize {
        self.items.len() / self.columns
    }

    /// Turning an array lets the code for rows serve for columns too.
    pub fn turned_if(array: Rc<Self>, turn: bool) -> Rc<Self> {
        if !turn {
            return array;
        }
        let turned = Self::build(array.columns, array.rows(), |row, column| array.at(column, row).clone());
        Rc::new(Self { clipped: array.clipped, ..turned })
    }

    /// At least one.
    pub fn pick_rows(&self, rows: &[usize]) -> Self {
        Self::build(rows.len(), self.columns, |row, column| self.at(rows[row], column).clone())
    }

    /// Blank beyond its edges.
    pub fn at(&self, row: usize, column: usize) -> &Scalar {
        self.items
            .get(row * self.columns + column)
            .filter(|_| column < self.columns)
            .unwrap_or(const { &Scalar::BLANK })
    }

    /// As an array formula sees it: a single row or column repeats, and beyond the edges is `#N/A`.
    pub fn spread_at(&self, row: usize, column: usize) -> Scalar {
        let row = if self.rows() == 1 { 0 } else { row };
        let column = if self.columns == 1 { 0 } else { column };
        if self.clipped || (row < self.rows() && column < self.columns) {
            self.at(row, column).clone()
        } else {
            ErrorKind::NotAvailable.into()
        }
    }
}
