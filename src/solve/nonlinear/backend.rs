//! The adapter to basin's two local solvers: L-BFGS-B within bounds, and SLSQP with constraints.

use std::cell::RefCell;
use std::convert::Infallible;

use basin::{
    BoxBounds, Constrained, ConstraintJacobian, ConstraintSet, ConstraintSolveError, Constraints, CostFunction,
    DenseMatrix, Executor, FirstOrderState, Gradient, Lbfgsb, NonlinearBlock, NonlinearBlocks, NonlinearEqualityValues,
    NonlinearInequalityValues, SelectedFirstOrderState, Slsqp, State, StepOutcome, Termination,
};

use super::subproblem::{Row, Subproblem, dot};
use crate::solve::work;

const SQP_ITERATIONS: usize = 200;
const SQP_ACCURACY: f64 = 1e-12;

/// When a minimisation within bounds ends.
#[derive(Clone, Copy)]
pub struct Limit {
    pub flat_slope: f64,
    pub iterations: usize,
    /// Whether it also ends once the evaluator's work is spent.
    pub may_pause: bool,
}

/// A position, and a function's value and gradient there.
struct Sample {
    position: Vec<f64>,
    value: f64,
    slopes: Vec<f64>,
}

/// A function for L-BFGS-B, which remembers its lowest sample.
struct Descending<'a, 'b, 'c, F> {
    subproblem: &'a mut Subproblem<'b, 'c>,
    function: F,
    lowest: Sample,
}

impl<F: FnMut(&mut Subproblem, &mut [f64]) -> f64> Descending<'_, '_, '_, F> {
    fn sample(&mut self, position: &[f64]) -> (f64, Vec<f64>) {
        let mut slopes = vec![0.0; position.len()];
        let value =
            if self.subproblem.visit(position) { (self.function)(self.subproblem, &mut slopes) } else { f64::NAN };
        let lowest = &mut self.lowest;
        if !value.is_finite() || !slopes.iter().all(|slope| slope.is_finite()) {
            // An error looks like the far side of a valley, so that the line search steps back from it.
            let rise = (dot(&lowest.slopes, position) - dot(&lowest.slopes, &lowest.position)).abs();
            return (lowest.value + rise, lowest.slopes.iter().map(|slope| -3.0 * slope).collect());
        }
        if value <= lowest.value {
            lowest.value = value;
            lowest.position.copy_from_slice(position);
            lowest.slopes.copy_from_slice(&slopes);
        }
        (value, slopes)
    }
}

struct Bounded<'a, T>(&'a RefCell<T>);

impl<F: FnMut(&mut Subproblem, &mut [f64]) -> f64> CostFunction for Bounded<'_, Descending<'_, '_, '_, F>> {
    type Param = Vec<f64>;
    type Output = f64;
    type Error = Infallible;

    fn cost(&self, position: &Vec<f64>) -> Result<f64, Infallible> {
        Ok(self.0.borrow_mut().sample(position).0)
    }
}

impl<F: FnMut(&mut Subproblem, &mut [f64]) -> f64> Gradient for Bounded<'_, Descending<'_, '_, '_, F>> {
    type Gradient = Vec<f64>;

    fn gradient(&self, position: &Vec<f64>) -> Result<Vec<f64>, Infallible> {
        Ok(self.0.borrow_mut().sample(position).1)
    }

    fn cost_and_gradient(&self, position: &Vec<f64>) -> Result<(f64, Vec<f64>), Infallible> {
        Ok(self.0.borrow_mut().sample(position))
    }
}

/// Minimises a function within the bounds alone. It gives its value and fills in its slopes where the subproblem stands.
/// Leaves the subproblem at the position that it returns.
pub fn minimise_within_bounds(
    subproblem: &mut Subproblem,
    start: Vec<f64>,
    limit: Limit,
    function: impl FnMut(&mut Subproblem, &mut [f64]) -> f64,
) -> Vec<f64> {
    let ((lower, upper), size) = (subproblem.bounds(), start.len());
    let lowest = Sample { position: start.clone(), value: f64::INFINITY, slopes: vec![0.0; size] };
    let descending = RefCell::new(Descending { subproblem, function, lowest });
    let bounds = ConstraintSet::new().with_bounds(BoxBounds::new(Some(lower), Some(upper)));
    let solver = Lbfgsb::new().with_absolute_projected_gradient_tolerance(limit.flat_slope);
    let executor = Executor::new(Constrained::new(Bounded(&descending), bounds), solver, FirstOrderState::new(start));
    if let Ok(mut stepper) = executor.max_iter(limit.iterations as u64).into_stepper() {
        while matches!(stepper.step(), Ok(StepOutcome::Continue)) {
            let subproblem = &mut descending.borrow_mut().subproblem;
            subproblem.evaluator.work += work::quasi_newton_step(size);
            if subproblem.must_stop() || (limit.may_pause && subproblem.evaluator.is_spent()) {
                break;
            }
        }
    }
    let Descending { subproblem, lowest, .. } = descending.into_inner();
    subproblem.visit(&lowest.position);
    lowest.position
}

