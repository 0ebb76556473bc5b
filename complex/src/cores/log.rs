//! Half a logarithm, which is what the logarithm of a modulus needs.
//!
//! With 2ᵏ the power of two nearest w, ½·ln w = k·ln 2 / 2 + atanh(f / (2·2ᵏ + f)) for f = w − 2ᵏ.
//! The caller supplies f, because only it can compute that without cancellation.

use super::coefficients::HALF_LN_2;
use super::series::{Accuracy, atanh};
use crate::precise::{Dw, Format, Fp, Parts};

/// The power of two for which w / power is in [0.75, 1.5).
#[inline(always)]
pub fn nearest_power<T: Format>(w: Fp<T>) -> Fp<T> {
    let one = 1 << T::TOP_FRACTION_BITS;
    Fp(T::with_top_word(T::constant(0.0), T::top_word(w.0).wrapping_add(one / 2) & !(one - 1)))
}

/// ½·ln((power + excess)·2^more).
#[inline(always)]
pub fn half_ln<T: Format>(power: Fp<T>, excess: Dw<T>, more: i32, accuracy: Accuracy) -> Dw<T> {
    let hi = power.fma(2.0, excess.hi);
    let sum = Dw { hi, lo: (power.fma(2.0, -hi) + excess.hi) + excess.lo };
    HALF_LN_2.times_plus(Fp(T::of_i32(power.exponent() + more)), atanh(excess / sum, accuracy))
}

/// ½·ln(1 + t), for t ≥ −3/4.
#[inline(always)]
pub fn half_ln_1p<T: Format>(t: Dw<T>) -> Fp<T> {
    let power = nearest_power(1.0 + t.hi);
    half_ln(power, Dw { hi: t.hi + (1.0 - power), lo: t.lo }, 0, Accuracy::ForRounding).rounded()
}

/// x² + y², exactly, in four words.
#[derive(Clone, Copy)]
pub struct Squares<T> {
    high: Dw<T>,
    low: Dw<T>,
}

impl<T: Format> Squares<T> {
    #[inline(always)]
    pub fn of((x, y): Parts<T>) -> Self {
        let (large, small) = x.abs().sorted(y.abs());
        let (large, small) = (Dw::product(large, large), Dw::product(small, small));
        Self { high: Dw::ordered_sum(large.hi, small.hi), low: Dw::ordered_sum(large.lo, small.lo) }
    }

    /// The sum less a power of two, to a small relative error even on the unit circle, where three
    /// of the four words can cancel.
    #[inline(always)]
    pub fn less(self, power: Fp<T>) -> Dw<T> {
        let head = Dw::ordered_sum(self.high.hi - power, self.high.lo);
        head.plus_smaller(self.low).normalized()
    }

    /// The sum less 1, however far from 1 it is.
    #[inline(always)]
    pub fn less_one(self) -> Dw<T> {
        let Dw { hi, lo } = self.less(Fp::new(1.0));
        Dw { hi, lo: lo + (self.high.hi - ((self.high.hi - 1.0) + 1.0)) }
    }

    /// The logarithm of the modulus, were the parts 2ᵉ times as large.
    #[inline(always)]
    pub fn ln_modulus(self, e: i32, accuracy: Accuracy) -> Dw<T> {
        let power = nearest_power(self.high.hi);
        half_ln(power, self.less(power), 2 * e, accuracy)
    }
}
