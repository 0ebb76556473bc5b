//! Complex numbers from polar coordinates.

use super::{nan, zero_like, zero_or_nan};
use crate::cores::sincos::{Angle, Wave};
use crate::precise::{Format, Fp, Parts, select, usually};

#[inline(always)]
pub fn cis<T: Format>(theta: Fp<T>) -> Parts<T> {
    let (angle, is_good) = Angle::quickly(theta);
    usually!(is_good, unit(angle), careful(Fp::new(1.0), theta))
}

#[inline(always)]
pub fn cis_turns<T: Format>(turns: u64) -> Parts<T> {
    unit(Angle::of_turns(turns))
}

#[inline(always)]
fn unit<T: Format>(angle: Angle<T>) -> Parts<T> {
    let (sin, cos) = angle.sin_cos();
    (cos.rounded(), sin.rounded())
}

#[inline(always)]
pub fn from_polar<T: Format>(r: Fp<T>, theta: Fp<T>) -> Parts<T> {
    let (angle, is_good) = Angle::quickly(theta);
    usually!(is_good & r.is_finite(), formula(r, angle), careful(r, theta))
}

#[inline(always)]
fn formula<T: Format>(r: Fp<T>, angle: Angle<T>) -> Parts<T> {
    let part = |Wave { value, sign }: Wave<T>| value.rounded_times(r).times_sign_of(sign);
    let (sin, cos) = angle.sin_cos();
    (part(cos), part(sin))
}

/// The special values are those of e^(ln r + iθ).
#[cold]
#[inline(never)]
fn careful<T: Format>(r: Fp<T>, theta: Fp<T>) -> Parts<T> {
    if r.is_nan() | !theta.is_finite() {
        let re = select(r.is_infinite() | (r == 0.0), r, nan());
        return (re, select(r == 0.0, zero_like(theta), zero_or_nan(theta)));
    }
    let angle = Angle::carefully(theta);
    let (re, im) = formula(select(r.is_finite(), r, Fp::new(1.0).copysign(r)), angle);
    if r.is_finite() {
        (re, im.times_pow2(-angle.lift))
    } else {
        (r.copysign(re), select(theta == 0.0, im, r.copysign(im)))
    }
}
