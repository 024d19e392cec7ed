//! The page in headless Chromium, driven through its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::desk::{Desk, SHOP, Shop};
use super::running::{Running, wait_until};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --remote-debugging-pipe";

struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    last_id: u64,
    session: Option<Value>,
    _profile: TempDir,
}

impl Browser {
    fn showing(desk: &Desk, page: &str) -> Option<Self> {
        if !crate::is_installed("chromium") {
            return None;
        }
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        // Chromium reads from descriptor 3 and writes to 4.
        command.args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"]);
        command.args(FLAGS.split_whitespace()).arg(format!("--user-data-dir={}", profile.path().display()));
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        if is_root {
            command.arg("--no-sandbox");
        }
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut browser = Self { child, replies, last_id: 0, session: None, _profile: profile };
        let tab = browser.call("Target.createTarget", json!({"url": format!("file://{}", desk.path(page).display())}));
        let attached = browser.call("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}));
        browser.session = Some(attached["sessionId"].clone());
        browser.wait_for("document.querySelector('h1') && document.readyState == 'complete'");
        Some(browser)
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.last_id += 1;
        let mut request = json!({"id": self.last_id, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        write!(self.child.stdin.as_mut().unwrap(), "{request}\0").unwrap();
        let replies =
            (&mut self.replies).split(0).map(|reply| serde_json::from_slice::<Value>(&reply.unwrap()).unwrap());
        replies.into_iter().find(|reply| reply["id"] == self.last_id).unwrap()["result"].take()
    }

    /// Null while the page is loading again.
    fn value(&mut self, script: &str) -> Value {
        self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true}))["result"]["value"].clone()
    }

    #[track_caller]
    fn wait_for(&mut self, condition: &str) {
        wait_until(|| self.value(&format!("Boolean({condition})")) == true);
    }

    fn emulate(&mut self, width: u32, scheme: &str) {
        let window = json!({"width": width, "height": 400, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", window);
        self.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
    }
}

impl Drop for Browser {
    /// Chromium ends when its pipe does.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let _ = self.child.wait();
    }
}

/// The lowest contrast ratio, as WCAG defines it, of any text on the page or in its charts.
const LOWEST_CONTRAST: &str = r#"{
    const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
    const linear = (value) => ((value / 255 + 0.055) / 1.055) ** 2.4;
    const luminance = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
    const paper = (element) => {
        const colour = channels(getComputedStyle(element).backgroundColor);
        return colour.length == 3 ? colour : paper(element.parentElement);
    };
    Math.min(...[...document.querySelectorAll("h1, h3, p, li, th, td, svg text")].map((element) => {
        const style = getComputedStyle(element);
        const ratio = luminance(channels(element.tagName == "text" ? style.fill : style.color)) / luminance(paper(element));
        return Math.max(ratio, 1 / ratio);
    }))
}"#;

#[test]
fn the_page_is_readable_in_light_and_dark_and_labels_stay_text() {
    let label = "</td></svg><script>ran=1</script><img src=x onerror=ran=1>";
    let desk = Desk::new();
    desk.put("shop.xlsx", Shop { first_item: label, ..SHOP }.bytes());
    desk.run(&["shop.xlsx", "--html", "--sweep", "D4=4..12:2", "--tradeoff", "B1"], 0);
    let Some(mut browser) = Browser::showing(&desk, "shop.report.html") else { return };
    assert_eq!(browser.value("[typeof ran, document.querySelectorAll('script, img').length]"), json!(["undefined", 0]));
    assert!(browser.value("document.body.innerText").as_str().unwrap().contains(label));

    let mut papers = Vec::new();
    for (width, scheme) in [(1200, "light"), (360, "dark")] {
        browser.emulate(width, scheme);
        assert!(browser.value(LOWEST_CONTRAST).as_f64().unwrap() >= 4.5, "{scheme}");
        assert_eq!(browser.value("document.documentElement.scrollWidth <= innerWidth"), true, "{width}");
        let shown = "[...document.querySelectorAll('svg')].filter((chart) => chart.checkVisibility())";
        let scales = browser.value(&format!("{shown}.map((chart) => chart.getScreenCTM().a)"));
        let scales = scales.as_array().unwrap();
        assert!(scales.len() >= 2 && scales.iter().all(|scale| scale.as_f64().unwrap() > 0.9), "{scales:?}");
        papers.push(browser.value("getComputedStyle(document.body).backgroundColor"));
    }
    assert_ne!(papers[0], papers[1]);
}

#[test]
fn a_watched_page_shows_each_answer_and_error_by_itself_and_otherwise_stands_still() {
    let desk = Desk::with(&["shop.xlsx"]);
    let watch = Running::start(&desk, &["--watch", ".", "--html"]);
    watch.next("shop.xlsx");
    let Some(mut browser) = Browser::showing(&desk, "shop.report.html") else { return };
    browser.emulate(800, "light");
    browser.value("looks = 0; addEventListener('message', () => looks++); scrollTo(0, 120)");
    // A reload would forget the count.
    browser.wait_for("looks >= 3");

    desk.save("shop.xlsx", Shop { capacity: 12.0, ..SHOP }.bytes());
    browser.wait_for("document.querySelector('.banner.good').innerText.includes('= 20') && scrollY > 0");
    desk.save("shop.xlsx", "not a workbook");
    browser.wait_for("document.querySelector('.banner.bad').innerText.includes('plain text')");
    desk.save("shop.xlsx", SHOP.bytes());
    browser.wait_for("document.querySelector('.banner.good').innerText.includes('= 16')");
    assert_eq!(browser.value("history.length"), 1);
}
