//! Device memory outside the pool, and pinned host memory.

use super::context::Context;
use super::driver::{self, Handle, call};
use super::owned::Owned;
use super::resource::InContext;
use crate::Result;
use std::sync::Arc;

/// Device memory whose release waits for the whole device. NVIDIA documents only that `cuMemFree` may wait, so a test
/// checks that it does.
#[derive(Debug)]
pub struct DeviceMemory(InContext<Owned>);

impl DeviceMemory {
    /// Zeros, which any stream may use at once.
    pub fn zeroed(context: &Arc<Context>, bytes: usize, stream: Handle) -> Result<Self> {
        // SAFETY: it has this many bytes, and the stream is alive.
        Self::filled(context, bytes, stream, |memory| unsafe {
            call!(cuMemsetD8Async(memory, 0, bytes, stream))
        })
    }

    /// A copy of some host bytes, which any stream may use at once.
    pub fn holding(context: &Arc<Context>, bytes: &[u8], stream: Handle) -> Result<Self> {
        // SAFETY: both have this many bytes, and the stream is alive.
        let copy = |memory: Handle| unsafe {
            call!(cuMemcpyHtoDAsync_v2(memory.0.addr(), bytes.as_ptr(), bytes.len(), stream))
        };
        Self::filled(context, bytes.len(), stream, copy)
    }

    fn filled(
        context: &Arc<Context>,
        bytes: usize,
        stream: Handle,
        fill: impl FnOnce(Handle) -> Result<()>,
    ) -> Result<Self> {
        let memory = InContext::new(context, || {
            let memory = allocate(bytes)?;
            fill(memory.handle)?;
            // SAFETY: the stream is alive.
            unsafe { call!(cuStreamSynchronize(stream)) }.map(|()| memory)
        });
        memory.map(Self)
    }

    pub fn address(&self) -> *mut u8 {
        self.0.handle.0.cast()
    }
}

fn allocate(bytes: usize) -> Result<Owned> {
    // SAFETY: the pointer is to a local.
    Owned::new(driver::cuMemFree_v2, |address| unsafe { call!(cuMemAlloc_v2(address, bytes)) })
}

/// Waits for all work in the current context. If it can, it does so by allocating and freeing a byte, because
/// `cuCtxSynchronize` would invalidate a capture on any other thread.
pub fn wait_for_the_device() {
    if allocate(1).is_err() {
        // SAFETY: it takes no argument.
        unsafe { driver::cuCtxSynchronize() };
    }
}

/// Host memory that copies and kernels reach at the same address.
#[derive(Debug)]
pub struct PinnedMemory(InContext<Owned>);

impl PinnedMemory {
    pub fn zeroed(context: &Arc<Context>, bytes: usize) -> Result<Self> {
        // Never empty, so that the address is one that a slice may have.
        let (bytes, flags) = (bytes.max(1), driver::HOST_ALLOC_PORTABLE_AND_MAPPED);
        let memory = Self(InContext::new(context, || {
            // SAFETY: the pointer is to a local.
            Owned::new(driver::cuMemFreeHost, |address| unsafe {
                call!(cuMemHostAlloc(address, bytes, flags))
            })
        })?);
        // SAFETY: the allocation has this many bytes.
        unsafe { memory.address().write_bytes(0, bytes) };
        Ok(memory)
    }

    pub fn address(&self) -> *mut u8 {
        self.0.handle.0.cast()
    }
}
