//! The square root and its reciprocal.

use super::{infinity, nan, zero_like};
use crate::arithmetic::direction::{is_finite, is_infinity, is_regular, is_zero};
use crate::cores::range::{common_exponent, lifted};
use crate::cores::root::{close_rsqrt, root};
use crate::precise::{Format, Fp, Parts, select, usually};

#[inline(always)]
pub fn sqrt<T: Format>(z: Parts<T>) -> Parts<T> {
    either::<T, false>(z)
}

#[inline(always)]
pub fn rsqrt<T: Format>(z: Parts<T>) -> Parts<T> {
    either::<T, true>(z)
}

#[inline(always)]
fn either<T: Format, const INVERTED: bool>(z: Parts<T>) -> Parts<T> {
    let is_good = is_regular(z) | (!INVERTED & is_zero(z));
    usually!(is_good, formula::<T, INVERTED>(z), careful::<T, INVERTED>(z))
}

#[inline(always)]
fn formula<T: Format, const INVERTED: bool>((x, y): Parts<T>) -> Parts<T> {
    let (re, im) = root(x.into(), (y.abs() * 0.5).into(), close_rsqrt);
    if !INVERTED {
        return (re.rounded(), im.rounded().copysign(y));
    }
    let inverse = re.mul_add(re, im.square()).inverse();
    (re.rounded_product(inverse), im.rounded_product(inverse).copysign(-y))
}

#[cold]
#[inline(never)]
fn careful<T: Format, const INVERTED: bool>(z @ (x, y): Parts<T>) -> Parts<T> {
    if !is_finite(z) | is_zero(z) {
        return if INVERTED { inverted_limit(z) } else { limit(z) };
    }
    let e = common_exponent(z);
    let (y, lift) = lifted(y, e);
    let (re, im) = formula::<T, INVERTED>((x * Fp::pow2(-e), y));
    // The root's smaller part is proportional to a tiny y, so the lift is undone in that part.
    let half = if INVERTED { -e / 2 } else { e / 2 };
    let (re_lift, im_lift) = select(x < 0.0, (lift, 0), (0, lift));
    (re.times_pow2(half - re_lift), im.times_pow2(half - im_lift))
}

#[inline(always)]
fn limit<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    if y.is_infinite() {
        (infinity(), y)
    } else if x == f64::INFINITY {
        (x, y * 0.0)
    } else if x == f64::NEG_INFINITY {
        (y.abs() * 0.0, x.copysign(y.unsigned_nan()))
    } else {
        select(is_zero(z), (Fp::new(0.0), y), (nan(), nan()))
    }
}

#[inline(always)]
fn inverted_limit<T: Format>(z @ (_, y): Parts<T>) -> Parts<T> {
    if is_infinity(z) {
        (Fp::new(0.0), -zero_like(y))
    } else {
        select(is_zero(z), (infinity(), -y), (nan(), nan()))
    }
}
