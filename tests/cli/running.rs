//! A command that goes on until it is stopped, and waiting for what it does.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::desk::Desk;

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

#[track_caller]
pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(50));
    }
}

pub struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    pub fn start(desk: &Desk, arguments: &[&str]) -> Self {
        let mut child =
            desk.command(arguments).arg("--json").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    #[track_caller]
    pub fn next(&self, workbook: &str) -> Value {
        let line: Value = serde_json::from_str(&self.lines.recv_timeout(PATIENCE).unwrap()).unwrap();
        assert!(line["workbook"].as_str().unwrap().ends_with(workbook), "{line}");
        line
    }

    #[track_caller]
    pub fn next_best(&self, workbook: &str) -> Value {
        self.next(workbook)["models"][0]["target"]["value"].clone()
    }

    /// Sends Ctrl-C, which Windows cannot do to one process alone.
    #[cfg(unix)]
    pub fn interrupt(&self) {
        let interrupt = format!("kill -INT {}", self.child.id());
        assert!(std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    }

    #[cfg(unix)]
    pub fn exit_code(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
