//! Numbers held as the unevaluated sum of two floats.
//!
//! The operators skip the final renormalisation of the textbook algorithms. That costs nothing
//! while high words do not cancel; where they may, call [`Dw::normalized`].

use super::{Format, Fp};
use core::ops::{Add, Div, Mul, Neg, Sub};

/// The value `hi + lo`, where `lo` is at most a few ULP of `hi`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Dw<T> {
    pub hi: Fp<T>,
    pub lo: Fp<T>,
}

impl<T: Format> Dw<T> {
    /// `a + b`, exactly (Knuth).
    #[inline(always)]
    pub fn sum(a: Fp<T>, b: Fp<T>) -> Self {
        let hi = a + b;
        let b_kept = hi - a;
        Self { hi, lo: (a - (hi - b_kept)) + (b - b_kept) }
    }

    /// `a + b`, exactly if `a` is a multiple of `b`'s ULP, as when |a| ≥ |b| (Dekker).
    #[inline(always)]
    pub fn ordered_sum(a: Fp<T>, b: Fp<T>) -> Self {
        let hi = a + b;
        Self { hi, lo: (a - hi) + b }
    }

    /// `a · b`, exactly unless the low word underflows.
    #[inline(always)]
    pub fn product(a: Fp<T>, b: Fp<T>) -> Self {
        let hi = a * b;
        Self { hi, lo: a.fma(b, -hi) }
    }

    /// The same value, with `hi` the nearest float to it.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        Self::ordered_sum(self.hi, self.lo)
    }

    #[inline(always)]
    pub fn rounded(self) -> Fp<T> {
        self.hi + self.lo
    }

    /// Multiplies by a power of two, which is exact.
    #[inline(always)]
    pub fn scaled(self, power_of_two: impl Into<Fp<T>>) -> Self {
        let factor = power_of_two.into();
        Self { hi: self.hi * factor, lo: self.lo * factor }
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self { hi: self.hi.abs(), lo: self.lo.times_sign_of(self.hi) }
    }

    /// A shorter `+`, for high words that [`ordered_sum`](Self::ordered_sum) takes.
    #[inline(always)]
    pub fn plus_smaller(self, rhs: Self) -> Self {
        let Self { hi, lo } = Self::ordered_sum(self.hi, rhs.hi);
        Self { hi, lo: lo + (self.lo + rhs.lo) }
    }

    /// `self · factor + addend` for positive terms, in 3 operations where `*` and `+` take 12. The
    /// price is one rounding error, which the low word does not hold.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        let lo = self.hi.fma(factor.lo, self.lo.fma(factor.hi, addend.lo));
        Self { hi: self.hi.fma(factor.hi, addend.hi), lo }
    }

    #[inline(always)]
    pub fn rounded_product(self, factor: Self) -> Fp<T> {
        self.hi.fma(factor.hi, self.hi.fma(factor.lo, self.lo * factor.hi))
    }

    /// The quotient, given `1 / divisor.hi` to a few ULP, which several quotients can share.
    #[inline(always)]
    pub fn rounded_over(self, divisor: Self, reciprocal: Fp<T>) -> Fp<T> {
        let estimate = self.hi * reciprocal;
        self.remainder(estimate, divisor).fma(reciprocal, estimate)
    }

    #[inline(always)]
    fn remainder(self, quotient: Fp<T>, divisor: Self) -> Fp<T> {
        (-quotient).fma(divisor.lo, (-quotient).fma(divisor.hi, self.hi) + self.lo)
    }

    /// The square root of a positive number.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        let hi = self.hi.sqrt();
        Self { hi, lo: ((-hi).fma(hi, self.hi) + self.lo) / (hi + hi) }
    }
}

impl<T: Format> From<Fp<T>> for Dw<T> {
    #[inline(always)]
    fn from(hi: Fp<T>) -> Self {
        Self { hi, lo: Fp::new(0.0) }
    }
}

impl<T: Format> Neg for Dw<T> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self { hi: -self.hi, lo: -self.lo }
    }
}

impl<T: Format> Add for Dw<T> {
    type Output = Self;
    /// For two exact products this is good to a rounding error of the *sum*, however much cancels
    /// (Cornea, Harrison and Tang).
    #[inline(always)]
    fn add(self, rhs: Self) -> Self {
        let Self { hi, lo } = Self::sum(self.hi, rhs.hi);
        Self { hi, lo: lo + (self.lo + rhs.lo) }
    }
}

impl<T: Format> Add<Fp<T>> for Dw<T> {
    type Output = Self;
    #[inline(always)]
    fn add(self, rhs: Fp<T>) -> Self {
        let Self { hi, lo } = Self::sum(self.hi, rhs);
        Self { hi, lo: lo + self.lo }
    }
}

impl<T: Format> Sub for Dw<T> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, rhs: Self) -> Self {
        self + -rhs
    }
}

impl<T: Format> Mul for Dw<T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, rhs: Self) -> Self {
        let Self { hi, lo } = self * rhs.hi;
        Self { hi, lo: self.hi.fma(rhs.lo, lo) }
    }
}

impl<T: Format> Mul<Fp<T>> for Dw<T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, rhs: Fp<T>) -> Self {
        let Self { hi, lo } = Self::product(self.hi, rhs);
        Self { hi, lo: self.lo.fma(rhs, lo) }
    }
}

impl<T: Format> Div for Dw<T> {
    type Output = Self;
    #[inline(always)]
    fn div(self, rhs: Self) -> Self {
        let reciprocal = rhs.hi.recip();
        let hi = self.hi * reciprocal;
        Self { hi, lo: self.remainder(hi, rhs) * reciprocal }
    }
}
