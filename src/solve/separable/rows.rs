//! A separable problem as plain numbers: what each value of each variable costs, and what it adds to each row.

use std::collections::BTreeMap;

use crate::graph::linear::expand;
use crate::graph::{Binary, Graph, Node, Op, Unary};
use crate::solve::analysis::Functions;
use crate::solve::tolerance::{INEQUALITY, STRICT_MARGIN};
use crate::solve::{Constraint, Problem, Relation, Work, work};

const MOST_VALUES: f64 = 1024.0;
/// Of terms read and values computed.
const MOST_OPERATIONS: usize = 5_000_000;

/// One value of a variable.
#[derive(Clone, Default)]
pub struct Setting {
    /// Infinite where a formula is an error.
    pub cost: f64,
    /// What it adds to each row, by the row's position, ascending.
    pub amounts: Vec<(u32, f64)>,
}

/// Scaled so that its usual amount is 1.
#[derive(Clone, Default)]
pub struct Row {
    pub low: f64,
    pub high: f64,
    /// The variables in it, each with the least and the most that it can add.
    pub members: Vec<(usize, [f64; 2])>,
}

pub struct Separable {
    /// By variable, from its least value up.
    pub settings: Vec<Vec<Setting>>,
    pub rows: Vec<Row>,
    /// What the costs leave out of the objective.
    pub constant: f64,
}

pub fn has_few_values(problem: &Problem) -> bool {
    problem.variables.iter().all(|variable| variable.low == variable.high || variable.range().count() <= MOST_VALUES)
}

/// The weighted terms of one variable, by the sum that they are in: the objective, then each constraint.
type Terms = BTreeMap<usize, Vec<(Node, f64)>>;

impl Separable {
    /// `None` unless the objective and every constraint add up functions of one variable each, or keep two such apart.
    /// Adds what it took to `spent`.
    pub fn of(problem: &Problem, spent: &mut Work) -> Option<Self> {
        let mut operations = problem.graph.size();
        let separable = Self::tabulated(problem, &mut operations);
        *spent += work::tabulating(operations);
        separable
    }

    fn tabulated(problem: &Problem, operations: &mut usize) -> Option<Self> {
        let graph = &problem.graph;
        let functions = Functions::new(graph, &graph.cone(problem.roots()));
        let (pairs, sums): (Vec<Constraint>, Vec<Constraint>) =
            problem.constraints.iter().partition(|constraint| kept_apart(graph, &functions, constraint).is_some());
        let (terms, constants) = terms_by_variable(problem, &functions, &sums, operations)?;
        let mut rows: Vec<Row> = constants[1..].iter().map(|&constant| Row::at(-constant)).collect();
        let mut settings = Vec::new();
        for (index, (variable, terms)) in problem.variables.iter().zip(terms).enumerate() {
            let count = if variable.whole { variable.range().count() as usize } else { 1 };
            let cone = graph.cone(terms.values().flatten().map(|&(term, _)| term));
            *operations = Some(*operations + count * cone.len()).filter(|&all| all <= MOST_OPERATIONS)?;
            let columns = graph.columns(&cone, count, |_| (0..count).map(|step| variable.low + step as f64).collect());
            let mut own = vec![Setting::default(); count];
            for (sum, terms) in terms {
                let mut amounts = vec![0.0; count];
                for (term, weight) in terms {
                    amounts.iter_mut().zip(&columns[&term]).for_each(|(amount, value)| *amount += weight * value);
                }
                for (setting, amount) in own.iter_mut().zip(&mut amounts) {
                    if !amount.is_finite() {
                        (setting.cost, *amount) = (f64::INFINITY, 0.0);
                    } else if sum == 0 {
                        setting.cost += *amount;
                    }
                }
                if let Some(row) = sum.checked_sub(1) {
                    rows[row].take_in(row, index, &amounts, &mut own);
                }
            }
            settings.push(own);
        }
        let mut separable = Self { settings, rows, constant: constants[0] };
        separable.scale_rows(graph, &sums);
        for group in &problem.distinct {
            let own = |&member: &usize| {
                (
                    member,
                    (0..separable.settings[member].len())
                        .map(|step| problem.variables[member].low + step as f64)
                        .collect(),
                )
            };
            separable.keep_apart(&group.iter().map(own).collect::<Vec<_>>());
        }
        for sides in pairs.iter().filter_map(|pair| kept_apart(graph, &functions, pair)) {
            let mut left = MOST_OPERATIONS.checked_sub(*operations)?;
            let [a, b] =
                sides.map(|side| Some((variable_of(graph, &functions, side)?, functions.values(side, &mut left)?)));
            let sides = [a?, b?];
            *operations = MOST_OPERATIONS - left + 10 * sides[0].1.len();
            separable.keep_apart(&sides);
        }
        Some(separable)
    }

