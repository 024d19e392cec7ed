//! Workbooks as today's Excel saves them and Google Sheets exports them, from file to solved copy.

mod faults;
#[allow(dead_code)]
mod kit;
mod sheets;
mod smooth;
mod spills;
