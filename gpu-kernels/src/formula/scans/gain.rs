//! A product of many factors, held so that it neither overflows nor accumulates rounding errors.
//!
//! A span's product may be far out of range even though every result of the scan is in range. Also, a recurrence often
//! has the same factor throughout. Every span would then have the same rounding error, and those errors would add up.

use crate::Real;
use crate::formula::mixed::{mul_add, parts, product};
use crate::ghost::Number;
use argand_complex::precise::{Dw, Fp, select};

/// (`high` + `low`)·2^exponent.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Gain<N> {
    high: N,
    low: N,
    exponent: i32,
}

/// Where the exponent saturates: far beyond any float's exponent, and far from overflowing an `i32`.
const MOST_EXPONENT: i32 = 1 << 29;

impl<N: Number> Gain<N> {
    #[inline(always)]
    fn new([re, im]: [Dw<N::Real>; 2], exponent: i32) -> Self {
        Self {
            high: N::from_parts(re.hi.0, im.hi.0),
            low: N::from_parts(re.lo.0, im.lo.0),
            exponent,
        }
    }

    #[inline(always)]
    pub fn of(factor: N) -> Self {
        let (digits, exponent) = normalized(factor);
        let [re, im] = parts(digits);
        Self::new([re.into(), im.into()], exponent)
    }

    /// Multiplies by one more factor. The digits grow by under 3 bits each time, so a segment needs no rescaling.
    #[inline(always)]
    pub fn times(self, factor: N) -> Self {
        let (digits, exponent) = normalized(factor);
        Self::new(self.digits_times(digits), self.exponent.wrapping_add(exponent))
    }

    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        let [re, im] = self.digits_times(other.high);
        let [low_re, low_im] =
            parts(mul_add(other.low, self.high, N::from_parts(re.lo.0, im.lo.0)));
        let (re, im) = (settled(re.hi, low_re), settled(im.hi, low_im));
        let (_, shift) = normalized(N::from_parts(re.hi.0, im.hi.0));
        let exponent = self.exponent.wrapping_add(other.exponent).wrapping_add(shift);
        let scale = Fp::pow2(-shift);
        Self::new(
            [re.scaled(scale), im.scaled(scale)],
            exponent.clamp(-MOST_EXPONENT, MOST_EXPONENT),
        )
    }

    /// The product with y, rounded to its type.
    #[inline(always)]
    pub fn applied<Y: Number<Real = N::Real>>(self, y: Y) -> Y {
        let ([re, im], [low_re, low_im]) = (parts(self.high), parts(self.low));
        let rounded = N::from_parts(settled(re, low_re).hi.0, settled(im, low_im).hi.0);
        let (digits, exponent) = normalized(y);
        let ([re, im], exponent) =
            (parts(product(rounded, digits)), self.exponent.wrapping_add(exponent));
        Y::from_parts(re.times_pow2(exponent).0, im.times_pow2(exponent).0)
    }

    #[inline(always)]
    fn digits_times(self, factor: N) -> [Dw<N::Real>; 2] {
        let ([a, b], [c, d]) = (parts(self.high), parts(factor));
        let (mut re, mut im) = (Dw::product(a, c), Dw::zero());
        if N::IS_COMPLEX {
            (re, im) = (re.plus_product(-b, d), Dw::product(a, d).plus_product(b, c));
        }
        let [low_re, low_im] = parts(mul_add(factor, self.low, N::from_parts(re.lo.0, im.lo.0)));
        [Dw { lo: low_re, ..re }, Dw { lo: low_im, ..im }]
    }
}

/// Renormalizes `hi + lo`. A zero keeps its sign, and an infinity drops the NaN that its low word has become.
#[inline(always)]
fn settled<R: Real>(hi: Fp<R>, lo: Fp<R>) -> Dw<R> {
    let (sum, counts) = (Dw::sum(hi, lo), lo.is_finite() & !lo.is_zero());
    Dw { hi: select(counts, sum.hi, hi), lo: select(counts, sum.lo, Fp::new(0.0)) }
}

/// Splits a number into digits whose parts are below 4, and the exponent of the power of two that was divided out.
#[inline(always)]
fn normalized<N: Number>(number: N) -> (N, i32) {
    let [re, im] = parts(number);
    let exponent = if N::IS_COMPLEX { re.exponent().max(im.exponent()) } else { re.exponent() };
    let exponent = exponent.min(Fp::<N::Real>::MAX_EXPONENT - 1);
    let scale = Fp::pow2(-exponent);
    (N::from_parts((re * scale).0, (im * scale).0), exponent)
}
