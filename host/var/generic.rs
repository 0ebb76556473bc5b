//! The numeric traits for `Var`, so that generic functions, such as those of `matrix` and `random`, work in formulas.

use super::{IntoVar, Var, apply, elementwise, step};
use crate::generic::{ComplexNumeric, Numeric, RealNumeric};
use crate::matrix::Matrix;
use crate::{__generic_methods, __inlined, Complex32, Complex64, Element};

macro_rules! vars {
    ($($R:ty, $Z:ty;)+) => {$(
        impl Numeric for Var<$R> {
            vars!(@alike $R: $R, $Z);
            __inlined! {
                fn from_real(x: Self) -> Self = x;
                fn to_complex(self) -> Var<$Z> = Var::<$Z>::from_real(self);
                fn re(self) -> Self = self;
                fn l1_norm(self) -> Self = self.abs();
                fn scale_add(self, factor: Self, addend: Self) -> Self = self.mul_add(factor, addend);
            }
        }

        impl Numeric for Var<$Z> {
            vars!(@alike $Z: $R, $Z);
            __inlined! {
                fn from_real(x: Var<$R>) -> Self = Self::new(x, elementwise::<$R, 0>([], |builder, []| builder.zero(<$R>::KIND)));
                fn to_complex(self) -> Self = self;
                fn re(self) -> Var<$R> = self.re();
                fn l1_norm(self) -> Var<$R> = self.l1_norm();
                fn scale_add(self, factor: Var<$R>, addend: Self) -> Self = self.scale_add(factor, addend);
            }
        }

        impl RealNumeric for Var<$R> {
            __generic_methods!(real(by Self));
            __inlined! {
                fn lt(self, other: Self) -> Var<bool> = self.lt(other);
                fn le(self, other: Self) -> Var<bool> = self.le(other);
                fn min(self, other: Self) -> Self = self.min(other);
                fn max(self, other: Self) -> Self = self.max(other);
                fn sin_cos(self) -> (Self, Self) = self.sin_cos();
            }
        }

        impl ComplexNumeric for Var<$Z> {
            __generic_methods!(complex(by Self));
            __generic_methods!(special(by Self));
            __inlined! {
                fn new(re: Var<$R>, im: Var<$R>) -> Self = Self::new(re, im);
                fn cis(theta: Var<$R>) -> Self = theta.cis();
                fn from_polar(r: Var<$R>, theta: Var<$R>) -> Self = Self::from_polar(r, theta);
                fn im(self) -> Var<$R> = self.im();
                fn arg(self) -> Var<$R> = self.arg();
            }
        }
    )+};
    // Each of these calls the inherent method of the same name.
    (@alike $T:ty: $R:ty, $Z:ty) => {
        type Real = Var<$R>;
        type Complex = Var<$Z>;
        type Truth = Var<bool>;
        type Index = Var<u64>;

        __generic_methods!(any(by Self));
        __inlined! {
            fn literal(value: f64) -> Self = <$T as Numeric>::literal(value).into();
            fn select(holds: Var<bool>, yes: Self, no: Self) -> Self = holds.select(yes, no);
            fn conj(self) -> Self = self.conj();
            fn abs(self) -> Var<$R> = self.abs();
            fn norm_sqr(self) -> Var<$R> = self.norm_sqr();
            fn inv(self) -> Self = self.inv();
            fn mul_conj(self, other: Self) -> Self = self.mul_conj(other);
            fn powi(self, n: i32) -> Self = self.powi(n);
            fn powf(self, power: Var<$R>) -> Self = self.powf(power);
            fn is_nan(self) -> Var<bool> = self.is_nan();
            fn is_finite(self) -> Var<bool> = self.is_finite();
            fn equals(self, other: Self) -> Var<bool> = self.eq(other);
            fn uniform(seed: u64, index: Var<u64>) -> Self =
                apply::<(u64, u64), ($T,), _, 2>(step::Uniform, [seed.into_var().value, index.value]);
            fn normal(seed: u64, index: Var<u64>) -> Self =
                apply::<(u64, u64), ($T,), _, 2>(step::Normal, [seed.into_var().value, index.value]);
        }
    };
}

vars! {
    f32, Complex32;
    f64, Complex64;
}

/// Builds an array element from its members. Unlike `from_members`, it needs no bound `[T; N]: Element`, which code
/// that is generic over `N` cannot meet.
fn joined<Member, Whole, const N: usize>(members: [Var<Member>; N]) -> Var<Whole> {
    elementwise(members.map(|member| member.value), |builder, members| builder.array(&members))
}

/// `N` consecutive entries of a matrix or vector, starting at entry `first`.
fn entries<T, Whole, const N: usize>(whole: Var<Whole>, first: usize) -> [Var<T>; N] {
    std::array::from_fn(|k| {
        elementwise([whole.value], |builder, [x]| builder.members(x, first + k, 1))
    })
}

macro_rules! matrices {
    ($([$($generics:tt)*] $Whole:ty, $N:tt;)+) => {$(
        impl<T: Element, $($generics)*> Matrix<$N> for Var<$Whole>
        where
            Var<T>: Numeric,
        {
            type Entry = Var<T>;
            type Vector = Var<[T; $N]>;

            fn into_rows(self) -> [[Var<T>; $N]; $N] {
                std::array::from_fn(|row| entries(self, row * $N))
            }
            fn from_rows(rows: [[Var<T>; $N]; $N]) -> Self {
                joined(rows.map(joined::<T, [T; $N], $N>))
            }
            fn entries_of(vector: Self::Vector) -> [Var<T>; $N] {
                entries(vector, 0)
            }
            fn vector_of(entries: [Var<T>; $N]) -> Self::Vector {
                joined(entries)
            }
        }
    )+};
}

matrices! {
    [const N: usize] [[T; N]; N], N;
    [] [T; 4], 2;
}
