//! A sheet under construction. Column A is a margin, and rows 1 to 3 hold the title and the question.

use anyhow::Result;
use rust_xlsxwriter::{ConditionalFormatFormula, DataValidation, Format, Formula, Worksheet};

use super::reference::{corners, position, shift};
use super::style::{CALCULATION, DECISION, HEADING, INK, INPUT, LABEL, REMARK, RULE, SIGN, Style, TARGET};

/// What goes into a cell. Text that is `=` and more is a formula, as when it is typed.
#[derive(Clone)]
pub enum Content {
    Number(f64),
    Truth(bool),
    Typed(String),
}

macro_rules! content_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Content {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
content_from!(f64 => Number, i32 => Number, bool => Truth, &str => Typed, String => Typed);

pub struct Sheet {
    pub worksheet: Worksheet,
}

impl Sheet {
    /// `widths` are those of column B onwards.
    pub fn new(name: &str, title: &str, question: [&str; 2], widths: &[u8]) -> Result<Self> {
        let mut worksheet = Worksheet::new();
        worksheet.set_name(name)?.set_screen_gridlines(false);
        worksheet.set_landscape().set_paper_size(9).set_print_fit_to_pages(1, 1);
        worksheet.set_margins(0.5, 0.5, 0.5, 0.5, 0.3, 0.3);
        // LibreOffice calculates a formula on opening only if its saved value is empty.
        worksheet.set_formula_result_default("");
        for (column, &width) in (0..).zip([2].iter().chain(widths)) {
            worksheet.set_column_width(column, width)?;
        }
        worksheet.set_row_height(0, 30)?;
        worksheet.write_with_format(0, 1, title, &Format::new().set_bold().set_font_size(18).set_font_color(INK))?;
        let mut sheet = Self { worksheet };
        sheet.column("B2", question, REMARK)?;
        Ok(sheet)
    }

    fn write(&mut self, row: u32, column: u16, content: Content, style: Style) -> Result<()> {
        let (sheet, format) = (&mut self.worksheet, &style.format());
        match content {
            Content::Number(number) => sheet.write_with_format(row, column, number, format),
            Content::Truth(truth) => sheet.write_with_format(row, column, truth, format),
            Content::Typed(text) if text.len() > 1 && text.starts_with('=') => {
                sheet.write_with_format(row, column, Formula::new(text), format)
            }
            Content::Typed(text) => sheet.write_with_format(row, column, text, format),
        }?;
        Ok(())
    }

    /// Puts the content in every cell of the range. A formula is given as it reads in the first cell.
    pub fn fill(&mut self, range: &str, content: impl Into<Content>, style: Style) -> Result<()> {
        let (top, left, bottom, right) = corners(range)?;
        let content = content.into();
        for row in top..=bottom {
            for column in left..=right {
                let moved = match &content {
                    Content::Typed(text) if text.starts_with('=') => shift(text, row - top, column - left).into(),
                    fixed => fixed.clone(),
                };
                self.write(row, column, moved, style)?;
            }
        }
        Ok(())
    }

    pub fn restyle(&mut self, range: &str, style: Style) -> Result<()> {
        let (top, left, bottom, right) = corners(range)?;
        self.worksheet.set_range_format(top, left, bottom, right, &style.format())?;
        Ok(())
    }

    pub fn grid<Row>(&mut self, first: &str, rows: impl IntoIterator<Item = Row>, style: Style) -> Result<()>
    where
        Row: IntoIterator<Item: Into<Content>>,
    {
        let (top, left) = position(first)?;
        for (row, contents) in (top..).zip(rows) {
            for (column, content) in (left..).zip(contents) {
                self.write(row, column, content.into(), style)?;
            }
        }
        Ok(())
    }

    pub fn column(&mut self, first: &str, items: impl IntoIterator<Item: Into<Content>>, style: Style) -> Result<()> {
        self.grid(first, items.into_iter().map(|item| [item]), style)
    }

    /// A row of column headings, the first of which stands over the row labels.
    pub fn headings(&mut self, first: &str, headings: &[&str]) -> Result<()> {
        self.grid(first, [headings.iter().copied()], HEADING)?;
        self.column(first, headings.first().copied(), HEADING.left())?;
        let lines = headings.iter().map(|heading| heading.lines().count()).max().unwrap_or(1);
        if lines > 1 {
            self.worksheet.set_row_height(position(first)?.0, 16.0 * lines as f64)?;
        }
        Ok(())
    }

    pub fn merge(&mut self, range: &str, text: &str, style: Style) -> Result<()> {
        let (top, left, bottom, right) = corners(range)?;
        if (top, left) == (bottom, right) {
            return self.fill(range, text, style);
        }
        self.worksheet.merge_range(top, left, bottom, right, text, &style.format())?;
        Ok(())
    }

    /// A label, with its value to the right.
    pub fn pair(&mut self, first: &str, label: &str, content: impl Into<Content>, style: Style) -> Result<()> {
        self.fill(first, label, LABEL)?;
        self.fill(&shift(first, 0, 1), content, style)
    }

    /// A constraint: `label | formula | sign | limit`.
    pub fn limit(&mut self, first: &str, label: &str, (formula, sign, limit): (&str, &str, i32)) -> Result<()> {
        self.pair(first, label, formula, CALCULATION)?;
        self.fill(&shift(first, 0, 2), sign, SIGN)?;
        self.fill(&shift(first, 0, 3), limit, INPUT)
    }

    /// The colour key: six rows, of which `first_row` is the first.
    pub fn legend(&mut self, first_row: &str) -> Result<()> {
        let entries = [
            ("Colour key", HEADING),
            ("Input: yours to change", INPUT),
            ("Decision: solved for you", DECISION),
            ("Target: the goal", TARGET),
            ("Rule: must be TRUE", RULE),
            ("Calculation", CALCULATION),
        ];
        (0..)
            .zip(entries)
            .try_for_each(|(row, (text, style))| self.merge(&shift(first_row, row, 0), text, style.left()))
    }

    pub fn validate(&mut self, range: &str, validation: &DataValidation) -> Result<()> {
        let (top, left, bottom, right) = corners(range)?;
        self.worksheet.add_data_validation(top, left, bottom, right, validation)?;
        Ok(())
    }

    /// `choices` is a range such as `=$B$6:$B$9`, or a list such as `"Yes,No"` with its quotes.
    pub fn dropdown(&mut self, range: &str, choices: &str) -> Result<()> {
        self.validate(range, &DataValidation::new().allow_list_formula(choices.into()))
    }

    /// Conditional formatting that picks out the cells where `condition` holds.
    pub fn highlight(&mut self, range: &str, condition: &str, fill: u32) -> Result<()> {
        let (top, left, bottom, right) = corners(range)?;
        let format = Format::new().set_bold().set_background_color(fill);
        let rule = ConditionalFormatFormula::new().set_rule(condition).set_format(format);
        self.worksheet.add_conditional_format(top, left, bottom, right, &rule)?;
        Ok(())
    }
}
