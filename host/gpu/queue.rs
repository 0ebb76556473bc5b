//! A stream, and the memory that calls on it share.

use super::context::Context;
use super::driver::{self, Handle, call};
use super::event::CudaEvent;
use super::memory::{DeviceMemory, PinnedMemory};
use super::owned::Owned;
use super::resource::InContext;
use super::stream::Stream;
use super::temporary::Temporary;
use crate::{Error, Result};
use argand_kernels::skeleton::{COUNTER_BYTES, SCRATCH_BYTES};
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, Mutex, PoisonError};

/// The size of the pinned memory through which totals and strided transfers reach the host.
pub const STAGING_BYTES: usize = 1 << 20;

/// Whatever keeps a stream alive.
pub trait Keeper: Debug + Send + Sync + RefUnwindSafe + 'static {}

impl<T: Debug + Send + Sync + RefUnwindSafe + 'static> Keeper for T {}

#[derive(Debug)]
pub struct Queue {
    pub stream: Arc<Stream>,
    pub context: Arc<Context>,
    /// Scratch memory for reductions. The stream runs them one after another, so they can share it.
    scratch: Option<DeviceMemory>,
    /// For the per-thread default stream only. That handle names a different stream on each thread, so this event
    /// orders their uses of `scratch`.
    last_reduction: Option<Mutex<CudaEvent>>,
    staging: Mutex<Option<PinnedMemory>>,
    _keeper: InContext<Arc<dyn Keeper>>,
}

impl Queue {
    pub fn on_new_stream(context: &Arc<Context>) -> Result<Self> {
        let _current = context.enter()?;
        // SAFETY: the pointer is to a local, and the queue keeps the stream alive.
        unsafe {
            // With no flags it keeps in step with the legacy stream, on which cust's own copies run.
            let stream =
                Owned::new(driver::cuStreamDestroy_v2, |stream| call!(cuStreamCreate(stream, 0)))?;
            Self::on_handle(context, stream.handle, Arc::new(stream))
        }
    }

    /// # Safety
    /// The stream outlives the queue, if need be by means of `keeper`.
    pub unsafe fn on_handle(
        context: &Arc<Context>,
        stream: Handle,
        keeper: Arc<dyn Keeper>,
    ) -> Result<Self> {
        let _current = context.enter()?;
        let mut its_context = Handle::NULL;
        // SAFETY: the stream is alive, and the pointer is to a local.
        unsafe { call!(cuStreamGetCtx(stream, &mut its_context))? };
        if its_context != context.handle {
            return Err(Error::WrongContext { operand: "stream" });
        }
        let mut queue = Self::without_scratch(context, stream, keeper)?;
        if queue.stream.is_per_thread() {
            queue.last_reduction = Some(Mutex::new(CudaEvent::new(context)?));
        }
        // The scratch memory is allocated now, because only a pool can allocate once a graph is being captured.
        queue.scratch = Some(DeviceMemory::zeroed(context, SCRATCH_BYTES, stream)?);
        Ok(queue)
    }

    pub fn without_scratch(
        context: &Arc<Context>,
        stream: Handle,
        keeper: Arc<dyn Keeper>,
    ) -> Result<Self> {
        Ok(Self {
            stream: Arc::new(Stream::new(stream)),
            context: context.clone(),
            scratch: None,
            last_reduction: None,
            staging: Mutex::default(),
            _keeper: InContext::new(context, || Ok(keeper))?,
        })
    }

    pub fn has_scratch(&self) -> bool {
        self.scratch.is_some()
    }

    /// Lends scratch memory to one launch. The context must be current.
    pub fn with_scratch(&self, launch: impl FnOnce(*mut u8) -> Result<()>) -> Result<()> {
        match (&self.scratch, &self.last_reduction) {
            (Some(scratch), Some(event)) if !self.stream.is_capturing()? => {
                let event = event.lock().unwrap_or_else(PoisonError::into_inner);
                event.hold_back(self.stream.handle)?;
                launch(scratch.address())?;
                event.record(self.stream.handle)
            }
            (Some(scratch), _) => launch(scratch.address()),
            (None, _) => {
                let scratch = Temporary::new(self, SCRATCH_BYTES as u128)?;
                let counters = Handle(scratch.address().cast());
                // SAFETY: the scratch starts with its counters, and the stream is alive.
                unsafe { call!(cuMemsetD8Async(counters, 0, COUNTER_BYTES, self.stream.handle))? };
                launch(scratch.address())
            }
        }
    }

    /// Lends the staging memory. `work` must wait for whatever it queues on it.
    pub fn with_staging<R>(&self, work: impl FnOnce(*mut u8) -> Result<R>) -> Result<R> {
        let mut staging = self.staging.lock().unwrap_or_else(PoisonError::into_inner);
        let staging = match &mut *staging {
            Some(staging) => staging,
            empty => empty.insert(PinnedMemory::zeroed(&self.context, STAGING_BYTES)?),
        };
        work(staging.address())
    }

    pub fn synchronize(&self) -> Result<()> {
        let _current = self.context.enter()?;
        // SAFETY: the stream is alive.
        unsafe { call!(cuStreamSynchronize(self.stream.handle)) }
    }

    /// Refuses work that a CUDA graph cannot hold. The driver would otherwise invalidate the capture, or, for a pinned
    /// copy, record an access to host memory that nothing guards at a replay.
    pub fn refuse_in_capture(&self, what: &'static str) -> Result<()> {
        let _current = self.context.enter()?;
        if self.stream.is_capturing()? { Err(Error::Capturing { what }) } else { Ok(()) }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // Freeing the scratch memory waits for all queued work, which `Stream::close` requires.
        self.scratch = None;
        self.stream.close();
    }
}
