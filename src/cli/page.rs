//! `--html`: the report as a web page.

use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;
use sheetsolve::{HtmlReport, Outcome};

use super::copy;
use super::job::Done;

/// What the page of a watched workbook adds.
pub struct Live<'a> {
    pub earlier: &'a [Outcome],
    /// What the watch is doing or waiting for.
    pub state: Option<String>,
}

pub fn write(path: &Path, done: &Done, live: Option<Live>) -> Result<()> {
    let title = done.input.file_name().unwrap_or_default().to_string_lossy();
    let mut notices = done.notices.clone();
    let mut report = HtmlReport::new(&title, &done.outcomes);
    if let Some(live) = live {
        notices.extend(live.state);
        report.earlier = live.earlier;
        report.live_since = Some(SystemTime::now());
    }
    report.error = done.error.as_deref();
    report.notices = &notices;
    copy::make_folder_for(path)?;
    Ok(sheetsolve::write_file(path, report.to_string().as_bytes(), &done.input)?)
}
