//! Which inputs the straight-line formulas take, and how the careful paths bring others to them.
//!
//! A careful path seldom needs a formula of its own. It scales its input by powers of two, runs the
//! ordinary one, and scales back whichever part of the result is proportional to what it scaled.

use crate::precise::{Format, Fp, Parts, Unbounded, select};

/// Below 2 to this power a part is tiny: its square is lost even beside the square of an ULP of 1.
#[inline(always)]
pub fn tiny_exponent<T: Format>() -> i32 {
    -2 * T::PRECISION - 2
}

#[inline(always)]
pub fn is_tiny<T: Format>(x: Fp<T>) -> bool {
    x.is_below(tiny_exponent::<T>()) & (x != 0.0)
}

/// `x` where it is so small that x ± x³/3 is within a third of an ULP of it, and otherwise `value`.
/// That gives an odd function its zeros and subnormals, and passes a NaN on.
#[inline(always)]
pub fn linear_near_zero<T: Format>(x: Fp<T>, value: Fp<T>) -> Fp<T> {
    select(x.abs() >= Fp::pow2(-(T::PRECISION + 1) / 2), value, x)
}

/// Whether 1 still counts beside this part. A NaN does not pass.
#[inline(always)]
pub fn is_near_one<T: Format>(x: Fp<T>) -> bool {
    x.is_below(T::PRECISION)
}

/// Whether both parts are neither tiny nor so large that 1 is lost beside them.
#[inline(always)]
pub fn is_ordinary<T: Format>((x, y): Parts<T>) -> bool {
    is_near_one(x) & is_near_one(y) & !is_tiny(x) & !is_tiny(y)
}

/// An even e such that the larger part, times 2⁻ᵉ, is a normal number below 8.
#[inline(always)]
pub fn common_exponent<T: Format>((x, y): Parts<T>) -> i32 {
    let reach = T::MAX_EXPONENT - 1;
    x.exponent().max(y.exponent()).max(-reach).min(reach) & !1
}

/// x·2^(lift − e), and the least even `lift` that keeps it from being tiny.
#[inline(always)]
pub fn lifted<T: Format>(x: Fp<T>, e: i32) -> (Fp<T>, i32) {
    let Unbounded { digits, exponent } = x.into();
    let lift = (tiny_exponent::<T>() - (exponent - e) + 1).max(0) & !1;
    (digits.hi * Fp::pow2(exponent - e + lift), lift)
}
