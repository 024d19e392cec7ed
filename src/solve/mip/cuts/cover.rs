//! Cover cuts: of binaries that do not all fit, one must stay out. Lifted as by Letchford and Souli.

use super::sum::{Item, Knapsack};

/// Weights count as different only beyond this share of the capacity.
const MARGIN: f64 = 1e-9;

pub fn lifted_cover(knapsack: &Knapsack) -> Option<Knapsack> {
    let mut binaries = knapsack.clone();
    for index in 0..binaries.items.len() {
        if binaries.items[index].weight < 0.0 {
            binaries.complement(index, binaries.items[index].complemented()?);
        }
    }
    // All weights are now positive, so any item may be left out.
    let Knapsack { mut items, capacity, size } = binaries;
    items.retain(|item| item.is_whole && item.most == 1.0);
    items.sort_by(|a, b| {
        ((1.0 - a.value) / a.weight).total_cmp(&((1.0 - b.value) / b.weight)).then(b.weight.total_cmp(&a.weight))
    });
    let margin = MARGIN * size.max(capacity);
    let mut total = 0.0;
    let count = 1 + items.iter().position(|item| {
        total += item.weight;
        total > capacity + margin
    })?;
    // Make the cover minimal, dropping first what the point takes least of.
    items[..count].sort_by(|a, b| a.value.total_cmp(&b.value));
    let mut is_in_cover = vec![false; items.len()];
    for (item, is_in) in items.iter().zip(&mut is_in_cover).take(count) {
        *is_in = total - item.weight <= capacity + margin;
        if !*is_in {
            total -= item.weight;
        }
    }
    let mut weights: Vec<f64> =
        items.iter().zip(&is_in_cover).filter(|(_, is_in)| **is_in).map(|(item, _)| item.weight).collect();
    weights.sort_by(|a, b| b.total_cmp(a));
    if weights.len() < 2 || capacity <= 0.0 {
        return None;
    }
    // The level to which the cover's heaviest items must be cut for it to fit exactly.
    let mut rest = total;
    let level = weights.iter().enumerate().find_map(|(index, weight)| {
        rest -= weight;
        let level = (capacity - rest) / (index + 1) as f64;
        (level >= weights.get(index + 1).copied().unwrap_or(0.0)).then_some(level)
    })?;
    let mut sum = 0.0;
    let steps: Vec<f64> = weights
        .iter()
        .map(|weight| {
            sum += weight.min(level);
            sum
        })
        .collect();
    let lift = |(item, &is_in): (&Item, &bool)| {
        let displaced = steps.partition_point(|&step| step + margin < item.weight);
        Item { weight: displaced.max(usize::from(is_in)) as f64, ..*item }
    };
    let items: Vec<Item> = items.iter().zip(&is_in_cover).map(lift).collect();
    let capacity = weights.len() as f64 - 1.0;
    let taken: f64 = items.iter().map(|item| item.weight * item.value).sum();
    (taken > capacity).then_some(Knapsack { items, capacity, size: capacity })
}
