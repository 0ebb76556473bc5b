//! A buffer's memory from the pool, and the streams that have used it.

use super::context::Context;
use super::driver::{self, Handle, call};
use super::memory::wait_for_the_device;
use super::owned::Owned;
use super::pool::{Pool, mark};
use super::stream::Stream;
use crate::Result;
use crate::engine::Contents;
use crate::region::PoolBlock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Debug)]
pub struct Block {
    pub address: Handle,
    pub context: Arc<Context>,
    maker: Arc<Stream>,
    /// An event on the `maker` stream, after the allocation and any zeroing. Other streams must wait for it first.
    ready: Option<Owned>,
    others: Mutex<Vec<Arc<Stream>>>,
    /// Whether streams that we do not know may have used it.
    is_exposed: AtomicBool,
}

impl Block {
    /// Allocates on the stream `maker`. `pool` must be the context's pool.
    pub fn new(
        context: &Arc<Context>,
        pool: &Pool,
        maker: &Arc<Stream>,
        bytes: usize,
        contents: Contents,
    ) -> Result<Self> {
        let _current = context.enter()?;
        let mut block = Self {
            address: pool.allocate(bytes, maker)?,
            context: context.clone(),
            maker: maker.clone(),
            ready: None,
            others: Mutex::default(),
            is_exposed: maker.is_per_thread().into(),
        };
        // SAFETY: the block has this many bytes, and the stream is alive.
        unsafe {
            if contents == Contents::Zeros {
                call!(cuMemsetD8Async(block.address, 0, bytes, maker.handle))?;
            }
            if maker.is_per_thread() {
                call!(cuStreamSynchronize(maker.handle))?;
            } else {
                block.ready = Some(mark(maker)?);
            }
        }
        Ok(block)
    }

    /// Notes that `stream` uses the block. Call it before queuing any work on that stream that touches the block.
    #[inline]
    pub fn use_on(&self, stream: &Arc<Stream>) -> Result<()> {
        if Arc::ptr_eq(stream, &self.maker) || self.is_exposed.load(Ordering::Acquire) {
            return Ok(());
        }
        if stream.is_per_thread() {
            return self
                .wait_until_ready()
                .map(|()| self.is_exposed.store(true, Ordering::Release));
        }
        let mut others = self.others.lock().unwrap_or_else(PoisonError::into_inner);
        if !others.iter().any(|known| Arc::ptr_eq(known, stream)) {
            self.wait_until_ready()?;
            others.retain(|known| known.hold().is_some());
            others.push(stream.clone());
        }
        Ok(())
    }

    /// The host waits, and not the stream, because a stream that is being captured may not wait for an earlier event.
    fn wait_until_ready(&self) -> Result<()> {
        let Some(ready) = &self.ready else { return Ok(()) };
        let (_current, mut mode) = (self.context.enter()?, driver::CAPTURE_RELAXED);
        // SAFETY: the event is alive, and the second exchange puts the thread's mode back.
        unsafe {
            call!(cuThreadExchangeStreamCaptureMode(&mut mode))?;
            let waited = call!(cuEventSynchronize(ready.handle));
            call!(cuThreadExchangeStreamCaptureMode(&mut mode)).and(waited)
        }
    }
}

impl PoolBlock for Block {
    fn expose(&self) {
        if !self.is_exposed.load(Ordering::Acquire) {
            // It fails only after a fault, which the next call reports.
            let _ = self.wait_until_ready();
            self.is_exposed.store(true, Ordering::Release);
        }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        let (Ok(_current), Some(pool)) = (self.context.enter(), &self.context.pool) else { return };
        let mut users =
            std::mem::take(self.others.get_mut().unwrap_or_else(PoisonError::into_inner));
        users.push(self.maker.clone());
        if *self.is_exposed.get_mut() {
            wait_for_the_device();
            users.clear();
        }
        // SAFETY: each stream that used it is listed, or has finished.
        unsafe { pool.free(self.address, users) };
    }
}
