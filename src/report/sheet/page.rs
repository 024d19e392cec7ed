//! Fills the sheet from the top down, sizing its rows and breaking it into printed pages.

use std::collections::HashMap;

use rust_xlsxwriter::{Chart, Format, Worksheet, XlsxError};

use super::style::{self, Look, Role};
use crate::outcome::NumberFormat;
use crate::report::block::{Content, Entry, Tone};
use crate::report::content::PAGE_FIGURES;
use crate::report::text;

/// Widths are in units of a narrow figure. An ordinary one takes this many, and so does the first column.
pub const FIGURE: u16 = 2;
/// The width of sentences and charts.
pub const WIDTH: u16 = FIGURE * (PAGE_FIGURES as u16 + 1);

// In pixels.
const FIRST_COLUMN: u32 = 230;
const UNIT: u32 = 50;
const SECTION_GAP: u32 = 16;
// Excel's limits.
const TALLEST_ROW: u32 = 544;
const MOST_PAGE_BREAKS: usize = 1023;

/// An entry, and the units of width that it takes.
pub struct Piece<'a> {
    pub entry: &'a Entry,
    pub width: u16,
    pub right_aligned: bool,
}

pub struct Page<'a> {
    pub sheet: &'a mut Worksheet,
    formats: HashMap<(Look, Option<NumberFormat>), Format>,
    /// Per column of the sheet. Columns are only halved, and figures merged across two, for a dense grid.
    units: u16,
    row: u32,
    /// The pixels of height on a printed page, and those taken on the current one.
    height: u32,
    used: u32,
    breaks: Vec<u32>,
}

fn pixels(start: u16, width: u16) -> u32 {
    u32::from(width) * UNIT + if start == 0 { FIRST_COLUMN - u32::from(FIGURE) * UNIT } else { 0 }
}

impl<'a> Page<'a> {
    pub fn new(sheet: &'a mut Worksheet, widest_table: u16, has_narrow: bool) -> Result<Self, XlsxError> {
        let (width, units) = (widest_table.max(WIDTH), if has_narrow { 1 } else { FIGURE });
        sheet.set_column_width_pixels(0, FIRST_COLUMN)?;
        sheet.set_column_range_width_pixels(1, (width - FIGURE) / units, u32::from(units) * UNIT)?;
        sheet.set_screen_gridlines(false).set_tab_color(style::NAVY);
        sheet.set_margins(0.5, 0.5, 0.5, 0.5, 0.3, 0.3).set_print_fit_to_pages(1, 0);
        // A little under the printable height of both A4 and Letter, at the scale that fits the width.
        let height = pixels(0, width) * 13 / 10;
        Ok(Self { sheet, formats: HashMap::new(), units, row: 0, height, used: 0, breaks: Vec::new() })
    }

    /// The column of the sheet that starts this many units from the left.
    pub fn column_at(&self, start: u16) -> u16 {
        start.checked_sub(FIGURE).map_or(0, |beyond_first| 1 + beyond_first / self.units)
    }

    /// The next to be written.
    pub fn row(&self) -> u32 {
        self.row
    }

    /// Leaves a gap, and starts a new page unless this many pixels fit on the current one.
    pub fn start_section(&mut self, height: u32) -> Result<(), XlsxError> {
        self.advance(SECTION_GAP)?;
        self.make_room(height);
        Ok(())
    }

    fn make_room(&mut self, height: u32) {
        if self.used > SECTION_GAP && self.used + height > self.height {
            self.breaks.push(self.row);
            self.used = 0;
        }
    }

    fn advance(&mut self, height: u32) -> Result<(), XlsxError> {
        self.make_room(height);
        self.sheet.set_row_height_pixels(self.row, height)?;
        self.used += height;
        self.row += 1;
        Ok(())
    }

    pub fn paragraph(&mut self, text: &str, role: Role, tone: Tone) -> Result<(), XlsxError> {
        let entry = Entry::from(text).toned(tone);
        self.write_row(role, [Piece { entry: &entry, width: WIDTH, right_aligned: false }])
    }

    pub fn write_row<'e>(&mut self, role: Role, pieces: impl IntoIterator<Item = Piece<'e>>) -> Result<(), XlsxError> {
        let (row, mut start, mut height) = (self.row, 0, 0);
        for Piece { entry, width, right_aligned } in pieces {
            let (column, last_column) = (self.column_at(start), self.column_at(start + width) - 1);
            let look = Look::new(role, entry.tone, right_aligned, &entry.content);
            let format = self.formats.entry((look, entry.format.clone())).or_insert_with(|| match &entry.format {
                Some(own) => look.format().set_num_format(style::with_margin(&own.code)),
                None => look.format(),
            });
            let room = pixels(start, width);
            // About as many characters as the tallest row holds.
            let most = room as usize * 2;
            let text =
                if let Content::Text(text) = &entry.content { text::one_line(text, most) } else { String::new() };
            if last_column > column {
                self.sheet.merge_range(row, column, row, last_column, "", format)?;
            }
            match entry.content.number() {
                Some(number) => self.sheet.write_number_with_format(row, column, number, format)?,
                None => self.sheet.write_string_with_format(row, column, &text, format)?,
            };
            height = height.max(look.height(&text, room));
            start += width;
        }
        self.advance(height.min(TALLEST_ROW))
    }

    /// Leaves a row for a chart, and gives its number.
    pub fn reserve_chart(&mut self, height: u32) -> Result<u32, XlsxError> {
        self.advance(height + 8)?;
        Ok(self.row - 1)
    }

    pub fn place_chart(&mut self, row: u32, chart: &mut Chart, height: u32) -> Result<(), XlsxError> {
        chart.set_width(pixels(0, WIDTH) - 8).set_height(height);
        self.sheet.insert_chart_with_offset(row, 0, chart, 2, 4).map(drop)
    }

    pub fn finish(mut self) -> Result<(), XlsxError> {
        self.breaks.truncate(MOST_PAGE_BREAKS);
        self.sheet.set_page_breaks(&self.breaks).map(drop)
    }
}
