//! Functions as values: making one from a `LAMBDA`, and calling it.

use std::rc::Rc;
use std::sync::Arc;

use super::{Frame, Operand};
use crate::formula::syntax::Lambda;
use crate::workbook::ErrorKind;

/// What a call counts against a formula's allowance, so that runaway recursion ends.
const COST_OF_A_CALL: usize = 4;

/// Names in capitals and their values, innermost last.
pub type Variables = Vec<(Arc<str>, Operand)>;

#[derive(Debug)]
pub enum Closure {
    /// With the variables that were in scope where it was written.
    Written(Arc<Lambda>, Variables),
    /// A function passed by its name, as in `BYROW(A1:C9, SUM)`.
    BuiltIn(Box<str>),
}

impl Frame<'_> {
    pub(super) fn closure(&self, lambda: &Arc<Lambda>) -> Operand {
        Operand::Function(Rc::new(Closure::Written(lambda.clone(), self.variables.borrow().clone())))
    }

    /// Runs a task that sees these variables and no others.
    pub(super) fn with_variables<T>(&self, variables: Variables, task: impl FnOnce() -> T) -> T {
        let outer = self.variables.replace(variables);
        let result = task();
        self.variables.replace(outer);
        result
    }

    pub fn invoke(&self, function: &Operand, arguments: &[Operand]) -> Operand {
        if let Err(kind) = self.make_room(1, COST_OF_A_CALL) {
            return kind.into();
        }
        match function {
            Operand::Function(closure) => self.in_array_mode(|| self.run(closure, arguments)),
            Operand::Switch(index, arms) => self.over_switch(*index, arms, |arm| self.invoke(arm, arguments)),
            other => other.as_table().err().unwrap_or(ErrorKind::Value).into(),
        }
    }

    fn run(&self, closure: &Closure, arguments: &[Operand]) -> Operand {
        match closure {
            Closure::BuiltIn(name) => self.call_with(name, arguments),
            Closure::Written(lambda, _) if !(lambda.required..=lambda.parameters.len()).contains(&arguments.len()) => {
                ErrorKind::Value.into()
            }
            Closure::Written(lambda, captured) => {
                let values = arguments.iter().cloned().chain(std::iter::repeat(Operand::Omitted));
                let variables = captured.iter().cloned().chain(lambda.parameters.iter().cloned().zip(values));
                self.with_variables(variables.collect(), || self.evaluate(&lambda.body))
            }
        }
    }
}
