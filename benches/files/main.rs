//! Time and peak memory of the whole command, from file to file: `cargo bench --bench files`.

mod books;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

const RUNS: usize = 5;

const SAMPLES: [(&str, &[&str]); 9] = [
    ("supertank", &[]),
    ("supertank", &["--sweep", "E13=40..60:1", "--sweep", "E14=90..110:1"]),
    ("tax-rate", &[]),
    ("growing-city", &[]),
    ("metroid-route", &[]),
    ("metroid-route", &["--set", "C6=FALSE"]),
    ("metroid-route", &["--set", "C6=FALSE", "--set", "C7=FALSE"]),
    ("class-assignment", &[]),
    ("dungeon-layout", &[]),
];

/// Each is measured at this size and at a tenth of it.
const SCALED: [(&str, u32); 5] = [
    ("chain", 100_000),
    ("running-totals", 100_000),
    ("other-cells", 1_000_000),
    ("other-formulas", 1_000_000),
    ("transport", 10_000),
];

fn main() -> Result<()> {
    if let [_, command, kind, size, path] = &std::env::args().collect::<Vec<_>>()[..]
        && command == "write"
    {
        return books::write(kind, size.parse()?, Path::new(path));
    }
    let folder = tempfile::tempdir()?;
    let output = folder.path().join("solved.xlsx");
    println!("| Workbook | Time | Peak memory | Against a tenth of the size |\n|---|--:|--:|--:|");
    for (name, flags) in SAMPLES {
        row(&format!("{name} {}", flags.join(" ")), measure([&sample(name)], flags, &output)?[0], None);
    }
    let many = folder.path().join("many");
    fs::create_dir(&many)?;
    (0..200).try_for_each(|number| fs::copy(sample("supertank"), many.join(format!("{number}.xlsx"))).map(drop))?;
    row("200 copies of supertank", measure([&many], &[], &many)?[0], None);
    for (kind, size) in SCALED {
        let [tenth, whole] = [size / 10, size].map(|size| generated(kind, size, folder.path()));
        let [tenth, whole] = measure([&tenth?, &whole?], &[], &output)?;
        row(&format!("{kind}, {size}"), whole, Some(tenth));
    }
    Ok(())
}

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("sample-workbooks").join(name).with_extension("xlsx")
}

/// Written by another process, since a child's peak memory starts from its parent's.
fn generated(kind: &str, size: u32, folder: &Path) -> Result<PathBuf> {
    let path = folder.join(format!("{kind}-{size}.xlsx"));
    let status = Command::new(std::env::current_exe()?).args(["write", kind, &size.to_string()]).arg(&path).status()?;
    ensure!(status.success(), "{} could not be written", path.display());
    Ok(path)
}

/// The median milliseconds and megabytes of each input. They take turns, so that the machine's load touches all alike.
fn measure<const N: usize>(inputs: [&Path; N], flags: &[&str], output: &Path) -> Result<[[f64; 2]; N]> {
    let mut figures = inputs.map(|_| [Vec::new(), Vec::new()]);
    for _ in 0..RUNS {
        for (input, [times, sizes]) in inputs.iter().zip(&mut figures) {
            let mut command = Command::new(env!("CARGO_BIN_EXE_sheetsolve"));
            command.arg(input).args(flags).arg("-o").arg(output).stdout(Stdio::null()).stderr(Stdio::null());
            let began = Instant::now();
            let ended = command.spawn()?.wait4()?;
            ensure!(ended.status.success(), "{command:?} failed");
            times.push(began.elapsed().as_secs_f64() * 1e3);
            sizes.push(ended.rusage.maxrss as f64 / 1e6);
        }
    }
    Ok(figures.map(|input| input.map(|mut runs| *runs.select_nth_unstable_by(RUNS / 2, f64::total_cmp).1)))
}

fn row(name: &str, [time, memory]: [f64; 2], tenth: Option<[f64; 2]>) {
    let growth = tenth.map(|tenth| format!("{:.1} × the time, {:.1} × the memory", time / tenth[0], memory / tenth[1]));
    println!("| {} | {time:.0} ms | {memory:.0} MB | {} |", name.trim(), growth.unwrap_or_default());
}
