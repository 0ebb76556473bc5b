//! Square roots in double-word: an estimate, and one step of Newton's method.

use crate::precise::{Dw, Format, Fp, select};

/// 1/√x to a few ULP, for a normal x. It does the work of an IEEE root and an IEEE division, in
/// fewer instructions than those two and with no branch.
#[inline(always)]
pub fn rsqrt_estimate<T: Format>(x: Fp<T>) -> Fp<T> {
    // Halving the encoding halves the logarithm, to within 3.5%.
    let centre = const {
        ((T::MAX_EXPONENT as f64 - 0.045) * 1.5 * (1 << T::TOP_FRACTION_BITS) as f64) as u32
    };
    let mut y = Fp::of_top_word(centre.wrapping_sub(T::top_word(x.0) >> 1));
    let shortfall = |y: Fp<T>| (-(x * y)).fma(y, 1.0);
    let cubic_step = |y: Fp<T>| (y * shortfall(y)).fma(shortfall(y).fma(0.375, 0.5), y);
    y = cubic_step(y);
    if T::PRECISION > 24 {
        y = cubic_step(y);
    }
    (y * 0.5).fma(shortfall(y), y)
}

/// √w for a w that is zero or moderate, with no branch.
#[inline(always)]
pub fn real_root<T: Format>(w: Dw<T>) -> Dw<T> {
    let inverse = rsqrt_estimate(w.hi);
    let hi = w.hi * inverse;
    Dw { hi, lo: ((-hi).fma(hi, w.hi) + w.lo) * (inverse * 0.5) }
}

/// The parts of √(re + 2·half_im·i), for half_im ≥ 0. Each is accurate however small it is.
/// The square of the modulus must be a normal number.
#[inline(always)]
pub fn root<T: Format>(re: Dw<T>, half_im: Dw<T>) -> (Dw<T>, Dw<T>) {
    let (a, b) = (re.hi.abs(), half_im.hi + half_im.hi);
    let norm_sqr = a.fma(a, b * b);
    let inverse_modulus = rsqrt_estimate(norm_sqr);
    let sum = norm_sqr.fma(inverse_modulus, a);
    let half_inverse = rsqrt_estimate(sum + sum);
    let (large, small) = (sum * half_inverse, b * half_inverse);

    // What (large + small·i)² misses of a + b·i. The real part cancels, so it is taken exactly.
    let square = Dw::product(large, large);
    let gap = Dw::ordered_sum(-square.hi, a);
    let missing_re = small.fma(small, gap.hi) + ((gap.lo - square.lo) + re.abs().lo);
    let half_missing_im = (-large).fma(small, half_im.hi) + half_im.lo;

    let (along, across) = (missing_re * (inverse_modulus * 0.5), half_missing_im * inverse_modulus);
    let larger = Dw { hi: large, lo: along.fma(large, across * small) };
    let smaller = Dw { hi: small, lo: across.fma(large, -(along * small)) };
    select(re.hi.is_sign_negative(), (smaller, larger), (larger, smaller))
}
