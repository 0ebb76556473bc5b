//! With w = e^(−2|x|) and h = (1 − w)/2, tanh z = (±(h − h²) + i·w·sin y·cos y) / (h² + w·cos² y).
//! No term of that formula cancels or overflows.

use super::{zero_like, zero_or_nan};
use crate::cores::exp::Reduced;
use crate::cores::sincos::Angle;
use crate::precise::{Dw, Format, Fp, Parts, usually};
use core::f64::consts::LN_2;

#[inline(always)]
pub fn tanh<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    let (angle, is_good) = Angle::quickly(y);
    usually!(is_good & x.is_finite(), formula(x, angle), careful(z))
}

#[inline(always)]
fn formula<T: Format>(x: Fp<T>, angle: Angle<T>) -> Parts<T> {
    // A w below 2^least affects only the imaginary part. So clamp its exponent, and scale that part by the rest at the
    // end.
    let least = -T::PRECISION - 16;
    let limit = const { (T::MAX_EXPONENT + T::PRECISION + 8) as f64 * LN_2 / 2.0 };
    let reduced = Reduced::within_limit(x.size_up_to(limit) * -2.0);
    let k = reduced.k.max(least);
    let w = reduced.exp().scaled(Fp::pow2(k));
    let h = half_complement(w);
    let (sin, cos) = angle.sin_cos();

    let (h_squared, w_cos) = (h.square(), w * cos.value);
    let inverse = w_cos.mul_add(cos.value, h_squared).inverse();
    let re = h.plus_smaller(-h_squared).rounded_product(inverse);
    let im = (w_cos * sin.value).rounded_product(inverse);
    (re.copysign(x), im * Fp::pow2(reduced.k - k).times_sign_of(angle.product_sign()))
}

/// (1 − w)/2, for w ≤ 1.
#[inline(always)]
fn half_complement<T: Format>(w: Dw<T>) -> Dw<T> {
    let hi = w.hi.fma(-0.5, 0.5);
    Dw::ordered_sum(hi, w.lo.fma(-0.5, w.hi.fma(-0.5, 0.5 - hi)))
}

#[cold]
#[inline(never)]
fn careful<T: Format>((x, y): Parts<T>) -> Parts<T> {
    if y.is_finite() & !x.is_nan() {
        let angle = Angle::carefully(y);
        let (re, im) = formula(x, angle);
        (re, im.times_pow2(-angle.lift))
    } else if x.is_infinite() {
        (Fp::new(1.0).copysign(x), zero_like(y))
    } else {
        (zero_or_nan(x), zero_or_nan(y))
    }
}
