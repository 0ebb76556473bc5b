//! The arguments of a call: tuples of coefficients, inputs and outputs.
//!
//! These traits are sealed by their methods, which return types that users cannot name.

use crate::view::Region;
use crate::{
    Access, AsView, AsViewMut, Backend, Buffer, Cpu, Element, Elements, View, ViewMut, ViewOf,
};

pub(crate) use argand_kernels::skeleton::MAX_OPERANDS;

/// The operands of one role. A coefficient that is passed by value has no region.
#[derive(Default)]
pub struct Regions(pub(crate) [Option<Region>; MAX_OPERANDS]);

/// A coefficient: a value, or a reference to a vector in the backend's memory.
///
/// The vector has one element, or one for each column of a block. It is read when the kernel runs,
/// so a reduction can feed a later call without the host waiting for either.
pub trait Coefficient<B: Backend, T: Element> {
    #[doc(hidden)]
    fn lend(&self) -> (T, Option<Region>);
}

impl<B: Backend, T: Element> Coefficient<B, T> for T {
    fn lend(&self) -> (T, Option<Region>) {
        (*self, None)
    }
}

/// A blanket over `AsView` would overlap the one for values.
macro_rules! coefficients_in_memory {
    ($([$($generics:tt)*] $B:ty, $Vector:ty $(, where T: $Bound:path)?;)+) => {$(

        impl<T: Element $(+ $Bound)?, $($generics)*> Coefficient<$B, T> for $Vector {
            fn lend(&self) -> (T, Option<Region>) {
                (T::default(), Some(AsView::<$B, T>::as_view(self).region))
            }
        }
    )+};
}

coefficients_in_memory! {
    [B: Backend] B, &Buffer<B, T>;
    [B: Backend] B, View<'_, B, T>;
    [B: Backend, A: Access] B, &ViewOf<B, T, A>;
    [] Cpu, &[T];
    [] Cpu, &Vec<T>;
    [const N: usize] Cpu, &[T; N];
}

#[cfg(feature = "cuda")]
coefficients_in_memory! {
    [] crate::Gpu, &cust::memory::DeviceBuffer<T>, where T: cust::memory::DeviceCopy;
}

/// In the inputs of [`Backend::apply`], stands for output number `K`, which is then updated in
/// place.
#[derive(Clone, Copy, Debug)]
pub struct InPlace<const K: usize>;

/// Where an input's elements come from.
#[derive(Clone, Copy)]
pub enum Source {
    Own(Region),
    Output(usize),
}

/// An input of [`Backend::apply`]: a view, a reference to an operand, or [`InPlace`]. `O` is the tuple of
/// output types.
pub trait Input<B: Backend, T: Element, O> {
    #[doc(hidden)]
    fn source(&self) -> Source;
}

impl<B: Backend, T: Element, O, V: AsView<B, T> + ?Sized> Input<B, T, O> for &V {
    fn source(&self) -> Source {
        Source::Own(V::as_view(self).region)
    }
}

impl<B: Backend, T: Element, O> Input<B, T, O> for View<'_, B, T> {
    fn source(&self) -> Source {
        Source::Own(self.region)
    }
}

/// An output of [`Backend::apply`]: a mutable view, or a mutable reference to an operand.
///
/// An operand by value is refused, because its result would be lost:
///
/// ```compile_fail,E0277
/// # use argand::{Backend, Complex32, Cpu, op};
/// let out = [Complex32::ZERO];
/// Cpu::new().apply(op::Conj, (), (&[Complex32::I],), (out,));
/// ```
pub trait Output<B: Backend, T: Element> {
    #[doc(hidden)]
    fn region(&mut self) -> Region;
}

impl<B: Backend, T: Element, V: AsViewMut<B, T> + ?Sized> Output<B, T> for &mut V {
    fn region(&mut self) -> Region {
        V::as_view_mut(self).region
    }
}

impl<B: Backend, T: Element> Output<B, T> for ViewMut<'_, B, T> {
    fn region(&mut self) -> Region {
        self.region
    }
}

/// A tuple of [`Coefficient`]s for the types in `C`.
pub trait Coefficients<B: Backend, C: Elements> {
    #[doc(hidden)]
    fn lend(&self) -> (C, Regions);
}

/// A tuple of [`Input`]s for the types in `I`.
pub trait Inputs<B: Backend, I: Elements, O> {
    #[doc(hidden)]
    fn sources(&self) -> [Option<Source>; MAX_OPERANDS];
}

/// A tuple of [`Output`]s for the types in `O`.
pub trait Outputs<B: Backend, O: Elements> {
    #[doc(hidden)]
    fn lend(&mut self) -> Regions;
}

fn padded<V: Copy, const N: usize>(values: [Option<V>; N]) -> [Option<V>; MAX_OPERANDS] {
    argand_kernels::skeleton::unrolled(|k| values.get(k).copied().flatten())
}

macro_rules! tuples {
    ($(($($k:tt $T:ident $V:ident),*))+) => {$(
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple uses nothing")]
        impl<B: Backend, $($T: Element, $V: Coefficient<B, $T>),*> Coefficients<B, ($($T,)*)> for ($($V,)*) {
            fn lend(&self) -> (($($T,)*), Regions) {
                let lent = ($(self.$k.lend(),)*);
                (($(lent.$k.0,)*), Regions(padded([$(lent.$k.1),*])))
            }
        }

        impl<B: Backend, O, $($T: Element, $V: Input<B, $T, O>),*> Inputs<B, ($($T,)*), O> for ($($V,)*) {
            fn sources(&self) -> [Option<Source>; MAX_OPERANDS] {
                padded([$(Some(self.$k.source())),*])
            }
        }

        impl<B: Backend, $($T: Element, $V: Output<B, $T>),*> Outputs<B, ($($T,)*)> for ($($V,)*) {
            fn lend(&mut self) -> Regions {
                Regions(padded([$(Some(self.$k.region())),*]))
            }
        }

        tuples!(@in_place [$($T),*] $($k $T)*);
    )+};
    (@in_place $all:tt $($k:tt $T:ident)*) => { $(tuples!(@one $all $k $T);)* };
    (@one [$($All:ident),+] $k:tt $T:ident) => {

        impl<B: Backend, $($All: Element),+> Input<B, $T, ($($All,)+)> for InPlace<$k> {
            fn source(&self) -> Source {
                Source::Output($k)
            }
        }
    };
}

tuples!(() (0 P V) (0 P V, 1 Q W) (0 P V, 1 Q W, 2 R X) (0 P V, 1 Q W, 2 R X, 3 S Y));
