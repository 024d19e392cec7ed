//! The items that a label holds in brackets, separated by commas.

use super::domain::DomainWords;
use super::{goal, number, tried, without_thousands};
use crate::graph::Statistic;

/// The text before the first pair of brackets, the text inside it and the text after it.
fn first_group(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once(['(', '[', '（'])?;
    let (inside, after) = rest.split_once([')', ']', '）'])?;
    Some((before, inside, after))
}

pub(super) fn outside(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some((before, _, after)) = first_group(text) {
        kept.extend([before, " "]);
        text = after;
    }
    kept + text
}

/// The items of one group. A comma between digits is part of a number only if the items make more sense that way.
pub(super) fn split_items(group: &str) -> Vec<String> {
    let split = |text: &str| -> Vec<String> {
        let items = text.split([',', ';']).map(|item| item.split_whitespace().collect::<Vec<_>>().join(" "));
        items.filter(|item| !item.is_empty()).collect()
    };
    let mut joined: Vec<char> = without_thousands(group).chars().collect();
    for middle in 1..joined.len().saturating_sub(1) {
        if joined[middle] == ',' && joined[middle - 1].is_ascii_digit() && joined[middle + 1].is_ascii_digit() {
            joined[middle] = '.';
        }
    }
    let readings = [split(group), split(&String::from_iter(joined))];
    let unknown = |items: &Vec<String>| items.iter().filter(|item| !is_instruction(&item.to_lowercase())).count();
    let [plain, numeric] = readings;
    if unknown(&numeric) < unknown(&plain) && unknown(&numeric) < numeric.len() { numeric } else { plain }
}

/// Every item in brackets, in lower case.
pub(super) fn items(mut text: &str) -> Vec<String> {
    let mut found = Vec::new();
    while let Some((_, inside, after)) = first_group(text) {
        found.extend(split_items(&inside.to_lowercase()));
        text = after;
    }
    found
}

/// Whether an item speaks to the solver rather than to the reader.
fn is_instruction(item: &str) -> bool {
    DomainWords::default().add(item) || goal::is_goal_item(item) || item.starts_with("penalty")
}

/// A label as it is shown, without its instructions. `min` may be a unit, so it goes only from a target's label.
pub fn tidy(mut text: &str, of_target: bool) -> String {
    let mut shown = String::new();
    while let Some((before, inside, after)) = first_group(text) {
        let items = split_items(inside);
        let is_kept = |item: &str| !is_instruction(item) || (item == "min" && !of_target);
        let kept: Vec<&str> = items.iter().map(String::as_str).filter(|item| is_kept(&item.to_lowercase())).collect();
        if tried(inside, false).is_some() || kept.is_empty() {
            shown.push_str(before.trim_end());
        } else if kept.len() == items.len() {
            shown.push_str(&text[..text.len() - after.len()]);
        } else {
            shown.extend([before, "(", &kept.join(", "), ")"]);
        }
        text = after;
    }
    shown.push_str(text);
    shown.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches([':', ' ']).to_owned()
}

/// The price in `(penalty 10)`, or the item if that is no number from 0 up. A note may leave the brackets out.
pub fn penalty(text: &str) -> Option<Result<f64, String>> {
    let price = |item: &str| number(item.strip_prefix("penalty")?.trim_start_matches([' ', ':', '=']));
    let item = items(text).into_iter().find(|item| item.starts_with("penalty ") || item.starts_with("penalty:"));
    let item = item.or_else(|| Some(text.trim().to_lowercase()).filter(|whole| price(whole).is_some()))?;
    Some(price(&item).filter(|price| *price >= 0.0).ok_or(item))
}

/// `(median)`, `(p95)`, `(spread)` or `(mean)`.
pub fn statistic(text: &str) -> Option<Statistic> {
    items(text).iter().find_map(|item| match item.as_str() {
        "mean" => Some(Statistic::Mean),
        "median" => Some(Statistic::Percentile(5000)),
        "spread" => Some(Statistic::Spread),
        other => {
            let percent = number(other.strip_prefix('p')?).filter(|percent| (0.0..=100.0).contains(percent))?;
            Some(Statistic::Percentile((percent * 100.0).round() as u16))
        }
    })
}

/// The share of trials in `(99%)`.
pub fn share(text: &str) -> Option<f64> {
    let share = |item: &String| number(item).filter(|share| item.ends_with('%') && *share > 0.0 && *share <= 1.0);
    items(text).iter().find_map(share)
}
