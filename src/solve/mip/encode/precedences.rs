//! Comparisons among whole numbers cannot run in a circle. Each by itself has only a big-M row, so this is what bounds
//! a sheet that scores who comes before whom.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Encoder, compares_exactly, opposite, total};
use crate::graph::{Binary, Node, Op};
use crate::solve::mip::program::{Form, Row, Sense, Separator};
use crate::solve::{Work, work};

const MOST_TRIANGLES: usize = 400_000;
const BROKEN: f64 = 1e-3;

/// That one number is at most another, or below it.
struct Precedence {
    ends: [Node; 2],
    is_strict: bool,
    holds: Form,
}

/// Circles of three, of which not all can hold.
struct Triangles {
    precedences: Vec<Precedence>,
    circles: Vec<[usize; 3]>,
}

impl Separator for Triangles {
    fn separate(&self, values: &[f64]) -> Vec<Row> {
        let truths: Vec<f64> = self.precedences.iter().map(|precedence| precedence.holds.value(values)).collect();
        let excess = |circle: &[usize; 3]| circle.iter().map(|&at| truths[at]).sum::<f64>() - 2.0;
        // Rows that share nothing move the point furthest for their number.
        let mut is_used = vec![false; truths.len()];
        let mut rows = Vec::new();
        for circle in self.circles.iter().filter(|circle| excess(circle) > BROKEN) {
            if circle.iter().all(|&at| !is_used[at]) {
                circle.iter().for_each(|&at| is_used[at] = true);
                let form = total(circle.map(|at| &self.precedences[at].holds)) + -2.0;
                rows.push(Row { form, sense: Sense::AtMost });
            }
        }
        rows
    }

    fn work(&self) -> Work {
        work::simplex(10 * self.precedences.len() + 4 * self.circles.len())
    }
}

impl Encoder<'_> {
    pub(super) fn forbid_circles(&mut self, cone: &[Node]) {
        let mut precedences: Vec<Precedence> = Vec::new();
        let mut by_start: BTreeMap<Node, BTreeMap<Node, Vec<usize>>> = BTreeMap::new();
        for new in cone.iter().filter_map(|&node| self.precedences(node)).flatten().collect::<Vec<_>>() {
            let [from, to] = new.ends;
            for &back in by_start.get(&to).and_then(|ends| ends.get(&from)).into_iter().flatten() {
                let both = &new.holds + &precedences[back].holds;
                if (new.is_strict || precedences[back].is_strict) && !both.terms.is_empty() {
                    self.program.add_row(both + -1.0, Sense::AtMost);
                }
            }
            let alike = by_start.entry(from).or_default().entry(to).or_default();
            if alike.iter().all(|&known| precedences[known].is_strict != new.is_strict) {
                alike.push(precedences.len());
                precedences.push(new);
            }
        }
        let onward = |at: usize| by_start.get(&precedences[at].ends[1]).into_iter();
        let through = |first: usize| {
            let start = precedences[first].ends[0];
            onward(first).flat_map(BTreeMap::values).flatten().flat_map(move |&second| {
                onward(second)
                    .filter_map(move |ends| ends.get(&start))
                    .flatten()
                    .map(move |&third| [first, second, third])
            })
        };
        // Each is listed once, from the first of its strict precedences.
        let is_listed =
            |circle: &[usize; 3]| circle.iter().filter(|&&at| precedences[at].is_strict).min() == Some(&circle[0]);
        let circles: Vec<_> = (0..precedences.len()).flat_map(through).filter(is_listed).take(MOST_TRIANGLES).collect();
        if !circles.is_empty() {
            self.program.separators.push(Arc::new(Triangles { precedences, circles }));
        }
    }

    /// What a comparison says where it holds, and where it does not.
    fn precedences(&self, node: Node) -> Option<[Precedence; 2]> {
        let Op::Binary(kind @ (Binary::Below | Binary::AtMost), a, b) = self.graph.op(node) else { return None };
        let varies_exactly = |side: Node| {
            let range = self.graph.range(side);
            compares_exactly(range) && range.low < range.high
        };
        let holds = self.forms.get(&node).filter(|_| a != b && varies_exactly(a) && varies_exactly(b))?;
        let differ = self.keys.groups.get(&a).is_some_and(|group| self.keys.groups.get(&b) == Some(group));
        Some([
            Precedence { ends: [a, b], is_strict: differ || kind == Binary::Below, holds: holds.clone() },
            Precedence { ends: [b, a], is_strict: differ || kind == Binary::AtMost, holds: opposite(holds) },
        ])
    }
}
