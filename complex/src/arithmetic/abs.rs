//! The modulus.

use super::direction::{is_finite, is_infinity, is_zero};
use crate::precise::{Format, Fp, Parts, Unbounded, usually};

/// The FMA keeps the larger square exact, so the sum of squares is within 1.5u. The square root halves that error and
/// adds its own rounding, for at most 1.25 ULP.
#[inline(always)]
pub fn abs<T: Format>(z @ (x, y): Parts<T>) -> Fp<T> {
    let (large, small) = x.abs().sorted(y.abs());
    let square = large.fma(large, small * small);
    usually!(
        square.is_within(T::PRECISION + 2 - T::MAX_EXPONENT, T::MAX_EXPONENT),
        square.sqrt(),
        careful(z)
    )
}

#[cold]
#[inline(never)]
pub fn careful<T: Format>(z: Parts<T>) -> Fp<T> {
    if is_zero(z) {
        Fp::new(0.0)
    } else if is_finite(z) {
        unbounded_norm_sqr(z).sqrt().rounded()
    } else if is_infinity(z) {
        Fp::new(f64::INFINITY)
    } else {
        Fp::new(f64::NAN)
    }
}

#[inline(always)]
pub fn unbounded_norm_sqr<T: Format>((x, y): Parts<T>) -> Unbounded<T> {
    let (x, y) = (Unbounded::from(x), Unbounded::from(y));
    x * x + y * y
}
