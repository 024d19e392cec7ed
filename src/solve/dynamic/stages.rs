//! What each stage computes, checks and hands on.

use std::collections::BTreeMap;

use super::order::Staged;
use super::precedence::{Precedence, precedences};
use crate::graph::{Binary, Node, Op, Range, Unary};
use crate::solve::analysis::{Polarity, polarities};
use crate::solve::presolve::Propagator;
use crate::solve::rewrite::without_constraints;
use crate::solve::{Constraint, Problem, Variable, Work, work};

const MOST_VALUES: f64 = 1024.0;
/// The values that a stage hands on, on average.
const MOST_MEMORY: usize = 64;
const MOST_PROBING: Work = 150e6;

/// The values that members of groups have taken, a bit for each.
pub type Taken = u128;

/// A value that later stages read.
#[derive(Clone, Copy)]
pub struct Slot {
    pub node: Node,
    /// 1 if less is never worse, -1 if more is never worse, and otherwise 0.
    pub sense: f64,
    /// What it is at any feasible point.
    pub range: Range,
}

/// A value that some later member must take, unless it is taken, and what that leaves for a slot.
pub struct Window {
    pub value: Taken,
    pub slot: usize,
    pub range: Range,
}

#[derive(Clone, Copy)]
pub struct Choice {
    pub value: f64,
    /// Set if it must differ from others.
    pub bit: Taken,
    /// The values that must be taken before it.
    pub needs: Taken,
}

#[derive(Default)]
pub struct Stage {
    pub variable: usize,
    pub options: Vec<Choice>,
    /// In order, each with the constraints that can be checked once it is known.
    pub nodes: Vec<(Node, Vec<Constraint>)>,
    pub costs: Vec<(Node, f64)>,
    /// The least that later stages add.
    pub least_to_come: f64,
    pub slots: Vec<Slot>,
    pub windows: Vec<Window>,
}

pub struct Stages {
    pub problem: Problem,
    pub stages: Vec<Stage>,
    pub constant: f64,
}

/// By node index. Where a formula can become an error, no direction is safe for what it reads.
fn senses(problem: &Problem) -> Vec<f64> {
    let (graph, cone) = (&problem.graph, problem.graph.cone(problem.roots()));
    let can_fail = |&node: &Node| {
        graph.range(node).errors != 0
            && matches!(
                graph.op(node),
                Op::Unary(Unary::Sqrt | Unary::Exp | Unary::Ln | Unary::Log10, _)
                    | Op::Binary(Binary::Divide | Binary::Power, ..)
            )
    };
    let sense = |polarity: Polarity| f64::from(polarity.down) - f64::from(polarity.up);
    let mut senses: Vec<f64> = polarities(problem, &cone).into_iter().map(sense).collect();
    // So it is for a condition that chooses between a number and an error.
    let guards = cone.iter().filter_map(|&node| match graph.op(node) {
        Op::Select(condition, ..) if graph.range(node).errors != 0 => Some(condition),
        _ => None,
    });
    graph
        .cone(cone.iter().copied().filter(can_fail).chain(guards))
        .into_iter()
        .for_each(|node| senses[node.index()] = 0.0);
    senses
}

impl Stages {
    /// `None` if a variable has too many values, or too much must be remembered. Adds what it took to `spent`.
    pub fn new(original: &Problem, spent: &mut Work) -> Option<Self> {
        *spent += 8.0 * work::rewriting(original.graph.size());
        let mut precedences = precedences(original, spent);
        let mut staged =
            Staged::narrowest(&without_constraints(original, precedences.iter().map(|one| one.constraint)))?;
        let goes_up =
            |one: &Precedence| staged.order.iter().filter(|at| original.distinct[one.group].contains(at)).is_sorted();
        if !precedences.iter().all(goes_up) {
            (staged, precedences) = (Staged::narrowest(original)?, Vec::new());
        }
        if staged.memory() > MOST_MEMORY * staged.order.len() {
            return None;
        }
        let Staged { problem, order, costs, constant, cone, known_at, read_until } = staged;
        let mut stages: Vec<Stage> = order.iter().map(|&variable| Stage { variable, ..Stage::default() }).collect();
        let mut checks: BTreeMap<Node, Vec<Constraint>> = BTreeMap::new();
        for &constraint in &problem.constraints {
            let last =
                [constraint.left, constraint.right].into_iter().max_by_key(|&side| (known_at[side.index()], side))?;
            checks.entry(last).or_default().push(constraint);
        }
        let mut propagator = Propagator::new(&problem);
        propagator.narrow(&mut problem.variables.clone(), f64::INFINITY, 1).ok()?;
        let senses = senses(&problem);
        for &node in &cone {
            let (first, last) = (known_at[node.index()], read_until[node.index()]);
            stages[first].nodes.push((node, checks.remove(&node).unwrap_or_default()));
            let slot = Slot { node, sense: senses[node.index()], range: propagator.range(node) };
            stages[first..last].iter_mut().for_each(|stage| stage.slots.push(slot));
        }
        for (term, weight) in costs {
            let (at, range) = (known_at[term.index()], problem.graph.range(term));
            stages[at].costs.push((term, weight));
            if let Some(before) = at.checked_sub(1) {
                stages[before].least_to_come += weight * if weight > 0.0 { range.low } else { range.high };
            }
        }
        for at in (1..stages.len()).rev() {
            stages[at - 1].least_to_come += stages[at].least_to_come;
        }
        let permutations = list_options(&problem, &precedences, &mut stages)?;
        permutations.iter().for_each(|members| add_windows(&problem, &mut stages, members, spent));
        Some(Self { problem, stages, constant })
    }
}

