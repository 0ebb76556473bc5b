//! Rounding to integers, and remainders.

use crate::precise::{Format, Fp, Unbounded, select};

#[inline(always)]
pub fn floor<T: Format>(x: Fp<T>) -> Fp<T> {
    Fp(T::round_down(x.0))
}

#[inline(always)]
pub fn ceil<T: Format>(x: Fp<T>) -> Fp<T> {
    Fp(T::round_up(x.0))
}

#[inline(always)]
pub fn round_ties_even<T: Format>(x: Fp<T>) -> Fp<T> {
    Fp(T::round_to_nearest(x.0))
}

/// Adds the float just below ½, and truncates. Adding ½ itself would round that same float up to 1.
#[inline(always)]
pub fn round<T: Format>(x: Fp<T>) -> Fp<T> {
    let below_half = Fp::new(const { 0.5 - 0.5 / (1_u64 << T::PRECISION) as f64 });
    (x + below_half.copysign(x)).trunc()
}

#[inline(always)]
pub fn rem<T: Format>(x: Fp<T>, y: Fp<T>) -> Fp<T> {
    let (rest, is_exact) = step(x.abs(), y.abs());
    if is_exact & y.is_finite() { rest.copysign(x) } else { careful_rem(x, y) }
}

#[inline(always)]
pub fn rem_euclid<T: Format>(x: Fp<T>, y: Fp<T>) -> Fp<T> {
    let rest = rem(x, y);
    select(rest < 0.0, rest + y.abs(), rest)
}

/// The remainder of two magnitudes, and whether their quotient was small enough for the remainder to be exact.
#[inline(always)]
fn step<T: Format>(a: Fp<T>, b: Fp<T>) -> (Fp<T>, bool) {
    // The division may round up to the next whole number, but never down past one.
    let quotient = (a / b).trunc();
    let rest = (-quotient).fma(b, a);
    (select(rest < 0.0, rest + b, rest), quotient.is_below(T::PRECISION))
}

/// Long division, in which each digit is nearly a whole significand. It takes at most 13 steps for f32, and 42 for f64.
#[cold]
#[inline(never)]
fn careful_rem<T: Format>(x: Fp<T>, y: Fp<T>) -> Fp<T> {
    if !x.is_finite() | y.is_nan() | y.is_zero() {
        return Fp::new(f64::NAN);
    }
    let (mut rest, divisor) = (x.abs(), Unbounded::from(y.abs()));
    while rest >= y.abs() {
        let place = (Unbounded::from(rest).exponent - (T::PRECISION - 2)).max(divisor.exponent);
        rest = step(rest, divisor.digits.hi.times_pow2(place)).0;
    }
    rest.copysign(x)
}
