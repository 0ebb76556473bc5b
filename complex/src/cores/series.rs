//! t + t³/3 + t⁵/5 + …, which with z = t² is atanh t, and with z = −t² is atan t.

use super::coefficients::{ATAN, ATAN_TAIL, ATANH, ATANH_TAIL, THIRD};
use super::range::padded_square;
use crate::precise::{Dw, Format, Fp};

/// How accurate a logarithm or an angle must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Accuracy {
    /// Within 0.4u, with a low word that may be a tenth of the high one.
    ForRounding,
    /// Within 0.02u, because a power multiplies the error by up to 128.
    ForPowers,
    /// Within a few u², by a long loop.
    Full,
}

/// atanh s, for |s| ≤ 1/5.
#[inline(always)]
pub fn atanh<T: Format>(s: Dw<T>, accuracy: Accuracy) -> Dw<T> {
    let z = padded_square(s.hi);
    match accuracy {
        Accuracy::ForRounding => short(s, z, ATANH.at(z)),
        Accuracy::ForPowers => long_atanh(s, ATANH_TAIL.at(z)),
        Accuracy::Full => full(s, s * s),
    }
}

/// atanh s = s + s³/3 + s⁵·`from_fifth`. The accuracy of `from_fifth` sets that of the result.
#[inline(always)]
pub fn long_atanh<T: Format>(s: Dw<T>, from_fifth: Fp<T>) -> Dw<T> {
    let z = Dw::product(s.hi, s.hi);
    long(s, z, THIRD.double_word().plus_smaller_product(z.hi, from_fifth), z.hi.fma(z.hi, z.hi))
}

/// atan t, for |t| ≤ 1/2.
#[inline(always)]
pub fn atan<T: Format>(t: Dw<T>, accuracy: Accuracy) -> Dw<T> {
    match accuracy {
        Accuracy::ForRounding => {
            let z = -padded_square(t.hi);
            short(t, z, ATAN.at(z))
        }
        Accuracy::ForPowers => {
            let z = Dw::product(-t.hi, t.hi);
            let from_fifth = ATAN_TAIL.at(z.hi);
            let Dw { hi, lo } = THIRD.double_word().plus_smaller_product(z.hi, from_fifth);
            let from_third = Dw { hi, lo: z.lo.fma(from_fifth, lo) };
            long(t, z, from_third, (z.hi * z.hi).fma(0.82, z.hi))
        }
        Accuracy::Full => full(t, -t * t),
    }
}

#[inline(always)]
fn short<T: Format>(t: Dw<T>, z: Fp<T>, from_third: Fp<T>) -> Dw<T> {
    Dw { hi: t.hi, lo: z.fma(t.hi.fma(from_third, t.lo), t.lo) }
}

/// Sums the series at `t.hi`, where z is exactly ±`t.hi`². `t.lo` enters through the derivative, 1 + `steepening`,
/// which must match 1/(1 − z) to two parts in a thousand.
#[inline(always)]
fn long<T: Format>(t: Dw<T>, z: Dw<T>, from_third: Dw<T>, steepening: Fp<T>) -> Dw<T> {
    let (cube, first) = (z * t.hi, Dw { hi: t.hi, lo: t.lo.fma(steepening, t.lo) });
    let Dw { hi, lo } = first.plus_smaller_product(cube.hi, from_third.hi);
    Dw { hi, lo: cube.hi.fma(from_third.lo, cube.lo.fma(from_third.hi, lo)) }
}

/// Sums the series in double-word arithmetic. Since |z| ≤ ¼, each term adds at least two bits.
#[inline(always)]
fn full<T: Format>(t: Dw<T>, z: Dw<T>) -> Dw<T> {
    let (mut sum, mut divisor) = (Dw::zero(), Fp::new((2 * T::PRECISION + 1).into()));
    while divisor > 0.0 {
        sum = Dw::quotient(Fp::new(1.0), divisor).plus_smaller(z * sum).normalized();
        divisor = divisor - 2.0;
    }
    t * sum
}
