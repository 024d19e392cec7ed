//! What each kind of step costs. Turns are counted in these units, so a seed gives the same run on any machine.

/// Effort in nominal nanoseconds.
pub type Work = f64;

/// Scoring and judging one candidate of the search in so many simple operations. Its moves count their own work.
pub fn searched_candidate(operations: usize) -> Work {
    15.0 + 0.2 * operations as f64
}

/// Scoring one point of a box, and checking so many variables and constraints.
pub fn counted_point(operations: usize, checks: usize) -> Work {
    0.4 * operations as f64 + 2.0 * checks as f64
}

/// One round of propagation over so many nodes.
pub fn propagation(nodes: usize) -> Work {
    40.0 * nodes as f64
}

/// Encoding so many nodes for a solver.
pub fn encoding(nodes: usize) -> Work {
    1500.0 * nodes as f64
}

/// One evaluation in a descent, with its gradient.
pub fn gradient(nodes: usize) -> Work {
    500.0 + 10.0 * nodes as f64
}

/// One pivot of microlp, in a program with so many rows and columns together.
pub fn pivot(size: usize) -> Work {
    1000.0 + 12.0 * size as f64
}

/// Copying so many nodes into a new graph.
pub fn rewriting(nodes: usize) -> Work {
    150.0 * nodes as f64
}

/// One sweep through so many nodes, for their values or for a gradient.
pub fn sweep(nodes: usize) -> Work {
    150.0 + 6.0 * nodes as f64
}

/// One step of L-BFGS-B, apart from its evaluations.
pub fn quasi_newton_step(variables: usize) -> Work {
    2000.0 + 150.0 * variables as f64
}

/// One step of SLSQP, apart from its evaluations.
pub fn quadratic_program(variables: usize, rows: usize) -> Work {
    1000.0 + (3 * variables * (variables + 20) * (variables + rows)) as f64
}

/// So many simple operations of our own simplex method, or of the tree around it.
pub fn simplex(operations: usize) -> Work {
    0.7 * operations as f64
}

/// Tidying and scoring one point, in a graph of so many nodes.
pub fn scoring(nodes: usize) -> Work {
    2000.0 + 60.0 * nodes as f64
}

/// Extending one state of a dynamic program, in so many operations.
pub fn transition(operations: usize) -> Work {
    30.0 + 7.0 * operations as f64
}

/// Sorting so many states, and reading so many of their values.
pub fn thinning(states: usize, values: usize) -> Work {
    90.0 * states as f64 + 3.0 * values as f64
}

/// Reading so many terms, or computing so many values, for tables of them.
pub fn tabulating(operations: usize) -> Work {
    15.0 * operations as f64
}

/// Weighing so many amounts against their rows.
pub fn weighting(operations: usize) -> Work {
    1.5 * operations as f64
}
