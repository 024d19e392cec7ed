//! Charts in the samples' look.

use anyhow::Result;
use rust_xlsxwriter::{Chart, ChartFont, ChartLegendPosition, ChartLine, ChartSolidFill, ChartType};

use super::reference::{corners, position};
use super::sheet::Sheet;
use super::style::{LINE, MUTED};

const SERIES_COLOURS: [u32; 2] = [0x7030A0, 0x8C8C8C];

impl Sheet {
    /// Draws a chart of this size in pixels. Each series is a name, its categories and its values.
    pub fn chart(
        &mut self,
        (corner, width, height): (&str, u32, u32),
        kind: ChartType,
        (title, number_format): (&str, &str),
        series: &[(&str, &str, &str)],
    ) -> Result<()> {
        let sheet = self.worksheet.name();
        let cells = |range| corners(range).map(|(top, left, bottom, right)| (sheet.as_str(), top, left, bottom, right));
        let mut chart = Chart::new(kind);
        for (&(name, categories, values), colour) in series.iter().zip(SERIES_COLOURS) {
            let added = chart.add_series().set_name(name).set_categories(cells(categories)?).set_values(cells(values)?);
            let mut fill = ChartSolidFill::new();
            fill.set_color(colour);
            match kind {
                ChartType::Line => added.set_format(ChartLine::new().set_color(colour).set_width(2)),
                // Its markers stay automatic. rust_xlsxwriter would put any others where the file format forbids them.
                ChartType::Scatter => added,
                _ => added.set_format(&mut fill).set_gap(60),
            };
        }
        chart.title().set_name(title).set_font(ChartFont::new().set_size(12).set_bold().set_color(MUTED));
        chart.y_axis().set_num_format(number_format).set_major_gridlines_line(ChartLine::new().set_color(LINE));
        match series.len() {
            1 => chart.legend().set_hidden(),
            _ => chart.legend().set_position(ChartLegendPosition::Bottom),
        };
        chart.set_width(width).set_height(height).set_alt_text(title);
        let (row, column) = position(corner)?;
        self.worksheet.insert_chart(row, column, &chart)?;
        Ok(())
    }
}
