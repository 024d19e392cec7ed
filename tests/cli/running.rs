//! Runs that go on until they are stopped: `--watch` and Ctrl-C.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, thread};

use serde_json::Value;

use super::desk::{Desk, SHOP, Shop, assert_says};

struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    fn start(desk: &Desk, arguments: &[&str]) -> Self {
        let mut child =
            desk.command(arguments).arg("--json").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    #[track_caller]
    fn next(&self, workbook: &str) -> Value {
        let line: Value = serde_json::from_str(&self.lines.recv_timeout(Duration::from_secs(120)).unwrap()).unwrap();
        assert!(line["workbook"].as_str().unwrap().ends_with(workbook), "{line}");
        line
    }

    #[track_caller]
    fn next_best(&self, workbook: &str) -> Value {
        self.next(workbook)["models"][0]["target"]["value"].clone()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Each step expects the very next line, so a reaction to a lock file or a solved copy would fail it.
#[test]
fn a_watched_folder_solves_what_is_there_dropped_in_or_saved() {
    let desk = Desk::with(&["drop/there.xlsx"]);
    let watch = Running::start(&desk, &["--watch", "drop"]);
    assert_eq!(watch.next_best("there.xlsx"), 16);

    let whole = SHOP.bytes();
    desk.put("drop/~$new.xlsx", "a lock");
    desk.put("drop/new.xlsx", &whole[..whole.len() / 2]);
    assert!(watch.next("new.xlsx")["error"].is_string());
    assert_says(&String::from_utf8(desk.read("drop/new.error.txt")).unwrap(), &["new.xlsx", "cut short"]);

    desk.put("drop/4F2A91.tmp", Shop { capacity: 12.0, ..SHOP }.bytes());
    fs::rename(desk.path("drop/4F2A91.tmp"), desk.path("drop/new.xlsx")).unwrap();
    assert_eq!(watch.next_best("new.xlsx"), 20);
    assert_eq!(desk.list("drop"), ["new.solved.xlsx", "new.xlsx", "there.solved.xlsx", "there.xlsx", "~$new.xlsx"]);
}

#[test]
fn a_watched_file_is_followed_alone() {
    let desk = Desk::with(&["shop.xlsx", "other.xlsx"]);
    let watch = Running::start(&desk, &["--watch", "shop.xlsx", "-o", "answer.xlsx"]);
    assert_eq!(watch.next_best("shop.xlsx"), 16);
    desk.put("saving", Shop { capacity: -1.0, ..SHOP }.bytes());
    fs::rename(desk.path("saving"), desk.path("shop.xlsx")).unwrap();
    assert_eq!(watch.next("shop.xlsx")["models"][0]["status"], "infeasible");
    assert_eq!(desk.list("."), ["answer.xlsx", "other.xlsx", "shop.error.txt", "shop.xlsx"]);
}

#[test]
fn a_missing_folder_cannot_be_watched() {
    assert_says(&Desk::new().run(&["--watch", "gone"], 2).stderr, &["gone does not exist"]);
}

/// Windows cannot send Ctrl-C to one process alone.
#[cfg(unix)]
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
    let interrupt = format!("kill -INT {}", run.child.id());
    assert!(std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    assert_eq!(run.next("slow.xlsx")["models"][0]["status"], "best-found");
    assert_eq!(run.child.wait().unwrap().code(), Some(130));
    assert!(desk.path("slow.solved.xlsx").exists() && !desk.path("last.solved.xlsx").exists());
}
