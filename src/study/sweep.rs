//! Solving again for each value of one or two inputs.

use rayon::prelude::*;

use super::Case;
use crate::outcome::{Status, Sweep, SweepPoint};
use crate::workbook::Value;

pub fn sweep(case: &Case) -> Option<Sweep> {
    let axes = Some(&case.model.sweeps).filter(|axes| !axes.is_empty())?;
    let grid = axes.iter().fold(vec![Vec::new()], |points: Vec<Vec<Value>>, axis| {
        points
            .iter()
            .flat_map(|point| axis.values.iter().map(|value| [&point[..], std::slice::from_ref(value)].concat()))
            .collect()
    });
    let solve = |inputs: Vec<Value>| {
        let changed = axes.iter().map(|axis| axis.cell).zip(inputs.iter().cloned());
        let verdict = (!case.is_interrupted())
            .then(|| case.with_inputs(changed).and_then(|case| case.judge(&case.solve(&case.problem))))?;
        let (status, answer) = verdict.map_or((Status::Error, None), |verdict| (verdict.status, verdict.answer()));
        Some(SweepPoint { inputs, status, answer })
    };
    let points: Vec<Option<SweepPoint>> = grid.into_par_iter().map(solve).collect();
    Some(Sweep {
        axes: axes.iter().map(|axis| (case.named(Some(axis.cell), &axis.label), axis.values.clone())).collect(),
        points: points.into_iter().map_while(|point| point).collect(),
    })
}
