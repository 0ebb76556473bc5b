//! A float whose operators are each one correctly rounded instruction, so that algorithms can use ordinary notation.

use super::Format;
use core::cmp::Ordering;
use core::ops::{Add, Div, Mul, Neg, Sub};

const SIGN: u32 = 1 << 31;

/// An `f32` or `f64` that no compiler fuses or reorders. Literals mix with it: `1.0 - x * 0.5`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(transparent)]
pub struct Fp<T>(pub T);

/// Chooses between values that are both computed already, which keeps a warp from branching.
#[inline(always)]
pub fn select<V>(condition: bool, yes: V, no: V) -> V {
    if condition { yes } else { no }
}

impl<T: Format> Fp<T> {
    pub const MAX_EXPONENT: i32 = T::MAX_EXPONENT;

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

    /// The encoding.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        T::bits(self.0)
    }

    /// The top 32 bits of the encoding, which hold the sign and the exponent.
    #[inline(always)]
    pub fn top_word(self) -> u32 {
        T::top_word(self.0)
    }

    /// The number with these top bits, and zeros below them.
    #[inline(always)]
    pub fn of_top_word(top: u32) -> Self {
        Self(T::with_top_word(T::constant(0.0), top))
    }

    /// `self · factor + addend`, rounded once.
    #[inline(always)]
    pub fn fma(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        Self(T::fma_rn(self.0, factor.into().0, addend.into().0))
    }

    /// `self + a · b`, rounded once, if `is_wanted`, and otherwise `self`. On a GPU this is one predicated FMA.
    #[inline(always)]
    pub fn plus_if(self, is_wanted: bool, a: Self, b: impl Into<Self>) -> Self {
        Self(T::fma_rn_if(is_wanted, a.0, b.into().0, self.0))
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

    /// The whole number nearest `self · factor`, as a float and as an integer. The product must be below
    /// 2^(precision − 2), so that adding 1.5·2^(precision − 1) leaves that number in the low bits.
    #[inline(always)]
    pub fn nearest_whole(self, factor: Self) -> (Self, i32) {
        let shifter = Self::new(const { 1.5 * (1_u64 << (T::PRECISION - 1)) as f64 });
        let shifted = self.fma(factor, shifter);
        (shifted - shifter, T::bits(shifted.0).wrapping_sub(T::bits(shifter.0)) as i32)
    }

    /// `self` · 2ⁿ, for any n. It multiplies by two powers of two, which is enough to take a number near 1 to zero or
    /// to infinity. A subnormal result is rounded a second time, which can add a quarter of an ULP.
    #[inline(always)]
    pub fn times_pow2(self, n: i32) -> Self {
        let reach = 2 * (T::MAX_EXPONENT - 1);
        self.times_near_pow2(n.max(-reach).min(reach))
    }

    /// `self` · 2ⁿ, where 2^(n/2) is a normal number.
    #[inline(always)]
    pub fn times_near_pow2(self, n: i32) -> Self {
        self * Self::pow2(n >> 1) * Self::pow2(n - (n >> 1))
    }

    /// `self` · 2ⁿ in one integer addition. Both `self` and the result must be normal.
    #[inline(always)]
    pub fn with_exponent_moved(self, n: i32) -> Self {
        let top = self.top_word().wrapping_add((n as u32) << T::TOP_FRACTION_BITS);
        Self(T::with_top_word(self.0, top))
    }

    /// The larger and the smaller, in that order. If either is a NaN, they are returned unswapped.
    #[inline(always)]
    pub fn sorted(self, other: Self) -> (Self, Self) {
        let swap = self < other;
        (select(swap, other, self), select(swap, self, other))
    }

    /// The larger and the smaller magnitude of two numbers, neither of which may be a NaN. Only f32 has single
    /// instructions for the maximum and the minimum.
    #[inline(always)]
    pub fn sorted_sizes(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.abs(), other.abs());
        let at_once = (Self(T::larger(a.0, b.0)), Self(T::smaller(a.0, b.0)));
        select(T::PRECISION == 24, at_once, a.sorted(b))
    }

    /// |self|, or about `limit` if that is smaller. `self` must not be a NaN.
    #[inline(always)]
    pub fn size_up_to(self, limit: f64) -> Self {
        let limit = T::constant(limit);
        let top = (T::top_word(self.0) & !SIGN).min(T::top_word(limit));
        Self(select(
            T::PRECISION == 24,
            T::smaller(self.abs().0, limit),
            T::with_top_word(self.0, top),
        ))
    }

    #[inline(always)]
    pub fn is_sign_negative(self) -> bool {
        T::top_word(self.0) & SIGN != 0
    }

    #[inline(always)]
    pub fn copysign(self, sign: Self) -> Self {
        Self(T::with_sign(sign.0, self.0))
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
        self.is_below(T::MAX_EXPONENT + 1)
    }

    /// `self == 0.0`, which for f64 is an integer test, as in [`is_below`](Self::is_below).
    #[inline(always)]
    pub fn is_zero(self) -> bool {
        select(
            T::PRECISION == 24 || T::IS_HURRIED,
            self == 0.0,
            T::top_word(self.0) & !SIGN | T::bits(self.0) as u32 == 0,
        )
    }

    /// Whether |self| < 2ⁿ.
    #[inline(always)]
    pub fn is_below(self, n: i32) -> bool {
        self.is_smaller_than(Self::pow2(n))
    }

    /// Whether |self| < `limit`. Except at the format `Hurried`, f64 compares only the top 32 bits, as integers, which
    /// spares a GPU's slow f64 unit. If `limit` has nonzero low bits, a number just below it may give false.
    #[inline(always)]
    pub fn is_smaller_than(self, limit: Self) -> bool {
        select(
            T::PRECISION == 24 || T::IS_HURRIED,
            self.abs() < limit,
            T::top_word(self.0) & !SIGN < T::top_word(limit.0),
        )
    }

    /// Whether 2^`low` ≤ |self| < 2^`high`.
    #[inline(always)]
    pub fn is_within(self, low: i32, high: i32) -> bool {
        !self.is_below(low) & self.is_below(high)
    }

    /// Whether this is zero, or its exponent is within ±`reach`.
    #[inline(always)]
    pub fn is_zero_or_within(self, reach: i32) -> bool {
        self.is_within(-reach, reach) | (self == 0.0)
    }

    /// A number is *moderate* if its exponent is within ± this, which is 50 for f32. The product of two moderate
    /// numbers is exact as a double-word.
    pub const MODERATE: i32 = (T::MAX_EXPONENT - T::PRECISION - 3) / 2;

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

/// Implements every comparison directly. The default methods go through `partial_cmp`, which can cost a second
/// instruction to test for NaNs.
macro_rules! comparisons {
    ($($Rhs:ty),+; $methods:tt) => {$(
        comparisons!(@one $Rhs $methods);
    )+};
    (@one $Rhs:ty [$($method:ident -> $result:ty),+]) => {
        impl<T: Format> PartialOrd<$Rhs> for Fp<T> {
            $(#[inline(always)]
            fn $method(&self, other: &$Rhs) -> $result {
                self.0.$method(&Self::from(*other).0)
            })+
        }
    };
}

comparisons!(Self, f64; [partial_cmp -> Option<Ordering>, lt -> bool, le -> bool, gt -> bool, ge -> bool]);
