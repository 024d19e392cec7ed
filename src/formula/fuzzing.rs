//! Evaluating formulas that come from a fuzzer.

use super::testing::{at, workbook};
use super::{Engine, Formulas, Scalar};
use crate::graph::{Range, Sampling};

/// Recalculates this text as a formula, and compiles it with A1 unknown.
///
/// # Panics
///
/// If the two give different numbers.
pub fn evaluate_formula(text: &str) {
    let book = workbook(&[("A2", "-1.5"), ("B1", "red"), ("B2", "=IF(A1>1,A1,\"\")"), ("H9", &format!("={text}"))]);
    let (formulas, given) = (Formulas::new(&book), [(at("A1"), 2.0.into())].into());
    drop(formulas.references(at("H9")));
    let [plain, compiled] = [false, true].map(|is_unknown| {
        let mut engine = Engine::new(&formulas, &given);
        if is_unknown {
            let input = engine.algebra.graph.get_mut().input(0, Range::new(-1.0, 3.0, true));
            engine.give(at("A1"), Scalar::Number(input));
        }
        let result = engine.scalar(at("H9")).ok()?;
        let node = engine.algebra.number(&result).node();
        Some(engine.algebra.graph.get_mut().evaluate(&[2.0], Sampling::default())[node.index()])
    });
    if let Some((plain, compiled)) = plain.zip(compiled).filter(|_| !text.to_uppercase().contains("RAND")) {
        let agree = plain == compiled || (!plain.is_finite() && !compiled.is_finite());
        assert!(agree, "recalculation gives {plain}, and the graph {compiled}");
    }
}
