//! A temporary folder to run the command in, and a small workbook to run it on.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use calamine::{DataType, Reader, Xlsx};
use rust_xlsxwriter::{Format, Workbook};
use serde_json::Value;
use tempfile::TempDir;

use super::running::wait_until;

pub struct Desk(TempDir);

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Swords earn 5 and weigh 3, shields earn 3 and weigh 2. The best profit within a weight of 10 is 16, from two of each.
pub struct Shop {
    pub capacity: f64,
    pub first_item: &'static str,
    pub target_label: &'static str,
}

pub const SHOP: Shop = Shop { capacity: 10.0, first_item: "Swords", target_label: "Profit (maximise)" };

impl Shop {
    pub fn bytes(&self) -> Vec<u8> {
        let fill = |colour: u32| Format::new().set_background_color(colour);
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet().set_name("Shop").unwrap();
        for (row, item) in [(0, self.first_item), (1, "Shields")] {
            sheet.write(row, 0, format!("{item} (whole)")).unwrap();
            sheet.write_with_format(row, 1, 0, &fill(0xFFFF00)).unwrap();
        }
        sheet.write(3, 0, "Weight").unwrap().write_formula(3, 1, "=3*B1+2*B2").unwrap();
        sheet.write(3, 2, "<=").unwrap().write_with_format(3, 3, self.capacity, &fill(0x9BC2E6)).unwrap();
        sheet.write(5, 0, self.target_label).unwrap();
        sheet.write_formula_with_format(5, 1, "=5*B1+3*B2", &fill(0xED7D31)).unwrap();
        workbook.save_to_buffer().unwrap()
    }
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the shop under each of these names.
    pub fn with(names: &[&str]) -> Self {
        let desk = Self::new();
        names.iter().for_each(|name| desk.put(name, SHOP.bytes()));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// As spreadsheet programs do it: under another name first.
    pub fn save(&self, name: &str, bytes: impl AsRef<[u8]>) {
        self.put("4F2A91.tmp", bytes);
        // Windows replaces no file while it is being read.
        wait_until(|| fs::rename(self.path("4F2A91.tmp"), self.path(name)).is_ok());
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// What a copy of the shop shows as its target.
    pub fn profit(&self, name: &str) -> f64 {
        let mut workbook: Xlsx<_> = calamine::open_workbook(self.path(name)).unwrap();
        workbook.worksheet_range("Shop").unwrap().get_value((5, 1)).unwrap().as_f64().unwrap()
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in a folder, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().to_string_lossy().into()).collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = crate::sheetsolve();
        command.current_dir(&self.0).args(arguments).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &[&str], code: i32) -> Run {
        let run = Run::of(&mut self.command(arguments));
        assert_eq!(run.code, code, "{arguments:?}\n{}{}", run.stdout, run.stderr);
        run
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The first model of the first workbook.
    pub fn model(&self) -> Value {
        self.json()[0]["models"][0].clone()
    }
}

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}
