//! Which choices are always taken, sometimes, or never.

use std::cmp::Reverse;

use super::{Medium, Telling, columns};
use crate::outcome::{Balance, Forcing};
use crate::report::block::{Block, Column, Entry, List, Table, Tone};
use crate::report::text;

const ALWAYS: (&str, Tone) = ("Always", Tone::Good);
const SOMETIMES: (&str, Tone) = ("Sometimes", Tone::Plain);
const NEVER: (&str, Tone) = ("Never", Tone::Bad);

fn frequency(choice: &Balance) -> (&'static str, Tone) {
    match choice.taken {
        0 => NEVER,
        taken if taken == choice.of => ALWAYS,
        _ => SOMETIMES,
    }
}

pub fn block(telling: Telling) -> Option<Block> {
    let mut choices: Vec<&Balance> = telling.outcome.studies.balance.iter().flatten().collect();
    // The costs of a game that is being balanced say the same, and more.
    choices.retain(|choice| choice.is_optional && telling.outcome.studies.rebalance.is_none());
    choices.sort_by_key(|choice| Reverse(choice.taken));
    let answers = choices.first().map(|choice| choice.of).filter(|&answers| answers > 0)?;
    if telling.medium == Medium::Terminal {
        return Some(Block::List(List {
            title: "Balance",
            tone: Tone::Plain,
            sentences: sentences(telling, &choices),
        }));
    }
    let caption = format!(
        "How often each choice is taken across {answers} answers. One that is always taken may be too strong, \
         and one that is never taken too weak."
    );
    let rest = [
        Column::words("Taken"),
        Column::figure("Answers"),
        Column::figure("Share"),
        Column::figure("Forcing one in costs"),
    ];
    let mut table = Table::new("Balance", caption, columns("Choice", rest));
    for choice in choices.iter().take(telling.most_rows()) {
        let (word, tone) = frequency(choice);
        let forcing = choice.forcing.map(|forcing| match forcing {
            Forcing::Costs(cost) => cost.into(),
            Forcing::Impossible => Entry::from("impossible").toned(Tone::Quiet),
        });
        let taken = choice.taken as f64;
        let entries =
            [Entry::from(word).toned(tone), taken.into(), Entry::share(taken / choice.of as f64), forcing.into()];
        table.rows.push(telling.row(&choice.choice, entries));
    }
    table.note_cut(choices.len(), "choices");
    table.drop_empty_columns();
    Some(Block::Table(table))
}

fn sentences(telling: Telling, choices: &[&Balance]) -> Vec<String> {
    let told = |choice: &&Balance| {
        let forcing = choice.forcing.map(|forcing| match forcing {
            Forcing::Costs(cost) => format!(" (forcing it in costs {})", text::number(cost)),
            Forcing::Impossible => " (cannot be forced in)".into(),
        });
        telling.outcome.name(&choice.choice) + &forcing.unwrap_or_default()
    };
    let sentence = |kind: (&str, Tone)| {
        let names = text::listed(choices.iter().filter(|choice| frequency(choice) == kind).map(told), 6, ", ");
        (!names.is_empty()).then(|| format!("{} taken: {names}.", kind.0))
    };
    [ALWAYS, SOMETIMES, NEVER].into_iter().filter_map(sentence).collect()
}
