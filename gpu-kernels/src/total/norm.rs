//! The Euclidean norm, with a running scale so that no square overflows or underflows.

use super::Total;
use super::extended::settled;
use crate::ElementKind;
use crate::ghost::Number;
use crate::words::{Sealed, Words};
use argand_complex::precise::{Dw, Fp, select};

/// A scaled term may reach this size before the scale is reduced, so on most data it is reduced only once.
const HEADROOM: f64 = 65536.0;

/// The root of the sum of |term|².
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Norm<N: Number> {
    /// The sum of (part · scale)².
    squares: Dw<N::Real>,
    /// A power of two. It only ever shrinks.
    scale: Fp<N::Real>,
}

impl<N: Number> Norm<N> {
    const MAX_SHIFT: i32 = Fp::<N::Real>::MAX_EXPONENT - 1;

    /// The same total at a scale that is no larger. Anything that underflows is negligible at the new scale.
    #[inline(always)]
    fn at_scale(self, scale: Fp<N::Real>) -> Self {
        let ratio = Fp::pow2((scale.exponent() - self.scale.exponent()).max(-Self::MAX_SHIFT));
        Self { squares: self.squares.scaled(ratio).scaled(ratio), scale }
    }
}

#[inline(always)]
fn size<N: Number>(term: N) -> Fp<N::Real> {
    let (re, im) = term.into_parts();
    // A real term's `im` is zero, but the compiler is not allowed to drop arithmetic on it.
    if N::IS_COMPLEX { Fp(re).abs() + Fp(im).abs() } else { Fp(re).abs() }
}

impl<N: Number> Sealed for Norm<N> {}
impl<N: Number> Words for Norm<N> {}

impl<N: Number> Total for Norm<N> {
    type Term = N;
    type Results = (N::Real,);
    type Value = N::Real;
    const TAG: u32 = 4;
    const NAME: (&'static str, ElementKind) = ("norm", N::KIND);
    const HAS_SCALE: bool = true;

    #[inline(always)]
    fn empty() -> Self {
        Self { squares: Dw::default(), scale: Fp::pow2(Self::MAX_SHIFT) }
    }

    #[inline(always)]
    fn add(&mut self, term: N, _: u64) {
        if self.is_outgrown_by(term) {
            *self = self.at_scale(Fp::pow2(-size(term).exponent().min(Self::MAX_SHIFT)));
        }
        self.add_at_its_scale(term);
    }

    #[inline(always)]
    fn is_outgrown_by(&self, term: N) -> bool {
        size(term) * self.scale > HEADROOM
    }

    #[inline(always)]
    fn add_at_its_scale(&mut self, term: N) {
        let (re, im) = term.into_parts();
        let (re, im) = (Fp(re) * self.scale, Fp(im) * self.scale);
        self.squares = self.squares.plus_product(re, re);
        if N::IS_COMPLEX {
            self.squares = self.squares.plus_product(im, im);
        }
    }

    /// No square is negative, so the high word is the larger, and the short form of the sum is exact.
    #[inline(always)]
    fn settle(&mut self) {
        let Dw { hi, lo } = self.squares;
        // After an infinite term the low word is a NaN, which must not reach the high word.
        self.squares = Dw::ordered_sum(hi, select(lo.is_finite(), lo, Fp::new(0.0)));
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        let (_, scale) = self.scale.sorted(other.scale);
        Self {
            squares: settled(self.at_scale(scale).squares + other.at_scale(scale).squares),
            scale,
        }
    }

    #[inline(always)]
    fn finish(self) -> (N::Real,) {
        let root = settled(self.squares).sqrt();
        // The square root's low word is a NaN for 0 and for infinity.
        let root = select(root.lo.is_finite(), root.rounded(), root.hi);
        ((root * Fp::pow2(-self.scale.exponent())).0,)
    }

    fn value((norm,): (N::Real,)) -> N::Real {
        norm
    }
}
