//! A sweep: a row for each point and, for two inputs, a grid of targets.

use super::answers::{Baseline, with_decisions};
use super::{Medium, PAGE_FIGURES, Telling};
use crate::options::Goal;
use crate::outcome::{Sweep, SweepPoint};
use crate::report::block::{Axis, Column, Entry, Kind, Picture, Table, Tone};
use crate::workbook::Value;

/// The columns of a grid that fit on a page, which is then printed a little smaller.
const GRID_FIGURES: usize = 13;

pub fn tables(telling: Telling) -> Vec<Table> {
    let Some(sweep) = &telling.outcome.studies.sweep else { return Vec::new() };
    let mut tables = grid(telling, sweep);
    if tables.is_empty() || telling.medium == Medium::Sheet {
        tables.extend(points(telling, sweep));
    }
    let planned: usize = sweep.axes.iter().map(|(_, values)| values.len()).product();
    if let Some(table) = tables.first_mut().filter(|_| sweep.points.len() < planned) {
        table.footnotes.push(format!("The run was stopped after {} of {planned} points.", sweep.points.len()));
    }
    let unfinished = sweep.points.iter().filter(|point| !point.finished).count();
    if let Some(table) = tables.first_mut().filter(|_| unfinished > 0) {
        table.footnotes.push(format!("The clock cut {unfinished} of {planned} points short."));
    }
    tables
}

fn target(point: &SweepPoint) -> Option<f64> {
    point.answer.as_ref()?.target
}

fn points(telling: Telling, sweep: &Sweep) -> Vec<Table> {
    let outcome = telling.outcome;
    let is_grid = sweep.axes.len() > 1;
    let inputs = sweep.axes.iter().map(|(input, _)| Column::words(outcome.name(input)).on(Axis::X));
    let columns = inputs.chain([Column::figure(outcome.target_name()).on(Axis::Y), Column::words("Status")]).collect();
    let mut table = match &sweep.axes[..] {
        [(input, _)] => {
            let caption = format!("The model was solved again for each value of {}.", outcome.place(input));
            Table::new(format!("What if {} changes", outcome.name(input)), caption, columns)
        }
        _ => Table::new("Every point of the grid", "The model was solved again for each pair of values.", columns),
    };
    let shown = || sweep.points.iter().take(telling.either(25, if is_grid { 1000 } else { 10_000 }));
    for point in shown() {
        let tone = if point.status.is_answer() { Tone::Quiet } else { Tone::Bad };
        let status = format!("{}{}", point.status, if point.finished { "" } else { ", cut short" });
        let results = [telling.target(target(point)), Entry::from(status).toned(tone)];
        let inputs =
            point.inputs.iter().zip(&sweep.axes).map(|(value, (input, _))| Entry::from(value).formatted_as(input));
        table.rows.push(inputs.chain(results).collect());
    }
    table.note_cut(sweep.points.len(), "points");
    if let [(_, values)] = &sweep.axes[..]
        && shown().filter_map(target).count() > 1
    {
        table.picture = Some(if is_uneven(values) { Picture::Curve } else { Picture::Line });
    }
    let answers: Vec<_> = shown().map(|point| point.answer.as_ref()).collect();
    with_decisions(telling, table, &answers, Baseline::Previous)
}

/// Whether they are numbers in order that equal spacing would misrepresent.
fn is_uneven(values: &[Value]) -> bool {
    let step = |pair: &[Value]| if let [Value::Number(a), Value::Number(b)] = pair { Some(b - a) } else { None };
    values.windows(2).map(step).collect::<Option<Vec<f64>>>().is_some_and(|steps| {
        steps.windows(2).all(|pair| pair[0] * pair[1] > 0.0)
            && steps.windows(2).any(|pair| (pair[0] - pair[1]).abs() > 1e-6 * pair[0].abs())
    })
}

fn grid(telling: Telling, sweep: &Sweep) -> Vec<Table> {
    let outcome = telling.outcome;
    let [mut down, mut across] = match &sweep.axes[..] {
        [first, second] => [(first, second.1.len()), (second, 1)],
        _ => return Vec::new(),
    };
    let width = telling.either(11, 2 * GRID_FIGURES);
    if across.0.1.len() > width.max(down.0.1.len()) {
        std::mem::swap(&mut down, &mut across);
    }
    let (((down_cell, down_values), down_stride), ((across_cell, across_values), across_stride)) = (down, across);
    let (down, across) = (outcome.name(down_cell), outcome.name(across_cell));
    let corner = Column::words(format!("{down} ↓  {across} →"));
    let shown_across = &across_values[..across_values.len().min(telling.either(width, usize::MAX))];
    let columns = [corner]
        .into_iter()
        .chain(shown_across.iter().map(|value| Column::figure(Entry::from(value).formatted_as(across_cell))));
    let caption = match outcome.target {
        Some(_) => format!("{} for each pair of values.", outcome.target_name()),
        None => "Whether the constraints can be met, for each pair of values.".into(),
    };
    let mut table = Table::new(format!("What if {down} and {across} change"), caption, columns.collect());
    for (row, value) in down_values.iter().enumerate().take(telling.either(25, usize::MAX)) {
        let entry = |column| {
            Entry::from(sweep.points.get(row * down_stride + column * across_stride).map(|point| match target(point) {
                Some(target) => telling.target(Some(target)),
                None if point.status.is_answer() => Entry::from("yes").toned(Tone::Good),
                None => Entry::from("none").toned(Tone::Bad),
            }))
        };
        table.rows.push(
            [Entry::from(value).formatted_as(down_cell)]
                .into_iter()
                .chain((0..shown_across.len()).map(entry))
                .collect(),
        );
    }
    table.note_cut(down_values.len(), "rows");
    if shown_across.len() < across_values.len() {
        table.footnotes.push(format!("Only {width} of {} columns are shown; the report has all.", across_values.len()));
    }
    let targets = || sweep.points.iter().filter_map(target);
    if let Some((low, high)) =
        targets().reduce(f64::min).zip(targets().reduce(f64::max)).filter(|(low, high)| low < high)
    {
        let (worst, best) = if outcome.goal == Some(Goal::Min) { (high, low) } else { (low, high) };
        table.picture = Some(Picture::Heat { worst, best });
        table.caption += " Greener is better.";
    }
    if sweep.points.iter().any(|point| !point.status.is_answer()) {
        table.caption += " \"None\" marks a pair without an answer.";
    }
    let headings = table.columns.iter().skip(1).map(|column| &column.heading);
    let mut figures = headings.chain(table.rows.iter().flat_map(|row| &row[1..]));
    if across_values.len() <= PAGE_FIGURES || figures.any(|figure| figure.text().len() > 4) {
        return table.in_bands(GRID_FIGURES);
    }
    table.columns.iter_mut().skip(1).for_each(|column| column.kind = Kind::Narrow);
    table.in_bands(2 * GRID_FIGURES)
}
