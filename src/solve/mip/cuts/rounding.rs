//! Mixed-integer rounding of a knapsack. On a row of the tableau that is Gomory's cut, and with variable bounds it
//! gives flow covers.

use super::sum::{Item, Knapsack};

/// The divided capacity must be this far from whole, or the cut is shallow or unstable.
const LEAST_FRACTION: f64 = 0.01;
/// Beyond this, the divided capacity has too few digits after the point.
const LARGEST_QUOTIENT: f64 = 1e8;
const MOST_DIVISORS: usize = 8;
const MOST_COMPLEMENTS: usize = 8;
const INSIDE: f64 = 1e-6;

/// Each item's weight in the cut, and the cut's capacity.
fn rounding(knapsack: &Knapsack, divisor: f64) -> Option<(impl Fn(&Item) -> f64, f64)> {
    let capacity = knapsack.capacity / divisor;
    let fraction = capacity - capacity.floor();
    if !(LEAST_FRACTION..=1.0 - LEAST_FRACTION).contains(&fraction) || knapsack.size / divisor > LARGEST_QUOTIENT {
        return None;
    }
    let weight = move |item: &Item| {
        let weight = item.weight / divisor;
        if item.is_whole {
            // Measured from above, so that a tiny negative weight on a huge quantity keeps its digits.
            (weight.ceil() - (weight.ceil() - weight) / (1.0 - fraction)).max(weight.floor())
        } else {
            weight.min(0.0) / (1.0 - fraction)
        }
    };
    Some((weight, capacity.floor()))
}

fn depth(knapsack: &Knapsack, divisor: f64) -> f64 {
    let Some((weight, capacity)) = rounding(knapsack, divisor) else { return 0.0 };
    let (mut excess, mut length) = (-capacity, 0.0);
    for item in &knapsack.items {
        let weight = weight(item);
        excess += weight * item.value;
        length += (weight * item.unit).powi(2);
    }
    if length > 0.0 { excess / length.sqrt() } else { 0.0 }
}

fn rounded(knapsack: &Knapsack, divisor: f64) -> Option<Knapsack> {
    let (weight, capacity) = rounding(knapsack, divisor)?;
    let items = knapsack.items.iter().map(|item| Item { weight: weight(item), ..*item }).collect();
    Some(Knapsack { items, capacity, size: capacity.abs() })
}

/// For a row of the tableau, whose basic column has the weight 1.
pub fn gomory(knapsack: &Knapsack) -> Option<Knapsack> {
    let divisors = [1.0, 0.5, 1.0 / 3.0, 0.25];
    let deepest = divisors.map(|divisor| (depth(knapsack, divisor), divisor));
    rounded(knapsack, deepest.into_iter().reduce(|a, b| if b.0 > 1.001 * a.0 { b } else { a })?.1)
}

/// The deepest cut over divisors and complements (Marchand and Wolsey).
pub fn deepest(mut knapsack: Knapsack, operations: &mut usize) -> Option<Knapsack> {
    let is_inside = |item: &Item| item.is_whole && item.value > INSIDE && item.value < item.most - INSIDE;
    let inside: Vec<usize> = (0..knapsack.items.len()).filter(|&index| is_inside(&knapsack.items[index])).collect();
    let mut divisors: Vec<f64> = inside.iter().map(|&index| knapsack.items[index].weight.abs()).collect();
    divisors.sort_by(|a, b| b.total_cmp(a));
    divisors.dedup();
    divisors.truncate(MOST_DIVISORS);
    let mut measure = |knapsack: &Knapsack, divisor: f64| {
        *operations += 20 + 5 * knapsack.items.len();
        (depth(knapsack, divisor), divisor)
    };
    let deeper = |a: (f64, f64), b: (f64, f64)| if b.0 > a.0 { b } else { a };
    let first = divisors.iter().map(|&divisor| measure(&knapsack, divisor)).reduce(deeper)?;
    let mut best = [2.0, 4.0, 8.0].into_iter().map(|part| measure(&knapsack, first.1 / part)).fold(first, deeper);
    for &index in inside.iter().take(MOST_COMPLEMENTS) {
        let (item, capacity, size) = (knapsack.items[index], knapsack.capacity, knapsack.size);
        let Some(complemented) = item.complemented() else { continue };
        knapsack.complement(index, complemented);
        let tried = measure(&knapsack, best.1);
        if tried.0 > best.0 {
            best = tried;
        } else {
            (knapsack.items[index], knapsack.capacity, knapsack.size) = (item, capacity, size);
        }
    }
    if best.0 > 0.0 { rounded(&knapsack, best.1) } else { None }
}
