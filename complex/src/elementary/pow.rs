//! Real and complex powers. This module chooses between repeated squaring and exp(w·ln z).

use super::exp::exp_of_near_sum;
use super::ln::ln_for_powers;
use super::pow_ln::{self, has_logarithm, real_power};
use super::{infinity, nan, powi};
use crate::arithmetic::direction::{has_moderate_size, is_zero};
use crate::arithmetic::plain;
use crate::cores::coefficients::THIRD;
use crate::cores::series::Accuracy;
use crate::cores::sincos::Angle;
use crate::precise::{Dw, Format, Fp, Parts, select, usually};

/// Whole exponents up to this size use repeated squaring, so that powers of small whole numbers are exact.
const SMALL: f64 = 1024.0;

#[inline(always)]
pub fn powc<T: Format>(z: Parts<T>, w @ (a, b): Parts<T>) -> Parts<T> {
    let (length, angle) = ln_for_powers(z);
    let mixed = |first: Dw<T>, second: Dw<T>| {
        let Dw { hi, lo } = (first * a).plus_product(second.hi, b);
        Dw { hi, lo: second.lo.fma(b, lo) }
    };
    let (x, y) = (mixed(length, -angle).normalized(), mixed(angle, length));
    // The reduced angle must also be large compared with b times the absolute error of ln|z|.
    let floor = Angle::floor(z.1.is_zero() & b.is_zero());
    let (angle, is_good) = Angle::of_sum(y, b.abs().fma(Fp::pow2(4 - T::PRECISION), floor));
    // y is not normalized, so beyond this bound its low word may not be small.
    let is_in_reach =
        has_moderate_size(z) & (x.hi.abs() + y.hi.abs()).is_below(T::PRECISION / 2 + 1);
    usually!(
        is_good & is_in_reach & !(b.is_zero() & is_small_whole(a)),
        exp_of_near_sum(x, angle),
        careful(z, w)
    )
}

#[inline(always)]
pub fn powf<T: Format>(z: Parts<T>, a: Fp<T>) -> Parts<T> {
    // All elements usually share the exponent, so it pays to branch on it before taking the logarithm.
    if !has_logarithm(z) | is_small_whole(a) {
        return careful_real(z, a);
    }
    real_power(z, a.into(), Accuracy::ForPowers)
}

#[inline(always)]
pub fn cbrt<T: Format>(z: Parts<T>) -> Parts<T> {
    // Dividing by 3 shrinks the logarithm's error, so the shorter series is enough.
    usually!(
        has_logarithm(z),
        real_power(z, THIRD.double_word(), Accuracy::ForRounding),
        pow_ln::careful(z, THIRD.double_word(), Fp::new(0.0))
    )
}

#[inline(always)]
fn is_small_whole<T: Format>(a: Fp<T>) -> bool {
    (a.abs() <= SMALL) & (a == a.trunc())
}

#[cold]
#[inline(never)]
fn careful<T: Format>(z @ (x, y): Parts<T>, (a, b): Parts<T>) -> Parts<T> {
    // Zeros are tested first, since some data is full of them.
    if is_zero((a, b)) | (is_zero(z) & (b != 0.0)) {
        return select(b == 0.0, (Fp::new(1.0), Fp::new(0.0)), power_of_zero(a));
    }
    if b != 0.0 {
        return pow_ln::careful(z, a.into(), b);
    }
    // In w·ln z, the signed zero b·ln|z| is added to the angle, so it affects the sign of a zero result. That applies
    // only on the axes and diagonals. Elsewhere a zero result has underflowed, and keeps its own sign.
    let counts = has_logarithm(z) & (a != 1.0) & ((x == 0.0) | (y == 0.0) | (x.abs() == y.abs()));
    let zero = select(counts, select(plain::norm_sqr(z) < 1.0, -b, b), Fp::new(-0.0));
    let (re, im) = careful_real(z, a);
    (re, im + zero)
}

/// 0^(a + bi) for b ≠ 0. Its angle is undefined, so it has a NaN unless its modulus is 0.
#[inline(always)]
fn power_of_zero<T: Format>(a: Fp<T>) -> Parts<T> {
    select(a > 0.0, (Fp::new(0.0), Fp::new(0.0)), (select(a < 0.0, infinity(), nan()), nan()))
}

#[inline(always)]
fn careful_real<T: Format>(z: Parts<T>, a: Fp<T>) -> Parts<T> {
    if is_small_whole(a) {
        powi::by_squaring(z, a.nearest_whole(Fp::new(1.0)).1.into())
    } else {
        pow_ln::careful(z, a.into(), Fp::new(0.0))
    }
}
