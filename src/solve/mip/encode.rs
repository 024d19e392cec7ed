//! From a problem's graph to a program. Every real point has values for the added columns that satisfy all rows, so
//! the program's bound holds for the problem.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::polarity::{Polarity, polarities};
use super::program::{Column, ColumnKind, Form, Program, Sense};
use crate::graph::linear::{Step, expand};
use crate::graph::{Graph, Node, Op, Range};
use crate::solve::{Constraint, Obstacle, ObstacleKind, Problem, Relation};

/// A longer sum that other sums build on gets a column, so that running totals are not quadratic.
const LONGEST_SHARED_SUM: usize = 100;

/// The values that a whole node can take, each with a form that is 1 just when it does.
pub type OneHot = Rc<[(f64, Form)]>;

pub struct Encoder<'a> {
    pub graph: &'a Graph,
    pub program: Program,
    /// For nodes that are not linear, and linear ones that are used more than once.
    pub forms: FxHashMap<Node, Form>,
    pub one_hots: FxHashMap<Node, OneHot>,
    /// Columns written in binary: each digit and its weight.
    pub digits: FxHashMap<usize, Rc<[(Form, f64)]>>,
    pub most_columns: usize,
    /// Whether some variables must all differ.
    pub has_order: bool,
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

/// Also returns the first row of each constraint. For a linear program that is its only row, `left - right`.
pub fn encode(problem: &Problem, most_added_columns: usize) -> Result<(Program, Vec<usize>), Obstacle> {
    let mut problem = problem.clone();
    let members: Vec<Vec<Node>> =
        problem.distinct.clone().iter().map(|group| group.iter().map(|&m| problem.input(m)).collect()).collect();
    let graph = &problem.graph;
    let columns = problem
        .variables
        .iter()
        .map(|v| if v.whole { Column::integer(v.low, v.high) } else { Column::continuous(v.low, v.high) });
    let mut encoder = Encoder {
        graph,
        program: Program::new(columns.collect()),
        forms: FxHashMap::default(),
        one_hots: FxHashMap::default(),
        digits: FxHashMap::default(),
        most_columns: problem.variables.len() + most_added_columns,
        has_order: !members.is_empty(),
    };
    let cone = graph.cone(problem.roots().chain(members.iter().flatten().copied()));
    let polarities = polarities(&problem, &cone);
    let (mut uses, mut in_sums) = (vec![0u32; graph.size()], vec![false; graph.size()]);
    problem.roots().chain(cone.iter().flat_map(|&node| graph.operands(node))).for_each(|node| uses[node.index()] += 1);
    cone.iter()
        .filter_map(|&node| Step::of(graph, node))
        .flat_map(Step::terms)
        .for_each(|(node, _)| in_sums[node.index()] = true);
    for &node in &cone {
        let form = match (Step::of(graph, node), graph.op(node)) {
            (Some(_), Op::Constant(_)) => continue,
            (Some(_), _) if uses[node.index()] < 2 => continue,
            (Some(_), _) => match encoder.form([(node, 1.0)]) {
                form if form.terms.len() > LONGEST_SHARED_SUM && in_sums[node.index()] => {
                    encoder.named(form, graph.range(node))
                }
                form => form,
            },
            (None, Op::Input(index)) => Form::column(index as usize),
            (None, _) => encoder
                .operation(node, polarities[node.index()])
                .map_err(|kind| Obstacle { kind, origin: graph.origin_of(node) })?,
        };
        encoder.forms.insert(node, form);
    }
    encoder.program.objective = encoder.form([(problem.objective, 1.0)]);
    let rows = problem.constraints.iter().map(|constraint| encoder.constrain(constraint)).collect();
    members.iter().try_for_each(|group| encoder.all_different(group))?;
    let program = encoder.program;
    let finite = program.objective.is_finite() && program.rows.iter().all(|row| row.form.is_finite());
    if finite { Ok((program, rows)) } else { Err(ObstacleKind::TooLarge.into()) }
}

impl Encoder<'_> {
    pub fn form(&self, sum: impl IntoIterator<Item = (Node, f64)>) -> Form {
        let expanded = expand(self.graph, sum, |node| self.forms.contains_key(&node));
        Form::sum(expanded.terms.iter().map(|(node, weight)| (&self.forms[node], *weight))) + expanded.constant
    }

    pub fn bounded(&self, node: Node) -> Bounded {
        let range = self.graph.range(node);
        self.within(self.form([(node, 1.0)]), range.low, range.high)
    }

    pub fn within(&self, form: Form, low: f64, high: f64) -> Bounded {
        Bounded { low: low.max(-self.program.highest(&-&form)), high: high.min(self.program.highest(&form)), form }
    }

    pub fn difference(&self, a: &Bounded, b: &Bounded) -> Bounded {
        self.within(&a.form - &b.form, a.low - b.high, a.high - b.low)
    }

    pub fn make_room(&self, columns: f64) -> Result<(), ObstacleKind> {
        match columns {
            f64::INFINITY => Err(ObstacleKind::NoBound),
            _ if self.program.columns.len() as f64 + columns > self.most_columns as f64 => Err(ObstacleKind::TooLarge),
            _ => Ok(()),
        }
    }

    pub fn binary(&mut self) -> Form {
        self.program.add_column(Column::integer(0.0, 1.0))
    }

    /// A column that equals the form.
    pub fn named(&mut self, form: Form, range: Range) -> Form {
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
        let size = [constraint.left, constraint.right].map(|side| self.graph.as_constant(side).map_or(1.0, f64::abs));
        let slack =
            if constraint.is_loosened() { 0.9 * constraint.tolerance * size[0].max(size[1]).max(1.0) } else { 0.0 };
        let forms = [(polarity.down, form.clone()), (polarity.up && sense != Sense::Equal, -&form)];
        for (_, form) in forms.into_iter().filter(|(needed, _)| *needed) {
            let row = self.program.on_lattice(form + -slack, sense);
            self.program.rows.push(row);
        }
        first
    }

    fn all_different(&mut self, members: &[Node]) -> Result<(), ObstacleKind> {
        let mut takers: Vec<(f64, Form)> = Vec::new();
        for &member in members {
            takers.extend_from_slice(&self.one_hot(member)?);
        }
        takers.sort_by(|a, b| a.0.total_cmp(&b.0));
        let by_value = || takers.chunk_by(|a, b| a.0 == b.0);
        let sense = if by_value().count() == members.len() { Sense::Equal } else { Sense::AtMost };
        by_value()
            .for_each(|rivals| self.program.add_row(Form::sum(rivals.iter().map(|(_, hot)| (hot, 1.0))) + -1.0, sense));
        Ok(())
    }
}
