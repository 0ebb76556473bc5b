//! The backend that runs the kernels' own operation bodies on the host.

mod bytes;
mod call;
mod contiguous;
mod formula;
mod lanes;
mod map;
mod planes;
mod reduce;
mod strided;
mod threads;

pub(crate) use formula::{ChunkLoop, TotalLoops, chunk_loop};

use crate::buffer::{out_of_memory, size_in_bytes};
use crate::description::{Description, TotalDescription};
use crate::engine::{Contents, Engine, Marker, Memory, Sealed, Totals, Transfer};
use crate::request::{Request, Route};
use crate::view::{Home, Region};
use crate::{Backend, Complex64, ElementType, Elements, Operation, Result};
use std::time::{Duration, Instant};

/// Runs every operation on the host, with the bits that a GPU gives.
///
/// Long operands are shared out to rayon's current thread pool. Calls have finished when they
/// return, so its streams and events have nothing to wait for.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Cpu {}

impl Cpu {
    /// The host.
    pub const fn new() -> Self {
        Self {}
    }
}

impl Backend for Cpu {}

impl Engine for Cpu {
    fn allocate(&self, ty: ElementType, len: usize, contents: Contents) -> Result<Memory> {
        // The widest element is aligned for any.
        let (mut memory, count) =
            (Vec::new(), size_in_bytes(ty, len)?.div_ceil(size_of::<Complex64>()));
        memory.try_reserve_exact(count).map_err(|_| out_of_memory(ty, len))?;
        if contents == Contents::Zeros {
            memory.resize(count, Complex64::ZERO);
        }
        let region = Region::of_type(ty, memory.as_mut_ptr().cast(), len, Home::Host);
        Ok(Memory { region, _owner: Box::new(memory) })
    }

    fn allocate_pinned(&self, ty: ElementType, len: usize) -> Result<Memory> {
        self.allocate(ty, len, Contents::Zeros)
    }

    fn admit(&self, _: &'static str, _: &Region) -> Result<()> {
        Ok(())
    }

    unsafe fn run(&self, operation: &Description, request: &Request) -> Result<()> {
        if !request.is_idle(operation.signature) {
            // SAFETY: the caller's conditions.
            unsafe { operation.host_loop.expect("only `Gpu` leaves the loop out")(request) };
        }
        Ok(())
    }

    unsafe fn run_for_total(
        &self,
        operation: &Description,
        request: &mut Request,
    ) -> Result<Totals> {
        let mut totals = Totals::default();
        request.send_results_to(totals.as_mut_ptr(), operation.signature);
        // SAFETY: the caller's conditions.
        unsafe { self.run(operation, request) }.map(|()| totals)
    }

    fn takes_as_formula(&self, route: Route) -> bool {
        route == Route::Formula
    }

    unsafe fn run_formula(&self, call: &crate::formula::Call) -> Result<Totals> {
        // SAFETY: the caller's conditions.
        unsafe { formula::run(call) }
    }

    unsafe fn transfer(&self, transfer: Transfer) -> Result<()> {
        // SAFETY: the caller's conditions.
        unsafe { transfer.by_kernel(self) }
    }

    unsafe fn load_kernels(&self, _: &Description, _: &str) -> Result<()> {
        Ok(())
    }

    unsafe fn load_all_kernels(&self, _: &str) -> Result<()> {
        Ok(())
    }

    fn drain(&self) -> Result<()> {
        Ok(())
    }
}

impl Sealed for Cpu {
    type Marker = Instant;

    fn describe<Op: Operation<I, O>, I: Elements, O: Elements>() -> &'static Description {
        &const {
            let run = if Op::SIGNATURE.reduces() {
                reduce::run::<Op, I, O>
            } else {
                map::run::<Op, I, O>
            };
            let mut description =
                Description { host_loop: Some(run), ..Description::without_loops::<Op, I, O>() };
            if Op::SIGNATURE.is_ready {
                description.chunk_loop = Some(chunk_loop::<Op, I, O>);
                description.total = TotalDescription::of::<Op::Total>();
            }
            description
        }
    }

    fn fork(&self) -> Result<Self> {
        Ok(*self)
    }

    fn mark(&self) -> Result<Instant> {
        Ok(Instant::now())
    }

    fn wait_for(&self, _: &Instant) -> Result<()> {
        Ok(())
    }
}

impl Marker for Instant {
    fn is_reached(&self) -> Result<bool> {
        Ok(true)
    }

    fn wait(&self) -> Result<()> {
        Ok(())
    }

    fn since(&self, earlier: &Self) -> Result<Duration> {
        Ok(self.saturating_duration_since(*earlier))
    }
}
