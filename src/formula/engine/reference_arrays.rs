//! Arrays of references, as in `SUMPRODUCT(SUMIF(INDIRECT(Sheets&"!A:A"),…))` or `SUBTOTAL(9,OFFSET(A1,0,0,{1,2,3}))`.

use std::cell::RefCell;

use super::{Array, Frame, Operand};
use crate::formula::algebra::Scalar;
use crate::workbook::Value;

const MAKERS: [&str; 2] = ["INDIRECT", "OFFSET"];
/// These give one result for each reference. Other functions see only the first cell of each.
const TAKERS: [&str; 10] =
    ["AVERAGEIF", "AVERAGEIFS", "COUNTBLANK", "COUNTIF", "COUNTIFS", "MAXIFS", "MINIFS", "SUBTOTAL", "SUMIF", "SUMIFS"];

fn with_references(operand: &Operand) -> Option<&Array> {
    match operand {
        Operand::Array(array) if !array.references.is_empty() => Some(array),
        _ => None,
    }
}

impl Frame<'_> {
    /// `None` unless the function makes or takes an array of references here.
    pub(super) fn call_by_reference(
        &self,
        name: &str,
        operands: &[Operand],
        is_value: &dyn Fn(usize) -> bool,
        call: &dyn Fn(&[Operand]) -> Operand,
    ) -> Option<Operand> {
        if operands.iter().find_map(with_references).is_some() && TAKERS.contains(&name) {
            return Some(self.item_by_item(operands, is_value, call));
        }
        let is_many = |(position, operand)| is_value(position) && self.is_many(operand);
        if !MAKERS.contains(&name) || !operands.iter().enumerate().any(is_many) {
            return None;
        }
        let made = RefCell::new(Vec::new());
        let result = self.item_by_item(operands, is_value, &|items| {
            let reference = call(items);
            made.borrow_mut().push(reference.clone());
            reference
        });
        let references = made.into_inner();
        Some(match result {
            Operand::Array(array) if array.items.len() == references.len() => {
                Array { references, ..Array::clone(&array) }.into()
            }
            other => other,
        })
    }

    /// Goes through the values and the references side by side.
    fn item_by_item(
        &self,
        operands: &[Operand],
        is_value: &dyn Fn(usize) -> bool,
        call: &dyn Fn(&[Operand]) -> Operand,
    ) -> Operand {
        let key = |(position, operand): (usize, &Operand)| match with_references(operand) {
            _ if is_value(position) => operand.clone(),
            Some(array) => {
                let index = |row: usize, column: usize| ((row * array.columns + column) as f64).into();
                Array::build(array.rows(), array.columns, index).into()
            }
            None => Operand::Omitted,
        };
        let item =
            |(position, (operand, key)): (usize, (&Operand, &Scalar))| match (with_references(operand), key.known()) {
                _ if is_value(position) && !matches!(operand, Operand::Omitted) => key.clone().into(),
                (Some(array), Some(&Value::Number(index))) => array.references[index as usize].clone(),
                (Some(_), _) => key.clone().into(),
                (None, _) => operand.clone(),
            };
        let keys: Vec<Operand> = operands.iter().enumerate().map(key).collect();
        self.map(&keys, &|keys| call(&operands.iter().zip(keys).enumerate().map(item).collect::<Vec<_>>()))
    }
}
