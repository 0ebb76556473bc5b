//! eˣ, sinh x and cosh x, each as a power of two times a factor near 1.

use super::coefficients::{COSH, EXP, LN_2, LOG2_E, SINH};
use super::range::padded_square;
use crate::precise::{Dw, Format, Fp, select};

/// The argument reduction x = k·ln 2 + r, with |r| ≤ ln 2 / 2. The low word of `r` is used only to first order.
#[derive(Clone, Copy)]
pub struct Reduced<T> {
    pub k: i32,
    r: Dw<T>,
}

/// Where to clamp |x|. Beyond the limit, eˣ times the caller's other factor overflows or underflows in any case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// The other factor is a sine that is not tiny. 2ᵏ is then the product of two normal numbers.
    Near,
    /// The other factor may be as small as the smallest subnormal number.
    Far,
    /// The other factor may be as small as the angle of a power: a quotient of two floats, times a third float.
    Farthest,
}

impl Reach {
    #[inline(always)]
    pub fn limit<T: Format>(self) -> f64 {
        match self {
            Self::Near => const { (2 * T::MAX_EXPONENT - 4) as f64 * core::f64::consts::LN_2 },
            Self::Far => {
                const { (2 * T::MAX_EXPONENT + T::PRECISION + 4) as f64 * core::f64::consts::LN_2 }
            }
            Self::Farthest => {
                const { (4 * T::MAX_EXPONENT + 3 * T::PRECISION) as f64 * core::f64::consts::LN_2 }
            }
        }
    }

    /// Clamps x to about ±limit. It may be infinite, but must not be a NaN.
    #[inline(always)]
    pub fn clamp<T: Format>(self, x: Fp<T>) -> Fp<T> {
        x.size_up_to(self.limit::<T>()).copysign(x)
    }

    /// `digits`·2ᵏ.
    #[inline(always)]
    pub fn scale<T: Format>(self, digits: Fp<T>, k: i32) -> Fp<T> {
        if self == Self::Near { digits.times_near_pow2(k) } else { digits.times_pow2(k) }
    }
}

impl<T: Format> Reduced<T> {
    /// Clamps and reduces x, which must not be a NaN.
    #[inline(always)]
    pub fn of(x: Fp<T>, reach: Reach) -> Self {
        Self::within_limit(reach.clamp(x))
    }

    #[inline(always)]
    pub fn within_limit(x: Fp<T>) -> Self {
        let (multiple, k) = x.nearest_whole(LOG2_E.word(0));
        Self { k, r: Dw { hi: multiple.fma(-LN_2.word(0), x), lo: multiple * -LN_2.word(1) } }
    }

    #[inline(always)]
    pub fn of_sum_within_limit(x: Dw<T>) -> Self {
        let (multiple, k) = x.hi.nearest_whole(LOG2_E.word(0));
        let hi = multiple.fma(-LN_2.word(0), x.hi);
        Self { k, r: Dw { hi, lo: multiple.fma(-LN_2.word(1), x.lo) } }
    }

    #[inline(always)]
    pub fn of_sum(x: Dw<T>, reach: Reach) -> Self {
        let mut reduced = Self::of(x.hi, reach);
        let counts = x.hi.abs() < reach.limit::<T>();
        reduced.r.lo = reduced.r.lo + select(counts, x.lo, Fp::new(0.0));
        reduced
    }

    /// eˣ / 2ᵏ. Near 1 it is accurate enough that subtracting 1 leaves an accurate eˣ − 1.
    #[inline(always)]
    pub fn exp(self) -> Dw<T> {
        let r = self.r.hi;
        let (square, curve) = (r * r, EXP.at(r));
        let hi = 1.0 + square.fma(curve, r);
        Dw { hi, lo: hi.fma(self.r.lo, square.fma(curve, (1.0 - hi) + r)) }
    }

    /// sinh x / 2ᵏ⁻¹ and cosh x / 2ᵏ⁻¹, for x ≥ 0.
    ///
    /// With q = 4⁻ᵏ they are (1 ∓ q)·cosh r + (1 ± q)·sinh r. For k = 0 the first term of sinh
    /// vanishes, so a small x keeps its relative accuracy with no branch.
    #[inline(always)]
    pub fn sinh_cosh(self) -> (Dw<T>, Dw<T>) {
        let r = self.r.hi;
        let square = padded_square(r);
        let (even, odd) = (square * COSH.at(square), square * r * SINH.at(square));

        let q = Fp::pow2((-2 * self.k).max(-T::MAX_EXPONENT));
        let plus = 1.0 + q;
        let minus = 2.0 - plus;
        // Once 1 + q rounds to 1, the term q·e⁻ʳ is lost. Restoring it as q·(1 − r) is accurate enough.
        let lost = q - (plus - 1.0);
        let lost = (-lost).fma(r, lost);

        let sinh = mixture(minus, plus, r, minus.fma(even, plus.fma(odd, -lost)));
        let cosh = mixture(plus, minus, r, plus.fma(even, minus.fma(odd, lost)));
        (
            Dw { lo: cosh.hi.fma(self.r.lo, sinh.lo), ..sinh },
            Dw { lo: sinh.hi.fma(self.r.lo, cosh.lo), ..cosh },
        )
    }
}

/// a + b·r + tail, where `a` is 0 or at least |b·r|.
#[inline(always)]
fn mixture<T: Format>(a: Fp<T>, b: Fp<T>, r: Fp<T>, tail: Fp<T>) -> Dw<T> {
    let hi = b.fma(r, a) + tail;
    Dw { hi, lo: b.fma(r, a - hi) + tail }
}
