//! One sheet's cells and what is attached to them.

use super::{Area, CellId, Value};

#[derive(Debug, Default)]
pub struct Sheet {
    pub name: String,
    pub hidden: bool,
    /// Sorted row by row, without repeats. Holds each cell that has a value, a formula or a fill of its own.
    pub cells: Vec<Cell>,
    pub formulas: Vec<Formula>,
    /// Cells with a formula of no text and no result, as a script saves the sign `=`. Sorted.
    pub empty_formulas: Vec<CellId>,
    /// Fills of whole rows, then of whole columns: what a position without a cell in the file shows.
    pub line_fills: Vec<(Area, Rgb)>,
    /// The fills that conditional formats may give, whether or not they do now.
    pub conditional_fills: Vec<(Area, Rgb)>,
    /// Where cells, empty ones too, have a number format other than General. Sorted row by row.
    pub number_styles: Vec<StyleRun>,
    /// The last row that the file lists, even if it has no cells. Sheets cuts open ranges there.
    pub last_row: u32,
    /// Likewise the last column with a styled cell, even an empty one.
    pub last_column: u32,
    pub merges: Vec<Area>,
    pub validations: Vec<Validation>,
    /// Notes and threaded comments, without their author's name.
    pub notes: Vec<(CellId, String)>,
    /// Sorted. `SUBTOTAL` skips them.
    pub hidden_rows: Vec<u32>,
    /// Whether a filter is in use, and so is what hid the rows.
    pub filtered: bool,
}

/// Neighbours in a row that have one style.
#[derive(Debug, Clone, Copy)]
pub struct StyleRun {
    pub row: u32,
    pub left: u32,
    pub right: u32,
    /// An index into [`super::Workbook::number_formats`].
    pub style: u32,
}

#[derive(Debug, Clone, Default)]
pub struct Cell {
    pub row: u32,
    pub column: u32,
    /// For a formula, its cached result, or `Blank` if the file has none.
    pub value: Value,
    /// An index into [`Sheet::formulas`]. All cells of a shared formula, an array or a data table have the same one.
    pub formula: Option<u32>,
    pub fill: Option<Rgb>,
}

#[derive(Debug, Clone)]
pub struct Formula {
    /// Without a leading `=`.
    pub text: String,
    /// The cell that the text is written for. In the other cells of a shared formula, relative references shift.
    pub anchor: CellId,
    pub kind: FormulaKind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FormulaKind {
    Plain,
    /// Entered with Ctrl+Shift+Enter over this area, which it fills whatever its result's size.
    Array(Area),
    /// Takes the size of its result, from the anchor on. When it was saved, that was this area.
    Spill(Area),
    /// Held in a [`super::Wrapper`]. It may spill too, into cells of the next kind.
    Wrapped,
    /// Shows part of a wrapped formula's result.
    Spilled,
    /// Excel's what-if data table over this area. Its text is the `MULTIPLE.OPERATIONS` of its first cell, and shifts
    /// like a shared formula's. LibreOffice's own files have that function in plain formulas.
    DataTable(Area),
}

/// A colour after theme, tint and palette are resolved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rgb(pub u8, pub u8, pub u8);

/// A Data Validation rule.
#[derive(Debug, Clone)]
pub struct Validation {
    /// Relative references in the formulas are written for the top row and leftmost column of all these areas.
    pub areas: Vec<Area>,
    pub kind: ValidationKind,
    pub operator: ValidationOperator,
    /// One or two, without a leading `=`.
    pub formulas: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValidationKind {
    Whole,
    /// Also dates and times, which are numbers.
    Decimal,
    List,
    Custom,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValidationOperator {
    Between,
    NotBetween,
    Equal,
    NotEqual,
    Greater,
    GreaterOrEqual,
    Less,
    LessOrEqual,
}

impl Sheet {
    /// The index of this position in [`Self::cells`].
    pub fn position(&self, row: u32, column: u32) -> Option<usize> {
        self.cells.binary_search_by_key(&(row, column), |cell| (cell.row, cell.column)).ok()
    }

    pub fn cell(&self, row: u32, column: u32) -> Option<&Cell> {
        self.position(row, column).map(|index| &self.cells[index])
    }

    pub fn formula_of(&self, cell: &Cell) -> Option<&Formula> {
        self.formulas.get(cell.formula? as usize)
    }

    /// The cells of an area that exist, row by row. Empty rows cost nothing.
    pub fn cells_in(&self, area: Area) -> impl Iterator<Item = &Cell> {
        let mut rest = skip_to(&self.cells, (area.top, area.left));
        std::iter::from_fn(move || {
            loop {
                let (cell, after) = rest.split_first().filter(|(cell, _)| cell.row <= area.bottom)?;
                if (area.left..=area.right).contains(&cell.column) {
                    rest = after;
                    return Some(cell);
                }
                rest = skip_to(after, (cell.row + u32::from(cell.column > area.right), area.left));
            }
        })
    }
}

/// The cells from this position on. Gallops, because the position is usually near.
fn skip_to(cells: &[Cell], position: (u32, u32)) -> &[Cell] {
    let before = |cell: &Cell| (cell.row, cell.column) < position;
    let mut reach = 8;
    while cells.get(reach).is_some_and(before) {
        reach *= 8;
    }
    &cells[cells[..reach.min(cells.len())].partition_point(before)..]
}
