//! Calling a function: binding its arguments, and repeating it over arrays and over chosen references.

use std::rc::Rc;

use super::crossing::are_crossed;
use super::memo::Callee;
use super::subset::common_subset;
use super::{Array, Frame, Operand};
use crate::formula::algebra::{AS_TOOLPAK_NUMBER, Raw, Scalar, Term};
use crate::formula::fault::FaultKind;
use crate::formula::functions::{self, Body, Function};
use crate::formula::signature::Parameter;
use crate::formula::syntax::{Operator, Tree};
use crate::workbook::{ErrorKind, Value};

/// The arguments of one call. Those of `v` parameters are single values by now. Only those of `s` and `p` can be switches.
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

    /// A number for the functions that began in the Analysis ToolPak.
    pub fn strict_number(&self, position: usize) -> Term<'a> {
        self.frame.algebra.read(&self.scalar(position), &AS_TOOLPAK_NUMBER)
    }

    /// The first error among the arguments as numbers, or else 0.
    pub fn first_error(&self) -> Term<'a> {
        self.frame.algebra.sum((0..self.items.len()).map(|position| self.number(position).replaced_by(0.0)))
    }

    /// A function of an argument that is TRUE or FALSE.
    pub fn for_each_flag(&self, position: usize, function: impl Fn(bool) -> Operand) -> Operand {
        self.frame.cases(self.frame.algebra.condition(&self.scalar(position)), (0, 1), |flag| function(flag == 1))
    }

    /// Calls a function once for each size that the subsets among the arguments can have.
    pub fn for_each_size(&self, function: impl Fn(&Args) -> Result<Operand, ErrorKind>) -> Operand {
        let frame = self.frame;
        let items: Vec<Operand> = self.items.iter().map(|item| frame.by_size(item)).collect();
        let run = |items: &[Operand]| function(&Args { frame, items }).unwrap_or_else(Operand::from);
        frame.for_each_arm(&items, |_, _| true, run).unwrap_or_else(|| run(&items))
    }

    pub fn term(&self, raw: impl Into<Raw>) -> Term<'a> {
        self.frame.algebra.term(raw)
    }
}

