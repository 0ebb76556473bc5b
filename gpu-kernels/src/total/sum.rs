//! Compensated sums and dot products (Ogita, Rump and Oishi's Sum2 and Dot2).

use super::Total;
use super::extended::{Extended, plus_products, settled};
use crate::ElementKind;
use crate::ghost::Number;
use crate::words::{Sealed, Words};
use argand_complex::precise::{Dw, Fp};

/// The sum of real or complex terms.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Sum<N: Number> {
    // The fields of each part's `Extended`, with no padding. The real part's come first, since a real sum uses no others.
    re: Dw<N::Real>,
    is_shrunk: [u32; 2],
    im: Dw<N::Real>,
}

impl<N: Number> Sum<N> {
    #[inline(always)]
    fn words(&mut self, k: usize) -> &mut Dw<N::Real> {
        if k == 0 { &mut self.re } else { &mut self.im }
    }

    #[inline(always)]
    fn part(mut self, k: usize) -> Extended<N::Real> {
        Extended { words: *self.words(k), is_shrunk: self.is_shrunk[k] != 0 }
    }

    #[inline(always)]
    fn set_part(&mut self, k: usize, part: Extended<N::Real>) {
        (*self.words(k), self.is_shrunk[k]) = (part.words, part.is_shrunk.into());
    }
}

/// Evaluates `$step` with `$k` as 0 for the real part, and then as 1 if `N` is complex.
macro_rules! for_each_part {
    ($k:ident => $step:expr) => {{
        let $k = 0;
        $step;
        if N::IS_COMPLEX {
            let $k = 1;
            $step;
        }
    }};
}

#[inline(always)]
fn parts<N: Number>(number: N) -> [Fp<N::Real>; 2] {
    let (re, im) = number.into_parts();
    [Fp(re), Fp(im)]
}

impl<N: Number> Sealed for Sum<N> {}
impl<N: Number> Words for Sum<N> {}

