//! The hyperbolic functions and their inverses, by the textbook formulas in double-word arithmetic.

use super::exp::one_beside;
use super::ln::{half_ln_of_sum, or_limit, within_reach_of_one};
use crate::cores::exp::{Reach, Reduced};
use crate::cores::range::linear_near_zero;
use crate::cores::root::real_root;
use crate::precise::{Dw, Format, Fp, select};
use core::f64::consts::LN_2;

#[inline(always)]
pub fn sinh<T: Format>(x: Fp<T>) -> Fp<T> {
    linear_near_zero(x, sinh_cosh_of_size(x).0.copysign(x))
}

#[inline(always)]
pub fn cosh<T: Format>(x: Fp<T>) -> Fp<T> {
    select(x.is_nan(), x, sinh_cosh_of_size(x).1)
}

#[inline(always)]
fn sinh_cosh_of_size<T: Format>(x: Fp<T>) -> (Fp<T>, Fp<T>) {
    let reduced = Reduced::within_limit(x.size_up_to(Reach::Near.limit::<T>()));
    let (sinh, cosh) = reduced.sinh_cosh();
    (sinh.rounded().times_near_pow2(reduced.k - 1), cosh.rounded().times_near_pow2(reduced.k - 1))
}

/// (e²ˣ − 1) / (e²ˣ + 1).
#[inline(always)]
pub fn tanh<T: Format>(x: Fp<T>) -> Fp<T> {
    let size = x.size_up_to(const { T::PRECISION as f64 * LN_2 });
    let reduced = Reduced::within_limit(size + size);
    let (grown, one) = (reduced.exp(), one_beside(reduced));
    linear_near_zero(x, (grown.plus_finer(-one) / grown.plus_finer(one)).rounded().copysign(x))
}

#[inline(always)]
pub fn asinh<T: Format>(x: Fp<T>) -> Fp<T> {
    let value = ln_of_sum_with_root(x.abs(), 1.0).copysign(x);
    linear_near_zero(x, select(x.is_finite(), value, x))
}

#[inline(always)]
pub fn acosh<T: Format>(x: Fp<T>) -> Fp<T> {
    select(x >= 1.0, select(x.is_finite(), ln_of_sum_with_root(x, -1.0), x), Fp::new(f64::NAN))
}

/// ln(x + √(x² + `unit`)).
#[inline(always)]
fn ln_of_sum_with_root<T: Format>(x: Fp<T>, unit: f64) -> Fp<T> {
    let (x, more) = within_reach_of_one(x);
    let root = real_root((Dw::product(x, x) + Fp::new(unit)).normalized());
    half_ln_of_sum(root + x, more) * 2.0
}

/// ½·ln((1 + x) / (1 − x)).
#[inline(always)]
pub fn atanh<T: Format>(x: Fp<T>) -> Fp<T> {
    let one = Fp::new(1.0);
    let gap = Dw::ordered_sum(one, -x.abs());
    let negated = half_ln_of_sum(gap / Dw::ordered_sum(one, x.abs()), 0);
    linear_near_zero(x, or_limit(gap.hi, negated).copysign(x))
}