impl Frame<'_> {
    pub(super) fn call(&self, name: &str, trees: &[Tree]) -> Operand {
        let Some(function) = functions::named(name) else {
            return match self.defined(name, None) {
                Some(function) if function.is_function() => self.invoke_on(&function, trees),
                _ => self.unknown_function(name),
            };
        };
        // A variable may have the name of a function that its author's program lacked.
        let variable = self
            .variables
            .borrow()
            .iter()
            .rev()
            .find(|(variable, _)| **variable == *name)
            .map(|(_, value)| value.clone());
        if let Some(function) = variable.filter(Operand::is_function) {
            return self.invoke_on(&function, trees);
        }
        let name = functions::shown_name(name);
        if !function.signature.takes(trees.len()) {
            return self.fail(FaultKind::Syntax(format!("{name} cannot take {} arguments", trees.len()).into())).into();
        }
        if let Body::Lazy(run) = function.body {
            return run(self, trees);
        }
        let parameter = |position| function.signature.parameter(position);
        let evaluate = |(position, tree)| match parameter(position) {
            Parameter::Array | Parameter::Lines => self.in_array_mode(|| self.evaluate(tree)),
            Parameter::Cells => self.as_reference(|| self.evaluate(tree)),
            Parameter::Set => self.set(tree),
            _ => self.evaluate(tree),
        };
        let operands: Vec<Operand> = trees.iter().enumerate().map(evaluate).map(|it| self.as_argument(it)).collect();
        // The usual way to find a range's first row needs none of the others numbered.
        if let ("MIN", [Tree::Call(inner, _)]) = (name, trees)
            && matches!(&**inner, "ROW" | "COLUMN")
            && operands[0].is_numbered()
        {
            return operands[0].block((0, 0), (1, 1));
        }
        let apply = |operands: &[Operand]| self.apply(function, operands);
        let is_array = |leaf: &&Operand| matches!(leaf, Operand::Array(_) | Operand::Subset(_));
        if self.program().keeps_arrays.contains(&name) && operands[0].leaves().iter().any(is_array) {
            return self.in_array_mode(|| apply(&operands));
        }
        let is_value = |position| parameter(position) == Parameter::Value;
        self.call_by_reference(name, &operands, &is_value, &apply).unwrap_or_else(|| apply(&operands))
    }

    /// Evaluates an argument whose order and blanks do not count.
    fn set(&self, tree: &Tree) -> Operand {
        if let Tree::Chain(first, rest) = tree
            && rest.iter().all(|(operator, _)| *operator == Operator::Union)
        {
            let trees = [&**first].into_iter().chain(rest.iter().map(|(_, tree)| tree));
            let members: Vec<Operand> = trees.map(|tree| self.evaluate(tree)).collect();
            let join = |all, member| self.combine(Operator::Union, &all, member);
            return self.pooled(&members).unwrap_or_else(|| members[1..].iter().fold(members[0].clone(), join));
        }
        match self.evaluate(tree) {
            Operand::Area(area) => self.with_spills_open(area).unwrap_or(Operand::Area(area)),
            other => other,
        }
    }

    pub(super) fn unknown_function(&self, name: &str) -> Operand {
        let name = name.trim_start_matches("_XLUDF.").trim_start_matches("__XLUDF.").trim_start_matches("_XLL.");
        self.fail(FaultKind::Unsupported(format!("the function {name}").into())).into()
    }

    pub(super) fn invoke_on(&self, function: &Operand, trees: &[Tree]) -> Operand {
        let arguments: Vec<Operand> = self.in_array_mode(|| trees.iter().map(|tree| self.evaluate(tree)).collect());
        self.invoke(function, &arguments)
    }

    /// Calls a function that evaluates all its arguments.
    pub fn call_with(&self, name: &str, operands: &[Operand]) -> Operand {
        match functions::named(name) {
            Some(function) if !function.signature.takes(operands.len()) => ErrorKind::Value.into(),
            Some(function) if !matches!(function.body, Body::Lazy(_)) => self.apply(function, operands),
            _ => self.unknown_function(&format!("{name} in place of a LAMBDA")),
        }
    }

    /// The operands with each subset in a form that its parameter takes, if any has to change.
    fn with_subsets_fitted(
        &self,
        parameter: &dyn Fn(usize) -> Parameter,
        operands: &[Operand],
    ) -> Option<Vec<Operand>> {
        operands.iter().find_map(Operand::as_subset)?;
        let in_lines = operands.iter().enumerate().filter(|&(position, _)| parameter(position) == Parameter::Lines);
        let lines_agree = common_subset(in_lines.map(|(_, operand)| operand)).is_some();
        let fitted = |(position, operand): (usize, &Operand)| match parameter(position) {
            _ if operand.as_subset().is_none() => None,
            Parameter::Value => None,
            Parameter::Lines if lines_agree => None,
            Parameter::Set | Parameter::Pool => Some(self.with_gaps(operand)),
            _ => Some(self.by_size(operand)),
        };
        let changes: Vec<Option<Operand>> = operands.iter().enumerate().map(fitted).collect();
        if changes.iter().all(Option::is_none) {
            return None;
        }
        Some(changes.into_iter().zip(operands).map(|(changed, operand)| changed.unwrap_or(operand.clone())).collect())
    }

    fn apply(&self, function: &Function, operands: &[Operand]) -> Operand {
        let (body, parameter) = (&function.body, &|position| function.signature.parameter(position));
        let is_value = |position| parameter(position) == Parameter::Value;
        let again = |arms: &[Operand]| self.apply(function, arms);
        let ranges = operands.iter().enumerate().filter(|(position, _)| !is_value(*position));
        let is_crossed = are_crossed(ranges.map(|(_, operand)| operand));
        // `MAX(INDEX(…), clock)` is one `MAX` of a lookup, not a choice among many.
        let is_only_set = (0..operands.len()).filter(|&position| parameter(position) == Parameter::Set).count() == 1;
        let needs_one_arm = |position, _: &Operand| match parameter(position) {
            Parameter::Value | Parameter::Pool => false,
            Parameter::Set => !is_crossed && is_only_set,
            _ => true,
        };
        // A number counts the same in a list of arguments as in a cell, but text and logicals may not.
        let is_cell = |position, value: &Scalar| {
            let is_number = matches!(value, Scalar::Number(_) | Scalar::Known(Value::Number(_) | Value::Error(_)));
            function.signature.is_listed(position) && (is_number || !body.gives_number())
        };
        if is_crossed
            && !self.needs_reference.get()
            && let Some(merged) = self.uncrossed(operands, needs_one_arm, is_cell)
        {
            return again(&merged);
        }
        if let Some(result) = self.for_each_arm(operands, needs_one_arm, again) {
            return result;
        }
        if let Some(fitted) = self.with_subsets_fitted(parameter, operands) {
            return again(&fitted);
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
