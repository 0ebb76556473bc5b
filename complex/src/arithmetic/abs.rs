//! The modulus.

use super::direction::{is_finite, is_infinity, is_zero};
use crate::precise::{Format, Fp, Parts, Unbounded, usually};

/// With the larger square kept exact in the FMA, the sum is within 1.5u. The root halves that and
/// adds its own rounding: 1.25 ULP at most.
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
