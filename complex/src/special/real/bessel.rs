//! J and Y of orders 0 and 1. Beyond 4 they are a modulus times the cosine and the sine of a phase (DLMF 10.18).
//! The phase is a double-word, so few digits are lost near a zero.

use super::coefficients::*;
use crate::cores::coefficients::QUARTER_PI;
use crate::cores::root::close_rsqrt;
use crate::cores::sincos::Angle;
use crate::precise::{Dw, Format, Fp, Parts, select, usually};
use crate::real::ln::ln;
use crate::special::coefficients::{I0_SERIES, I1_SERIES};
use core::f64::consts::FRAC_2_PI;

#[inline(always)]
pub fn j<T: Format, const ORDER: u32>(x: Fp<T>) -> Fp<T> {
    let size = x.abs();
    let value = if size <= 4.0 { near_j::<T, ORDER>(size) } else { far::<T, ORDER>(size).0 };
    select(ORDER == 0, value, value.times_sign_of(x))
}

#[inline(always)]
pub fn y<T: Format, const ORDER: u32>(x: Fp<T>) -> Fp<T> {
    if x > 4.0 {
        return far::<T, ORDER>(x).1;
    }
    let regular = select(ORDER == 0, Y0.at(x.fma(x, -8.0)), x * Y1.at(x.fma(x, -8.0)));
    let value = (ln(x) * FRAC_2_PI).fma(near_j::<T, ORDER>(x), regular);
    if ORDER == 0 {
        value
    } else {
        select(x == 0.0, Fp::new(f64::NEG_INFINITY), value - FRAC_2_PI / x)
    }
}

/// J for 0 ≤ x ≤ 4. Below 1 it uses the power series, which is exact at 0. From 1 on it factors out J's first positive
/// zero, held in three words, to stay accurate near that zero.
#[inline(always)]
fn near_j<T: Format, const ORDER: u32>(x: Fp<T>) -> Fp<T> {
    let even = if x < 1.0 {
        select(ORDER == 0, I0_SERIES.at(-x * x), I1_SERIES.at(-x * x) * 0.5)
    } else {
        let zero = select(ORDER == 0, &J0_ZERO, &J1_ZERO);
        let gap = (x - zero.word(0) - zero.word(1) - zero.word(2)) * (x + zero.word(0));
        gap * select(ORDER == 0, &J0, &J1).at(x.fma(x, -8.0))
    };
    select(ORDER == 0, even, even * x)
}

/// J and Y, for x > 4.
#[inline(always)]
fn far<T: Format, const ORDER: u32>(x: Fp<T>) -> Parts<T> {
    usually!(
        x.is_below(17),
        {
            let (modulus, lag) = modulus_and_lag::<T, ORDER>(x);
            on_circle(modulus, Angle::of_near_sum((lag + x).normalized()))
        },
        farthest::<T, ORDER>(x)
    )
}

#[cold]
#[inline(never)]
fn farthest<T: Format, const ORDER: u32>(x: Fp<T>) -> Parts<T> {
    if !x.is_finite() {
        let limit = select(x.is_nan(), x, Fp::new(0.0));
        return (limit, limit);
    }
    let (modulus, lag) = modulus_and_lag::<T, ORDER>(x);
    on_circle(modulus, Angle::carefully(x).times_plus(1, lag))
}

/// The modulus, and the phase minus x.
#[inline(always)]
fn modulus_and_lag<T: Format, const ORDER: u32>(x: Fp<T>) -> (Fp<T>, Dw<T>) {
    let root = close_rsqrt(x);
    let inverse = root * root;
    let start = QUARTER_PI.double_word() * Fp::new(select(ORDER == 0, -1.0, -3.0));
    let (first, rest) =
        (Fp::new(select(ORDER == 0, -0.125, 0.375)), select(ORDER == 0, &PHASE0, &PHASE1));
    // The error that rounding 1/x causes in the first term is added to the remaining terms.
    let rest = (inverse * inverse).fma(rest.at(inverse), (-x).fma(inverse, 1.0) * first);
    let lag = start.plus_smaller_product(inverse, first).plus_smaller_product(inverse, rest);
    (root * select(ORDER == 0, &MODULUS0, &MODULUS1).at(inverse), lag)
}

#[inline(always)]
fn on_circle<T: Format>(modulus: Fp<T>, angle: Angle<T>) -> Parts<T> {
    let (sin, cos) = angle.sin_cos();
    (cos.rounded() * modulus, sin.rounded() * modulus)
}
