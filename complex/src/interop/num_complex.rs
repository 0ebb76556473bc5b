//! Conversions to and from num-complex. Its numbers have the same layout as ours, but only the alignment of one part.

use crate::part::InferredPart;
use crate::{ComplexFloat, SliceCastError, from_parts, from_parts_mut};
use core::slice;
use num_complex::Complex;

macro_rules! conversions {
    ($($Z:ident),+) => {$(
        impl From<Complex<crate::PartOf<crate::$Z>>> for crate::$Z {
            #[inline(always)]
            fn from(z: Complex<crate::PartOf<Self>>) -> Self {
                Self::new(z.re, z.im)
            }
        }

        impl From<crate::$Z> for Complex<crate::PartOf<crate::$Z>> {
            #[inline(always)]
            fn from(z: crate::$Z) -> Self {
                Self::new(z.re, z.im)
            }
        }
    )+};
}

conversions!(Complex32, Complex64, ComplexF16, ComplexBf16);

/// A slice as num-complex's numbers, without a copy.
#[inline]
pub fn as_num_complex<Z: ComplexFloat>(numbers: &[Z]) -> &[Complex<Z::Real>] {
    // SAFETY: both are `repr(C)` pairs of the same parts, and ours is the more aligned.
    unsafe { slice::from_raw_parts(numbers.as_ptr().cast(), numbers.len()) }
}

/// Like [`as_num_complex`], for writing.
#[inline]
pub fn as_num_complex_mut<Z: ComplexFloat>(numbers: &mut [Z]) -> &mut [Complex<Z::Real>] {
    // SAFETY: both are `repr(C)` pairs of the same parts, and ours is the more aligned.
    unsafe { slice::from_raw_parts_mut(numbers.as_mut_ptr().cast(), numbers.len()) }
}

/// num-complex's numbers as ours, without a copy, if the slice is aligned as `Z` is.
#[inline]
pub fn from_num_complex<Z: ComplexFloat>(
    numbers: &[Complex<InferredPart<Z>>],
) -> Result<&[Z], SliceCastError> {
    // SAFETY: each is a `repr(C)` pair of parts.
    from_parts(unsafe { slice::from_raw_parts(numbers.as_ptr().cast(), numbers.len() * 2) })
}

/// Like [`from_num_complex`], for writing.
#[inline]
pub fn from_num_complex_mut<Z: ComplexFloat>(
    numbers: &mut [Complex<InferredPart<Z>>],
) -> Result<&mut [Z], SliceCastError> {
    // SAFETY: each is a `repr(C)` pair of parts.
    from_parts_mut(unsafe {
        slice::from_raw_parts_mut(numbers.as_mut_ptr().cast(), numbers.len() * 2)
    })
}
