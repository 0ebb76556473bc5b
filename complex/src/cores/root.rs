//! Square roots in double-word arithmetic: an estimate, and one step of Newton's method.

use crate::precise::{Dw, Format, Fp, select};

/// 1/√x to a few bits more than half the precision, for a normal x. At zero it is finite.
#[inline(always)]
pub fn rough_rsqrt<T: Format>(x: Fp<T>) -> Fp<T> {
    // Halving the encoding halves the logarithm. With this constant x·guess² lies in [0.63, 0.72]. There the best
    // quadratic correction is monic, which saves a multiplication, and it leaves an error of 2.2e-5.
    let centre = const {
        ((1.5 * T::MAX_EXPONENT as f64 - 47.0 / 128.0) * (1 << T::TOP_FRACTION_BITS) as f64) as u32
    };
    let guess = Fp::of_top_word(centre.wrapping_sub(T::top_word(x.0) >> 1));
    let offset = (x * guess).fma(guess, -1.126_652_935);
    let guess = guess * offset.fma(offset, 1.013_173_274);
    if T::PRECISION == 24 { guess } else { refine_rsqrt(x, guess) }
}

/// 1/√x to a few ULP. It does the work of an IEEE root and an IEEE division, in fewer instructions
/// than those two and with no branch.
#[inline(always)]
pub fn close_rsqrt<T: Format>(x: Fp<T>) -> Fp<T> {
    refine_rsqrt(x, rough_rsqrt(x))
}

/// One step of Newton's method.
#[inline(always)]
fn refine_rsqrt<T: Format>(x: Fp<T>, guess: Fp<T>) -> Fp<T> {
    (guess * 0.5).fma((-(x * guess)).fma(guess, 1.0), guess)
}

/// √w for a w that is zero or moderate, with no branch.
#[inline(always)]
pub fn real_root<T: Format>(w: Dw<T>) -> Dw<T> {
    let inverse = close_rsqrt(w.hi);
    let hi = w.hi * inverse;
    Dw { hi, lo: ((-hi).fma(hi, w.hi) + w.lo) * (inverse * 0.5) }
}

/// The parts of √(re + 2·half_im·i), for half_im ≥ 0. Each is accurate however small it is.
/// The square of the modulus must be zero or a normal number. If `rsqrt` is [`rough_rsqrt`], the results are within
/// 0.05u, and the caller must normalize them.
#[inline(always)]
pub fn root<T: Format>(
    re: Dw<T>,
    half_im: Dw<T>,
    rsqrt: impl Fn(Fp<T>) -> Fp<T>,
) -> (Dw<T>, Dw<T>) {
    let (a, b) = (re.hi.abs(), half_im.hi + half_im.hi);
    let norm_sqr = a.fma(a, b * b);
    let inverse_modulus = rsqrt(norm_sqr);
    let sum = norm_sqr.fma(inverse_modulus, a);
    let half_inverse = rsqrt(sum + sum);
    let (large, small) = (sum * half_inverse, b * half_inverse);

    // The residual a + b·i − (large + small·i)², for Newton's step. Its real part cancels, so it is computed exactly.
    let square = Dw::product(large, large);
    let gap = Dw::ordered_sum(-square.hi, a);
    let missing_re = small.fma(small, gap.hi) + ((gap.lo - square.lo) + re.abs().lo);
    let half_missing_im = (-large).fma(small, half_im.hi) + half_im.lo;

    let (along, across) = (missing_re * (inverse_modulus * 0.5), half_missing_im * inverse_modulus);
    let larger = Dw { hi: large, lo: along.fma(large, across * small) };
    let smaller = Dw { hi: small, lo: across.fma(large, -(along * small)) };
    select(re.hi.is_sign_negative(), (smaller, larger), (larger, smaller))
}

#[cfg(test)]
mod tests {
    use super::{Fp, close_rsqrt, rough_rsqrt};

    #[test]
    fn every_f32_significand_gets_its_bits() {
        for bits in 1.0_f32.to_bits()..4.0_f32.to_bits() {
            let x = Fp(f32::from_bits(bits));
            let error = |guess: f64, x: f64| (guess * guess * x - 1.0).abs() / 2.0;
            assert!(error(rough_rsqrt(x).0.into(), x.0.into()) < 2.2e-5, "{x:?}");
            assert!(error(close_rsqrt(x).0.into(), x.0.into()) < 9.1e-8, "{x:?}");
            let x = f64::from(x.0) + 1e-7;
            assert!(error(rough_rsqrt(Fp(x)).0, x) < 8e-10, "{x:?}");
        }
    }
}
