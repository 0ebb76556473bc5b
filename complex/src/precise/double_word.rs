//! Double-word arithmetic: numbers held as the unevaluated sum of two floats.
//!
//! The operators skip the final renormalisation of the textbook algorithms. That costs nothing
//! while high words do not cancel; where they may, call [`Dw::normalized`].
//!
//! Adding −0 changes nothing, whereas adding +0 turns −0 into +0. So where the sign of a zero matters, the small terms
//! are summed negated. If they vanish their sum is +0, and negating that, which is free on a GPU, gives −0.

use super::{Format, Fp, select};
use core::ops::{Add, Div, Mul, Neg, Sub};

/// The value `hi + lo`.
///
/// Products, quotients and roots drop the square of `lo / hi`, so they need `lo` to lie in the
/// lower half of `hi`'s bits. A sum that cancelled, and a logarithm or angle that was made
/// `ForRounding`, must be [`normalized`](Self::normalized) first.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Dw<T> {
    pub hi: Fp<T>,
    pub lo: Fp<T>,
}

impl<T: Format> Dw<T> {
    #[inline(always)]
    pub fn zero() -> Self {
        Fp::new(0.0).into()
    }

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

    /// `a / b`, for a `b` in the range of [`Fp::close_reciprocal`].
    #[inline(always)]
    pub fn quotient(a: Fp<T>, b: Fp<T>) -> Self {
        let reciprocal = b.close_reciprocal();
        let hi = a * reciprocal;
        Self { hi, lo: (-hi).fma(b, a) * reciprocal }
    }

    /// The same value, with `hi` the nearest float to it.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        Self::ordered_sum(self.hi, self.lo)
    }

    /// Like [`normalized`](Self::normalized), but a zero keeps the sign of the high word. That is the sign that the
    /// same formula gives in plain floating point.
    #[inline(always)]
    pub fn normalized_with_sign(self) -> Self {
        let Self { hi, lo } = self.normalized();
        Self { hi: select(hi == 0.0, hi.copysign(self.hi), hi), lo }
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

    #[inline(always)]
    pub fn times_sign_of(self, sign: Fp<T>) -> Self {
        Self { hi: self.hi.times_sign_of(sign), lo: self.lo.times_sign_of(sign) }
    }

    #[inline(always)]
    pub fn square(self) -> Self {
        let Self { hi, lo } = Self::product(self.hi, self.hi);
        Self { hi, lo: (self.hi + self.hi).fma(self.lo, lo) }
    }

    /// A cheaper `+`, for high words that meet the condition of [`ordered_sum`](Self::ordered_sum).
    #[inline(always)]
    pub fn plus_smaller(self, rhs: Self) -> Self {
        let Self { hi, lo } = Self::ordered_sum(self.hi, rhs.hi);
        Self { hi, lo: lo + (self.lo + rhs.lo) }
    }

    /// `self + rhs`, where `self.hi` is a multiple of `rhs`'s ULP, as when |self| ≥ |rhs|.
    #[inline(always)]
    pub fn plus_finer(self, rhs: Fp<T>) -> Self {
        let Self { hi, lo } = Self::ordered_sum(self.hi, rhs);
        Self { hi, lo: lo + self.lo }
    }

    /// `self + rhs`, where `rhs` is a multiple of `self.hi`'s ULP, as when |rhs| ≥ |self|.
    #[inline(always)]
    pub fn plus_coarser(self, rhs: Fp<T>) -> Self {
        let Self { hi, lo } = Self::ordered_sum(rhs, self.hi);
        Self { hi, lo: lo + self.lo }
    }

    /// `self + a · b`. If `self` is an exact product, the error is about one rounding of the *sum*, however much
    /// cancels (Cornea, Harrison and Tang). A zero keeps its sign.
    #[inline(always)]
    pub fn plus_product(self, a: Fp<T>, b: Fp<T>) -> Self {
        let hi = self.hi + a * b;
        let product_kept = hi - self.hi;
        let excess = ((hi - product_kept) - self.hi) + (-a).fma(b, product_kept);
        Self { hi, lo: -(excess - self.lo) }
    }

    /// A cheaper [`plus_product`](Self::plus_product), for |a·b| under half of |self|.
    #[inline(always)]
    pub fn plus_smaller_product(self, a: Fp<T>, b: Fp<T>) -> Self {
        let hi = a.fma(b, self.hi);
        Self { hi, lo: a.fma(b, self.hi - hi) + self.lo }
    }

    /// `self · factor + addend` for terms of one sign, in 9 operations where `*` and `+` take 12.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        let Self { hi, lo } = self.rough_mul_add(factor, addend);
        let product_kept = hi - addend.hi;
        let lost = (addend.hi - (hi - product_kept)) + self.hi.fma(factor.hi, -product_kept);
        Self { hi, lo: lo + lost }
    }

    /// `self · factor + addend` in 3 operations, at the price of one rounding error.
    #[inline(always)]
    pub fn rough_mul_add(self, factor: Self, addend: Self) -> Self {
        let lo = self.hi.fma(factor.lo, self.lo.fma(factor.hi, addend.lo));
        Self { hi: self.hi.fma(factor.hi, addend.hi), lo }
    }

    /// `self · n + smaller`. The high words combine exactly if `self.hi · n` is exact, and is zero or at least as large
    /// as `smaller`.
    #[inline(always)]
    pub fn times_plus(self, n: Fp<T>, smaller: Self) -> Self {
        let hi = n.fma(self.hi, smaller.hi);
        Self { hi, lo: (n.fma(self.hi, -hi) + smaller.hi) + n.fma(self.lo, smaller.lo) }
    }

    /// The product, rounded once. A zero has the sign of the high words' product.
    #[inline(always)]
    pub fn rounded_product(self, factor: Self) -> Fp<T> {
        self.hi.fma(factor.hi, -(-self.hi).fma(factor.lo, (-self.lo).fma(factor.hi, 0.0)))
    }

    /// Like [`rounded_product`](Self::rounded_product), for a factor of one word.
    #[inline(always)]
    pub fn rounded_times(self, factor: Fp<T>) -> Fp<T> {
        self.hi.fma(factor, -(-self.lo).fma(factor, 0.0))
    }

    /// `1 / self`, as a factor that several products can share. Its high word has only half the
    /// bits, which is enough for a product that is then rounded.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        let hi = self.hi.rough_reciprocal();
        Self { hi, lo: hi * (-hi).fma(self.lo, (-hi).fma(self.hi, 1.0)) }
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
    /// For two exact products, the error is about one rounding of the *sum*, however much cancels (Cornea, Harrison and
    /// Tang).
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
        let reciprocal = rhs.hi.close_reciprocal();
        let hi = self.hi * reciprocal;
        let remainder = (-hi).fma(rhs.lo, (-hi).fma(rhs.hi, self.hi) + self.lo);
        Self { hi, lo: remainder * reciprocal }
    }
}

impl<T: Format> Div<Dw<T>> for Fp<T> {
    type Output = Dw<T>;
    #[inline(always)]
    fn div(self, rhs: Dw<T>) -> Dw<T> {
        let reciprocal = rhs.hi.close_reciprocal();
        let hi = self * reciprocal;
        Dw { hi, lo: (-hi).fma(rhs.lo, (-hi).fma(rhs.hi, self)) * reciprocal }
    }
}
