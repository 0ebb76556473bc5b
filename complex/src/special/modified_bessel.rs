//! I and K of orders 0 and 1, in the first quadrant. On a GPU they are out of line, since all twelve
//! Bessel functions are made of them.

use super::beside_axis;
use super::coefficients::*;
use super::steps::{Scaled, downwards, norm_sqr, parts, product, reciprocal, undefined, zero_if};
use crate::arithmetic::direction::{is_finite, is_zero};
use crate::arithmetic::div::{Digits, real_div};
use crate::arithmetic::plain::{add, conj, mul_i, mul_real, neg, sub};
use crate::cores::exp::{Reach, Reduced};
use crate::cores::range::is_near_one;
use crate::cores::sincos::Angle;
use crate::elementary::ln::{self, log};
use crate::elementary::polar::cis;
use crate::elementary::sqrt::rsqrt;
use crate::precise::{Dw, Format, Fp, Parts, select};
use core::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, LN_2};

/// 1 / √(2π).
const INVERSE_ROOT_TAU: f64 = FRAC_2_SQRT_PI * FRAC_1_SQRT_2 / 2.0;

#[cfg_attr(target_arch = "nvptx64", inline(never))]
#[cfg_attr(not(target_arch = "nvptx64"), inline(always))]
pub fn i<T: Format, const ORDER: u32>(z @ (x, y): Parts<T>) -> Parts<T> {
    let (size, radius) = (norm_sqr(z), if T::PRECISION == 24 { 9.5 } else { 20.0 });
    let (re, im) = if size <= 4.0 {
        i_series::<T, ORDER>(z)
    } else if (x.is_zero() | (size >= radius * radius) & beside_axis::is_close((y, x)))
        & y.is_finite()
    {
        let (re, im) = beside_axis::bessel::<T, false, ORDER>((y, x));
        select(ORDER == 0, (re, -im), (im, re))
    } else if size < radius * radius {
        i_integral::<T, ORDER>(z)
    } else if is_finite(z) {
        i_expansion::<T, ORDER>(z)
    } else if x.is_finite() & y.is_infinite() {
        return parts(0.0, 0.0);
    } else {
        return select(x.is_infinite() & (y == 0.0), z, undefined());
    };
    (zero_if((ORDER == 1) & x.is_zero(), re), zero_if((ORDER == 0) & x.is_zero() | y.is_zero(), im))
}

/// `weight`·K(z). The weight is applied early, so that the result overflows only if that product does.
#[cfg_attr(target_arch = "nvptx64", inline(never))]
#[cfg_attr(not(target_arch = "nvptx64"), inline(always))]
pub fn k<T: Format, const ORDER: u32>(z @ (x, y): Parts<T>, weight: Fp<T>) -> Parts<T> {
    if !is_finite(z) | is_zero(z) {
        let limit = select(is_zero(z), parts(f64::INFINITY, -0.0), parts(0.0, -0.0));
        return select(x.is_nan() | y.is_nan(), undefined(), limit);
    }
    if norm_sqr(z) <= 1.0 {
        k_series::<T, ORDER>(z, weight)
    } else {
        k_fractions::<T, ORDER>(z, weight)
    }
}

/// The power series of I (DLMF 10.25.2).
#[inline(always)]
fn i_series<T: Format, const ORDER: u32>(z: Parts<T>) -> Parts<T> {
    let sum = select(ORDER == 0, &I0_SERIES, &I1_SERIES).at_complex(product(z, z));
    select(ORDER == 0, sum, mul_real(product(z, sum), Fp::new(0.5)))
}

/// The series of K about 0 (DLMF 10.31.1).
#[inline(always)]
fn k_series<T: Format, const ORDER: u32>(z: Parts<T>, weight: Fp<T>) -> Parts<T> {
    let square = product(z, z);
    let logarithmic = product(
        log::<T, { ln::E }>(z),
        select(ORDER == 0, &I0_SERIES, &I1_SERIES).at_complex(square),
    );
    let sum = sub(select(ORDER == 0, &K0_SERIES, &K1_SERIES).at_complex(square), logarithmic);
    if ORDER == 0 {
        return mul_real(sum, weight);
    }
    sub(real_div(weight, z, Digits::Full), mul_real(product(z, sum), weight * 0.5))
}

