//! Searches for the first of the largest magnitudes. A NaN is larger than any number.
//!
//! Magnitudes are ranked by their bits, as unsigned integers. That leaves the sign bit to extend the range: a magnitude
//! that overflows is stored as minus half of itself. ∞ is stored as −∞, which ranks higher, and a NaN ranks highest.

use super::Total;
use crate::words::{Sealed, Words};
use crate::{ElementKind, Real};
use argand_complex::precise::{Fp, select};

/// The number written to memory when there is no element.
const NONE: u64 = u64::MAX;

/// The term that stands for a magnitude which has overflowed, given half of that magnitude.
#[inline(always)]
pub fn beyond_the_range<R: Real>(half: R) -> R {
    (-Fp(half)).0
}

#[inline(always)]
fn ranks_as_it_is<R: Real>(size: Fp<R>) -> bool {
    size.top_word() < Fp::<R>::new(f64::INFINITY).top_word()
}

/// The rank of a term that is not finite or has its sign bit set.
#[inline(always)]
fn unusual_rank<R: Real>(size: Fp<R>) -> Fp<R> {
    let nan = Fp::of_top_word(u32::MAX);
    select(size.is_nan(), nan, select(size.is_zero(), Fp::new(0.0), -size.abs()))
}

/// The index and the value of the largest term. The terms are magnitudes, and must not be negative.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Peak<R> {
    rank: Fp<R>,
    /// A `u64` in two halves, so that there is no padding after an `f32`.
    number: [u32; 2],
}

impl<R: Real> Peak<R> {
    #[inline(always)]
    fn new(rank: Fp<R>, number: u64) -> Self {
        Self { rank, number: [number as u32, (number >> 32) as u32] }
    }

    #[inline(always)]
    fn number(self) -> u64 {
        u64::from(self.number[1]) << 32 | u64::from(self.number[0])
    }
}

impl<R: Real> Sealed for Peak<R> {}
impl<R: Real> Words for Peak<R> {}

impl<R: Real> Total for Peak<R> {
    type Term = R;
    type Results = (u64, R);
    type Value = Option<(usize, R)>;
    const TAG: u32 = 5;
    const NAME: (&'static str, ElementKind) = ("peak", R::KIND);
    const IS_NUMBERED: bool = true;
    const DEPENDS_ON_ORDER: bool = false;
    const HAS_SHORTCUT: bool = true;

    #[inline(always)]
    fn empty() -> Self {
        Self::new(Fp::new(0.0), NONE)
    }

    #[inline(always)]
    fn add(&mut self, size: R, number: u64) {
        let mut rank = Fp(size);
        if !ranks_as_it_is(rank) {
            // Half of a magnitude that overflowed is in the top binade. Any other negative term is invalid, and is
            // ignored.
            if rank.is_below(Fp::<R>::MAX_EXPONENT) & !rank.is_zero() {
                return;
            }
            rank = unusual_rank(rank);
        }
        *self = self.merge(Self::new(rank, number));
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        let (ours, theirs) = (self.rank.bits(), other.rank.bits());
        let wins = (theirs > ours) | (theirs == ours) & (other.number() < self.number());
        Self::new(select(wins, other.rank, self.rank), select(wins, other.number(), self.number()))
    }

    #[inline(always)]
    fn finish(self) -> (u64, R) {
        (self.number(), select(self.rank.is_sign_negative(), self.rank * -2.0, self.rank).0)
    }

    #[inline(always)]
    fn add_unchecked(&mut self, size: R, number: u64) {
        *self = self.merge(Self::new(Fp(size), number));
    }

    /// Any term that `add` treats specially outranks all ordinary terms, so it is enough to check the winner.
    #[inline(always)]
    fn is_doubtful(&self) -> bool {
        !ranks_as_it_is(self.rank)
    }

    fn value((number, size): (u64, R)) -> Option<(usize, R)> {
        (number != NONE).then_some((number as usize, size))
    }
}

/// Like [`Peak`], but gives only the index.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Position<R>(Peak<R>);

impl<R: Real> Sealed for Position<R> {}
impl<R: Real> Words for Position<R> {}

impl<R: Real> Total for Position<R> {
    type Term = R;
    type Results = (u64,);
    type Value = Option<usize>;
    const TAG: u32 = 6;
    const NAME: (&'static str, ElementKind) = ("position", R::KIND);
    const IS_NUMBERED: bool = true;
    const DEPENDS_ON_ORDER: bool = false;
    const HAS_SHORTCUT: bool = true;

    #[inline(always)]
    fn empty() -> Self {
        Self(Peak::empty())
    }

    #[inline(always)]
    fn add(&mut self, size: R, number: u64) {
        self.0.add(size, number);
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        Self(self.0.merge(other.0))
    }

    #[inline(always)]
    fn finish(self) -> (u64,) {
        (self.0.number(),)
    }

    #[inline(always)]
    fn add_unchecked(&mut self, size: R, number: u64) {
        self.0.add_unchecked(size, number);
    }

    #[inline(always)]
    fn is_doubtful(&self) -> bool {
        self.0.is_doubtful()
    }

    fn value((number,): (u64,)) -> Option<usize> {
        (number != NONE).then_some(number as usize)
    }
}
