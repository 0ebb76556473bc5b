//! Formulas on the GPU: their kernels, the cache of them, and their launches.

use super::context::Context;
use super::driver::Handle;
use super::fitting::fitted;
use super::memory::wait_for_the_device;
use super::module::{Function, Module};
use super::temporary::Temporary;
use super::{Gpu, Launch};
use crate::engine::Totals;
use crate::formula::{Argument, Base, Cache, Call, Geometry, Kernel, MAX_PARAMETERS, NAME, Plan};
use crate::{Complex64, Error, Result};
use arrayvec::ArrayVec;
use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::{fmt, ptr};

#[derive(Default)]
pub struct Formulas {
    prepared: Cache<Prepared>,
    /// By their text, since many shapes share a kernel. Each lives while a plan has it.
    kernels: Mutex<HashMap<String, Weak<Slot>>>,
    /// Those that a graph has captured. It may run at any later time, so they are never evicted.
    captured: Mutex<Vec<Arc<Slot>>>,
}

impl fmt::Debug for Formulas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Formulas").finish_non_exhaustive()
    }
}

/// A kernel. Compiling it holds up only the threads that want the same one.
#[derive(Default)]
struct Slot {
    compiling: Mutex<()>,
    function: OnceLock<Function>,
}

impl Drop for Slot {
    /// Any stream may still be running it.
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
    temporaries: Vec<u128>,
}

struct Ready {
    function: Handle,
    slot: Arc<Slot>,
    arguments: Vec<Argument>,
    launch: Launch,
}

impl Formulas {
    fn prepare(&self, context: &Arc<Context>, call: &Call) -> Result<Prepared> {
        let Plan { passes, temporaries } = Plan::of(&call.graph)?;
        let ready = |pass| {
            let Kernel { text, parameters, launch: Geometry { grid, block, .. } } =
                Kernel::of(pass);
            let slot = self.slot(&text);
            let function = slot.compiled(context, &text)?;
            let arguments = parameters.into_iter().map(|(_, argument)| argument).collect();
            Ok(Ready { function, slot, arguments, launch: Launch::new(grid, block) })
        };
        Ok(Prepared { launches: passes.iter().map(ready).collect::<Result<_>>()?, temporaries })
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
        if !captured.iter().any(|known| Arc::ptr_eq(known, slot)) {
            captured.push(slot.clone());
        }
    }
}

impl Slot {
    fn compiled(&self, context: &Arc<Context>, text: &str) -> Result<Handle> {
        let _alone = self.compiling.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(function) = self.function.get() {
            return Ok(function.handle);
        }
        let text = fitted(text, context.info.compute_capability);
        let function = Module::load(context, &text)?.function(NAME)?;
        Ok(self.function.get_or_init(|| function).handle)
    }
}

impl Gpu {
    /// # Safety
    /// As for `Engine::run_formula`.
    pub(super) unsafe fn launch_formula(&self, call: &Call) -> Result<Totals> {
        let (formulas, _current) = (&self.library.formulas, self.context.enter()?);
        let (is_capturing, returns) =
            (self.queue.stream.is_capturing()?, !call.graph.returned.is_empty());
        if is_capturing && returns {
            return Err(Error::Capturing { what: "a total for the host" });
        }
        // Evicting waits for the device, which would spoil a capture.
        let prepared = formulas.prepared.get(
            &call.graph,
            || formulas.prepare(&self.context, call),
            || !is_capturing,
        )?;
        if is_capturing {
            prepared.launches.iter().for_each(|ready| formulas.keep_for_ever(&ready.slot));
        }
        let temporaries = prepared
            .temporaries
            .iter()
            .map(|&bytes| Temporary::new(&self.queue, bytes))
            .collect::<Result<Vec<_>>>()?;

        let starts_early = self.starts_early(is_capturing);
        let launch_all = |returned: *mut Complex64| {
            prepared.launches.iter().try_for_each(|ready| {
                let address = |base| match base {
                    Base::Operand(k) => call.addresses[k],
                    Base::Temporary(k) => temporaries[k].address(),
                    Base::Returned(k) => returned.wrapping_add(k).cast(),
                };
                // SAFETY: the caller's conditions, and the kernel was made for these shapes.
                let launch = |scratch| unsafe {
                    self.launch_pass(ready, call, address, scratch, starts_early)
                };
                if ready.arguments.last() == Some(&Argument::Scratch) {
                    self.queue.with_scratch(launch)
                } else {
                    launch(ptr::null_mut())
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
        call: &Call,
        address: impl Fn(Base) -> *mut u8,
        scratch: *mut u8,
        starts_early: bool,
    ) -> Result<()> {
        let as_value =
            |address: *mut u8| Complex64::new(f64::from_bits(address.addr() as u64), 0.0);
        let value = |argument: &Argument| match *argument {
            Argument::Address(base) => as_value(address(base)),
            Argument::Uniform(uniform) => uniform.value(call),
            Argument::Scratch => as_value(scratch),
        };
        let mut values = ArrayVec::<_, MAX_PARAMETERS>::new();
        values.extend(ready.arguments.iter().map(value));
        let mut arguments = ArrayVec::<*const c_void, MAX_PARAMETERS>::new();
        arguments.extend(values.iter().map(|value| ptr::from_ref(value).cast()));
        // SAFETY: the caller's conditions.
        unsafe { self.enqueue(ready.function, ready.launch, &arguments, starts_early) }
    }
}
