//! A table on the sheet: title, caption, chart, headings, rows and footnotes.

use rust_xlsxwriter::{ConditionalFormat2ColorScale, ConditionalFormatType, XlsxError};

use super::chart;
use super::page::{FIGURE, Page, Piece, WIDTH};
use super::style::{self, Role};
use crate::report::block::{Column, Entry, Kind, Picture, Table, Tone};

/// The least that the columns need.
pub fn width(columns: &[Column]) -> u16 {
    let width = |column: &Column| match column.kind {
        Kind::Narrow => 1,
        Kind::Words | Kind::Figure => FIGURE,
        Kind::Prose => 3 * FIGURE,
    };
    columns.iter().map(width).sum()
}

pub fn write(page: &mut Page, table: &Table) -> Result<(), XlsxError> {
    let chart_height = table.picture.and_then(chart::height);
    // A short table stays on one page, and a long one starts with some rows under its title.
    let rows_kept = if table.rows.len() <= 25 { table.rows.len() as u32 } else { 8 };
    page.start_section(100 + chart_height.unwrap_or(0) + 23 * rows_kept)?;
    page.paragraph(&table.title, Role::Section, Tone::Plain)?;
    if !table.caption.is_empty() {
        page.paragraph(&table.caption, Role::Caption, Tone::Quiet)?;
    }
    let chart_row = chart_height.map(|height| page.reserve_chart(height)).transpose()?;

    let heading_row = page.row();
    let headings: Vec<Entry> = table.columns.iter().map(|column| column.heading.clone()).collect();
    write_row(page, table, Role::Heading, &headings)?;
    table.rows.iter().try_for_each(|row| write_row(page, table, Role::Body, row))?;

    if let Some(Picture::Heat { worst, best }) = table.picture {
        let (low, high) = if worst < best { (style::WHITE, style::GREEN) } else { (style::GREEN, style::WHITE) };
        // Fixed ends give every band of one grid the same scale.
        let scale = ConditionalFormat2ColorScale::new()
            .set_minimum(ConditionalFormatType::Number, worst.min(best))
            .set_maximum(ConditionalFormatType::Number, worst.max(best))
            .set_minimum_color(low)
            .set_maximum_color(high);
        let (last_row, last_column) = (page.row() - 1, page.column_at(width(&table.columns)) - 1);
        page.sheet.add_conditional_format(heading_row + 1, 1, last_row, last_column.max(1), &scale)?;
    }
    let chart = chart::of(table, heading_row, |column| page.column_at(width(&table.columns[..column])));
    if let Some(((row, height), mut chart)) = chart_row.zip(chart_height).zip(chart) {
        page.place_chart(row, &mut chart, height)?;
    }
    table.footnotes.iter().try_for_each(|footnote| page.paragraph(footnote, Role::Caption, Tone::Quiet))
}

/// Prose takes up what the other columns leave of the page. Without any, blanks do.
fn write_row(page: &mut Page, table: &Table, role: Role, entries: &[Entry]) -> Result<(), XlsxError> {
    let spare = WIDTH.saturating_sub(width(&table.columns));
    let pieces = entries.iter().zip(&table.columns).map(|(entry, column)| Piece {
        entry,
        width: width(std::slice::from_ref(column)) + if column.kind == Kind::Prose { spare } else { 0 },
        right_aligned: column.kind.is_right_aligned(),
    });
    let blank = Entry::default();
    let blanks = if table.columns.iter().any(|column| column.kind == Kind::Prose) { 0 } else { spare / FIGURE };
    page.write_row(
        role,
        pieces.chain((0..blanks).map(|_| Piece { entry: &blank, width: FIGURE, right_aligned: false })),
    )
}
