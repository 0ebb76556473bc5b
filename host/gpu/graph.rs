//! Calls recorded once as a CUDA graph, and replayed with one launch.

use super::Gpu;
use super::driver::{self, Handle, call};
use super::owned::Owned;
use super::resource::InContext;
use crate::Result;
use std::panic::{self, AssertUnwindSafe};

/// Recorded calls, from [`Gpu::capture`].
#[derive(Debug)]
pub struct Graph {
    executable: InContext<Owned>,
    /// Keeps the kernels and the scratch memory that the calls use.
    gpu: Gpu,
}

impl Gpu {
    /// Records the calls that `calls` makes on this stream, and runs none of them.
    ///
    /// Only operations, launches and formulas that return nothing can be recorded,
    /// with reductions in their `_into` forms.
    /// Transfers, pinned ones too, and allocations are refused, and a buffer must not be dropped.
    /// Coefficients in device memory are read at each replay, and those given by value are fixed.
    ///
    /// This needs a driver for CUDA 11.4. The legacy stream cannot be captured, and any thread's
    /// use of it meanwhile, as by cust's copies, fails and spoils the capture.
    ///
    /// # Safety
    /// The graph borrows nothing. Whenever it runs, all memory and modules that the calls named
    /// must be alive. No other thread may use this `Gpu`'s stream during the capture.
    pub unsafe fn capture(&self, calls: impl FnOnce(&Gpu) -> Result<()>) -> Result<Graph> {
        let _current = self.context.enter()?;
        let stream = self.queue.stream.handle;
        // SAFETY: the stream is alive.
        let begin =
            || unsafe { call!(cuStreamBeginCapture_v2(stream, driver::CAPTURE_THREAD_LOCAL)) };
        // Another thread may be about to free a buffer on this stream.
        self.queue.stream.alone(begin)?;
        // However the calls end, the capture must, or the stream would be useless.
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| calls(self)));
        // SAFETY: the stream is alive, and the pointer is to a local.
        let end = |graph: &mut Handle| unsafe { call!(cuStreamEndCapture(stream, graph)) };
        let graph = Owned::new(driver::cuGraphDestroy, end);
        outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))?;

        let graph = graph?;
        // SAFETY: the graph is alive, and the pointer is to a local.
        let instantiate = |executable: &mut Handle| unsafe {
            call!(cuGraphInstantiateWithFlags(executable, graph.handle, 0))
        };
        let executable =
            InContext::new(&self.context, || Owned::new(driver::cuGraphExecDestroy, instantiate))?;
        Ok(Graph { executable, gpu: self.clone() })
    }
}

impl Graph {
    /// Queues the recorded calls on the stream that they were recorded from.
    pub fn launch(&mut self) -> Result<()> {
        let _current = self.gpu.context.enter()?;
        let (queue, executable) = (&self.gpu.queue, self.executable.handle);
        // SAFETY: the caller of `capture` vouched for each replay.
        queue.with_scratch(|_| unsafe { call!(cuGraphLaunch(executable, queue.stream.handle)) })
    }
}
