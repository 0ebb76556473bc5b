//! The error functions, from Faddeeva's in the first quadrant (DLMF 7.2, 7.4 and 7.5).

use super::coefficients::ERFI;
use super::faddeeva::{gaussian, sum_and_pole};
use super::steps::{mirrored, norm_sqr, odd, parts, product, sizes, undefined, zero_if};
use crate::arithmetic::direction::is_finite;
use crate::arithmetic::plain::{
    add, add_real, conj, mul_i, mul_neg_i, mul_real, real_sub, sub, sub_real,
};
use crate::elementary::rotated;
use crate::precise::{Format, Fp, Parts, select};
use core::f64::consts::FRAC_2_SQRT_PI;

#[inline(always)]
pub fn faddeeva<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    if !is_finite(z) {
        return mirrored(limit((x, -y), parts(f64::INFINITY, 0.0)), x);
    }
    // Near the origin the trapezoidal rule's imaginary parts cancel, so use the Taylor series.
    let (is_tiny, lift) =
        (x.is_below(2 * T::PRECISION - T::MAX_EXPONENT) & (y >= 0.0), 2 * T::PRECISION + 2);
    let own = (x.abs() * select(is_tiny, Fp::pow2(lift), Fp::new(1.0)), y.abs());
    // Next to the origin, the rule's imaginary parts cancel.
    let (sum, pole) = match norm_sqr(own) < 0.1 {
        true => (parts(0.0, 0.0), add_real(mul_i(erfi_series(own)), Fp::new(1.0))),
        false => sum_and_pole::<T, false>(own),
    };
    // Below the real axis, w is the conjugate of 2·exp(−z²) − w(z), evaluated at the reflected point.
    let peak = gaussian(own).times(select(y < 0.0, real_sub(Fp::new(2.0), pole), pole));
    let side = select(y < 0.0, Fp::new(-1.0), Fp::new(1.0));
    let (re, im) = (sum.0.fma(side, peak.0), sum.1.fma(side, peak.1));
    mirrored((re, im * select(is_tiny, Fp::pow2(-lift), side)), x)
}

#[inline(always)]
pub fn erfcx<T: Format>(z: Parts<T>) -> Parts<T> {
    faddeeva(mul_i(z))
}

#[inline(always)]
pub fn erfc<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    let (re, im) = erfc_in_first_quadrant::<T, false>(sizes(z));
    mirrored((select(x < 0.0, 2.0 - re, re), im), y)
}

#[inline(always)]
pub fn erf<T: Format>(z: Parts<T>) -> Parts<T> {
    if is_near_zero(z) {
        return odd(rotated(erfi_series, sizes(z)), z);
    }
    odd(real_sub(Fp::new(0.0), erfc_in_first_quadrant::<T, true>(sizes(z))), z)
}

#[inline(always)]
pub fn erfi<T: Format>(z: Parts<T>) -> Parts<T> {
    rotated(erf, z)
}

#[inline(always)]
pub fn dawson<T: Format>(z: Parts<T>) -> Parts<T> {
    let (own @ (x, y), scale) = (sizes(z), Fp::new(1.0 / FRAC_2_SQRT_PI));
    if !is_finite(z) {
        return odd(limit(own, parts(0.0, f64::INFINITY)), z);
    }
    // Dawson's integral is i·√π/2 · (exp(−z²) − w(z)).
    let (share, sum) = if is_near_zero(z) {
        (erfi_series(own), parts(0.0, 0.0))
    } else {
        let (sum, pole) = sum_and_pole::<T, true>(own);
        (mul_neg_i(pole), mul_i(sum))
    };
    let (re, im) = sub(gaussian(own).times(mul_real(share, scale)), mul_real(sum, scale));
    odd((zero_if(x.is_zero(), re), zero_if(y.is_zero(), im)), z)
}

/// erfc z, as the conjugate of exp(ζ²)·w(ζ), where ζ is z with its parts exchanged. With `LESS_ONE` it returns erfc
/// z − 1, which is −erf z.
#[inline(always)]
fn erfc_in_first_quadrant<T: Format, const LESS_ONE: bool>(z @ (x, y): Parts<T>) -> Parts<T> {
    let taken = Fp::new(select(LESS_ONE, 1.0, 0.0));
    if !is_finite(z) {
        return sub_real(conj(limit(z, parts(1.0, f64::INFINITY))), taken);
    }
    let (sum, pole) = sum_and_pole::<T, LESS_ONE>((y, x));
    let (re, im) = add(gaussian(z).times(conj(sum)), conj(pole));
    (select(x.is_zero(), 1.0 - taken, re), -zero_if(y.is_zero(), -im))
}

/// Whether z is so near 0 that 1 − erfc z would cancel.
#[inline(always)]
fn is_near_zero<T: Format>(z: Parts<T>) -> bool {
    norm_sqr(z) < 0.75
}

/// The Taylor series of erfi (DLMF 7.6.1).
#[inline(always)]
fn erfi_series<T: Format>(z: Parts<T>) -> Parts<T> {
    product(z, ERFI.at_complex(product(z, z)))
}

/// The value at a non-finite z of a function that vanishes at infinity, except as y → +∞. In that direction it has a
/// limit only on the imaginary axis, and is NaN elsewhere.
#[inline(always)]
fn limit<T: Format>((x, y): Parts<T>, on_the_axis: Parts<T>) -> Parts<T> {
    let vanishes = (y < f64::INFINITY) & !x.is_nan();
    select(vanishes, parts(0.0, 0.0), select((x == 0.0) & !y.is_nan(), on_the_axis, undefined()))
}
