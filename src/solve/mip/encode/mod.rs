//! From a problem's graph to a program. Every real point has values for the added columns that satisfy all rows, so
//! the program's bound holds for the problem. Where a symmetry is broken, a point as good has them instead.
//!
//! The problem is first rewritten, here by `two_keys` and `routes`. The [`Encoder`] then gives each node a form, and
//! `switches` and `covers` strengthen the rows that result.

mod branches;
mod circuits;
mod cliques;
mod covers;
mod extremes;
mod flow;
mod keys;
mod one_hot;
mod pairs;
mod precedences;
mod products;
mod routes;
mod steps;
mod subtours;
mod switches;
#[cfg(test)]
mod tests;
mod tours;
mod two_keys;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::program::{Column, ColumnKind, Form, Program, Sense};
use crate::graph::linear::{Step, expand};
use crate::graph::{Graph, Node, Op, Range};
use crate::solve::analysis::Chains;
use crate::solve::analysis::first_nonlinear;
use crate::solve::analysis::{Polarity, polarities};
use crate::solve::rewrite::{distributed, labels_in_order, simplified, with_charges_apart};
use crate::solve::{Constraint, Obstacle, ObstacleKind, Problem, Relation};
use keys::Keys;
use routes::Route;

/// A longer sum that other sums build on gets a column, so that running totals are not quadratic.
const LONGEST_SHARED_SUM: usize = 100;
/// Tables may have this many entries for each column that may be added.
const ENTRIES_PER_COLUMN: usize = 100;

pub type Encoded = Result<Form, ObstacleKind>;

/// The bands of values that a whole node can take: the first value of each, and a form that is 1 just within it.
pub type OneHot = Rc<[(f64, Form)]>;

pub struct Encoder<'a> {
    graph: &'a Graph,
    program: Program,
    /// For nodes that are not linear, and linear ones that are used more than once.
    forms: FxHashMap<Node, Form>,
    keys: Keys,
    one_hots: FxHashMap<Node, OneHot>,
    pairs: FxHashMap<[Node; 2], Rc<[pairs::Cell]>>,
    factors: products::Factors,
    steps: steps::Ledger,
    most_columns: usize,
    entries_left: usize,
}

/// A form, and limits on it that may be tighter than its columns' bounds give.
#[derive(Clone)]
pub struct Bounded {
    pub form: Form,
    pub low: f64,
    pub high: f64,
}

impl Bounded {
    pub fn negated(&self) -> Self {
        Self { form: -&self.form, low: -self.high, high: -self.low }
    }
}

/// The strongest program that there is room for.
pub fn program(problem: &Problem, most_added_columns: usize) -> Result<Program, Obstacle> {
    let mut program = match first_nonlinear(problem) {
        None => encode(problem, most_added_columns)?.0,
        Some(_) => match two_keys::tabulated(problem).map(|paired| piecewise(&paired, most_added_columns)) {
            None | Some(Err(Obstacle { kind: ObstacleKind::TooLarge, .. })) => piecewise(problem, most_added_columns)?,
            Some(encoded) => encoded?,
        },
    };
    let switches = switches::Switches::of(&program);
    switches.strengthen(&mut program);
    covers::add(&mut program, &switches);
    Ok(program)
}

fn piecewise(problem: &Problem, most_added_columns: usize) -> Result<Program, Obstacle> {
    let problem = with_charges_apart(problem);
    let mut problem = with_charges_apart(&simplified(&problem));
    problem = distributed(&problem).unwrap_or(problem);
    problem = labels_in_order(&problem).unwrap_or(problem);
    let (mut problem, routes) = routes::extracted(problem);
    let cliques = cliques::extracted(&mut problem);
    Ok(encode_with(problem, &routes, &cliques, most_added_columns)?.0)
}

/// Node by node, with no rewriting. Also returns the first row of each constraint. For a linear program that is its
/// only row, `left - right`.
pub fn encode(problem: &Problem, most_added_columns: usize) -> Result<(Program, Vec<usize>), Obstacle> {
    encode_with(problem.clone(), &[], &[], most_added_columns)
}

