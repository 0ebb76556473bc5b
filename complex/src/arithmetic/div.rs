//! Division as z·conj(w) / |w|², with the numerator and the denominator in double-word arithmetic.

use super::abs::unbounded_norm_sqr;
use super::direction::{self, has_parts_within, is_finite, is_infinity, is_regular, is_zero};
use super::mul_accurate::unbounded_product;
use super::plain;
use crate::ComplexFloat;
use crate::part::is_half;
use crate::precise::{Dw, Format, Fp, Parts, usually};

/// Whether the operands came from a half type, so that their products are exact in one word.
/// Knowing that shortens the work, and changes no bit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Digits {
    Half,
    Full,
}

impl Digits {
    #[inline(always)]
    pub fn of<Z: ComplexFloat>() -> Self {
        if is_half::<Z::Real>() { Self::Half } else { Self::Full }
    }

    /// a·b + c·d.
    #[inline(always)]
    fn products<T: Format>(self, (a, b): Parts<T>, (c, d): Parts<T>) -> Dw<T> {
        match self {
            Self::Half => Dw::sum(a * b, c * d),
            Self::Full => Dw::product(a, b).plus_product(c, d).normalized(),
        }
    }

    #[inline(always)]
    fn inverse_norm_sqr<T: Format>(self, (c, d): Parts<T>) -> Dw<T> {
        let (large, small) = c.sorted_sizes(d);
        let norm_sqr = match self {
            Self::Half => Dw::ordered_sum(large * large, small * small),
            Self::Full => Dw::product(large, large).plus_smaller(Dw::product(small, small)),
        };
        norm_sqr.inverse()
    }
}

#[inline(always)]
pub fn div<T: Format>(z: Parts<T>, w: Parts<T>, digits: Digits) -> Parts<T> {
    // In f32 the unscaled formula's range is narrow. In vector code, always scaling costs far less than falling back to
    // the scalar path.
    if const { T::IS_HURRIED && T::PRECISION == 24 } {
        return at_any_size(z, w);
    }
    let is_easy = has_parts_within(z, easy_reach::<T>()) & is_easy_divisor(w);
    usually!(is_easy, formula(z, w, digits), careful(z, w))
}

/// If each part is zero or within a factor 2^reach of 1, the quotient's low word cannot underflow, however much its
/// numerator cancels.
#[inline(always)]
fn easy_reach<T: Format>() -> i32 {
    (T::MAX_EXPONENT + 1) / 4 - 2
}

#[inline(always)]
fn is_easy_divisor<T: Format>((c, d): Parts<T>) -> bool {
    let (size, (_, small), reach) = (c.abs() + d.abs(), c.sorted_sizes(d), easy_reach::<T>());
    size.is_within(-reach, reach) & (!small.is_below(-reach) | (small == 0.0))
}

#[inline(always)]
fn formula<T: Format>((a, b): Parts<T>, w @ (c, d): Parts<T>, digits: Digits) -> Parts<T> {
    let inverse = digits.inverse_norm_sqr(w);
    let (re, im) = (digits.products((a, c), (b, d)), digits.products((b, c), (-a, d)));
    (re.rounded_product(inverse), im.rounded_product(inverse))
}

/// Scales both operands so that w is near 1, and then applies the formula. For operands that were already in the
/// formula's range, the scaling changes no bit of the result.
#[inline(always)]
fn at_any_size<T: Format>(z: Parts<T>, w @ (c, d): Parts<T>) -> Parts<T> {
    let size = c.abs() + d.abs();
    let scale = Fp::pow2(-size.exponent());
    let (scaled_z, scaled_w) = (plain::mul_real(z, scale), plain::mul_real(w, scale));
    // The divisor is now near 1, so the dividend can have a wider range of exponents.
    let (reach, lowest) = (easy_reach::<T>(), -2 * easy_reach::<T>() - 8);
    let is_kept = |part: Fp<T>| (part * scale).is_within(lowest, 4 * reach) | (part == 0.0);
    let (_, small) = c.sorted_sizes(d);
    let is_divisor =
        (size * scale).is_within(0, 1) & (!(small * scale).is_below(-reach) | (small == 0.0));
    usually!(
        is_kept(z.0) & is_kept(z.1) & is_divisor,
        formula(scaled_z, scaled_w, Digits::Full),
        unbounded(z, w)
    )
}

/// 1 / w. The signs are those of conj(w), zeros included.
#[inline(always)]
pub fn inv<T: Format>(w @ (c, d): Parts<T>, digits: Digits) -> Parts<T> {
    usually!(
        is_regular(w),
        {
            let inverse = digits.inverse_norm_sqr(w);
            (inverse.rounded_times(c), inverse.rounded_times(-d))
        },
        careful_real(Fp::new(1.0), w)
    )
}

/// r / w for a real r. The signs are those of r·conj(w), zeros included.
#[inline(always)]
pub fn real_div<T: Format>(r: Fp<T>, w @ (c, d): Parts<T>, digits: Digits) -> Parts<T> {
    if !(r.is_zero_or_within(easy_reach::<T>()) & is_easy_divisor(w)) {
        return careful_real(r, w);
    }
    let ratio = digits.inverse_norm_sqr(w) * r;
    (ratio.rounded_times(c), ratio.rounded_times(-d))
}

/// z - w·trunc(z / w), the remainder of Gaussian integers.
#[inline(always)]
pub fn rem<T: Format>(z: Parts<T>, w: Parts<T>) -> Parts<T> {
    let (re, im) = div(z, w, Digits::Full);
    plain::sub(z, plain::mul(w, (re.trunc(), im.trunc())))
}

#[cold]
#[inline(never)]
fn careful_real<T: Format>(r: Fp<T>, w @ (c, d): Parts<T>) -> Parts<T> {
    let (re, im) = careful((r, Fp::new(0.0)), w);
    let (c, d) = (c.unsigned_nan(), d.unsigned_nan());
    (re.copysign(c).times_sign_of(r), -im.copysign(d).times_sign_of(r))
}

#[cold]
#[inline(never)]
fn careful<T: Format>(z: Parts<T>, w @ (c, _): Parts<T>) -> Parts<T> {
    if is_zero(w) {
        plain::mul_real(z, Fp::new(f64::INFINITY).copysign(c))
    } else {
        at_any_size(z, w)
    }
}

/// Divides with an unbounded exponent, and handles infinities and NaNs. w must not be zero.
#[inline(always)]
fn unbounded<T: Format>(z: Parts<T>, w: Parts<T>) -> Parts<T> {
    let infinity = Fp::new(f64::INFINITY);
    if is_finite(z) & is_finite(w) {
        let (re, im) = unbounded_product(z, plain::conj(w));
        let divisor = unbounded_norm_sqr(w);
        ((re / divisor).rounded(), (im / divisor).rounded())
    } else if is_infinity(z) & is_finite(w) {
        plain::mul_real(plain::mul(direction::of_infinity(z), plain::conj(w)), infinity)
    } else if is_finite(z) & is_infinity(w) {
        // The sums may overflow, so only their signs are used.
        let (re, im) = plain::mul(z, plain::conj(direction::of_infinity(w)));
        (Fp::new(0.0).copysign(re), Fp::new(0.0).copysign(im))
    } else {
        (Fp::new(f64::NAN), Fp::new(f64::NAN))
    }
}
