//! Division as z·conj(w) / |w|², with numerator and denominator in double-word.

use super::abs::unbounded_norm_sqr;
use super::direction::{self, is_finite, is_infinity, is_moderate, is_zero};
use super::mul_accurate::unbounded_product;
use super::plain;
use crate::precise::{Dw, Format, Fp, Parts, select};

#[inline(always)]
pub fn div<T: Format>(z @ (a, b): Parts<T>, w @ (c, d): Parts<T>) -> Parts<T> {
    if !(is_moderate(z) & is_moderate(w) & !is_zero(w)) {
        return careful(z, w);
    }
    let divisor = Dw::product(c, c) + Dw::product(d, d);
    let reciprocal = divisor.hi.recip();
    let re = Dw::product(a, c) + Dw::product(b, d);
    let im = Dw::product(b, c) - Dw::product(a, d);
    (part(re, divisor, reciprocal), part(im, divisor, reciprocal))
}

#[inline(always)]
fn part<T: Format>(numerator: Dw<T>, divisor: Dw<T>, reciprocal: Fp<T>) -> Fp<T> {
    let normalized = numerator.normalized();
    let quotient = normalized.rounded_over(divisor, reciprocal);
    // Only the high word keeps the sign of an exact zero.
    quotient.copysign(select(normalized.hi == 0.0, numerator.hi, normalized.hi))
}

/// r / w for a real r. The signs are those of r·conj(w), zeros included.
#[inline(always)]
pub fn real_div<T: Format>(r: Fp<T>, w @ (c, d): Parts<T>) -> Parts<T> {
    if !(r.is_moderate() & is_moderate(w) & !is_zero(w)) {
        return careful_real(r, w);
    }
    let divisor = Dw::product(c, c) + Dw::product(d, d);
    let ratio = Dw::from(r) / divisor;
    let (re, im) = (ratio * c, ratio * -d);
    (re.rounded().copysign(re.hi), im.rounded().copysign(im.hi))
}

#[cold]
#[inline(never)]
fn careful_real<T: Format>(r: Fp<T>, w @ (c, d): Parts<T>) -> Parts<T> {
    let (re, im) = careful((r, Fp::new(0.0)), w);
    let (c, d) = (c.unsigned_nan(), d.unsigned_nan());
    (re.copysign(c).times_sign_of(r), -im.copysign(d).times_sign_of(r))
}

#[cold]
#[inline(never)]
fn careful<T: Format>(z: Parts<T>, w @ (c, _): Parts<T>) -> Parts<T> {
    let infinity = Fp::new(f64::INFINITY);
    if is_zero(w) {
        plain::mul_real(z, infinity.copysign(c))
    } else if is_finite(z) & is_finite(w) {
        let (re, im) = unbounded_product(z, plain::conj(w));
        let divisor = unbounded_norm_sqr(w);
        ((re / divisor).rounded(), (im / divisor).rounded())
    } else if is_infinity(z) & is_finite(w) {
        plain::mul_real(plain::mul(direction::of_infinity(z), plain::conj(w)), infinity)
    } else if is_finite(z) & is_infinity(w) {
        // The sums may overflow, so they lend only their signs.
        let (re, im) = plain::mul(z, plain::conj(direction::of_infinity(w)));
        (Fp::new(0.0).copysign(re), Fp::new(0.0).copysign(im))
    } else {
        (Fp::new(f64::NAN), Fp::new(f64::NAN))
    }
}
