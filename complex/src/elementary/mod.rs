//! The elementary functions, a family to a file.
//!
//! Each has one straight-line `formula` for ordinary inputs, the axes included. One test sends all
//! others to `careful`, which is out of line, settles the cases of C17 Annex G, and brings what is
//! left into the formula's range. docs/accuracy.md has the worst error found for each.

pub mod asin;
pub mod atanh;
pub mod exp;
pub mod exp10;
pub mod ln;
pub mod ln_1p;
pub mod polar;
pub mod pow;
mod pow_ln;
pub mod powi;
pub mod sinh;
pub mod sqrt;
pub mod tanh;

use crate::precise::{Format, Fp, Parts};

/// f(z) from its twin g on the other axis, where f(z) = −i·g(iz). For an odd g that commutes with
/// conjugation, the two rotations are just an exchange of parts.
#[inline(always)]
pub fn rotated<T: Format>(twin: impl FnOnce(Parts<T>) -> Parts<T>, (x, y): Parts<T>) -> Parts<T> {
    let (im, re) = twin((y, x));
    (re, im)
}

#[inline(always)]
fn nan<T: Format>() -> Fp<T> {
    Fp::new(f64::NAN)
}

#[inline(always)]
fn infinity<T: Format>() -> Fp<T> {
    Fp::new(f64::INFINITY)
}

/// A zero stays, and all else becomes a NaN: what a part that vanishes on an axis is beside a NaN.
#[inline(always)]
fn zero_or_nan<T: Format>(x: Fp<T>) -> Fp<T> {
    crate::precise::select(x == 0.0, x, nan())
}

/// A zero with the sign of x, or +0 for a NaN.
#[inline(always)]
fn zero_like<T: Format>(x: Fp<T>) -> Fp<T> {
    Fp::new(0.0).copysign(x.unsigned_nan())
}
