//! Trying every combination of whole values, except where intervals rule out a whole box of them.

use rayon::prelude::*;

use super::portfolio::{Bound, Outlook, Report, Standing, State, Strategy, Turn};
use super::presolve::{Propagator, presolved};
use super::{Candidate, Constraint, Control, Obstacle, Problem, Variable, Work, tolerance, work};
use crate::graph::Node;
use crate::graph::tape::{LANES, Machine, Register, Tape};
use crate::options::Method;

/// A box with at most this many points is run on the tape instead of being split.
const LARGEST_LEAF: f64 = 512.0;
/// Leaves are scored in batches that grow to this, whatever the number of threads.
const LARGEST_BATCH: usize = 128;
/// A batch is kept to about this much work, so that the clock is looked at often.
const BATCH_WORK: Work = 50e6;

/// The work after which its pace says whether it can finish.
const TRIAL: Work = 100e6;
/// With at most this much left, nothing else is worth a turn.
const SOON: Work = 200e6;
/// The most combinations worth counting through, where the problem is linear and where it is not.
const COUNTABLE_IF_LINEAR: f64 = 1e9;
const COUNTABLE: f64 = 1e40;

type Bounds = Vec<Variable>;

struct Exhaustive {
    problem: Problem,
    tape: Tape,
    /// The boxes still to do, the next one last, each with its share of the whole.
    open: Vec<(Bounds, f64)>,
    batch: usize,
    spent: Work,
}

/// About how many points there are: infinite unless all variables are whole and bounded.
pub fn combinations(variables: &[Variable], distinct: &[Vec<usize>]) -> f64 {
    let mut counts: Vec<f64> =
        variables.iter().map(|v| if v.low == v.high { 1.0 } else { v.range().count() }).collect();
    for group in distinct {
        for (position, &member) in group.iter().enumerate() {
            let Variable { low, high, .. } = variables[member];
            let rivals =
                group[..position].iter().filter(|&&other| variables[other].low >= low && variables[other].high <= high);
            counts[member] = (counts[member] - rivals.count() as f64).max(1.0);
        }
    }
    counts.into_iter().product()
}

/// Whether the variable has few enough values to count through them.
pub fn is_countable(variable: &Variable) -> bool {
    variable.low == variable.high || (variable.whole && variable.range().magnitude() < 1e15)
}

impl Exhaustive {
    fn new(problem: &Problem) -> Option<Self> {
        problem.variables.iter().all(is_countable).then(|| Self {
            tape: Tape::compile(&problem.graph, &problem.roots().collect::<Vec<_>>(), problem.sampling),
            problem: problem.clone(),
            open: vec![(problem.variables.clone(), 1.0)],
            batch: 1,
            spent: 0.0,
        })
    }

    fn work_per_point(&self) -> Work {
        work::counted_point(self.tape.cost(), self.problem.variables.len() + self.problem.constraints.len())
    }

    /// What is left to do if nothing more is ruled out.
    pub fn work_at_most(&self) -> Work {
        let points: f64 = self.open.iter().map(|(bounds, _)| combinations(bounds, &self.problem.distinct)).sum();
        points * self.work_per_point()
    }

    /// What is left to do at the pace so far.
    fn work_expected(&self) -> Work {
        let left: f64 = self.open.iter().map(|(_, share)| share).sum();
        (self.spent * left / (1.0 - left).max(f64::MIN_POSITIVE)).min(self.work_at_most())
    }

