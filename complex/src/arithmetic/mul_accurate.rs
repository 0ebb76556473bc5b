//! The product with each part accurate, however much its two terms cancel.

use super::direction::{self, is_finite, is_infinity, is_moderate};
use super::plain;
use crate::precise::{Dw, Format, Fp, Parts, Unbounded, select};

#[inline(always)]
pub fn mul_accurate<T: Format>(z @ (a, b): Parts<T>, w @ (c, d): Parts<T>) -> Parts<T> {
    if !(is_moderate(z) & is_moderate(w)) {
        return careful(z, w);
    }
    (
        Dw::product(a, c).plus_product(-b, d).rounded(),
        Dw::product(a, d).plus_product(b, c).rounded(),
    )
}

#[cold]
#[inline(never)]
fn careful<T: Format>(z: Parts<T>, w: Parts<T>) -> Parts<T> {
    if is_finite(z) & is_finite(w) {
        let (re, im) = unbounded_product(z, w);
        (re.rounded(), im.rounded())
    } else if is_infinity(z) | is_infinity(w) {
        plain::mul_real(plain::mul(heading(z), heading(w)), Fp::new(f64::INFINITY))
    } else {
        (Fp::new(f64::NAN), Fp::new(f64::NAN))
    }
}

/// A finite number in the direction of z, to stand for it in an infinite product. NaN parts count as 0.
#[inline(always)]
fn heading<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    let known = |part: Fp<T>| select(part.is_nan(), Fp::new(0.0), part);
    select(is_infinity(z), direction::of_infinity(z), (known(x), known(y)))
}

#[inline(always)]
pub fn unbounded_product<T: Format>(
    (a, b): Parts<T>,
    (c, d): Parts<T>,
) -> (Unbounded<T>, Unbounded<T>) {
    let (a, b) = (Unbounded::from(a), Unbounded::from(b));
    let (c, d) = (Unbounded::from(c), Unbounded::from(d));
    (a * c - b * d, a * d + b * c)
}
