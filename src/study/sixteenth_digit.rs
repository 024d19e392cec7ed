//! An answer that stands on the sixteenth digit holds in LibreOffice and fails in Excel. Its continuous values are
//! moved inside until both agree, and what cannot be mended that way is doubted.

use super::Case;
use crate::formula::to_text;
use crate::graph::{Node, Op};
use crate::model::{Checked, Dissent, Doubt, Test, is_same};

/// How far a value is moved, as a share of its size: past the rounding of what it meets, and too little to show.
const NUDGES: [f64; 4] = [-1e-12, 1e-12, -1e-10, 1e-10];
/// Each try recalculates the model twice.
const MOST_TRIES: usize = 400;
const MOST_DOUBTS: usize = 3;

pub struct Agreed {
    /// A point as good as the one given, if that had to be moved.
    pub moved: Option<Vec<f64>>,
    pub doubts: Vec<Doubt>,
}

/// Takes a feasible point and its check.
pub fn agree(case: &Case, point: &[f64], checked: &Checked) -> Agreed {
    let mut dissents = case.dissents(checked);
    let mut best: Vec<f64> = point.to_vec();
    let clock = case.clock.next_step();
    let all = continuous(case, (0..point.len()).collect());
    let singly = dissents.clone().into_iter().flat_map(|dissent| {
        continuous(case, variables_behind(case, dissent))
            .into_iter()
            .map(move |variable| (Some(dissent), vec![variable]))
    });
    let moves = [(None, all)].into_iter().chain(singly).filter(|(_, variables)| !variables.is_empty());
    let mut tries = 0;
    for ((aim, variables), nudge) in moves.flat_map(|each| NUDGES.map(|nudge| (each.clone(), nudge))) {
        if dissents.is_empty() || tries == MOST_TRIES || clock.cuts() {
            break;
        }
        if aim.is_some_and(|aim| !dissents.contains(&aim)) {
            continue;
        }
        tries += 1;
        let trial = nudged(case, &best, &variables, nudge);
        let Ok(again) = case.check(&trial) else { continue };
        let is_as_good = again.costs.iter().zip(&checked.costs).all(|(&a, &b)| is_same(Some(a), Some(b)));
        if again.is_feasible && is_as_good {
            let left = case.dissents(&again);
            if left.len() < dissents.len() {
                (best, dissents) = (trial, left);
            }
        }
    }
    let doubts = dissents.iter().take(MOST_DOUBTS).filter_map(|&dissent| doubt(case, &best, dissent)).collect();
    Agreed { moved: (best != point).then_some(best), doubts }
}

fn continuous(case: &Case, mut variables: Vec<usize>) -> Vec<usize> {
    variables.retain(|&index| !case.problem.variables[index].whole);
    variables
}

fn variables_behind(case: &Case, dissent: Dissent) -> Vec<usize> {
    let roots: Vec<Node> = match dissent {
        Dissent::Target => vec![case.problem.objective],
        Dissent::Constraint(position) => match case.tests[position] {
            Test::Relation(left, _, right) => vec![left, right],
            Test::Holds(holds) => vec![holds],
        },
    };
    let graph = &case.problem.graph;
    let variable = |node| if let Op::Input(index) = graph.op(node) { Some(index as usize) } else { None };
    graph.cone(roots).into_iter().filter_map(variable).collect()
}

/// Among others a 0 stays as it is. Alone, it moves by a share of the largest value.
fn nudged(case: &Case, point: &[f64], variables: &[usize], nudge: f64) -> Vec<f64> {
    let largest = point.iter().map(|value| value.abs()).fold(1.0, f64::max);
    let mut moved = point.to_vec();
    for &index in variables {
        let size = if point[index] == 0.0 && variables.len() == 1 { largest } else { point[index].abs() };
        moved[index] = case.problem.variables[index].nearest(point[index] + nudge * size);
    }
    moved
}

fn doubt(case: &Case, point: &[f64], dissent: Dissent) -> Option<Doubt> {
    let workbook = case.formulas.workbook;
    let (cell, effect) = match case.source_of(point, dissent) {
        Some((cell, here, there)) => {
            let [here, there] = [here, there].map(|value| to_text(&value).unwrap_or_else(|kind| kind.text().into()));
            (cell, format!("it is {here} to 15 digits, as it was taken, but Excel may show {there}"))
        }
        None => (*case.cells_of(dissent).first()?, "its rule holds to 15 digits, but may fail in Excel".into()),
    };
    let decision = variables_behind(case, dissent).first().map(|&index| case.model.decisions[index].cell);
    let answer = decision.map_or("the answer".into(), |cell| format!("the answer for {}", workbook.address(cell)));
    let text = format!(
        "{} turns on the sixteenth digit with {answer}: {effect}. \
         Put ROUND(…, 10) around the difference or the lookup's key in its formula.",
        workbook.address(cell)
    );
    Some(Doubt::new(workbook, cell, text))
}
