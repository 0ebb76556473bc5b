//! eᶻ = eˣ·(cos y + i·sin y). The power of two in eˣ is applied last, so a part overflows only if its true value does.
//!
//! The errors of the sine or cosine and of eˣ add up to at most 0.45u, which keeps `exp` within 1 ULP.

use super::{infinity, nan, zero_like, zero_or_nan};
use crate::cores::coefficients::LN_2;
use crate::cores::exp::{Reach, Reduced};
use crate::cores::range::{is_tiny, lifted};
use crate::cores::sincos::Angle;
use crate::precise::{Dw, Format, Fp, Parts, select, usually};

#[inline(always)]
pub fn exp<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    let (angle, is_good) = Angle::quickly(y);
    usually!(
        is_good & !x.is_nan(),
        formula(Reduced::of(x, Reach::Near), angle, Reach::Near),
        careful(z)
    )
}

/// eˣ·cis(angle) for a double-word x, which must not be a NaN. A large result needs the low word to be accurate.
#[inline(always)]
pub fn exp_of_sum<T: Format>(x: Dw<T>, angle: Angle<T>) -> Parts<T> {
    formula(Reduced::of_sum(x, Reach::Near), angle, Reach::Near)
}

/// Like [`exp_of_sum`], for an x small enough that its low word is far below 1.
#[inline(always)]
pub fn exp_of_near_sum<T: Format>(x: Dw<T>, angle: Angle<T>) -> Parts<T> {
    let x = Dw { hi: Reach::Near.clamp(x.hi), ..x };
    formula(Reduced::of_sum_within_limit(x), angle, Reach::Near)
}

/// eˣ·cis(y·2^−`lift`), for any double-word x and y. The caller scales a tiny angle up so that it does not underflow.
#[inline(always)]
pub fn exp_of_lifted<T: Format>(x: Dw<T>, y: Dw<T>, lift: i32) -> Parts<T> {
    let is_endless = x.hi.abs() > Reach::Farthest.limit::<T>();
    let x = select(is_endless, infinity().copysign(x.hi).into(), x.normalized());
    if x.hi.is_nan() | !y.hi.is_finite() {
        return undefined((x.hi, y.hi));
    }
    let mut angle = Angle::of_any_sum(y);
    angle.lift = lift;
    formula(Reduced::of_sum(x, Reach::Farthest), angle, Reach::Farthest)
}

#[inline(always)]
pub fn exp2<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    let (angle, is_good) = Angle::of_sum(LN_2.double_word() * y, Angle::floor(y.is_zero()));
    usually!(is_good & !x.is_nan(), exp_of_sum(LN_2.double_word() * x, angle), careful_exp2(z))
}

#[cold]
#[inline(never)]
fn careful_exp2<T: Format>((x, y): Parts<T>) -> Parts<T> {
    let (y, lift) = select(is_tiny(y), lifted(y, 0), (y, 0));
    exp_of_lifted(LN_2.double_word() * x, LN_2.double_word() * y, lift)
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

/// Annex G's values for an x that is a NaN, or a y that is not finite.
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
    usually!(is_good & !x.is_nan(), formula_m1(x, angle, Reach::Near), careful_m1(z))
}

#[inline(always)]
fn formula_m1<T: Format>(x: Fp<T>, angle: Angle<T>, reach: Reach) -> Parts<T> {
    let reduced = Reduced::of(x, reach);
    let ((re, im), mut cos) = (formula(reduced, angle, reach), angle.sin_cos().1);
    // Lifting a tiny angle moved its cosine away from 1, so drop the low word.
    cos.value.lo = select(angle.lift == 0, cos.value.lo, Fp::new(0.0));
    // Where subtracting 1 can cancel, an FMA subtracts it before the product is rounded.
    let size = reduced.exp().scaled(Fp::pow2(reduced.k).copysign(cos.sign));
    let near_one =
        size.hi.fma(cos.value.hi, -1.0) + size.hi.fma(cos.value.lo, size.lo * cos.value.hi);
    (select(x.abs() < 2.0, select(near_one == 0.0, x * 0.0, near_one), re - 1.0), im)
}

#[cold]
#[inline(never)]
fn careful_m1<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    if y.is_finite() & !x.is_nan() {
        let angle = Angle::carefully(y);
        let (re, im) = formula_m1(x, angle, Reach::Far);
        // A tiny angle's cosine is 1 − y²/2. The second term matters only where eˣ is near 1.
        let shows = (angle.lift != 0) & (x.abs() < 1.0);
        return (select(shows, (-y).fma(y, re + re) * 0.5, re), im);
    }
    let (re, im) = undefined(z);
    (re - 1.0, im)
}
