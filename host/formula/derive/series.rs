//! Derivatives of special functions that have no closed form, or whose closed form loses digits.

use super::symbol::Symbol;
use std::f64::consts::{FRAC_2_SQRT_PI, PI};

/// The Bernoulli numbers B₂ to B₁₆.
const BERNOULLI: [f64; 8] = [
    1.0 / 6.0,
    -1.0 / 30.0,
    1.0 / 42.0,
    -1.0 / 30.0,
    5.0 / 66.0,
    -691.0 / 2730.0,
    7.0 / 6.0,
    -3617.0 / 510.0,
];

/// 1 + r₁·u·(1 + r₂·u·(…)), where each r is the ratio of a coefficient to the last.
fn nested<'a>(u: Symbol<'a>, ratios: impl DoubleEndedIterator<Item = f64>) -> Symbol<'a> {
    ratios.rev().fold(u.constant(1.0), |inner, ratio| 1.0 + ratio * u * inner)
}

/// Whether |z| is large enough for [`tail`], and whichever of ±z lies in the upper half plane.
fn far_and_upper(z: Symbol) -> (Symbol, Symbol) {
    let radius = z.constant(if z.is_double() { 7.0 } else { 4.75 });
    (radius.less(z.re().hypot(z.im())), z.im().less(z.constant(0.0)).select(-z, z))
}

/// The asymptotic series of 1 − 2z·D(z), for Dawson's D. The closed form cancels to a part in 2z².
fn tail(z: Symbol) -> Symbol {
    let (u, terms) = (0.5 * z.inv().squared(), if z.is_double() { 26 } else { 14 });
    -u * nested(u, (1..terms).map(|k| f64::from(2 * k + 1)))
}

/// exp(−z²). The square is kept as a high and a low float, because rounding it would cost |z|² ULP.
pub fn gaussian(z: Symbol) -> Symbol {
    if !z.is_complex() {
        let low = Symbol::row("mul_add", &[z, z, -z.squared()]).detached();
        return (-z.squared()).exp() * low.size().less(z.one()).select(1.0 - low, z.one());
    }
    let (x, y) = (z.re(), z.im());
    let [(xx, xx_low), (yy, yy_low), (xy, xy_low)] =
        [(x, x), (y, y), (x, y)].map(|(a, b)| (a * b, Symbol::row("mul_add", &[a, b, -(a * b)])));
    let re = yy - xx;
    let kept = re - yy;
    let re_low = (yy - (re - kept)) - (xx + kept) + (yy_low - xx_low);
    let low = re_low.joined(-2.0 * xy_low).detached();
    // A low part of 1 or more is dropped: the result is then out of range, or its phase is meaningless.
    let correction = low.l1_norm().less(z.constant(1.0)).select(low, low.zero()).exp();
    re.joined(-2.0 * xy).exp() * correction
}

pub fn of_faddeeva(z: Symbol) -> Symbol {
    let (near, (is_far, _)) = (
        z.constant(0.0).joined(z.constant(FRAC_2_SQRT_PI)) - 2.0 * z * z.faddeeva(),
        far_and_upper(z),
    );
    let above = FRAC_2_SQRT_PI * tail(z).mul_i();
    // Below the real axis, w(z) = 2·exp(−z²) − w(−z). On it, half of that term is its whole real part.
    let (im, zero) = (z.im(), z.constant(0.0));
    let weight = im.is_zero().select(z.constant(2.0), z.constant(4.0));
    is_far.select(zero.less(im).select(above, above - weight * z * gaussian(z)), near)
}

pub fn of_dawson(z: Symbol) -> Symbol {
    let (is_far, upper) = far_and_upper(z);
    let off_the_axis = tail(z) - PI.sqrt() * (upper * gaussian(z)).mul_i();
    is_far.select(z.im().is_zero().select(tail(z), off_the_axis), 1.0 - 2.0 * z * z.dawson())
}

/// ψ′(z), by its recurrence up to where Stirling's series holds, and on the left by reflection.
pub fn trigamma(z: Symbol) -> Symbol {
    let (is_left, steps) = (z.re().less(z.constant(0.0)), if z.is_double() { 10 } else { 4 });
    let right = is_left.select(1.0 - z, z);
    let u = (right + f64::from(steps)).inv();
    let series =
        BERNOULLI.iter().rev().fold(z.constant(0.0), |inner, &b| (inner + b) * u.squared());
    let stirling = u * (1.0 + 0.5 * u + series);
    let sum =
        (0..steps).rev().fold(stirling, |sum, k| sum + (right + f64::from(k)).inv().squared());
    // Subtracting the nearest integer is exact, and keeps the sine accurate near each pole.
    let sine = (PI * (z - z.re().round_ties_even())).sin();
    is_left.select((PI * sine.inv()).squared() - sum, sum)
}

/// J₁(z)/z, or with a `sign` of 1, I₁(z)/z. Near 0 it is a series, whose own derivatives do not cancel.
pub fn over_z<'a>(first_order: Symbol<'a>, z: Symbol<'a>, sign: f64) -> Symbol<'a> {
    let series = 0.5 * nested(z.squared(), (1..10).map(|k| sign / f64::from(4 * k * (k + 1))));
    z.size().less(z.constant(1.0)).select(series, first_order / z)
}
