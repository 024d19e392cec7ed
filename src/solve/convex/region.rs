//! A part of the space that is searched, and splitting one in two.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::graph::{Node, Range};
use crate::solve::{Problem, Variable};

/// A split leaves each side at least this share, so that both shrink.
const LEAST_SHARE: f64 = 0.2;
/// A range narrower than this share of its size is not split.
const NARROWEST: f64 = 1e-10;

#[derive(Clone)]
pub struct Region {
    pub variables: Vec<Variable>,
    /// On nodes of the reformulation.
    pub limits: BTreeMap<Node, Range>,
    /// On the reformulation's objective.
    pub bound: f64,
}

/// What can be narrowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lever {
    Variable(usize),
    Node(Node),
}

#[derive(Debug, Clone, Copy)]
pub struct Split {
    lever: Lever,
    parts: [Range; 2],
}

impl Split {
    /// As near to the value as leaves two fair parts, unless the range is as good as a point.
    pub fn near(lever: Lever, range: Range, value: f64) -> Option<Self> {
        let Range { low, high, whole, .. } = range;
        let width = high - low;
        let at = if width.is_finite() {
            value.max(low + LEAST_SHARE * width).min(high - LEAST_SHARE * width)
        } else {
            // Towards an open end, each split doubles the reach.
            let outwards = |end: f64| value.abs().max(end.abs()).max(f64::from(value == 0.0 && end == 0.0));
            match (low.is_finite(), high.is_finite()) {
                (true, _) => value.max(low + outwards(low)),
                (_, true) => value.min(high - outwards(high)),
                _ => value,
            }
        };
        let (below, above) = if whole { (at.floor(), at.floor() + 1.0) } else { (at, at) };
        let is_point = width.is_finite() && width <= NARROWEST * range.magnitude();
        if is_point || !(below < high && above > low) || (whole && below == above) {
            return None;
        }
        Some(Self { lever, parts: [Range::new(low, below, whole), Range::new(above, high, whole)] })
    }
}

impl Region {
    pub fn all(problem: &Problem) -> Self {
        Self { variables: problem.variables.clone(), limits: BTreeMap::new(), bound: f64::NEG_INFINITY }
    }

    pub fn parts(&self, split: Split) -> [Self; 2] {
        split.parts.map(|range| {
            let mut part = self.clone();
            match split.lever {
                Lever::Variable(index) => {
                    part.variables[index] = Variable { low: range.low, high: range.high, ..self.variables[index] };
                }
                Lever::Node(node) => {
                    part.limits.insert(node, range);
                }
            }
            part
        })
    }
}

/// The lowest bound is the greatest, so that a heap gives it first.
impl Ord for Region {
    fn cmp(&self, other: &Self) -> Ordering {
        other.bound.total_cmp(&self.bound)
    }
}

impl PartialOrd for Region {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Region {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Region {}
