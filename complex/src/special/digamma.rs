//! The digamma function ψ, by its asymptotic series (DLMF 5.11.2). The terms are summed in double-word arithmetic,
//! since they cancel at the zeros of ψ.

use super::coefficients::{DIGAMMA, PI};
use super::reflection::Point;
use super::steps::{Sums, downwards, mirrored, parts, product, reciprocal, undefined, zero_if};
use super::zeros;
use crate::arithmetic::direction::is_finite;
use crate::arithmetic::plain::{add, mul_real};
use crate::cores::series::Accuracy;
use crate::elementary::ln::{self, ln_as_sums};
use crate::precise::{Dw, Format, Fp, Parts, select};

#[inline(always)]
pub fn digamma<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    if !is_finite(z) {
        let has_limit = !(x.is_nan() | y.is_nan()) & ((x != f64::NEG_INFINITY) | (y != 0.0));
        return select(has_limit, ln::careful::<T, { ln::E }>(z), undefined());
    }
    if let Some(value) = zeros::digamma(z) {
        return value;
    }
    let point = Point::of((x, y.abs()));
    let (w, y_size) = (point.shifted(), point.y);
    let is_near = w.hi.is_below(T::PRECISION + 8) & y_size.is_below(T::PRECISION + 8);
    let inverse = select(is_near, reciprocal((w.hi, y_size)), parts(0.0, 0.0));
    let square = product(inverse, inverse);
    let tail = add(product(square, DIGAMMA.at_complex(square)), mul_real(inverse, 0.5 - w.lo));

    let less = |(re, im): Sums<T>, term: Parts<T>| (re + -term.0, im + -term.1);
    let mut sum = less(ln_as_sums((w.hi, y_size), Accuracy::ForRounding), tail);
    let mut pole = parts(0.0, 0.0);
    if point.is_shifted {
        downwards!(k in ..Point::<T>::SHIFT as usize - 1 => {
            sum = less(sum, reciprocal((point.x.hi + (k + 1) as f64, y_size)));
        });
        pole = reciprocal(select(point.is_reflected, (point.x.hi, y_size), point.offset));
    }
    if point.is_reflected {
        let ((re, im), (sin, cos)) = (less(sum, pole), point.sin_cos());
        (sum, pole) = ((re, -im), mul_real(product(cos, reciprocal(sin)), PI.word(0)));
    }
    let less_pole = |sum: Dw<T>, pole: Fp<T>| (sum.hi - pole.times_pow2(point.lift)) + sum.lo;
    let value = (less_pole(sum.0, pole.0), zero_if(y.is_zero(), less_pole(sum.1, pole.1)));
    select(point.is_pole(), undefined(), mirrored(value, y))
}
