//! Running sums.

use super::Scan;
use crate::formula::exact::wrapping;
use crate::formula::mixed::parts;
use crate::ghost::Number;
use crate::{Element, Real};
use argand_complex::precise::{Dw, Fp, select};

/// A compensated sum, which is both the span and the carry of a running sum of floats.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RunningSum<N> {
    rounded: N,
    /// The amount by which `rounded` is too large. Storing the error with this sign preserves a sum of −0.
    excess: N,
    /// The uncompensated sum, scaled down so far that it cannot overflow. It replaces the compensated sum when that is
    /// not finite, since a span can overflow where no result does. It also propagates the terms' own infinities and
    /// NaNs.
    shrunk: N,
}

/// The real or the imaginary part of a [`RunningSum`].
#[derive(Clone, Copy)]
struct PartSum<R> {
    rounded: Fp<R>,
    excess: Fp<R>,
    shrunk: Fp<R>,
}

impl<R: Real> PartSum<R> {
    const SHRINK: i32 = 64;

    /// `shrunk` starts a little above zero, or small terms would make it subnormal, which is slow on a CPU.
    #[inline(always)]
    fn of(term: Fp<R>) -> Self {
        let shrunk = term.fma(Fp::pow2(-Self::SHRINK), Fp::pow2(-100));
        Self { rounded: term, excess: Fp::new(0.0), shrunk }
    }

    #[inline(always)]
    fn plus(self, term: Fp<R>) -> Self {
        let Dw { hi, lo } = Dw::sum(self.rounded, term);
        let shrunk = term.fma(Fp::pow2(-Self::SHRINK), self.shrunk);
        Self { rounded: hi, excess: self.excess - lo, shrunk }
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        let Dw { hi, lo } = Dw::sum(self.rounded, other.rounded);
        let excess = (self.excess + other.excess) - lo;
        Self { rounded: hi, excess, shrunk: self.shrunk + other.shrunk }
    }

    #[inline(always)]
    fn value(self) -> Fp<R> {
        let sum = self.rounded - self.excess;
        select(sum.is_finite(), sum, self.shrunk * Fp::pow2(Self::SHRINK))
    }
}

impl<N: Number> RunningSum<N> {
    #[inline(always)]
    fn part(self, k: usize) -> PartSum<N::Real> {
        let Self { rounded, excess, shrunk } = self;
        PartSum { rounded: parts(rounded)[k], excess: parts(excess)[k], shrunk: parts(shrunk)[k] }
    }

    #[inline(always)]
    fn by_parts(each: impl Fn(usize) -> PartSum<N::Real>) -> Self {
        let re = each(0);
        let im = if N::IS_COMPLEX { each(1) } else { re };
        Self {
            rounded: N::from_parts(re.rounded.0, im.rounded.0),
            excess: N::from_parts(re.excess.0, im.excess.0),
            shrunk: N::from_parts(re.shrunk.0, im.shrunk.0),
        }
    }
}

impl<N: Number> Scan for RunningSum<N> {
    type Term = N;
    type Factor = N;
    type Span = Self;
    type Carry = Self;
    const NAME: &'static str = "cumsum";

    #[inline(always)]
    fn first(term: N, _: N) -> Self {
        Self::by_parts(
            #[inline(always)]
            |k| PartSum::of(parts(term)[k]),
        )
    }

    #[inline(always)]
    fn append(sum: Self, term: N, _: N) -> Self {
        Self::by_parts(
            #[inline(always)]
            |k| sum.part(k).plus(parts(term)[k]),
        )
    }

    #[inline(always)]
    fn join(earlier: Self, later: Self) -> Self {
        Self::by_parts(
            #[inline(always)]
            |k| earlier.part(k).merge(later.part(k)),
        )
    }

    #[inline(always)]
    fn start() -> Self {
        Self::by_parts(
            #[inline(always)]
            |_| PartSum::of(Fp::new(-0.0)),
        )
    }

    #[inline(always)]
    fn skip(carry: Self, span: Self) -> Self {
        Self::join(carry, span)
    }

    #[inline(always)]
    fn step(carry: Self, term: N, factor: N) -> (Self, N) {
        let sum = Self::append(carry, term, factor);
        let re = sum.part(0).value();
        (sum, N::from_parts(re.0, if N::IS_COMPLEX { sum.part(1).value().0 } else { re.0 }))
    }
}

/// Defines a scan of integers from a wrapping operation and its identity. `T` is `u32` or `u64`.
macro_rules! wrapping_scan {
    ($(#[$doc:meta])* $Name:ident $name:literal, $operation:path, $identity:literal) => {
        $(#[$doc])*
        pub struct $Name<T>(T);

        impl<T: Element + From<u8>> Scan for $Name<T> {
            type Term = T;
            type Factor = T;
            type Span = T;
            type Carry = T;
            const NAME: &'static str = $name;

            #[inline(always)]
            fn first(term: T, _: T) -> T {
                term
            }
            #[inline(always)]
            fn append(span: T, term: T, _: T) -> T {
                Self::join(span, term)
            }
            #[inline(always)]
            fn join(earlier: T, later: T) -> T {
                wrapping(earlier, later, $operation)
            }
            #[inline(always)]
            fn start() -> T {
                $identity.into()
            }
            #[inline(always)]
            fn skip(carry: T, span: T) -> T {
                Self::join(carry, span)
            }
            #[inline(always)]
            fn step(carry: T, term: T, _: T) -> (T, T) {
                (Self::join(carry, term), Self::join(carry, term))
            }
        }
    };
}
pub(super) use wrapping_scan;

wrapping_scan! {
    /// The running sum of whole numbers, which wraps.
    WrappingRunningSum "cumsum", u64::wrapping_add, 0_u8
}
