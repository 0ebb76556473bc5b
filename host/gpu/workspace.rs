//! The memory that a formula's call needs beside its operands.

use super::driver::{Handle, call};
use super::queue::Queue;
use super::temporary::Temporary;
use crate::{Error, Result};
use argand_kernels::skeleton::{COUNTER_BYTES, SCRATCH_BYTES};

/// Another program's allocator. Given a count of bytes, it gives their address, or declines.
pub type Lend<'a> = &'a mut dyn FnMut(usize) -> Result<Option<*mut u8>>;

/// The context must be current while it lives.
#[derive(Default)]
pub struct Workspace<'q> {
    pub temporaries: *mut u8,
    /// Scratch memory for reductions, if it was lent. Otherwise they use the queue's.
    pub scratch: Option<*mut u8>,
    _own: Option<Temporary<'q>>,
}

impl<'q> Workspace<'q> {
    #[inline]
    pub fn new(
        queue: &'q Queue,
        bytes: u128,
        wants_scratch: bool,
        lend: Option<Lend>,
    ) -> Result<Self> {
        let scratch_bytes = if wants_scratch { SCRATCH_BYTES } else { 0 };
        let all = bytes + scratch_bytes as u128;
        if let Some(lend) = lend.filter(|_| all > 0)
            && let Some(start) =
                lend(isize::try_from(all).map_err(|_| Error::OutOfMemory { bytes })? as usize)?
        {
            if wants_scratch {
                // SAFETY: the scratch starts with its counters, and the stream is alive.
                unsafe {
                    call!(cuMemsetD8Async(
                        Handle(start.cast()),
                        0,
                        COUNTER_BYTES,
                        queue.stream.handle
                    ))?
                };
            }
            let (temporaries, scratch) =
                (start.wrapping_add(scratch_bytes), wants_scratch.then_some(start));
            return Ok(Self { temporaries, scratch, _own: None });
        }
        if bytes == 0 {
            return Ok(Self::default());
        }
        let own = Temporary::new(queue, bytes)?;
        Ok(Self { temporaries: own.address(), scratch: None, _own: Some(own) })
    }
}

const _: () =
    assert!(SCRATCH_BYTES.is_multiple_of(256), "the temporaries that follow it are aligned so");
