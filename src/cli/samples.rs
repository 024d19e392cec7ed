//! `sheetsolve new`: the sample workbooks, which the binary carries.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

struct Sample {
    name: &'static str,
    about: &'static str,
    bytes: &'static [u8],
}

macro_rules! samples {
    ($($name:literal: $about:literal,)*) => {
        &[$(Sample {
            name: $name,
            about: $about,
            bytes: include_bytes!(concat!("../../sample-workbooks/", $name, ".xlsx")),
        }),*]
    };
}

const SAMPLES: &[Sample] = samples! {
    "blank": "a template with the legend and one example of each convention",
    "tootsie-pop": "the smallest model: how many licks leave nothing?",
    "tax-rate": "the tax level that earns a city the most",
    "growing-city": "a tax level for each turn of a growing city",
    "supertank": "the most damaging loadout within weight, cost and slots",
    "xp-curve": "a smooth experience curve made of round numbers",
    "wave-balance": "a shooter's waves, tuned to a difficulty curve under random upgrades",
    "shortest-path": "the shortest way through six rooms",
    "metroid-route": "the shortest route when rooms are locked behind items",
    "class-assignment": "a logic puzzle: a spell and a perk for each class",
    "pvp-balance": "four classes' stats, tuned for long and close duels",
    "tower-selection": "eight towers that cover every mechanism and effect",
    "colony-build-order": "the build order that develops a colony soonest",
    "dungeon-layout": "a dungeon with a set number of junctions",
    "wormhole-placement": "where teleporters shorten the most journeys",
    "army-composition": "the cheapest army that wins a battle",
    "feature-plan": "the features worth building with the team's weeks",
    "milestone-pacing": "milestones near their times, for three kinds of player",
    "smallest-patch": "the fewest changes that make new design rules hold",
    "tank-balance": "the costs at which no weapon is a must, and none a trap",
};

pub fn names() -> impl Iterator<Item = &'static str> {
    SAMPLES.iter().map(|sample| sample.name)
}

pub fn list() -> String {
    let lines: String = SAMPLES.iter().map(|Sample { name, about, .. }| format!("  {name:20}{about}\n")).collect();
    format!("Write one of these with `sheetsolve new NAME [FILE]`:\n\n{lines}")
}

/// Gives the file that it wrote.
pub fn write(name: &str, file: Option<PathBuf>) -> Result<PathBuf> {
    let sample = SAMPLES.iter().find(|sample| sample.name.eq_ignore_ascii_case(name)).context("No such sample")?;
    let mut path = match file {
        Some(folder) if folder.is_dir() => folder.join(sample.name),
        file => file.unwrap_or_else(|| sample.name.into()),
    };
    if path.extension().is_none() {
        path.set_extension("xlsx");
    }
    let shown = path.display();
    ensure!(
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xlsx")),
        "A sample is an .xlsx workbook, which Excel would not open as {shown}. End the name in .xlsx."
    );
    let written = match File::create_new(&path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{shown} already exists, and is left as it is. Name another file: sheetsolve new {name} FILE")
        }
        Err(error) => Err(error),
        // Half a workbook would block the next attempt.
        Ok(mut file) => file.write_all(sample.bytes).inspect_err(|_| drop(fs::remove_file(&path))),
    };
    written.with_context(|| format!("{shown} cannot be written"))?;
    Ok(path)
}
