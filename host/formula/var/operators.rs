//! Operators, between any two types that have them as single numbers.

use super::{Handle, IntoVar, Var, apply, as_one_of, convert, step};
use crate::{
    Complex32, Complex64, ComplexBf16, ComplexF16, Element, ElementOrBool, PartOf, bf16, f16, op,
};
use std::ops::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Div, DivAssign,
    Mul, MulAssign, Neg, Not, Rem, RemAssign, Shl, Shr, Sub, SubAssign,
};

macro_rules! as_floating {
    ($U:ident = $T:ty => $then:expr) => {
        as_one_of!($U = $T, [Complex32, Complex64, ComplexF16, ComplexBf16, f32, f64, f16, bf16] => $then)
    };
}

macro_rules! as_complex {
    ($U:ident = $T:ty => $then:expr) => {
        as_one_of!($U = $T, [Complex32, Complex64, ComplexF16, ComplexBf16] => $then)
    };
}

/// A row has the steps for whole numbers, for floats of one kind, and for a real number on the right
/// and on the left of a complex one. The result is a `C`.
macro_rules! steps {
    ($($name:ident($a:ident, $b:ident): $whole:path, $alike:path, $real_right:path, $real_left:path [$($turned:ident),+] $Left:ty, $Right:ty;)+) => {$(
        fn $name<A: Element, B: Element, C: Element>($a: Handle, $b: Handle) -> Handle {
            if const { !C::KIND.is_floating() } {
                apply::<(C, C), (C,), _>($whole, &[$a, $b])
            } else if const { A::KIND.is_complex() == B::KIND.is_complex() } {
                as_floating!(T = C => apply::<(T, T), (T,), _>($alike, &[convert::<A, T>($a), convert::<B, T>($b)]))
            } else if const { A::KIND.is_complex() } {
                as_complex!(Z = C => apply::<(Z, PartOf<Z>), (Z,), _>($real_right, &[$a, $b]))
            } else {
                as_complex!(Z = C => apply::<($Left, $Right), (Z,), _>($real_left, &[$($turned),+]))
            }
        }
    )+};
}

steps! {
    add(a, b): step::WholeAdd, op::Add, step::AddReal, step::AddReal [b, a] Z, PartOf<Z>;
    sub(a, b): step::WholeSub, op::Sub, step::SubReal, step::RealSub [a, b] PartOf<Z>, Z;
    mul(a, b): step::WholeMul, op::Mul, op::MulReal, op::MulReal [b, a] Z, PartOf<Z>;
    div(a, b): step::WholeDiv, op::Div, step::DivReal, step::RealDiv [a, b] PartOf<Z>, Z;
}

fn rem<A: Element, B: Element, C: Element>(a: Handle, b: Handle) -> Handle {
    if const { !C::KIND.is_floating() } {
        apply::<(C, C), (C,), _>(step::WholeRem, &[a, b])
    } else if const { C::KIND.is_complex() } {
        as_complex!(Z = C => apply::<(Z, Z), (Z,), _>(step::ComplexRem, &[a, b]))
    } else {
        let widened = [convert::<A, C::Scalar>(a), convert::<B, C::Scalar>(b)];
        convert::<C::Scalar, C>(apply::<(C::Scalar, C::Scalar), (C::Scalar,), _>(
            step::rem,
            &widened,
        ))
    }
}

macro_rules! bitwise {
    ($($name:ident $step:path;)+) => {$(
        #[allow(clippy::extra_unused_type_parameters, reason = "it is called as the others are")]
        fn $name<A, B, C: Element>(a: Handle, b: Handle) -> Handle {
            apply::<(C, C), (C,), _>($step, &[a, b])
        }
    )+};
}

bitwise! {
    bitand step::And;
    bitor step::Or;
    bitxor step::Xor;
}

