//! The trait for generic code, and the macro that offers each function through it and inherently.

use crate::part::lift_real;
use crate::precise::Parts;
use crate::{Complex32, Complex64, ComplexFloat, Element, Factor, FullFloating, Part, ScalarOf};

/// Turns each function in a list into a method of `ComplexFloat`. Each also becomes an inherent method of all four
/// types, so that calling it needs no import.
macro_rules! complex_float {
    (; $(
        #[doc = $summary:expr] $(#[doc = $details:expr])*
        fn $name:ident $(<$generic:ident: $bound:path>)? ($($argument:ident: $type:ty),*) -> $result:ty $body:block
    )+) => {
        /// A complex number of any precision, for code that is written once for all.
        ///
        /// ```
        /// use argand_complex::{Complex32, Complex64, ComplexFloat, Part};
        ///
        /// fn midpoint<Z: ComplexFloat>(a: Z, b: Z) -> Z {
        ///     (a + b) * Z::Real::literal(0.5)
        /// }
        /// assert_eq!(midpoint(Complex32::ONE, Complex32::I), Complex32::new(0.5, 0.5));
        /// assert_eq!(midpoint(Complex64::ONE, Complex64::I), Complex64::new(0.5, 0.5));
        /// ```
        ///
        /// Error bounds are for `f32` and `f64` parts. The half types round the `f32` result.
        pub trait ComplexFloat:
            $crate::Element
            + $crate::Floating<Magnitude = <Self as ComplexFloat>::Real, Family = $crate::floating::Complexes>
            + $crate::Arithmetic
            + $crate::Arithmetic<<Self as ComplexFloat>::Real>
            + core::ops::Neg<Output = Self>
            + core::iter::Sum
            + core::iter::Product
        {
            /// The type of the parts.
            type Real: $crate::Part<Scalar = Self::Scalar, Complex = Self>;
            /// 0 + 0i.
            const ZERO: Self;
            /// 1 + 0i.
            const ONE: Self;
            /// 0 + 1i.
            const I: Self;

            /// The number `re + im·i`.
            fn new(re: Self::Real, im: Self::Real) -> Self;
            /// The real part.
            fn re(self) -> Self::Real;
            /// The imaginary part.
            fn im(self) -> Self::Real;

            $(
                #[doc = $summary] $(#[doc = $details])*
                #[inline(always)]
                fn $name $(<$generic: $bound>)? ($($argument: $type),*) -> $result $body
            )+
        }

        complex_float! { @types [Complex32 f32, Complex64 f64, ComplexF16 half::f16, ComplexBf16 half::bf16] {$(
            #[doc = $summary]
            #[doc = concat!("\nSee [`ComplexFloat::", stringify!($name), "`].")]
            #[inline(always)]
            pub fn $name $(<$generic: $bound>)? ($($argument: $type),*) -> $result {
                <Self as ComplexFloat>::$name($($argument),*)
            }
        )+}}
    };
    (@types [$($complex:ident $part:ty),+] $methods:tt) => {$(
        impl $crate::$complex $methods

        impl ComplexFloat for $crate::$complex {
            type Real = $part;
            const ZERO: Self = Self::ZERO;
            const ONE: Self = Self::ONE;
            const I: Self = Self::I;

            #[inline(always)]
            fn new(re: $part, im: $part) -> Self {
                Self { re, im }
            }
            #[inline(always)]
            fn re(self) -> $part {
                self.re
            }
            #[inline(always)]
            fn im(self) -> $part {
                self.im
            }
        }
    )+};
}
pub(crate) use complex_float;

/// The complex type that `Z` computes in: [`Complex64`] for itself, otherwise [`Complex32`].
pub type Wide<Z> = crate::ComplexOf<ScalarOf<Z>>;

/// The types that compute in their own precision: [`Complex32`] and [`Complex64`].
///
/// Generic code with this bound knows that [`Wide<Z>`] is `Z`, so `Z` is its own coefficient type.
pub trait FullPrecision:
    Element<Scalar: Part<Complex = Self>>
    + ComplexFloat<Real = ScalarOf<Self>>
    + Factor<ScalarOf<Self>>
    + FullFloating
{
}

impl FullPrecision for Complex32 {}
impl FullPrecision for Complex64 {}

/// Widens a number to the pair of `Fp`s that the algorithms take.
#[inline(always)]
pub(crate) fn lift<Z: ComplexFloat>(z: Z) -> Parts<Z::Scalar> {
    (lift_real(z.re()), lift_real(z.im()))
}

/// An algorithm's result, rounded to `Z`.
#[inline(always)]
pub(crate) fn round<Z: ComplexFloat>((re, im): Parts<Z::Scalar>) -> Z {
    let (re, im) = Part::from_scalars(re.0, im.0);
    Z::new(re, im)
}