pub fn has_few_values(variable: &Variable) -> bool {
    variable.low == variable.high || variable.range().count() <= MOST_VALUES
}

/// Returns the stages of each group that must take all of its values. `None` if the groups have too many values.
fn list_options(problem: &Problem, precedences: &[Precedence], stages: &mut [Stage]) -> Option<Vec<Vec<usize>>> {
    for stage in stages.iter_mut() {
        let range = problem.variables[stage.variable].range();
        stage.options = (0..range.count() as usize)
            .map(|step| Choice { value: range.low + step as f64, bit: 0, needs: 0 })
            .collect();
    }
    let (mut permutations, mut bits_used) = (Vec::new(), 0);
    for (position, group) in problem.distinct.iter().enumerate() {
        let fixed = group.iter().map(|&member| problem.variables[member]).filter(|member| member.low == member.high);
        let reserved: Vec<f64> = fixed.map(|member| member.low).collect();
        let members: Vec<usize> = (0..stages.len()).filter(|&at| group.contains(&stages[at].variable)).collect();
        let mut bits: BTreeMap<i64, Taken> = BTreeMap::new();
        for &member in &members {
            stages[member].options.retain(|option| !reserved.contains(&option.value));
            for Choice { value, bit, .. } in &mut stages[member].options {
                let next = Taken::from(true).checked_shl(bits_used + bits.len() as u32);
                *bit = *bits.get(&(*value as i64)).or(next.as_ref())?;
                bits.insert(*value as i64, *bit);
            }
        }
        for &Precedence { values: [before, after], .. } in precedences.iter().filter(|one| one.group == position) {
            let needed = *bits.get(&(before as i64))?;
            for &member in &members {
                let options = stages[member].options.iter_mut();
                options.filter(|option| option.value == after).for_each(|option| option.needs |= needed);
            }
        }
        bits_used += bits.len() as u32;
        if bits.len() == members.len() {
            permutations.push(members);
        }
    }
    Some(permutations)
}

/// Probes each value at each member. A state is dead once some value that is left fits at no later member, as when
/// the clock has passed the closing time of a stop that is still to be visited.
fn add_windows(problem: &Problem, stages: &mut [Stage], members: &[usize], spent: &mut Work) {
    let mut propagator = Propagator::new(problem);
    let probing = members.len().pow(2) as f64 * work::propagation(propagator.size());
    if probing > MOST_PROBING || problem.constraints.is_empty() {
        return;
    }
    *spent += probing;
    // By value, and then by stage and slot.
    let mut hulls: BTreeMap<Taken, Vec<Vec<Range>>> = BTreeMap::new();
    for &member in members {
        for &Choice { value, bit, .. } in &stages[member].options {
            let empty = || stages.iter().map(|stage| vec![Range::EMPTY; stage.slots.len()]).collect();
            let hull = hulls.entry(bit).or_insert_with(empty);
            let mut variables = problem.variables.clone();
            (variables[stages[member].variable].low, variables[stages[member].variable].high) = (value, value);
            if propagator.narrow(&mut variables, f64::INFINITY, 1).is_ok() {
                for (ranges, stage) in hull.iter_mut().zip(&stages[..member]) {
                    for (range, slot) in ranges.iter_mut().zip(&stage.slots) {
                        *range = range.union(propagator.range(slot.node));
                    }
                }
            }
        }
    }
    for (value, hull) in hulls {
        for (stage, ranges) in stages.iter_mut().zip(hull) {
            let bites = |(slot, range): &(usize, Range)| {
                range.low > stage.slots[*slot].range.low || range.high < stage.slots[*slot].range.high
            };
            let windows =
                ranges.into_iter().enumerate().filter(bites).map(|(slot, range)| Window { value, slot, range });
            stage.windows.extend(windows.collect::<Vec<_>>());
        }
    }
}
