//! The committed samples are what their builders write.

use std::collections::BTreeSet;
use std::fs;

use super::support::{folder, parts};
use crate::{builders, kit};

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