    fn run(&mut self, turn: &Turn) -> Report {
        let mut report = Report::default();
        let per_point = self.work_per_point();
        let mut propagator = Propagator::new(&self.problem);
        let leaf_size = LARGEST_LEAF.min(BATCH_WORK / per_point).max(LANES as f64);
        while !self.open.is_empty() && !turn.is_over(&report) {
            let best = turn.cutoff_with(&report);
            let batch_start = self.spent;
            let mut leaves = Vec::new();
            while leaves.len() < self.batch && self.spent - batch_start < BATCH_WORK {
                let Some((mut bounds, share)) = self.open.pop() else { break };
                self.spent += work::propagation(propagator.size());
                if !propagator.narrow(&mut bounds, best, 1).is_ok_and(|least| least < best)
                    || has_repeat(&self.problem, &bounds)
                {
                    continue;
                }
                match combinations(&bounds, &self.problem.distinct) {
                    count if count > leaf_size => {
                        self.open.extend(halves(&self.problem, bounds).map(|half| (half, share / 2.0)))
                    }
                    count => {
                        self.spent += count.max(LANES as f64) * per_point;
                        leaves.push(bounds);
                    }
                }
            }
            self.batch = (self.batch * 2).min(LARGEST_BATCH);
            let scan = |scan: &mut Scan, bounds: &Bounds| scan.best_in(bounds, best);
            let found: Vec<_> = leaves.par_iter().map_init(|| Scan::new(&self.problem, &self.tape), scan).collect();
            report.evaluations += found.iter().map(|(_, count)| count).sum::<u64>();
            let winner = found.into_iter().filter_map(|(best, _)| best).reduce(|a, b| if b.beats(&a) { b } else { a });
            if let Some(winner) = winner {
                report.offer(winner);
            }
            report.work += self.spent - batch_start;
        }
        if self.open.is_empty() {
            report.bound = Some(Bound::exact(f64::INFINITY));
            report.state = State::Done;
        }
        report
    }
}

/// Counting as a strategy of the portfolio.
pub struct Enumeration<'a> {
    problem: &'a Problem,
    /// `None` until a known answer bounds the variables.
    boxes: Option<Exhaustive>,
    is_forced: bool,
    last_cutoff: f64,
}

impl<'a> Enumeration<'a> {
    /// `None` where it does not apply, or there is far too much to count.
    pub fn new(problem: &'a Problem, forced: Option<Method>, is_linear: bool) -> Option<Self> {
        let is_forced = forced == Some(Method::Exhaustive);
        let is_whole = problem.variables.iter().all(|variable| variable.whole || is_countable(variable));
        let may_be_bounded = !is_linear && problem.variables.iter().any(Variable::lacks_a_bound);
        let countable = if is_linear { COUNTABLE_IF_LINEAR } else { COUNTABLE };
        let are_few = || combinations(&problem.variables, &problem.distinct) < countable;
        if is_forced || (forced.is_none() && is_whole && (may_be_bounded || are_few())) {
            Some(Self { problem, boxes: Exhaustive::new(problem), is_forced, last_cutoff: f64::INFINITY })
        } else {
            None
        }
    }

    pub fn work_at_most(&self) -> Work {
        self.boxes.as_ref().map_or(Work::INFINITY, Exhaustive::work_at_most)
    }
}

impl Strategy for Enumeration<'_> {
    fn method(&self) -> Method {
        Method::Exhaustive
    }

    fn step(&mut self, turn: &Turn) -> Report {
        if self.boxes.is_none() && turn.cutoff() < self.last_cutoff {
            self.last_cutoff = turn.cutoff();
            let Ok(better) = presolved(&self.problem.with_cutoff(turn.cutoff())) else {
                return Report { bound: Some(Bound::exact(f64::INFINITY)), ..Report::idle(State::Done) };
            };
            self.boxes = Exhaustive::new(&better);
        }
        self.boxes.as_mut().map_or(Report::idle(State::Stalled), |boxes| boxes.run(turn))
    }

    fn forecast(&mut self, control: &Control) -> Result<bool, Obstacle> {
        Ok(self.work_at_most() <= control.work_allowed())
    }

    fn outlook(&self, standing: &Standing) -> Outlook {
        let Some(boxes) = &self.boxes else { return Outlook::Fair };
        match boxes.work_expected() {
            _ if boxes.work_at_most() <= SOON => Outlook::Sure,
            _ if boxes.spent < TRIAL => Outlook::Fair,
            expected if expected <= standing.work_left => Outlook::Good,
            _ if self.is_forced => Outlook::Fair,
            _ => Outlook::Hopeless,
        }
    }
}

fn has_repeat(problem: &Problem, bounds: &Bounds) -> bool {
    problem.distinct.iter().any(|group| {
        let fixed: Vec<f64> =
            group.iter().map(|&member| bounds[member]).filter(|v| v.low == v.high).map(|v| v.low).collect();
        fixed.iter().enumerate().any(|(position, value)| fixed[..position].contains(value))
    })
}

