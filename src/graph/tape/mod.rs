//! The graph as a flat list of steps, each of which works on a batch of candidates at once.
//!
//! `tabulate` finds the costly functions of one whole number, which `memo` remembers. `widths` finds the small whole
//! arithmetic, `plan` picks a `kernel` for every node, `schedule` orders the kernels, `routine` gives them registers,
//! and `trials` repeats the random part.

mod division;
mod kernel;
mod memo;
mod plan;
mod registers;
mod routine;
mod schedule;
mod tabulate;
#[cfg(test)]
mod tests;
mod trials;
mod widths;

use super::{Graph, Node, Sampling};
use plan::Leaves;
pub use registers::Register;
use registers::Sources;
use routine::{Routine, Workspace};
use trials::{Trials, TrialsWorkspace};

/// How many candidates one run scores.
pub const LANES: usize = 64;
/// One value for each candidate.
pub type Lanes = [f64; LANES];

/// Gives the values of [`Graph::evaluate`], but for the sign of a zero and the codes of errors that no node inspects.
pub struct Tape {
    trials: Option<Trials>,
    routine: Routine,
}

/// What one thread needs to run a tape.
pub struct Machine {
    trials: Option<TrialsWorkspace>,
    workspace: Workspace,
}

impl Tape {
    pub fn compile(graph: &Graph, outputs: &[Node], sampling: Sampling) -> Self {
        let cone = graph.cone(outputs.iter().copied());
        let inspected = plan::inspected_errors(graph, &cone);
        let mut leaves = Leaves::default();
        let trials = Trials::compile(graph, &cone, sampling, &inspected, &mut leaves);
        Self { trials, routine: Routine::compile(graph, outputs, &inspected, leaves) }
    }

    pub fn machine(&self) -> Machine {
        Machine { trials: self.trials.as_ref().map(Trials::workspace), workspace: self.routine.workspace() }
    }

    /// Takes one batch per input index, each value within that input's range, and a machine made by this tape.
    pub fn run(&self, machine: &mut Machine, inputs: &[Register<f64>]) {
        let earlier = match (&self.trials, &mut machine.trials) {
            (Some(trials), Some(workspace)) => trials.run(workspace, inputs),
            _ => &[],
        };
        self.routine.run(&mut machine.workspace, Sources { earlier, ..Sources::of(inputs) });
    }

    /// Roughly the work per candidate, in simple operations.
    pub fn cost(&self) -> usize {
        self.routine.cost.saturating_add(self.trials.as_ref().map_or(0, Trials::cost)).max(1)
    }
}

impl Machine {
    /// The values of the output at this position, from the last run.
    #[inline]
    pub fn output(&self, position: usize) -> &Lanes {
        self.workspace.output(position)
    }
}
