//! ln x = k·ln 2 + ln(1 + f), with 1 + f within a factor of √2 of 1.

use crate::cores::coefficients::{LN, LN_2, LOG2_E, LOG10_E};
use crate::cores::log::{Split, nearest_power};
use crate::cores::series::Accuracy;
use crate::precise::{Dw, Format, Fp, select, usually};
use core::f64::consts::FRAC_1_SQRT_2;

/// The number 2ᵏ·(1 + f).
#[derive(Clone, Copy)]
pub struct Decomposed<T> {
    pub k: i32,
    pub f: Fp<T>,
}

impl<T: Format> Decomposed<T> {
    /// Whether [`normal`](Self::normal) takes x: it is positive, finite and not subnormal.
    #[inline(always)]
    pub fn takes(x: Fp<T>) -> bool {
        let least = 1 << T::TOP_FRACTION_BITS;
        x.top_word().wrapping_sub(least) < Fp::<T>::new(f64::INFINITY).top_word() - least
    }

    #[inline(always)]
    pub fn normal(x: Fp<T>) -> Self {
        let above = x.top_word().wrapping_sub(Fp::<T>::new(FRAC_1_SQRT_2).top_word());
        let k = above as i32 >> T::TOP_FRACTION_BITS;
        Self { k, f: x.with_exponent_moved(-k) - 1.0 }
    }

    /// Decomposes any positive finite x, even a subnormal one.
    #[inline(always)]
    pub fn carefully(x: Fp<T>) -> Self {
        let lift = select(x < 1.0, T::PRECISION, 0);
        let Self { k, f } = Self::normal(x * Fp::pow2(lift));
        Self { k: k - lift, f }
    }

    #[inline(always)]
    pub fn half_ln(self, accuracy: Accuracy) -> Dw<T> {
        Split { power: Fp::new(1.0), excess: self.f.into() }.half_ln(self.k, accuracy)
    }

    #[inline(always)]
    fn log<const BASE: u32>(self) -> Fp<T> {
        let Self { k, f } = self;
        let half = self.half_ln(Accuracy::ForRounding);
        let times = |factor: Dw<T>| half.normalized().rounded_product(factor) * 2.0;
        match BASE {
            2 => times(LOG2_E.double_word()),
            10 => times(LOG10_E.double_word()),
            // In f32, a polynomial in f is cheaper than the division that the series needs.
            _ if T::PRECISION == 24 => Fp(T::of_i32(k)).fma(LN_2.word(0), LN.at(f).fma(f * f, f)),
            _ => half.rounded() * 2.0,
        }
    }
}

#[inline(always)]
pub fn ln<T: Format>(x: Fp<T>) -> Fp<T> {
    log::<T, { crate::elementary::ln::E }>(x)
}

#[inline(always)]
pub fn log2<T: Format>(x: Fp<T>) -> Fp<T> {
    log::<T, 2>(x)
}

#[inline(always)]
pub fn log10<T: Format>(x: Fp<T>) -> Fp<T> {
    log::<T, 10>(x)
}

#[inline(always)]
fn log<T: Format, const BASE: u32>(x: Fp<T>) -> Fp<T> {
    usually!(Decomposed::takes(x), Decomposed::normal(x).log::<BASE>(), careful::<T, BASE>(x))
}

#[cold]
#[inline(never)]
fn careful<T: Format, const BASE: u32>(x: Fp<T>) -> Fp<T> {
    or_limit(x, Decomposed::carefully(x).log::<BASE>())
}

/// `value` for a positive finite x, and otherwise the logarithm of x.
#[inline(always)]
pub fn or_limit<T: Format>(x: Fp<T>, value: Fp<T>) -> Fp<T> {
    let not_positive = select(x.is_zero(), Fp::new(f64::NEG_INFINITY), Fp::new(f64::NAN));
    select(x > 0.0, select(x.is_finite(), value, x), not_positive)
}

#[inline(always)]
pub fn ln_1p<T: Format>(x: Fp<T>) -> Fp<T> {
    let (near, more) = within_reach_of_one(x);
    let value = half_ln_of_sum(Dw::sum(Fp::new(1.0), near), more) * 2.0;
    select(x.is_below(-T::PRECISION - 1), x, or_limit(x + 1.0, value))
}

/// Scales a huge x down so that its square cannot overflow, and returns x·2⁻ᵉ and e. The shift e is 0 unless 1 is
/// negligible beside both x and x·2⁻ᵉ.
#[inline(always)]
pub fn within_reach_of_one<T: Format>(x: Fp<T>) -> (Fp<T>, i32) {
    let e = (x.exponent() - (T::PRECISION + 2)).max(0);
    (x.with_exponent_moved(-e), e)
}

/// ½·ln(w·2^more), for a w that is far from overflow and underflow.
#[inline(always)]
pub fn half_ln_of_sum<T: Format>(w: Dw<T>, more: i32) -> Fp<T> {
    let power = nearest_power(w.hi);
    let excess = Dw::ordered_sum(w.hi - power, w.lo);
    Split { power, excess }.half_ln(more, Accuracy::ForRounding).rounded()
}
