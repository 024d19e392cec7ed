//! The committed samples are what their builders write.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{Cursor, read_to_string};

use super::support::folder;
use crate::{builders, kit};

/// The unpacked parts, since the zip container itself differs between systems.
fn parts(package: Vec<u8>) -> BTreeMap<String, String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(package)).unwrap();
    let indices = 0..archive.len();
    let part = |index| {
        let file = archive.by_index(index).unwrap();
        (String::from_utf8(file.name_raw().to_vec()).unwrap(), read_to_string(file).unwrap())
    };
    indices.map(part).collect()
}

#[test]
fn committed_workbooks_match_their_builders() {
    for (name, build) in builders::ALL {
        let committed = fs::read(folder().join(format!("{name}.xlsx"))).unwrap();
        let built = kit::save(build().unwrap()).unwrap();
        assert!(parts(committed) == parts(built), "{name}.xlsx is stale: run `cargo run --example build-samples`");
    }
}

#[test]
fn every_committed_workbook_has_a_builder() {
    let committed: BTreeSet<_> = fs::read_dir(folder())
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .filter(|file| file.ends_with(".xlsx") && !file.contains(".solved.") && !file.starts_with("~$"))
        .collect();
    assert_eq!(committed, builders::ALL.iter().map(|(name, _)| format!("{name}.xlsx")).collect());
}
