//! Excel's functions.

mod plain;
