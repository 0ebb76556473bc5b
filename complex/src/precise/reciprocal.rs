//! 1/x from integer operations and FMAs: shorter than IEEE's reciprocal, and with no branch.

use super::{Format, Fp};

/// Subtracting x's encoding from a constant roughly negates its logarithm, which gives a first guess at 1/x. With this
/// fraction in the constant, the best quadratic correction is monic, which saves a multiplication.
const FRACTION: f64 = 0.900_026;

/// The range of x times that first guess.
const LOW: f64 = (1.0 + FRACTION) / 2.0;
const HIGH: f64 = (2.0 + FRACTION) * (2.0 + FRACTION) / 8.0;

impl<T: Format> Fp<T> {
    /// 1 / self, to a few bits more than half the precision. `self` must be normal, and below the
    /// top three binades.
    #[inline(always)]
    pub fn rough_reciprocal(self) -> Self {
        let centre = const {
            (((2 * T::MAX_EXPONENT - 1) as f64 + FRACTION) * (1 << T::TOP_FRACTION_BITS) as f64)
                as u32
        };
        let guess =
            Self(T::with_top_word(T::constant(0.0), centre.wrapping_sub(T::top_word(self.0))));
        // After this correction the relative error is a scaled Chebyshev cubic, which gives 15 correct bits.
        let offset = (-self).fma(guess, 0.75 * (LOW + HIGH));
        let guess = guess * offset.fma(offset, 0.75 * LOW * HIGH);
        if T::PRECISION == 24 { guess } else { self.refine_reciprocal(guess) }
    }

    /// 1 / self, to within an ULP, in the range of [`rough_reciprocal`](Self::rough_reciprocal).
    #[inline(always)]
    pub fn close_reciprocal(self) -> Self {
        self.refine_reciprocal(self.rough_reciprocal())
    }

    /// One step of Newton's method.
    #[inline(always)]
    fn refine_reciprocal(self, guess: Self) -> Self {
        guess.fma((-self).fma(guess, 1.0), guess)
    }
}

#[cfg(test)]
mod tests {
    use super::Fp;

    #[test]
    fn every_f32_significand_gets_its_bits() {
        for bits in 1.0_f32.to_bits()..2.0_f32.to_bits() {
            let x = Fp(f32::from_bits(bits));
            let error = |guess: Fp<f32>| (f64::from(guess.0) * f64::from(x.0) - 1.0).abs();
            assert!(error(x.rough_reciprocal()) < 3.3e-5, "{x:?}");
            assert!(error(x.close_reciprocal()) < 6.2e-8, "{x:?}");
            let x = Fp(f64::from(x.0) + 1e-7);
            assert!(x.rough_reciprocal().fma(x, -1.0).abs() < 1.2e-9, "{x:?}");
        }
    }
}
