//! ln Γ and ψ near their zeros closest to the origin, where a Taylor series keeps a small relative error.

use super::coefficients::*;
use super::steps::{mirrored, norm_sqr, product, reciprocal, zero_if};
use crate::arithmetic::plain::{add, mul_real};
use crate::cores::table::Table;
use crate::precise::{Format, Fp, Parts, select};

#[inline(always)]
pub fn ln_gamma<T: Format>((x, y): Parts<T>) -> Option<Parts<T>> {
    let t = (x - select(x < 1.5, Fp::new(1.0), Fp::new(2.0)), y.abs());
    if norm_sqr(t) < 1.0 / 64.0 {
        let slope = if x < 1.5 { LN_GAMMA_AT_1.at_complex(t) } else { LN_GAMMA_AT_2.at_complex(t) };
        return Some(finished(t, slope, y));
    }
    None
}

/// ψ near one of two zeros, or `None` elsewhere. The terms of the nearest poles are computed apart from the series
/// (DLMF 5.5.2), so that it converges faster.
#[inline(always)]
pub fn digamma<T: Format>((x, y): Parts<T>) -> Option<Parts<T>> {
    let offset = |zero: &Table<3, 3>| (x - zero.word(0) - zero.word(1) - zero.word(2), y.abs());
    // The divided difference (1/a − 1/(a + t)) / t = 1 / (a·(a + t)), where a is the zero plus `shift`.
    let pole = |shift: f64, zero: &Table<3, 3>| {
        reciprocal(mul_real((x + shift, y.abs()), zero.word::<T>(0) + shift + zero.word(1)))
    };
    let (right, left) = (offset(&POSITIVE_ZERO), offset(&NEGATIVE_ZERO));
    if norm_sqr(right) < 1.0 / 16.0 {
        let slope = add(DIGAMMA_BEYOND_POSITIVE_ZERO.at_complex(right), pole(0.0, &POSITIVE_ZERO));
        return Some(finished(right, slope, y));
    }
    if norm_sqr(left) < 1.0 / 64.0 {
        let poles = add(pole(0.0, &NEGATIVE_ZERO), pole(1.0, &NEGATIVE_ZERO));
        return Some(finished(left, add(DIGAMMA_BEYOND_NEGATIVE_ZERO.at_complex(left), poles), y));
    }
    None
}

#[inline(always)]
fn finished<T: Format>(offset: Parts<T>, slope: Parts<T>, y: Fp<T>) -> Parts<T> {
    let (re, im) = product(offset, slope);
    mirrored((re + 0.0, zero_if(y.is_zero(), im)), y)
}
