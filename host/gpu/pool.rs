//! The driver's stream-ordered pool, in which neither allocating nor freeing waits.
//!
//! The driver hands memory out again once the stream that it was freed on has passed that point. So
//! a free must follow every stream that has used the memory. Each call here needs the context current.

use super::driver::{self, Handle, PoolProperties, call};
use super::owned::Owned;
use super::stream::Stream;
use crate::Result;
use std::ffi::c_int;
use std::sync::{Arc, Mutex, PoisonError};

/// The pool keeps freed memory until it holds 1 / `KEPT_SHARE` of the device's memory.
const KEPT_SHARE: usize = 4;

#[derive(Debug)]
pub struct Pool {
    /// A pool of our own, because changing the settings of the device's default pool would affect other libraries.
    pool: Owned,
    /// A stream for freeing blocks that several streams have used. It waits for them all, so that none of them has to
    /// wait for another.
    janitor: Owned,
    /// Blocks that were dropped while one of their streams was being captured.
    postponed: Mutex<Vec<(Handle, Vec<Arc<Stream>>)>>,
}

impl Pool {
    pub fn new(device: c_int, total_memory: usize) -> Result<Option<Self>> {
        let (mut has_pools, kept) = (0, (total_memory / KEPT_SHARE) as u64);
        // SAFETY: the pointers are to locals. A driver that does not know the attribute leaves the 0.
        unsafe {
            driver::cuDeviceGetAttribute(&mut has_pools, driver::DEVICE_HAS_POOLS, device);
            if has_pools == 0 {
                return Ok(None);
            }
            let properties = PoolProperties::on_device(device);
            let pool = Owned::new(driver::cuMemPoolDestroy, |pool| {
                call!(cuMemPoolCreate(pool, &properties))
            })?;
            call!(cuMemPoolSetAttribute(pool.handle, driver::POOL_RELEASE_THRESHOLD, &kept))?;
            let janitor = Owned::new(driver::cuStreamDestroy_v2, |stream| {
                call!(cuStreamCreate(stream, driver::STREAM_NON_BLOCKING))
            })?;
            Ok(Some(Self { pool, janitor, postponed: Mutex::default() }))
        }
    }

    /// Memory that `stream` may use from here on.
    pub fn allocate(&self, bytes: usize, stream: &Stream) -> Result<Handle> {
        self.free_postponed();
        let mut address = Handle::NULL;
        // SAFETY: both handles are alive, and the pointer is to a local.
        unsafe {
            call!(cuMemAllocFromPoolAsync(&mut address, bytes, self.pool.handle, stream.handle))?
        };
        Ok(address)
    }

    /// # Safety
    /// The address is from `allocate`. All that may still use it is queued on these streams.
    pub unsafe fn free(&self, address: Handle, mut users: Vec<Arc<Stream>>) {
        // Every thread locks the streams in the same order, to avoid a deadlock.
        users.sort_by_key(Arc::as_ptr);
        let (open, holds): (Vec<&Stream>, Vec<_>) =
            users.iter().filter_map(|stream| Some((&**stream, stream.hold()?))).unzip();
        if open.iter().all(|stream| stream.is_capturing() == Ok(false)) {
            // SAFETY: the caller's conditions, and the streams are held. If they cannot be followed,
            // as after a fault, the memory is not handed out again.
            let _ = self
                .following(&open)
                .map(|stream| unsafe { driver::cuMemFreeAsync(address, stream) });
        } else {
            drop(holds);
            self.postponed.lock().unwrap_or_else(PoisonError::into_inner).push((address, users));
        }
    }

    /// A stream whose next work follows all that is queued on these.
    fn following(&self, streams: &[&Stream]) -> Result<Handle> {
        if let [only] = streams {
            return Ok(only.handle);
        }
        for stream in streams {
            let event = mark(stream)?;
            // SAFETY: both handles are alive.
            unsafe { call!(cuStreamWaitEvent(self.janitor.handle, event.handle, 0))? };
        }
        Ok(self.janitor.handle)
    }

    fn free_postponed(&self) {
        let postponed =
            std::mem::take(&mut *self.postponed.lock().unwrap_or_else(PoisonError::into_inner));
        for (address, users) in postponed {
            // SAFETY: the first call's conditions still hold.
            unsafe { self.free(address, users) };
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // Every stream has closed by now, so these frees need no current context.
        self.free_postponed();
    }
}

/// Records an event after all the work now queued on a stream, which must be open.
pub fn mark(stream: &Stream) -> Result<Owned> {
    // SAFETY: the pointer is to a local, and then both handles are alive.
    unsafe {
        let event = Owned::new(driver::cuEventDestroy_v2, |event| {
            call!(cuEventCreate(event, driver::EVENT_DISABLE_TIMING))
        })?;
        call!(cuEventRecord(event.handle, stream.handle)).map(|()| event)
    }
}
