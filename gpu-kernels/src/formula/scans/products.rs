//! Running products, and first-order recurrences.

use super::Scan;
use super::gain::Gain;
use super::sums::wrapping_scan;
use crate::Element;
use crate::formula::exact::wrapping;
use crate::formula::mixed::{mul_add, parts, product};
use crate::ghost::Number;
use argand_complex::precise::{Fp, select};

/// The running product of floats.
pub struct RunningProduct<N>(N);

impl<N: Number> Scan for RunningProduct<N> {
    type Term = N;
    type Factor = N;
    type Span = Gain<N>;
    type Carry = N;
    const NAME: &'static str = "cumprod";

    #[inline(always)]
    fn first(term: N, _: N) -> Gain<N> {
        Gain::of(term)
    }

    #[inline(always)]
    fn append(span: Gain<N>, term: N, _: N) -> Gain<N> {
        span.times(term)
    }

    #[inline(always)]
    fn join(earlier: Gain<N>, later: Gain<N>) -> Gain<N> {
        earlier.join(later)
    }

    #[inline(always)]
    fn start() -> N {
        N::from_parts(Fp::new(1.0).0, Fp::new(0.0).0)
    }

    #[inline(always)]
    fn skip(carry: N, span: Gain<N>) -> N {
        span.applied(carry)
    }

    /// A carry of 1 returns the term itself, because a complex product with 1 + 0i would turn ∞ into a NaN.
    #[inline(always)]
    fn step(carry: N, term: N, _: N) -> (N, N) {
        let ((re, im), made) = (carry.into_parts(), product(term, carry));
        let result = select(N::IS_COMPLEX & (Fp(re) == 1.0) & Fp(im).is_zero(), term, made);
        (result, result)
    }
}

/// The span of y\[k\] = a\[k\]·y\[k − 1\] + b\[k\], which takes y to `gain`·y + `offset`. `A` is `Y`, or its real type.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Recurrence<Y, A> {
    offset: Y,
    gain: Gain<A>,
}

impl<Y: Number, A: Number<Real = Y::Real>> Scan for Recurrence<Y, A> {
    type Term = Y;
    type Factor = A;
    type Span = Self;
    type Carry = Y;
    const NAME: &'static str = "recurrence";
    const HAS_FACTORS: bool = true;

    #[inline(always)]
    fn first(b: Y, a: A) -> Self {
        Self { gain: Gain::of(a), offset: b }
    }

    #[inline(always)]
    fn append(span: Self, b: Y, a: A) -> Self {
        Self { gain: span.gain.times(a), offset: mul_add(a, span.offset, b) }
    }

    #[inline(always)]
    fn join(earlier: Self, later: Self) -> Self {
        Self { gain: earlier.gain.join(later.gain), offset: Self::skip(earlier.offset, later) }
    }

    #[inline(always)]
    fn start() -> Y {
        Y::default()
    }

    #[inline(always)]
    fn skip(y: Y, span: Self) -> Y {
        let ([a, b], [c, d]) = (parts(span.gain.applied(y)), parts(span.offset));
        Y::from_parts((a + c).0, (b + d).0)
    }

    #[inline(always)]
    fn step(y: Y, b: Y, a: A) -> (Y, Y) {
        let result = mul_add(a, y, b);
        (result, result)
    }
}

wrapping_scan! {
    /// The running product of whole numbers, which wraps.
    WrappingProduct "cumprod", u64::wrapping_mul, 1_u8
}
