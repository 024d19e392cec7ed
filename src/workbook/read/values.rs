//! Turns what calamine finds in a cell into a value.

use std::sync::Arc;

use calamine::DataRef;
use rust_xlsxwriter::ExcelDateTime;
use rustc_hash::FxHashMap;

use crate::workbook::{ErrorKind, Value};

const DAYS_FROM_1900_TO_1904: f64 = 1462.0;

pub struct Values {
    date1904: bool,
    /// Shared strings by their address, so that each is held once however many cells show it.
    shared: FxHashMap<usize, Arc<str>>,
}

impl Values {
    pub fn new(date1904: bool) -> Self {
        Self { date1904, shared: FxHashMap::default() }
    }

    pub fn convert(&mut self, data: DataRef<'_>) -> Value {
        match data {
            DataRef::Empty => Value::Blank,
            DataRef::Float(number) => number.into(),
            DataRef::Int(number) => (number as f64).into(),
            DataRef::DateTime(moment) => moment.as_f64().into(),
            DataRef::Bool(truth) => truth.into(),
            DataRef::String(text) | DataRef::DurationIso(text) => text.into(),
            DataRef::SharedString(text) => {
                Value::Text(Arc::clone(self.shared.entry(text.as_ptr().addr()).or_insert_with(|| text.into())))
            }
            DataRef::DateTimeIso(text) if text.is_empty() => Value::Blank,
            DataRef::DateTimeIso(text) => self.serial_number(&text).map_or_else(|| text.into(), Value::from),
            DataRef::Error(error) => match error.to_string() {
                text if text.is_empty() => Value::Blank,
                text => ErrorKind::ALL.into_iter().find(|kind| kind.text() == text).unwrap_or(ErrorKind::Value).into(),
            },
        }
    }

    /// Strict files spell dates out. They put a bare time on the last days of 1899.
    fn serial_number(&self, text: &str) -> Option<f64> {
        let text = ["1899-12-30T", "1899-12-31T", "T"].iter().find_map(|day| text.strip_prefix(day)).unwrap_or(text);
        let serial = ExcelDateTime::parse_from_str(text).ok()?.to_excel();
        Some(if self.date1904 && serial >= 1.0 { serial - DAYS_FROM_1900_TO_1904 } else { serial })
    }
}
