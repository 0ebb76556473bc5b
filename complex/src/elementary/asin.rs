//! asin, acos and acosh, which share one formula in the first quadrant.
//!
//! Let p − iq = √(1 − z²). The point (y + p, x + q) has the angle Re asin z, and the modulus exp|Im asin z|. The square
//! of that modulus, minus 1, is 2·(y·(y + p) + q·(x + q)). Every term is positive, so nothing cancels. Also p ≥ y and
//! x ≥ q, which lets the sums use the cheaper, ordered addition.

use super::{infinity, ln, nan};
use crate::arithmetic::direction::is_infinity;
use crate::cores::atan::angle_of_sums;
use crate::cores::coefficients::{HALF_PI, LN_2};
use crate::cores::log::Split;
use crate::cores::range::{is_near_one, is_ordinary, lifted};
use crate::cores::root::{root, rough_rsqrt};
use crate::cores::series::Accuracy;
use crate::precise::{Dw, Format, Parts, select, usually};

const ASIN: u8 = 0;
const ACOS: u8 = 1;
const ACOSH: u8 = 2;

#[inline(always)]
pub fn asin<T: Format>(z: Parts<T>) -> Parts<T> {
    any::<T, ASIN>(z)
}

#[inline(always)]
pub fn acos<T: Format>(z: Parts<T>) -> Parts<T> {
    any::<T, ACOS>(z)
}

#[inline(always)]
pub fn acosh<T: Format>(z: Parts<T>) -> Parts<T> {
    any::<T, ACOSH>(z)
}

#[inline(always)]
fn any<T: Format, const WHICH: u8>(z: Parts<T>) -> Parts<T> {
    usually!(
        is_ordinary(z),
        with_signs::<T, WHICH>(z, formula::<T, WHICH>(z)),
        careful::<T, WHICH>(z)
    )
}

/// The magnitudes of the result's parts: an angle and a logarithm.
#[inline(always)]
fn formula<T: Format, const WHICH: u8>((x, y): Parts<T>) -> Parts<T> {
    let (side, x, y) = (x, x.abs(), y.abs());
    let hi = y.fma(y, 1.0);
    let re = Dw { hi, lo: y.fma(y, 1.0 - hi) }.plus_product(-x, x);
    let (p, q) = root(re, Dw::product(x, y), rough_rsqrt);
    let (p, q) = (p.normalized(), q.normalized());
    let (cosine, sine) = (p.plus_finer(y), q.plus_coarser(x));
    let angle = if WHICH == ASIN {
        angle_of_sums(cosine, sine)
    } else {
        angle_of_sums(sine.times_sign_of(side), cosine)
    };
    let half_square = Split::plus(0.5, q.rough_mul_add(sine, cosine * y));
    (angle, half_square.half_ln(1, Accuracy::ForRounding).rounded())
}

#[inline(always)]
fn with_signs<T: Format, const WHICH: u8>((x, y): Parts<T>, (angle, log): Parts<T>) -> Parts<T> {
    match WHICH {
        ASIN => (angle.copysign(x), log.copysign(y)),
        ACOS => (angle, -log.copysign(y)),
        _ => (log, angle.copysign(y)),
    }
}

#[cold]
#[inline(never)]
fn careful<T: Format, const WHICH: u8>((x, y): Parts<T>) -> Parts<T> {
    let z @ (x, y) = (x.unsigned_nan(), y.unsigned_nan());
    let sizes = if x.is_nan() | y.is_nan() {
        let on_imaginary_axis = if WHICH == ASIN { x } else { HALF_PI.word(0) };
        (select(x == 0.0, on_imaginary_axis, nan()), select(is_infinity(z), infinity(), nan()))
    } else if !(is_near_one(x) & is_near_one(y)) {
        // For large z, √(1 − z²) is −iz, so the point is 2z, with its parts exchanged for asin.
        let (log, angle) = ln::careful::<T, { ln::E }>(if WHICH == ASIN {
            (y.abs(), x.abs())
        } else {
            (x, y.abs())
        });
        (angle, log + LN_2.word(0))
    } else {
        with_a_tiny_part::<T, WHICH>(z)
    };
    with_signs::<T, WHICH>(z, sizes)
}

#[inline(always)]
fn with_a_tiny_part<T: Format, const WHICH: u8>((x, y): Parts<T>) -> Parts<T> {
    let ((x, x_lift), (y, y_lift)) = (lifted(x, 0), lifted(y, 0));
    let (angle, log) = formula::<T, WHICH>((x, y));
    // Undo the lifts. Between the branch points the logarithm is proportional to a tiny y, and for x > 1 so is acos's
    // angle. At a branch point they are proportional to √y instead, except that acos's angle at −1 is π.
    let at_branch_point = select(x.abs() == 1.0, y_lift / 2, 0);
    let log_lift = select(x.abs() < 1.0, y_lift, at_branch_point);
    let acos_lift = select(x > 1.0, y_lift, select(x > 0.0, at_branch_point, 0));
    (angle.times_pow2(-if WHICH == ASIN { x_lift } else { acos_lift }), log.times_pow2(-log_lift))
}
