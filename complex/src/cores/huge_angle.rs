//! Payne and Hanek's argument reduction, in 64-bit integers and with no local memory.
//!
//! Write the angle as digits·2ᵉ, with whole digits. The bits of 1/2π above 2⁻ᵉ contribute only whole turns, so they are
//! skipped, and the next 192 bits are enough.

use super::coefficients::{HALF_PI, TURNS_PER_RADIAN};
use crate::arch::{leading_zeros, mul_high};
use crate::precise::{Dw, Format, Fp};

/// The remainder and the quadrant of a finite angle of at least 0.75.
#[inline(always)]
pub fn reduce<T: Format>(angle: Fp<T>) -> (Dw<T>, u32) {
    let fraction_bits = T::PRECISION - 1;
    let digits = T::bits(angle.0) & ((1 << fraction_bits) - 1) | 1 << fraction_bits;
    let first_bit = (64 + angle.exponent() - fraction_bits) as u32;
    let word = |k: usize| TURNS_PER_RADIAN.get(first_bit as usize / 64 + k).copied().unwrap_or(0);
    let window = |k: usize| shifted(word(k), word(k + 1), first_bit % 64);

    let (low, carry) = digits.wrapping_mul(window(1)).overflowing_add(mul_high(digits, window(2)));
    let high = digits.wrapping_mul(window(0)).wrapping_add(mul_high(digits, window(1)));
    let (quadrant, rest) = nearest_quadrant(high.wrapping_add(u64::from(carry)));

    // No float is within 2⁻⁶⁵ turns of a multiple of π/2, so the 128-bit fraction has at least 63 significant bits.
    let rest = rest << 2 | (low >> 62) as i64;
    let spare = leading_zeros((rest ^ rest >> 63) as u64) - 1;
    (radians(shifted(rest as u64, low << 2, spare) as i64 >> 2, spare as i32), quadrant)
}

/// For an angle of `turns` / 2⁶⁴ turns, the nearest multiple of π/2 and the remainder, also in units of 2⁻⁶⁴ turns.
#[inline(always)]
pub fn nearest_quadrant(turns: u64) -> (u32, i64) {
    let quadrant = turns.wrapping_add(1 << 61) >> 62;
    (quadrant as u32, turns.wrapping_sub(quadrant << 62) as i64)
}

/// `rest` / 2^(64 + shift) of a turn, in radians, for |rest| ≤ 2⁶¹.
#[inline(always)]
pub fn radians<T: Format>(rest: i64, shift: i32) -> Dw<T> {
    // The high word is rounded, not truncated, so that a small `rest` of either sign lies wholly in the low word.
    let dropped = 62 - T::PRECISION;
    let top = (rest + (1 << (dropped - 1))) >> dropped << dropped;
    let rest = Dw::ordered_sum(Fp(T::of_i64(top)), Fp(T::of_i64(rest - top)));
    // Scale in two steps, because 2⁻⁶² times 2^-shift may not be a normal f32.
    (rest * HALF_PI.double_word().scaled(Fp::pow2(-62))).scaled(Fp::pow2(-shift))
}

/// The top word of `high:low`, shifted left by less than 64.
#[inline(always)]
fn shifted(high: u64, low: u64, by: u32) -> u64 {
    high << (by & 63) | low >> 1 >> (!by & 63)
}
