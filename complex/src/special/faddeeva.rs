//! Faddeeva's function in the first quadrant, as w(z) = S(z) + exp(−z²)·P(z).
//!
//! S is the trapezoidal rule, with step h, for w = i/π ∫ exp(−t²) / (z − t) dt. P is what the pole at z adds to
//! it (Matta and Reichel, Math. Comp. 25, 1971; Al Azah and Chandler-Wilde, SIAM J. Numer. Anal. 59,
//! 2021). The nodes are the even or the odd multiples of h/2, whichever lie further from z. The real
//! part of S is y times a sum of positive terms, so a Voigt profile's wings keep their accuracy.

use super::coefficients::{RATE, SQUARED_NODES, STEP, WEIGHTS};
use super::steps::{Scaled, downwards, norm_sqr, parts};
use crate::arithmetic::div::{Digits, real_div};
use crate::cores::exp::{Reach, Reduced};
use crate::cores::sincos::Angle;
use crate::precise::{Dw, Format, Fp, Outcome, Parts, select};
use core::f64::consts::{FRAC_1_PI, FRAC_2_SQRT_PI};

/// S and P, for a finite z. With `LESS_ONE` it gives P − 1, whose real part vanishes on the real axis.
#[inline(always)]
pub fn sum_and_pole<T: Format, const LESS_ONE: bool>(z @ (x, y): Parts<T>) -> (Parts<T>, Parts<T>) {
    let is_near = (x + y).is_below(T::PRECISION / 2 + 2);
    if !is_near & !T::IS_HURRIED {
        // P need not be 0 near the real axis, but exp(−z²), which multiplies it, has long underflowed.
        return (asymptote(z), no_pole::<T, LESS_ONE>());
    }
    let half_step = STEP.word::<T>(0) * 0.5;
    let (multiple, nearest) = x.nearest_whole(RATE.word(0) * FRAC_1_PI);
    (
        sum(z, nearest & 1 == 0).or_nan(is_near),
        pole::<T, LESS_ONE>((multiple.fma(-half_step, x), y)),
    )
}

#[inline(always)]
fn no_pole<T: Format, const LESS_ONE: bool>() -> Parts<T> {
    parts(select(LESS_ONE, -1.0, 0.0), 0.0)
}

/// i / (√π·z) (DLMF 7.12.1).
#[cold]
#[inline(never)]
fn asymptote<T: Format>(z: Parts<T>) -> Parts<T> {
    let (re, im) = real_div(Fp::new(FRAC_2_SQRT_PI / 2.0), z, Digits::Full);
    (-im, re)
}

/// S. Each pair of nodes ±t contributes its weight times (y·(|z|² + t²) + i·x·(|z|² − t²)) / |z² − t²|².
#[inline(always)]
fn sum<T: Format>(z @ (x, y): Parts<T>, takes_odd: bool) -> Parts<T> {
    let (size, four_heights) = (norm_sqr(z), y * y * 4.0);
    let (mut nodes, mut gaps) = parts(0.0, 0.0);
    downwards!(k in ..WEIGHTS.len::<T>() / 2 => {
        let node = select(takes_odd, SQUARED_NODES.word::<T>(2 * k + 1), SQUARED_NODES.word(2 * k));
        let weight = select(takes_odd, WEIGHTS.word::<T>(2 * k + 1), WEIGHTS.word(2 * k));
        // Near a heavily weighted node the rounding error of |z|² would matter, so those gaps use FMAs.
        let gap = select(k < WEIGHTS.len::<T>() / 4, x.fma(x, y.fma(y, -node)), size - node);
        let term = weight * gap.fma(gap, node * four_heights).close_reciprocal();
        (nodes, gaps) = (term.fma(node, nodes), term.fma(gap, gaps));
    });
    (y * nodes.fma(2.0, gaps), x * gaps)
}

/// P = 2G / (1 + G), where G = exp(2πi·(x + iy) / h) and x is the offset from the nearest multiple of h/2. G lies in
/// the right half plane, so 1 + G does not cancel.
#[inline(always)]
fn pole<T: Format, const LESS_ONE: bool>((x, y): Parts<T>) -> Parts<T> {
    let rate = RATE.word::<T>(0);
    let decay = Reduced::within_limit(-(y * rate));
    let (digits, unit) = (decay.exp(), Fp::pow2(decay.k));
    let size = digits.rounded() * unit;
    let (sin, cos) = Angle::quickly(x * rate).0.sin_cos();
    let (sin, cos) = (sin.rounded(), cos.rounded());
    let inverse = size.fma(size + (cos + cos), 1.0).close_reciprocal();
    let scale = (size + size) * inverse;
    let less_one = digits.lo.fma(unit, digits.hi.fma(unit, -1.0)) * (size + 1.0) * inverse;
    // For y ≥ π/h, the trapezoidal rule is accurate without the pole's term.
    select(
        y + y < rate,
        (select(LESS_ONE, less_one, scale * (cos + size)), scale * sin),
        no_pole::<T, LESS_ONE>(),
    )
}

/// exp(−z²), for a finite z in the first quadrant. Both parts of z² are kept as double-words.
#[inline(always)]
pub fn gaussian<T: Format>((x, y): Parts<T>) -> Scaled<T> {
    let growth = (Dw::sum(y, -x) * Dw::sum(y * 0.5, x * 0.5)).scaled(2.0);
    let phase = Dw::product(x, y).scaled(-2.0);
    // Beyond this bound, changing z by one ULP changes the phase by many turns, so any phase will do.
    let phase = select(phase.hi.is_below(2 * T::PRECISION + 4), phase, Dw::zero());
    let growth = Reduced::of_sum(growth, Reach::Farthest);
    let (size, (sin, cos)) = (growth.exp(), Angle::of_any_sum(phase).sin_cos());
    Scaled { digits: (cos.times(size), sin.times(size)), exponent: growth.k }
}
