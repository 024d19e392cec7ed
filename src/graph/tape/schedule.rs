//! Putting steps in an order that keeps few values alive and makes few calls.

use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::{Plan, Planner, Value};
use super::registers::Width;

/// How many steps of one family may be brought together, and how many loads may be brought to the start for that.
const LONGEST_RUN: usize = 24;
const MOST_EARLY_LOADS: usize = 96;

pub fn steps(planner: &Planner, outputs: &[Value]) -> Vec<(Value, Plan)> {
    let steps = depth_first(planner, outputs);
    let order = in_runs(&steps);
    let mut steps: Vec<_> = steps.into_iter().map(Some).collect();
    order.into_iter().filter_map(|position| steps[position].take()).collect()
}

/// Each value is made just before its first use.
fn depth_first(planner: &Planner, outputs: &[Value]) -> Vec<(Value, Plan)> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut waiting: Vec<(Value, Option<Plan>)> = outputs.iter().rev().map(|&value| (value, None)).collect();
    while let Some((value, plan)) = waiting.pop() {
        if let Some(plan) = plan {
            order.push((value, plan));
        } else if seen.insert(value) {
            let plan = planner.plan(value);
            let operands: Vec<_> = plan.operands.iter().rev().map(|&operand| (operand, None)).collect();
            waiting.push((value, Some(plan)));
            waiting.extend(operands);
        }
    }
    order
}

/// Calling a narrow step costs more than running it, so each is followed by the others of its family that are ready.
/// Parts of a model that repeat, such as several fights, thus advance side by side.
fn in_runs(steps: &[(Value, Plan)]) -> Vec<usize> {
    let positions: FxHashMap<Value, usize> = steps.iter().enumerate().map(|(at, step)| (step.0, at)).collect();
    let mut users = vec![Vec::new(); steps.len()];
    for (position, (_, plan)) in steps.iter().enumerate() {
        plan.operands.iter().for_each(|operand| users[positions[operand]].push(position));
    }
    let is_narrow = |position: usize| steps[position].0.1 == Width::Narrow;
    let family = |position: usize| steps[position].1.kernel.family.filter(|_| is_narrow(position));
    let mut missing: Vec<usize> = steps.iter().map(|(_, plan)| plan.operands.len()).collect();
    let loads: Vec<usize> =
        (0..steps.len()).filter(|&at| missing[at] == 0 && is_narrow(at)).take(MOST_EARLY_LOADS).collect();
    let mut ready: BTreeMap<Option<TypeId>, BTreeSet<usize>> = BTreeMap::new();
    let (mut order, mut is_placed) = (Vec::new(), vec![false; steps.len()]);
    for leader in loads.into_iter().chain(0..steps.len()) {
        if is_placed[leader] {
            continue;
        }
        let mut run = vec![leader];
        if let Some(others) = ready.get_mut(&family(leader)) {
            others.remove(&leader);
            run.extend(std::iter::from_fn(|| others.pop_first()).take(LONGEST_RUN));
        }
        for position in run {
            is_placed[position] = true;
            order.push(position);
            for &user in &users[position] {
                missing[user] -= 1;
                if missing[user] == 0 && family(user).is_some() {
                    ready.entry(family(user)).or_default().insert(user);
                }
            }
        }
    }
    order
}
