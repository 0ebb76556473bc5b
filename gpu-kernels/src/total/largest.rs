//! The first of the largest terms. A NaN is larger than any number.

use super::Total;
use crate::Real;
use crate::toolkit::words::{Sealed, Words};
use argand_complex::precise::{Fp, select};

/// The number written to memory when there is no element.
const NONE: u64 = u64::MAX;

/// The number and size of the largest of some sizes, which must not be negative.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Peak<R> {
    size: Fp<R>,
    /// In halves, so that there is no padding after an `f32`.
    number: [u32; 2],
}

impl<R: Real> Peak<R> {
    #[inline(always)]
    fn new(size: Fp<R>, number: u64) -> Self {
        Self { size, number: [number as u32, (number >> 32) as u32] }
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
    const TAG: u8 = 5;

    #[inline(always)]
    fn empty() -> Self {
        Self::new(Fp::new(0.0), NONE)
    }

    #[inline(always)]
    fn add(&mut self, size: R, number: u64) {
        *self = self.merge(Self::new(Fp(size), number));
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        let no_smaller = (other.size >= self.size) | other.size.is_nan();
        let no_larger = (other.size <= self.size) | self.size.is_nan();
        let wins = no_smaller & (!no_larger | (other.number() < self.number()));
        Self::new(select(wins, other.size, self.size), select(wins, other.number(), self.number()))
    }

    #[inline(always)]
    fn finish(self) -> (u64, R) {
        (self.number(), self.size.0)
    }

    fn value((number, size): (u64, R)) -> Option<(usize, R)> {
        (number != NONE).then_some((number as usize, size))
    }
}

/// Like [`Peak`], without the size.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Position<R>(Peak<R>);

impl<R: Real> Sealed for Position<R> {}
impl<R: Real> Words for Position<R> {}

impl<R: Real> Total for Position<R> {
    type Term = R;
    type Results = (u64,);
    type Value = Option<usize>;
    const TAG: u8 = 6;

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

    fn value((number,): (u64,)) -> Option<usize> {
        (number != NONE).then_some(number as usize)
    }
}
