//! A stream, and the memory that calls on it share.

use super::context::Context;
use super::driver::{Handle, call, from_cust};
use super::event::CudaEvent;
use super::memory::{DeviceMemory, PinnedMemory};
use super::resource::InContext;
use crate::{Error, Result};
use argand_kernels::skeleton::SCRATCH_BYTES;
use cust::stream::{Stream, StreamFlags};
use std::sync::{Arc, Mutex, PoisonError};

/// The size of the pinned memory through which totals and strided transfers reach the host.
pub const STAGING_BYTES: usize = 1 << 20;

#[derive(Debug)]
pub struct Queue {
    pub stream: Handle,
    context: Arc<Context>,
    /// For reductions. The stream runs them one after another, so they can share it.
    scratch: DeviceMemory,
    /// The per-thread handle names many streams, which must take turns with `scratch`.
    last_reduction: Option<Mutex<CudaEvent>>,
    staging: Mutex<Option<PinnedMemory>>,
    _owner: Option<InContext<Arc<Stream>>>,
}

impl Queue {
    pub fn on_new_stream(context: &Arc<Context>) -> Result<Self> {
        let _current = context.enter()?;
        // It keeps in step with the legacy stream, on which cust's own copies run.
        let stream =
            Stream::new(StreamFlags::DEFAULT, None).map_err(from_cust("cuStreamCreate"))?;
        Self::on_cust_stream(context, Arc::new(stream))
    }

    pub fn on_cust_stream(context: &Arc<Context>, stream: Arc<Stream>) -> Result<Self> {
        // SAFETY: the queue keeps the stream alive.
        let queue = unsafe { Self::on_handle(context, Handle(stream.as_inner().cast()))? };
        Ok(Self { _owner: Some(InContext::new(context, || Ok(stream))?), ..queue })
    }

    /// # Safety
    /// The stream outlives the queue.
    pub unsafe fn on_handle(context: &Arc<Context>, stream: Handle) -> Result<Self> {
        let _current = context.enter()?;
        let mut its_context = Handle::NULL;
        // SAFETY: the stream is alive, and the pointer is to a local.
        unsafe { call!(cuStreamGetCtx(stream, &mut its_context))? };
        if its_context != context.handle() {
            return Err(Error::WrongContext { operand: "stream" });
        }
        let is_per_thread = stream == Handle::PER_THREAD_STREAM;
        Ok(Self {
            stream,
            context: context.clone(),
            // Now, because nothing can be allocated once a graph is being captured.
            scratch: DeviceMemory::zeroed::<u8>(context, SCRATCH_BYTES, stream)?,
            last_reduction: is_per_thread
                .then(|| CudaEvent::new(context))
                .transpose()?
                .map(Mutex::new),
            staging: Mutex::default(),
            _owner: None,
        })
    }

    /// Lends the scratch memory to one launch. The context must be current.
    pub fn with_scratch(&self, launch: impl FnOnce(*mut u8) -> Result<()>) -> Result<()> {
        match &self.last_reduction {
            Some(event) if !self.is_capturing()? => {
                let event = event.lock().unwrap_or_else(PoisonError::into_inner);
                event.hold_back(self.stream)?;
                launch(self.scratch.address())?;
                event.record(self.stream)
            }
            _ => launch(self.scratch.address()),
        }
    }

    /// Lends the staging memory. `work` must wait for whatever it queues on it.
    pub fn with_staging<R>(&self, work: impl FnOnce(*mut u8) -> Result<R>) -> Result<R> {
        let mut staging = self.staging.lock().unwrap_or_else(PoisonError::into_inner);
        let staging = match &mut *staging {
            Some(staging) => staging,
            empty => empty.insert(PinnedMemory::zeroed::<u8>(&self.context, STAGING_BYTES)?),
        };
        work(staging.address())
    }

    pub fn synchronize(&self) -> Result<()> {
        let _current = self.context.enter()?;
        // SAFETY: the stream is alive.
        unsafe { call!(cuStreamSynchronize(self.stream)) }
    }

    /// For work that a graph cannot hold. The driver would spoil the capture, or for a pinned copy
    /// record a write to memory that nothing guards at a replay.
    pub fn refuse_in_capture(&self, what: &'static str) -> Result<()> {
        let _current = self.context.enter()?;
        if self.is_capturing()? { Err(Error::Capturing { what }) } else { Ok(()) }
    }

    fn is_capturing(&self) -> Result<bool> {
        let mut status = 0;
        // SAFETY: the stream is alive, and the pointer is to a local.
        unsafe { call!(cuStreamIsCapturing(self.stream, &mut status))? };
        Ok(status != 0)
    }
}
