//! zʷ = exp(w·ln z), with the logarithm and the product in double-word.

use super::exp::{self, exp_of_sums};
use super::ln::{self, ln_as_sums};
use super::{infinity, nan, powi};
use crate::arithmetic::direction::{is_finite, is_zero};
use crate::arithmetic::plain;
use crate::cores::coefficients::THIRD;
use crate::cores::series::Accuracy;
use crate::precise::{Dw, Format, Fp, Parts, select};

/// Whole exponents up to this multiply, so that their powers of small whole numbers are exact.
const SMALL: f64 = 1024.0;

#[inline(always)]
pub fn powc<T: Format>(z: Parts<T>, w @ (a, b): Parts<T>) -> Parts<T> {
    let (length, angle) = ln_as_sums(z, Accuracy::ForPowers);
    let (x, y) = ((length * a - angle * b).normalized(), (angle * a + length * b).normalized());
    if has_logarithm(z) & is_finite((x.hi, y.hi)) & !((b == 0.0) & is_small_whole(a)) {
        exp_of_sums(x, y)
    } else {
        careful(z, w)
    }
}

#[inline(always)]
pub fn powf<T: Format>(z: Parts<T>, a: Fp<T>) -> Parts<T> {
    // All elements usually share the exponent, so it pays to look before the logarithm is taken.
    if !has_logarithm(z) | !a.is_finite() | is_small_whole(a) {
        return careful_real(z, a);
    }
    real_power(z, a.into(), Accuracy::ForPowers)
}

#[inline(always)]
pub fn cbrt<T: Format>(z: Parts<T>) -> Parts<T> {
    if !has_logarithm(z) {
        return limit(z, (THIRD.word(0), Fp::new(0.0)));
    }
    // Dividing shrinks the logarithm's error, so the shorter series is enough.
    real_power(z, THIRD.double_word(), Accuracy::ForRounding)
}

#[inline(always)]
pub fn real_power<T: Format>(z: Parts<T>, a: Dw<T>, accuracy: Accuracy) -> Parts<T> {
    let (length, angle) = ln_as_sums(z, accuracy);
    exp_of_sums(length * a, angle * a)
}

#[inline(always)]
pub fn has_logarithm<T: Format>(z: Parts<T>) -> bool {
    is_finite(z) & !is_zero(z)
}

#[inline(always)]
fn is_small_whole<T: Format>(a: Fp<T>) -> bool {
    (a.abs() <= SMALL) & (a == a.trunc())
}

#[cold]
#[inline(never)]
fn careful<T: Format>(z: Parts<T>, w @ (a, b): Parts<T>) -> Parts<T> {
    if b != 0.0 {
        return limit(z, w);
    }
    // As in w·ln z, the zero b·ln|z| has a say in the sign of a zero angle.
    let (re, im) = careful_real(z, a);
    (re, select(has_logarithm(z) & (a != 1.0), im + select(plain::norm_sqr(z) < 1.0, -b, b), im))
}

#[cold]
#[inline(never)]
fn careful_real<T: Format>(z: Parts<T>, a: Fp<T>) -> Parts<T> {
    if is_small_whole(a) {
        powi::by_squaring(z, a.nearest_whole(Fp::new(1.0)).1.into())
    } else {
        limit(z, (a, Fp::new(0.0)))
    }
}

/// The power where the logarithm or its product with w is not finite. w is not zero.
#[cold]
#[inline(never)]
pub fn limit<T: Format>(z @ (x, y): Parts<T>, w @ (a, b): Parts<T>) -> Parts<T> {
    let zero = Fp::new(0.0);
    if (x == 1.0) & (y == 0.0) {
        return z;
    }
    if is_zero(z) & (b != 0.0) {
        // The direction is unknown, which matters only if the size is not 0.
        return select(a > 0.0, (zero, zero), (select(a < 0.0, infinity(), nan()), nan()));
    }
    let log @ (length, angle) = ln::careful::<T, { ln::E }>(z);
    // A real exponent acts on the parts, and keeps a positive base on the real axis.
    let on_parts =
        (length * a, select(angle == 0.0, angle.times_sign_of(a.unsigned_nan()), angle * a));
    exp::careful(select(b == 0.0, on_parts, plain::mul(w, log)))
}
