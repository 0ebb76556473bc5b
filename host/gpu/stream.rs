//! A stream, as the buffers that used it remember it. A buffer may outlive the stream, or be dropped while the stream
//! is being captured.

use super::driver::{Handle, call};
use crate::Result;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

#[derive(Debug)]
pub struct Stream {
    pub handle: Handle,
    is_open: RwLock<bool>,
}

impl Stream {
    pub fn new(handle: Handle) -> Self {
        Self { handle, is_open: RwLock::new(true) }
    }

    /// Whether the handle names another stream on each thread.
    pub fn is_per_thread(&self) -> bool {
        self.handle == Handle::PER_THREAD_STREAM
    }

    /// Keeps the stream from closing, and from beginning a capture of ours. `None` if it has closed.
    pub fn hold(&self) -> Option<RwLockReadGuard<'_, bool>> {
        Some(self.is_open.read().unwrap_or_else(PoisonError::into_inner))
            .filter(|is_open| **is_open)
    }

    /// Runs `work` while nothing holds the stream.
    pub fn alone<R>(&self, work: impl FnOnce() -> R) -> R {
        let _alone = self.is_open.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// Marks the stream as closed, so that its handle is not used again. All its work must have finished.
    pub fn close(&self) {
        *self.is_open.write().unwrap_or_else(PoisonError::into_inner) = false;
    }

    /// It must be open, and its context current.
    pub fn is_capturing(&self) -> Result<bool> {
        let mut status = 0;
        // SAFETY: the stream is alive, and the pointer is to a local.
        unsafe { call!(cuStreamIsCapturing(self.handle, &mut status))? };
        Ok(status != 0)
    }
}
