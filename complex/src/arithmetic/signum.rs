//! A number's direction: z / |z|.

use super::abs::{abs, unbounded_norm_sqr};
use super::direction::{is_finite, is_infinity, is_regular, is_zero, of_infinity};
use crate::precise::{Format, Fp, Parts, Unbounded, select};

#[inline(always)]
pub fn signum<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    if is_regular(z) {
        let modulus = abs(z);
        (x / modulus, y / modulus)
    } else {
        careful_signum(z)
    }
}

#[cold]
#[inline(never)]
fn careful_signum<T: Format>(z: Parts<T>) -> Parts<T> {
    let z @ (x, y) = select(is_infinity(z), of_infinity(z), z);
    if !is_finite(z) {
        return (Fp::new(f64::NAN), Fp::new(f64::NAN));
    }
    if is_zero(z) {
        return z;
    }
    let modulus = unbounded_norm_sqr(z).sqrt();
    ((Unbounded::from(x) / modulus).rounded(), (Unbounded::from(y) / modulus).rounded())
}
