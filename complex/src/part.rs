//! The real types that complex numbers are made of.

use crate::floating::Reals;
use crate::ghost::Number;
use crate::precise::{Format, Fp};
use crate::{
    Complex32, Complex64, ComplexBf16, ComplexF16, ComplexFloat, Element, Floating, FullFloating,
    arch,
};
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};
use half::{bf16, f16};

/// The complex type whose parts are `T`.
pub type ComplexOf<T> = <T as Part>::Complex;

/// The type of `Z`'s parts.
pub type PartOf<Z> = <Z as ComplexFloat>::Real;

/// The real type that `T` computes in.
pub type ScalarOf<T> = <T as Element>::Scalar;

/// `+ - * /` and their assigning forms, with a right operand of type `Rhs`.
pub trait Arithmetic<Rhs = Self>:
    Sized
    + Add<Rhs, Output = Self>
    + Sub<Rhs, Output = Self>
    + Mul<Rhs, Output = Self>
    + Div<Rhs, Output = Self>
    + AddAssign<Rhs>
    + SubAssign<Rhs>
    + MulAssign<Rhs>
    + DivAssign<Rhs>
{
}

impl<T, Rhs> Arithmetic<Rhs> for T where
    T: Add<Rhs, Output = T>
        + Sub<Rhs, Output = T>
        + Mul<Rhs, Output = T>
        + Div<Rhs, Output = T>
        + AddAssign<Rhs>
        + SubAssign<Rhs>
        + MulAssign<Rhs>
        + DivAssign<Rhs>
{
}

/// The part of a complex number: `f32`, `f64`, [`f16`](struct@f16) or [`bf16`].
pub trait Part:
    Element + PartialOrd + Arithmetic + Neg<Output = Self> + Floating<Magnitude = Self, Family = Reals>
{
    /// The complex type with parts of this type.
    type Complex: ComplexFloat<Real = Self, Scalar = Self::Scalar>;

    /// The same value in the type that it computes in.
    fn to_scalar(self) -> Self::Scalar;

    /// The nearest value to `scalar`.
    fn from_scalar(scalar: Self::Scalar) -> Self;

    /// Rounds both parts of a number, which for some types is cheaper than each alone.
    #[doc(hidden)]
    #[inline(always)]
    fn from_scalars(re: Self::Scalar, im: Self::Scalar) -> (Self, Self) {
        (Self::from_scalar(re), Self::from_scalar(im))
    }

    /// The nearest value of another type.
    #[inline(always)]
    fn cast<U: Part>(self) -> U {
        round_real(on_the_way_to::<U, _>(lift_real(self)))
    }

    /// A constant in generic code: `T::literal(0.5)`. It is rounded at compile time.
    #[inline(always)]
    fn literal(value: f64) -> Self {
        Self::from_scalar(Format::constant(safe_for::<Self, _>(Fp(value)).0))
    }
}

/// [`PartOf<Z>`], written so that the compiler can infer either type from the other.
pub type InferredPart<Z> = <() as Inference<Z>>::Part;

pub trait Inference<Z> {
    type Part;
}

impl<Z: ComplexFloat<Real = P>, P: Part<Complex = Z>> Inference<Z> for () {
    type Part = P;
}

/// A type that arithmetic is done in: `f32` or `f64`.
pub trait Real:
    Part<Scalar = Self, Complex: Number<Real = Self> + Factor<Self> + FullFloating>
    + Number<Real = Self>
    + Factor<Self>
    + FullFloating
    + Format
{
}

impl Real for f32 {}
impl Real for f64 {}

/// A type that can multiply numbers of precision `R`: `R` itself, or its complex type.
pub trait Factor<R: Real>: Element {
    /// The same number, as a complex one.
    fn to_complex(self) -> ComplexOf<R>;
}

macro_rules! factors {
    ($($factor:ty: $real:ty),+) => {$(
        impl Factor<$real> for $factor {
            #[inline(always)]
            fn to_complex(self) -> ComplexOf<$real> {
                self.into()
            }
        }
    )+};
}

factors!(f32: f32, Complex32: f32, f64: f64, Complex64: f64);

macro_rules! parts {
    ($($part:ty: $complex:ty, $widen:path, $narrow:path $(, $narrow_both:path)?;)+) => {$(
        impl Part for $part {
            type Complex = $complex;

            #[inline(always)]
            fn to_scalar(self) -> Self::Scalar {
                $widen(self)
            }

            #[inline(always)]
            fn from_scalar(scalar: Self::Scalar) -> Self {
                $narrow(scalar)
            }

            $(#[inline(always)]
            fn from_scalars(re: Self::Scalar, im: Self::Scalar) -> (Self, Self) {
                $narrow_both(re, im)
            })?
        }
    )+};
}

parts! {
    f32: Complex32, f32::of_f32, f32::of_f32;
    f64: Complex64, f64::of_f64, f64::of_f64;
    f16: ComplexF16, arch::f16_to_f32, arch::f32_to_f16;
    bf16: ComplexBf16, arch::bf16_to_f32, arch::f32_to_bf16, arch::f32s_to_bf16s;
}

/// Widens a part to the `Fp` that the algorithms take.
#[inline(always)]
pub(crate) fn lift_real<P: Part>(part: P) -> Fp<P::Scalar> {
    Fp(part.to_scalar())
}

/// An algorithm's real result, rounded to a part.
#[inline(always)]
pub(crate) fn round_real<P: Part>(result: Fp<P::Scalar>) -> P {
    P::from_scalar(result.0)
}

/// Whether `P` is narrower than the type that it computes in.
pub(crate) const fn is_half<P: Part>() -> bool {
    size_of::<P>() < size_of::<P::Scalar>()
}

/// Converts `x` to the type that `P` computes in, so that rounding the result to `P` gives the `P` nearest `x`. A plain
/// conversion from f64 would round a half type twice.
#[inline(always)]
pub(crate) fn on_the_way_to<P: Part, T: Format>(x: Fp<T>) -> Fp<P::Scalar> {
    Fp(Format::convert(safe_for::<P, T>(x).0))
}

#[inline(always)]
fn safe_for<P: Part, T: Format>(x: Fp<T>) -> Fp<T> {
    if const { is_half::<P>() && T::PRECISION > 24 } { x.shortened_for_halves() } else { x }
}

/// The half-precision number nearest an integer, which may have more bits than even an `f64` holds.
#[cfg(any(feature = "num-traits", all(feature = "serde", not(target_arch = "nvptx64"))))]
pub(crate) fn half_of_whole<P: Part>(n: i128) -> P {
    let nearest = n as f64;
    crate::odd::rounded_to_odd(nearest, n.cmp(&(nearest as i128))).cast()
}
