//! The bodies of table rows that are more than one call. Each computes in the wide type, so that a
//! half type is rounded once.

use crate::total::beyond_the_range;
use crate::{Complex32, ComplexFloat, ComplexI8, ComplexI16, ComplexU8, Element, ElementKind};
use crate::{Part, Real, Wide, ghost};
use argand_complex::precise::{Fp, select};

/// A number's parts in the type that it computes in.
#[inline(always)]
fn parts<Z: ComplexFloat>(z: Z) -> (Fp<Z::Scalar>, Fp<Z::Scalar>) {
    (Fp(z.re().to_scalar()), Fp(z.im().to_scalar()))
}

/// Whether to use the full complex product. A real coefficient multiplies each part separately, or else 1 times ∞ + i
/// would have a NaN part. A coefficient of 0 uses the full product.
#[inline(always)]
fn mixes_parts<Z: ComplexFloat>(coefficient: Z) -> bool {
    let (re, im) = parts(coefficient);
    (im != 0.0) | (re == 0.0)
}

/// α·x, as `x * alpha`.
#[inline(always)]
pub fn times<W: ComplexFloat<Real = <W as Element>::Scalar>>(alpha: W, x: W) -> W {
    product(alpha, x, mixes_parts(alpha))
}

#[inline(always)]
fn product<W: ComplexFloat<Real = <W as Element>::Scalar>>(alpha: W, x: W, mixes: bool) -> W {
    let ((a, b), (c, d)) = (parts(x), parts(alpha));
    W::new((a * c).plus_if(mixes, b * d, -1.0).0, (b * c).plus_if(mixes, a * d, 1.0).0)
}

/// y + α·x, as `x.mul_add(alpha, y)`, for an α other than 0.
#[inline(always)]
fn times_plus<W: ComplexFloat<Real = <W as Element>::Scalar>>(alpha: W, x: W, y: W) -> W {
    let ((a, b), (c, d), (e, f)) = (parts(x), parts(alpha), parts(y));
    W::new(a.fma(c, e).plus_if(d != 0.0, -b, d).0, b.fma(c, f.plus_if(d != 0.0, a, d)).0)
}

/// y + α·x. As in BLAS, α = 0 gives y itself, whatever x is.
#[inline(always)]
pub fn axpy<Z: ComplexFloat>(alpha: Wide<Z>, x: Z, y: Z) -> Z {
    select(alpha == ghost::zero(), y, times_plus(alpha, x.cast(), y.cast()).cast())
}

/// The sum of coefficient·operand, from the last term to the first. A term whose coefficient is 0
/// is left out, so that its operand may be a NaN.
#[inline(always)]
pub fn combine<Z: ComplexFloat, const N: usize>(terms: [(Wide<Z>, Z); N]) -> Z {
    let is_used = |k: usize| terms.get(k).is_none_or(|term| term.0 != ghost::zero());
    // The common case, with no zero coefficient, gets its own copy of the code with no branch per term.
    if is_used(0) & is_used(1) & is_used(2) {
        add_terms(terms, |_| true)
    } else {
        add_terms(terms, is_used)
    }
}

#[inline(always)]
fn add_terms<Z: ComplexFloat, const N: usize>(
    terms: [(Wide<Z>, Z); N],
    is_used: impl Fn(usize) -> bool,
) -> Z {
    const { assert!(N <= 3) };
    let (mut sum, mut started) = (ghost::zero::<Wide<Z>>(), false);
    crate::unrolled::unrolled::<(), N>(
        #[inline(always)]
        |k| {
            let (coefficient, operand) = (terms[N - 1 - k].0, terms[N - 1 - k].1.cast());
            if is_used(N - 1 - k) {
                sum = if started {
                    times_plus(coefficient, operand, sum)
                } else {
                    product(coefficient, operand, parts(coefficient).1 != 0.0)
                };
                started = true;
            }
        },
    );
    sum.cast()
}

/// (c·x + s·y, c·y − conj(s)·x).
#[inline(always)]
pub fn rot<Z: ComplexFloat>(c: Z::Scalar, s: Wide<Z>, x: Z, y: Z) -> (Z, Z) {
    let ((s_re, s_im), mixes) = (parts(s), mixes_parts(s));
    // Computes `s.mul_add(other, own * c)`, with the real part of s replaced by `s_re`.
    let turned = |s_re: Fp<Z::Scalar>, own: Z, other: Z| {
        let ((e, f), (g, h)) = (parts(own), parts(other));
        let (re, im) = (s_re.fma(g, e * Fp(c)), s_re.fma(h, f * Fp(c)));
        Wide::<Z>::new(re.plus_if(mixes, -s_im, h).0, im.plus_if(mixes, s_im, g).0).cast()
    };
    (turned(s_re, x, y), turned(-s_re, y, x))
}

/// x / y, or 0 where y is 0.
#[inline(always)]
pub fn div_or_zero<Z: ComplexFloat>(x: Z, y: Z) -> Z {
    if y.cast::<Wide<Z>>() == ghost::zero() { Z::ZERO } else { x / y }
}

/// |re| + |im|, as a term of a search for the largest.
#[inline(always)]
pub fn l1_rank<Z: ComplexFloat>(x: Z) -> Z::Scalar {
    let (x, may_overflow) = (x.cast::<Wide<Z>>(), Z::KIND != ElementKind::ComplexF16);
    let ((re, im), size) = (parts(x), x.l1_norm());
    let half = re.abs().fma(0.5, im.abs() * 0.5);
    select(may_overflow & (Fp(size) == f64::INFINITY), beyond_the_range(half.0), size)
}

/// The modulus, as a term of a search for the largest. It is a NaN if either part is, so that a NaN wins the search.
#[inline(always)]
pub fn modulus_rank<Z: ComplexFloat>(x: Z) -> Z::Scalar {
    let x = x.cast::<Wide<Z>>();
    let size = x.abs();
    if Fp(size).is_finite() { size } else { huge_modulus_rank(x.re(), x.im()) }
}

#[cold]
#[inline(never)]
fn huge_modulus_rank<R: Real>(re: R, im: R) -> R {
    let x = R::Complex::new(re, im);
    let half = select(x.is_nan(), R::literal(f64::NAN), x.scale(R::literal(0.5)).abs());
    let size = Fp(half) * 2.0;
    select(size == f64::INFINITY, beyond_the_range(half), size.0)
}

/// A bound that only `Complex32` meets. Making it a type parameter puts the type in the kernel's name.
pub trait SinglePrecision: ComplexFloat<Real = f32> {}

impl SinglePrecision for Complex32 {}

/// A complex integer sample, as a software-defined radio produces.
pub trait Sample: Element {
    /// The sample's value, exactly. An unsigned one is centred on 127.5.
    fn centered(self) -> Complex32;
}

macro_rules! samples {
    ($($type:ty $(: $centre:literal)?;)+) => {$(
        impl Sample for $type {
            #[inline(always)]
            fn centered(self) -> Complex32 {
                Complex32::new(self.re.into(), self.im.into()) $(- Complex32::new($centre, $centre))?
            }
        }
    )+};
}

samples! {
    ComplexI16;
    ComplexI8;
    ComplexU8: 127.5;
}
