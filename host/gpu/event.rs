//! CUDA events.

use super::context::Context;
use super::driver::{self, Handle, call};
use super::owned::Owned;
use super::resource::InContext;
use crate::Result;
use crate::engine::Marker;
use std::sync::Arc;
use std::time::Duration;

#[derive(Debug)]
pub struct CudaEvent(InContext<Owned>);

impl CudaEvent {
    pub(super) fn new(context: &Arc<Context>) -> Result<Self> {
        // SAFETY: the pointer is to a local.
        let create = |event: &mut Handle| unsafe { call!(cuEventCreate(event, 0)) };
        InContext::new(context, || Owned::new(driver::cuEventDestroy_v2, create)).map(Self)
    }

    /// `stream` must be alive, and its context current.
    pub(super) fn record(&self, stream: Handle) -> Result<()> {
        // SAFETY: both handles are alive.
        unsafe { call!(cuEventRecord(self.0.handle, stream)) }
    }

    /// Makes `stream` wait for this event. The stream must be alive, and its context current.
    pub(super) fn hold_back(&self, stream: Handle) -> Result<()> {
        // SAFETY: both handles are alive.
        unsafe { call!(cuStreamWaitEvent(stream, self.0.handle, 0)) }
    }
}

impl Marker for CudaEvent {
    fn is_reached(&self) -> Result<bool> {
        let _current = self.0.context.enter()?;
        // SAFETY: the event is alive.
        match unsafe { driver::cuEventQuery(self.0.handle) } {
            driver::NOT_READY => Ok(false),
            code => driver::check("cuEventQuery", code).map(|()| true),
        }
    }

    fn wait(&self) -> Result<()> {
        let _current = self.0.context.enter()?;
        // SAFETY: the event is alive.
        unsafe { call!(cuEventSynchronize(self.0.handle)) }
    }

    fn since(&self, earlier: &Self) -> Result<Duration> {
        let _current = self.0.context.enter()?;
        let mut milliseconds = 0.0;
        // SAFETY: both events are alive, and the pointer is to a local.
        unsafe { call!(cuEventElapsedTime(&mut milliseconds, earlier.0.handle, self.0.handle))? };
        Ok(Duration::from_secs_f64(f64::from(milliseconds).max(0.0) / 1e3))
    }
}
