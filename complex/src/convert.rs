//! Lossless conversions, and casts between slices of complex numbers and slices of their parts.

use crate::part::InferredPart;
use crate::{Complex32, Complex64, ComplexBf16, ComplexF16, ComplexFloat};
use core::{fmt, slice};
use half::{bf16, f16};

macro_rules! from {
    ($($value:pat => $From:ty => $To:ty = $result:expr;)+) => {$(
        impl From<$From> for $To {
            #[inline(always)]
            fn from($value: $From) -> Self {
                $result
            }
        }
    )+};
}

from! {
    z => Complex32 => Complex64 = z.cast();
    z => ComplexF16 => Complex32 = z.cast();
    z => ComplexF16 => Complex64 = z.cast();
    z => ComplexBf16 => Complex32 = z.cast();
    z => ComplexBf16 => Complex64 = z.cast();
}

macro_rules! with_parts {
    ($($Z:ty, $R:ty;)+) => {$(
        from! {
            re => $R => $Z = Self { re, ..Self::ZERO };
            &re => &$R => $Z = Self::from(re);
            (re, im) => ($R, $R) => $Z = Self { re, im };
            [re, im] => [$R; 2] => $Z = Self { re, im };
            z => $Z => ($R, $R) = (z.re, z.im);
            z => $Z => [$R; 2] = [z.re, z.im];
        }
    )+};
}

with_parts! {
    Complex32, f32;
    Complex64, f64;
    ComplexF16, f16;
    ComplexBf16, bf16;
}

/// Why a slice cannot be seen as complex numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SliceCastError {
    /// The slice does not start on a multiple of the complex type's size.
    Misaligned {
        /// Where the slice starts.
        address: usize,
        /// The number of bytes that the address must be a multiple of.
        alignment: usize,
    },
    /// The last real part has no imaginary part.
    OddLength {
        /// The number of parts.
        len: usize,
    },
}

impl fmt::Display for SliceCastError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Misaligned { address, alignment } => {
                write!(f, "the slice at {address:#x} is not aligned to {alignment} bytes")
            }
            Self::OddLength { len } => write!(f, "{len} parts do not make whole complex numbers"),
        }
    }
}

impl core::error::Error for SliceCastError {}

/// The parts of a slice, interleaved as they lie in memory.
/// ```
/// # use argand_complex::*;
/// assert_eq!(as_parts(&[c32(1.0, 2.0), c32(3.0, 4.0)]), [1.0, 2.0, 3.0, 4.0]);
/// ```
#[inline]
pub fn as_parts<Z: ComplexFloat>(numbers: &[Z]) -> &[Z::Real] {
    // SAFETY: each `Z` is two parts with no padding.
    unsafe { slice::from_raw_parts(numbers.as_ptr().cast(), numbers.len() * 2) }
}

/// Like [`as_parts`], for writing.
#[inline]
pub fn as_parts_mut<Z: ComplexFloat>(numbers: &mut [Z]) -> &mut [Z::Real] {
    // SAFETY: each `Z` is two parts with no padding, and any two parts are a `Z`.
    unsafe { slice::from_raw_parts_mut(numbers.as_mut_ptr().cast(), numbers.len() * 2) }
}

/// Views interleaved parts as complex numbers. The slice must have an even length, and be aligned as `Z` is.
#[inline]
pub fn from_parts<Z: ComplexFloat>(parts: &[InferredPart<Z>]) -> Result<&[Z], SliceCastError> {
    Ok(match whole_numbers::<Z>(parts)? {
        0 => &[],
        // SAFETY: the alignment is checked, and any two parts are a `Z`.
        len => unsafe { slice::from_raw_parts(parts.as_ptr().cast(), len) },
    })
}

/// Like [`from_parts`], for writing.
#[inline]
pub fn from_parts_mut<Z: ComplexFloat>(
    parts: &mut [InferredPart<Z>],
) -> Result<&mut [Z], SliceCastError> {
    Ok(match whole_numbers::<Z>(parts)? {
        0 => &mut [],
        // SAFETY: the alignment is checked, and any two parts are a `Z`.
        len => unsafe { slice::from_raw_parts_mut(parts.as_mut_ptr().cast(), len) },
    })
}

#[inline]
fn whole_numbers<Z: ComplexFloat>(parts: &[Z::Real]) -> Result<usize, SliceCastError> {
    let (address, alignment, len) = (parts.as_ptr().addr(), align_of::<Z>(), parts.len());
    if len % 2 == 1 {
        Err(SliceCastError::OddLength { len })
    } else if len > 0 && address % alignment != 0 {
        Err(SliceCastError::Misaligned { address, alignment })
    } else {
        Ok(len / 2)
    }
}
