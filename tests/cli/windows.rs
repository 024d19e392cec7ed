//! Windows: files that another program holds open, cmd, and dropping in Explorer.

use std::fs::File;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::process::CommandExt;
use std::process::Command;

use windows_sys::Win32::Foundation::{CloseHandle, HANDLE, WAIT_TIMEOUT};
use windows_sys::Win32::System::Threading::{TerminateProcess, WaitForSingleObject};
use windows_sys::Win32::UI::Shell::{SEE_MASK_NOCLOSEPROCESS, SHELLEXECUTEINFOW, ShellExecuteExW};

use super::desk::{Desk, Run, SHOP, Shop, assert_says};
use super::running::{Running, wait_until};

fn program() -> String {
    std::path::absolute(crate::sheetsolve().get_program()).unwrap().display().to_string()
}

/// As Excel holds a workbook: others may only read it.
fn hold_open(desk: &Desk, name: &str) -> File {
    const FILE_SHARE_READ: u32 = 1;
    File::options().read(true).write(true).share_mode(FILE_SHARE_READ).open(desk.path(name)).unwrap()
}

#[test]
fn a_copy_that_is_held_open_does_not_cost_the_answer() {
    let desk = Desk::with(&["shop.xlsx"]);
    desk.run(&["shop.xlsx"], 0);
    let _held = ["shop.xlsx", "shop.solved.xlsx"].map(|name| hold_open(&desk, name));
    let run = desk.run(&["shop.xlsx", "--set", "D4=12"], 0);
    assert_says(&run.stderr, &["note: shop.solved.xlsx is open", "shop.solved.2.xlsx"]);
    assert_eq!([desk.profit("shop.solved.xlsx"), desk.profit("shop.solved.2.xlsx")], [16.0, 20.0]);
}

#[test]
fn a_watch_writes_a_held_copy_once_it_is_let_go() {
    let desk = Desk::with(&["shop.xlsx"]);
    let watch = Running::start(&desk, &["--watch", "."]);
    watch.next("shop.xlsx");
    let held = hold_open(&desk, "shop.solved.xlsx");
    desk.save("shop.xlsx", Shop { capacity: 12.0, ..SHOP }.bytes());
    assert!(watch.next("shop.xlsx")["output"].is_null());
    drop(held);
    assert!(watch.next("shop.xlsx")["output"].is_string());
    assert_eq!(desk.profit("shop.solved.xlsx"), 20.0);
}

#[test]
fn a_page_is_replaced_although_a_browser_reads_it_just_then() {
    let desk = Desk::with(&["shop.xlsx"]);
    desk.put("shop.report.html", "an old page");
    let reader = File::open(desk.path("shop.report.html")).unwrap();
    let run = Running::start(&desk, &["shop.xlsx", "--html"]);
    wait_until(|| desk.path("shop.solved.xlsx").exists());
    wait_until(|| desk.list(".").iter().any(|name| name.ends_with(".tmp")));
    drop(reader);
    assert_eq!(run.next("shop.xlsx")["page"], "shop.report.html");
}

#[test]
fn a_watch_waits_for_a_workbook_that_its_writer_still_holds() {
    let desk = Desk::with(&["a.xlsx", "b.xlsx"]);
    let writer = File::options().write(true).share_mode(0).open(desk.path("a.xlsx")).unwrap();
    let watch = Running::start(&desk, &["--watch", "."]);
    watch.next("b.xlsx");
    drop(writer);
    assert_eq!(watch.next_best("a.xlsx"), 16);
}

fn in_cmd(desk: &Desk, arguments: &str) -> Run {
    let line = format!(r#"/c ""{}" {arguments}""#, program());
    Run::of(Command::new("cmd").raw_arg(line).current_dir(desk.path("")))
}

#[test]
fn cmd_passes_wildcards_and_double_quotes() {
    let desk = Desk::with(&["shop.xlsx"]);
    for _ in 0..2 {
        let run = in_cmd(&desk, r#"*.xlsx --decide "B1:B2=0-5,whole" --rule "B2>=4" --json"#);
        assert_eq!((run.code, &run.model()["target"]["value"]), (0, &15.into()));
    }
    assert_eq!(desk.list("."), ["shop.solved.xlsx", "shop.xlsx"]);
}

#[test]
fn single_quotes_in_cmd_are_explained() {
    let run = in_cmd(&Desk::with(&["shop.xlsx"]), "shop.xlsx --rule 'B2>=4'");
    assert_eq!(run.code, 2);
    assert_says(&run.stderr, &["Use double quotes"]);
}

/// The program in a window of its own, started by the call that Explorer uses.
struct Window(HANDLE);

#[allow(unsafe_code)]
impl Window {
    fn after_drop(desk: &Desk, name: &str) -> Self {
        let wide = |text: String| std::ffi::OsString::from(text).encode_wide().chain([0]).collect::<Vec<u16>>();
        let (program, dropped) = (wide(program()), wide(format!("\"{}\"", desk.path(name).display())));
        let mut request = SHELLEXECUTEINFOW {
            cbSize: size_of::<SHELLEXECUTEINFOW>() as u32,
            fMask: SEE_MASK_NOCLOSEPROCESS,
            lpFile: program.as_ptr(),
            lpParameters: dropped.as_ptr(),
            ..Default::default()
        };
        // SAFETY: both strings end in zero and outlive the call.
        assert_ne!(unsafe { ShellExecuteExW(&raw mut request) }, 0);
        Self(request.hProcess)
    }

    fn stays(&self) -> bool {
        // SAFETY: the handle is open until this is dropped.
        unsafe { WaitForSingleObject(self.0, 3000) == WAIT_TIMEOUT }
    }
}

#[allow(unsafe_code)]
impl Drop for Window {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe {
            TerminateProcess(self.0, 1);
            CloseHandle(self.0);
        }
    }
}

#[test]
fn the_window_stays_after_dropping_a_workbook_with_an_error() {
    let desk = Desk::new();
    desk.put("bad one.xlsx", "not a workbook");
    let window = Window::after_drop(&desk, "bad one.xlsx");
    // However slow the machine, the first has done its work when a second has.
    desk.run(&["bad one.xlsx"], 2);
    assert!(window.stays());
}

/// It opens the page in the browser, as a drop does.
#[test]
fn a_dropped_folder_is_watched() {
    let desk = Desk::with(&["my models/first.xlsx"]);
    let _window = Window::after_drop(&desk, "my models");
    wait_until(|| desk.path("my models/first.report.html").exists());
    desk.save("my models/first.xlsx", Shop { capacity: 12.0, ..SHOP }.bytes());
    wait_until(|| desk.text("my models/first.report.html").contains("= 20"));
}

#[test]
fn a_program_that_captures_the_output_is_not_taken_for_explorer() {
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    let desk = Desk::with(&["shop.xlsx"]);
    assert_eq!(Run::of(desk.command(&[]).arg(desk.path("")).creation_flags(CREATE_NO_WINDOW)).code, 0);
    assert_eq!(desk.list("."), ["shop.solved.xlsx", "shop.xlsx"]);
}
