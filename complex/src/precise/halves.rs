//! Reaching a half type by way of f32 with one rounding's error, by [rounding to odd](crate::odd).

use super::{Format, Fp};

/// Two more than f16 has. So few that bf16's subnormals and their ties are exact in f32 too.
const BITS_FOR_HALVES: u32 = 13;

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
