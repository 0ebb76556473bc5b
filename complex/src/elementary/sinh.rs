//! sinh z = sinh x·cos y + i·cosh x·sin y, and cosh z = cosh x·cos y + i·sinh x·sin y.

use super::{nan, zero_like, zero_or_nan};
use crate::cores::exp::{Reach, Reduced};
use crate::cores::sincos::Angle;
use crate::precise::{Format, Fp, Parts, select, usually};

#[inline(always)]
pub fn sinh<T: Format>(z: Parts<T>) -> Parts<T> {
    either::<T, true>(z)
}

#[inline(always)]
pub fn cosh<T: Format>(z: Parts<T>) -> Parts<T> {
    either::<T, false>(z)
}

#[inline(always)]
fn either<T: Format, const IS_SINH: bool>(z @ (x, y): Parts<T>) -> Parts<T> {
    let (angle, is_good) = Angle::quickly(y);
    usually!(
        is_good & !x.is_nan(),
        formula::<T, IS_SINH>(x, angle, Reach::Near),
        careful::<T, IS_SINH>(z)
    )
}

#[inline(always)]
fn formula<T: Format, const IS_SINH: bool>(x: Fp<T>, angle: Angle<T>, reach: Reach) -> Parts<T> {
    let reduced = Reduced::within_limit(x.size_up_to(reach.limit::<T>()));
    let ((sinh, cosh), (sin, cos)) = (reduced.sinh_cosh(), angle.sin_cos());
    let (re, im) = if IS_SINH {
        // With the factors in this order, no intermediate value is x·y², which would be subnormal for small parts.
        let re = sinh.rounded_product(cos.value).times_sign_of(cos.sign);
        (re.times_sign_of(x), sin.times(cosh))
    } else {
        (cos.times(cosh), sin.times(sinh).times_sign_of(x))
    };
    (reach.scale(re, reduced.k - 1), reach.scale(im, reduced.k - 1 - angle.lift))
}

#[cold]
#[inline(never)]
fn careful<T: Format, const IS_SINH: bool>((x, y): Parts<T>) -> Parts<T> {
    if y.is_finite() & !x.is_nan() {
        formula::<T, IS_SINH>(x, Angle::carefully(y), Reach::Far)
    } else if IS_SINH {
        (select(x.is_infinite(), x, zero_or_nan(x)), zero_or_nan(y))
    } else {
        let im =
            select((x == 0.0) | (y == 0.0), zero_like(x).times_sign_of(y.unsigned_nan()), nan());
        (select(x.is_infinite(), x.abs(), nan()), im)
    }
}