    /// Also opens each row as far as its relation and its tolerance allow.
    fn scale_rows(&mut self, graph: &Graph, constraints: &[Constraint]) {
        let mut sizes = vec![(0.0, 0.0); self.rows.len()];
        for &(row, amount) in self.settings.iter().flatten().flat_map(|setting| &setting.amounts) {
            sizes[row as usize] = (sizes[row as usize].0 + amount.abs(), sizes[row as usize].1 + 1.0);
        }
        let units: Vec<f64> = sizes.into_iter().map(|(sum, count)| if sum > 0.0 { sum / count } else { 1.0 }).collect();
        let amounts = self.settings.iter_mut().flatten().flat_map(|setting| &mut setting.amounts);
        amounts.for_each(|(row, amount)| *amount /= units[*row as usize]);
        for ((row, unit), constraint) in self.rows.iter_mut().zip(units).zip(constraints) {
            let limit = row.high / unit;
            let is_whole = [constraint.left, constraint.right].iter().all(|&side| graph.range(side).whole);
            let drift = INEQUALITY * limit.abs().max(1.0);
            (row.low, row.high) = match constraint.relation {
                Relation::Equal => (limit - drift, limit + drift),
                Relation::AtMost => (f64::NEG_INFINITY, limit + drift),
                Relation::Below if is_whole => (f64::NEG_INFINITY, limit - 1.0 / unit + drift),
                Relation::Below => (f64::NEG_INFINITY, limit - STRICT_MARGIN * limit.abs().max(1.0)),
            };
            row.members.iter_mut().for_each(|(_, ends)| *ends = ends.map(|end| end / unit));
        }
    }

    /// Takes variables, each with a whole number for each of its settings. Adds a row for each number, which one of them
    /// at most may have.
    fn keep_apart(&mut self, members: &[(usize, Vec<f64>)]) {
        let mut takers: BTreeMap<i64, Vec<(usize, usize)>> = BTreeMap::new();
        for (member, values) in members {
            values
                .iter()
                .zip(0..)
                .for_each(|(&value, step)| takers.entry(value as i64).or_default().push((*member, step)));
        }
        for takers in takers.into_values().filter(|takers| takers.len() > 1) {
            let row = self.rows.len() as u32;
            takers.iter().for_each(|&(member, step)| self.settings[member][step].amounts.push((row, 1.0)));
            let members = takers.into_iter().map(|(member, _)| (member, [0.0, 1.0])).collect();
            self.rows.push(Row { low: f64::NEG_INFINITY, high: 1.0, members });
        }
    }
}

impl Row {
    fn at(limit: f64) -> Self {
        Self { low: limit, high: limit, members: Vec::new() }
    }

    /// Takes what a variable adds at each of its values.
    fn take_in(&mut self, position: usize, variable: usize, amounts: &[f64], settings: &mut [Setting]) {
        let ends = [f64::min, f64::max].map(|end| amounts.iter().copied().fold(amounts[0], end));
        self.members.push((variable, ends));
        for (setting, &amount) in settings.iter_mut().zip(amounts).filter(|(_, amount)| **amount != 0.0) {
            setting.amounts.push((position as u32, amount));
        }
    }
}

impl Setting {
    pub fn amount_in(&self, row: usize) -> f64 {
        self.amounts.binary_search_by_key(&(row as u32), |&(row, _)| row).map_or(0.0, |at| self.amounts[at].1)
    }
}

fn variable_of(graph: &Graph, functions: &Functions, node: Node) -> Option<usize> {
    if let Op::Input(variable) = graph.op(functions.input(node)?) { Some(variable as usize) } else { None }
}

/// The whole functions of two variables that a constraint says must differ.
fn kept_apart(graph: &Graph, functions: &Functions, constraint: &Constraint) -> Option<[Node; 2]> {
    let Op::Unary(Unary::Not, same) = graph.op(constraint.left) else { return None };
    let Op::Binary(Binary::Equal, a, b) = graph.op(same) else { return None };
    let is_required = constraint.relation == Relation::Equal && graph.as_constant(constraint.right) == Some(1.0);
    let are_whole = [a, b].iter().all(|&side| graph.range(side).whole && graph.range(side).errors == 0);
    (is_required && are_whole && functions.input(a)? != functions.input(b)?).then_some([a, b])
}

/// Also gives each sum's constant.
fn terms_by_variable(
    problem: &Problem,
    functions: &Functions,
    constraints: &[Constraint],
    operations: &mut usize,
) -> Option<(Vec<Terms>, Vec<f64>)> {
    let graph = &problem.graph;
    let sides = constraints.iter().map(|constraint| vec![(constraint.left, 1.0), (constraint.right, -1.0)]);
    let (mut terms, mut constants) = (vec![Terms::new(); problem.variables.len()], Vec::new());
    for (position, sum) in [vec![(problem.objective, 1.0)]].into_iter().chain(sides).enumerate() {
        let sum = expand(graph, sum, |_| false);
        *operations = Some(*operations + 5 * sum.terms.len()).filter(|&all| all <= MOST_OPERATIONS)?;
        for (term, weight) in sum.terms {
            terms[variable_of(graph, functions, term)?].entry(position).or_default().push((term, weight));
        }
        constants.push(sum.constant);
    }
    Some((terms, constants))
}
