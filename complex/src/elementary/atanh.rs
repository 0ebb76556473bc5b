//! atanh z = ¼·ln(1 + 4x / ((1 − x)² + y²)) + ½i·arg(1 − x² − y² + 2yi), for x ≥ 0.

use super::{infinity, nan, zero_like, zero_or_nan};
use crate::arithmetic::abs::unbounded_norm_sqr;
use crate::arithmetic::direction::is_infinity;
use crate::cores::atan::angle_of_sums;
use crate::cores::coefficients::{HALF_LN_2, HALF_PI};
use crate::cores::log::half_ln_1p_quotient;
use crate::cores::range::{is_near_one, is_ordinary, lifted};
use crate::precise::{Dw, Format, Fp, Parts, Unbounded, select, usually};

#[inline(always)]
pub fn atanh<T: Format>(z: Parts<T>) -> Parts<T> {
    usually!(is_ordinary(z) & !is_branch_point(z), formula(z), careful(z))
}

#[inline(always)]
fn is_branch_point<T: Format>((x, y): Parts<T>) -> bool {
    (x.abs() == 1.0) & (y == 0.0)
}

#[inline(always)]
fn formula<T: Format>((x, y): Parts<T>) -> Parts<T> {
    let gap = Dw::ordered_sum(Fp::new(1.0), -x.abs());
    let distance_sqr = gap.mul_add(gap, Dw::product(y, y));
    let re = half_ln_1p_quotient(x.abs() * 4.0, distance_sqr);
    // This is 1 − x² − y². Where it cancels, its error is small compared with 2y. Where `distance_sqr` is by far the
    // larger term the sum is rounded, but the angle then hardly depends on it.
    let inside = gap.times_plus(Fp::new(2.0), -distance_sqr);
    let im = angle_of_sums(inside, (y.abs() * 2.0).into());
    ((re * 0.5).copysign(x), (im * 0.5).copysign(y))
}

#[cold]
#[inline(never)]
fn careful<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    let right_angle = select(y.is_nan(), nan(), HALF_PI.word(0).copysign(y));
    if is_infinity(z) {
        (zero_like(x), right_angle)
    } else if x.is_nan() | y.is_nan() {
        (zero_or_nan(x), nan())
    } else if !(is_near_one(x) & is_near_one(y)) {
        // For large z, atanh z is 1/z ± iπ/2.
        ((Unbounded::from(x) / unbounded_norm_sqr(z)).rounded(), right_angle)
    } else if is_branch_point(z) {
        (infinity().copysign(x), y)
    } else {
        let ((x, x_lift), (y, y_lift)) = (lifted(x, 0), lifted(y, 0));
        let (re, im) = formula((x, y));
        // Next to a branch point the real part is ½·ln(2/|y|), so lifting y lowered it by ½·ln 2 for each doubling.
        let more = Fp(T::of_i32(select(x.abs() == 1.0, y_lift, 0)));
        let re = (re.abs() + more * HALF_LN_2.word(1) + more * HALF_LN_2.word(0)).copysign(x);
        (re.times_pow2(-x_lift), im.times_pow2(select(x.abs() < 1.0, -y_lift, 0)))
    }
}