fn encode_with(
    mut problem: Problem,
    routes: &[Route],
    cliques: &[Vec<Node>],
    most_added_columns: usize,
) -> Result<(Program, Vec<usize>), Obstacle> {
    let mut groups = problem.distinct.clone();
    // The edges alone keep the stops of such a route apart.
    routes.iter().filter(|route| route.is_decoded).for_each(|route| groups[route.group].clear());
    let groups: Vec<Vec<Node>> = groups.iter().map(|group| group.iter().map(|&m| problem.input(m)).collect()).collect();
    let stops: Vec<Vec<Node>> =
        routes.iter().map(|route| route.members.iter().map(|&member| problem.input(member)).collect()).collect();
    let graph = &problem.graph;
    let columns = problem
        .variables
        .iter()
        .map(|v| if v.whole { Column::integer(v.low, v.high) } else { Column::continuous(v.low, v.high) });
    let in_cliques = || cliques.iter().flatten().filter_map(|&member| cliques::variable_of(graph, member));
    let cone = graph.cone(problem.roots().chain(groups.iter().flatten().copied()).chain(in_cliques()));
    let mut encoder = Encoder {
        graph,
        program: Program::new(columns.collect()),
        forms: FxHashMap::default(),
        keys: Keys::survey(&problem, &cone, &groups, in_cliques()),
        one_hots: FxHashMap::default(),
        pairs: FxHashMap::default(),
        factors: Default::default(),
        steps: Default::default(),
        most_columns: problem.variables.len() + most_added_columns,
        entries_left: most_added_columns.saturating_mul(ENTRIES_PER_COLUMN),
    };
    let mut inputs: Vec<Form> = (0..problem.variables.len()).map(Form::column).collect();
    let mut tours = Vec::new();
    for route in routes {
        let tour = encoder.tour(route)?;
        inputs.extend(route.totals.iter().map(|total| tour.total(total)));
        tours.push(tour);
    }
    encoder.give_forms(&problem, &cone, &inputs)?;
    encoder.program.objective = encoder.form([(problem.objective, 1.0)]);
    let rows = problem.constraints.iter().map(|constraint| encoder.constrain(constraint)).collect();
    groups.iter().chain(cliques).try_for_each(|group| encoder.all_different(group))?;
    // A program with lazy rows is never found to be unbounded.
    if !problem.variables.iter().any(|variable| variable.lacks_a_bound()) {
        encoder.forbid_circles(&cone);
    }
    for ((route, tour), stops) in routes.iter().zip(tours).zip(&stops) {
        encoder.tie_to_members(tour, route, stops)?;
    }
    let Encoder { mut program, steps, .. } = encoder;
    steps.add_lazy_rows(&mut program);
    let finite = program.objective.is_finite() && program.rows.iter().all(|row| row.form.is_finite());
    if finite { Ok((program, rows)) } else { Err(ObstacleKind::TooLarge.into()) }
}

