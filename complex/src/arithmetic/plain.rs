//! The textbook formulas. Their order of operations is part of the public contract.

use crate::precise::{Format, Fp, Parts};

#[inline(always)]
pub fn add<T: Format>((a, b): Parts<T>, (c, d): Parts<T>) -> Parts<T> {
    (a + c, b + d)
}

#[inline(always)]
pub fn sub<T: Format>((a, b): Parts<T>, (c, d): Parts<T>) -> Parts<T> {
    (a - c, b - d)
}

/// This uses no FMA. With an FMA, products would not commute and z·conj(z) would not be real.
#[inline(always)]
pub fn mul<T: Format>((a, b): Parts<T>, (c, d): Parts<T>) -> Parts<T> {
    (a * c - b * d, a * d + b * c)
}

#[inline(always)]
pub fn mul_add<T: Format>((a, b): Parts<T>, (c, d): Parts<T>, (e, f): Parts<T>) -> Parts<T> {
    ((-b).fma(d, a.fma(c, e)), b.fma(c, a.fma(d, f)))
}

#[inline(always)]
pub fn neg<T: Format>((a, b): Parts<T>) -> Parts<T> {
    (-a, -b)
}

#[inline(always)]
pub fn conj<T: Format>((a, b): Parts<T>) -> Parts<T> {
    (a, -b)
}

#[inline(always)]
pub fn mul_i<T: Format>((a, b): Parts<T>) -> Parts<T> {
    (-b, a)
}

#[inline(always)]
pub fn mul_neg_i<T: Format>((a, b): Parts<T>) -> Parts<T> {
    (b, -a)
}

#[inline(always)]
pub fn norm_sqr<T: Format>((a, b): Parts<T>) -> Fp<T> {
    a * a + b * b
}

#[inline(always)]
pub fn l1_norm<T: Format>((a, b): Parts<T>) -> Fp<T> {
    a.abs() + b.abs()
}

#[inline(always)]
pub fn add_real<T: Format>((a, b): Parts<T>, r: Fp<T>) -> Parts<T> {
    (a + r, b)
}

#[inline(always)]
pub fn sub_real<T: Format>((a, b): Parts<T>, r: Fp<T>) -> Parts<T> {
    (a - r, b)
}

#[inline(always)]
pub fn mul_real<T: Format>((a, b): Parts<T>, r: Fp<T>) -> Parts<T> {
    (a * r, b * r)
}

#[inline(always)]
pub fn mul_real_add<T: Format>((a, b): Parts<T>, r: Fp<T>, (c, d): Parts<T>) -> Parts<T> {
    (a.fma(r, c), b.fma(r, d))
}

#[inline(always)]
pub fn div_real<T: Format>((a, b): Parts<T>, r: Fp<T>) -> Parts<T> {
    (a / r, b / r)
}

#[inline(always)]
pub fn real_sub<T: Format>(r: Fp<T>, (a, b): Parts<T>) -> Parts<T> {
    (r - a, -b)
}
