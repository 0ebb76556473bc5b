//! What differs between the binary32 and binary64 encodings.

use crate::arch::{self, Instructions};

/// An IEEE 754 binary format. Sign and exponent are reached through the top 32 bits, which on a
/// GPU are a register of their own.
pub(crate) trait Format: Instructions + PartialOrd {
    /// Bits in the significand, the hidden one included.
    const PRECISION: i32;
    /// The exponent of the largest finite value, which is also the bias.
    const MAX_EXPONENT: i32;
    /// Bits of the fraction that lie in the top word.
    const TOP_FRACTION_BITS: u32;
    /// Whether it is a [`Hurried`](super::Hurried).
    const IS_HURRIED: bool = false;

    /// Rounds a constant to this format. It must fold at compile time, or f32 code would contain an f64 instruction.
    fn constant(value: f64) -> Self;
    fn bits(x: Self) -> u64;
    fn top_word(x: Self) -> u32;
    fn with_top_word(x: Self, top: u32) -> Self;
    fn of_i32(n: i32) -> Self;
    fn of_i64(n: i64) -> Self;
    fn of_f32(x: f32) -> Self;
    fn of_f64(x: f64) -> Self;
    /// Rounds to the format `U`, which is exact unless `U` is narrower.
    fn convert<U: Format>(x: Self) -> U;
}

impl Format for f32 {
    const PRECISION: i32 = 24;
    const MAX_EXPONENT: i32 = 127;
    const TOP_FRACTION_BITS: u32 = 23;

    #[inline(always)]
    fn constant(value: f64) -> Self {
        value as f32
    }
    #[inline(always)]
    fn top_word(x: Self) -> u32 {
        x.to_bits()
    }
    #[inline(always)]
    fn bits(x: Self) -> u64 {
        x.to_bits().into()
    }
    #[inline(always)]
    fn with_top_word(_: Self, top: u32) -> Self {
        Self::from_bits(top)
    }
    #[inline(always)]
    fn of_i32(n: i32) -> Self {
        n as f32
    }
    #[inline(always)]
    fn of_i64(n: i64) -> Self {
        n as f32
    }
    #[inline(always)]
    fn of_f32(x: f32) -> Self {
        x
    }
    #[inline(always)]
    fn of_f64(x: f64) -> Self {
        arch::f64_to_f32(x)
    }
    #[inline(always)]
    fn convert<U: Format>(x: Self) -> U {
        U::of_f32(x)
    }
}

impl Format for f64 {
    const PRECISION: i32 = 53;
    const MAX_EXPONENT: i32 = 1023;
    const TOP_FRACTION_BITS: u32 = 20;

    #[inline(always)]
    fn constant(value: f64) -> Self {
        value
    }
    #[inline(always)]
    fn top_word(x: Self) -> u32 {
        (x.to_bits() >> 32) as u32
    }
    #[inline(always)]
    fn bits(x: Self) -> u64 {
        x.to_bits()
    }
    #[inline(always)]
    fn with_top_word(x: Self, top: u32) -> Self {
        Self::from_bits(u64::from(top) << 32 | u64::from(x.to_bits() as u32))
    }
    #[inline(always)]
    fn of_i32(n: i32) -> Self {
        f64::from(n)
    }
    #[inline(always)]
    fn of_i64(n: i64) -> Self {
        n as f64
    }
    #[inline(always)]
    fn of_f32(x: f32) -> Self {
        arch::f32_to_f64(x)
    }
    #[inline(always)]
    fn of_f64(x: f64) -> Self {
        x
    }
    #[inline(always)]
    fn convert<U: Format>(x: Self) -> U {
        U::of_f64(x)
    }
}
