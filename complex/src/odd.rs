//! Rounding to odd: an inexact value gets a last bit of 1. It then cannot be a tie in any format with at least two bits
//! fewer, so rounding it again gives the same result as rounding once (Boldo and Melquiond).

use core::cmp::Ordering;

/// Rounds a value to odd, given the `f64` nearest to it, and how the value compares with that `f64`.
#[inline]
pub fn rounded_to_odd(nearest: f64, truth: Ordering) -> f64 {
    match truth {
        Ordering::Less if nearest.to_bits() & 1 == 0 => nearest.next_down(),
        Ordering::Greater if nearest.to_bits() & 1 == 0 => nearest.next_up(),
        _ => nearest,
    }
}
