//! What a step reads and writes.

use std::ops::{Deref, DerefMut};

use super::LANES;
use super::memo::Cache;
use crate::graph::Binary;

/// Aligned so that no vector straddles two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Register<T>(pub [T; LANES]);

impl<T> Deref for Register<T> {
    type Target = [T; LANES];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for Register<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// The values that a routine takes from outside.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub inputs: &'a [Register<f64>],
    /// Results of an earlier routine.
    pub earlier: &'a [Register<f64>],
    /// This trial's values of the nodes that depend on chance alone.
    pub draws: &'a [f64],
    /// The lanes from this one on are not wanted, so slow steps may skip them.
    pub wanted: usize,
}

impl<'a> Sources<'a> {
    pub fn of(inputs: &'a [Register<f64>]) -> Self {
        Self { inputs, earlier: &[], draws: &[], wanted: LANES }
    }
}

pub struct Bank<'a> {
    pub wide: &'a mut [Register<f64>],
    pub narrow: &'a mut [Register<i16>],
    pub caches: &'a mut [Cache],
    /// Room for the arguments of an opaque function.
    pub arguments: &'a mut Vec<f64>,
    pub sources: Sources<'a>,
}

/// Which registers hold a value. Narrow ones take small whole numbers, four times as many to a vector.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Width {
    Wide,
    Narrow,
}

/// A small whole number in two's complement. Unlike a cast, this vectorises.
#[inline(always)]
pub fn whole_bits(x: f64) -> u64 {
    const SHIFT: f64 = (3u64 << 51) as f64;
    (x + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits())
}

/// The type of one lane of a register.
pub trait Lane: Copy + Default + PartialOrd + From<bool> + Into<f64> + Send + Sync + 'static {
    fn registers<'a>(bank: &'a mut Bank) -> &'a mut [Register<Self>];
    fn from_wide(x: f64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;

    /// The operation as the processor does it, with no care for errors or the fifteenth digit.
    #[inline(always)]
    fn plain(kind: Binary, a: Self, b: Self) -> Self {
        match kind {
            Binary::Add => a.plus(b),
            Binary::Subtract => a.minus(b),
            Binary::Multiply => a.times(b),
            Binary::Min if a < b => a,
            Binary::Max if a > b => a,
            Binary::Equal => (a == b).into(),
            Binary::Below => (a < b).into(),
            Binary::AtMost => (a <= b).into(),
            _ => b,
        }
    }
}

impl Lane for f64 {
    #[inline(always)]
    fn registers<'a>(bank: &'a mut Bank) -> &'a mut [Register<Self>] {
        bank.wide
    }
    #[inline(always)]
    fn from_wide(x: f64) -> Self {
        x
    }
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self - other
    }
    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self * other
    }
}

impl Lane for i16 {
    #[inline(always)]
    fn registers<'a>(bank: &'a mut Bank) -> &'a mut [Register<Self>] {
        bank.narrow
    }
    #[inline(always)]
    fn from_wide(x: f64) -> Self {
        whole_bits(x) as Self
    }
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }
    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self.wrapping_mul(other)
    }
}
