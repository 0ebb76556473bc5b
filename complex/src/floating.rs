//! What real and complex floating-point numbers have in common.

use crate::ghost::Number;
use crate::{
    Arithmetic, Complex32, Complex64, ComplexBf16, ComplexF16, ComplexOf, Element, Part, Real,
    ScalarOf,
};
use core::ops::Neg;
use half::{bf16, f16};

/// The type of `T`'s modulus.
pub type MagnitudeOf<T> = <T as Floating>::Magnitude;

/// The type that `T` computes in, which is real if `T` is.
pub type Widened<T> = <<T as Floating>::Family as Family>::Of<ScalarOf<T>>;

/// A floating-point number of any precision, real or complex: a [`Part`] or a
/// [`ComplexFloat`](crate::ComplexFloat).
pub trait Floating: Element + Arithmetic + Neg<Output = Self> {
    /// The type of its modulus. That is the type of its parts, or `Self` for a real type.
    type Magnitude: Part<Scalar = Self::Scalar>;
    #[doc(hidden)]
    type Family: Family;

    /// The same number, as a complex one.
    #[doc(hidden)]
    fn complex_twin(self) -> ComplexOf<Self::Magnitude>;
    /// Converts a complex number to this type. A real type drops the imaginary part.
    #[doc(hidden)]
    fn from_complex_twin(twin: ComplexOf<Self::Magnitude>) -> Self;
}

/// The [`Floating`] types that compute in their own precision: `f32`, `f64`, [`Complex32`] and
/// [`Complex64`].
pub trait FullFloating: Floating {}

impl FullFloating for f32 {}
impl FullFloating for f64 {}
impl FullFloating for Complex32 {}
impl FullFloating for Complex64 {}

/// Marks a type as real or complex. A bound that names the family tells generic code what [`Widened`] is.
pub trait Family {
    type Of<R: Real>: FullFloating<Scalar = R, Magnitude = R> + Number<Real = R>;
}

pub struct Reals;
pub struct Complexes;

impl Family for Reals {
    type Of<R: Real> = R;
}

impl Family for Complexes {
    type Of<R: Real> = ComplexOf<R>;
}

macro_rules! floating {
    ($($Real:ty, $Complex:ty;)+) => {$(
        impl Floating for $Real {
            type Magnitude = Self;
            type Family = Reals;

            #[inline(always)]
            fn complex_twin(self) -> $Complex {
                self.into()
            }
            #[inline(always)]
            fn from_complex_twin(twin: $Complex) -> Self {
                twin.re
            }
        }

        impl Floating for $Complex {
            type Magnitude = $Real;
            type Family = Complexes;

            #[inline(always)]
            fn complex_twin(self) -> Self {
                self
            }
            #[inline(always)]
            fn from_complex_twin(twin: Self) -> Self {
                twin
            }
        }
    )+};
}

floating! {
    f32, Complex32;
    f64, Complex64;
    f16, ComplexF16;
    bf16, ComplexBf16;
}
