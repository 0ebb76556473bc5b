//! Interprets programs on the CPU, one line at a time, on a chunk of elements that is small enough to stay in cache.

mod chunks;
mod moves;
mod stretches;
mod walk;

pub use chunks::{CHUNK, Chunks, Held, chunk_of};

use super::bindings::Bindings;
use super::program::Program;
use crate::loops::threads;
use crate::{Complex64, Error, Result};
use std::sync::atomic::{AtomicBool, Ordering};

/// What a call gives to every loop.
pub struct Context<'a> {
    pub bindings: &'a Bindings<'a>,
    pub stop: &'a AtomicBool,
}

impl Context<'_> {
    /// Whether the call has been abandoned. Once true, it stays true. A loop that may have skipped work for this reason
    /// must check again before it uses that work's results.
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

/// Uninitialised memory that is aligned for any element.
pub struct Space(Vec<Complex64>);

impl Space {
    pub fn new(bytes: usize) -> Self {
        Self(Vec::with_capacity(bytes.div_ceil(size_of::<Complex64>())))
    }

    /// Like `new`, but returns an error if the allocation fails. It is for sizes that the user chose.
    pub fn try_new(bytes: u128) -> Result<Self> {
        let (mut space, count) = (Vec::new(), bytes.div_ceil(size_of::<Complex64>() as u128));
        let reserved = space.try_reserve_exact(count.try_into().unwrap_or(usize::MAX));
        reserved.map_err(|_| Error::OutOfMemory { bytes })?;
        #[cfg(target_os = "linux")]
        ask_for_huge_pages(space.as_mut_ptr() as *mut u8, bytes as usize);
        Ok(Self(space))
    }

    pub fn address(&mut self) -> *mut u8 {
        self.0.as_mut_ptr().cast()
    }
}

/// A large block is freshly mapped at every call, and a page fault for each small page would take longer than a pass.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(start: *mut u8, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    if bytes >= 2 * HUGE_PAGE {
        let skipped = start.align_offset(HUGE_PAGE);
        // SAFETY: the range is within the block, and this advice changes no contents.
        unsafe { libc::madvise(start.add(skipped).cast(), bytes - skipped, libc::MADV_HUGEPAGE) };
    }
}

/// Runs a program on all its elements. Axis `fastest` varies fastest, then the later axes, then the earlier.
///
/// # Safety
/// The program was made for the arrays that the context binds.
pub unsafe fn sweep(program: &Program, fastest: usize, context: &Context) {
    let (chunk, stretches) = (chunk_of(&program.lines), stretches::Stretches::of(program, fastest));
    // A chunk that stays within one row can use its operands where they lie. Short rows would make too many chunks, so
    // they count as one endless row.
    let row_len =
        program.dim.get(fastest).copied().filter(|&len| 3 * len >= chunk).unwrap_or(usize::MAX);
    threads::share(program.len(), 1, &|range| {
        if context.is_stopped() {
            return;
        }
        if let Some(stretches) = &stretches {
            // SAFETY: the caller's conditions, and no two ranges share an element.
            return unsafe { stretches.run(range, context) };
        }
        let mut chunks = Chunks::new(program, fastest, range.len().min(chunk), context.bindings);
        let mut start = range.start;
        while start < range.end && !context.is_stopped() {
            let len = chunk.min(range.end - start).min(row_len - start % row_len);
            // SAFETY: the caller's conditions, and no two ranges share an element.
            unsafe { chunks.run(start, len, &[]) };
            start += len;
        }
    });
}
