//! The elementary functions, with one file for each family.
//!
//! Each has one straight-line `formula` for ordinary inputs, the axes included. One test sends all other inputs to
//! `careful`, the out-of-line slow path. That handles the special values of C17 Annex G, and scales the remaining
//! inputs into the formula's range. docs/accuracy.md has the worst error found for each function.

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

/// f(z) = −i·g(iz), where g is `twin`, as sin follows from sinh. For an odd g that commutes with conjugation, each of
/// the two rotations is just an exchange of parts.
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

/// Keeps a zero, and turns anything else into a NaN. A part of a result that vanishes on an axis still does so when the
/// other input is a NaN.
#[inline(always)]
fn zero_or_nan<T: Format>(x: Fp<T>) -> Fp<T> {
    crate::precise::select(x == 0.0, x, nan())
}

/// A zero with the sign of x, or +0 for a NaN.
#[inline(always)]
fn zero_like<T: Format>(x: Fp<T>) -> Fp<T> {
    Fp::new(0.0).copysign(x.unsigned_nan())
}
