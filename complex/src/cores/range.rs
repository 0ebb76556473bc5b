//! Which inputs the straight-line formulas accept, and how the slow paths scale other inputs into that range.
//!
//! A slow path (`careful`) seldom needs a formula of its own. It scales its input by powers of two, runs the ordinary
//! formula, and scales back whichever part of the result is proportional to what it scaled. Scaling a tiny part up is
//! called *lifting* it, and the exponent of that factor is its *lift*.

use crate::precise::{Format, Fp, Parts, Unbounded, select};

/// A nonzero part below 2 to this power is *tiny*: its square is negligible even beside the square of an ULP of 1.
#[inline(always)]
pub fn tiny_exponent<T: Format>() -> i32 {
    -2 * T::PRECISION - 2
}

#[inline(always)]
pub fn is_tiny<T: Format>(x: Fp<T>) -> bool {
    x.is_below(tiny_exponent::<T>()) & (x != 0.0)
}

/// Returns `x` if it is so small that x ± x³/3 is within a third of an ULP of it, and otherwise `value`. That makes an
/// odd function right for signed zeros and subnormals, and propagates a NaN.
#[inline(always)]
pub fn linear_near_zero<T: Format>(x: Fp<T>, value: Fp<T>) -> Fp<T> {
    select(x.abs() >= Fp::pow2(-(T::PRECISION + 1) / 2), value, x)
}

/// A thousandth of u, which the odd series add to x² in f32. Without it their low word, about x³, would be subnormal
/// for x below 10⁻¹², and Intel processors take a hundred times as long over subnormal operands. In f64 that happens
/// only below 10⁻¹⁰², so the padding is 0.
#[inline(always)]
pub fn padding<T: Format>() -> Fp<T> {
    select(T::PRECISION == 24, Fp::pow2(-T::PRECISION - 10), Fp::new(0.0))
}

/// x² + [`padding`], in one instruction.
#[inline(always)]
pub fn padded_square<T: Format>(x: Fp<T>) -> Fp<T> {
    if T::PRECISION == 24 { x.fma(x, padding()) } else { x * x }
}

/// Whether |x| < 2^precision, so that 1 is not negligible beside it. This is false for a NaN.
#[inline(always)]
pub fn is_near_one<T: Format>(x: Fp<T>) -> bool {
    x.is_below(T::PRECISION)
}

/// Whether neither part is tiny, or so large that 1 is negligible beside it.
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

/// Returns x·2^(lift − e) and `lift`, which is the least even number ≥ 0 that keeps the result from being tiny.
#[inline(always)]
pub fn lifted<T: Format>(x: Fp<T>, e: i32) -> (Fp<T>, i32) {
    let Unbounded { digits, exponent } = x.into();
    let lift = (tiny_exponent::<T>() - (exponent - e) + 1).max(0) & !1;
    (digits.hi * Fp::pow2(exponent - e + lift), lift)
}

#[cfg(test)]
mod tests {
    use super::{Fp, tiny_exponent};
    use crate::cores::exp::Reduced;
    use crate::cores::series::{Accuracy::ForRounding, atan, atanh};
    use crate::cores::sincos::Angle;

    #[test]
    fn no_odd_series_has_a_subnormal_low_word() {
        for n in tiny_exponent::<f32>()..-3 {
            let x = Fp::<f32>::pow2(n) * 1.3;
            let (sin, sinh) =
                (Angle::quickly(x).0.sin_cos().0, Reduced::within_limit(x).sinh_cosh().0);
            for sum in [sin.value, sinh, atan(x.into(), ForRounding), atanh(x.into(), ForRounding)]
            {
                assert!(!sum.lo.0.is_subnormal(), "{x:?} gives {sum:?}");
            }
        }
    }
}
