//! Infinities and zeros as directions, after C17 Annex G.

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

#[inline(always)]
pub fn is_moderate<T: Format>((x, y): Parts<T>) -> bool {
    x.is_moderate() & y.is_moderate()
}

/// Whether both parts are moderate, and not both zero.
#[inline(always)]
pub fn is_regular<T: Format>((x, y): Parts<T>) -> bool {
    let (size, (_, small), reach) = (x.abs() + y.abs(), x.sorted_sizes(y), Fp::<T>::MODERATE);
    size.is_within(-reach, reach) & (!small.is_below(-reach) | (small == 0.0))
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
