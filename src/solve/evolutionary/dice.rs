//! Random draws cheap enough to make several for every candidate.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    /// Independent streams from one seed.
    pub fn streams(seed: u64) -> impl Iterator<Item = Self> {
        let mut source = Xoshiro256PlusPlus::seed_from_u64(seed);
        std::iter::repeat_with(move || Self(Xoshiro256PlusPlus::seed_from_u64(source.next_u64())))
    }

    /// From 0 to `count - 1`, for a count of up to 32 bits.
    #[inline(always)]
    pub fn below(&mut self, count: usize) -> usize {
        (u64::from(self.0.next_u32()).wrapping_mul(count as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn coin(&mut self) -> bool {
        self.below(2) == 0
    }

    /// From 0 up to, but not including, 1.
    #[inline(always)]
    pub fn share(&mut self) -> f64 {
        f64::from_bits(1f64.to_bits() | self.0.next_u64() >> 12) - 1.0
    }

    #[inline(always)]
    pub fn signed_share(&mut self) -> f64 {
        2.0 * self.share() - 1.0
    }

    /// From 1 to `most`, which is at least 1, with short lengths much the likeliest.
    #[inline(always)]
    pub fn length(&mut self, most: usize) -> usize {
        let halvings = self.below(most.ilog2() as usize + 1);
        1 + self.below(most >> halvings)
    }

    /// Close to `-log2(share)`: it exceeds `x` about once in `2^x` draws.
    #[inline(always)]
    pub fn allowance(&mut self) -> f64 {
        let share = (self.0.next_u32() >> 1 | 1) as i32 as f32;
        f64::from((2f32.powi(31).to_bits() - share.to_bits()) as i32) / f64::from(1 << 23)
    }
}
