//! Shadow prices and reduced costs of a linear program, and how far they hold.

use super::encode::encode;
use super::linear::{Ending, Vertex, solve, solve_from};
use super::program::{Column, Form, Program, Sense};
use super::ties::is_only_optimum;
use crate::solve::{Control, Problem};

/// Ranges take two more programs per row and column, so larger programs go without.
const LARGEST_RANGED: usize = 260;
const NEGLIGIBLE: f64 = 1e-9;

/// All in terms of the objective, which is minimised.
pub struct Sensitivity {
    /// Per constraint: the change per unit that its right side rises, and how far down and up that holds.
    pub prices: Vec<(f64, Option<[f64; 2]>)>,
    /// Per variable.
    pub reduced_costs: Vec<f64>,
    /// Per variable: its coefficient, and how far down and up that can move with the point staying optimal.
    pub coefficients: Vec<(f64, Option<[f64; 2]>)>,
    /// Whether no other point is as good, if the prices settle that.
    pub is_unique: Option<bool>,
}

/// For a linear problem without whole variables, and an optimal point of it.
pub fn sensitivity(
    problem: &Problem,
    point: &[f64],
    vertex: Option<&Vertex>,
    control: &Control,
) -> Option<Sensitivity> {
    let (program, rows) = encode(problem, usize::MAX / 2).ok().filter(|(program, _)| !program.has_integers())?;
    let Ending::Optimal(optimum) = solve_from(&program, vertex, control) else { return None };
    let duals: Vec<f64> = optimum.multipliers.iter().map(|multiplier| 0.0 - multiplier).collect();
    let mut costs = vec![0.0; program.columns.len()];
    program.objective.terms.iter().for_each(|&(column, coefficient)| costs[column] = coefficient);
    let mut reduced = costs.clone();
    let mut sizes: Vec<f64> = costs.iter().map(|cost| cost.abs()).collect();
    for (row, dual) in program.rows.iter().zip(&duals) {
        for &(column, coefficient) in &row.form.terms {
            reduced[column] -= dual * coefficient;
            sizes[column] += (dual * coefficient).abs();
        }
    }
    reduced
        .iter_mut()
        .zip(sizes)
        .filter(|(cost, size)| cost.abs() <= NEGLIGIBLE * size)
        .for_each(|(cost, _)| *cost = 0.0);

    let ranged = program.rows.len() + program.columns.len() <= LARGEST_RANGED && program.columns.len() == point.len();
    let face = ranged.then(|| optimal_face(&program, &duals, &reduced));
    let cone = ranged.then(|| supporting_prices(&program, point, &costs));
    let reach = |base: &Option<Program>, row: usize| reach(base.as_ref()?, row, control);
    Some(Sensitivity {
        prices: rows.iter().map(|&row| (duals[row], reach(&face, row))).collect(),
        reduced_costs: reduced[..point.len()].to_vec(),
        coefficients: (0..point.len()).map(|column| (costs[column], reach(&cone, column))).collect(),
        is_unique: is_only_optimum(problem, point, program, &optimum, &reduced, control),
    })
}

/// The points that these prices prove optimal: rows with a price bind, and columns with a cost stay at their bound.
fn optimal_face(program: &Program, duals: &[f64], reduced: &[f64]) -> Program {
    let mut face = program.clone();
    face.rows.iter_mut().zip(duals).filter(|(_, dual)| **dual != 0.0).for_each(|(row, _)| row.sense = Sense::Equal);
    for (column, &cost) in face.columns.iter_mut().zip(reduced) {
        match cost {
            _ if cost > 0.0 && column.low.is_finite() => column.high = column.low,
            _ if cost < 0.0 && column.high.is_finite() => column.low = column.high,
            _ => {}
        }
    }
    face
}

/// The prices that prove this point optimal. It has a row per column: prices times its entries, less its cost, is 0.
fn supporting_prices(program: &Program, point: &[f64], costs: &[f64]) -> Program {
    let mut cone = Program::new(Vec::new());
    let mut balances: Vec<Form> = costs.iter().map(|cost| Form::constant(-cost)).collect();
    let free_if = |open: bool, end: f64| if open { end } else { 0.0 };
    for row in program.rows.iter().filter(|row| row.form.value(point) >= -1e-7 * row.form.activity(point)) {
        cone.add_column(Column::continuous(f64::NEG_INFINITY, free_if(row.sense == Sense::Equal, f64::INFINITY)));
        row.form
            .terms
            .iter()
            .for_each(|&(column, coefficient)| balances[column].terms.push((cone.columns.len() - 1, coefficient)));
    }
    for ((column, value), balance) in program.columns.iter().zip(point).zip(balances) {
        let at = |bound: f64| (value - bound).abs() <= NEGLIGIBLE * value.abs();
        let reduced = cone.add_column(Column::continuous(
            free_if(at(column.high), f64::NEG_INFINITY),
            free_if(at(column.low), f64::INFINITY),
        ));
        cone.add_row(&balance + &reduced, Sense::Equal);
    }
    cone
}

/// How far down and up a row's limit can move with the program staying feasible.
fn reach(base: &Program, row: usize, control: &Control) -> Option<[f64; 2]> {
    let mut program = base.clone();
    let shift = program.add_column(Column::continuous(f64::NEG_INFINITY, f64::INFINITY));
    program.rows[row].form = &program.rows[row].form - &shift;
    let [down, up] = [1.0, -1.0].map(|sign| {
        program.objective = &shift * sign;
        match solve(&program, control) {
            Ending::Optimal(optimum) => Some(shift.value(&optimum.values)),
            Ending::Unbounded => Some(sign * f64::NEG_INFINITY),
            Ending::Other => None,
        }
    });
    Some([down?.min(0.0), up?.max(0.0)])
}
