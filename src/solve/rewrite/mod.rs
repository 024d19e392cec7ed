//! Rewriting a problem into an equal one, so that a method's strength does not depend on how the sheet spells it.
//!
//! [`normalised`] runs once, for all methods: `extremes` and `canonical` give each operation one shape, `limits` splits
//! constraints into their parts, `copies` counts by value, `distinct` finds the groups that must all differ, and
//! `pigeonholes` the counts that must be full. `ticks`, `counts`, `joint` and `arrangement` put other variables in the
//! place of some. The rest prepare a problem for a prover.

mod arrangement;
mod canonical;
mod charges;
mod copies;
mod counts;
mod distinct;
mod distribute;
mod errors;
mod extremes;
mod joint;
mod labels;
mod limits;
mod margins;
mod pigeonholes;
mod recoding;
mod tabulate;
#[cfg(test)]
mod tests;
mod ticks;

pub use arrangement::Arrangement;
pub use charges::with_charges_apart;
pub use counts::with_counts;
pub use distinct::kept_apart;
pub use distribute::distributed;
pub use joint::{joint_sets, with_joint_choices};
pub use labels::labels_in_order;
pub use recoding::{Recoding, without_constraints};
pub use tabulate::tabulated_sparingly;
pub use ticks::with_ticks_as_choices;

use super::Problem;
use super::presolve::{Empty, presolved};

/// The same problem in the same variables, narrowed and in normal form.
pub fn normalised(problem: &Problem) -> Result<Problem, Empty> {
    let rewritten = extremes::with_extremes(problem);
    let mut normal = canonical::canonical(&presolved(rewritten.as_ref().unwrap_or(problem))?);
    limits::split(&mut normal);
    copies::count_by_value(&mut normal);
    distinct::gather(&mut normal);
    pigeonholes::fill(&mut normal);
    presolved(&normal)
}

/// The same problem with each function of one small whole number as a table, and without margins or error values.
pub fn simplified(problem: &Problem) -> Problem {
    let mut simple =
        errors::without_errors(&tabulate::tabulated(margins::without_margins(problem).as_ref().unwrap_or(problem)));
    limits::split(&mut simple);
    simple
}
