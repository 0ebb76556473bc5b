//! How a formula adds to a total, and the totals that only formulas have.

use super::exact::{Exact, exact};
use crate::total::Total;
use crate::unrolled::unrolled;
use crate::words::{Sealed, Words};
use crate::{Element, ElementKind};
use argand_complex::precise::select;

/// The terms that a total takes in before it settles.
pub const GROUP: usize = 4;

/// Adds the first `count` of these terms, each with its number, and settles.
///
/// It first leaves out the checks for overflow. The terms are still at hand if that goes wrong.
#[inline(always)]
pub fn add_group<T: Total, const N: usize>(
    mut total: T,
    mut terms: [(T::Term, u64); N],
    mut count: u32,
) -> T {
    if count == 0 {
        return total;
    }
    let quick = add_group_unchecked(total, terms, count);
    if !(T::HAS_SHORTCUT && quick.is_doubtful()) {
        return quick;
    }
    // The terms move up in turn, so that this long step is compiled once and indexes nothing.
    while count != 0 {
        total.add(terms[0].0, terms[0].1);
        terms = unrolled(
            #[inline(always)]
            |k| terms[(k + 1) % N],
        );
        count -= 1;
        #[cfg(target_arch = "nvptx64")]
        {
            count = crate::arch::opaque(count as usize) as u32;
        }
    }
    total.settle();
    total
}

/// The same with no branch. It gives that total, or a doubtful one.
#[inline(always)]
pub fn add_group_unchecked<T: Total, const N: usize>(
    mut total: T,
    terms: [(T::Term, u64); N],
    count: u32,
) -> T {
    unrolled::<(), N>(
        #[inline(always)]
        |k| {
            if (k as u32) < count {
                total.add_unchecked(terms[k].0, terms[k].1);
            }
        },
    );
    total.settle_unchecked();
    total
}

/// The first of the largest terms, and its number. A NaN is larger than any number.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Largest<T> {
    value: T,
    /// In halves, so that there is no padding after an `f32`.
    number: [u32; 2],
}

impl<T: Element> Largest<T> {
    /// What an empty total has. Any term that ties with its value has a lower one.
    const NONE: u64 = u64::MAX;

    #[inline(always)]
    fn new(value: T, number: u64) -> Self {
        Self { value, number: [number as u32, (number >> 32) as u32] }
    }

    #[inline(always)]
    fn number(self) -> u64 {
        u64::from(self.number[1]) << 32 | u64::from(self.number[0])
    }
}

impl<T: Element> Sealed for Largest<T> {}
impl<T: Element> Words for Largest<T> {}

impl<T: Element + PartialOrd> Total for Largest<T> {
    type Term = T;
    type Results = (u64, T);
    type Value = (u64, T);
    const TAG: u32 = 7;
    const NAME: (&'static str, ElementKind) = ("largest", T::KIND);
    const IS_NUMBERED: bool = true;

    #[inline(always)]
    fn empty() -> Self {
        Self::new(Exact::Single(f32::NEG_INFINITY).into_element(), Self::NONE)
    }

    #[inline(always)]
    fn add(&mut self, term: T, number: u64) {
        *self = self.merge(Self::new(term, number));
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        let (ours, theirs) = (self.value, other.value);
        let (ours_is_nan, theirs_is_nan) = (exact(ours).is_nan(), exact(theirs).is_nan());
        let is_larger = (theirs > ours) | theirs_is_nan & !ours_is_nan;
        let ties = (theirs == ours) | theirs_is_nan & ours_is_nan;
        let wins = is_larger | ties & (other.number() < self.number());
        Self::new(select(wins, theirs, ours), select(wins, other.number(), self.number()))
    }

    #[inline(always)]
    fn finish(self) -> (u64, T) {
        (self.number(), self.value)
    }

    fn value(results: (u64, T)) -> (u64, T) {
        results
    }
}

/// The sum of whole numbers, modulo 2⁶⁴. `T` is `u64`.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct WrappingSum<T>(T);

impl Sealed for WrappingSum<u64> {}
impl Words for WrappingSum<u64> {}

impl Total for WrappingSum<u64> {
    type Term = u64;
    type Results = (u64,);
    type Value = u64;
    const TAG: u32 = 8;
    const NAME: (&'static str, ElementKind) = ("wrapping", ElementKind::U64);

    #[inline(always)]
    fn empty() -> Self {
        Self(0)
    }

    #[inline(always)]
    fn add(&mut self, term: u64, _: u64) {
        self.0 = self.0.wrapping_add(term);
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    #[inline(always)]
    fn finish(self) -> (u64,) {
        (self.0,)
    }

    fn value((sum,): (u64,)) -> u64 {
        sum
    }
}
