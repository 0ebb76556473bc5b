//! The backend that runs the kernels' own operation bodies on the host.

use crate::description::{Description, TotalDescription};
use crate::engine::{
    Allocation, Contents, Engine, Marker, Sealed, Totals, Transfer, out_of_memory, size_in_bytes,
};
use crate::formula::{Bindings, Cache, Call, Computed, Costs, Graph, Plan, Space, Table};
use crate::loops::steps::chunk_loop;
use crate::loops::{map, reduce, threads};
use crate::region::{Home, Region};
use crate::request::{Request, Route};
use crate::{Complex64, ElementType, Elements, Operation, Result};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

/// Runs every operation on the host, with the bits that a GPU gives.
///
/// Long operands are shared out to rayon's current thread pool. Calls have finished when they
/// return, so its streams and events have nothing to wait for.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Cpu {}

impl Cpu {
    /// Creates the backend, which has no state.
    pub const fn new() -> Self {
        Self {}
    }
}

/// A formula of fewer instructions than this ends before Ctrl-C seems slow. So it is spared the handover to another
/// thread, which takes about 40 µs.
const BRIEF_WORK: f64 = 1e8;

/// Runs a formula. During a long one, the calling thread does nothing but poll `should_stop`. If that returns true, the
/// elements that have not been written yet are abandoned.
///
/// # Safety
/// As for `Engine::run_formula`.
pub(crate) unsafe fn run_formula(
    call: &Call,
    should_stop: Option<&mut dyn FnMut() -> bool>,
) -> Result<Totals> {
    thread_local! {
        /// The caches are per thread. A shared cache would need a lock, which a forked process could inherit while
        /// another thread holds it.
        static PLANS: Cache<Graph, Plan> = Cache::default();
        static TABLES: Cache<Table, Computed> = Cache::default();
    }
    let make = || Plan::of(call, Costs::CPU);
    // A destructor may call argand after this thread's cache has gone.
    let cached = PLANS.try_with(|plans| plans.get(&call.graph, make, true));
    let plan = cached.unwrap_or_else(|_| make().map(Into::into))?;

    let (mut temporaries, mut returned) =
        (Space::try_new(plan.temporaries.bytes)?, Totals::default());
    let computed = |table: &Table| {
        let cached = TABLES.try_with(|tables| tables.get(table, || Ok(table.computed()), true));
        cached.unwrap_or_else(|_| Ok(table.computed().into()))
    };
    let tables = plan.tables.iter().map(computed).collect::<Result<Vec<_>>>()?;
    let addresses = tables.iter().map(|own| own.as_bytes().as_ptr().cast_mut());
    let bindings = Bindings {
        tables: &Vec::from_iter(plan.tables.iter().copied().zip(addresses)),
        arrays: &call.addresses,
        numbers: &call.numbers,
        temporaries: temporaries.address(),
        offsets: &plan.temporaries.offsets,
        returned: returned.as_mut_ptr(),
    };
    // SAFETY: the plan was made for this call's shapes, and the caller vouches for the rest.
    let run = |stop: &AtomicBool| unsafe { plan.interpret(&bindings, stop) };
    match should_stop.filter(|_| plan.work > BRIEF_WORK) {
        Some(should_stop) => threads::watch(should_stop, &run),
        None => run(&AtomicBool::new(false)),
    }
    Ok(returned)
}

impl Engine for Cpu {
    fn allocate(&self, ty: ElementType, len: usize, contents: Contents) -> Result<Allocation> {
        // The memory is a `Vec` of the widest number, so that it is aligned for any element.
        let (mut memory, count) =
            (Vec::new(), size_in_bytes(ty, len)?.div_ceil(size_of::<Complex64>()));
        memory.try_reserve_exact(count).map_err(|_| out_of_memory(ty, len))?;
        if contents == Contents::Zeros {
            memory.resize(count, Complex64::ZERO);
        }
        let region = Region::of_type(ty, memory.as_mut_ptr().cast(), len, Home::Host);
        Ok(Allocation { region, _owner: Box::new(memory) })
    }

    fn allocate_pinned(&self, ty: ElementType, len: usize) -> Result<Allocation> {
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

    fn costs(&self) -> Costs {
        Costs::CPU
    }

    unsafe fn run_formula(&self, call: &Call) -> Result<Totals> {
        // SAFETY: the caller's conditions.
        unsafe { run_formula(call, None) }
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

pub(crate) const fn with_loops<Op: Operation<I, O>, I: Elements, O: Elements>() -> Description {
    let run = if Op::SIGNATURE.reduces() { reduce::run::<Op, I, O> } else { map::run::<Op, I, O> };
    let mut description = Description::without_loops::<Op, I, O>();
    description.host_loop = Some(run);
    if Op::SIGNATURE.is_ready {
        description.chunk_loop = Some(chunk_loop::<Op, I, O>);
        description.total = TotalDescription::of::<Op::Total>();
    }
    description
}

impl Sealed for Cpu {
    type Marker = Instant;

    fn describe<Op: Operation<I, O>, I: Elements, O: Elements>() -> &'static Description {
        &const { with_loops::<Op, I, O>() }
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
