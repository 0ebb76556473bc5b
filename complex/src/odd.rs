//! Rounding to odd: an inexact value gets a last bit of 1. It is then no tie of any format that has
//! two bits fewer, so a second rounding gives what one would have (Boldo and Melquiond).

use core::cmp::Ordering;

/// A value rounded to odd, from the `f64` nearest it and from how it compares with that.
#[inline]
pub fn rounded_to_odd(nearest: f64, truth: Ordering) -> f64 {
    match truth {
        Ordering::Less if nearest.to_bits() & 1 == 0 => nearest.next_down(),
        Ordering::Greater if nearest.to_bits() & 1 == 0 => nearest.next_up(),
        _ => nearest,
    }
}