macro_rules! operators {
    ($($Operator:ident $method:ident $Assigning:ident $assign:ident;)+) => {$(
        operators!(@right $Operator $method $Assigning $assign: Var<B>, B);
    )+};
    (@right $Operator:ident $method:ident $Assigning:ident $assign:ident: $($Right:ty),+) => {$(
        impl<A, B, C> $Operator<$Right> for Var<A>
        where
            A: ElementOrBool + $Operator<B, Output = C>,
            B: ElementOrBool,
            C: ElementOrBool,
        {
            type Output = Var<C>;

            fn $method(self, right: $Right) -> Var<C> {
                Var::of($method::<A::Stored, B::Stored, C::Stored>(self.handle, IntoVar::<B>::into_var(right).handle))
            }
        }

        impl<A, B, C> $Assigning<$Right> for Var<A>
        where
            A: ElementOrBool + $Assigning<B> + $Operator<B, Output = C>,
            B: ElementOrBool,
            C: ElementOrBool,
        {
            fn $assign(&mut self, right: $Right) {
                let result: Var<C> = $Operator::$method(*self, IntoVar::<B>::into_var(right));
                self.handle = convert::<C::Stored, A::Stored>(result.handle);
            }
        }
    )+};
}

operators! {
    Add add AddAssign add_assign;
    Sub sub SubAssign sub_assign;
    Mul mul MulAssign mul_assign;
    Div div DivAssign div_assign;
    Rem rem RemAssign rem_assign;
    BitAnd bitand BitAndAssign bitand_assign;
    BitOr bitor BitOrAssign bitor_assign;
    BitXor bitxor BitXorAssign bitxor_assign;
}

/// A number on the left. Each pair is named, because a blanket would send the compiler round in circles.
macro_rules! number_first {
    ($($A:ty: $($B:ty),+;)+) => {$($(
        number_first!(@pair $A, $B: Add add, Sub sub, Mul mul, Div div);
    )+)+};
    (@pair $A:ty, $B:ty: $($Operator:ident $method:ident),+) => {$(
        impl $Operator<Var<$B>> for $A {
            type Output = Var<<$A as $Operator<$B>>::Output>;

            #[inline] // So that only a program that uses it compiles its loop.
            fn $method(self, right: Var<$B>) -> Self::Output {
                $Operator::$method(Var::<$A>::from(self), right)
            }
        }
    )+};
}

number_first! {
    Complex32: Complex32, Complex64, f32;
    Complex64: Complex64, Complex32, f64;
    ComplexF16: ComplexF16, f16;
    ComplexBf16: ComplexBf16, bf16;
    f32: f32, Complex32;
    f64: f64, Complex64;
    f16: f16, ComplexF16;
    bf16: bf16, ComplexBf16;
    i8: i8; u8: u8; i16: i16; i32: i32; u32: u32; i64: i64; u64: u64;
}

impl<T: Element + Neg<Output = T>> Neg for Var<T> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::of(if const { T::KIND.is_floating() } {
            as_floating!(F = T => apply::<(F,), (F,), _>(op::Neg, &[self.handle]))
        } else {
            sub::<T, T, T>(Self::after(super::Step::Zero, &[]).handle, self.handle)
        })
    }
}

impl<T: ElementOrBool + Not<Output = T>> Not for Var<T> {
    type Output = Self;

    fn not(self) -> Self {
        if std::any::TypeId::of::<T>() == std::any::TypeId::of::<bool>() {
            let zero = Self::after(super::Step::Zero, &[]).handle;
            return Self::of(apply::<(u8, u8), (u8,), _>(step::Equal, &[self.handle, zero]));
        }
        Self::of(apply::<(T::Stored,), (T::Stored,), _>(step::Not, &[self.handle]))
    }
}

macro_rules! shifts {
    ($($Operator:ident $method:ident $step:path;)+) => {$(
        /// The count is taken modulo the number of bits.
        impl<T: Element + $Operator<u32, Output = T>, N: IntoVar<u32>> $Operator<N> for Var<T> {
            type Output = Self;

            fn $method(self, count: N) -> Self {
                Self::of(apply::<(T, u32), (T,), _>($step, &[self.handle, count.into_var().handle]))
            }
        }
    )+};
}

shifts! {
    Shl shl step::ShiftLeft;
    Shr shr step::ShiftRight;
}
