//! eᶻ = eˣ·(cos y + i·sin y). The power of two goes on last, so a part overflows only if it must.

use super::{infinity, nan, zero_like, zero_or_nan};
use crate::cores::coefficients::LN_2;
use crate::cores::exp::Reduced;
use crate::cores::sincos::Angle;
use crate::precise::{Dw, Format, Fp, Parts, select};

#[inline(always)]
pub fn exp<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    let (angle, is_good) = Angle::quickly(y);
    if is_good & !x.is_nan() {
        formula(Reduced::of(x), angle)
    } else {
        careful(z, (Fp::new(0.0), Fp::new(0.0)))
    }
}

/// The exponential of a double-word argument, whose low words a large result depends on.
#[inline(always)]
pub fn exp_of_sums<T: Format>(x: Dw<T>, y: Dw<T>) -> Parts<T> {
    let (angle, is_good) = Angle::quickly(y.hi);
    if is_good & !x.hi.is_nan() {
        formula(Reduced::of_sum(x), angle.plus(y.lo))
    } else {
        careful((x.hi, y.hi), (x.lo, y.lo))
    }
}

#[inline(always)]
pub fn exp2<T: Format>((x, y): Parts<T>) -> Parts<T> {
    exp_of_sums(LN_2.double_word() * x, LN_2.double_word() * y)
}

#[inline(always)]
fn formula<T: Format>(x: Reduced<T>, angle: Angle<T>) -> Parts<T> {
    let (size, (sin, cos)) = (x.exp(), angle.sin_cos());
    (cos.times(size).times_pow2(x.k), sin.times(size).times_pow2(x.k - angle.lift))
}

#[cold]
#[inline(never)]
pub fn careful<T: Format>(z @ (x, y): Parts<T>, (x_lo, y_lo): Parts<T>) -> Parts<T> {
    if x.is_nan() | !y.is_finite() {
        return undefined(z);
    }
    formula(Reduced::of_sum(Dw { hi: x, lo: x_lo }), Angle::carefully(y).plus(y_lo))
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
    if is_good & !x.is_nan() { formula_m1(x, angle) } else { careful_m1(z) }
}

#[inline(always)]
fn formula_m1<T: Format>(x: Fp<T>, angle: Angle<T>) -> Parts<T> {
    let reduced = Reduced::of(x);
    let ((re, im), mut cos) = (formula(reduced, angle), angle.sin_cos().1);
    // A lifted angle's cosine is further from 1 than the true one.
    cos.size.lo = select(angle.lift == 0, cos.size.lo, Fp::new(0.0));
    // Where the 1 can cancel, it comes off before the product is rounded.
    let size =
        reduced.exp().scaled(Fp::pow2(reduced.k).copysign(cos.sign).times_sign_of(cos.size.hi));
    let near_one = size.hi.fma(cos.size.hi, -1.0) + size.hi.fma(cos.size.lo, size.lo * cos.size.hi);
    (select(x.abs() < 2.0, select(near_one == 0.0, x * 0.0, near_one), re - 1.0), im)
}

#[cold]
#[inline(never)]
fn careful_m1<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    if y.is_finite() & !x.is_nan() {
        return formula_m1(x, Angle::carefully(y));
    }
    let (re, im) = undefined(z);
    (re - 1.0, im)
}
