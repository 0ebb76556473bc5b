//! The bodies of table rows that are more than one call. Each computes in the wide type, so that a
//! half type is rounded once.

use crate::{Complex32, ComplexFloat, ComplexI8, ComplexI16, ComplexU8, Element, Wide, ghost};
use argand_complex::precise::select;

/// y + α·x. As in BLAS, α = 0 gives y itself, whatever x is.
#[inline(always)]
pub fn axpy<Z: ComplexFloat>(alpha: Wide<Z>, x: Z, y: Z) -> Z {
    select(alpha == ghost::zero(), y, ghost::axpy(y.cast::<Wide<Z>>(), x.cast(), alpha).cast())
}

/// The sum of coefficient·operand, from the last term to the first. A term whose coefficient is 0
/// is left out, so that its operand may be a NaN.
#[inline(always)]
pub fn combine<Z: ComplexFloat, const N: usize>(terms: [(Wide<Z>, Z); N]) -> Z {
    let (mut sum, mut started) = (ghost::zero::<Wide<Z>>(), false);
    crate::skeleton::unrolled::<(), N>(
        #[inline(always)]
        |k| {
            let (coefficient, operand) = (terms[N - 1 - k].0, terms[N - 1 - k].1.cast());
            if coefficient != ghost::zero() {
                sum = if started {
                    ghost::axpy(sum, operand, coefficient)
                } else {
                    ghost::scale(operand, coefficient)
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
    let (x, y) = (x.cast::<Wide<Z>>(), y.cast::<Wide<Z>>());
    (s.mul_add(y, x * c).cast(), (-s).mul_conj_add(x, y * c).cast())
}

/// x / y, or 0 where y is 0.
#[inline(always)]
pub fn div_or_zero<Z: ComplexFloat>(x: Z, y: Z) -> Z {
    if y.cast::<Wide<Z>>() == ghost::zero() { Z::ZERO } else { x / y }
}

/// The modulus, but a NaN if either part is one, so that a NaN wins a search for the largest.
#[inline(always)]
pub fn size<Z: ComplexFloat>(x: Z) -> Z::Scalar {
    let x = x.cast::<Wide<Z>>();
    // Zeros, which pad many signals, stay off `abs`'s careful path.
    if x.is_nan() | (x == ghost::zero()) { x.l1_norm() } else { x.abs() }
}

/// An integer pair, as radios send them.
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
