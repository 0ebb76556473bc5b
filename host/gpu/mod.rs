//! The CUDA backend. `driver` has the raw calls, and the other submodules wrap the driver's objects in checked, owning
//! types. This file has `Gpu`, which is what users hold.

mod block;
mod cards;
mod context;
mod driver;
mod engine;
mod entry;
mod event;
mod fitting;
mod foreign;
mod formula;
mod graph;
mod launch;
mod launcher;
mod library;
mod memory;
mod module;
mod owned;
mod parameters;
mod pool;
mod queue;
mod requirements;
mod resource;
mod stream;
mod tables;
mod temporary;
mod transfer;
#[cfg(feature = "cuda")]
mod with_cust;
mod workspace;

pub use cards::{Card, CardKernel};
pub use context::{ContextGuard, GpuInfo};
pub(crate) use formula::bytes_to_lend;
pub use graph::Graph;
pub use launch::{Argument, ByValue, Launch};
pub use launcher::{Launcher, TypedArgument, TypedArguments};
pub use module::{Function, Module};

use crate::{Result, ptx};
use context::Context;
use driver::Handle;
use library::Library;
use queue::Queue;
use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;

/// A CUDA device and a stream on it. Its calls are those of [`Backend`](crate::Backend).
///
/// It uses the device's primary context, so it shares memory with cuFFT, cuBLAS, cudarc and
/// PyTorch, and it leaves each thread's current context as it found it. Any thread may use it.
///
/// A clone uses the same stream. Two handles from [`Gpu::new`] are two streams, whose calls are not
/// ordered with each other: see [`new_stream`](crate::Backend::new_stream).
#[derive(Clone)]
pub struct Gpu {
    context: Arc<Context>,
    library: Arc<Library>,
    queue: Arc<Queue>,
}

impl Gpu {
    /// Opens a device, with a stream of its own. Nothing is compiled until an operation is used.
    ///
    /// With no driver it gives [`Error::NoDriver`](crate::Error::NoDriver), so a program can fall
    /// back on `Cpu`. The device's primary context stays until the process ends.
    pub fn new(ordinal: u32) -> Result<Self> {
        let context = Context::of_device(ordinal)?;
        let sample = argand_ptx_reader::Module::read(ptx::FILL_U8.ptx()).unwrap_or_default();
        requirements::check(&sample, context.info.driver_version, context.info.compute_capability)?;
        let queue = Arc::new(Queue::on_new_stream(&context)?);
        Ok(Self { context, library: Arc::default(), queue })
    }

    /// The device's name, compute capability and driver version.
    pub fn info(&self) -> &GpuInfo {
        &self.context.info
    }

    /// The same device, on the legacy default stream.
    pub fn on_legacy_stream(&self) -> Result<Self> {
        // SAFETY: this stream always exists.
        unsafe { self.on_raw_stream(Handle::LEGACY_STREAM.0) }
    }

    /// The same device, on the default stream of whichever thread makes a call.
    pub fn on_per_thread_stream(&self) -> Result<Self> {
        // SAFETY: this stream always exists.
        unsafe { self.on_raw_stream(Handle::PER_THREAD_STREAM.0) }
    }

    /// The same device, on a `CUstream` or `cudaStream_t`. This allocates and waits, so do it once,
    /// and before any capture on that stream begins.
    ///
    /// # Safety
    /// The stream must outlive the result and its clones.
    pub unsafe fn on_raw_stream(&self, stream: *mut c_void) -> Result<Self> {
        // SAFETY: the caller's conditions.
        unsafe { Queue::on_handle(&self.context, Handle(stream), Arc::new(())) }
            .map(|queue| self.with_queue(queue))
    }

    /// The same device, on a stream that may be under capture now or gone after any call. This
    /// neither allocates nor waits, and each total takes its scratch memory from the pool.
    ///
    /// # Safety
    /// The stream is of this device, and alive during each call. No call is given one of argand's buffers.
    #[doc(hidden)] // For the Python package.
    pub unsafe fn on_passing_stream(&self, stream: *mut c_void) -> Result<Self> {
        Queue::without_scratch(&self.context, Handle(stream), Arc::new(()))
            .map(|queue| self.with_queue(queue))
    }

    /// The `CUstream` that calls queue on, for cuFFT, cuBLAS and your own launches.
    pub fn stream(&self) -> *mut c_void {
        self.queue.stream.handle.0
    }

    /// Makes the context current on this thread while the guard lives, as other libraries' calls need.
    /// Guards of different devices must be dropped in the reverse of their order.
    pub fn enter(&self) -> Result<ContextGuard<'_>> {
        ContextGuard::push(self.context.handle)
    }

    /// Compiles PTX of your own, for [`launch`](Self::launch) or a [`Launcher`]. If the card has a single instruction
    /// for argand's rounding to bf16, or for its atomic addition of a `Complex32`, the PTX is patched to use it.
    pub fn load_module(&self, ptx: &str) -> Result<Module> {
        Module::load(&self.context, ptx)
    }

    fn with_queue(&self, queue: Queue) -> Self {
        Self { queue: Arc::new(queue), ..self.clone() }
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gpu").field("info", self.info()).field("stream", &self.stream()).finish()
    }
}
