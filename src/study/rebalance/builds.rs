//! Listing every build that some patch may allow, where they are few enough.

use std::ops::ControlFlow;

use crate::graph::{Node, Op, Range};
use crate::solve::{Control, Problem, Relation, TOLERANCE, Work};

/// The numbers that a list may hold, which is 64 MB.
const MOST_NUMBERS: usize = 8_000_000;
const MOST_DECISIONS: usize = 200;
const WORK_PER_RANGE: Work = 12.0;
/// Steps between looks at the clock.
const CLOCK_INTERVAL: u64 = 1024;

/// A depth-first walk over the player's variables, which leaves out what the constraints' ranges rule out.
struct Walk<'a> {
    problem: &'a Problem,
    control: &'a Control<'a>,
    ranges: Vec<Range>,
    /// For each of the player's variables, the nodes of the constraints that depend on it.
    affected: Vec<Vec<Node>>,
    build: Vec<f64>,
    /// One after another.
    builds: Vec<f64>,
    work_left: Work,
    steps: u64,
}

/// The values of the first `players` variables, one build after another. Some may break a constraint, but none that
/// meets them all is missing. `None` if that takes more than this work.
pub fn every(problem: &Problem, players: usize, work: Work, control: &Control) -> Option<Vec<f64>> {
    let variables = &problem.variables[..players];
    if players > MOST_DECISIONS || variables.iter().any(|variable| !variable.whole || variable.low.is_infinite()) {
        return None;
    }
    let graph = &problem.graph;
    let cone = graph.cone(problem.constraints.iter().flat_map(|constraint| [constraint.left, constraint.right]));
    let affected = |variable: usize| {
        let depends = graph.dependents(|op| op == Op::Input(variable as u32));
        cone.iter().copied().filter(|node| depends[node.index()]).collect()
    };
    let mut ranges = vec![Range::EMPTY; graph.size()];
    cone.iter().for_each(|&node| ranges[node.index()] = graph.range(node));
    let affected = (0..players).map(affected).collect();
    let (build, builds) = Default::default();
    let mut walk = Walk { problem, control, ranges, affected, build, builds, work_left: work, steps: 0 };
    walk.descend().is_continue().then_some(walk.builds)
}

impl Walk<'_> {
    fn descend(&mut self) -> ControlFlow<()> {
        let variable = self.build.len();
        if variable == self.affected.len() {
            self.builds.extend(&self.build);
            return if self.builds.len() > MOST_NUMBERS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        }
        let whole_range = self.problem.variables[variable].range();
        let mut value = whole_range.low;
        while value <= whole_range.high {
            self.steps += 1;
            self.work_left -= WORK_PER_RANGE;
            if self.work_left < 0.0 || (self.steps.is_multiple_of(CLOCK_INTERVAL) && self.control.must_stop()) {
                return ControlFlow::Break(());
            }
            if !self.repeats(value) && self.admits(variable, Range::of(value)) {
                self.build.push(value);
                self.descend()?;
                self.build.pop();
            } else if value == whole_range.high
                || !self.admits(variable, Range::new(value + 1.0, whole_range.high, true))
            {
                break;
            }
            value += 1.0;
        }
        self.narrow(variable, whole_range);
        ControlFlow::Continue(())
    }

    /// Whether the next variable must differ from an earlier one that has this value.
    fn repeats(&self, value: f64) -> bool {
        let mut groups = self.problem.distinct.iter().filter(|group| group.contains(&self.build.len()));
        groups.any(|group| group.iter().any(|&member| self.build.get(member) == Some(&value)))
    }

    fn narrow(&mut self, variable: usize, range: Range) {
        let graph = &self.problem.graph;
        for &node in &self.affected[variable] {
            self.ranges[node.index()] = match graph.op(node) {
                Op::Input(_) => range,
                op => graph.range_of(op, |operand| self.ranges[operand.index()]),
            };
        }
        self.work_left -= WORK_PER_RANGE * self.affected[variable].len() as f64;
    }

    /// Narrows a variable, and says whether every constraint may still hold.
    fn admits(&mut self, variable: usize, range: Range) -> bool {
        self.narrow(variable, range);
        self.work_left -= WORK_PER_RANGE * self.problem.constraints.len() as f64;
        let is_above =
            |less: Range, more: Range| less.low - more.high > TOLERANCE * less.low.abs().max(more.high.abs()).max(1.0);
        self.problem.constraints.iter().all(|constraint| {
            let (left, right) = (self.ranges[constraint.left.index()], self.ranges[constraint.right.index()]);
            let is_broken = is_above(left, right) || (constraint.relation == Relation::Equal && is_above(right, left));
            !left.is_empty() && !right.is_empty() && !is_broken
        })
    }
}
