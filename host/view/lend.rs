//! What can be an operand.

use super::{Access, View, ViewMut, ViewOf};
use crate::region::{Home, Region};
use crate::{Cpu, Plain};

/// Something that lends its elements for reading: a [`Buffer`](crate::Buffer), a view, for `Cpu`
/// a slice, and for `Gpu` cust's `DeviceBuffer`. Your own containers may implement it.
pub trait AsView<B, T: Plain> {
    /// All the elements.
    fn as_view(&self) -> View<'_, B, T>;
}

/// Something that lends its elements for writing.
pub trait AsViewMut<B, T: Plain>: AsView<B, T> {
    /// All the elements.
    fn as_view_mut(&mut self) -> ViewMut<'_, B, T>;
}

impl<B, T: Plain, A: Access> AsView<B, T> for ViewOf<B, T, A> {
    fn as_view(&self) -> View<'_, B, T> {
        self.view()
    }
}

impl<B, T: Plain> AsViewMut<B, T> for ViewMut<'_, B, T> {
    fn as_view_mut(&mut self) -> ViewMut<'_, B, T> {
        self.view_mut()
    }
}

macro_rules! host_containers {
    ($($(const $N:ident,)? for $Container:ty;)+) => {$(
        impl<T: Plain $(, const $N: usize)?> AsView<Cpu, T> for $Container {
            fn as_view(&self) -> View<'_, Cpu, T> {
                View::new(Region::vector(self.as_ptr(), self.len(), Home::Host))
            }
        }

        impl<T: Plain $(, const $N: usize)?> AsViewMut<Cpu, T> for $Container {
            fn as_view_mut(&mut self) -> ViewMut<'_, Cpu, T> {
                let len = self.len();
                ViewMut::new(Region::vector(self.as_mut_ptr(), len, Home::Host))
            }
        }
    )+};
}

host_containers! {
    for [T];
    for Vec<T>;
    for Box<[T]>;
    const N, for [T; N];
}

impl<B, T: Plain, V: AsView<B, T> + ?Sized> AsView<B, T> for &V {
    fn as_view(&self) -> View<'_, B, T> {
        V::as_view(self)
    }
}

impl<B, T: Plain, V: AsView<B, T> + ?Sized> AsView<B, T> for &mut V {
    fn as_view(&self) -> View<'_, B, T> {
        V::as_view(self)
    }
}

impl<B, T: Plain, V: AsViewMut<B, T> + ?Sized> AsViewMut<B, T> for &mut V {
    fn as_view_mut(&mut self) -> ViewMut<'_, B, T> {
        V::as_view_mut(self)
    }
}
