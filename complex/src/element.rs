//! The types that a buffer can hold, known at compile time and at run time.

use crate::sealed::Sealed;
use crate::{
    Complex32, Complex64, ComplexBf16, ComplexF16, ComplexI8, ComplexI16, ComplexU8, Real,
};
use core::fmt::{self, Debug};
use half::{bf16, f16};

/// A type that operations and formulas take: a number, or an array of up to 32 numbers, such as
/// `[Complex32; 4]` or `[[Complex64; 3]; 3]`.
///
/// It has no padding, every bit pattern is a valid value, and all-zero bits are its default. A number is aligned to its
/// size, and an array has the alignment of its numbers.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an element of an operation or a formula",
    note = "an element is a complex number, a float, an integer of a fixed size, or an array of up to 32 of one of those"
)]
pub trait Element: Copy + Debug + Default + PartialEq + Send + Sync + Sealed + 'static {
    /// This type as a value. For an array it is the type of its numbers.
    const KIND: ElementKind;
    /// The real type that it computes in: `f64` for [`Complex64`] and `f64`, otherwise `f32`.
    type Scalar: Real;
}

impl<T: Element, const N: usize> Sealed for [T; N] {}

impl<T: Element, const N: usize> Element for [T; N]
where
    Self: Default,
{
    const KIND: ElementKind = {
        let numbers = size_of::<Self>() / T::KIND.size();
        assert!(1 <= numbers && numbers <= 32, "an element has from 1 to 32 numbers");
        T::KIND
    };
    type Scalar = T::Scalar;
}

/// A type that a buffer can hold: any [`Element`], or a struct of your own for your kernels.
///
/// ```
/// use argand_complex::{Complex32, Plain};
///
/// #[derive(Clone, Copy)]
/// #[repr(C)]
/// struct Visibility {
///     value: Complex32,
///     weight: f32,
///     antennas: [u16; 2],
/// }
///
/// // SAFETY: its fields fill its 16 bytes, and each takes any bits.
/// unsafe impl Plain for Visibility {}
/// ```
///
/// It must be under 64 KiB, and aligned to at most 16 bytes.
///
/// # Safety
/// The type has no padding, and every bit pattern is a value of it. So it holds no `bool`, enum or reference.
#[diagnostic::on_unimplemented(
    message = "a buffer cannot hold `{Self}`",
    note = "it holds complex numbers, floats, integers of a fixed size, arrays of up to 32 of those, and structs that implement `Plain`"
)]
pub unsafe trait Plain: Copy + Send + Sync + 'static {
    /// The host treats a struct as an array of numbers that have the struct's alignment.
    #[doc(hidden)]
    const TYPE: ElementType = {
        let kind = match align_of::<Self>() {
            1 => ElementKind::U8,
            2 => ElementKind::U16,
            4 => ElementKind::U32,
            8 => ElementKind::U64,
            16 => ElementKind::Complex64,
            _ => panic!("a buffer's elements are aligned to at most 16 bytes"),
        };
        let size = size_of::<Self>();
        assert!(0 < size && size < 1 << 16, "a buffer's elements have from 1 to 65,535 bytes");
        ElementType { kind, numbers: (size / kind.size()) as u16 }
    };
}

// SAFETY: an `Element` has no padding, and every bit pattern is a valid value.
#[diagnostic::do_not_recommend]
unsafe impl<T: Element> Plain for T {
    const TYPE: ElementType = ElementType::of::<T>();
}

/// What a formula can compute with: any [`Element`], or `bool`.
pub trait ElementOrBool: Copy + Sealed + 'static {
    /// The element type that stores this type. A `bool` is stored as a `u8` of 0 or 1.
    #[doc(hidden)]
    type Stored: Element;

    #[doc(hidden)]
    fn into_stored(self) -> Self::Stored;
    #[doc(hidden)]
    fn from_stored(stored: Self::Stored) -> Self;
}

impl<T: Element> ElementOrBool for T {
    type Stored = T;

    fn into_stored(self) -> T {
        self
    }
    fn from_stored(stored: T) -> T {
        stored
    }
}

impl Sealed for bool {}

impl ElementOrBool for bool {
    type Stored = u8;

    fn into_stored(self) -> u8 {
        self.into()
    }
    fn from_stored(stored: u8) -> bool {
        stored != 0
    }
}

/// An [`Element`] type as a value. Unlike [`ElementKind`], it can describe an array.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ElementType {
    pub kind: ElementKind,
    pub numbers: u16,
}

impl ElementType {
    #[inline(always)]
    pub const fn of<T: Element>() -> Self {
        Self { kind: T::KIND, numbers: (size_of::<T>() / T::KIND.size()) as u16 }
    }

    #[inline(always)]
    pub const fn size(self) -> usize {
        self.kind.size() * self.numbers as usize
    }
}

impl From<ElementKind> for ElementType {
    fn from(kind: ElementKind) -> Self {
        Self { kind, numbers: 1 }
    }
}

impl fmt::Display for ElementType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind.name(), self.numbers) {
            (name, 1) => f.write_str(name),
            (name, numbers) => write!(f, "[{name}; {numbers}]"),
        }
    }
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

        /// Calls a macro with the token tree `$first`, followed by every element type.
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
    U16: u16, f32, "u16", 22;
}

impl ElementKind {
    /// The type of a complex number's parts. A real type returns itself.
    #[inline(always)]
    pub const fn part(self) -> Self {
        use ElementKind::*;
        match self {
            Complex32 => F32,
            Complex64 => F64,
            ComplexF16 => F16,
            ComplexBf16 => Bf16,
            ComplexI16 => I16,
            ComplexI8 => I8,
            ComplexU8 => U8,
            real => real,
        }
    }

    /// Whether its parts are floating-point numbers rather than integers.
    #[inline(always)]
    pub const fn is_floating(self) -> bool {
        matches!(self.part(), Self::F32 | Self::F64 | Self::F16 | Self::Bf16)
    }

    /// Whether an element is a pair of parts.
    #[inline(always)]
    pub const fn is_complex(self) -> bool {
        self.part() as u8 != self as u8
    }
}
