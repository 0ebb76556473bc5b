//! A scatter on the CPU. As on a GPU, if there are few bins each thread first adds into a private copy of them.

use super::{Bins, Scattering};
use crate::formula::interpreter::{CHUNK, Chunks, Context};
use crate::formula::program::Base;
use crate::loops::threads;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

/// # Safety
/// The plan was made for the context's arrays.
pub(super) unsafe fn run(scattering: &Scattering, context: &Context) {
    let &Scattering { ref program, ref bins, count, len, apart } = scattering;
    threads::share(program.len(), 1, &|range| {
        let mut chunks = Chunks::new(program, 0, CHUNK.min(range.len()), context.bindings);
        let private_count = if scattering.is_private_for(range.len()) { count } else { 0 };
        let mut private = Vec::from_iter(
            bins.iter().map(|own| vec![0_u64; private_count * usize::from(own.ty.numbers)]),
        );
        let start_of = |own: &Bins| context.bindings.address(Base::Temporary(own.temporary));
        for first in range.clone().step_by(CHUNK).take_while(|_| !context.is_stopped()) {
            let terms = CHUNK.min(range.end - first);
            // SAFETY: the caller's conditions, each yield has so many elements, and a place that is in range has a bin.
            unsafe {
                chunks.run(first, terms, &[]);
                let [places, firsts] = [0, 1].map(|k| chunks.yielded(bins.len() + k).cast::<u64>());
                for (k, (own, private)) in bins.iter().zip(&mut private).enumerate() {
                    let (yielded, numbers, start) =
                        (chunks.yielded(k), usize::from(own.ty.numbers), start_of(own));
                    for term in (0..terms).filter(|&term| *places.add(term) < len as u64) {
                        let bin = *places.add(term) as usize * apart + *firsts.add(term) as usize;
                        for (from, to) in
                            (0..numbers).map(|k| (term * numbers + k, bin * numbers + k))
                        {
                            let value = own.number(yielded, from);
                            match private.get_mut(to) {
                                Some(so_far) if own.is_largest => *so_far = value.max(*so_far),
                                Some(so_far) => *so_far = so_far.wrapping_add(value),
                                None => own.update(start, to, value),
                            }
                        }
                    }
                }
            }
        }
        for (own, private) in bins.iter().zip(private) {
            // SAFETY: the copy has as many numbers as the true bins.
            private
                .into_iter()
                .enumerate()
                .for_each(|(k, value)| unsafe { own.update(start_of(own), k, value) });
        }
    });
}

impl Bins {
    /// # Safety
    /// The array has more than `k` numbers of these bins' kind.
    #[inline(always)]
    unsafe fn number(self, array: *const u8, k: usize) -> u64 {
        // SAFETY: the caller's conditions.
        unsafe {
            if self.ty.kind.size() == 8 {
                *array.cast::<u64>().add(k)
            } else {
                (*array.cast::<u32>().add(k)).into()
            }
        }
    }

    /// # Safety
    /// As for `number`, and all threads change the array only through this function.
    #[inline(always)]
    unsafe fn update(self, array: *mut u8, k: usize, value: u64) {
        // SAFETY: the caller's conditions.
        let narrow = || unsafe { AtomicU32::from_ptr(array.cast::<u32>().add(k)) };
        // SAFETY: the caller's conditions.
        let wide = || unsafe { AtomicU64::from_ptr(array.cast::<u64>().add(k)) };
        match value {
            0 => {}
            _ if self.is_largest && value <= narrow().load(Relaxed).into() => {}
            _ if self.is_largest => _ = narrow().fetch_max(value as u32, Relaxed),
            _ if self.ty.kind.size() == 4 => _ = narrow().fetch_add(value as u32, Relaxed),
            _ => _ = wide().fetch_add(value, Relaxed),
        }
    }
}