/// The upper half, then the lower. Variables that must differ are settled in order, and the rest widest first.
fn halves(problem: &Problem, bounds: Bounds) -> [Bounds; 2] {
    let width = |index: usize| bounds[index].high - bounds[index].low;
    let in_order = problem.distinct.iter().flatten().copied().find(|&member| width(member) > 0.0);
    let index =
        in_order.or_else(|| (0..bounds.len()).rev().max_by(|&a, &b| width(a).total_cmp(&width(b)))).unwrap_or(0);
    let middle = bounds[index].low.midpoint(bounds[index].high).floor();
    let (mut upper, mut lower) = (bounds.clone(), bounds);
    (upper[index].low, lower[index].high) = (middle + 1.0, middle);
    [upper, lower]
}

/// Scores all the points of a box, a batch at a time.
struct Scan<'a> {
    problem: &'a Problem,
    tape: &'a Tape,
    machine: Machine,
    /// For each variable, those that it must differ from.
    rivals: Vec<&'a [usize]>,
    /// For each constraint, the largest miss that could be the rounding of terms that cancel.
    doubtful: Vec<f64>,
    inputs: Vec<Register<f64>>,
    filled: usize,
    scored: u64,
    best: Option<Candidate>,
    to_beat: f64,
}

impl<'a> Scan<'a> {
    fn new(problem: &'a Problem, tape: &'a Tape) -> Self {
        let mut rivals = vec![&[][..]; problem.variables.len()];
        problem.distinct.iter().for_each(|group| group.iter().for_each(|&member| rivals[member] = group));
        let may_cancel = |side: Node| {
            let range = problem.graph.range(side);
            if range.contains(0.0) { range.magnitude().min(f64::MAX) } else { 0.0 }
        };
        let doubtful = |c: &Constraint| {
            c.tolerance.clamp(0.0, tolerance::LAST_RESORT) * may_cancel(c.left).max(may_cancel(c.right))
        };
        Self {
            doubtful: problem.constraints.iter().map(doubtful).collect(),
            problem,
            tape,
            machine: tape.machine(),
            rivals,
            inputs: Vec::new(),
            filled: 0,
            scored: 0,
            best: None,
            to_beat: 0.0,
        }
    }

    fn best_in(&mut self, bounds: &Bounds, to_beat: f64) -> (Option<Candidate>, u64) {
        (self.to_beat, self.scored) = (to_beat, 0);
        self.inputs.clear();
        self.inputs.extend(bounds.iter().map(|variable| Register([variable.low; LANES])));
        let free: Vec<usize> = (0..bounds.len()).filter(|&index| bounds[index].low < bounds[index].high).collect();
        // NaN marks a variable that has no value yet, and so equals no other.
        let mut point: Vec<f64> = bounds.iter().map(|v| if v.low < v.high { f64::NAN } else { v.low }).collect();
        let mut depth = 0;
        loop {
            let Some(&index) = free.get(depth) else {
                free.iter().for_each(|&index| self.inputs[index][self.filled] = point[index]);
                self.filled += 1;
                if self.filled == LANES {
                    self.score();
                }
                let Some(back) = depth.checked_sub(1) else { break };
                depth = back;
                continue;
            };
            let mut value = if point[index].is_nan() { bounds[index].low } else { point[index] + 1.0 };
            while self.rivals[index].iter().any(|&rival| point[rival] == value) {
                value += 1.0;
            }
            point[index] = if value <= bounds[index].high { value } else { f64::NAN };
            match depth {
                _ if value <= bounds[index].high => depth += 1,
                0 => break,
                _ => depth -= 1,
            }
        }
        self.score();
        (self.best.take(), self.scored)
    }

    fn score(&mut self) {
        let filled = std::mem::take(&mut self.filled);
        if filled == 0 {
            return;
        }
        self.scored += filled as u64;
        self.tape.run(&mut self.machine, &self.inputs);
        let output = |position: usize, lane: usize| self.machine.output(position)[lane];
        for lane in 0..filled {
            let objective = output(0, lane);
            let miss = |k: usize| self.problem.constraints[k].miss(output(2 * k + 1, lane), output(2 * k + 2, lane));
            let mut constraints = 0..self.doubtful.len();
            if !(objective < self.to_beat && objective.is_finite() && constraints.all(|k| miss(k) <= self.doubtful[k]))
            {
                continue;
            }
            let point: Vec<f64> = self.inputs.iter().map(|lanes| lanes[lane]).collect();
            if (0..self.doubtful.len()).all(|k| miss(k) == 0.0) || self.problem.score(&point).is_feasible() {
                self.to_beat = objective;
                self.best = Some(Candidate { point, objective, miss: 0.0 });
            }
        }
    }
}
