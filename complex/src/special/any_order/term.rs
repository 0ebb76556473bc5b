//! The form in which the methods give I and K/π, and the weighted sum of such terms.

use crate::cores::exp::{Reach, Reduced};
use crate::cores::range::common_exponent;
use crate::cores::series::Accuracy;
use crate::cores::sincos::Angle;
use crate::elementary::ln::ln_as_sums;
use crate::precise::{Dw, Format, Fp, select};
use crate::special::steps::{
    Scaled, Sums, parts, product, product_of_sums, reciprocal, rounded, sums,
};

/// Which of the two solutions. The value is the sign of z in its exponential.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Solution {
    /// I.
    Growing = 1,
    /// K/π.
    Decaying = -1,
}

impl Solution {
    #[inline(always)]
    pub fn sign<T: Format>(self) -> Fp<T> {
        select(self == Self::Growing, Fp::new(1.0), Fp::new(-1.0))
    }
}

/// `digits`·exp(`exponent` ± z), with the sign of its [`Solution`].
#[derive(Clone, Copy)]
pub struct Term<T> {
    pub digits: Sums<T>,
    pub exponent: Sums<T>,
}

/// The complex logarithm in double-word arithmetic, for a number that is far from overflow and underflow.
#[inline(always)]
pub fn ln_of_sums<T: Format>((x, y): Sums<T>, accuracy: Accuracy) -> Sums<T> {
    let (length, angle) = ln_as_sums((x.hi, y.hi), accuracy);
    let rest = product((x.lo, y.lo), reciprocal((x.hi, y.hi)));
    (Dw { lo: length.lo + rest.0, ..length }, Dw { lo: angle.lo + rest.1, ..angle })
}

/// `digits`·2^`exponent`. The digits are double words, because near the turning point the terms cancel heavily around a
/// function's zeros.
#[derive(Clone, Copy)]
pub struct Total<T> {
    digits: Sums<T>,
    exponent: i32,
}

impl<T: Format> Total<T> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self { digits: sums(parts(0.0, 0.0)), exponent: i32::MIN / 2 }
    }

    /// Adds `weight`·`digits`·exp(`growth` + i·`angle`).
    #[inline(always)]
    pub fn plus(self, weight: Dw<T>, digits: Sums<T>, growth: Dw<T>, angle: Angle<T>) -> Self {
        let (growth, (sin, cos)) = (Reduced::of_sum(growth, Reach::Farthest), angle.sin_cos());
        let shift = common_exponent((digits.0.hi, digits.1.hi));
        let (size, unit) = (growth.exp() * weight, Fp::pow2(-shift));
        let digits = (digits.0.scaled(unit), digits.1.scaled(unit));
        let own = product_of_sums(digits, (cos.signed() * size, sin.signed() * size));
        let own = Self { digits: own, exponent: growth.k + shift };

        let exponent = self.exponent.max(own.exponent);
        let (earlier, own) = (self.digits_at(exponent), own.digits_at(exponent));
        Self { digits: (earlier.0 + own.0, earlier.1 + own.1), exponent }
    }

    #[inline(always)]
    fn digits_at(self, exponent: i32) -> Sums<T> {
        let unit = Fp::pow2((self.exponent - exponent).max(-T::MAX_EXPONENT));
        (self.digits.0.scaled(unit), self.digits.1.scaled(unit))
    }

    #[inline(always)]
    pub fn rounded(self) -> Scaled<T> {
        Scaled { digits: rounded(self.digits), exponent: self.exponent }
    }
}