impl<N: Number> Total for Sum<N> {
    type Term = N;
    type Results = (N,);
    type Value = N;
    const TAG: u32 = 1;
    const NAME: (&'static str, ElementKind) = ("sum", N::KIND);
    const USED_BYTES: usize = match N::IS_COMPLEX {
        true => size_of::<Self>(),
        false => 3 * size_of::<N::Real>(),
    };
    const HAS_SHORTCUT: bool = true;
    const MERGE_CAN_OVERFLOW: bool = true;

    #[inline(always)]
    fn empty() -> Self {
        Self { re: Dw::default(), is_shrunk: [0; 2], im: Dw::default() }
    }

    #[inline(always)]
    fn add(&mut self, term: N, _: u64) {
        for_each_part!(k => self.set_part(k, self.part(k).plus(parts(term)[k])));
    }

    #[inline(always)]
    fn settle(&mut self) {
        for_each_part!(k => self.set_part(k, self.part(k).settled()));
    }

    #[inline(always)]
    fn merge(mut self, other: Self) -> Self {
        for_each_part!(k => self.set_part(k, self.part(k).merge(other.part(k))));
        self
    }

    #[inline(always)]
    fn finish(mut self) -> (N,) {
        self.settle();
        (N::from_parts(self.part(0).rounded().0, self.part(1).rounded().0),)
    }

    fn value((sum,): (N,)) -> N {
        sum
    }

    #[inline(always)]
    fn add_unchecked(&mut self, term: N, _: u64) {
        for_each_part!(k => *self.words(k) = *self.words(k) + parts(term)[k]);
    }

    #[inline(always)]
    fn settle_unchecked(&mut self) {
        for_each_part!(k => *self.words(k) = Dw::sum(self.words(k).hi, self.words(k).lo));
    }

    #[inline(always)]
    fn merge_unchecked(mut self, other: Self) -> Self {
        for_each_part!(k => {
            *self.words(k) = *self.words(k) + other.part(k).words;
            self.is_shrunk[k] |= other.is_shrunk[k];
        });
        self.settle_unchecked();
        self
    }

    #[inline(always)]
    fn finish_unchecked(mut self) -> ((N,), bool) {
        self.settle_unchecked();
        ((N::from_parts(self.re.hi.0, self.im.hi.0),), self.is_doubtful())
    }

    #[inline(always)]
    fn is_doubtful(&self) -> bool {
        let Self { re, im, .. } = *self;
        if !N::IS_COMPLEX {
            return !re.lo.is_finite() | (self.is_shrunk[0] != 0);
        }
        // Testing whether an f64 is finite takes more instructions than an addition, so one test serves both parts.
        let are_finite = match size_of::<N::Real>() {
            8 => (re.lo + im.lo).is_finite(),
            _ => re.lo.is_finite() & im.lo.is_finite(),
        };
        !are_finite | (self.is_shrunk[0] | self.is_shrunk[1] != 0)
    }

    #[inline(always)]
    fn is_nan(&self) -> bool {
        self.re.hi.is_nan() & (!N::IS_COMPLEX | self.im.hi.is_nan())
    }
}

/// The sum of products, each taken exactly. A term is the pair of factors.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Dot<N: Number>(Sum<N>);

type Product<R> = (Fp<R>, Fp<R>);

/// The real products that make part `k` of x·y.
#[inline(always)]
fn products<N: Number>((x, y): (N, N), k: usize) -> (Product<N::Real>, Option<Product<N::Real>>) {
    let ([a, b], [c, d]) = (parts(x), parts(y));
    if k == 0 { ((a, c), N::IS_COMPLEX.then_some((-b, d))) } else { ((a, d), Some((b, c))) }
}

impl<N: Number> Sealed for Dot<N> {}
impl<N: Number> Words for Dot<N> {}

impl<N: Number> Total for Dot<N> {
    type Term = (N, N);
    type Results = (N,);
    type Value = N;
    const TAG: u32 = 2;
    const NAME: (&'static str, ElementKind) = ("dot", N::KIND);
    const USED_BYTES: usize = Sum::<N>::USED_BYTES;
    const HAS_SHORTCUT: bool = true;
    const MERGE_CAN_OVERFLOW: bool = true;

    #[inline(always)]
    fn empty() -> Self {
        Self(Sum::empty())
    }

    #[inline(always)]
    fn add(&mut self, factors: (N, N), _: u64) {
        for_each_part!(k => {
            let (first, second) = products(factors, k);
            self.0.set_part(k, self.0.part(k).plus_products(first, second));
        });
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

    #[inline(always)]
    fn add_unchecked(&mut self, factors: (N, N), _: u64) {
        for_each_part!(k => {
            let (first, second) = products(factors, k);
            *self.0.words(k) = plus_products(*self.0.words(k), first, second);
        });
    }

    #[inline(always)]
    fn settle_unchecked(&mut self) {
        self.0.settle_unchecked();
    }

    #[inline(always)]
    fn merge_unchecked(self, other: Self) -> Self {
        Self(self.0.merge_unchecked(other.0))
    }

    #[inline(always)]
    fn finish_unchecked(self) -> ((N,), bool) {
        self.0.finish_unchecked()
    }

    #[inline(always)]
    fn is_doubtful(&self) -> bool {
        self.0.is_doubtful()
    }

    #[inline(always)]
    fn is_nan(&self) -> bool {
        self.0.is_nan()
    }
}

/// The sum of |re| + |im|, with no rounding between the two. It never decreases, so it overflows only if the true sum
/// does.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct AbsoluteSum<N: Number>(Dw<N::Real>);

impl<N: Number> Sealed for AbsoluteSum<N> {}
impl<N: Number> Words for AbsoluteSum<N> {}

impl<N: Number> Total for AbsoluteSum<N> {
    type Term = N;
    type Results = (N::Real,);
    type Value = N::Real;
    const TAG: u32 = 3;
    const NAME: (&'static str, ElementKind) = ("absolute", N::KIND);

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