/// A subproblem for SLSQP, whose line search steps back from NaN by itself.
struct DenseProblem<'a, 'b, 'c> {
    subproblem: RefCell<&'a mut Subproblem<'b, 'c>>,
    rows: Vec<Row>,
    equalities: usize,
    bounds: (Vec<f64>, Vec<f64>),
}

type Answer<T> = Result<T, ConstraintSolveError<Infallible>>;

impl DenseProblem<'_, '_, '_> {
    fn residuals(&self, position: &[f64], rows: &[Row]) -> Answer<Vec<f64>> {
        let mut subproblem = self.subproblem.borrow_mut();
        subproblem.visit(position);
        Ok(rows.iter().map(|row| row.residual(subproblem.evaluator)).collect())
    }
}

impl CostFunction for DenseProblem<'_, '_, '_> {
    type Param = Vec<f64>;
    type Output = f64;
    type Error = Infallible;

    fn cost(&self, position: &Vec<f64>) -> Result<f64, Infallible> {
        let mut subproblem = self.subproblem.borrow_mut();
        Ok(if subproblem.visit(position) { subproblem.objective() } else { f64::NAN })
    }
}

impl Gradient for DenseProblem<'_, '_, '_> {
    type Gradient = Vec<f64>;

    fn gradient(&self, position: &Vec<f64>) -> Result<Vec<f64>, Infallible> {
        let (mut subproblem, mut slopes) = (self.subproblem.borrow_mut(), vec![0.0; position.len()]);
        subproblem.visit(position);
        subproblem.slopes(1.0, [], &mut slopes);
        Ok(slopes)
    }
}

impl Constraints for DenseProblem<'_, '_, '_> {
    type Set =
        ConstraintSet<BoxBounds<Vec<f64>>, basin::NoLinearConstraints, NonlinearBlocks<NonlinearBlock, NonlinearBlock>>;

    fn constraints(&self) -> <Self::Set as basin::ConstraintDescription>::Borrowed<'_> {
        ConstraintSet::new()
            .with_bounds(BoxBounds::new(Some(&self.bounds.0), Some(&self.bounds.1)))
            .with_nonlinear_equalities(self.equalities)
            .with_nonlinear_inequalities(self.rows.len() - self.equalities)
    }
}

impl NonlinearEqualityValues for DenseProblem<'_, '_, '_> {
    type Param = Vec<f64>;
    type Values = Vec<f64>;
    type Error = Infallible;

    fn nonlinear_equalities(&self, position: &Vec<f64>) -> Answer<Vec<f64>> {
        self.residuals(position, &self.rows[..self.equalities])
    }
}

impl NonlinearInequalityValues for DenseProblem<'_, '_, '_> {
    type Param = Vec<f64>;
    type Values = Vec<f64>;
    type Error = Infallible;

    fn nonlinear_inequalities(&self, position: &Vec<f64>) -> Answer<Vec<f64>> {
        self.residuals(position, &self.rows[self.equalities..])
    }
}

impl ConstraintJacobian for DenseProblem<'_, '_, '_> {
    type Param = Vec<f64>;
    type Jacobian = DenseMatrix<f64>;
    type Error = Infallible;

    fn constraint_jacobian(&self, position: &Vec<f64>) -> Answer<DenseMatrix<f64>> {
        let (mut subproblem, mut entries) = (self.subproblem.borrow_mut(), vec![0.0; self.rows.len() * position.len()]);
        subproblem.visit(position);
        for (&row, slopes) in self.rows.iter().zip(entries.chunks_mut(position.len())) {
            subproblem.slopes(0.0, [(row, 1.0)], slopes);
        }
        Ok(DenseMatrix::from_row_slice(self.rows.len(), position.len(), &entries))
    }
}

/// Runs SLSQP from the origin of a subproblem with at least one axis. Gives where it ended, and whether it converged.
pub fn minimise_with_constraints(subproblem: &mut Subproblem) -> (Vec<f64>, bool) {
    subproblem.drop_dependent_equalities();
    let (size, rows, bounds) = (subproblem.dimensions(), subproblem.rows.clone(), subproblem.bounds());
    let work = work::quadratic_program(size, rows.len());
    let equalities = rows.partition_point(Row::is_equality);
    let dense = DenseProblem { subproblem: RefCell::new(subproblem), rows, equalities, bounds };
    let solver = Slsqp::new().with_absolute_accuracy_tolerance(SQP_ACCURACY);
    let executor = Executor::new(&dense, solver, SelectedFirstOrderState::new(vec![0.0; size]));
    let Ok(mut stepper) = executor.max_iter(SQP_ITERATIONS as u64).into_stepper() else {
        return (vec![0.0; size], false);
    };
    while matches!(stepper.step(), Ok(StepOutcome::Continue)) {
        let mut subproblem = dense.subproblem.borrow_mut();
        subproblem.evaluator.work += work;
        if subproblem.must_stop() || subproblem.evaluator.is_spent() {
            break;
        }
    }
    let converged = stepper.finished().is_some_and(|report| matches!(report.termination, Termination::Converged(_)));
    (stepper.state().param().clone(), converged)
}
