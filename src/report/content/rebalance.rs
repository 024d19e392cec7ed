//! A game's balance: the verdict, the patch notes, what each choice costs, and a build for each.

use super::answers::{names, shortened};
use super::{Medium, Telling, patch, tables};
use crate::outcome::{Build, ChoiceCosts, Cost, Rebalance};
use crate::report::block::{Axis, Block, Column, Entry, List, Picture, Table, Tone};
use crate::report::text;
use crate::report::words::counted;
use crate::workbook::Value;

/// More groups of columns would not fit across a chart.
const MOST_CHARTED: usize = 30;
const MOST_NAMED: usize = 5;
const MOST_PICKS: usize = 12;
/// A cost this near the margin is within it.
const ROUNDING: f64 = 1e-9;

pub fn blocks(telling: Telling) -> Vec<Block> {
    let Some(study) = telling.outcome.studies.rebalance.as_ref().filter(|study| !study.choices.is_empty()) else {
        return Vec::new();
    };
    let labels = shortened(study.choices.iter().map(|choice| telling.outcome.name(&choice.name)).collect());
    let tone = if study.is_balanced { Tone::Good } else { Tone::Caution };
    let mut blocks = vec![Block::List(List { title: "Balance", tone, sentences: verdict(study, &labels) })];
    if !study.changes.is_empty() {
        blocks.extend(patch::notes(telling, "Patch notes", &study.changes));
    }
    blocks.extend(tables([costs(telling, study, &labels), builds(telling, study, &labels)]));
    blocks
}

fn is_over(study: &Rebalance, cost: Option<f64>) -> bool {
    cost.is_none_or(|cost| cost - study.margin > ROUNDING)
}

fn verdict(study: &Rebalance, labels: &[String]) -> Vec<String> {
    let margin = format!("{}%", text::number(100.0 * study.margin));
    let changing = format!("changing {}", counted(study.changes.len(), "number"));
    let mut first = match (study.is_balanced, study.changes.is_empty()) {
        (true, true) => format!("Balanced within {margin} as it is."),
        (true, false) if study.is_proved => {
            format!("Balanced within {margin} by {changing}. No smaller patch does it.")
        }
        (true, false) => format!("Balanced within {margin} by {changing}. A smaller patch may exist."),
        (false, _) if study.tunables == 0 => format!("Not balanced within {margin}."),
        (false, is_unchanged) => {
            let claim =
                if study.is_proved { "No patch in these ranges balances" } else { "No patch was found that balances" };
            let nearest = if is_unchanged {
                "None comes nearer than the game as it is".into()
            } else {
                format!("This one comes nearest, by {changing}")
            };
            format!("{claim} it within {margin}. {nearest}.")
        }
    };
    if !study.are_costs_proved {
        first += " The costs are those of the best builds that were found, which are not proved to be the best.";
    }
    if study.is_balanced {
        return vec![first];
    }
    let offenders = |role: &str, side: fn(&ChoiceCosts) -> Cost| {
        let over = study
            .choices
            .iter()
            .zip(labels)
            .filter(|(choice, _)| side(choice).after.is_some() && is_over(study, side(choice).after));
        let names = text::listed(over.map(|(_, label)| label.clone()), MOST_NAMED, ", ");
        (!names.is_empty()).then(|| format!("{role}: {names}."))
    };
    let advice = match study.tunables {
        0 => "To find a patch, add (tune ±30%) to the label of the blue numbers that may change, or pass --tune.",
        _ => "Widen the ranges or the margin, or tune more numbers.",
    };
    let findings =
        [offenders("Too good to skip", |choice| choice.skip), offenders("Too poor to take", |choice| choice.take)];
    let findings: Vec<String> = findings.into_iter().flatten().chain([advice.to_owned()]).collect();
    vec![first, findings.join(" ")]
}

fn worst(choice: &ChoiceCosts) -> f64 {
    [choice.take, choice.skip].iter().flat_map(|cost| [cost.before, cost.after]).flatten().fold(0.0, f64::max)
}

