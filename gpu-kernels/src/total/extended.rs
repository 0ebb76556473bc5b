//! A real double-word sum with an extended range, so that it can exceed the largest float and come back.

use crate::Real;
use argand_complex::precise::{Dw, Fp, Unbounded, select};

/// Renormalises a double-word sum. Once the sum is infinite its low word is a NaN, which is dropped so that the
/// infinity survives.
#[inline(always)]
pub fn settled<R: Real>(sum: Dw<R>) -> Dw<R> {
    let Dw { hi, lo } = Dw::sum(sum.hi, select(sum.lo.is_finite(), sum.lo, Fp::new(0.0)));
    Dw { hi, lo: select(lo.is_finite(), lo, Fp::new(0.0)) }
}

/// A double-word sum that is scaled down while it is out of range.
///
/// Each step first tries the plain double-word formula, in which any overflow makes the low word non-finite. The slow
/// paths are inline, because calls would cost a kernel more registers.
#[derive(Clone, Copy)]
pub struct Extended<R> {
    pub words: Dw<R>,
    /// Whether the sum is out of range or not finite. If so, `words` holds the sum times 2^-SHRINK.
    pub is_shrunk: bool,
}

impl<R: Real> Extended<R> {
    /// This leaves room for 2⁶⁴ products of the largest floats. What underflows is below u³ times such a sum, where u
    /// is the unit roundoff.
    const SHRINK: i32 = Fp::<R>::MAX_EXPONENT + 67;

    #[inline(always)]
    pub fn plus(self, term: Fp<R>) -> Self {
        self.checked(self.words + term, Self::plain(term.into()))
    }

    /// `self` + a·b + c·d. The second product is left out of a real dot product.
    #[inline(always)]
    pub fn plus_products(self, first: (Fp<R>, Fp<R>), second: Option<(Fp<R>, Fp<R>)>) -> Self {
        let words = plus_products(self.words, first, second);
        if words.lo.is_finite() & !self.is_shrunk {
            return Self::plain(words);
        }
        // The products are added to each other first, so that if they cancel, a small running sum keeps its digits.
        let zeros = (Fp::new(0.0), Fp::new(0.0));
        self.merge(Self::of_shrunk(shrunk_products(first, second.unwrap_or(zeros))))
    }

    #[inline(always)]
    pub fn settled(self) -> Self {
        self.checked(Dw::sum(self.words.hi, self.words.lo), Self::plain(Fp::new(0.0).into()))
    }

    /// The sum of both, settled.
    #[inline(always)]
    pub fn merge(self, other: Self) -> Self {
        let Dw { hi, lo } = self.words + other.words;
        self.checked(Dw::sum(hi, lo), other)
    }

    /// The sum must be settled.
    #[inline(always)]
    pub fn rounded(self) -> Fp<R> {
        select(self.is_shrunk, grown(self.words).hi, self.words.hi)
    }

    #[inline(always)]
    fn plain(words: Dw<R>) -> Self {
        Self { words, is_shrunk: false }
    }

    /// `self` + `other`. `words` is the plain formula's result, which is used unless it overflowed or an operand is
    /// shrunk.
    #[inline(always)]
    fn checked(self, words: Dw<R>, other: Self) -> Self {
        if words.lo.is_finite() & !(self.is_shrunk | other.is_shrunk) {
            Self::plain(words)
        } else {
            Self::of_shrunk(settled(self.shrunk() + other.shrunk()))
        }
    }

    #[inline(always)]
    fn shrunk(self) -> Dw<R> {
        let half_way = Fp::pow2(select(self.is_shrunk, 0, -Self::SHRINK / 2));
        self.words.scaled(half_way).scaled(half_way)
    }

    #[inline(always)]
    fn of_shrunk(shrunk: Dw<R>) -> Self {
        let grown = grown(shrunk);
        let is_shrunk = !grown.hi.is_finite();
        let word = |shrunk, grown| select(is_shrunk, shrunk, grown);
        Self {
            words: Dw { hi: word(shrunk.hi, grown.hi), lo: word(shrunk.lo, grown.lo) },
            is_shrunk,
        }
    }
}

#[inline(always)]
pub fn plus_products<R: Real>(
    sum: Dw<R>,
    (a, b): (Fp<R>, Fp<R>),
    second: Option<(Fp<R>, Fp<R>)>,
) -> Dw<R> {
    let sum = sum.plus_product(a, b);
    match second {
        Some((c, d)) => sum.plus_product(c, d),
        None => sum,
    }
}

#[inline(always)]
fn grown<R: Real>(words: Dw<R>) -> Dw<R> {
    let half_way = Fp::pow2(Extended::<R>::SHRINK / 2);
    words.scaled(half_way).scaled(half_way)
}

/// (a·b + c·d)·2^-SHRINK.
#[inline(always)]
fn shrunk_products<R: Real>((a, b): (Fp<R>, Fp<R>), (c, d): (Fp<R>, Fp<R>)) -> Dw<R> {
    let are_finite = (a.is_finite() & b.is_finite(), c.is_finite() & d.is_finite());
    if !(are_finite.0 & are_finite.1) {
        // A product of finite factors cannot affect an infinity or a NaN, even if that product would overflow.
        let zero = Fp::new(0.0);
        return (select(are_finite.0, zero, a * b) + select(are_finite.1, zero, c * d)).into();
    }
    let sum = Unbounded::from(a) * b.into() + Unbounded::from(c) * d.into();
    sum.digits_at(Extended::<R>::SHRINK)
}
