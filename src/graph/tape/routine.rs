//! Giving steps their registers, and running them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::kernel::Kernel;
use super::memo::{Cache, Memo};
use super::plan::{self, Leaves, Plan, Planner, Value};
use super::registers::{Bank, Register, Sources, Width};
use super::{LANES, Lanes, schedule, tabulate, widths};
use crate::graph::{Graph, Node};

#[derive(Default)]
pub struct Routine {
    /// Each kernel, and how many of the places are its own.
    steps: Vec<(Kernel, usize)>,
    /// Register numbers, in the order of the steps.
    places: Vec<u32>,
    /// By width.
    register_counts: [u32; 2],
    outputs: Vec<u32>,
    memos: Vec<Arc<Memo>>,
    pub cost: usize,
}

pub struct Workspace {
    wide: Vec<Register<f64>>,
    narrow: Vec<Register<i16>>,
    caches: Vec<Cache>,
    arguments: Vec<f64>,
    outputs: Vec<u32>,
}

impl Workspace {
    #[inline]
    pub fn output(&self, position: usize) -> &Lanes {
        &self.wide[self.outputs[position] as usize].0
    }
}

impl Routine {
    pub fn compile(graph: &Graph, outputs: &[Node], inspected: &FxHashSet<Node>, mut leaves: Leaves) -> Self {
        let memos = tabulate::memos(graph, outputs, &mut leaves);
        Self { memos, ..Self::without_memos(graph, outputs, inspected, &leaves) }
    }

    pub fn without_memos(graph: &Graph, outputs: &[Node], inspected: &FxHashSet<Node>, leaves: &Leaves) -> Self {
        let (nodes, uses) = plan::needed(graph, outputs, leaves);
        let narrow = widths::narrow_nodes(graph, &nodes, outputs, leaves);
        let planner = Planner { graph, leaves, inspected, uses, narrow };
        let outputs: Vec<Value> = outputs.iter().map(|&node| (node, Width::Wide)).collect();
        Self::allocate(schedule::steps(&planner, &outputs), &outputs)
    }

    /// A register is free again after the last step that reads it, and the latest freed is the first taken.
    fn allocate(plans: Vec<(Value, Plan)>, outputs: &[Value]) -> Self {
        let mut readers: FxHashMap<Value, u32> = FxHashMap::default();
        for &value in plans.iter().flat_map(|(_, plan)| &plan.operands).chain(outputs) {
            *readers.entry(value).or_default() += 1;
        }
        let (mut routine, mut homes) = (Self::default(), FxHashMap::default());
        let mut free: [Vec<u32>; 2] = Default::default();
        let mut halves = 0;
        for (value, Plan { kernel, operands, cost }) in plans {
            for operand in &operands {
                if *readers.entry(*operand).and_modify(|count| *count -= 1).or_default() == 0 {
                    free[operand.1 as usize].push(homes[operand]);
                }
            }
            let count = &mut routine.register_counts[value.1 as usize];
            let home = free[value.1 as usize].pop().unwrap_or_else(|| std::mem::replace(count, *count + 1));
            homes.insert(value, home);
            routine.places.push(home);
            routine.places.extend(operands.iter().map(|operand| homes[operand]));
            match routine.steps.last_mut() {
                Some((last, count)) if last.family.is_some() && last.family == kernel.family => {
                    *count += operands.len() + 1
                }
                _ => routine.steps.push((kernel, operands.len() + 1)),
            }
            halves += cost * if value.1 == Width::Wide { 2 } else { 1 };
        }
        Self { outputs: outputs.iter().map(|output| homes[output]).collect(), cost: halves.div_ceil(2), ..routine }
    }

    pub fn workspace(&self) -> Workspace {
        Workspace {
            wide: vec![Register([0.0; LANES]); self.register_counts[Width::Wide as usize] as usize],
            narrow: vec![Register([0; LANES]); self.register_counts[Width::Narrow as usize] as usize],
            caches: self.memos.iter().map(|memo| Cache::new(memo.clone())).collect(),
            arguments: Vec::new(),
            outputs: self.outputs.clone(),
        }
    }

    pub fn run(&self, workspace: &mut Workspace, sources: Sources) {
        let Workspace { wide, narrow, caches, arguments, .. } = workspace;
        let mut bank = Bank { wide, narrow, caches, arguments, sources };
        let mut places = self.places.as_slice();
        for (kernel, count) in &self.steps {
            let (own, rest) = places.split_at(*count);
            (kernel.code)(&mut bank, own);
            places = rest;
        }
    }
}
