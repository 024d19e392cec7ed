//! Calling a function: binding its arguments, and repeating it over arrays and over chosen references.

use std::rc::Rc;

use super::memo::Callee;
use super::{Array, Frame, Operand};
use crate::formula::algebra::{Raw, Scalar, Term};
use crate::formula::fault::FaultKind;
use crate::formula::functions::{self, Body, Parameter};
use crate::formula::syntax::Tree;
use crate::workbook::ErrorKind;

/// The arguments of one call. Those of `v` parameters are single values by now, and none is a switch.
pub struct Args<'a> {
    pub frame: &'a Frame<'a>,
    pub items: &'a [Operand],
}

impl<'a> Args<'a> {
    pub fn get(&self, position: usize) -> &'a Operand {
        self.items.get(position).unwrap_or(const { &Operand::Omitted })
    }

    pub fn is_given(&self, position: usize) -> bool {
        !matches!(self.get(position), Operand::Omitted)
    }

    pub fn scalar(&self, position: usize) -> Scalar {
        self.frame.scalar(self.get(position))
    }

    pub fn array(&self, position: usize) -> Rc<Array> {
        self.frame.array(self.get(position))
    }

    pub fn number(&self, position: usize) -> Term<'a> {
        self.frame.algebra.number(&self.scalar(position))
    }

    /// The default is for an argument left out at the end; one left out between commas is 0.
    pub fn number_or(&self, position: usize, default: f64) -> Term<'a> {
        if position < self.items.len() { self.number(position) } else { self.term(default) }
    }

    pub fn term(&self, raw: impl Into<Raw>) -> Term<'a> {
        self.frame.algebra.term(raw)
    }
}

impl Frame<'_> {
    pub(super) fn call(&self, name: &str, trees: &[Tree]) -> Operand {
        let Some(function) = functions::named(name) else {
            let name = name.trim_start_matches("_XLUDF.").trim_start_matches("_XLL.");
            return self.fail(FaultKind::Unsupported(format!("the function {name}").into())).into();
        };
        if !function.signature.takes(trees.len()) {
            return self.fail(FaultKind::Syntax(format!("{name} cannot take {} arguments", trees.len()).into())).into();
        }
        if let Body::Lazy(run) = function.body {
            return run(self, trees);
        }
        let parameter = |position| function.signature.parameter(position);
        let evaluate = |(position, tree)| match parameter(position) {
            Parameter::Array => self.in_array_mode(|| self.evaluate(tree)),
            _ => self.evaluate(tree),
        };
        let operands: Vec<Operand> = trees.iter().enumerate().map(evaluate).collect();
        self.apply(&function.body, &parameter, &operands)
    }

    /// Calls a function that evaluates all its arguments.
    pub fn call_with(&self, name: &str, operands: &[Operand]) -> Operand {
        functions::named(name).map_or(ErrorKind::Name.into(), |function| {
            self.apply(&function.body, &|position| function.signature.parameter(position), operands)
        })
    }

    fn apply(&self, body: &Body, parameter: &dyn Fn(usize) -> Parameter, operands: &[Operand]) -> Operand {
        let is_value = |position| parameter(position) == Parameter::Value;
        let again = |arms: &[Operand]| self.apply(body, parameter, arms);
        if let Some(result) = self.for_each_arm(operands, |position, _| !is_value(position), again) {
            return result;
        }
        let mapped = |&position: &usize| is_value(position) && !matches!(operands[position], Operand::Omitted);
        let positions: Vec<usize> = (0..operands.len()).filter(mapped).collect();
        let values: Vec<Operand> = positions.iter().map(|&position| operands[position].clone()).collect();
        let once = |scalars: &[Scalar]| {
            let mut items = operands.to_vec();
            positions.iter().zip(scalars).for_each(|(&position, scalar)| items[position] = scalar.clone().into());
            let args = Args { frame: self, items: &items };
            if let Err(kind) = self.spend(items.iter().map(|item| item.shape().0).sum()) {
                return kind.into();
            }
            self.remembered(Callee::Function(body), &items, || match body {
                Body::Number(run) => run(&args).into_number().into(),
                Body::Logical(run) => run(&args).into_logical().into(),
                Body::General(run) => run(&args).unwrap_or_else(Operand::from),
                Body::Plain(plain) => functions::call_plain(plain, &args),
                Body::Lazy(_) => Operand::Omitted,
            })
        };
        if values.iter().any(|value| self.is_many(value)) {
            self.remembered(Callee::Function(body), operands, || self.map(&values, &once))
        } else {
            self.map(&values, &once)
        }
    }
}
