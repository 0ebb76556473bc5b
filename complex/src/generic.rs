//! Traits for writing one function that works both on single numbers and on a formula's arrays.
//!
//! A function that is generic over [`Numeric`] runs in a kernel and in a loop on the host. It also takes the `Var`s of
//! `argand`'s formulas, where it fuses and has derivatives. All three give the same bits.
//!
//! ```
//! use argand_complex::c32;
//! use argand_complex::generic::{Numeric, RealNumeric};
//!
//! /// Shrinks the modulus by a threshold.
//! fn shrink<N: Numeric>(z: N, threshold: N::Real) -> N {
//!     let size = z.abs();
//!     N::select(size.gt(threshold), z * ((size - threshold) / size), N::literal(0.0))
//! }
//! assert_eq!(shrink(c32(6.0, 8.0), 5.0), c32(3.0, 4.0));
//! assert_eq!(shrink(-4.0_f64, 1.0), -3.0);
//! ```
//!
//! An `if` cannot branch on an array, so such a function chooses with [`Numeric::select`]. Each method does what the
//! function of the same name does in [`ComplexFloat`], [`real`] or [`special`]. Those names would clash, so these
//! traits are not exported at the crate's root.
//!
//! The bits are the same only where the number's type is a type parameter. On a plain `f32` or `f64` on the host,
//! `x.sin()` resolves to the standard library's method instead of this trait's, so call [`real::sin`] there.

use crate::ghost::{self, Number};
use crate::precise::{Fp, select};
use crate::{Arithmetic, Complex32, Complex64, ComplexFloat, Part, random, real, special};
use core::ops::{BitAnd, BitOr, Neg, Not};

