//! Proof by linear programming, with whole numbers where the problem has them or its branches need them.
//!
//! `encode` turns the graph into a `program`. Our own `tree` solves that, `audit` checks its bounds, and `realise` makes a
//! true point of its values. Solvers that are not ours are `outside`.

mod audit;
mod bounds;
mod cuts;
mod encode;
mod helper;
mod installed;
mod linear;
mod outside;
mod program;
mod realise;
mod scaling;
mod sensitivity;
mod simplex;
mod sparsify;
mod strategy;
mod strict;
#[cfg(test)]
mod tests;
mod ties;
mod tree;
mod unbounded;

use std::sync::Arc;

pub use helper::Helper;
pub use installed::check_installed;
pub use linear::Vertex;
pub use program::{Form, Program, Row, Sense, Separator};
pub use sensitivity::sensitivity;
pub use strategy::Programming;
pub use ties::{has_moved, skew};
pub use tree::{Status, Tree};

use super::rewrite::{Recoding, with_counts, with_joint_choices};
use super::{Obstacle, Problem};
use program::Decoder;

/// Encodings that add more columns than this are hopeless, unless the user insists.
pub const MOST_ADDED_COLUMNS: usize = 30_000;

/// A program whose bound holds for the problem.
pub fn program(problem: &Problem, most_added_columns: usize) -> Result<Program, Obstacle> {
    let mut program = encode::program(problem, most_added_columns)?;
    program.add_totals();
    sparsify::sparsify(&mut program);
    Ok(program)
}

/// The same, in whichever variables make it strongest. A decoder gives the values of those that they replace.
fn recoded_program(problem: &Problem, most_added_columns: usize) -> Result<Program, Obstacle> {
    let Some((recoded, recoding)) = with_counts(problem).or_else(|| with_joint_choices(problem)) else {
        return program(problem, most_added_columns);
    };
    let mut program = program(&recoded, most_added_columns).or_else(|_| program(problem, most_added_columns))?;
    if program.variables > problem.variables.len() {
        program.decoders.push(Arc::new(recoding));
    }
    Ok(program)
}

impl Decoder for Recoding {
    fn decode(&self, values: &mut [f64]) {
        self.restore(values);
    }
}
