//! eᶻ = eˣ·(cos y + i·sin y). The power of two goes on last, so a part overflows only if it must.

use super::{infinity, nan, zero_like, zero_or_nan};
use crate::cores::coefficients::LN_2;
use crate::cores::exp::{Reach, Reduced};
use crate::cores::sincos::Angle;
use crate::precise::{Dw, Format, Fp, Parts, select};

#[inline(always)]
pub fn exp<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    let (angle, is_good) = Angle::quickly(y);
    if is_good & !x.is_nan() {
        formula(Reduced::of(x, Reach::Near), angle, Reach::Near)
    } else {
        careful(z)
    }
}

/// The exponential of a double-word argument, whose low words a large result depends on. The error
/// is small beside the modulus.
#[inline(always)]
pub fn exp_of_sums<T: Format>(x: Dw<T>, y: Dw<T>) -> Parts<T> {
    if y.hi.is_finite() & !x.hi.is_nan() {
        formula(Reduced::of_sum(x), Angle::of_sum(y), Reach::Near)
    } else {
        undefined((x.hi, y.hi))
    }
}

#[inline(always)]
pub fn exp2<T: Format>((x, y): Parts<T>) -> Parts<T> {
    exp_of_sums(LN_2.double_word() * x, LN_2.double_word() * y)
}

#[inline(always)]
fn formula<T: Format>(x: Reduced<T>, angle: Angle<T>, reach: Reach) -> Parts<T> {
    let (size, (sin, cos)) = (x.exp(), angle.sin_cos());
    (reach.scale(cos.times(size), x.k), reach.scale(sin.times(size), x.k - angle.lift))
}

#[cold]
#[inline(never)]
pub fn careful<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    if x.is_nan() | !y.is_finite() {
        return undefined(z);
    }
    formula(Reduced::of(x, Reach::Far), Angle::carefully(y), Reach::Far)
}

/// Annex G's values where the size or the direction is unknown.
#[inline(always)]
fn undefined<T: Format>((x, y): Parts<T>) -> Parts<T> {
    if x == f64::NEG_INFINITY {
        (Fp::new(0.0), zero_like(y))
    } else {
        (select(x == f64::INFINITY, infinity(), nan()), zero_or_nan(y))
    }
}

#[inline(always)]
pub fn exp_m1<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    let (angle, is_good) = Angle::quickly(y);
    if is_good & !x.is_nan() { formula_m1(x, angle, Reach::Near) } else { careful_m1(z) }
}

#[inline(always)]
fn formula_m1<T: Format>(x: Fp<T>, angle: Angle<T>, reach: Reach) -> Parts<T> {
    let reduced = Reduced::of(x, reach);
    let ((re, im), mut cos) = (formula(reduced, angle, reach), angle.sin_cos().1);
    // A lifted angle's cosine is further from 1 than the true one.
    cos.value.lo = select(angle.lift == 0, cos.value.lo, Fp::new(0.0));
    // Where the 1 can cancel, it comes off before the product is rounded.
    let size = reduced.exp().scaled(Fp::pow2(reduced.k).copysign(cos.sign));
    let near_one =
        size.hi.fma(cos.value.hi, -1.0) + size.hi.fma(cos.value.lo, size.lo * cos.value.hi);
    (select(x.abs() < 2.0, select(near_one == 0.0, x * 0.0, near_one), re - 1.0), im)
}

#[cold]
#[inline(never)]
fn careful_m1<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    if y.is_finite() & !x.is_nan() {
        return formula_m1(x, Angle::carefully(y), Reach::Far);
    }
    let (re, im) = undefined(z);
    (re - 1.0, im)
}
