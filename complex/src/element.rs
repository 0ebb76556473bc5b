//! The types that a buffer can hold, known at compile time and at run time.

use crate::sealed::Sealed;
use crate::{
    Complex32, Complex64, ComplexBf16, ComplexF16, ComplexI8, ComplexI16, ComplexU8, Real,
};
use core::fmt::Debug;
use half::{bf16, f16};

/// A type that a buffer can hold. It has no padding, every bit pattern is a value, all-zero bits
/// are its default, and it is aligned to its size.
pub trait Element: Copy + Debug + Default + PartialEq + Send + Sync + Sealed + 'static {
    /// This type as a value.
    const KIND: ElementKind;
    /// The real type that it computes in: `f64` for [`Complex64`] and `f64`, otherwise `f32`.
    type Scalar: Real;
}

macro_rules! elements {
    ($($kind:ident: $type:ident, $scalar:ty, $name:literal, $cuda:literal;)+) => {
        /// An [`Element`] type as a value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum ElementKind {
            $(#[doc = concat!("`", stringify!($type), "`.")] $kind,)+
        }

        impl ElementKind {
            /// Every kind.
            pub const ALL: &'static [Self] = &[$(Self::$kind),+];

            /// The size of one element in bytes, which is also its alignment.
            #[inline(always)]
            pub const fn size(self) -> usize {
                match self {
                    $(Self::$kind => size_of::<$type>(),)+
                }
            }

            /// The name that kernels and the manifest use, such as `cf32`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)+
                }
            }

            /// The `cudaDataType` code that cuBLAS, cuFFT and cuSPARSE take.
            pub const fn cuda_data_type(self) -> i32 {
                match self {
                    $(Self::$kind => $cuda,)+
                }
            }
        }

        /// A type's [`name`](ElementKind::name), as a literal for a symbol.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __name_of {
            $(($type) => { $name };)+
        }

        /// Hands every element type to a macro, after one further token tree.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __element_types {
            ($home:tt :: $next:ident, $first:tt) => { $home::$next! { $first $($type)+ } };
        }

        $(
            impl Sealed for $type {}

            impl Element for $type {
                const KIND: ElementKind = ElementKind::$kind;
                type Scalar = $scalar;
            }
        )+
    };
}

elements! {
    Complex32: Complex32, f32, "cf32", 4;
    Complex64: Complex64, f64, "cf64", 5;
    ComplexF16: ComplexF16, f32, "cf16", 6;
    ComplexBf16: ComplexBf16, f32, "cbf16", 15;
    ComplexI16: ComplexI16, f32, "ci16", 21;
    ComplexI8: ComplexI8, f32, "ci8", 7;
    ComplexU8: ComplexU8, f32, "cu8", 9;
    F32: f32, f32, "f32", 0;
    F64: f64, f64, "f64", 1;
    F16: f16, f32, "f16", 2;
    Bf16: bf16, f32, "bf16", 14;
    I16: i16, f32, "i16", 20;
    I8: i8, f32, "i8", 3;
    U8: u8, f32, "u8", 8;
    I32: i32, f32, "i32", 10;
    I64: i64, f32, "i64", 24;
    U32: u32, f32, "u32", 12;
    U64: u64, f32, "u64", 26;
}

impl ElementKind {
    /// Whether an element is a pair of parts.
    #[inline(always)]
    pub const fn is_complex(self) -> bool {
        use ElementKind::*;
        matches!(
            self,
            Complex32 | Complex64 | ComplexF16 | ComplexBf16 | ComplexI16 | ComplexI8 | ComplexU8
        )
    }
}
