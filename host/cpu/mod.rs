//! The backend that runs the kernels' own operation bodies on the host.

mod contiguous;
mod map;
mod reduce;
mod threads;

use crate::buffer::host_zeros;
use crate::engine::{Direction, Engine, Marker, Results, copy_by_kernel};
use crate::request::Request;
use crate::view::{Home, Region};
use crate::{Backend, Buffer, Element, Elements, Operation, Result};
use argand_kernels::skeleton::{ALL, Operand};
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
    type Marker = Instant;

    fn allocate_zeros<T: Element>(&self, len: usize) -> Result<Buffer<Self, T>> {
        let mut memory = host_zeros::<T>(len)?;
        Ok(Buffer::new(memory.as_mut_ptr(), len, Home::Host, memory))
    }

    fn allocate_pinned<T: Element>(&self, len: usize) -> Result<(Region, Box<dyn Send + Sync>)> {
        let mut memory = host_zeros::<T>(len)?;
        Ok((Region::vector(memory.as_mut_ptr(), len, Home::Host), Box::new(memory)))
    }

    fn admit(&self, _: &'static str, _: &Region) -> Result<()> {
        Ok(())
    }

    unsafe fn run<Op: Operation<I, O>, I: Elements, O: Elements>(
        &self,
        values: Op::Coefficients,
        request: &Request,
    ) -> Result<()> {
        if request.is_idle(&Op::SIGNATURE) {
            return Ok(());
        }
        // SAFETY: the caller's conditions.
        unsafe {
            if const { Op::SIGNATURE.reduces() } {
                reduce::run::<Op, I, O>(values, request);
            } else {
                map::run::<Op, I, O>(values, request);
            }
        }
        Ok(())
    }

    unsafe fn run_for_total<Op: Operation<I, O>, I: Elements, O: Elements>(
        &self,
        values: Op::Coefficients,
        mut request: Request,
    ) -> Result<Results<Op, I, O>> {
        let mut slots = request.results.map(|_| crate::Complex64::ZERO);
        request.results = slots.each_mut().map(|slot| Operand::packed(&raw mut *slot));
        // SAFETY: the caller's conditions, and a slot fits any element.
        unsafe {
            self.run::<Op, I, O>(values, &request)?;
            Ok(Elements::load::<1>(&request.results, ALL, 0, 0)[0])
        }
    }

    unsafe fn transfer<T: Element>(
        &self,
        host: Region,
        view: Region,
        direction: Direction,
    ) -> Result<()> {
        // SAFETY: the caller's conditions.
        unsafe { copy_by_kernel::<_, T>(self, host, view, direction) }
    }

    unsafe fn load_kernels<Op: Operation<I, O>, I: Elements, O: Elements>(
        &self,
        _: &str,
    ) -> Result<()> {
        Ok(())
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

    fn drain(&self) -> Result<()> {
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

/// Runs `work`, which must be inlined, with the FMA instruction if this processor has it. Without,
/// `mul_add` calls the C library, which is slower and gives the same bits.
#[inline(always)]
fn with_fma<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,fma")]
        fn accelerated<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            // SAFETY: the processor has both features.
            return unsafe { accelerated(work) };
        }
    }
    work()
}
