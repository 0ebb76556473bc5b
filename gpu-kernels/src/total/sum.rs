//! Compensated sums and dot products (Ogita, Rump and Oishi's Sum2 and Dot2).

use super::Total;
use crate::ghost::Number;
use crate::toolkit::words::{Sealed, Words};
use argand_complex::precise::{Dw, Format, Fp, select};

/// Moves what it can of the low word into the high one. Once the sum is infinite the low word is a
/// NaN, and is dropped so that the infinity stays.
#[inline(always)]
pub(super) fn settled<R: Format>(sum: Dw<R>) -> Dw<R> {
    let Dw { hi, lo } = Dw::sum(sum.hi, select(sum.lo.is_finite(), sum.lo, Fp::new(0.0)));
    Dw { hi, lo: select(lo.is_finite(), lo, Fp::new(0.0)) }
}

/// The sum of real or complex terms.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Sum<N: Number> {
    re: Dw<N::Real>,
    im: Dw<N::Real>,
}

impl<N: Number> Sum<N> {
    /// Changes each part that `N` has.
    #[inline(always)]
    fn update<V>(&mut self, (re, im): (V, V), step: impl Fn(Dw<N::Real>, V) -> Dw<N::Real>) {
        self.re = step(self.re, re);
        if N::IS_COMPLEX {
            self.im = step(self.im, im);
        }
    }
}

impl<N: Number> Sealed for Sum<N> {}
impl<N: Number> Words for Sum<N> {}

impl<N: Number> Total for Sum<N> {
    type Term = N;
    type Results = (N,);
    type Value = N;
    const TAG: u8 = 1;

    #[inline(always)]
    fn empty() -> Self {
        Self { re: Dw::default(), im: Dw::default() }
    }

    #[inline(always)]
    fn add(&mut self, term: N, _: u64) {
        self.update(
            term.into_parts(),
            #[inline(always)]
            |sum, part| sum + Fp(part),
        );
    }

    #[inline(always)]
    fn settle(&mut self) {
        self.update(
            ((), ()),
            #[inline(always)]
            |sum, ()| settled(sum),
        );
    }

    #[inline(always)]
    fn merge(mut self, other: Self) -> Self {
        self.update(
            (other.re, other.im),
            #[inline(always)]
            |sum, part| settled(sum + part),
        );
        self
    }

    #[inline(always)]
    fn finish(mut self) -> (N,) {
        self.settle();
        (N::from_parts(self.re.hi.0, self.im.hi.0),)
    }

    fn value((sum,): (N,)) -> N {
        sum
    }
}

/// The sum of products, each taken exactly. A term is the pair of factors.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Dot<N: Number>(Sum<N>);

impl<N: Number> Sealed for Dot<N> {}
impl<N: Number> Words for Dot<N> {}

impl<N: Number> Total for Dot<N> {
    type Term = (N, N);
    type Results = (N,);
    type Value = N;
    const TAG: u8 = 2;

    #[inline(always)]
    fn empty() -> Self {
        Self(Sum::empty())
    }

    #[inline(always)]
    fn add(&mut self, (x, y): (N, N), _: u64) {
        let ((a, b), (c, d)) = (x.into_parts(), y.into_parts());
        let (a, b, c, d) = (Fp(a), Fp(b), Fp(c), Fp(d));
        let Sum { re, im } = &mut self.0;
        *re = re.plus_product(a, c);
        if N::IS_COMPLEX {
            *re = re.plus_product(-b, d);
            *im = im.plus_product(a, d).plus_product(b, c);
        }
    }

    #[inline(always)]
    fn settle(&mut self) {
        self.0.settle();
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        Self(self.0.merge(other.0))
    }

    #[inline(always)]
    fn finish(self) -> (N,) {
        self.0.finish()
    }

    fn value((sum,): (N,)) -> N {
        sum
    }
}

/// The sum of |re| + |im|, with no rounding between the two.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct AbsoluteSum<N: Number>(Dw<N::Real>);

impl<N: Number> Sealed for AbsoluteSum<N> {}
impl<N: Number> Words for AbsoluteSum<N> {}

impl<N: Number> Total for AbsoluteSum<N> {
    type Term = N;
    type Results = (N::Real,);
    type Value = N::Real;
    const TAG: u8 = 3;

    #[inline(always)]
    fn empty() -> Self {
        Self(Dw::default())
    }

    #[inline(always)]
    fn add(&mut self, term: N, _: u64) {
        let (re, im) = term.into_parts();
        self.0 = self.0 + Fp(re).abs() + Fp(im).abs();
    }

    #[inline(always)]
    fn settle(&mut self) {
        self.0 = settled(self.0);
    }

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        Self(settled(self.0 + other.0))
    }

    #[inline(always)]
    fn finish(self) -> (N::Real,) {
        (settled(self.0).hi.0,)
    }

    fn value((sum,): (N::Real,)) -> N::Real {
        sum
    }
}
