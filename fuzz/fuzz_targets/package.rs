//! Damages the XML of a sound workbook, then reads and patches it. Changing zip bytes would only break checksums.
#![no_main]

use std::error::Error;
use std::io::{Cursor, Read, Write};
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use rust_xlsxwriter::{
    Chart, ChartType, Color, ConditionalFormatCell, ConditionalFormatCellRule, DataValidation, DataValidationRule,
    Format, Note, Table, Workbook, Worksheet, XlsxError,
};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

type Parts = Vec<(String, Vec<u8>)>;
/// Which part, where in it, how many bytes to take out, and what to put in.
type Mutation<'a> = (u8, u16, u8, &'a [u8]);

static PARTS: LazyLock<Parts> = LazyLock::new(|| sound_parts().expect("the sound workbook builds"));
static REPORT: LazyLock<Vec<u8>> = LazyLock::new(|| saved([report_sheet()]).expect("the report builds"));

fuzz_target!(|mutations: Vec<Mutation<'_>>| {
    let mut parts = PARTS.clone();
    for (part, position, removed, inserted) in mutations {
        let xml = &mut parts[usize::from(part) % PARTS.len()].1;
        let start = usize::from(position) % (xml.len() + 1);
        xml.splice(start..xml.len().min(start + usize::from(removed)), inserted.iter().copied());
    }
    sheetsolve::internals::read_and_patch(zipped(&parts).expect("parts zip in memory"), &REPORT);
});

fn zipped(parts: &Parts) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        zip.start_file(name, SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored))?;
        zip.write_all(xml)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// The earlier report comes first, so that patching has sheets to renumber.
fn sound_parts() -> Result<Parts, Box<dyn Error>> {
    let mut zip = ZipArchive::new(Cursor::new(saved([report_sheet(), model_sheet()])?))?;
    let count = zip.len();
    let part = |index| {
        let mut entry = zip.by_index(index)?;
        let mut xml = Vec::new();
        entry.read_to_end(&mut xml)?;
        Ok((entry.name()?.into_owned(), xml))
    };
    (0..count).map(part).collect()
}

fn saved(sheets: impl IntoIterator<Item = Result<Worksheet, XlsxError>>) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    for sheet in sheets {
        workbook.push_worksheet(sheet?);
    }
    workbook.save_to_buffer()
}

fn model_sheet() -> Result<Worksheet, XlsxError> {
    let filled = |colour| Format::new().set_background_color(colour);
    let mut sheet = Worksheet::new();
    sheet
        .set_name("Plan")?
        .write(0, 0, "Swords & <shields>\r")?
        .write_with_format(0, 1, 3, &filled(Color::Yellow))?
        .write(0, 3, true)?
        .write_formula_with_format(1, 1, "=B1*2", &filled(Color::Theme(5, 2)))?
        .write_array_formula(3, 0, 4, 1, "{=A1:B2}")?
        .set_column_format(2, &filled(Color::Green))?
        .set_row_format(5, &filled(Color::Blue))?
        .set_row_hidden(6)?
        .merge_range(7, 0, 7, 2, "Loot", &Format::new())?
        .add_table(8, 0, 10, 1, &Table::new())?
        .insert_note(0, 1, &Note::new("try 1, 2"))?
        .add_data_validation(0, 1, 0, 1, &DataValidation::new().allow_whole_number(DataValidationRule::Between(0, 5)))?
        .set_print_area(0, 0, 9, 3)?;
    Ok(sheet)
}

fn report_sheet() -> Result<Worksheet, XlsxError> {
    let style = Format::new().set_bold().set_num_format("0.0 t");
    let rule = ConditionalFormatCell::new().set_rule(ConditionalFormatCellRule::GreaterThan(1)).set_format(&style);
    let mut chart = Chart::new(ChartType::Line);
    chart.add_series().set_values(("Solve report", 0, 1, 0, 1));
    let mut sheet = Worksheet::new();
    sheet
        .set_name("Solve report")?
        .write(0, 0, "Solved")?
        .write_with_format(0, 1, 83, &style)?
        .add_conditional_format(0, 1, 0, 1, &rule)?
        .insert_chart(2, 0, &chart)?
        .set_print_area(0, 0, 9, 3)?;
    Ok(sheet)
}
