//! Loops over lanes, in the forms that the compiler vectorises.

#[inline(always)]
pub fn each<T: Copy + Default, const WIDTH: usize>(mut value: impl FnMut(usize) -> T) -> [T; WIDTH] {
    let mut values = [T::default(); WIDTH];
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
    values
}

#[inline(always)]
pub fn count<const WIDTH: usize>(test: impl Fn(usize) -> bool) -> usize {
    let mut count = 0;
    for lane in 0..WIDTH {
        count += usize::from(test(lane));
    }
    count
}

#[inline(always)]
pub fn either(condition: bool, then: f64, otherwise: f64) -> f64 {
    std::hint::select_unpredictable(condition, then, otherwise)
}

#[inline(always)]
pub fn within(value: f64, low: f64, high: f64) -> f64 {
    let value = if value > low { value } else { low };
    if value < high { value } else { high }
}

/// Added and taken away again, this rounds a number to a whole one.
pub const ROUNDING: f64 = (3u64 << 51) as f64;

/// [`crate::solve::Variable::nearest`] without a branch or a call into the maths library.
#[inline(always)]
pub fn nearest(variable: &crate::solve::Variable, value: f64) -> f64 {
    let rounding = if variable.whole { ROUNDING } else { 0.0 };
    within(value + rounding - rounding, variable.low, variable.high)
}
