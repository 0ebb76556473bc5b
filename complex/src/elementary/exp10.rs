//! 10ᶻ = e^(z·ln 10), with that product in double-word arithmetic.

use super::exp::{exp_of_lifted, exp_of_sum};
use crate::cores::range::{is_tiny, lifted};
use crate::cores::sincos::Angle;
use crate::precise::{Dw, Format, Fp, Parts, select, usually};
use core::f64::consts::LN_10;

#[inline(always)]
fn times_ln_10<T: Format>(x: Fp<T>) -> Dw<T> {
    let lost =
        select(T::PRECISION == 24, const { LN_10 - LN_10 as f32 as f64 }, -2.1707562233822494e-16);
    Dw { hi: Fp::new(LN_10), lo: Fp::new(lost) } * x
}

#[inline(always)]
pub fn exp10<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    let (angle, is_good) = Angle::of_sum(times_ln_10(y), Angle::floor(y.is_zero()));
    usually!(is_good & !x.is_nan(), exp_of_sum(times_ln_10(x), angle), careful(z))
}

#[cold]
#[inline(never)]
fn careful<T: Format>((x, y): Parts<T>) -> Parts<T> {
    let (y, lift) = select(is_tiny(y), lifted(y, 0), (y, 0));
    // y·ln 10 must not overflow and give a NaN. Such an angle has no accurate digits, so shrinking it does no harm.
    let y = select(y.is_within(T::MAX_EXPONENT - 2, T::MAX_EXPONENT + 1), y * 0.25, y);
    exp_of_lifted(times_ln_10(x), times_ln_10(y), lift)
}
