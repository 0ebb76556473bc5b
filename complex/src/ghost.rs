//! The functions of the GHOST toolkit's `cu_complex.h`, in its argument order, for real and
//! complex types alike.
//!
//! ```
//! use argand_complex::{c32, ghost};
//!
//! fn dot<T: ghost::Number>(x: &[T], y: &[T]) -> T {
//!     x.iter().zip(y).fold(ghost::zero(), |sum, (&x, &y)| ghost::accu(sum, ghost::mul_conj(x, y)))
//! }
//! assert_eq!(dot(&[1.0, 2.0], &[3.0, 4.0]), 11.0);
//! assert_eq!(dot(&[c32(0.0, 1.0)], &[c32(2.0, 0.0)]), c32(0.0, -2.0));
//! ```

use crate::arithmetic::plain;
use crate::precise::{Fp, Parts};
use crate::{Arithmetic, Complex32, Complex64, Element, Part, Real};
use core::ops::Neg;

/// A real or complex number: `f32`, `f64`, [`Complex32`] or [`Complex64`].
///
/// Rust-CUDA may fuse the plain operators of `f32` and `f64`. This module's functions are never
/// fused, so they give the CPU's bits.
pub trait Number:
    Element<Scalar = <Self as Number>::Real> + Arithmetic + Neg<Output = Self>
{
    /// The type of a part, which for a real number is its own type.
    type Real: Real;
    /// Whether there is an imaginary part.
    const IS_COMPLEX: bool = Self::KIND.is_complex();

    /// The number with these parts. A real type ignores `im`.
    fn from_parts(re: Self::Real, im: Self::Real) -> Self;
    /// The real and imaginary parts. The imaginary part of a real number is 0.
    fn into_parts(self) -> (Self::Real, Self::Real);
}

macro_rules! numbers {
    ($($real:ty, $complex:ty;)+) => {$(
        impl Number for $real {
            type Real = $real;
            #[inline(always)]
            fn from_parts(re: $real, _: $real) -> Self {
                re
            }
            #[inline(always)]
            fn into_parts(self) -> ($real, $real) {
                (self, 0.0)
            }
        }

        impl Number for $complex {
            type Real = $real;
            #[inline(always)]
            fn from_parts(re: $real, im: $real) -> Self {
                Self { re, im }
            }
            #[inline(always)]
            fn into_parts(self) -> ($real, $real) {
                (self.re, self.im)
            }
        }
    )+};
}

numbers! {
    f32, Complex32;
    f64, Complex64;
}

/// The parts of `x`, rounded to precision `R`.
#[inline(always)]
fn lift<R: Real>(x: impl Number) -> Parts<R> {
    let (re, im) = x.into_parts();
    (Fp(re.cast()), Fp(im.cast()))
}

#[inline(always)]
fn number<T: Number>((re, im): Parts<T::Real>) -> T {
    T::from_parts(re.0, im.0)
}

/// 0.
#[inline(always)]
pub fn zero<T: Number>() -> T {
    T::default()
}

/// 1.
#[inline(always)]
pub fn one<T: Number>() -> T {
    from_real(T::Real::literal(1.0))
}

/// `r` as a `T`.
#[inline(always)]
pub fn from_real<T: Number>(r: T::Real) -> T {
    T::from_parts(r, zero())
}

/// The real part.
#[inline(always)]
pub fn real<T: Number>(x: T) -> T::Real {
    x.into_parts().0
}

/// The imaginary part, which is 0 for a real `x`.
#[inline(always)]
pub fn imag<T: Number>(x: T) -> T::Real {
    x.into_parts().1
}

/// The conjugate, which for a real `x` is `x`.
#[inline(always)]
pub fn conj<T: Number>(x: T) -> T {
    number(plain::conj(lift(x)))
}

/// x + y.
#[inline(always)]
pub fn accu<T: Number>(x: T, y: T) -> T {
    number(plain::add(lift(x), lift(y)))
}

/// y + x·a, as `x.mul_add(a, y)`.
///
/// `a` is first rounded to `y`'s precision. If `y` is real, only the real part of `a` is used. A real `a` multiplies
/// each part of `x`.
#[inline(always)]
pub fn axpy<T: Number, A: Number>(y: T, x: T, a: A) -> T {
    let (y, x, a) = (lift::<T::Real>(y), lift::<T::Real>(x), lift::<T::Real>(a));
    number(if T::IS_COMPLEX && A::IS_COMPLEX {
        plain::mul_add(x, a, y)
    } else {
        (x.0.fma(a.0, y.0), x.1.fma(a.0, y.1))
    })
}

/// a·x + b·y, as `axpy(scale(y, b), x, a)`.
#[inline(always)]
pub fn axpby<T: Number>(x: T, y: T, a: T, b: T) -> T {
    axpy(scale(y, b), x, a)
}

/// conj(x)·y.
#[inline(always)]
pub fn mul_conj<T: Number>(x: T, y: T) -> T {
    scale(conj(x), y)
}

/// |x|².
#[inline(always)]
pub fn mul_conj_same<T: Number>(x: T) -> T::Real {
    let x = lift::<T::Real>(x);
    if T::IS_COMPLEX { plain::norm_sqr(x).0 } else { (x.0 * x.0).0 }
}

/// a·y.
#[inline(always)]
pub fn scale<T: Number>(y: T, a: T) -> T {
    scale2(y, a)
}

/// a·y, for an `a` of any of the four types, which is converted as in [`axpy`].
#[inline(always)]
pub fn scale2<T: Number, A: Number>(y: T, a: A) -> T {
    let (y, a) = (lift::<T::Real>(y), lift::<T::Real>(a));
    number(if T::IS_COMPLEX && A::IS_COMPLEX { plain::mul(y, a) } else { plain::mul_real(y, a.0) })
}

/// a·x·y, as (a·x)·y.
#[inline(always)]
pub fn mult<T: Number>(x: T, y: T, a: T) -> T {
    scale(scale(x, a), y)
}
