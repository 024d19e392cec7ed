//! What can be tried only on Unix: Ctrl-C, permissions, and which file is opened.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::thread;
use std::time::Duration;

use super::desk::{Desk, SHOP, Shop};
use super::running::Running;

#[test]
fn ctrl_c_keeps_the_best_answer_and_starts_nothing_more() {
    let desk = Desk::with(&["first.xlsx", "last.xlsx"]);
    desk.run(&["new", "xp-curve", "slow.xlsx"], 0);
    // The alternatives keep it busy, however fast the machine is.
    let arguments =
        ["first.xlsx", "slow.xlsx", "last.xlsx", "--threads", "1", "--alternatives", "1000", "--differ", "2"];
    let mut run = Running::start(&desk, &arguments);
    run.next("first.xlsx");
    thread::sleep(Duration::from_secs(2));
    run.interrupt();
    assert_eq!(run.next("slow.xlsx")["models"][0]["status"], "best-found");
    assert_eq!(run.exit_code(), Some(130));
    assert!(desk.path("slow.solved.xlsx").exists() && !desk.path("last.solved.xlsx").exists());
}

#[test]
fn ctrl_c_saves_an_answer_that_was_waiting_for_its_copy() {
    let desk = Desk::with(&["shop.xlsx"]);
    let mut watch = Running::start(&desk, &["--watch", "."]);
    watch.next("shop.xlsx");
    desk.put("~$shop.solved.xlsx", "a lock");
    desk.save("shop.xlsx", Shop { capacity: 12.0, ..SHOP }.bytes());
    watch.next("shop.xlsx");
    watch.interrupt();
    assert_eq!(watch.exit_code(), Some(130));
    assert_eq!([desk.profit("shop.solved.xlsx"), desk.profit("shop.solved.2.xlsx")], [16.0, 20.0]);
}

#[test]
fn a_watch_survives_its_own_working_folder_being_replaced() {
    let desk = Desk::with(&["first.xlsx"]);
    let watch = Running::start(&desk, &["--watch", "."]);
    watch.next("first.xlsx");
    fs::remove_dir_all(desk.path("")).unwrap();
    desk.save("second.xlsx", SHOP.bytes());
    assert_eq!(watch.next("second.xlsx")["output"], "./second.solved.xlsx");
}

#[test]
fn what_is_written_is_no_more_readable_than_the_input() {
    let desk = Desk::with(&["shop.xlsx"]);
    let mode = |name| fs::metadata(desk.path(name)).unwrap().permissions().mode() & 0o777;
    let usual = mode("shop.xlsx");
    for (input, expected) in [(usual, usual), (0o600, 0o600), (0o440, 0o640 & usual)] {
        fs::set_permissions(desk.path("shop.xlsx"), Permissions::from_mode(input)).unwrap();
        desk.run(&["shop.xlsx", "--html"], 0);
        assert_eq!([mode("shop.solved.xlsx"), mode("shop.report.html")], [expected; 2]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_page_is_opened_if_there_is_one_and_else_the_copy() {
    let desk = Desk::with(&["shop.xlsx"]);
    desk.put("bin/xdg-open", "#!/bin/sh\necho \"$1\" > opened\n");
    fs::set_permissions(desk.path("bin/xdg-open"), Permissions::from_mode(0o755)).unwrap();
    for (flags, file) in [(&["--open"][..], "/shop.solved.xlsx\n"), (&["--open", "--html"], "/shop.report.html\n")] {
        let run = desk.command(flags).arg("shop.xlsx").env("PATH", desk.path("bin")).output().unwrap();
        assert!(run.status.success(), "{run:?}");
        super::running::wait_until(|| fs::read_to_string(desk.path("opened")).is_ok_and(|text| text.ends_with(file)));
    }
}
