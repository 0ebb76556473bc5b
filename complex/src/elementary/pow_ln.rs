//! zʷ = exp(w·ln z), with the logarithm and the product in double-word arithmetic.
//!
//! That gives a small error relative to the modulus, but not to a part that is near zero. So for a result on or near an
//! axis, [`careful`] splits arg z into a multiple of π/4 and a remainder. A real exponent then multiplies that multiple
//! exactly.

use super::exp::{self, exp_of_lifted, exp_of_sum};
use super::infinity;
use super::ln::{self, ln_as_sums};
use crate::arithmetic::direction::{is_finite, is_infinity, is_zero, of_infinity};
use crate::arithmetic::plain;
use crate::cores::atan::eighths_and_rest;
use crate::cores::coefficients::HALF_PI;
use crate::cores::log::Squares;
use crate::cores::range::{common_exponent, tiny_exponent};
use crate::cores::series::Accuracy;
use crate::cores::sincos::Angle;
use crate::precise::{Dw, Format, Fp, Parts, Unbounded, select, usually};

/// Only a part that is exactly zero gets a larger lift than this.
const ENDLESS_LIFT: i32 = 1 << 16;

#[inline(always)]
pub fn has_logarithm<T: Format>(z: Parts<T>) -> bool {
    is_finite(z) & !is_zero(z)
}

/// zᵃ, for a finite, nonzero z.
#[inline(always)]
pub fn real_power<T: Format>(z @ (_, y): Parts<T>, a: Dw<T>, accuracy: Accuracy) -> Parts<T> {
    let (length, angle) = ln_as_sums(z, accuracy);
    let (angle, is_good) = Angle::of_sum(angle * a, Angle::floor(y.is_zero()));
    usually!(is_good, exp_of_sum(length * a, angle), careful(z, a, Fp::new(0.0)))
}

/// z to the power a + bi, for a nonzero exponent. z may be 0 only if b is 0.
#[inline(always)]
pub fn careful<T: Format>(z @ (x, y): Parts<T>, a: Dw<T>, b: Fp<T>) -> Parts<T> {
    let has_direction = !(x.is_nan() | y.is_nan()) & (has_logarithm(z) | (b == 0.0));
    if has_direction & is_finite((a.hi, b)) { by_eighths(z, a, b) } else { undefined(z, (a.hi, b)) }
}

/// A kernel is allocated the registers of its most demanding path, however rare. So each long step here is a separate
/// call, and few values stay live across it.
#[cold]
#[inline(never)]
fn by_eighths<T: Format>(z @ (x, y): Parts<T>, a: Dw<T>, b: Fp<T>) -> Parts<T> {
    // The lower half plane follows from the upper by conjugation.
    let (point, b) = (stand_in((x, y.abs()), a.hi), b.times_sign_of(y));
    let e = common_exponent(point);
    let eighths = eighths_and_rest(plain::mul_real(point, Fp::pow2(-e)), Accuracy::ForPowers).0;
    let (quadrants, fraction) = whole_quadrants(a.hi, eighths);
    let lift = select(fraction == 0.0, common_lift(point, a.hi, b), 0);
    let (point, b) = (scaled_and_lifted(point, e, lift, a.hi), b.times_pow2(lift));
    let (is_limit, grows) = (!has_logarithm(z), is_zero(z) == (a.hi < 0.0));

    let (length, rest) = (length(point, e), rest(point));
    let right_angle = HALF_PI.double_word();
    let growth = length * a - (right_angle * (eighths * 0.5)).plus_smaller(rest) * b;
    let growth = select(is_limit, select(grows, infinity(), -infinity()).into(), growth);
    let angle = (right_angle * fraction + rest * a + length * b).normalized();
    let (re, im) = turned(exponential(growth, angle, lift), quadrants);
    (re, im.times_sign_of(y))
}

#[inline(never)]
fn length<T: Format>(z: Parts<T>, e: i32) -> Dw<T> {
    Squares::of(z).ln_modulus(e, Accuracy::ForPowers).normalized()
}