/// Declares the methods whose arguments and result all have one type. With `by path`, it defines them instead, as calls
/// to the functions of the same names under that path.
#[doc(hidden)]
#[macro_export]
macro_rules! __generic_methods {
    (any $how:tt) => {
        $crate::__generic_methods! { @each $how
            sqrt() cbrt() exp() exp2() exp_m1() ln() ln_1p() log2() log10() sin() cos() tan() sinh() cosh() tanh()
            asin() acos() atan() asinh() acosh() atanh() mul_add(factor, addend)
        }
    };
    (real $how:tt) => {
        $crate::__generic_methods! { @each $how
            floor() ceil() round() round_ties_even() trunc() rem_euclid(divisor) hypot(other) atan2(x)
        }
    };
    (complex $how:tt) => {
        $crate::__generic_methods! { @each $how mul_i() mul_neg_i() rsqrt() exp10() powc(power) mul_accurate(other) }
    };
    (special $how:tt) => {
        $crate::__special_functions! { [$crate::__generic_methods] @special $how }
        $crate::__bessel_functions! { [$crate::__generic_methods] @bessel $how }
    };
    (@special $how:tt $(#[$doc:meta] $Name:ident $name:ident $z:tt $($algorithm:block)+ => $derivative:expr;)+) => {
        $crate::__generic_methods! { @each $how $($name())+ }
    };
    (@bessel $how:tt $(#[$doc:meta] $Name:ident $name:ident $arguments:tt $algorithm:block => $derivative:expr;)+) => {
        $($crate::__generic_methods! { @of_order $how $name })+
    };
    (@of_order (declared like $home:literal) $name:ident) => {
        #[doc = concat!("[`", $home, "::", stringify!($name), "`].")]
        fn $name(self, order: Self::Real) -> Self;
    };
    (@of_order (by $path:tt) $name:ident) => {
        #[inline(always)]
        fn $name(self, order: <Self as Numeric>::Real) -> Self {
            $crate::__generic_methods!(@call $path $name self order)
        }
    };
    (@call Self $name:ident $z:tt $order:tt) => { Self::$name($z, $order) };
    (@call $module:ident $name:ident $z:tt $order:tt) => { $module::$name($order, $z) };
    (@each $how:tt $($name:ident $arguments:tt)+) => { $($crate::__generic_methods! { @one $how $name $arguments })+ };
    (@one (declared like $home:literal) $name:ident ($($argument:ident),*)) => {
        #[doc = concat!("[`", $home, "::", stringify!($name), "`].")]
        fn $name(self $(, $argument: Self)*) -> Self;
    };
    (@one (by $($path:tt)+) $name:ident ($($argument:ident),*)) => {
        #[inline(always)]
        fn $name(self $(, $argument: Self)*) -> Self {
            $($path)+::$name(self $(, $argument)*)
        }
    };
}

/// `f32`, `f64`, [`Complex32`], [`Complex64`], or a formula's `Var` of one of them.
///
/// It has `+ - * /` with its own type, and with its real type on the right. Later releases may add methods, so do
/// not implement it.
pub trait Numeric:
    Copy + Arithmetic + Arithmetic<<Self as Numeric>::Real> + Neg<Output = Self>
{
    /// The type of its modulus. For a real type this is `Self`.
    type Real: RealNumeric<Complex = Self::Complex, Truth = Self::Truth, Index = Self::Index>;
    /// The complex type of its precision.
    type Complex: ComplexNumeric<Real = Self::Real, Truth = Self::Truth, Index = Self::Index>;
    /// What a comparison gives: `bool`, or `Var<bool>`.
    type Truth: Copy
        + BitAnd<Output = Self::Truth>
        + BitOr<Output = Self::Truth>
        + Not<Output = Self::Truth>;
    /// The index that selects a [`random`] number: `u64`, or `Var<u64>`.
    type Index: Copy;

    /// A real constant, rounded to this type.
    fn literal(value: f64) -> Self;
    /// A real number, as this type.
    fn from_real(x: Self::Real) -> Self;
    /// The same number, as a complex one.
    fn to_complex(self) -> Self::Complex;
    /// `yes` where a comparison holds, and `no` elsewhere. Both are computed.
    fn select(holds: Self::Truth, yes: Self, no: Self) -> Self;

    /// The real part.
    fn re(self) -> Self::Real;
    /// The conjugate, which for a real number is itself.
    fn conj(self) -> Self;
    /// The modulus.
    fn abs(self) -> Self::Real;
    /// The square of the modulus.
    fn norm_sqr(self) -> Self::Real;
    /// |re| + |im|.
    fn l1_norm(self) -> Self::Real;
    /// 1 / self.
    fn inv(self) -> Self;
    /// conj(self)·other.
    fn mul_conj(self, other: Self) -> Self;
    /// self·factor + addend for a real factor, in an FMA for each part.
    fn scale_add(self, factor: Self::Real, addend: Self) -> Self;
    /// Raises to an integer power.
    fn powi(self, n: i32) -> Self;
    /// Raises to a real power.
    fn powf(self, power: Self::Real) -> Self;
    /// Whether any part is a NaN.
    fn is_nan(self) -> Self::Truth;
    /// Whether every part is finite.
    fn is_finite(self) -> Self::Truth;
    /// Whether `==` holds.
    fn equals(self, other: Self) -> Self::Truth;
    __generic_methods!(any(declared like "ComplexFloat"));

    /// A product that is never contracted into an FMA. Rust-CUDA may contract a plain float's `*` with a later `+`.
    #[doc(hidden)]
    #[inline(always)]
    fn mul_unfused(self, other: Self) -> Self {
        self * other
    }
    #[doc(hidden)]
    fn uniform(seed: u64, index: Self::Index) -> Self;
    #[doc(hidden)]
    fn normal(seed: u64, index: Self::Index) -> Self;
}

/// The methods that only real [`Numeric`] types have.
pub trait RealNumeric: Numeric<Real = Self> {
    /// Whether `<` holds.
    fn lt(self, other: Self) -> Self::Truth;
    /// Whether `<=` holds.
    fn le(self, other: Self) -> Self::Truth;
    /// Whether `>` holds.
    #[inline(always)]
    fn gt(self, other: Self) -> Self::Truth {
        other.lt(self)
    }
    /// Whether `>=` holds.
    #[inline(always)]
    fn ge(self, other: Self) -> Self::Truth {
        other.le(self)
    }
    /// The smaller of the two, or `self` if they are equal. If one is a NaN, the result is the other.
    fn min(self, other: Self) -> Self;
    /// The larger of the two, or `self` if they are equal. If one is a NaN, the result is the other.
    fn max(self, other: Self) -> Self;
    /// [`real::sin_cos`].
    fn sin_cos(self) -> (Self, Self);
    __generic_methods!(real(declared like "real"));
}

/// The methods that only complex [`Numeric`] types have.
pub trait ComplexNumeric: Numeric<Complex = Self> {
    /// The number `re + im·i`.
    fn new(re: Self::Real, im: Self::Real) -> Self;
    /// [`ComplexFloat::cis`].
    fn cis(theta: Self::Real) -> Self;
    /// [`ComplexFloat::from_polar`].
    fn from_polar(r: Self::Real, theta: Self::Real) -> Self;
    /// The imaginary part.
    fn im(self) -> Self::Real;
    /// [`ComplexFloat::arg`].
    fn arg(self) -> Self::Real;
    __generic_methods!(complex(declared like "ComplexFloat"));
    __generic_methods!(special(declared like "special"));
}

/// Defines inlined methods whose bodies are each one expression.
#[doc(hidden)]
#[macro_export]
macro_rules! __inlined {
    ($(fn $name:ident $parameters:tt -> $Result:ty = $value:expr;)+) => {$(
        #[inline(always)]
        fn $name $parameters -> $Result {
            $value
        }
    )+};
}

macro_rules! numbers {
    ($($R:ty, $Z:ty;)+) => {$(
        impl Numeric for $R {
            numbers!(@alike $R, $Z);
            __generic_methods!(any(by real));
            __inlined! {
                fn abs(self) -> $R = Fp(self).abs().0;
                fn norm_sqr(self) -> $R = self.mul_unfused(self);
                fn l1_norm(self) -> $R = Fp(self).abs().0;
                fn inv(self) -> Self = (1.0 / Fp(self)).0;
                fn mul_unfused(self, other: Self) -> Self = (Fp(self) * Fp(other)).0;
                fn scale_add(self, factor: $R, addend: Self) -> Self = real::mul_add(self, factor, addend);
                fn powi(self, n: i32) -> Self = real::powi(self, n);
                fn powf(self, power: $R) -> Self = real::powf(self, power);
                fn is_nan(self) -> bool = Fp(self).is_nan();
                fn is_finite(self) -> bool = Fp(self).is_finite();
            }
        }

        impl Numeric for $Z {
            numbers!(@alike $R, $Z);
            __generic_methods!(any(by ComplexFloat));
            __inlined! {
                fn abs(self) -> $R = ComplexFloat::abs(self);
                fn norm_sqr(self) -> $R = ComplexFloat::norm_sqr(&self);
                fn l1_norm(self) -> $R = ComplexFloat::l1_norm(&self);
                fn inv(self) -> Self = ComplexFloat::inv(&self);
                fn scale_add(self, factor: $R, addend: Self) -> Self = ComplexFloat::scale_add(self, factor, addend);
                fn powi(self, n: i32) -> Self = ComplexFloat::powi(&self, n);
                fn powf(self, power: $R) -> Self = ComplexFloat::powf(self, power);
                fn is_nan(self) -> bool = ComplexFloat::is_nan(self);
                fn is_finite(self) -> bool = ComplexFloat::is_finite(self);
            }
        }

        impl RealNumeric for $R {
            __generic_methods!(real(by real));
            __inlined! {
                fn lt(self, other: Self) -> bool = self < other;
                fn le(self, other: Self) -> bool = self <= other;
                fn min(self, other: Self) -> Self = select(self.is_nan() | (other < self), other, self);
                fn max(self, other: Self) -> Self = select(self.is_nan() | (other > self), other, self);
                fn sin_cos(self) -> (Self, Self) = real::sin_cos(self);
            }
        }

        impl ComplexNumeric for $Z {
            __generic_methods!(complex(by ComplexFloat));
            __generic_methods!(special(by special));
            __inlined! {
                fn new(re: $R, im: $R) -> Self = Self { re, im };
                fn cis(theta: $R) -> Self = ComplexFloat::cis(theta);
                fn from_polar(r: $R, theta: $R) -> Self = ComplexFloat::from_polar(r, theta);
                fn im(self) -> $R = self.im;
                fn arg(self) -> $R = ComplexFloat::arg(self);
            }
        }
    )+};
    (@alike $R:ty, $Z:ty) => {
        type Real = $R;
        type Complex = $Z;
        type Truth = bool;
        type Index = u64;

        __inlined! {
            fn literal(value: f64) -> Self = <$R as Part>::literal(value).into();
            fn from_real(x: $R) -> Self = x.into();
            fn to_complex(self) -> $Z = self.into();
            fn select(holds: bool, yes: Self, no: Self) -> Self = select(holds, yes, no);
            fn re(self) -> $R = self.into_parts().0;
            fn conj(self) -> Self = ghost::conj(self);
            fn mul_conj(self, other: Self) -> Self = ghost::mul_conj(self, other);
            fn equals(self, other: Self) -> bool = self == other;
            fn uniform(seed: u64, index: u64) -> Self = random::uniform_number(seed, index);
            fn normal(seed: u64, index: u64) -> Self = random::normal_number(seed, index);
        }
    };
}

numbers! {
    f32, Complex32;
    f64, Complex64;
}
