//! Converts f64 to a half type by way of f32. [Rounding to odd](crate::odd) first avoids double rounding.

use super::{Format, Fp};

/// Two bits more than f16 has, as rounding to odd needs. That is few enough that f32 holds the value exactly even among
/// bf16's subnormals.
const BITS_FOR_HALVES: u32 = 13;

impl<T: Format> Fp<T> {
    /// Rounds to odd, so that converting the result through f32 gives the f16 or bf16 nearest `self`.
    #[inline(always)]
    pub(crate) fn shortened_for_halves(self) -> Self {
        let last_kept = 1 << (T::TOP_FRACTION_BITS + 1 - BITS_FOR_HALVES);
        let is_exact = T::bits(self.0) & ((1 << (T::PRECISION as u32 - BITS_FOR_HALVES)) - 1) == 0;
        let top = T::top_word(self.0) & !(last_kept - 1) | if is_exact { 0 } else { last_kept };
        Self(T::with_top_word(T::constant(0.0), top))
    }
}
