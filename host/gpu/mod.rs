//! The CUDA backend. `driver` is the raw layer, the files beside it own and check what it makes,
//! and this one is what users hold.

mod context;
mod cust_buffers;
mod driver;
mod event;
mod foreign;
mod graph;
mod launch;
mod library;
mod memory;
mod module;
mod parameters;
mod queue;
mod resource;
mod transfer;

pub use context::{ContextGuard, GpuInfo};
pub use graph::Graph;
pub use launch::{Argument, ByValue, Launch};
pub use module::{Function, Module};

use crate::engine::{Direction, Engine, Results};
use crate::operands::MAX_OPERANDS;
use crate::request::Request;
use crate::view::Region;
use crate::{Backend, Buffer, Complex64, Element, Elements, Operation, Result, ptx};
use argand_kernels::skeleton::{ALL, Operand};
use context::Context;
use driver::Handle;
use event::CudaEvent;
use library::Library;
use memory::{DeviceMemory, PinnedMemory};
use queue::Queue;
use std::any::TypeId;
use std::ffi::c_void;
use std::sync::Arc;
use std::{array, fmt, ptr};

/// A CUDA device and a stream on it. Its calls are those of [`Backend`].
///
/// It uses the device's primary context, so it shares memory with cuFFT, cuBLAS, cudarc and
/// PyTorch, and it leaves each thread's current context as it found it. Any thread may use it.
///
/// A clone uses the same stream. Two handles from [`Gpu::new`] are two streams, whose calls are not
/// ordered with each other: see [`Backend::new_stream`].
#[derive(Clone)]
pub struct Gpu {
    context: Arc<Context>,
    library: Arc<Library>,
    queue: Arc<Queue>,
}

impl Gpu {
    /// Opens a device, with a stream of its own. Nothing is compiled until an operation is used.
    ///
    /// The device's primary context then stays until the process ends.
    pub fn new(ordinal: u32) -> Result<Self> {
        let context = Arc::new(Context::open(ordinal)?);
        context.require(ptx::COPY_U8.ptx())?;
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

    /// The same device, on a stream of cust's.
    pub fn on_cust_stream(&self, stream: Arc<cust::stream::Stream>) -> Result<Self> {
        Queue::on_cust_stream(&self.context, stream).map(|queue| self.with_queue(queue))
    }

    /// The same device, on a `CUstream` or `cudaStream_t`. This allocates and waits, so do it once,
    /// and before any capture on that stream begins.
    ///
    /// # Safety
    /// The stream must outlive the result and its clones.
    pub unsafe fn on_raw_stream(&self, stream: *mut c_void) -> Result<Self> {
        // SAFETY: the caller's conditions.
        unsafe { Queue::on_handle(&self.context, Handle(stream)) }
            .map(|queue| self.with_queue(queue))
    }

    /// The `CUstream` that calls queue on, for cuFFT, cuBLAS and your own launches.
    pub fn stream(&self) -> *mut c_void {
        self.queue.stream.0
    }

    /// The device's primary context.
    pub fn context(&self) -> &cust::context::Context {
        &self.context.cust
    }

    /// Makes the context current on this thread while the guard lives, as cust's own calls need.
    /// Guards of different devices must be dropped in the reverse of their order.
    pub fn enter(&self) -> Result<ContextGuard<'_>> {
        self.context.push()
    }

    /// Compiles PTX of your own, for [`launch`](Self::launch).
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

impl Backend for Gpu {}

impl Engine for Gpu {
    type Marker = CudaEvent;

    fn allocate_zeros<T: Element>(&self, len: usize) -> Result<Buffer<Self, T>> {
        self.queue.refuse_in_capture("an allocation")?;
        let memory = DeviceMemory::zeroed::<T>(&self.context, len, self.queue.stream)?;
        Ok(Buffer::new(memory.address(), len, self.context.home(), memory))
    }

    fn allocate_pinned<T: Element>(&self, len: usize) -> Result<(Region, Box<dyn Send + Sync>)> {
        self.queue.refuse_in_capture("an allocation")?;
        let memory = PinnedMemory::zeroed::<T>(&self.context, len)?;
        Ok((Region::vector(memory.address::<T>(), len, self.context.home()), Box::new(memory)))
    }

    fn admit(&self, operand: &'static str, region: &Region) -> Result<()> {
        self.context.admit(operand, region)
    }

    unsafe fn run<Op: Operation<I, O>, I: Elements, O: Elements>(
        &self,
        values: Op::Coefficients,
        request: &Request,
    ) -> Result<()> {
        if request.is_idle(&Op::SIGNATURE) {
            return Ok(());
        }
        let kernels =
            self.library.get(&self.context, TypeId::of::<(Op, I, O)>(), &Op::SIGNATURE)?;
        let (mut addresses, mut count) = ([ptr::null(); MAX_OPERANDS], 0);
        values.for_each_address(|address| {
            addresses[count] = address;
            count += 1;
        });
        // Here the signature is a constant, which turns its divisions into shifts.
        let geometry = Op::SIGNATURE.geometry(&request.extent);
        // SAFETY: the caller's conditions.
        unsafe { self.launch_operation(kernels, &Op::SIGNATURE, geometry, &addresses, request) }
    }

    unsafe fn run_for_total<Op: Operation<I, O>, I: Elements, O: Elements>(
        &self,
        values: Op::Coefficients,
        mut request: Request,
    ) -> Result<Results<Op, I, O>> {
        self.queue.refuse_in_capture("a total for the host")?;
        // The kernel writes straight to the host, which saves a copy.
        self.queue.with_staging(|staging| {
            let slots = staging.cast::<Complex64>();
            request.results = array::from_fn(|k| Operand::packed(slots.wrapping_add(k)));
            // SAFETY: the caller's conditions, and a slot fits any element.
            unsafe {
                self.run::<Op, I, O>(values, &request)?;
                self.queue.synchronize()?;
                Ok(Elements::load::<1>(&request.results, ALL, 0, 0)[0])
            }
        })
    }

    unsafe fn transfer<T: Element>(
        &self,
        host: Region,
        view: Region,
        direction: Direction,
    ) -> Result<()> {
        self.queue.refuse_in_capture("a transfer")?;
        // SAFETY: the caller's conditions.
        unsafe { self.copy_with_host::<T>(host, view, direction) }
    }

    unsafe fn load_kernels<Op: Operation<I, O>, I: Elements, O: Elements>(
        &self,
        ptx: &str,
    ) -> Result<()> {
        let (key, signature) = (TypeId::of::<(Op, I, O)>(), &Op::SIGNATURE);
        self.library.load(&self.context, key, signature, ptx, signature.name).map(drop)
    }

    fn fork(&self) -> Result<Self> {
        Queue::on_new_stream(&self.context).map(|queue| self.with_queue(queue))
    }

    fn mark(&self) -> Result<CudaEvent> {
        let _current = self.context.enter()?;
        let event = CudaEvent::new(&self.context)?;
        event.record(self.queue.stream).map(|()| event)
    }

    fn wait_for(&self, event: &CudaEvent) -> Result<()> {
        let _current = self.context.enter()?;
        event.hold_back(self.queue.stream)
    }

    fn drain(&self) -> Result<()> {
        self.queue.synchronize()
    }
}
