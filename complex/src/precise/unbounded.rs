//! Double-word numbers with an exponent of their own, so that nothing overflows or underflows.
//!
//! The slow paths of the arithmetic evaluate the textbook formula in this type, and then round.

use super::{Dw, Format, Fp, select};
use core::ops::{Add, Div, Mul, Neg, Sub};

/// The exponent of zero. It is below any that a formula reaches, so that zero never sets the scale of a sum.
const ZERO_EXPONENT: i32 = -(1 << 20);

/// The finite value `digits · 2^exponent`. `digits` is zero, or within a few binades of 1.
#[derive(Clone, Copy, Debug)]
pub struct Unbounded<T> {
    pub digits: Dw<T>,
    pub exponent: i32,
}

impl<T: Format> Unbounded<T> {
    /// `digits · 2^exponent`, with the digits brought into [1, 2). They must be normal or zero,
    /// and outside the top binade.
    #[inline(always)]
    pub fn new(digits: Dw<T>, exponent: i32) -> Self {
        let shift = digits.hi.exponent();
        Self {
            digits: digits.scaled(Fp::pow2(-shift)),
            exponent: select(digits.hi == 0.0, ZERO_EXPONENT, exponent + shift),
        }
    }

    /// The square root of a positive number.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        let digits = self.digits.scaled(Fp::pow2(self.exponent & 1)).sqrt();
        Self { digits, exponent: self.exponent >> 1 }
    }

    #[inline(always)]
    pub fn rounded(self) -> Fp<T> {
        self.digits.rounded().copysign(self.digits.hi).times_pow2(self.exponent)
    }

    /// This number's digits, rescaled to go with a larger exponent.
    #[inline(always)]
    pub fn digits_at(self, exponent: i32) -> Dw<T> {
        self.digits.scaled(Fp::pow2((self.exponent - exponent).max(-T::MAX_EXPONENT)))
    }
}

impl<T: Format> From<Fp<T>> for Unbounded<T> {
    #[inline(always)]
    fn from(x: Fp<T>) -> Self {
        // Scale towards the middle of the range first, which makes a subnormal number normal.
        let shift = select(x.abs() < 1.0, T::PRECISION, -1);
        let Self { digits, exponent } = Self::new((x * Fp::pow2(shift)).into(), -shift);
        Self { digits: digits.hi.into(), exponent }
    }
}

impl<T: Format> Neg for Unbounded<T> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self { digits: -self.digits, ..self }
    }
}

impl<T: Format> Add for Unbounded<T> {
    type Output = Self;
    #[inline(always)]
    fn add(self, rhs: Self) -> Self {
        let exponent = self.exponent.max(rhs.exponent);
        let sum = self.digits_at(exponent) + rhs.digits_at(exponent);
        Self::new(sum.normalized_with_sign(), exponent)
    }
}

impl<T: Format> Sub for Unbounded<T> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, rhs: Self) -> Self {
        self + -rhs
    }
}

impl<T: Format> Mul for Unbounded<T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, rhs: Self) -> Self {
        Self { digits: self.digits * rhs.digits, exponent: self.exponent + rhs.exponent }
    }
}

impl<T: Format> Div for Unbounded<T> {
    type Output = Self;
    #[inline(always)]
    fn div(self, rhs: Self) -> Self {
        Self { digits: self.digits / rhs.digits, exponent: self.exponent - rhs.exponent }
    }
}
