//! ½·ln w, since the logarithm of a modulus is ½·ln(x² + y²).
//!
//! With 2ᵏ the power of two nearest w, ½·ln w = k·ln 2 / 2 + atanh(f / (2·2ᵏ + f)) for f = w − 2ᵏ.
//! The caller supplies f, because only it can compute that without cancellation.

use super::coefficients::{HALF_LN_2, LN_2};
use super::series::{Accuracy, atanh};
use crate::precise::{Dw, Format, Fp, Parts};

/// The power of two for which w / power is in [0.75, 1.5).
#[inline(always)]
pub fn nearest_power<T: Format>(w: Fp<T>) -> Fp<T> {
    power_beside(T::top_word(w.0))
}

/// The power of two whose encoding is nearest this top word.
#[inline(always)]
fn power_beside<T: Format>(top: u32) -> Fp<T> {
    let one = 1 << T::TOP_FRACTION_BITS;
    Fp::of_top_word(top.wrapping_add(one / 2) & !(one - 1))
}

/// The exponent of a positive power of two. It is cheaper than `Fp::exponent`, since there is no sign to clear.
#[inline(always)]
fn exponent_of<T: Format>(power: Fp<T>) -> i32 {
    (power.top_word() as i32 >> T::TOP_FRACTION_BITS) - T::MAX_EXPONENT
}

/// The number `power` + `excess`, where `power` is a nearby power of two.
#[derive(Clone, Copy)]
pub struct Split<T> {
    pub power: Fp<T>,
    pub excess: Dw<T>,
}

impl<T: Format> Split<T> {
    /// Splits `unit` + t, where `unit` is a power of two and t ≥ −0.999·`unit`.
    #[inline(always)]
    pub fn plus(unit: f64, t: Dw<T>) -> Self {
        let power = nearest_power(unit + t.hi);
        Self { power, excess: Dw { hi: t.hi + (unit - power), lo: t.lo } }
    }

    /// ½·ln(self·2^more).
    #[inline(always)]
    pub fn half_ln(self, more: i32, accuracy: Accuracy) -> Dw<T> {
        let Self { power, excess } = self;
        let hi = power.fma(2.0, excess.hi);
        let sum = Dw { hi, lo: (power.fma(2.0, -hi) + excess.hi) + excess.lo };
        series(exponent_of(power) + more, excess / sum, accuracy)
    }
}

/// ½·ln(1 + t), for t ≥ −0.999.
#[inline(always)]
pub fn half_ln_1p<T: Format>(t: Dw<T>) -> Fp<T> {
    Split::plus(1.0, t).half_ln(0, Accuracy::ForRounding).rounded()
}

/// ½·ln(1 + n/d) for n ≥ 0 and d > 0, in one division.
#[inline(always)]
pub fn half_ln_1p_quotient<T: Format>(n: Fp<T>, d: Dw<T>) -> Fp<T> {
    // Subtracting the encodings is a rough division. It finds a power of two within a factor 1.5 of 1 + n/d.
    let [sum, divisor, one] =
        [T::top_word((n + d.hi).0), T::top_word(d.hi.0), T::top_word(T::constant(1.0))];
    let power = power_beside::<T>(sum.wrapping_sub(divisor).wrapping_add(one));
    // The numerator and denominator round only if `power` ≥ 2, where the ratio is a small part of the result.
    let ratio = d.times_plus(1.0 - power, n.into()) / d.times_plus(1.0 + power, n.into());
    series(exponent_of(power), ratio, Accuracy::ForRounding).rounded()
}

#[inline(always)]
fn series<T: Format>(k: i32, ratio: Dw<T>, accuracy: Accuracy) -> Dw<T> {
    let (k, rest) = (Fp(T::of_i32(k)), atanh(ratio, accuracy));
    match accuracy {
        Accuracy::Full => LN_2.double_word() * (k * 0.5) + rest,
        _ => HALF_LN_2.double_word().times_plus(k, rest),
    }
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
        let (large, small) = x.sorted_sizes(y);
        let (large, small) = (Dw::product(large, large), Dw::product(small, small));
        Self { high: Dw::ordered_sum(large.hi, small.hi), low: Dw::ordered_sum(large.lo, small.lo) }
    }

    /// Splits x² + y² into a power of two and an excess. The excess has a small relative error even on the unit circle,
    /// where three of the four words can cancel.
    #[inline(always)]
    pub fn split(self) -> Split<T> {
        let power = nearest_power(self.high.hi);
        let head = Dw::ordered_sum(self.high.hi - power, self.high.lo);
        Split { power, excess: head.plus_smaller(self.low).normalized() }
    }

    /// Like [`split`](Self::split) in half the operations, but with an absolute error of 2u² times the power.
    #[inline(always)]
    pub fn rough_split(self) -> Split<T> {
        let power = nearest_power(self.high.hi);
        Split { power, excess: Dw::ordered_sum(self.high.hi - power, self.high.lo + self.low.hi) }
    }

    /// ln|2ᵉ·(x + iy)|.
    #[inline(always)]
    pub fn ln_modulus(self, e: i32, accuracy: Accuracy) -> Dw<T> {
        self.split().half_ln(2 * e, accuracy)
    }
}
