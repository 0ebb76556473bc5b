//! ln z = ln|z| + i·arg z, in three bases.

use super::{infinity, nan};
use crate::arithmetic::direction::{is_finite, is_infinity, is_regular, is_zero, of_infinity};
use crate::arithmetic::plain;
use crate::cores::atan::angle;
use crate::cores::coefficients::{HALF_PI, LOG2_E, LOG10_E};
use crate::cores::log::Squares;
use crate::cores::range::{common_exponent, lifted};
use crate::cores::series::Accuracy;
use crate::precise::{Dw, Format, Fp, Parts, select, usually};

/// The value of `BASE` for the natural logarithm. The others are 2 and 10.
pub const E: u32 = 0;

#[inline(always)]
pub fn log<T: Format, const BASE: u32>(z: Parts<T>) -> Parts<T> {
    usually!(is_regular(z), formula::<T, BASE>(z, 0), careful::<T, BASE>(z))
}

/// The logarithm of 2ᵉ·z.
#[inline(always)]
fn formula<T: Format, const BASE: u32>(z @ (_, y): Parts<T>, e: i32) -> Parts<T> {
    let re = Squares::of(z).ln_modulus(e, Accuracy::ForRounding);
    (rebased::<T, BASE>(re), rebased::<T, BASE>(angle(z, Accuracy::ForRounding)).copysign(y))
}

#[inline(always)]
fn rebased<T: Format, const BASE: u32>(natural: Dw<T>) -> Fp<T> {
    match BASE {
        2 => natural.normalized().rounded_product(LOG2_E.double_word()),
        10 => natural.normalized().rounded_product(LOG10_E.double_word()),
        _ => natural.rounded(),
    }
}

#[cold]
#[inline(never)]
pub fn careful<T: Format, const BASE: u32>(z @ (x, y): Parts<T>) -> Parts<T> {
    // Zero is tested first, since some data is full of zeros.
    if is_zero(z) {
        let half_turn = rebased::<T, BASE>(HALF_PI.double_word()) * 2.0;
        return (-infinity(), select(x.is_sign_negative(), half_turn.copysign(y), y));
    }
    if x.is_nan() | y.is_nan() {
        return (select(is_infinity(z), infinity(), nan()), nan());
    }
    // An infinity takes the angle of a finite point in its direction.
    let point = select(is_finite(z), z, of_infinity(z));
    let e = common_exponent(point);
    let ((x, x_lift), (y, y_lift)) = (lifted(point.0, e), lifted(point.1, e));
    let (re, im) = formula::<T, BASE>((x, y), e);

    // Next to ±1 or ±i, ln|z| is half the square of the tiny part, so the lift is undone twice.
    let is_beside_one = (e == 0) & (x.sorted_sizes(y).0 == 1.0);
    let re = re.times_pow2(select(is_beside_one, -2 * (x_lift + y_lift), 0));
    let re = select(is_finite(z), re, infinity());
    (re, im.times_pow2(select(x > 0.0, -y_lift, 0)))
}

#[inline(always)]
pub fn in_base<T: Format>(z: Parts<T>, base: Fp<T>) -> Parts<T> {
    let ((re, im), (divisor, _)) = (log::<T, E>(z), log::<T, E>((base, Fp::new(0.0))));
    let divisor = select(base < 0.0, nan(), divisor);
    (re / divisor, im / divisor)
}

#[inline(always)]
pub fn arg<T: Format>(z @ (_, y): Parts<T>) -> Fp<T> {
    usually!(
        is_regular(z),
        angle(z, Accuracy::ForRounding).rounded().copysign(y),
        careful::<T, E>(z).1
    )
}

/// ln|z| and arg z as double-words, for any finite, nonzero z. A tiny part may underflow, which leaves a tiny or zero
/// angle.
#[inline(always)]
pub fn ln_as_sums<T: Format>(z: Parts<T>, accuracy: Accuracy) -> (Dw<T>, Dw<T>) {
    let e = common_exponent(z);
    let z @ (_, y) = plain::mul_real(z, Fp::pow2(-e));
    let (re, im) =
        (Squares::of(z).ln_modulus(e, accuracy).normalized(), angle(z, accuracy).normalized());
    (re, with_sign(im, y))
}

/// A cheaper [`ln_as_sums`], for a z of moderate size. The results are not normalized, and the real part has an extra
/// absolute error of about u².
#[inline(always)]
pub fn ln_for_powers<T: Format>(z @ (_, y): Parts<T>) -> (Dw<T>, Dw<T>) {
    let re = Squares::of(z).rough_split().half_ln(0, Accuracy::ForPowers);
    (re, with_sign(angle(z, Accuracy::ForPowers), y))
}

#[inline(always)]
fn with_sign<T: Format>(size: Dw<T>, sign: Fp<T>) -> Dw<T> {
    Dw { hi: size.hi.copysign(sign), lo: size.lo.times_sign_of(sign) }
}
