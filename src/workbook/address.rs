//! Positions of cells and rectangles, and their A1 spelling.

pub const MAX_ROWS: u32 = 1 << 20;
pub const MAX_COLUMNS: u32 = 1 << 14;

/// One cell, counted from zero. Sorts by sheet, then row by row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellId {
    pub sheet: u32,
    pub row: u32,
    pub column: u32,
}

impl CellId {
    pub fn new(sheet: u32, row: u32, column: u32) -> Self {
        Self { sheet, row, column }
    }

    /// Reads `B4` or `$b$4`.
    pub fn parse(sheet: u32, text: &str) -> Option<Self> {
        let text = text.strip_prefix('$').unwrap_or(text);
        let (letters, digits) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
        let digits = digits.strip_prefix('$').unwrap_or(digits);
        if !(1..=3).contains(&letters.len()) || !digits.bytes().all(|b| b.is_ascii_digit()) {
            return None;
        }
        let column = letters.bytes().fold(0, |sum, b| sum * 26 + u32::from(b.to_ascii_uppercase() - b'A') + 1) - 1;
        let row = digits.parse::<u32>().ok()?.checked_sub(1)?;
        (row < MAX_ROWS && column < MAX_COLUMNS).then_some(Self { sheet, row, column })
    }

    /// `B4`
    pub fn a1(self) -> String {
        format!("{}{}", column_letters(self.column), self.row + 1)
    }

    /// The cell this far down and to the right, if it is on the sheet.
    pub fn offset(self, rows: i64, columns: i64) -> Option<Self> {
        let row = u32::try_from(i64::from(self.row).checked_add(rows)?).ok()?;
        let column = u32::try_from(i64::from(self.column).checked_add(columns)?).ok()?;
        (row < MAX_ROWS && column < MAX_COLUMNS).then_some(Self { row, column, ..self })
    }
}

/// A rectangle of cells, edges included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Area {
    pub sheet: u32,
    pub top: u32,
    pub left: u32,
    pub bottom: u32,
    pub right: u32,
}

impl From<CellId> for Area {
    fn from(cell: CellId) -> Self {
        Self::spanning(cell, cell)
    }
}

impl Area {
    /// The rectangle with these opposite corners, on the sheet of the first.
    pub fn spanning(a: CellId, b: CellId) -> Self {
        Self {
            sheet: a.sheet,
            top: a.row.min(b.row),
            left: a.column.min(b.column),
            bottom: a.row.max(b.row),
            right: a.column.max(b.column),
        }
    }

    /// Reads `B4` or `B4:C9`.
    pub fn parse(sheet: u32, text: &str) -> Option<Self> {
        let (first, last) = text.split_once(':').unwrap_or((text, text));
        Some(Self::spanning(CellId::parse(sheet, first)?, CellId::parse(sheet, last)?))
    }

    /// `B4:C9`, or `B4` for one cell.
    pub fn a1(self) -> String {
        if self.size() == 1 { self.first().a1() } else { format!("{}:{}", self.first().a1(), self.last().a1()) }
    }

    pub fn first(self) -> CellId {
        CellId::new(self.sheet, self.top, self.left)
    }

    pub fn last(self) -> CellId {
        CellId::new(self.sheet, self.bottom, self.right)
    }

    pub fn rows(self) -> u32 {
        self.bottom - self.top + 1
    }

    pub fn columns(self) -> u32 {
        self.right - self.left + 1
    }

    pub fn size(self) -> u64 {
        u64::from(self.rows()) * u64::from(self.columns())
    }

    pub fn contains(self, cell: CellId) -> bool {
        cell.sheet == self.sheet
            && (self.top..=self.bottom).contains(&cell.row)
            && (self.left..=self.right).contains(&cell.column)
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (top, bottom) = (self.top.max(other.top), self.bottom.min(other.bottom));
        let (left, right) = (self.left.max(other.left), self.right.min(other.right));
        (self.sheet == other.sheet && top <= bottom && left <= right).then_some(Self {
            top,
            left,
            bottom,
            right,
            ..self
        })
    }

    pub fn whole_sheet(sheet: u32) -> Self {
        Self { sheet, top: 0, left: 0, bottom: MAX_ROWS - 1, right: MAX_COLUMNS - 1 }
    }

    /// Splits more than one cell in two at a round position, so that overlapping areas share most of their pieces.
    pub fn halves(self) -> [Self; 2] {
        if self.rows() > 1 {
            let top = split_point(self.top, self.bottom + 1);
            [Self { bottom: top - 1, ..self }, Self { top, ..self }]
        } else {
            let left = split_point(self.left, self.right + 1);
            [Self { right: left - 1, ..self }, Self { left, ..self }]
        }
    }

    /// Whether its rows are a span that [`Self::halves`] gives to many areas.
    pub fn has_aligned_rows(self) -> bool {
        is_aligned(self.top, self.bottom + 1)
    }

    /// Every position, row by row.
    pub fn cells(self) -> impl Iterator<Item = CellId> {
        (self.top..=self.bottom)
            .flat_map(move |row| (self.left..=self.right).map(move |column| CellId::new(self.sheet, row, column)))
    }
}

fn is_aligned(start: u32, end: u32) -> bool {
    (end - start).is_power_of_two() && start.is_multiple_of(end - start)
}

/// Halves an aligned span. From any other it peels the smallest aligned piece, as a Fenwick tree does.
fn split_point(start: u32, end: u32) -> u32 {
    if is_aligned(start, end) {
        start.midpoint(end)
    } else if start.trailing_zeros() < end.trailing_zeros() {
        start + (1 << start.trailing_zeros())
    } else {
        end - (1 << end.trailing_zeros())
    }
}

/// `A` for column 0, `AA` for column 26.
pub fn column_letters(column: u32) -> String {
    let letter = char::from(b'A' + (column % 26) as u8);
    if column < 26 { letter.into() } else { format!("{}{letter}", column_letters(column / 26 - 1)) }
}

/// A sheet's name as a formula spells it.
pub fn quoted(name: &str) -> String {
    let reads_as_r1c1 = name.chars().all(|c| matches!(c, 'R' | 'r' | 'C' | 'c' | '0'..='9'));
    let plain = name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '.')
        && name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && CellId::parse(0, name).is_none()
        && !reads_as_r1c1;
    if plain { name.to_owned() } else { format!("'{}'", name.replace('\'', "''")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_read_back_as_written() {
        for text in ["A1", "Z9", "AA10", "XFD1048576", "B2:C9"] {
            assert_eq!(Area::parse(0, text).unwrap().a1(), text);
        }
        assert_eq!(CellId::parse(0, "$b$4"), Some(CellId::new(0, 3, 1)));
        for text in ["", "A", "4", "A0", "XFE1", "A1048577", "A+1", "Weight1"] {
            assert_eq!(CellId::parse(0, text), None, "{text}");
        }
    }

    #[test]
    fn sheet_names_are_quoted_where_a_formula_needs_it() {
        let spelled = ["Tank", "Bob's, v2!", "Q1", "2024", "RC"].map(quoted);
        assert_eq!(spelled, ["Tank", "'Bob''s, v2!'", "'Q1'", "'2024'", "'RC'"]);
    }
}
