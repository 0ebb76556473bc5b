//! Formulas on the GPU: their kernels, the cache of them, and their launches.

use super::context::Context;
use super::driver::Handle;
use super::fitting::waiting;
use super::memory::wait_for_the_device;
use super::module::{Function, Module};
use super::tables::Tables;
use super::workspace::{Lend, Workspace};
use super::{Gpu, Launch};
use crate::engine::Totals;
use crate::formula::{
    Base, Bindings, Bits, Cache, Call, Costs, CustomBodies, Geometry, Given, Graph, Kernel,
    MAX_PARAMETERS, NAME, Plan, Table,
};
use crate::{Complex64, Error, Result};
use argand_kernels::skeleton::SCRATCH_BYTES;
use arrayvec::ArrayVec;
use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::{fmt, ptr};

#[derive(Default)]
pub struct Formulas {
    prepared: Cache<Graph, Prepared>,
    tables: Tables,
    custom_bodies: Mutex<CustomBodies>,
    /// The kernels by their PTX text, since many shapes share a kernel. Each lives as long as a plan uses it.
    kernels: Mutex<HashMap<String, Weak<Slot>>>,
    /// The kernels that a CUDA graph has captured, by address. The graph may run at any later time, so these are never
    /// evicted.
    captured: Mutex<HashMap<usize, Arc<Slot>>>,
}

impl fmt::Debug for Formulas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Formulas").finish_non_exhaustive()
    }
}

/// A kernel that is compiled at first use. Compiling it blocks only the threads that want the same kernel.
#[derive(Default)]
struct Slot {
    compiling: Mutex<()>,
    function: OnceLock<Function>,
}

impl Drop for Slot {
    /// Waits for the device, since any stream may still be running the kernel.
    fn drop(&mut self) {
        if let Some(Ok(_current)) =
            self.function.get().map(|function| function.module.context.enter())
        {
            wait_for_the_device();
        }
    }
}

struct Prepared {
    launches: Vec<Ready>,
    /// The bytes of the one block that holds all the temporaries, and where in it each starts.
    temporary_bytes: u128,
    offsets: Vec<usize>,
    wants_scratch: bool,
    tables: Vec<Table>,
}

struct Ready {
    function: Handle,
    slot: Arc<Slot>,
    arguments: Vec<Given>,
    launch: Launch,
}

impl Ready {
    fn takes_scratch(&self) -> bool {
        self.arguments.last() == Some(&Given::Scratch)
    }
}

/// An upper bound, for any card, on the workspace that a call borrows from the caller's allocator.
pub fn bytes_to_lend(call: &Call) -> Result<u128> {
    Plan::of(call, Costs::GPU).map(|plan| plan.temporaries.bytes + SCRATCH_BYTES as u128)
}

impl Formulas {
    /// `change` returns whether it may have replaced a body. If so, the cached formulas with custom steps are dropped.
    pub fn change_custom_bodies(&self, change: impl FnOnce(&mut CustomBodies) -> bool) {
        if change(&mut self.custom_bodies()) {
            self.prepared.forget(Graph::has_custom_steps);
        }
    }

    fn custom_bodies(&self) -> MutexGuard<'_, CustomBodies> {
        self.custom_bodies.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn prepare(&self, context: &Arc<Context>, call: &Call) -> Result<Prepared> {
        let plan = Plan::of(call, context.costs)?;
        // Temporaries may borrow the memory of outputs. That is done only on a GPU, where no call is stopped halfway.
        let (temporaries, hosts) = plan.temporaries.lodged(&plan.vacancies);
        let lodged = |argument| match argument {
            Given::Address(own @ Base::Temporary(k)) => {
                Given::Address(hosts[k].map_or(own, Base::Operand))
            }
            other => other,
        };
        let ready =
            |Kernel { text, parameters, launch: Geometry { grid, block, shared_bytes, .. } }| {
                let slot = self.slot(&text);
                let function = slot.compiled(context, &text, shared_bytes)?;
                let arguments =
                    parameters.into_iter().map(|(_, argument)| lodged(argument)).collect();
                Ok(Ready {
                    function,
                    slot,
                    arguments,
                    launch: Launch::new(grid, block).with_shared_bytes(shared_bytes),
                })
            };
        let custom_bodies = self.custom_bodies().clone();
        let launches: Vec<_> =
            plan.kernels(&custom_bodies).map(|kernel| ready(kernel?)).collect::<Result<_>>()?;
        Ok(Prepared {
            wants_scratch: launches.iter().any(Ready::takes_scratch),
            launches,
            temporary_bytes: temporaries.bytes,
            offsets: temporaries.offsets,
            tables: plan.tables,
        })
    }

