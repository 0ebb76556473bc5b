//! Faster, less accurate functions, each with a stated range and error bound.
//!
//! For `f32` and the half types these use the GPU's approximate instructions. So their bits differ between the CPU and
//! the GPU, and may differ between cards, but the bounds hold everywhere. For `f64` they use the accurate functions'
//! algorithms, without the double-word corrections and range checks.
//!
//! Outside its range a function returns an unspecified value. *In range* means that the larger part
//! is between 2⁻³⁰ and 2³⁰. Errors are in ULP of the result's modulus.

use crate::complex_float::{lift, round};
use crate::cores::coefficients::{FAST_ATAN, HALF_PI, LOG2_E};
use crate::cores::series::Accuracy;
use crate::cores::{atan, exp::Reduced, log, root, sincos::Angle};
use crate::part::{lift_real, round_real};
use crate::precise::{Format, Fp, Parts, select};
use crate::{ComplexFloat, arch::approximate};
use core::f64::consts::{LN_2, PI};

/// z·w in two products and two FMAs, within 2 ULP in range. Unlike `*`, it does not commute.
#[inline(always)]
pub fn mul<Z: ComplexFloat>(z: Z, w: Z) -> Z {
    round(product(lift(z), lift(w)))
}

/// z / w, within 8 ULP in range.
#[inline(always)]
pub fn div<Z: ComplexFloat>(z: Z, w: Z) -> Z {
    let w @ (c, d) = lift(w);
    let ((re, im), scale) = (product(lift(z), (c, -d)), recip(norm_sqr(w)));
    round((re * scale, im * scale))
}

/// |z|, within 3 ULP in range and at zero.
#[inline(always)]
pub fn abs<Z: ComplexFloat>(z: Z) -> Z::Real {
    round_real(modulus(lift(z)))
}

/// The angle, within 6 ULP of 1 or of the result, whichever is larger, in range and at zero.
#[inline(always)]
pub fn arg<Z: ComplexFloat>(z: Z) -> Z::Real {
    round_real(angle(lift(z)))
}

/// The principal square root, within 6 ULP in range and at zero.
#[inline(always)]
pub fn sqrt<Z: ComplexFloat>(z: Z) -> Z {
    let z @ (x, y) = lift(z);
    let sum = modulus(z) + x.abs();
    let twice = sum.fma(2.0, smallest());
    let half_inverse = hardware(approximate::rsqrt, twice).unwrap_or(root::close_rsqrt(twice));
    let (large, small) = (sum * half_inverse, y.abs() * half_inverse);
    round((select(x < 0.0, small, large), select(x < 0.0, large, small).copysign(y)))
}

/// eᶻ, within 64 ULP while both parts are within ±16.
#[inline(always)]
pub fn exp<Z: ComplexFloat>(z: Z) -> Z {
    round(exponential(lift(z)))
}

/// cos θ + i·sin θ, within 64 ULP while |θ| ≤ 16.
#[inline(always)]
pub fn cis<Z: ComplexFloat>(theta: Z::Real) -> Z {
    round(unit(lift_real(theta)))
}

/// The principal logarithm, within 6 ULP of 1 or of the result's modulus, whichever is larger, in
/// range.
#[inline(always)]
pub fn ln<Z: ComplexFloat>(z: Z) -> Z {
    round(logarithm(lift(z)))
}

/// zʷ, within 128 ULP while z is in range, |w| ≤ 6 and |w·ln z| ≤ 16.
#[inline(always)]
pub fn powc<Z: ComplexFloat>(z: Z, w: Z) -> Z {
    round(exponential(product(lift(w), logarithm(lift(z)))))
}

/// The approximate instruction's result in f32, and `None` in f64.
#[inline(always)]
fn hardware<T: Format>(instruction: impl FnOnce(f32) -> f32, x: Fp<T>) -> Option<Fp<T>> {
    if T::PRECISION == 24 { Some(Fp(T::of_f32(instruction(T::convert(x.0))))) } else { None }
}

/// A term to add to a divisor, so that a zero input does not give a NaN. It changes no result in range.
#[inline(always)]
fn smallest<T: Format>() -> Fp<T> {
    Fp::pow2(-100)
}

#[inline(always)]
fn recip<T: Format>(x: Fp<T>) -> Fp<T> {
    hardware(approximate::recip, x).unwrap_or(x.recip())
}

#[inline(always)]
fn product<T: Format>((a, b): Parts<T>, (c, d): Parts<T>) -> Parts<T> {
    (a.fma(c, -(b * d)), a.fma(d, b * c))
}

#[inline(always)]
fn norm_sqr<T: Format>((x, y): Parts<T>) -> Fp<T> {
    x.fma(x, y * y)
}

#[inline(always)]
fn modulus<T: Format>(z: Parts<T>) -> Fp<T> {
    hardware(approximate::sqrt, norm_sqr(z)).unwrap_or(norm_sqr(z).sqrt())
}

#[inline(always)]
fn angle<T: Format>((x, y): Parts<T>) -> Fp<T> {
    let across = x.abs() + smallest();
    if T::PRECISION > 24 {
        return atan::angle((across.copysign(x), y), Accuracy::ForRounding).rounded().copysign(y);
    }
    let (large, small) = across.sorted_sizes(y);
    let slope = small * recip(large);
    let square = slope * slope;
    let angle = (slope * square).fma(FAST_ATAN.at(square), slope);
    let angle = select(across < y.abs(), HALF_PI.word(0) - angle, angle);
    select(x.is_sign_negative(), PI - angle, angle).copysign(y)
}

#[inline(always)]
fn unit<T: Format>(theta: Fp<T>) -> Parts<T> {
    let (sin, cos) = Angle::roughly(theta).sin_cos();
    (
        hardware(approximate::cos, theta).unwrap_or(cos.value.hi.times_sign_of(cos.sign)),
        hardware(approximate::sin, theta).unwrap_or(sin.value.hi.times_sign_of(sin.sign)),
    )
}

#[inline(always)]
fn exponential<T: Format>((x, y): Parts<T>) -> Parts<T> {
    let (reduced, (cos, sin)) = (Reduced::within_limit(x), unit(y));
    let size = hardware(approximate::exp2, x * LOG2_E.word(0))
        .unwrap_or(reduced.exp().hi * Fp::pow2(reduced.k));
    (size * cos, size * sin)
}

#[inline(always)]
fn logarithm<T: Format>(z: Parts<T>) -> Parts<T> {
    let (square, power) = (norm_sqr(z), log::nearest_power(norm_sqr(z)));
    let in_software = log::Split { power, excess: (square - power).into() }
        .half_ln(0, Accuracy::ForRounding)
        .rounded();
    (hardware(approximate::log2, square).map_or(in_software, |log2| log2 * (LN_2 / 2.0)), angle(z))
}
