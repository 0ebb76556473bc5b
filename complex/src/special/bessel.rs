//! The Bessel functions over the whole plane, from I and K in the first quadrant (DLMF 10.27 and 10.34).

use super::beside_axis;
use super::modified_bessel as first_quadrant;
use super::steps::{mirrored, odd, sizes, zero_if};
use crate::arithmetic::plain::{add, conj, mul_i, mul_neg_i, mul_real, neg, sub};
use crate::precise::{Format, Fp, Parts, select};
use core::f64::consts::{FRAC_2_PI, PI};

#[inline(always)]
pub fn i<T: Format, const ORDER: u32>(z @ (x, y): Parts<T>) -> Parts<T> {
    let value = first_quadrant::i::<T, ORDER>(sizes(z));
    select(ORDER == 0, mirrored(value, y.times_sign_of(x)), odd(value, z))
}

#[inline(always)]
pub fn j<T: Format, const ORDER: u32>(z: Parts<T>) -> Parts<T> {
    if ORDER == 0 {
        return i::<T, 0>(mul_i(z));
    }
    // This avoids `rotated`. LLVM would not inline its call, and the callee would then lack the CPU's FMA instruction.
    let (im, re) = i::<T, 1>((z.1, z.0));
    (re, im)
}

#[inline(always)]
pub fn k<T: Format, const ORDER: u32>(z @ (x, y): Parts<T>) -> Parts<T> {
    let mut value = first_quadrant::k::<T, ORDER>(sizes(z), Fp::new(1.0));
    if x < 0.0 {
        let growing = mul_real(conj(first_quadrant::i::<T, ORDER>(sizes(z))), Fp::new(PI));
        value = add(conj(select(ORDER == 0, value, neg(value))), mul_neg_i(growing));
    }
    mirrored(value, y)
}

/// Y = i^(ν+1)·I(−iz) − 2/π · i^(−ν)·K(−iz) in the upper half plane.
#[inline(always)]
pub fn y<T: Format, const ORDER: u32>((x, y): Parts<T>) -> Parts<T> {
    // A subnormal x is excluded, because the terms of the Taylor series would overflow.
    if beside_axis::is_close((x, y)) & x.is_within(1 - T::MAX_EXPONENT, T::MAX_EXPONENT + 1) {
        return mirrored(beside_axis::bessel::<T, true, ORDER>((x, y.abs())), y);
    }
    let turned @ (_, height) = (y.abs(), x.abs());
    let k = mirrored(first_quadrant::k::<T, ORDER>(turned, Fp::new(FRAC_2_PI)), -x);
    let i = mirrored(first_quadrant::i::<T, ORDER>(turned), -x);
    let (re, im) = select(ORDER == 0, sub(mul_i(i), k), sub(mul_i(k), i));
    let is_origin = height.is_zero() & y.is_zero();
    mirrored(
        (select(is_origin, Fp::new(f64::NEG_INFINITY), re), zero_if(y.is_zero() & (x >= 0.0), im)),
        y,
    )
}

/// 2/π · i^(−ν−1)·K(−iz) in the upper half plane, and 2J − H⁽²⁾ in the lower.
#[inline(always)]
pub fn hankel1<T: Format, const ORDER: u32>(z @ (x, y): Parts<T>) -> Parts<T> {
    let turned = (y.abs(), x.abs());
    let k = mirrored(first_quadrant::k::<T, ORDER>(turned, Fp::new(FRAC_2_PI)), -x);
    let above = select(ORDER == 0, mul_neg_i(k), neg(k));
    if turned.0.is_zero() & turned.1.is_zero() {
        return (Fp::new(f64::from(1 - ORDER)), Fp::new(f64::NEG_INFINITY));
    }
    // Both forms hold on the positive real axis. Always use the first there, so that the sign of a zero changes no bit.
    if !y.is_sign_negative() | y.is_zero() & (x > 0.0) {
        return above;
    }
    sub(mul_real(j::<T, ORDER>(z), Fp::new(2.0)), conj(above))
}

#[inline(always)]
pub fn hankel2<T: Format, const ORDER: u32>(z: Parts<T>) -> Parts<T> {
    conj(hankel1::<T, ORDER>(conj(z)))
}
