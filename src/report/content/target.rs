//! The target: before and after, its bound, and its samples if it is random.

use super::{Telling, columns};
use crate::report::block::{Axis, Column, Entry, Picture, Table, Tone};
use crate::report::words;

pub fn figures(telling: Telling) -> Option<Table> {
    let outcome = telling.outcome;
    let target = outcome.target.as_ref().filter(|_| !outcome.tuning.is_tuned)?;
    let figures = ["Before", "After", "Change", "Bound", "Gap"].map(Column::figure);
    let caption = match outcome.shown_gap() {
        Some(gap) if gap > 0.0 => "No answer can beat the bound. The gap is the most that this one can be short of it.",
        _ => "",
    };
    let mut table =
        Table::new("Target", caption, columns("Target", [Column::words("Goal")].into_iter().chain(figures)));
    let entries = [
        outcome.goal.map(words::goal).into(),
        target.before.into(),
        Entry::from(target.value).toned(Tone::Strong),
        target.value.zip(target.before).map(|(after, before)| Entry::change(after - before)).into(),
        outcome.bound.filter(|bound| bound.is_finite() && outcome.gap() == outcome.shown_gap()).into(),
        outcome.bound.and(outcome.shown_gap()).map(Entry::share).into(),
    ];
    table.rows.push(telling.row_in_format(&target.name, entries));
    Some(table)
}

pub fn histogram(telling: Telling) -> Option<Table> {
    let outcome = telling.outcome;
    let samples = outcome.target.as_ref()?.samples.as_ref()?;
    let columns = vec![
        Column::words(outcome.target_name()).on(Axis::X),
        Column::figure("From"),
        Column::figure("To"),
        Column::figure("Trials").on(Axis::Y),
        Column::figure("Share"),
    ];
    let mut table = Table::new("How the target varies by chance", outcome.sampling().unwrap_or_default(), columns);
    for &(from, to, count) in &samples.histogram {
        let share = Entry::share(f64::from(count) / f64::from(samples.trials));
        table.rows.push(vec![middle(from, to).into(), from.into(), to.into(), f64::from(count).into(), share]);
    }
    table.picture = Some(Picture::Histogram);
    Some(table)
}

/// With no more digits than it takes to tell one bin from the next.
fn middle(from: f64, to: f64) -> f64 {
    let scale = 10f64.powf(1.0 - (to - from).log10().floor());
    if scale.is_normal() { (from.midpoint(to) * scale).round() / scale } else { from }
}
