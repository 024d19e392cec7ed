//! What solves a [`Program`](super::Program): our own tree, microlp or HiGHS.

use crate::solve::portfolio::Bound;
use crate::solve::{Control, Work};

/// Takes the columns' values at a point that meets the program. Returns the objective that is now to be beaten.
pub type Accept<'a> = &'a mut dyn FnMut(&[f64]) -> f64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Unfinished,
    /// It has done all that it can. Its bound says whether that is a proof.
    Finished,
    /// The relaxation seems to have no bottom, which is still to be confirmed.
    Unbounded,
}

pub trait Backend {
    /// Does about this much more, for points whose objective is below the cutoff.
    fn advance(&mut self, work: Work, cutoff: f64, control: &Control, accept: Accept);

    /// Takes the variables' values at a good point.
    fn suggest(&mut self, _point: &[f64]) {}

    fn status(&self) -> Status;

    /// On the points that beat the last cutoff.
    fn bound(&self) -> Bound;

    /// In all.
    fn work(&self) -> Work;
}
