//! The number format of each cell style.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::workbook::package::Element;

/// By style, with `None` for General.
pub fn by_style(styles: Element<'_>) -> Vec<Option<Arc<str>>> {
    let own_code = |format: Element<'_>| Some((format.parsed("numFmtId")?, format.attribute("formatCode")?.into()));
    let own_codes: FxHashMap<u32, Arc<str>> = styles.items_of("numFmts").filter_map(own_code).collect();
    let code_of = |style: Element<'_>| {
        let id = style.parsed("numFmtId")?;
        let code = own_codes.get(&id).cloned().or_else(|| built_in(id).map(Arc::from))?;
        if code.is_empty() || code.eq_ignore_ascii_case("general") { None } else { Some(code) }
    };
    styles.items_of("cellXfs").map(code_of).collect()
}

/// The currency and accounting formats take the reader's own symbol, so they are given without one.
fn built_in(id: u32) -> Option<&'static str> {
    match id {
        5 | 6 | 41 | 42 => Some("#,##0;(#,##0)"),
        7 | 8 | 43 | 44 => Some("#,##0.00;(#,##0.00)"),
        _ => ssfmt::format_code_from_id(id),
    }
}