/// In their order. Where there are too many, the furthest from balance.
fn shown<'a>(telling: Telling, study: &'a Rebalance, labels: &'a [String]) -> Vec<(&'a ChoiceCosts, &'a str)> {
    let mut positions: Vec<usize> = (0..labels.len()).collect();
    positions.sort_by(|&a, &b| worst(&study.choices[b]).total_cmp(&worst(&study.choices[a])));
    positions.truncate(telling.either(MOST_CHARTED, telling.most_rows()));
    positions.sort_unstable();
    positions.into_iter().map(|position| (&study.choices[position], labels[position].as_str())).collect()
}

fn costs(telling: Telling, study: &Rebalance, labels: &[String]) -> Table {
    let is_patched = !study.changes.is_empty();
    let headings: &[&str] = if is_patched {
        &["Take, before", "Take, after", "Skip, before", "Skip, after"]
    } else {
        &["To take", "To skip"]
    };
    let figures = headings.iter().map(|&heading| Column::figure(heading).on(Axis::Y));
    let columns = [Column::words("Choice").on(Axis::X), Column::words("Cell")].into_iter().chain(figures);
    let caption = "How much worse the best build is when it must take a choice, or must skip it. \
                   One that is dear to take is a trap, and one that is dear to skip is a must. Marked costs are over the margin.";
    let mut table = Table::new("What each choice costs", caption, columns.collect());
    let entry = |cost: Option<f64>| match cost {
        None => Entry::from("none found").toned(Tone::Caution),
        Some(share) if is_over(study, cost) => Entry::fine_share(share).toned(Tone::Caution),
        Some(share) => Entry::fine_share(share).toned(if share == 0.0 { Tone::Quiet } else { Tone::Plain }),
    };
    for (choice, label) in shown(telling, study, labels) {
        let (take, skip) = (choice.take, choice.skip);
        let costs = if is_patched {
            vec![take.before, take.after, skip.before, skip.after]
        } else {
            vec![take.after, skip.after]
        };
        let mut row = telling.row(&choice.name, costs.into_iter().map(entry));
        row[0] = label.into();
        table.rows.push(row);
    }
    table.note_cut(labels.len(), "choices, the furthest from balance first,");
    for (is_forced, what) in [(true, "force"), (false, "forbid")] {
        let settled = study.left_out.iter().filter(|one| one.is_forced == is_forced);
        let names = text::listed(settled.map(|one| telling.outcome.name(&one.name)), MOST_PICKS, ", ");
        table.footnotes.extend((!names.is_empty()).then(|| format!("Left out, as the rules {what} it: {names}.")));
    }
    table.picture = (telling.medium == Medium::Sheet && table.rows.len() <= MOST_CHARTED).then_some(Picture::Columns);
    table
}

fn builds(telling: Telling, study: &Rebalance, labels: &[String]) -> Table {
    let outcome = telling.outcome;
    let columns = vec![Column::words("Choice"), Column::figure(outcome.target_name()), Column::prose("Build")];
    let mut table = Table::new("A build for each choice", "The best build that takes it.", columns);
    let names = names(telling);
    for (choice, label) in shown(telling, study, labels) {
        let Some(build) = &choice.build else { continue };
        table.rows.push(vec![label.into(), telling.target(build.answer.target), picks(telling, &names, build).into()]);
    }
    table
}

/// `Rockets 3, Laser 1`, and the situation if there are several.
fn picks(telling: Telling, names: &[String], build: &Build) -> String {
    let decisions = names.iter().zip(&telling.outcome.decisions).zip(&build.answer.decisions);
    let picks = decisions.filter_map(|((name, decision), value)| match value {
        Value::Number(0.0) | Value::Bool(false) | Value::Blank => None,
        Value::Text(text) if text.eq_ignore_ascii_case("no") => None,
        Value::Bool(true) => Some(name.clone()),
        Value::Number(1.0) if decision.domain == "0 or 1" => Some(name.clone()),
        Value::Text(text) if text.eq_ignore_ascii_case("yes") => Some(name.clone()),
        Value::Text(text) => Some(format!("{name}: {text}")),
        _ => Some(format!("{name} {}", decision.name.spell(value))),
    });
    let picks = text::listed(picks, MOST_PICKS, ", ");
    let inputs =
        build.inputs.iter().map(|(input, value)| format!("{} is {}", telling.outcome.name(input), input.spell(value)));
    match inputs.collect::<Vec<_>>().join(" and ") {
        situation if situation.is_empty() => picks,
        situation => format!("{picks}, where {situation}"),
    }
}
