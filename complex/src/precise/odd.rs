//! Rounding to odd: an inexact value gets a last bit of 1. It is then no tie of any format that has
//! two bits fewer, so a second rounding gives what one would have (Boldo and Melquiond).

use super::{Format, Fp};
use core::cmp::Ordering;

/// Two more than f16 has. So few that bf16's subnormals and their ties are exact in f32 too.
const BITS_FOR_HALVES: u32 = 13;

/// A value rounded to odd, from the `f64` nearest it and from how it compares with that.
#[inline]
pub fn rounded_to_odd(nearest: f64, truth: Ordering) -> f64 {
    match truth {
        Ordering::Less if nearest.to_bits() & 1 == 0 => nearest.next_down(),
        Ordering::Greater if nearest.to_bits() & 1 == 0 => nearest.next_up(),
        _ => nearest,
    }
}

impl<T: Format> Fp<T> {
    /// A value that reaches the same f16 and bf16 by way of f32 as `self` would directly.
    #[inline(always)]
    pub(crate) fn shortened_for_halves(self) -> Self {
        let last_kept = 1 << (T::TOP_FRACTION_BITS + 1 - BITS_FOR_HALVES);
        let is_exact = T::bits(self.0) & ((1 << (T::PRECISION as u32 - BITS_FOR_HALVES)) - 1) == 0;
        let top = T::top_word(self.0) & !(last_kept - 1) | if is_exact { 0 } else { last_kept };
        Self(T::with_top_word(T::constant(0.0), top))
    }
}
