//! `sheetsolve new`.

use std::fs;
use std::path::Path;

use super::desk::{Desk, assert_says};

#[test]
fn every_sample_is_listed_and_written_as_it_is() {
    let desk = Desk::new();
    let list = desk.run(&["new"], 0).stdout;
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("sample-workbooks")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        // Somebody may have solved a sample where it lies.
        if !name.ends_with(".solved") {
            assert_says(&list, &[name]);
            desk.run(&["new", name], 0);
            assert!(desk.read(&format!("{name}.xlsx")) == fs::read(&path).unwrap());
        }
    }
}

#[test]
fn a_file_is_never_replaced() {
    let desk = Desk::new();
    desk.put("mine.xlsx", "my work");
    assert_says(&desk.run(&["new", "blank", "mine.xlsx"], 2).stderr, &["mine.xlsx already exists"]);
    assert_says(&desk.run(&["new", "blank", "mine"], 2).stderr, &["mine.xlsx already exists"]);
    assert_eq!(desk.read("mine.xlsx"), b"my work");
}

#[test]
fn a_near_miss_gets_a_suggestion() {
    assert_says(&Desk::new().run(&["new", "supertnak"], 2).stderr, &["'supertank'"]);
}
