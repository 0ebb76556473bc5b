//! Classifies complex numbers by size, and treats infinities and zeros as directions, as C17 Annex G does.

use crate::precise::{Format, Fp, Parts, select};

/// Annex G's infinity: one infinite part is enough, even beside a NaN.
#[inline(always)]
pub fn is_infinity<T: Format>((x, y): Parts<T>) -> bool {
    x.is_infinite() | y.is_infinite()
}

#[inline(always)]
pub fn is_finite<T: Format>((x, y): Parts<T>) -> bool {
    x.is_finite() & y.is_finite()
}

#[inline(always)]
pub fn is_zero<T: Format>((x, y): Parts<T>) -> bool {
    (x == 0.0) & (y == 0.0)
}

/// Whether each part is zero, or within a factor 2^`reach` of 1.
#[inline(always)]
pub fn has_parts_within<T: Format>((x, y): Parts<T>, reach: i32) -> bool {
    x.is_zero_or_within(reach) & y.is_zero_or_within(reach)
}

#[inline(always)]
pub fn is_moderate<T: Format>(z: Parts<T>) -> bool {
    has_parts_within(z, Fp::<T>::MODERATE)
}

/// Whether |x| + |y| is within a factor 2^`MODERATE` of 1. This is false for zero.
#[inline(always)]
pub fn has_moderate_size<T: Format>((x, y): Parts<T>) -> bool {
    (x.abs() + y.abs()).is_within(-Fp::<T>::MODERATE, Fp::<T>::MODERATE)
}

/// Whether z has a moderate size, and its smaller part is either zero or at least about 2^−`MODERATE` of that size.
#[inline(always)]
pub fn is_regular<T: Format>(z @ (x, y): Parts<T>) -> bool {
    let (size, (_, small)) = (x.abs() + y.abs(), x.sorted_sizes(y));
    let is_lost = small.with_exponent_moved(Fp::<T>::MODERATE).is_smaller_than(size);
    has_moderate_size(z) & (!is_lost | (small == 0.0))
}

/// Where an infinity points: ±1 for an infinite part and ±0 for any other.
#[inline(always)]
pub fn of_infinity<T: Format>((x, y): Parts<T>) -> Parts<T> {
    let unit = |part: Fp<T>| {
        select(part.is_infinite(), Fp::new(1.0), Fp::new(0.0)).copysign(part.unsigned_nan())
    };
    (unit(x), unit(y))
}

#[inline(always)]
pub fn proj<T: Format>(z @ (_, y): Parts<T>) -> Parts<T> {
    select(is_infinity(z), (Fp::new(f64::INFINITY), Fp::new(0.0).copysign(y.unsigned_nan())), z)
}
