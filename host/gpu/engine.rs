//! `Gpu` as an engine.

use super::Gpu;
use super::block::Block;
use super::event::CudaEvent;
use super::memory::{DeviceMemory, PinnedMemory};
use super::queue::Queue;
use crate::description::Description;
use crate::engine::{
    Allocation, Contents, Engine, Sealed, Totals, Transfer, out_of_memory, size_in_bytes,
};
use crate::formula::{Call, Costs};
use crate::region::{Home, Region};
use crate::request::{Request, Route};
use crate::{Backend, ElementType, Elements, Error, Operation, Result, ptx};
use std::ptr;
use std::sync::Arc;

impl Backend for Gpu {}

impl Engine for Gpu {
    fn allocate(&self, ty: ElementType, len: usize, contents: Contents) -> Result<Allocation> {
        self.queue.refuse_in_capture("an allocation")?;
        let (Self { context, queue, .. }, bytes) = (self, size_in_bytes(ty, len)?);
        let memory = |address, home, _owner| Allocation {
            region: Region::of_type(ty, address, len, home),
            _owner,
        };
        match &context.pool {
            _ if bytes == 0 => Ok(memory(ptr::null(), context.home(), Box::new(()))),
            Some(pool) => Block::new(context, pool, &queue.stream, bytes, contents)
                .map(Arc::new)
                .map(|block| {
                    memory(
                        block.address.0.cast(),
                        Home::Pool(Arc::<Block>::as_ptr(&block)),
                        Box::new(block),
                    )
                }),
            None => DeviceMemory::zeroed(context, bytes, queue.stream.handle)
                .map(|owner| memory(owner.address(), context.home(), Box::new(owner))),
        }
        .map_err(naming_the_size(ty, len))
    }

    fn allocate_pinned(&self, ty: ElementType, len: usize) -> Result<Allocation> {
        self.queue.refuse_in_capture("an allocation")?;
        let owner = PinnedMemory::zeroed(&self.context, size_in_bytes(ty, len)?)
            .map_err(naming_the_size(ty, len))?;
        let region = Region::of_type(ty, owner.address(), len, self.context.home());
        Ok(Allocation { region, _owner: Box::new(owner) })
    }

    #[inline]
    fn admit(&self, operand: &'static str, region: &Region) -> Result<()> {
        let context = self.context.handle;
        match region.home {
            _ if region.is_empty() => Ok(()),
            // SAFETY: only `allocate` makes this home, and the region is borrowed from its buffer.
            Home::Pool(block) => match unsafe { &*block.cast::<Block>() } {
                block if block.context.handle == context => block.use_on(&self.queue.stream),
                _ => Err(Error::WrongContext { operand }),
            },
            Home::Context(handle) if handle == context.0.addr() => Ok(()),
            Home::Unknown => self.context.admit_foreign(operand, region),
            _ => Err(Error::WrongContext { operand }),
        }
    }

    unsafe fn run(&self, operation: &Description, request: &Request) -> Result<()> {
        if request.is_idle(operation.signature) {
            return Ok(());
        }
        let kernels = self.library.get(&self.context, operation)?;
        // SAFETY: the caller's conditions.
        unsafe { self.launch_operation(kernels, operation.signature, request) }
    }

    unsafe fn run_for_total(
        &self,
        operation: &Description,
        request: &mut Request,
    ) -> Result<Totals> {
        self.queue.refuse_in_capture("a total for the host")?;
        // Compile before locking the staging memory, so that no other thread waits for it during the compile.
        let kernels = self.library.get(&self.context, operation)?;
        // The kernel writes straight to the host, which saves a copy.
        self.queue.with_staging(|staging| {
            request.send_results_to(staging.cast(), operation.signature);
            // SAFETY: the caller's conditions, and the staging memory is larger than the totals.
            unsafe {
                self.launch_operation(kernels, operation.signature, request)?;
                self.queue.synchronize().map(|()| staging.cast::<Totals>().read())
            }
        })
    }

    fn takes_as_formula(&self, route: Route) -> bool {
        route != Route::Own
    }

    fn costs(&self) -> Costs {
        self.context.costs
    }

    unsafe fn run_formula(&self, call: &Call) -> Result<Totals> {
        // SAFETY: the caller's conditions.
        unsafe { self.launch_formula(call, None) }
    }

    unsafe fn transfer(&self, transfer: Transfer) -> Result<()> {
        self.queue.refuse_in_capture("a transfer")?;
        // SAFETY: the caller's conditions.
        unsafe { self.copy_with_host(transfer) }
    }

    unsafe fn load_kernels(&self, operation: &Description, ptx: &str) -> Result<()> {
        self.library.load(&self.context, operation, ptx, &operation.signature.to_string()).map(drop)
    }

    unsafe fn load_all_kernels(&self, ptx: &str) -> Result<()> {
        self.library.offer(&self.context, ptx)
    }

    fn drain(&self) -> Result<()> {
        self.queue.synchronize()
    }
}

impl Sealed for Gpu {
    type Marker = CudaEvent;

    fn describe<Op: Operation<I, O>, I: Elements, O: Elements>() -> &'static Description {
        &const { Description::without_loops::<Op, I, O>().with_module(ptx::module_of(&Op::SIGNATURE)) }
    }

    fn fork(&self) -> Result<Self> {
        Queue::on_new_stream(&self.context).map(|queue| self.with_queue(queue))
    }

    fn mark(&self) -> Result<CudaEvent> {
        let _current = self.context.enter()?;
        let event = CudaEvent::new(&self.context)?;
        event.record(self.queue.stream.handle).map(|()| event)
    }

    fn wait_for(&self, event: &CudaEvent) -> Result<()> {
        let _current = self.context.enter()?;
        event.hold_back(self.queue.stream.handle)
    }
}

fn naming_the_size(ty: ElementType, len: usize) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::OutOfMemory { .. } => out_of_memory(ty, len),
        other => other,
    }
}
