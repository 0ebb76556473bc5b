//! Operators, between any two types that have them as single numbers.

use super::{IntoVar, Var, apply, elementwise, recorded, step};
use crate::formula::{Builder, Value};
use crate::{
    Arithmetic, Complex32, Complex64, ComplexBf16, ComplexF16, Element, ElementKind, ElementOrBool,
    bf16, f16,
};
use std::iter::Sum;
use std::ops::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Div, DivAssign,
    Mul, MulAssign, Neg, Not, Rem, RemAssign, Shl, Shr, Sub, SubAssign,
};

macro_rules! bitwise {
    ($($name:ident $step:path;)+) => {$(
        #[allow(clippy::extra_unused_type_parameters, reason = "it is called as the builder's operators are")]
        fn $name<A, B, C: Element>(builder: &mut Builder, a: Value, b: Value) -> Value {
            builder.apply::<(C, C), (C,)>($step, &[a, b])
        }
    )+};
}

bitwise! {
    and step::And;
    or step::Or;
    xor step::Xor;
}

macro_rules! operators {
    ($($Operator:ident $method:ident $Assigning:ident $assign:ident $($step:ident)::+;)+) => {$(
        operators!(@right $Operator $method $Assigning $assign ($($step)::+::<A::Stored, B::Stored, C::Stored>): Var<B>, B);
    )+};
    (@right $Operator:ident $method:ident $Assigning:ident $assign:ident $step:tt: $($Right:ty),+) => {$(
        impl<A, B, C> $Operator<$Right> for Var<A>
        where
            A: ElementOrBool + $Operator<B, Output = C>,
            B: ElementOrBool,
            C: ElementOrBool,
        {
            type Output = Var<C>;

            fn $method(self, right: $Right) -> Var<C> {
                elementwise([self.value, IntoVar::<B>::into_var(right).value], |builder, [a, b]| $step(builder, a, b))
            }
        }

        impl<A, B, C> $Assigning<$Right> for Var<A>
        where
            A: ElementOrBool + $Assigning<B> + $Operator<B, Output = C>,
            B: ElementOrBool,
            C: ElementOrBool,
        {
            fn $assign(&mut self, right: $Right) {
                let right = IntoVar::<B>::into_var(right).value;
                self.value = recorded(|recorder| {
                    let (a, b) = (recorder.by_reference(&self.value), recorder.by_value(right));
                    let result = $step(recorder.builder(), a, b);
                    let new = recorder.builder().convert::<C::Stored, A::Stored>(result);
                    recorder.note_assignment(&self.value, new);
                    new
                });
            }
        }
    )+};
}

operators! {
    Add add AddAssign add_assign Builder::add;
    Sub sub SubAssign sub_assign Builder::sub;
    Mul mul MulAssign mul_assign Builder::mul;
    Div div DivAssign div_assign Builder::div;
    Rem rem RemAssign rem_assign Builder::rem;
    BitAnd bitand BitAndAssign bitand_assign and;
    BitOr bitor BitOrAssign bitor_assign or;
    BitXor bitxor BitXorAssign bitxor_assign xor;
}

/// Adds the values in order, from the first. The sum of none is zero.
///
/// ```
/// # use argand::{Backend, Cpu};
/// let (x, taps, mut out) = ([1.0, 2.0, 4.0, 8.0], [0.5, 0.25], [0.0; 3]);
/// Cpu::new().fuse((&x, &mut out), |(x, out)| *out = (0..2).map(|k| x.slice_axis(0, k..k + 3) * taps[k]).sum())?;
/// assert_eq!(out, [1.0, 2.0, 4.0]);
/// # Ok::<(), argand::Error>(())
/// ```
impl<T: Element + Arithmetic> Sum for Var<T> {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.reduce(|sum, value| sum + value).unwrap_or_else(|| T::default().into())
    }
}

impl<'a, T: Element + Arithmetic> Sum<&'a Self> for Var<T> {
    fn sum<I: Iterator<Item = &'a Self>>(values: I) -> Self {
        values.copied().sum()
    }
}

/// Operators with a plain number on the left. Each pair of types is listed, because a blanket impl would make trait
/// resolution recurse without end.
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
    i8: i8; u8: u8; i16: i16; u16: u16; i32: i32; u32: u32; i64: i64; u64: u64;
}

impl<T: Element + Neg<Output = T>> Neg for Var<T> {
    type Output = Self;

    fn neg(self) -> Self {
        elementwise([self.value], |builder, [x]| builder.neg::<T>(x))
    }
}

impl<T: ElementOrBool + Not<Output = T>> Not for Var<T> {
    type Output = Self;

    fn not(self) -> Self {
        if std::any::TypeId::of::<T>() == std::any::TypeId::of::<bool>() {
            return elementwise([self.value], |builder, [x]| {
                let zero = builder.zero(ElementKind::U8);
                builder.apply::<(u8, u8), (u8,)>(step::Equal, &[x, zero])
            });
        }
        apply::<(T::Stored,), (T::Stored,), _, 1>(step::Not, [self.value])
    }
}

macro_rules! shifts {
    ($($Operator:ident $method:ident $step:path;)+) => {$(
        /// The count is taken modulo the number of bits.
        impl<T: Element + $Operator<u32, Output = T>, N: IntoVar<u32>> $Operator<N> for Var<T> {
            type Output = Self;

            fn $method(self, count: N) -> Self {
                apply::<(T, u32), (T,), _, 2>($step, [self.value, count.into_var().value])
            }
        }
    )+};
}

shifts! {
    Shl shl step::ShiftLeft;
    Shr shr step::ShiftRight;
}
