//! The arguments of a call: tuples of coefficients, inputs and outputs.
//!
//! These traits are sealed by their methods, which return types that users cannot name.

use crate::request::{Arguments, Source};
use crate::{Access, AsView, AsViewMut, Buffer, Cpu, Element, Elements, View, ViewMut, ViewOf};
use argand_kernels::Role;

/// A coefficient: a value, or a reference to a vector in the backend's memory.
///
/// The vector has one element, or one for each column of a block. It is read when the kernel runs,
/// so a reduction can feed a later call without the host waiting for either.
pub trait Coefficient<B, T: Element> {
    #[doc(hidden)]
    fn source(&self) -> Source;
}

impl<B, T: Element> Coefficient<B, T> for T {
    fn source(&self) -> Source {
        Source::Value((&raw const *self).cast())
    }
}

/// Each type is listed, because a blanket impl over `AsView` would overlap the impl for plain values.
macro_rules! coefficients_in_memory {
    ($([$($generics:tt)*] $B:ty, $Vector:ty;)+) => {$(
        impl<T: Element, $($generics)*> Coefficient<$B, T> for $Vector {
            fn source(&self) -> Source {
                Source::Memory(AsView::<$B, T>::as_view(self).region)
            }
        }
    )+};
}

coefficients_in_memory! {
    [B] B, &Buffer<B, T>;
    [B] B, View<'_, B, T>;
    [B, A: Access] B, &ViewOf<B, T, A>;
    [] Cpu, &[T];
    [] Cpu, &Vec<T>;
    [const N: usize] Cpu, &[T; N];
}

/// In the inputs of [`Backend::apply`](crate::Backend::apply), stands for output number `K`, which is then updated in
/// place.
#[derive(Clone, Copy, Debug)]
pub struct InPlace<const K: usize>;

/// An input of [`Backend::apply`](crate::Backend::apply): a view, a reference to an operand, or [`InPlace`]. `O` is the
/// tuple of output types.
pub trait Input<B, T: Element, O> {
    #[doc(hidden)]
    fn source(&self) -> Source;
}

impl<B, T: Element, O, V: AsView<B, T> + ?Sized> Input<B, T, O> for &V {
    fn source(&self) -> Source {
        Source::Memory(V::as_view(self).region)
    }
}

impl<B, T: Element, O> Input<B, T, O> for View<'_, B, T> {
    fn source(&self) -> Source {
        Source::Memory(self.region)
    }
}

/// An output of [`Backend::apply`](crate::Backend::apply): a mutable view, or a mutable reference to an operand.
///
/// An operand by value is refused, because its result would be lost:
///
/// ```compile_fail,E0277
/// # use argand::{Backend, Complex32, Cpu, op};
/// let out = [Complex32::ZERO];
/// Cpu::new().apply(op::Conj, (), (&[Complex32::I],), (out,));
/// ```
pub trait Output<B, T: Element> {
    #[doc(hidden)]
    fn source(&mut self) -> Source;
}

impl<B, T: Element, V: AsViewMut<B, T> + ?Sized> Output<B, T> for &mut V {
    fn source(&mut self) -> Source {
        Source::Memory(V::as_view_mut(self).region)
    }
}

impl<B, T: Element> Output<B, T> for ViewMut<'_, B, T> {
    fn source(&mut self) -> Source {
        Source::Memory(self.region)
    }
}

/// A tuple of [`Coefficient`]s for the types in `C`.
pub trait Coefficients<B, C: Elements> {
    #[doc(hidden)]
    fn lend(&self, arguments: &mut Arguments);
}

/// A tuple of [`Input`]s for the types in `I`.
pub trait Inputs<B, I: Elements, O> {
    #[doc(hidden)]
    fn lend(&self, arguments: &mut Arguments);
}

/// A tuple of [`Output`]s for the types in `O`.
pub trait Outputs<B, O: Elements> {
    #[doc(hidden)]
    fn lend(&mut self, role: Role, arguments: &mut Arguments);
}

macro_rules! tuples {
    ($(($($k:tt $T:ident $V:ident),*))+) => {$(
        #[allow(unused, reason = "the empty tuple uses nothing")]
        impl<B, $($T: Element, $V: Coefficient<B, $T>),*> Coefficients<B, ($($T,)*)> for ($($V,)*) {
            fn lend(&self, arguments: &mut Arguments) {
                $(arguments.push(Role::Coefficient, self.$k.source());)*
            }
        }

        #[allow(unused)]
        impl<B, O, $($T: Element, $V: Input<B, $T, O>),*> Inputs<B, ($($T,)*), O> for ($($V,)*) {
            fn lend(&self, arguments: &mut Arguments) {
                $(arguments.push(Role::Input, self.$k.source());)*
            }
        }

        #[allow(unused)]
        impl<B, $($T: Element, $V: Output<B, $T>),*> Outputs<B, ($($T,)*)> for ($($V,)*) {
            fn lend(&mut self, role: Role, arguments: &mut Arguments) {
                $(arguments.push(role, self.$k.source());)*
            }
        }

        tuples!(@in_place [$($T),*] $($k $T)*);
    )+};
    (@in_place $all:tt $($k:tt $T:ident)*) => { $(tuples!(@one $all $k $T);)* };
    (@one [$($All:ident),+] $k:tt $T:ident) => {
        impl<B, $($All: Element),+> Input<B, $T, ($($All,)+)> for InPlace<$k> {
            fn source(&self) -> Source {
                Source::Output($k)
            }
        }
    };
}

tuples! {
    ()
    (0 T0 V0)
    (0 T0 V0, 1 T1 V1)
    (0 T0 V0, 1 T1 V1, 2 T2 V2)
    (0 T0 V0, 1 T1 V1, 2 T2 V2, 3 T3 V3)
    (0 T0 V0, 1 T1 V1, 2 T2 V2, 3 T3 V3, 4 T4 V4)
    (0 T0 V0, 1 T1 V1, 2 T2 V2, 3 T3 V3, 4 T4 V4, 5 T5 V5)
    (0 T0 V0, 1 T1 V1, 2 T2 V2, 3 T3 V3, 4 T4 V4, 5 T5 V5, 6 T6 V6)
    (0 T0 V0, 1 T1 V1, 2 T2 V2, 3 T3 V3, 4 T4 V4, 5 T5 V5, 6 T6 V6, 7 T7 V7)
}
