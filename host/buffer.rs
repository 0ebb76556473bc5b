//! Memory that a backend owns.

use crate::engine::{Allocation, out_of_memory};
use crate::{AsView, AsViewMut, Cpu, Plain, Result, View, ViewMut};
use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeBounds;

/// A vector in the memory of backend `B`, from [`Backend::zeros`](crate::Backend::zeros) or
/// [`Backend::upload`](crate::Backend::upload). It may outlive the backend.
pub struct Buffer<B, T> {
    pub(crate) memory: Allocation,
    holds: PhantomData<fn() -> (B, T)>,
}

impl<B, T: Plain> Buffer<B, T> {
    pub(crate) fn new(memory: Allocation) -> Self {
        Self { memory, holds: PhantomData }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.memory.region.rows()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.memory.region.is_empty()
    }

    /// The address of the first element: a device pointer for `Gpu`, where dropping the buffer will
    /// then wait for the device.
    pub fn as_ptr(&self) -> *const T {
        self.view().as_ptr()
    }

    /// The address of the first element, for writing.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.view_mut().as_mut_ptr()
    }

    /// All the elements, for reading.
    pub fn view(&self) -> View<'_, B, T> {
        View::new(self.memory.region)
    }

    /// All the elements, for writing.
    pub fn view_mut(&mut self) -> ViewMut<'_, B, T> {
        ViewMut::new(self.memory.region)
    }

    /// A range of the elements, for reading.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<View<'_, B, T>> {
        self.view().slice(range)
    }

    /// A range of the elements, for writing.
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> Result<ViewMut<'_, B, T>> {
        self.view_mut().slice(range)
    }

    /// The same bytes as another type, for reading.
    pub fn view_as<U: Plain>(&self) -> Result<View<'_, B, U>> {
        self.view().view_as()
    }

    /// The same bytes as another type, for writing.
    pub fn view_as_mut<U: Plain>(&mut self) -> Result<ViewMut<'_, B, U>> {
        self.view_mut().view_as()
    }
}

impl<T: Plain> Buffer<Cpu, T> {
    /// The elements, with no copy.
    pub fn as_slice(&self) -> &[T] {
        // SAFETY: the buffer owns this many elements, and `Cpu`'s calls have all finished.
        unsafe { std::slice::from_raw_parts(self.as_ptr(), self.len()) }
    }

    /// The elements for writing, with no copy.
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        // SAFETY: as for `as_slice`.
        unsafe { std::slice::from_raw_parts_mut(self.as_mut_ptr(), self.len()) }
    }
}

impl<B, T: Plain> AsView<B, T> for Buffer<B, T> {
    fn as_view(&self) -> View<'_, B, T> {
        self.view()
    }
}

impl<B, T: Plain> AsViewMut<B, T> for Buffer<B, T> {
    fn as_view_mut(&mut self) -> ViewMut<'_, B, T> {
        self.view_mut()
    }
}

impl<B, T> fmt::Debug for Buffer<B, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Buffer").field(&self.memory.region).finish()
    }
}

/// Zeros in host memory, or an error where `vec!` would abort.
pub(crate) fn host_zeros<T: Plain>(len: usize) -> Result<Vec<T>> {
    let mut zeros = Vec::new();
    zeros.try_reserve_exact(len).map_err(|_| out_of_memory(T::TYPE, len))?;
    // SAFETY: any bits are a plain value.
    zeros.resize(len, unsafe { std::mem::zeroed() });
    Ok(zeros)
}
