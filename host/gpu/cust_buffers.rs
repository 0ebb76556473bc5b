//! cust's buffers as operands. To change one's element type use `view_as`: cust's own `cast` frees
//! the memory when the sizes differ.

use crate::view::{Home, Region};
use crate::{Access, AsView, AsViewMut, Element, Gpu, Result, View, ViewMut, ViewOf};
use cust::memory::{DeviceBuffer, DeviceCopy, DeviceSlice};
use std::ptr;

fn address<T: DeviceCopy>(slice: &DeviceSlice<T>) -> *const T {
    ptr::without_provenance(slice.as_device_ptr().as_raw() as usize)
}

impl<T: Element + DeviceCopy> AsView<Gpu, T> for DeviceBuffer<T> {
    fn as_view(&self) -> View<'_, Gpu, T> {
        View::new(Region::vector(address(self), self.len(), Home::Unknown))
    }
}

impl<T: Element + DeviceCopy> AsViewMut<Gpu, T> for DeviceBuffer<T> {
    fn as_view_mut(&mut self) -> ViewMut<'_, Gpu, T> {
        ViewMut::new(self.as_view().region)
    }
}

impl<T: Element + DeviceCopy, A: Access> ViewOf<Gpu, T, A> {
    /// A view of cust's `DeviceSlice`.
    ///
    /// # Safety
    /// A `DeviceSlice` can outlive its buffer, so [`from_raw_parts`](Self::from_raw_parts)'s
    /// conditions apply.
    pub unsafe fn from_device_slice(slice: &DeviceSlice<T>) -> Result<Self> {
        // SAFETY: the caller's conditions.
        unsafe { Self::from_raw_parts(address(slice), slice.len()) }
    }
}
