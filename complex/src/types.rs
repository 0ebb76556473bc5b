//! The number types and their layout.

use core::mem::offset_of;
use half::{bf16, f16};

macro_rules! pairs {
    ($($(#[$attribute:meta])* $name:ident($part:ty), align $align:literal;)+) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[repr(C, align($align))]
        pub struct $name {
            /// The real part.
            pub re: $part,
            /// The imaginary part.
            pub im: $part,
        }

        impl $name {
            /// The number `re + im·i`.
            #[inline(always)]
            pub const fn new(re: $part, im: $part) -> Self {
                Self { re, im }
            }
        }

        const _: () = {
            assert!(size_of::<$name>() == $align && align_of::<$name>() == $align);
            assert!(offset_of!($name, re) == 0 && offset_of!($name, im) == $align / 2);
        };
    )+};
}

pairs! {
    /// A complex number of two `f32`, laid out as `float2`, `cufftComplex` and `numpy.complex64`.
    Complex32(f32), align 8;
    /// A complex number of two `f64`, laid out as `double2` and `cufftDoubleComplex`.
    Complex64(f64), align 16;
    /// A complex number of two [`f16`](struct@f16), laid out as `__half2`. It computes in `f32` and
    /// rounds once.
    ComplexF16(f16), align 4;
    /// A complex number of two [`bf16`], laid out as `__nv_bfloat162`. It computes in `f32` and
    /// rounds once.
    ComplexBf16(bf16), align 4;
    /// A radio's 16-bit sample. It is for storage only: cast it to compute.
    #[derive(Eq, Hash)]
    ComplexI16(i16), align 4;
    /// A radio's signed 8-bit sample. It is for storage only: cast it to compute.
    #[derive(Eq, Hash)]
    ComplexI8(i8), align 2;
    /// A radio's unsigned 8-bit sample, centred on 127.5. It is for storage only.
    #[derive(Eq, Hash)]
    ComplexU8(u8), align 2;
}

macro_rules! constants {
    ($($name:ident: $zero:expr, $one:expr;)+) => {$(
        impl $name {
            /// 0 + 0i.
            pub const ZERO: Self = Self::new($zero, $zero);
            /// 1 + 0i.
            pub const ONE: Self = Self::new($one, $zero);
            /// 0 + 1i.
            pub const I: Self = Self::new($zero, $one);
        }
    )+};
}

constants! {
    Complex32: 0.0, 1.0;
    Complex64: 0.0, 1.0;
    ComplexF16: f16::ZERO, f16::ONE;
    ComplexBf16: bf16::ZERO, bf16::ONE;
}

/// A [`Complex32`] from anything that converts to `f32`.
#[inline(always)]
pub fn c32<T: Into<f32>>(re: T, im: T) -> Complex32 {
    Complex32::new(re.into(), im.into())
}

/// A [`Complex64`] from anything that converts to `f64`.
#[inline(always)]
pub fn c64<T: Into<f64>>(re: T, im: T) -> Complex64 {
    Complex64::new(re.into(), im.into())
}
