//! Memory for one call.

use super::driver::{self, Handle};
use super::memory::DeviceMemory;
use super::queue::Queue;
use crate::{Error, Result};

/// Device memory for one call. If there is a pool, it is allocated and freed in stream order, which a graph can
/// capture. The context must be current while it lives.
pub enum Temporary<'a> {
    Pooled(Handle, &'a Queue),
    Own(DeviceMemory),
}

impl<'a> Temporary<'a> {
    pub fn new(queue: &'a Queue, bytes: u128) -> Result<Self> {
        let (size, context) = (usize::try_from(bytes.max(1)).unwrap_or(usize::MAX), &queue.context);
        let made = match &context.pool {
            _ if size > context.info.total_memory => Err(Error::OutOfMemory { bytes }),
            Some(pool) => {
                pool.allocate(size, &queue.stream).map(|address| Self::Pooled(address, queue))
            }
            None => queue.refuse_in_capture("a formula's temporary").and_then(|()| {
                DeviceMemory::zeroed(context, size, queue.stream.handle).map(Self::Own)
            }),
        };
        made.map_err(|error| {
            if let Error::OutOfMemory { .. } = error { Error::OutOfMemory { bytes } } else { error }
        })
    }

    pub fn address(&self) -> *mut u8 {
        match self {
            Self::Pooled(address, _) => address.0.cast(),
            Self::Own(memory) => memory.address(),
        }
    }
}

impl Drop for Temporary<'_> {
    fn drop(&mut self) {
        if let Self::Pooled(address, queue) = *self {
            // SAFETY: only this stream has used it, and the context is still current.
            unsafe { driver::cuMemFreeAsync(address, queue.stream.handle) };
        }
    }
}
