//! tanh z = (sinh x·cosh x + i·sin y·cos y) / (sinh² x + cos² y), in which nothing cancels.

use super::{zero_like, zero_or_nan};
use crate::cores::exp::Reduced;
use crate::cores::range::{is_tiny, lifted};
use crate::cores::sincos::Angle;
use crate::precise::{Format, Fp, Parts, select};

#[inline(always)]
pub fn tanh<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    let (angle, is_good) = Angle::quickly(y);
    if is_good & !x.is_nan() & !is_tiny(x) { formula(x, angle) } else { careful(z) }
}

#[inline(always)]
fn formula<T: Format>(x: Fp<T>, angle: Angle<T>) -> Parts<T> {
    let reduced = Reduced::of(x.abs());
    let ((sinh, cosh), (sin, cos)) = (reduced.sinh_cosh(), angle.sin_cos());
    // sinh and cosh come divided by 2ᵏ⁻¹, so sin and cos must be too. Nothing can overflow.
    let shrink = Fp::pow2((1 - reduced.k).max(1 - T::MAX_EXPONENT));
    let shrunk_cos = cos.size.scaled(shrink);
    let divisor = sinh * sinh + shrunk_cos * shrunk_cos;
    let reciprocal = divisor.hi.recip();
    let re = (sinh * cosh).rounded_over(divisor, reciprocal);
    let im = (sin.size * shrunk_cos).rounded_over(divisor, reciprocal) * shrink;
    (re.copysign(x), im.copysign(sin.sign.times_sign_of(cos.sign)))
}

#[cold]
#[inline(never)]
fn careful<T: Format>((x, y): Parts<T>) -> Parts<T> {
    if y.is_finite() & !x.is_nan() {
        let ((x, lift), angle) = (select(is_tiny(x), lifted(x, 0), (x, 0)), Angle::carefully(y));
        let (re, im) = formula(x, angle);
        (re.times_pow2(-lift), im.times_pow2(-angle.lift))
    } else if x.is_infinite() {
        (Fp::new(1.0).copysign(x), zero_like(y))
    } else {
        (zero_or_nan(x), zero_or_nan(y))
    }
}
