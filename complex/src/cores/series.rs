//! t + t³/3 + t⁵/5 + …, which with z = t² is atanh t, and with z = −t² is atan t.

use super::coefficients::{ATAN, ATAN_TAIL, ATANH, ATANH_TAIL, FIFTH, THIRD};
use crate::precise::{Dw, Format, Fp};

/// How good a logarithm or an angle must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Accuracy {
    /// Within 0.4u, with a low word that may be a tenth of the high one.
    ForRounding,
    /// Within 0.01u, because a power multiplies the error by up to 128.
    ForPowers,
    /// Within a few u², by a long loop.
    Full,
}

/// For |s| ≤ 1/5.
#[inline(always)]
pub fn atanh<T: Format>(s: Dw<T>, accuracy: Accuracy) -> Dw<T> {
    let z = s * s;
    match accuracy {
        Accuracy::ForRounding => short(s, z.hi, ATANH.at(z.hi)),
        Accuracy::ForPowers => long(s, z, ATANH_TAIL.at(z.hi)),
        Accuracy::Full => full(s, z),
    }
}

/// For |t| ≤ 1/2.
#[inline(always)]
pub fn atan<T: Format>(t: Dw<T>, accuracy: Accuracy) -> Dw<T> {
    let z = -t * t;
    match accuracy {
        Accuracy::ForRounding => short(t, z.hi, ATAN.at(z.hi)),
        Accuracy::ForPowers => long(t, z, ATAN_TAIL.at(z.hi)),
        Accuracy::Full => full(t, z),
    }
}

#[inline(always)]
fn short<T: Format>(t: Dw<T>, z: Fp<T>, from_third: Fp<T>) -> Dw<T> {
    Dw { hi: t.hi, lo: z.fma(t.hi.fma(from_third, t.lo), t.lo) }
}

#[inline(always)]
fn long<T: Format>(t: Dw<T>, z: Dw<T>, from_seventh: Fp<T>) -> Dw<T> {
    let fifth = FIFTH.double_word();
    let from_fifth = Dw::ordered_sum(fifth.hi, z.hi.fma(from_seventh, fifth.lo));
    t.plus_smaller(t * z * THIRD.double_word().plus_smaller(z * from_fifth))
}

/// Each term gains two bits.
#[inline(always)]
fn full<T: Format>(t: Dw<T>, z: Dw<T>) -> Dw<T> {
    let (mut sum, mut divisor) = (Dw::zero(), Fp::new((2 * T::PRECISION + 1).into()));
    while divisor > 0.0 {
        sum = Dw::quotient(Fp::new(1.0), divisor).plus_smaller(z * sum).normalized();
        divisor = divisor - 2.0;
    }
    t * sum
}
