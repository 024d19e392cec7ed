//! One pass through the stages, with a limit on the states that each may leave.

use super::layer::{Layer, State};
use super::stages::{Choice, Stage, Stages};
use crate::graph::{Op, Range};
use crate::solve::{Work, work};

pub struct Pass {
    pub width: usize,
    /// The first stage at which a state that might have mattered was dropped.
    pub cut_at: Option<usize>,
    pub work: Work,
    pub transitions: u64,
    /// For each stage that is done, where its states came from.
    origins: Vec<Vec<[u32; 2]>>,
    current: Layer,
    /// How many of its states have been extended into the next.
    extended: usize,
    next: Layer,
    /// By node index.
    values: Vec<f64>,
}

fn is_outside(value: f64, range: Range) -> bool {
    value < range.low || value > range.high
}

impl Pass {
    pub fn new(stages: &Stages, width: usize) -> Self {
        let start = State { taken: 0, cost: stages.constant, origin: [0; 2] };
        Self {
            width,
            cut_at: None,
            work: 0.0,
            transitions: 0,
            origins: Vec::new(),
            current: Layer { states: vec![start], values: Vec::new() },
            extended: 0,
            next: Layer::default(),
            values: vec![0.0; stages.problem.graph.size()],
        }
    }

    pub fn is_over(&self, stages: &Stages) -> bool {
        self.origins.len() == stages.stages.len() || self.current.states.is_empty()
    }

    /// Extends one state, towards points whose objective is below the cutoff.
    pub fn advance(&mut self, stages: &Stages, cutoff: f64) {
        let at = self.origins.len();
        let stage = &stages.stages[at];
        let slots = at.checked_sub(1).map_or(&[][..], |before| &stages.stages[before].slots);
        let state = self.current.states[self.extended];
        for (slot, &value) in slots.iter().zip(self.current.values_of(self.extended, slots.len())) {
            self.values[slot.node.index()] = value;
        }
        let mut operations = slots.len() + stage.options.len() / 4;
        let is_open = |(_, option): &(u32, &Choice)| state.taken & (option.bit | option.needs) == option.needs;
        for (option, &Choice { value, bit, .. }) in (0..).zip(&stage.options).filter(is_open) {
            self.transitions += 1;
            if !self.evaluate(stages, stage, value, &mut operations) {
                continue;
            }
            let cost =
                state.cost + stage.costs.iter().map(|(term, weight)| weight * self.values[term.index()]).sum::<f64>();
            let (taken, slot) = (state.taken | bit, |slot: usize| self.values[stage.slots[slot].node.index()]);
            operations += stage.costs.len() + stage.slots.len() + stage.windows.len() / 4;
            let is_dead = !cost.is_finite()
                || cost + stage.least_to_come >= cutoff
                || (0..stage.slots.len()).any(|at| is_outside(slot(at), stage.slots[at].range))
                || stage
                    .windows
                    .iter()
                    .any(|window| taken & window.value == 0 && is_outside(slot(window.slot), window.range));
            if !is_dead {
                self.next.states.push(State { taken, cost, origin: [self.extended as u32, option] });
                self.next.values.extend((0..stage.slots.len()).map(slot));
            }
        }
        self.work += work::transition(operations);
        self.extended += 1;
        let is_done = self.extended == self.current.states.len();
        if is_done || self.next.states.len() >= 3 * self.width {
            let states = self.next.states.len();
            let (is_complete, compared) = self.next.thin_out(&stage.slots, self.width);
            self.work += work::thinning(states, states * stage.slots.len() + compared);
            self.cut_at = self.cut_at.or((!is_complete).then_some(at));
        }
        if is_done {
            self.origins.push(self.next.states.iter().map(|state| state.origin).collect());
            (self.current, self.extended) = (std::mem::take(&mut self.next), 0);
        }
    }

    /// Computes the stage's nodes, and says whether its constraints may hold.
    fn evaluate(&mut self, stages: &Stages, stage: &Stage, value: f64, operations: &mut usize) -> bool {
        let graph = &stages.problem.graph;
        stage.nodes.iter().all(|(node, checks)| {
            *operations += 1 + checks.len();
            self.values[node.index()] = match graph.op(*node) {
                Op::Input(_) => value,
                op => graph.apply(op, |operand| self.values[operand.index()]),
            };
            checks.iter().all(|check| check.may_hold(graph, &self.values))
        })
    }

    /// Once it is over: the best point that it reached, and its objective.
    pub fn best(&self, stages: &Stages) -> Option<(Vec<f64>, f64)> {
        let mut point: Vec<f64> = stages.problem.variables.iter().map(|variable| variable.low).collect();
        let states = &self.current.states;
        let mut at = (0..states.len()).min_by(|&a, &b| states[a].cost.total_cmp(&states[b].cost))?;
        let cost = states[at].cost;
        for (stage, origins) in stages.stages.iter().zip(&self.origins).rev() {
            let [state, option] = origins[at];
            (point[stage.variable], at) = (stage.options[option as usize].value, state as usize);
        }
        Some((point, cost))
    }
}
