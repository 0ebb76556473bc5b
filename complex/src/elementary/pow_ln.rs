//! zʷ = exp(w·ln z), with the logarithm and the product in double-word.
//!
//! That is accurate beside the modulus. For a result on or near an axis, [`careful`] keeps the
//! angle's whole eighths of a turn apart, where a real exponent multiplies them exactly.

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

/// No part but a zero needs a lift of this much.
const ENDLESS_LIFT: i32 = 1 << 16;

#[inline(always)]
pub fn has_logarithm<T: Format>(z: Parts<T>) -> bool {
    is_finite(z) & !is_zero(z)
}

/// zᵃ, for a z that has a logarithm.
#[inline(always)]
pub fn real_power<T: Format>(z @ (_, y): Parts<T>, a: Dw<T>, accuracy: Accuracy) -> Parts<T> {
    let (length, angle) = ln_as_sums(z, accuracy);
    let (angle, is_good) = Angle::of_sum(angle * a, Angle::floor(y.is_zero()));
    usually!(is_good, exp_of_sum(length * a, angle), careful(z, a, Fp::new(0.0)))
}

/// z to the power a + bi, for any exponent but 0, and any z that is not 0 unless b is.
#[inline(always)]
pub fn careful<T: Format>(z @ (x, y): Parts<T>, a: Dw<T>, b: Fp<T>) -> Parts<T> {
    let has_direction = !(x.is_nan() | y.is_nan()) & (has_logarithm(z) | (b == 0.0));
    if has_direction & is_finite((a.hi, b)) { by_eighths(z, a, b) } else { undefined(z, (a.hi, b)) }
}

/// A kernel needs the registers of its rarest path. So each long step here is a call of its own,
/// and little is kept across it.
#[cold]
#[inline(never)]
fn by_eighths<T: Format>(z @ (x, y): Parts<T>, a: Dw<T>, b: Fp<T>) -> Parts<T> {
    // The lower half plane mirrors the upper.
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

/// The power of two by which both b and z's smaller part can grow, and leave the angle tiny. The
/// result's smaller part then grows by as much. If both are zero, it is beyond [`ENDLESS_LIFT`].
#[inline(always)]
fn common_lift<T: Format>((x, y): Parts<T>, a: Fp<T>, b: Fp<T>) -> i32 {
    let exponent = |x: Fp<T>| Unbounded::from(x).exponent;
    let slope = -(exponent(x) - exponent(y)).abs();
    (tiny_exponent::<T>() - (slope + a.exponent().max(0)).max(exponent(b))).max(0)
}

/// z·2⁻ᵉ, with its smaller part 2^`lift` times as large.
#[inline(always)]
fn scaled_and_lifted<T: Format>((x, y): Parts<T>, e: i32, lift: i32, a: Fp<T>) -> Parts<T> {
    // An endless lift makes a zero tiny, which gives the result's zero the sign of its limit.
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
    // Above the first power, a finite part beside an infinite one grows without bound too.
    let trace = |part: Fp<T>, unit: Fp<T>| {
        let grows = (a > 1.0) & part.is_finite() & (part != 0.0);
        select(grows, Fp::pow2(1 - T::MAX_EXPONENT).copysign(part), unit)
    };
    let (unit_x, unit_y) = of_infinity(z);
    (trace(x, unit_x), trace(y, unit_y))
}

/// `a` times so many eighths of a turn, as a whole number of quadrants and a fraction of one.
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

/// The power where its direction is unknown: what exp(w·ln z) gives by Annex G.
#[cold]
#[inline(never)]
fn undefined<T: Format>(z @ (x, y): Parts<T>, w @ (a, b): Parts<T>) -> Parts<T> {
    if (x == 1.0) & (y == 0.0) {
        return z;
    }
    let log @ (length, angle) = ln::careful::<T, { ln::E }>(z);
    // A real exponent acts on the parts, and keeps a positive base on the real axis.
    let on_parts =
        (length * a, select(angle == 0.0, angle.times_sign_of(a.unsigned_nan()), angle * a));
    exp::careful(select(b == 0.0, on_parts, plain::mul(w, log)))
}
