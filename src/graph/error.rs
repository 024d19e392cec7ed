//! Errors as values: a NaN whose payload is a code from 0 to 6.

const QUIET_NAN: u64 = 0x7ff8 << 48;

pub const DIVISION_BY_ZERO: u8 = 1;
pub const OUT_OF_RANGE: u8 = 3;
/// Also the code of a NaN that the processor made.
pub const UNDEFINED: u8 = 5;

/// A set of codes, one bit each.
pub type Mask = u8;
pub const ANY: Mask = 0x7f;

pub const fn value(code: u8) -> f64 {
    f64::from_bits(QUIET_NAN | (code as u64 + 1))
}

pub const fn mask(code: u8) -> Mask {
    1 << code
}

/// The code of an error; `None` for a number.
pub fn code(value: f64) -> Option<u8> {
    value.is_nan().then(|| ((value.to_bits() & 7) as u8).checked_sub(1).unwrap_or(UNDEFINED))
}
