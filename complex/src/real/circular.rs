//! The sine, cosine and tangent.

use crate::cores::range::linear_near_zero;
use crate::cores::sincos::Angle;
use crate::elementary::polar::cis;
use crate::precise::{Format, Fp, Parts, usually};

#[inline(always)]
pub fn sin_cos<T: Format>(x: Fp<T>) -> Parts<T> {
    let (cos, sin) = cis(x);
    (sin, cos)
}

#[inline(always)]
pub fn tan<T: Format>(x: Fp<T>) -> Fp<T> {
    let (angle, is_good) = Angle::quickly(x);
    linear_near_zero(x, usually!(is_good, ratio(angle), careful_tan(x)))
}

#[inline(always)]
fn ratio<T: Format>(angle: Angle<T>) -> Fp<T> {
    let (sin, cos) = angle.sin_cos_to_divide();
    (sin.value / cos.value).rounded().times_sign_of(angle.product_sign())
}

#[cold]
#[inline(never)]
fn careful_tan<T: Format>(x: Fp<T>) -> Fp<T> {
    if x.is_finite() { ratio(Angle::carefully(x)) } else { Fp::new(f64::NAN) }
}
