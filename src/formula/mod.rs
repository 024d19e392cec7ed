//! Excel's formulas: parsed, then recalculated or lowered to the graph by the same code.

mod calendar;
mod coerce;
mod functions;

#[derive(Debug, Clone)]
pub struct Expression;
mod wildcard;
