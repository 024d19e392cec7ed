//! Every solved sample, recalculated by LibreOffice, shows the values that sheetsolve saved in it.

use std::fs;
use std::path::Path;
use std::process::Command;

use calamine::{Data, Reader, Xlsx, open_workbook};

use super::support;

/// Without this setting LibreOffice shows the saved values, and the test would compare them with themselves.
const ALWAYS_RECALCULATE: &str = r#"<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load"><prop oor:name="OOXMLRecalcMode"><value>0</value></prop></item>
</oor:items>"#;

fn number(value: Option<&Data>) -> Option<f64> {
    match value? {
        Data::Float(number) => Some(*number),
        Data::Bool(truth) => Some(f64::from(*truth)),
        _ => None,
    }
}

/// The number of formulas compared, and whether any random sheet came out differently.
fn compare(ours: &Path, theirs: &Path) -> (usize, bool) {
    let [mut ours_book, mut theirs_book]: [Xlsx<_>; 2] = [ours, theirs].map(|path| open_workbook(path).unwrap());
    let (mut compared, mut was_redrawn) = (0, false);
    for sheet in ours_book.sheet_names() {
        let formulas = ours_book.worksheet_formula(&sheet).unwrap();
        let [saved, fresh] = [&mut ours_book, &mut theirs_book].map(|book| book.worksheet_range(&sheet).unwrap());
        let (top, left) = formulas.start().unwrap_or_default();
        let is_random = formulas.used_cells().any(|(.., text)| text.contains("RAND"));
        for (row, column, text) in formulas.used_cells() {
            let [saved, fresh] =
                [&saved, &fresh].map(|values| values.get_value((top + row as u32, left + column as u32)));
            let agrees = match number(saved).zip(number(fresh)) {
                Some((a, b)) => (a - b).abs() <= 1e-9 * a.abs().max(1.0),
                None => {
                    saved.map(Data::to_string).unwrap_or_default() == fresh.map(Data::to_string).unwrap_or_default()
                }
            };
            assert!(
                agrees || is_random,
                "{}, {sheet}, ={text}: saved {saved:?}, LibreOffice {fresh:?}",
                ours.display()
            );
            (compared, was_redrawn) = (compared + 1, was_redrawn || !agrees);
        }
    }
    (compared, was_redrawn)
}

#[test]
fn solved_samples_survive_recalculation() {
    if !crate::is_installed("soffice") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let [solved, fresh, profile] = ["solved", "fresh", "profile"].map(|name| folder.path().join(name));
    [&solved, &profile.join("user")].into_iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
    fs::write(profile.join("user/registrymodifications.xcu"), ALWAYS_RECALCULATE).unwrap();

    let run = crate::sheetsolve().arg(support::folder()).args(["--time-limit", "3", "-o"]).arg(&solved).output();
    assert!(run.as_ref().unwrap().status.success(), "{run:?}");
    let copies: Vec<_> = fs::read_dir(&solved).unwrap().map(|entry| entry.unwrap().path()).collect();
    let profile = format!(
        "-env:UserInstallation=file:///{}",
        profile.display().to_string().replace('\\', "/").trim_start_matches('/')
    );
    let converted = Command::new("soffice")
        .args([&profile, "--headless", "--convert-to", "xlsx", "--outdir"])
        .arg(&fresh)
        .args(&copies)
        .output();
    assert!(converted.unwrap().status.success());

    let results: Vec<_> = copies.iter().map(|copy| compare(copy, &fresh.join(copy.file_name().unwrap()))).collect();
    assert!(results.len() == crate::builders::ALL.len() && results.iter().all(|&(compared, _)| compared > 0));
    assert!(results.iter().any(|&(_, was_redrawn)| was_redrawn), "LibreOffice did not recalculate");
}