/// The mean over θ of cosh(z·cos θ), or of cos θ·sinh(z·cos θ) (DLMF 10.32.3), by the midpoint rule.
/// For a periodic integrand like this, that rule converges faster than geometrically.
#[inline(always)]
fn i_integral<T: Format, const ORDER: u32>((x, y): Parts<T>) -> Parts<T> {
    let count = select(T::PRECISION == 24, COSINES_F32.len(), COSINES_F64.len());
    let (mut re, mut im) = (Dw::zero(), Dw::zero());
    for node in 0..count {
        let word = |k: usize| match T::PRECISION {
            24 => Fp(T::of_f32(COSINES_F32[node][k])),
            _ => Fp(T::of_f64(COSINES_F64[node][k])),
        };
        let cosine = Dw { hi: word(0), lo: word(1) };
        let (growth, (sin, cos)) =
            (Reduced::of_sum_within_limit(cosine * x), Angle::of_any_sum(cosine * y).sin_cos());
        let ((sinh, cosh), scale) = (growth.sinh_cosh(), Fp::pow2(growth.k - 1));
        let (along, across, weight) =
            select(ORDER == 0, (cosh, sinh, scale), (sinh, cosh, scale * cosine.hi));
        (re, im) =
            (re.plus_product(cos.times(along), weight), im.plus_product(sin.times(across), weight));
    }
    (re.rounded() / count as f64, im.rounded() / count as f64)
}

/// Hankel's expansion, with both exponentials (DLMF 10.40.5).
#[inline(always)]
fn i_expansion<T: Format, const ORDER: u32>(z @ (x, y): Parts<T>) -> Parts<T> {
    let inverse = select(is_near_one(x) & is_near_one(y), reciprocal(z), parts(0.0, 0.0));
    let square = product(inverse, inverse);
    let even = select(ORDER == 0, &HANKEL0_EVEN, &HANKEL1_EVEN).at_complex(square);
    let odd = product(inverse, select(ORDER == 0, &HANKEL0_ODD, &HANKEL1_ODD).at_complex(square));

    let (growth, turn) = (Reduced::of(x, Reach::Farthest), cis(y));
    let size = growth.exp();
    // For large x the decaying exponential is below the rounding error, and on the real axis it does not belong to I.
    let counts = x < const { (T::PRECISION + 2) as f64 * LN_2 / 2.0 };
    let smaller = select(counts, (Fp::pow2(-2 * growth.k) / size).rounded(), Fp::new(0.0));
    let receding = mul_i(product(add(even, odd), mul_real(conj(turn), smaller)));
    let growing = product(sub(even, odd), (size.rounded_times(turn.0), size.rounded_times(turn.1)));
    let digits = add(growing, select(ORDER == 0, receding, neg(receding)));
    Scaled { digits, exponent: growth.k }.times(mul_real(rsqrt(z), Fp::new(INVERSE_ROOT_TAU)))
}

/// K as √(π/2z)·exp(−z) times a Stieltjes function (DLMF 10.32.8), which a few partial fractions approximate.
#[inline(always)]
fn k_fractions<T: Format, const ORDER: u32>(z @ (x, y): Parts<T>, weight: Fp<T>) -> Parts<T> {
    let (poles, residues) =
        select(ORDER == 0, (&K0_POLES, &K0_RESIDUES), (&K1_POLES, &K1_RESIDUES));
    let (mut re, mut im, height) = (Fp::new(0.0), Fp::new(0.0), y * y);
    downwards!(k in ..poles.len::<T>() => {
        let run = x + poles.word::<T>(k);
        let term = residues.word::<T>(k) * run.fma(run, height).close_reciprocal();
        (re, im) = (term.fma(run, re), im + term);
    });
    let excess = select(is_near_one(x) & is_near_one(y), (re, -(im * y)), parts(0.0, -0.0));

    let (decay, turn) = (Reduced::of(-x, Reach::Near), cis(-y));
    let size = decay.exp() * (weight * (0.5 / INVERSE_ROOT_TAU));
    let digits = (size.rounded_times(turn.0), size.rounded_times(turn.1));
    Scaled { digits: add(digits, product(digits, excess)), exponent: decay.k }.times(rsqrt(z))
}
