//! Device memory and pinned host memory.

use super::context::Context;
use super::driver::{self, Handle, call, from_cust};
use super::resource::{InContext, Owned};
use crate::buffer::out_of_memory;
use crate::{Error, Result};
use cust::memory::DeviceBuffer;
use std::ptr;
use std::sync::Arc;

/// Freeing it waits for the kernels that may still use it. NVIDIA documents only that it may, so a
/// test holds the driver to it.
#[derive(Debug)]
pub struct DeviceMemory(InContext<DeviceBuffer<u8>>);

impl DeviceMemory {
    /// Zeros, which any stream may use at once.
    pub fn zeroed<T>(context: &Arc<Context>, len: usize, stream: Handle) -> Result<Self> {
        let bytes = bytes_of::<T>(len)?;
        // SAFETY: the bytes are set before anything can read them.
        let memory = InContext::new(context, || unsafe {
            let buffer = DeviceBuffer::<u8>::uninitialized(bytes)
                .map_err(from_cust("cuMemAlloc"))
                .map_err(name_the_size::<T>(len))?;
            if bytes > 0 {
                call!(cuMemsetD8Async(buffer.as_device_ptr().as_raw() as usize, 0, bytes, stream))?;
                call!(cuStreamSynchronize(stream))?;
            }
            Ok(buffer)
        });
        memory.map(Self)
    }

    pub fn address<T>(&self) -> *mut T {
        ptr::without_provenance_mut(self.0.as_device_ptr().as_raw() as usize)
    }
}

/// Host memory that copies and kernels reach at the same address.
#[derive(Debug)]
pub struct PinnedMemory(InContext<Owned>);

impl PinnedMemory {
    pub fn zeroed<T>(context: &Arc<Context>, len: usize) -> Result<Self> {
        // Never empty, so that the address is one that a slice may have.
        let bytes = bytes_of::<T>(len)?.max(1);
        let flags = driver::HOST_ALLOC_PORTABLE_AND_MAPPED;
        let memory = InContext::new(context, || {
            // SAFETY: the pointer is to a local.
            Owned::new(driver::cuMemFreeHost, |address| unsafe {
                call!(cuMemHostAlloc(address, bytes, flags))
            })
        });
        let memory = Self(memory.map_err(name_the_size::<T>(len))?);
        // SAFETY: the allocation has this many bytes.
        unsafe { memory.address::<u8>().write_bytes(0, bytes) };
        Ok(memory)
    }

    pub fn address<T>(&self) -> *mut T {
        self.0.handle.0.cast()
    }
}

fn bytes_of<T>(len: usize) -> Result<usize> {
    std::alloc::Layout::array::<T>(len)
        .map(|layout| layout.size())
        .map_err(|_| out_of_memory::<T>(len))
}

fn name_the_size<T>(len: usize) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::OutOfMemory { .. } => out_of_memory::<T>(len),
        other => other,
    }
}
