//! Which free decisions are alike, so that moves may trade between them and shape them as a curve.
//!
//! Those with one domain are. So are those along a row or a column of the sheet, even if each has bounds of its own.

use rustc_hash::FxHashMap;

use crate::solve::{Place, Variable};

const SHORTEST_LINE: usize = 3;
/// A line goes on across this many cells that hold something else.
const WIDEST_GAP: u32 = 2;
/// It ends where the next decision's range is this many times as wide, or as narrow.
const WIDEST_RATIO: f64 = 4.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Likeness {
    /// The bits of the bounds, and whether values are whole and ordered.
    Domain(u64, u64, bool, bool),
    /// A line without a prevailing domain, by its first two members.
    Line(usize, usize),
}

fn domain(variable: &Variable) -> Likeness {
    Likeness::Domain(variable.low.to_bits(), variable.high.to_bits(), variable.whole, variable.ordered)
}

/// The members of each family, in the sheet's order.
pub fn families(variables: &[Variable], free: &[usize]) -> Vec<Vec<usize>> {
    let mut likenesses: Vec<Likeness> = variables.iter().map(domain).collect();
    // Each decision goes by the more uniform of its two lines, or else by the longer.
    let mut merits = vec![(0.0, 0); variables.len()];
    let down = lines(variables, free, |place| (place.column, place.row));
    let across = lines(variables, free, |place| (place.row, place.column));
    for line in down.iter().chain(&across) {
        let (likeness, share) = prevailing(variables, line).unwrap_or((Likeness::Line(line[0], line[1]), 0.0));
        for &member in line {
            if (share, line.len()) > merits[member] {
                merits[member] = (share, line.len());
                likenesses[member] = likeness;
            }
        }
    }
    let (mut families, mut positions) = (Vec::new(), FxHashMap::default());
    for &member in free {
        let position = *positions.entry(likenesses[member]).or_insert_with(|| {
            families.push(Vec::new());
            families.len() - 1
        });
        families[position].push(member);
    }
    families
}

/// The runs of like decisions, given a place's line and its position along that.
fn lines(variables: &[Variable], free: &[usize], locate: fn(Place) -> (u32, u32)) -> Vec<Vec<usize>> {
    let mut order = free.to_vec();
    order.sort_by_key(|&member| locate(variables[member].place));
    let follows = |&a: &usize, &b: &usize| {
        let (a, b) = (&variables[a], &variables[b]);
        let ((line, from), (same_line, to)) = (locate(a.place), locate(b.place));
        let ratio = (a.high - a.low) / (b.high - b.low);
        line == same_line
            && (1..=WIDEST_GAP + 1).contains(&(to - from))
            && (a.whole, a.ordered) == (b.whole, b.ordered)
            && ratio.max(1.0 / ratio) <= WIDEST_RATIO
    };
    order.chunk_by(follows).filter(|line| line.len() >= SHORTEST_LINE).map(<[usize]>::to_vec).collect()
}

/// The domain of more than half of a line, and their share of it.
fn prevailing(variables: &[Variable], line: &[usize]) -> Option<(Likeness, f64)> {
    let mut counts: FxHashMap<Likeness, usize> = FxHashMap::default();
    line.iter().for_each(|&member| *counts.entry(domain(&variables[member])).or_default() += 1);
    let (likeness, count) = counts.into_iter().find(|&(_, count)| 2 * count > line.len())?;
    Some((likeness, count as f64 / line.len() as f64))
}
