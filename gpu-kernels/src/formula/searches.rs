//! A formula's totals that find the largest term: [`Maximum`] gives its value, and [`Largest`] its index too.

use super::exact::{Exact, convert, exact};
use crate::total::Total;
use crate::words::{Sealed, Words};
use crate::{Element, ElementKind};
use argand_complex::precise::select;

/// A real type whose values map one-to-one to integers, their *ranks*, in a way that keeps their order.
pub trait Ranked: Element + PartialOrd {
    /// An integer type of 32 or 64 bits.
    type Rank: Copy + Ord + Send + Sync;
    /// A type of 32 or 64 bits that holds all its values.
    type Word: Element;
    /// The rank of the lowest value.
    const LOWEST: Self::Rank;

    /// −0 ranks below +0, and every NaN above +∞.
    fn rank(self) -> Self::Rank;
    /// The value that has this rank.
    fn of_rank(rank: Self::Rank) -> Self;
}

macro_rules! ranked {
    (whole: $($N:ty => $Rank:ty),+; floating: $($R:ty => $Signed:ty),+) => {
        $(impl Ranked for $N {
            type Rank = $Rank;
            type Word = $Rank;
            const LOWEST: $Rank = <$Rank>::MIN;

            #[inline(always)]
            fn rank(self) -> $Rank {
                self as _
            }
            #[inline(always)]
            fn of_rank(rank: $Rank) -> Self {
                rank as _
            }
        })+

        // Inverting all but the sign bit of a negative float puts all floats in order as signed integers, with NaNs at
        // both ends. Subtracting the count of negative NaNs wraps them round to the top.
        $(impl Ranked for $R {
            type Rank = $Signed;
            type Word = $R;
            const LOWEST: $Signed = <$Signed>::MIN;

            #[inline(always)]
            fn rank(self) -> $Signed {
                let bits = self.to_bits() as $Signed;
                let ordered = bits ^ (bits >> (<$Signed>::BITS - 1) & <$Signed>::MAX);
                ordered.wrapping_sub((1 << (<$R>::MANTISSA_DIGITS - 1)) - 1)
            }
            #[inline(always)]
            fn of_rank(rank: $Signed) -> Self {
                let ordered = rank.wrapping_add((1 << (<$R>::MANTISSA_DIGITS - 1)) - 1);
                Self::from_bits((ordered ^ (ordered >> (<$Signed>::BITS - 1) & <$Signed>::MAX)) as _)
            }
        })+
    };
}

ranked!(whole: u8 => u32, i32 => i32, i64 => i64, u64 => u64; floating: f32 => i32, f64 => i64);

/// The term of the highest [rank](Ranked::rank). No two values share a rank, so the order of the terms cannot matter.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Maximum<T: Ranked>(T::Rank);

impl<T: Ranked> Sealed for Maximum<T> {}
impl<T: Ranked> Words for Maximum<T> {}

impl<T: Ranked> Total for Maximum<T> {
    type Term = T;
    type Results = (T,);
    type Value = T;
    const TAG: u32 = 9;
    const NAME: (&'static str, ElementKind) = ("maximum", T::KIND);
    const DEPENDS_ON_ORDER: bool = false;

    #[inline(always)]
    fn empty() -> Self {
        Self(T::LOWEST)
    }

    #[inline(always)]
    fn add(&mut self, term: T, _: u64) {
        self.0 = self.0.max(term.rank());
    }

    #[inline(always)]
    fn add_all(&mut self, terms: &[T], _: u64) {
        if const { T::KIND.is_floating() } {
            terms.iter().for_each(|&term| self.add(term, 0));
        } else {
            // Bytes are compared as bytes, so that four times as many fit in a vector.
            let larger = |so_far, &term| if term > so_far { term } else { so_far };
            self.0 = terms.iter().fold(T::of_rank(self.0), larger).rank();
        }
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[inline(always)]
    fn finish(self) -> (T,) {
        (T::of_rank(self.0),)
    }

    fn value((maximum,): (T,)) -> T {
        maximum
    }
}

/// Whether two values are equal, or both NaN.
#[inline(always)]
fn tie<T: Ranked>(one: T, other: T) -> bool {
    (one == other) | exact(one).is_nan() & exact(other).is_nan()
}

/// The first of the largest terms, and its number. A NaN is larger than any number.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Largest<T: Ranked> {
    // There must be no padding, so the value fills a word, and the number is a `u64` in two halves.
    value: T::Word,
    number: [u32; 2],
}

impl<T: Ranked> Largest<T> {
    /// The number of an empty total. It is above every term's, so that any term wins a tie with it.
    const NONE: u64 = u64::MAX;

    #[inline(always)]
    fn new(value: T, number: u64) -> Self {
        Self { value: convert(value), number: [number as u32, (number >> 32) as u32] }
    }

    #[inline(always)]
    fn term(self) -> T {
        convert(self.value)
    }

    #[inline(always)]
    fn number(self) -> u64 {
        u64::from(self.number[1]) << 32 | u64::from(self.number[0])
    }

    #[inline(always)]
    fn beats(self, other: Self) -> bool {
        let (ours, theirs) = (self.term(), other.term());
        let is_larger = (ours > theirs) | exact(ours).is_nan() & !exact(theirs).is_nan();
        is_larger | tie(ours, theirs) & (self.number() < other.number())
    }
}

impl<T: Ranked> Sealed for Largest<T> {}
impl<T: Ranked> Words for Largest<T> {}

impl<T: Ranked> Total for Largest<T> {
    type Term = T;
    type Results = (u64, T);
    type Value = (u64, T);
    const TAG: u32 = 7;
    const NAME: (&'static str, ElementKind) = ("largest", T::KIND);
    const IS_NUMBERED: bool = true;
    const DEPENDS_ON_ORDER: bool = false;

    #[inline(always)]
    fn empty() -> Self {
        Self::new(Exact::Single(f32::NEG_INFINITY).into_element(), Self::NONE)
    }

    #[inline(always)]
    fn add(&mut self, term: T, number: u64) {
        *self = self.merge(Self::new(term, number));
    }

    /// Finds each strip's maximum, which vectorises well. Only the best strip is then searched for the index.
    #[inline(always)]
    fn add_all(&mut self, terms: &[T], first: u64) {
        let (len, mut best, mut best_strip) = (2048 / size_of::<T>(), *self, &terms[..0]);
        for (strip, first) in terms.chunks(len).zip((first..).step_by(len)) {
            let mut maximum = Maximum::empty();
            maximum.add_all(strip, first);
            let own = Self::new(maximum.finish().0, first);
            if own.beats(best) {
                (best, best_strip) = (own, strip);
            }
        }
        if let Some(k) = best_strip.iter().position(|&term| tie(term, best.term())) {
            self.add(best_strip[k], best.number() + k as u64);
        }
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        let wins = other.beats(self);
        Self::new(
            select(wins, other.term(), self.term()),
            select(wins, other.number(), self.number()),
        )
    }

    #[inline(always)]
    fn finish(self) -> (u64, T) {
        (self.number(), self.term())
    }

    fn value(results: (u64, T)) -> (u64, T) {
        results
    }
}