#[inline(never)]
fn rest<T: Format>(z: Parts<T>) -> Dw<T> {
    eighths_and_rest(z, Accuracy::ForPowers).1.normalized()
}

#[inline(never)]
fn exponential<T: Format>(growth: Dw<T>, angle: Dw<T>, lift: i32) -> Parts<T> {
    exp_of_lifted(growth, angle, lift)
}

/// The exponent of a power of two that can multiply both b and z's smaller part, and still leave the angle tiny. The
/// result's smaller part then grows by the same factor. If both are zero, the exponent exceeds [`ENDLESS_LIFT`].
#[inline(always)]
fn common_lift<T: Format>((x, y): Parts<T>, a: Fp<T>, b: Fp<T>) -> i32 {
    let exponent = |x: Fp<T>| Unbounded::from(x).exponent;
    let slope = -(exponent(x) - exponent(y)).abs();
    (tiny_exponent::<T>() - (slope + a.exponent().max(0)).max(exponent(b))).max(0)
}

/// z·2⁻ᵉ, with its smaller part 2^`lift` times as large.
#[inline(always)]
fn scaled_and_lifted<T: Format>((x, y): Parts<T>, e: i32, lift: i32, a: Fp<T>) -> Parts<T> {
    // A zero part is replaced by a tiny number of its sign, so that a zero in the result gets the sign of the limit.
    let trace = Fp::new(1.0).times_pow2(tiny_exponent::<T>() - a.exponent().max(0));
    let scaled = |part: Fp<T>, other: Fp<T>| {
        let lift = select(part.abs() < other.abs(), lift, 0);
        select(lift > ENDLESS_LIFT, trace.copysign(part), part.times_pow2(lift - e))
    };
    (scaled(x, y), scaled(y, x))
}

/// z, or for zero and infinity a finite point in their direction.
#[inline(always)]
fn stand_in<T: Format>(z @ (x, y): Parts<T>, a: Fp<T>) -> Parts<T> {
    if !is_infinity(z) {
        return select(is_zero(z), (Fp::new(1.0).copysign(x), y), z);
    }
    // For a > 1, a finite part next to an infinite one also gives an infinite part, so it must stay nonzero.
    let trace = |part: Fp<T>, unit: Fp<T>| {
        let grows = (a > 1.0) & part.is_finite() & (part != 0.0);
        select(grows, Fp::pow2(1 - T::MAX_EXPONENT).copysign(part), unit)
    };
    let (unit_x, unit_y) = of_infinity(z);
    (trace(x, unit_x), trace(y, unit_y))
}

/// Splits the angle a·`eighths`·π/4 into a whole number of quadrants, modulo 4, and a fraction of a quadrant.
#[inline(always)]
fn whole_quadrants<T: Format>(a: Fp<T>, eighths: Fp<T>) -> (i32, Fp<T>) {
    let within_eight = (a * 0.125).trunc().fma(-8.0, a);
    let (whole, count) = within_eight.nearest_whole(eighths * 0.5);
    (count, within_eight.fma(eighths * 0.5, -whole))
}

/// z·i^quadrants.
#[inline(always)]
fn turned<T: Format>(z: Parts<T>, quadrants: i32) -> Parts<T> {
    let z = select(quadrants & 1 == 1, plain::mul_i(z), z);
    select(quadrants & 2 == 2, plain::neg(z), z)
}

/// The power for inputs that leave its angle undefined. It is what exp(w·ln z) gives under Annex G's rules.
#[cold]
#[inline(never)]
fn undefined<T: Format>(z @ (x, y): Parts<T>, w @ (a, b): Parts<T>) -> Parts<T> {
    if (x == 1.0) & (y == 0.0) {
        return z;
    }
    let log @ (length, angle) = ln::careful::<T, { ln::E }>(z);
    // A real exponent multiplies each part of ln z separately, so that a positive base gives a real result.
    let on_parts =
        (length * a, select(angle == 0.0, angle.times_sign_of(a.unsigned_nan()), angle * a));
    exp::careful(select(b == 0.0, on_parts, plain::mul(w, log)))
}
