//! A float whose operators each round once, so that formulas read as formulas.

use super::Format;
use core::cmp::Ordering;
use core::ops::{Add, Div, Mul, Neg, Sub};

const SIGN: u32 = 1 << 31;

/// An `f32` or `f64` that no compiler fuses or reorders. Literals mix with it: `1.0 - x * 0.5`.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
#[repr(transparent)]
pub struct Fp<T>(pub T);

/// Chooses between values that are both computed already, which keeps a warp from branching.
#[inline(always)]
pub fn select<V>(condition: bool, yes: V, no: V) -> V {
    if condition { yes } else { no }
}

impl<T: Format> Fp<T> {
    /// Rounds a constant to this format.
    #[inline(always)]
    pub fn new(constant: f64) -> Self {
        Self(T::constant(constant))
    }

    /// 2ⁿ, for an `n` in the normal range.
    #[inline(always)]
    pub fn pow2(n: i32) -> Self {
        let biased = n.wrapping_add(T::MAX_EXPONENT) as u32;
        Self(T::with_top_word(T::constant(0.0), biased << T::TOP_FRACTION_BITS))
    }

    /// `self · factor + addend`, rounded once.
    #[inline(always)]
    pub fn fma(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        Self(T::fma_rn(self.0, factor.into().0, addend.into().0))
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(T::sqrt_rn(self.0))
    }

    #[inline(always)]
    pub fn recip(self) -> Self {
        Self(T::rcp_rn(self.0))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(T::magnitude(self.0))
    }

    #[inline(always)]
    pub fn trunc(self) -> Self {
        Self(T::truncate(self.0))
    }

    /// The whole number nearest `self · factor`, as a float and as an integer. It must be small
    /// enough that adding 1.5·2^(precision − 1) leaves it in the low bits.
    #[inline(always)]
    pub fn nearest_whole(self, factor: Self) -> (Self, i32) {
        let shifter = Self::new(const { 1.5 * (1_u64 << (T::PRECISION - 1)) as f64 });
        let shifted = self.fma(factor, shifter);
        (shifted - shifter, T::bits(shifted.0).wrapping_sub(T::bits(shifter.0)) as i32)
    }

    /// `self` · 2ⁿ, for any n. Two steps reach from near 1 to zero and to infinity. A subnormal
    /// result is rounded a second time, which can add a quarter of an ULP.
    #[inline(always)]
    pub fn times_pow2(self, n: i32) -> Self {
        let reach = 2 * (T::MAX_EXPONENT - 1);
        let n = n.max(-reach).min(reach);
        self * Self::pow2(n >> 1) * Self::pow2(n - (n >> 1))
    }

    /// The larger and the smaller, in that order.
    #[inline(always)]
    pub fn sorted(self, other: Self) -> (Self, Self) {
        let swap = self < other;
        (select(swap, other, self), select(swap, self, other))
    }

    #[inline(always)]
    pub fn is_sign_negative(self) -> bool {
        T::top_word(self.0) & SIGN != 0
    }

    #[inline(always)]
    pub fn copysign(self, sign: Self) -> Self {
        Self(T::with_top_word(self.0, T::top_word(self.0) & !SIGN | T::top_word(sign.0) & SIGN))
    }

    /// Changes sign where `sign` is negative, -0 included.
    #[inline(always)]
    pub fn times_sign_of(self, sign: Self) -> Self {
        Self(T::with_top_word(self.0, T::top_word(self.0) ^ T::top_word(sign.0) & SIGN))
    }

    /// Clears a NaN's sign. CPUs and GPUs disagree about it, so it must not reach a result.
    #[inline(always)]
    pub fn unsigned_nan(self) -> Self {
        Self(T::with_top_word(self.0, T::top_word(self.0) & select(self.is_nan(), !SIGN, !0)))
    }

    #[inline(always)]
    pub fn is_nan(self) -> bool {
        self.0.partial_cmp(&self.0).is_none()
    }

    #[inline(always)]
    pub fn is_infinite(self) -> bool {
        self.abs() == f64::INFINITY
    }

    #[inline(always)]
    pub fn is_finite(self) -> bool {
        self.abs() < f64::INFINITY
    }

    /// Whether 2^`low` ≤ |self| < 2^`high`.
    #[inline(always)]
    pub fn is_within(self, low: i32, high: i32) -> bool {
        (self.abs() >= Self::pow2(low)) & (self.abs() < Self::pow2(high))
    }

    /// Whether this is zero, or so far from the ends of the range that a product of two such
    /// numbers keeps every bit in two words, and a quotient of such products cannot overflow.
    #[inline(always)]
    pub fn is_moderate(self) -> bool {
        let reach = (T::MAX_EXPONENT + 1) / 4 - 2;
        self.is_within(-reach, reach) | (self == 0.0)
    }

    /// The exponent field less the bias: ⌊log₂|self|⌋ for a normal number.
    #[inline(always)]
    pub fn exponent(self) -> i32 {
        ((T::top_word(self.0) & !SIGN) >> T::TOP_FRACTION_BITS) as i32 - T::MAX_EXPONENT
    }
}

impl<T: Format> From<f64> for Fp<T> {
    #[inline(always)]
    fn from(constant: f64) -> Self {
        Self::new(constant)
    }
}

impl<T: Format> Neg for Fp<T> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(T::negate(self.0))
    }
}

macro_rules! operators {
    ($($Operator:ident $method:ident $instruction:ident),+) => {$(
        impl<T: Format, Rhs: Into<Self>> $Operator<Rhs> for Fp<T> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, rhs: Rhs) -> Self {
                Self(T::$instruction(self.0, rhs.into().0))
            }
        }

        impl<T: Format> $Operator<Fp<T>> for f64 {
            type Output = Fp<T>;
            #[inline(always)]
            fn $method(self, rhs: Fp<T>) -> Fp<T> {
                Fp::new(self).$method(rhs)
            }
        }
    )+};
}

operators!(Add add add_rn, Sub sub sub_rn, Mul mul mul_rn, Div div div_rn);

impl<T: Format> PartialEq<f64> for Fp<T> {
    #[inline(always)]
    fn eq(&self, constant: &f64) -> bool {
        self.0 == T::constant(*constant)
    }
}

impl<T: Format> PartialOrd<f64> for Fp<T> {
    #[inline(always)]
    fn partial_cmp(&self, constant: &f64) -> Option<Ordering> {
        self.0.partial_cmp(&T::constant(*constant))
    }
}
