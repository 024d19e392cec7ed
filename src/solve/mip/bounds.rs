//! Keeping big-M small: bounds from a linear relaxation, and coefficients cut down to what they need to be.

use rustc_hash::FxHashMap;

use super::backend::{Run, State};
use super::program::{Column, Form, Program, Row, Sense};
use crate::graph::Op;
use crate::graph::linear::expand;
use crate::solve::presolve::{Empty, presolved, tighten};
use crate::solve::{Control, Problem, Relation};

/// Variables wider than this are worth two linear programs each.
const WIDE: f64 = 1e4;
/// Variables times the size of the relaxation.
const MOST_EFFORT: usize = 2_000_000;

/// The same problem with its wide variables within what its linear part allows.
pub fn bounded_by_relaxation(problem: &Problem, control: &Control) -> Result<Problem, Empty> {
    let mut program = relaxation(problem);
    let mut variables = problem.variables.clone();
    let size: usize = program.rows.iter().map(|row| row.form.terms.len() + 10).sum();
    let wide = variables.iter_mut().enumerate().filter(|(_, variable)| variable.high - variable.low > WIDE);
    for (index, variable) in wide.take(MOST_EFFORT / size.max(1)) {
        let [low, high] = [1.0, -1.0].map(|sign| {
            program.objective = &Form::column(index) * sign;
            let run = Run::to_the_end(&program, control);
            sign * if run.state == State::Optimal { run.bound } else { f64::NEG_INFINITY }
        });
        tighten(variable, low, high);
    }
    presolved(&problem.restricted(variables))
}

/// The constraints, with each term that is not linear as a free column within its range.
fn relaxation(problem: &Problem) -> Program {
    let graph = &problem.graph;
    let mut program = Program::new(problem.variables.iter().map(|v| Column::continuous(v.low, v.high)).collect());
    let mut columns = FxHashMap::default();
    for constraint in problem.constraints.iter().filter(|constraint| !constraint.is_loosened()) {
        let sum = expand(graph, [(constraint.left, 1.0), (constraint.right, -1.0)], |_| false);
        for &(node, _) in &sum.terms {
            columns.entry(node).or_insert_with(|| match (graph.op(node), graph.range(node)) {
                (Op::Input(index), _) => Form::column(index as usize),
                (_, range) => program.add_column(Column::continuous(range.low, range.high)),
            });
        }
        let form = Form::sum(sum.terms.iter().map(|(node, weight)| (&columns[node], *weight))) + sum.constant;
        program.add_row(form, if constraint.relation == Relation::Equal { Sense::Equal } else { Sense::AtMost });
    }
    program
}

/// The position in the row of its largest coefficient on an integer, and its ratio to the row's next largest.
fn largest_big_m(program: &Program, row: &Row) -> Option<(usize, f64)> {
    let terms = || {
        row.form
            .terms
            .iter()
            .enumerate()
            .map(|(position, &(column, coefficient))| (position, column, coefficient.abs()))
    };
    let (switch, _, size) =
        terms().filter(|&(_, column, _)| program.columns[column].is_integer()).max_by(|a, b| a.2.total_cmp(&b.2))?;
    let is_binary = |column: usize| {
        program.columns[column].is_integer() && program.columns[column].high - program.columns[column].low <= 1.0
    };
    let others = terms()
        .filter(|&(position, column, _)| position != switch && !is_binary(column))
        .map(|(.., size)| size)
        .reduce(f64::max);
    let others = others
        .or_else(|| terms().filter(|&(position, ..)| position != switch).map(|(.., size)| size).reduce(f64::max))?;
    Some((switch, size / others))
}

/// Lowers each row's largest coefficient on a binary to the least that still switches the row off, and returns the
/// largest big-M that is left.
pub fn shrink_big_ms(program: &mut Program) -> f64 {
    let mut largest = 1.0;
    for index in 0..program.rows.len() {
        let row = &program.rows[index];
        let Some((position, _)) = largest_big_m(program, row).filter(|&(_, ratio)| ratio > 10.0) else { continue };
        let (column, coefficient) = row.form.terms[position];
        let mut rest = row.form.clone();
        rest.terms.remove(position);
        let (highest, switch) = (program.highest(&rest), program.columns[column]);
        // How far the row stays from binding at the value of the binary that loosens it.
        let spare = -(highest + coefficient.min(0.0));
        if row.sense == Sense::AtMost
            && (switch.low, switch.high) == (0.0, 1.0)
            && spare > 0.0
            && spare < coefficient.abs()
        {
            let form = &mut program.rows[index].form;
            form.terms[position].1 = if coefficient < 0.0 { -highest } else { coefficient - spare };
            form.constant += if coefficient < 0.0 { 0.0 } else { spare };
        }
        largest = largest_big_m(program, &program.rows[index]).map_or(largest, |(_, ratio)| ratio.max(largest));
    }
    largest
}
