//! cust's context, streams and buffers. To change a buffer's element type use `view_as`: cust's own
//! `cast` frees the memory when the sizes differ.

use super::driver::Handle;
use super::queue::Queue;
use crate::region::{Home, Region};
use crate::request::Source;
use crate::{
    Access, AsView, AsViewMut, Coefficient, Element, Gpu, Plain, Result, View, ViewMut, ViewOf,
};
use cust::memory::{DeviceBuffer, DeviceCopy, DeviceSlice};
use std::ptr;
use std::sync::Arc;

impl Gpu {
    /// The device's primary context.
    pub fn context(&self) -> &cust::context::Context {
        &self.context.cust
    }

    /// The same device, on a stream of cust's.
    pub fn on_cust_stream(&self, stream: Arc<cust::stream::Stream>) -> Result<Self> {
        // SAFETY: the queue keeps the stream alive.
        let queue =
            unsafe { Queue::on_handle(&self.context, Handle(stream.as_inner().cast()), stream) };
        queue.map(|queue| self.with_queue(queue))
    }
}

fn address<T: DeviceCopy>(slice: &DeviceSlice<T>) -> *const T {
    ptr::without_provenance(slice.as_device_ptr().as_raw() as usize)
}

impl<T: Plain + DeviceCopy> AsView<Gpu, T> for DeviceBuffer<T> {
    fn as_view(&self) -> View<'_, Gpu, T> {
        View::new(Region::vector(address(self), self.len(), Home::Unknown))
    }
}

impl<T: Plain + DeviceCopy> AsViewMut<Gpu, T> for DeviceBuffer<T> {
    fn as_view_mut(&mut self) -> ViewMut<'_, Gpu, T> {
        ViewMut::new(self.as_view().region)
    }
}

impl<T: Plain + DeviceCopy, A: Access> ViewOf<Gpu, T, A> {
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

impl<T: Element + DeviceCopy> Coefficient<Gpu, T> for &DeviceBuffer<T> {
    fn source(&self) -> Source {
        Source::Memory(self.as_view().region)
    }
}