    fn slot(&self, text: &str) -> Arc<Slot> {
        let mut kernels = self.kernels.lock().unwrap_or_else(PoisonError::into_inner);
        kernels.get(text).and_then(Weak::upgrade).unwrap_or_else(|| {
            let slot = Arc::default();
            kernels.retain(|_, slot| slot.strong_count() > 0);
            kernels.insert(text.into(), Arc::downgrade(&slot));
            slot
        })
    }

    fn keep_for_ever(&self, slot: &Arc<Slot>) {
        let mut captured = self.captured.lock().unwrap_or_else(PoisonError::into_inner);
        captured.entry(Arc::as_ptr(slot).addr()).or_insert_with(|| slot.clone());
    }
}

impl Slot {
    fn compiled(&self, context: &Arc<Context>, text: &str, shared_bytes: u32) -> Result<Handle> {
        let _alone = self.compiling.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(function) = self.function.get() {
            return Ok(function.handle);
        }
        let text = waiting(text, context.info.compute_capability);
        let function = Module::load(context, &text)?.function(NAME)?;
        function.allow_shared_bytes(shared_bytes)?;
        Ok(self.function.get_or_init(|| function).handle)
    }
}

impl Gpu {
    /// # Safety
    /// As for `Engine::run_formula`.
    pub(crate) unsafe fn launch_formula(&self, call: &Call, lend: Option<Lend>) -> Result<Totals> {
        let (formulas, _current) = (&self.library.formulas, self.context.enter()?);
        let (is_capturing, returns) =
            (self.queue.stream.is_capturing()?, !call.graph.returned.is_empty());
        if is_capturing && returns {
            return Err(Error::Capturing { what: "a total for the host" });
        }
        // Evicting from the cache waits for the device, which would invalidate a capture.
        let prepared = formulas.prepared.get(
            &call.graph,
            || formulas.prepare(&self.context, call),
            !is_capturing,
        )?;
        if is_capturing {
            prepared.launches.iter().for_each(|ready| formulas.keep_for_ever(&ready.slot));
        }
        let tables = formulas.tables.all(&self.queue, &prepared.tables, is_capturing)?;
        let addresses = tables.iter().map(|own| own.address());
        let addresses = Vec::from_iter(prepared.tables.iter().copied().zip(addresses));
        // A CUDA graph must own its temporaries, since the caller's allocator would reuse them between replays.
        let lend = lend.filter(|_| !is_capturing);
        let wants_scratch = prepared.wants_scratch && !self.queue.has_scratch();
        let memory = Workspace::new(&self.queue, prepared.temporary_bytes, wants_scratch, lend)?;

        let starts_early = self.starts_early(is_capturing);
        let launch_all = |returned: *mut Complex64| {
            let bindings = Bindings {
                arrays: &call.addresses,
                numbers: &call.numbers,
                temporaries: memory.temporaries,
                offsets: &prepared.offsets,
                returned,
                tables: &addresses,
            };
            prepared.launches.iter().try_for_each(|ready| {
                // SAFETY: the caller's conditions, and the kernel was made for these shapes.
                let launch =
                    |scratch| unsafe { self.launch_pass(ready, &bindings, scratch, starts_early) };
                match memory.scratch {
                    None if ready.takes_scratch() => self.queue.with_scratch(launch),
                    scratch => launch(scratch.unwrap_or_default()),
                }
            })
        };
        if !returns {
            return launch_all(ptr::null_mut()).map(|()| Totals::default());
        }
        self.queue.with_staging(|staging| {
            let (launched, finished) = (launch_all(staging.cast()), self.queue.synchronize());
            // SAFETY: the staging memory is larger than the totals, and nothing is writing it.
            launched.and(finished).map(|()| unsafe { staging.cast::<Totals>().read() })
        })
    }

    unsafe fn launch_pass(
        &self,
        ready: &Ready,
        bindings: &Bindings,
        scratch: *mut u8,
        starts_early: bool,
    ) -> Result<()> {
        let of_address = |address: *mut u8| Bits::of(address.addr() as u64);
        let value = |argument: &Given| match *argument {
            Given::Address(base) => of_address(bindings.address(base)),
            Given::Uniform(uniform) => uniform.value(bindings.numbers),
            Given::Scratch => of_address(scratch),
        };
        let mut values = ArrayVec::<_, MAX_PARAMETERS>::new();
        values.extend(ready.arguments.iter().map(value));
        let mut arguments = ArrayVec::<*const c_void, MAX_PARAMETERS>::new();
        arguments.extend(values.iter().map(|value| ptr::from_ref(value).cast()));
        // SAFETY: the caller's conditions.
        unsafe { self.enqueue(ready.function, ready.launch, &arguments, starts_early) }
    }
}
