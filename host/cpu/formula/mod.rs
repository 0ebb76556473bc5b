//! Formulas on the host. Each step runs over a chunk of elements that stays in cache, and then the next.

mod chunks;
mod loops;
mod products;
mod running;
mod totals;
mod walk;

pub use loops::{ChunkLoop, chunk_loop};
pub use running::TotalLoops;

use super::threads;
use crate::engine::Totals;
use crate::formula::{Arrangement, Base, Cache, Call, Pass, Plan};
use crate::{Complex32, Complex64, ElementKind, Error, Result};
use chunks::{Chunks, chunk_of};
use std::sync::LazyLock;

/// Where a call's memory is.
struct Memory<'a> {
    call: &'a Call,
    temporaries: Vec<*mut u8>,
    returned: *mut Complex64,
}

// SAFETY: it only describes memory, of which each thread writes its own elements.
unsafe impl Sync for Memory<'_> {}

impl Memory<'_> {
    /// A count starts at the null address.
    fn address(&self, base: Option<Base>) -> *mut u8 {
        match base {
            Some(Base::Operand(k)) => self.call.addresses[k],
            Some(Base::Temporary(k)) => self.temporaries[k],
            Some(Base::Returned(k)) => self.returned.wrapping_add(k).cast(),
            None => std::ptr::null_mut(),
        }
    }
}

/// Uninitialised memory that is aligned for any element.
struct Space(Vec<Complex64>);

impl Space {
    fn new(bytes: usize) -> Self {
        Self(Vec::with_capacity(bytes.div_ceil(size_of::<Complex64>())))
    }

    /// For a size that the user chose.
    fn try_new(bytes: u128) -> Result<Self> {
        let (mut space, count) = (Vec::new(), bytes.div_ceil(size_of::<Complex64>() as u128));
        let reserved = space.try_reserve_exact(count.try_into().unwrap_or(usize::MAX));
        reserved.map(|()| Self(space)).map_err(|_| Error::OutOfMemory { bytes })
    }

    fn address(&mut self) -> *mut u8 {
        self.0.as_mut_ptr().cast()
    }
}

/// # Safety
/// As for `Engine::run_formula`.
pub unsafe fn run(call: &Call) -> Result<Totals> {
    static PLANS: LazyLock<Cache<Plan>> = LazyLock::new(Cache::default);
    let plan = PLANS.get(&call.graph, || Plan::of(&call.graph), || true)?;
    let mut temporaries =
        plan.temporaries.iter().copied().map(Space::try_new).collect::<Result<Vec<_>>>()?;
    let mut returned = Totals::default();
    let memory = Memory {
        call,
        temporaries: temporaries.iter_mut().map(Space::address).collect(),
        returned: returned.as_mut_ptr(),
    };
    for pass in &plan.passes {
        // SAFETY: the plan was made for this call's shapes, and the caller vouches for the rest.
        unsafe {
            match &pass.arrangement {
                Arrangement::Teams(team) => totals::run(pass, team, &memory),
                Arrangement::Dots(factors, dots) => match factors.product.kind {
                    ElementKind::Complex32 => {
                        products::dots::<Complex32>(pass, factors, dots, &memory)
                    }
                    _ => products::dots::<Complex64>(pass, factors, dots, &memory),
                },
                Arrangement::Times(factors, _) => match factors.product.kind {
                    ElementKind::Complex32 => products::times::<Complex32>(pass, factors, &memory),
                    _ => products::times::<Complex64>(pass, factors, &memory),
                },
                Arrangement::Sweep(_) | Arrangement::Tiles(_) => sweep(pass, &memory),
            }
        }
    }
    Ok(returned)
}

/// # Safety
/// The pass has no totals, and was made for this memory.
unsafe fn sweep(pass: &Pass, memory: &Memory) {
    let chunk = chunk_of(&pass.each);
    threads::share(pass.kept_len(), 1, &|range| {
        let mut chunks = Chunks::new(pass, &pass.each, false, range.len().min(chunk), memory);
        for start in range.clone().step_by(chunk) {
            // SAFETY: the caller's conditions, and no two ranges share an element.
            unsafe { chunks.run(start, chunk.min(range.end - start), &[]) };
        }
    });
}