impl Encoder<'_> {
    fn give_forms(&mut self, problem: &Problem, cone: &[Node], inputs: &[Form]) -> Result<(), Obstacle> {
        let graph = self.graph;
        let polarities = polarities(problem, cone);
        let chains = Chains::new(problem, cone);
        let is_link = extremes::links(graph, cone, &chains);
        let mut in_sums = vec![false; graph.size()];
        cone.iter()
            .filter_map(|&node| Step::of(graph, node))
            .flat_map(Step::terms)
            .for_each(|(node, _)| in_sums[node.index()] = true);
        let has_amounts = problem.variables.iter().any(|variable| !variable.whole && variable.low < variable.high);
        let circuit = circuits::Survey::of(problem, cone);
        for &node in cone.iter().filter(|&&node| !is_link[node.index()] && !circuit.is_inside(node)) {
            let form = match (Step::of(graph, node), graph.op(node)) {
                _ if circuit.is_output(node) => {
                    self.program.add_column(Column { denominator: Some(1), ..Column::continuous(0.0, 1.0) })
                }
                (Some(_), Op::Constant(_)) => continue,
                (Some(_), _) if !chains.is_shared(node) => continue,
                (Some(_), _) => match self.form([(node, 1.0)]) {
                    form if form.terms.len() > LONGEST_SHARED_SUM && in_sums[node.index()] => {
                        self.named(form, graph.range(node))
                    }
                    form if has_amounts && in_sums[node.index()] && self.is_stock(node, &form) => {
                        let range = graph.range(node);
                        let stock = self.program.add_column(Column::integer(range.low, range.high));
                        self.program.add_row(&form - &stock, Sense::Equal);
                        stock
                    }
                    form => form,
                },
                (None, Op::Input(index)) => inputs[index as usize].clone(),
                (None, _) => self
                    .operation(node, polarities[node.index()], &chains)
                    .map_err(|kind| Obstacle { kind, origin: graph.origin_of(node) })?,
            };
            self.forms.insert(node, form);
        }
        self.add_circuit(&circuit, &polarities);
        Ok(())
    }

    /// Whether it is a running total of whole numbers, such as the machines bought so far. Branching on what is owned
    /// moves the bound, where branching on one day's purchase only shifts that to the next day.
    fn is_stock(&self, node: Node, form: &Form) -> bool {
        let is_count = |&(column, weight): &(usize, f64)| weight == 1.0 && self.program.columns[column].is_integer();
        self.graph.range(node).whole && form.constant == 0.0 && form.terms.len() == 2 && form.terms.iter().all(is_count)
    }

    fn form(&self, sum: impl IntoIterator<Item = (Node, f64)>) -> Form {
        let expanded = expand(self.graph, sum, |node| self.forms.contains_key(&node));
        Form::sum(expanded.terms.iter().map(|(node, weight)| (&self.forms[node], *weight))) + expanded.constant
    }

    fn bounded(&self, node: Node) -> Bounded {
        let range = self.graph.range(node);
        self.within(self.form([(node, 1.0)]), range.low, range.high)
    }

    fn within(&self, form: Form, low: f64, high: f64) -> Bounded {
        Bounded { low: low.max(-self.program.highest(&-&form)), high: high.min(self.program.highest(&form)), form }
    }

    fn difference(&self, a: &Bounded, b: &Bounded) -> Bounded {
        self.within(&a.form - &b.form, a.low - b.high, a.high - b.low)
    }

    fn make_room(&self, columns: f64) -> Result<(), ObstacleKind> {
        match columns {
            f64::INFINITY => Err(ObstacleKind::NoBound),
            _ if self.program.columns.len() as f64 + columns > self.most_columns as f64 => Err(ObstacleKind::TooLarge),
            _ => Ok(()),
        }
    }

    /// Counts entries that are about to be read or written.
    fn spend(&mut self, entries: f64) -> Result<(), ObstacleKind> {
        if entries == f64::INFINITY {
            return Err(ObstacleKind::NoBound);
        }
        self.entries_left = self.entries_left.checked_sub(entries as usize).ok_or(ObstacleKind::TooLarge)?;
        Ok(())
    }

    fn binary(&mut self) -> Form {
        self.program.add_column(Column::integer(0.0, 1.0))
    }

    /// A column that equals the form.
    fn named(&mut self, form: Form, range: Range) -> Form {
        let denominator = if range.whole { Some(1) } else { self.program.full_denominator(&form) };
        let column = self.program.add_column(Column {
            low: range.low,
            high: range.high,
            kind: ColumnKind::Implied,
            denominator,
        });
        self.program.add_row(&form - &column, Sense::Equal);
        column
    }

    fn constrain(&mut self, constraint: &Constraint) -> usize {
        let first = self.program.rows.len();
        let form = self.form([(constraint.left, 1.0), (constraint.right, -1.0)]);
        let polarity = Polarity::of_constraint(self.graph, constraint);
        let sense = match constraint.relation {
            Relation::Equal if polarity.up && polarity.down && !constraint.is_loosened() => Sense::Equal,
            Relation::Below => Sense::Below,
            _ if constraint.tolerance == 0.0 => Sense::AtMostExactly,
            _ => Sense::AtMost,
        };
        let slack = if constraint.is_loosened() { self.slack(constraint) } else { Form::constant(0.0) };
        let forms = [(polarity.down, form.clone()), (polarity.up && sense != Sense::Equal, -&form)];
        for (_, form) in forms.into_iter().filter(|(needed, _)| *needed) {
            let row = self.program.on_lattice(&form - &slack, sense);
            self.program.rows.push(row);
        }
        first
    }

    /// Most of a constraint's tolerance, as a share of a side whose size is linear.
    fn slack(&self, constraint: &Constraint) -> Form {
        const USED: f64 = 0.9;
        let graph = self.graph;
        let sides = [constraint.left, constraint.right];
        let constant = sides.iter().filter_map(|&side| graph.as_constant(side)).map(f64::abs).fold(0.0, f64::max);
        let size = |side: Node| match graph.range(side) {
            _ if graph.as_constant(side).is_some() => None,
            Range { low: 0.0.., .. } => Some(self.form([(side, 1.0)])),
            Range { high: ..=0.0, .. } => Some(self.form([(side, -1.0)])),
            _ => None,
        };
        let varying = if constant == 0.0 { sides.into_iter().find_map(size) } else { None };
        &varying.unwrap_or(Form::constant(constant)) * (USED * constraint.tolerance)
    }
}

/// The sum of some forms.
fn total<'a>(forms: impl IntoIterator<Item = &'a Form>) -> Form {
    Form::sum(forms.into_iter().map(|form| (form, 1.0)))
}

/// 1 less a logical.
fn opposite(logical: &Form) -> Form {
    -logical + 1.0
}

/// Whether its values are whole numbers so small that two which differ never compare as equal.
fn compares_exactly(range: Range) -> bool {
    const LARGEST: f64 = 1e13;
    range.whole && range.errors == 0 && range.magnitude() < LARGEST
}

fn finite(bound: f64) -> Result<f64, ObstacleKind> {
    if bound.is_finite() { Ok(bound) } else { Err(ObstacleKind::NoBound) }
}
