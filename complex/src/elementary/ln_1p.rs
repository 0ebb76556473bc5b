//! ln(1 + z), without rounding 1 + x.

use super::ln;
use crate::cores::atan::angle_of_sums;
use crate::cores::log::{Split, Squares, half_ln_1p};
use crate::cores::range::{is_near_one, is_ordinary, lifted};
use crate::cores::series::Accuracy;
use crate::precise::{Dw, Format, Fp, Parts, select, usually};

#[inline(always)]
pub fn ln_1p<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    usually!(is_ordinary(z) & ((x != -1.0) | (y != 0.0)), (ln_modulus(z), arg(z)), careful(z))
}

#[inline(always)]
fn ln_modulus<T: Format>((x, y): Parts<T>) -> Fp<T> {
    // Reflecting x about −1 is exact, and does not change |1 + z|.
    let x = select(x < -1.0, -2.0 - x, x);
    let excess = excess((x, y));
    let square = if excess.hi < -0.999 {
        // Here 1 + x is exact, and the modulus may be far below 1.
        Squares::of((1.0 + x, y)).split()
    } else {
        Split::plus(1.0, excess)
    };
    square.half_ln(0, Accuracy::ForRounding).rounded()
}

/// |1 + z|² − 1 = 2x + x² + y², for x ≥ −1. On the circle |1 + z| = 1 all five words cancel, so they are added from the
/// largest to the smallest. Each partial sum is then exact, or too large to cancel further.
#[inline(always)]
fn excess<T: Format>((x, y): Parts<T>) -> Dw<T> {
    let (x_squared, y_squared) = (Dw::product(x, x), Dw::product(y, y));
    let of_x = Dw::sum(x + x, x_squared.hi);
    let coarse = Dw::sum(of_x.hi, y_squared.hi);
    coarse.plus_finer(y_squared.lo).plus_finer(of_x.lo).plus_finer(x_squared.lo).normalized()
}

#[inline(always)]
fn arg<T: Format>((x, y): Parts<T>) -> Fp<T> {
    angle_of_sums(Dw::ordered_sum(Fp::new(1.0), x), y.abs().into()).copysign(y)
}

#[cold]
#[inline(never)]
fn careful<T: Format>(z @ (x, y): Parts<T>) -> Parts<T> {
    if !(is_near_one(x) & is_near_one(y)) | (x <= -0.5) {
        // 1 + x is exact, or the 1 is at most half an ULP of the larger part.
        return ln::careful::<T, { ln::E }>((1.0 + x, y));
    }
    // Near underflow the result is x + y²/2. Its terms are scaled up so that they are not rounded separately.
    let bottom = T::PRECISION + 7 - T::MAX_EXPONENT;
    let re = if x.is_below(bottom) & y.is_below(bottom / 2) {
        let up = Fp::pow2(T::PRECISION);
        (y * up).fma(y * up * 0.5, x * up * up).times_pow2(-2 * T::PRECISION)
    } else {
        half_ln_1p(excess(z))
    };
    let (y, lift) = lifted(y, 0);
    (re, arg((x, y)).times_pow2(-lift))
}
