//! Conversions, half types, and the four operators between any types that have them.

use super::{Builder, Value};
use crate::description::Description;
use crate::{
    Complex32, Complex64, ComplexBf16, ComplexF16, ComplexOf, Element, ElementKind, Floating,
    MagnitudeOf, PartOf, Wide, bf16, f16, op,
};
use argand_kernels::formula::op as step;
use arrayvec::ArrayVec;

/// Evaluates `$then` with `$U` as whichever of these types has `$T`'s kind. Only that arm is compiled.
macro_rules! as_one_of {
    ($U:ident = $T:ty, $($rest:tt)+) => {
        as_one_of!($U of <$T as $crate::Element>::KIND, $($rest)+)
    };
    ($U:ident of $kind:expr, [$($Candidate:ty),+] => $then:expr) => {
        $(if const { $kind as u8 == <$Candidate as $crate::Element>::KIND as u8 } {
            type $U = $Candidate;
            $then
        } else)+ {
            unreachable!("the bounds allow no other type")
        }
    };
}
pub(crate) use as_one_of;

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

/// Defines the binary operators. Each line names four steps: for integers, for two floats that are both real or both
/// complex, for complex with real, and for real with complex. A real operand is not made complex, which saves
/// instructions and keeps infinities from turning into NaNs.
macro_rules! operators {
    ($($name:ident($a:ident, $b:ident): $whole:path, $alike:path, $real_right:path, $real_left:path [$($turned:ident),+] $Left:ty, $Right:ty;)+) => {$(
        /// The operator between an `A` and a `B`, whose result is a `C`.
        pub fn $name<A: Element, B: Element, C: Element>(&mut self, $a: Value, $b: Value) -> Value {
            if const { !C::KIND.is_floating() } {
                self.apply::<(C, C), (C,)>($whole, &[$a, $b])
            } else if const { A::KIND.is_complex() == B::KIND.is_complex() } {
                let alike = [self.convert::<A, C>($a), self.convert::<B, C>($b)];
                as_floating!(T = C => self.apply::<(T, T), (T,)>($alike, &alike))
            } else if const { A::KIND.is_complex() } {
                as_complex!(Z = C => self.apply::<(Z, PartOf<Z>), (Z,)>($real_right, &[$a, $b]))
            } else {
                as_complex!(Z = C => self.apply::<($Left, $Right), (Z,)>($real_left, &[$($turned),+]))
            }
        }
    )+};
}

impl Builder {
    operators! {
        add(a, b): step::WholeAdd, op::Add, step::AddReal, step::AddReal [b, a] Z, PartOf<Z>;
        sub(a, b): step::WholeSub, op::Sub, step::SubReal, step::RealSub [a, b] PartOf<Z>, Z;
        mul(a, b): step::WholeMul, op::Mul, op::MulReal, op::MulReal [b, a] Z, PartOf<Z>;
        div(a, b): step::WholeDiv, op::Div, step::DivReal, step::RealDiv [a, b] PartOf<Z>, Z;
    }

    /// The remainder that has the sign of `a`.
    pub fn rem<A: Element, B: Element, C: Element>(&mut self, a: Value, b: Value) -> Value {
        if const { !C::KIND.is_floating() } {
            self.apply::<(C, C), (C,)>(step::WholeRem, &[a, b])
        } else if const { C::KIND.is_complex() } {
            as_complex!(Z = C => self.apply::<(Z, Z), (Z,)>(step::ComplexRem, &[a, b]))
        } else {
            let widened = [self.convert::<A, C::Scalar>(a), self.convert::<B, C::Scalar>(b)];
            let rest = self.apply::<(C::Scalar, C::Scalar), (C::Scalar,)>(step::rem, &widened);
            self.convert::<C::Scalar, C>(rest)
        }
    }

    /// −x. A whole number wraps.
    pub fn neg<T: Element>(&mut self, x: Value) -> Value {
        if const { T::KIND.is_floating() } {
            as_floating!(F = T => self.apply::<(F,), (F,)>(op::Neg, &[x]))
        } else {
            let zero = self.zero(T::KIND);
            self.sub::<T, T, T>(zero, x)
        }
    }

    /// The nearest `U` to a `T`.
    #[inline]
    pub fn convert<T: Element, U: Element>(&mut self, x: Value) -> Value {
        if const { T::KIND as u8 == U::KIND as u8 } {
            x
        } else {
            self.apply::<(T,), (U,)>(step::Convert, &[x])
        }
    }

    /// Applies a row to values of `T`'s precision, computing at the precision that `T` widens to. So a half type is
    /// widened first, and each result is rounded once.
    #[inline]
    pub fn widened_row<T: Floating>(
        &mut self,
        row: &'static Description,
        arguments: &[Value],
    ) -> ArrayVec<Value, 2> {
        if const { T::KIND.part().size() > 2 } {
            let whole = self.row(row, arguments);
            return self.results(whole);
        }
        let widened: ArrayVec<_, 8> = arguments.iter().map(|&x| self.widened::<T>(x)).collect();
        let whole = self.row(row, &widened);
        self.results(whole).into_iter().map(|x| self.rounded::<T>(x)).collect()
    }

    /// Widens a real or complex value of `T`'s precision to the precision that `T` computes in. A value of any other
    /// type is returned as it is.
    pub fn widened<T: Floating>(&mut self, x: Value) -> Value {
        match self.kind_of(x) {
            kind if kind == Some(T::KIND.part()) => self.convert::<MagnitudeOf<T>, T::Scalar>(x),
            kind if kind == Some(<ComplexOf<MagnitudeOf<T>>>::KIND) => {
                self.convert::<ComplexOf<MagnitudeOf<T>>, Wide<T>>(x)
            }
            _ => x,
        }
    }

    /// The inverse of `widened`: rounds a value back to `T`'s precision.
    pub fn rounded<T: Floating>(&mut self, x: Value) -> Value {
        match self.kind_of(x) {
            kind if kind == Some(T::Scalar::KIND) => self.convert::<T::Scalar, MagnitudeOf<T>>(x),
            kind if kind == Some(<Wide<T>>::KIND) => {
                self.convert::<Wide<T>, ComplexOf<MagnitudeOf<T>>>(x)
            }
            _ => x,
        }
    }

    fn kind_of(&mut self, x: Value) -> Option<ElementKind> {
        self.type_of(x)?.kind()
    }
}
