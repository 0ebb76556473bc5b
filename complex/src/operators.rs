//! `+ - * / %`, by value, by reference and assigning, for every pair of operand types.

use crate::arithmetic::div::{self, Digits};
use crate::arithmetic::plain;
use crate::complex_float::{lift, round};
use crate::part::lift_real;
use crate::{Complex32, Complex64, ComplexBf16, ComplexF16};
use core::iter::{Product, Sum};
use core::ops::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign,
};
use half::{bf16, f16};

/// One operator, with each operand by value and by reference.
macro_rules! binary {
    ($Operator:ident $method:ident($a:ident: $A:ty, $b:ident: $B:ty) -> $Output:ty = $value:expr) => {
        impl $Operator<$B> for $A {
            type Output = $Output;
            #[inline(always)]
            fn $method(self, $b: $B) -> $Output {
                let $a = self;
                $value
            }
        }
        binary!(@by_reference $Operator $method, $A, $B, $Output: (&$A, $B) ($A, &$B) (&$A, &$B));
    };
    (@by_reference $Operator:ident $method:ident, $A:ty, $B:ty, $Output:ty: $(($Left:ty, $Right:ty))+) => {$(
        impl $Operator<$Right> for $Left {
            type Output = $Output;
            #[inline(always)]
            fn $method(self, rhs: $Right) -> $Output {
                use core::borrow::Borrow;
                <$A as $Operator<$B>>::$method(*self.borrow(), *rhs.borrow())
            }
        }
    )+};
}

/// The compound assignments, such as `+=`. The result is rounded to the left operand's type.
macro_rules! assigning {
    ($Z:ty, $Rhs:ty) => {
        assigning!($Z, $Rhs: AddAssign add_assign add, SubAssign sub_assign sub,
                             MulAssign mul_assign mul, DivAssign div_assign div);
    };
    ($Z:ty, $Rhs:ty: $($Operator:ident $method:ident $binary:ident),+) => {$(
        impl $Operator<$Rhs> for $Z {
            #[inline(always)]
            fn $method(&mut self, rhs: $Rhs) {
                *self = (*self).$binary(rhs).cast();
            }
        }

        impl $Operator<&$Rhs> for $Z {
            #[inline(always)]
            fn $method(&mut self, rhs: &$Rhs) {
                self.$method(*rhs);
            }
        }
    )+};
}

macro_rules! one_precision {
    ($($Z:ty, $R:ty;)+) => {$(
        binary!(Add add(z: $Z, w: $Z) -> $Z = round(plain::add(lift(z), lift(w))));
        binary!(Sub sub(z: $Z, w: $Z) -> $Z = round(plain::sub(lift(z), lift(w))));
        binary!(Mul mul(z: $Z, w: $Z) -> $Z = round(plain::mul(lift(z), lift(w))));
        binary!(Div div(z: $Z, w: $Z) -> $Z = round(div::div(lift(z), lift(w), Digits::of::<$Z>())));
        binary!(Rem rem(z: $Z, w: $Z) -> $Z = round(div::rem(lift(z), lift(w))));
        assigning!($Z, $Z);
        assigning!($Z, $Z: RemAssign rem_assign rem);

        binary!(Add add(z: $Z, r: $R) -> $Z = round(plain::add_real(lift(z), lift_real(r))));
        binary!(Sub sub(z: $Z, r: $R) -> $Z = round(plain::sub_real(lift(z), lift_real(r))));
        binary!(Mul mul(z: $Z, r: $R) -> $Z = round(plain::mul_real(lift(z), lift_real(r))));
        binary!(Div div(z: $Z, r: $R) -> $Z = round(plain::div_real(lift(z), lift_real(r))));
        assigning!($Z, $R);

        binary!(Add add(r: $R, z: $Z) -> $Z = z + r);
        binary!(Sub sub(r: $R, z: $Z) -> $Z = round(plain::real_sub(lift_real(r), lift(z))));
        binary!(Mul mul(r: $R, z: $Z) -> $Z = z * r);
        binary!(Div div(r: $R, z: $Z) -> $Z = round(div::real_div(lift_real(r), lift(z), Digits::of::<$Z>())));

        one_precision!(@unary $Z: $Z, &$Z);
    )+};
    (@unary $Z:ty: $($Operand:ty),+) => {$(
        impl Neg for $Operand {
            type Output = $Z;
            #[inline(always)]
            fn neg(self) -> $Z {
                round(plain::neg(lift(<$Z>::new(self.re, self.im))))
            }
        }
    )+};
}

one_precision! {
    Complex32, f32;
    Complex64, f64;
    ComplexF16, f16;
    ComplexBf16, bf16;
}

macro_rules! mixed_precision {
    ($($Operator:ident $method:ident),+) => {$(
        binary!($Operator $method(z: Complex32, w: Complex64) -> Complex64 = Complex64::from(z).$method(w));
        binary!($Operator $method(z: Complex64, w: Complex32) -> Complex64 = z.$method(Complex64::from(w)));
    )+};
}

mixed_precision!(Add add, Sub sub, Mul mul, Div div);
assigning!(Complex32, Complex64);
assigning!(Complex64, Complex32);

/// `Sum` and `Product`. They fold from the left in the type that `Z` computes in, so a half type is rounded only once.
macro_rules! folds {
    ($($Z:ty),+) => {$(
        folds!($Z: Sum sum, ZERO, add);
        folds!($Z: Product product, ONE, mul);
    )+};
    ($Z:ty: $Fold:ident $method:ident, $start:ident, $step:ident) => {
        impl $Fold for $Z {
            #[inline]
            fn $method<I: Iterator<Item = Self>>(items: I) -> Self {
                round(items.fold(lift(Self::$start), |total, z| plain::$step(total, lift(z))))
            }
        }

        impl<'a> $Fold<&'a $Z> for $Z {
            #[inline]
            fn $method<I: Iterator<Item = &'a Self>>(items: I) -> Self {
                items.copied().$method()
            }
        }
    };
}

folds!(Complex32, Complex64, ComplexF16, ComplexBf16);
