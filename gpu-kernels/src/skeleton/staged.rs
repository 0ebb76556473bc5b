//! The contiguous elementwise loop, for elements that are arrays.

use super::Call;
use crate::elements::{MAX_OPERANDS, Operand};
use crate::trading::{Exchange, WARP, piece_bytes};
use crate::tuning::THREADS;
use crate::unrolled::unrolled;
use crate::{Elements, Operation, Signature, arch};

/// The shared memory that a kernel may declare.
const SHARED_BYTES: usize = 48 << 10;

impl Signature {
    /// The shared memory that the contiguous elementwise kernel uses to exchange pieces of arrays, or 0 if it uses
    /// none.
    pub const fn stage_bytes(&self) -> usize {
        let bytes = THREADS * (self.widest() + 16).next_multiple_of(16);
        if self.has_arrays() && bytes <= SHARED_BYTES { bytes } else { 0 }
    }
}

#[inline(always)]
fn pieces_are_aligned<E: Elements>(operands: &[Operand]) -> bool {
    let mut misalignment = 0;
    unrolled::<(), MAX_OPERANDS>(
        #[inline(always)]
        |k| {
            if let (Some(ty), Some(operand)) = (E::TYPES.get(k), operands.get(k)) {
                misalignment |= operand.address.addr() & (piece_bytes(ty.size()) - 1);
            }
        },
    );
    misalignment == 0
}

/// Processes the rows that fill whole warps, and returns how many. It returns 0 if the block size or the alignment is
/// unsuitable.
#[inline(always)]
pub unsafe fn sweep<Op, I, O, const STAGE_BYTES: usize>(
    call: &Call<Op::Coefficients>,
    thread: usize,
    threads: usize,
) -> usize
where
    Op: Operation<I, O>,
    I: Elements,
    O: Elements,
{
    let (in_block, block_size) = (arch::thread_index()[0] as usize, arch::block_size()[0] as usize);
    let are_aligned = pieces_are_aligned::<I>(call.inputs) & pieces_are_aligned::<O>(call.outputs);
    if !are_aligned | (block_size % WARP != 0) | (block_size > THREADS) {
        return 0;
    }
    let shared = arch::shared::<[u8; STAGE_BYTES]>().cast::<u8>();
    let exchange = Exchange {
        shared: shared.wrapping_add(in_block / WARP * (STAGE_BYTES / (THREADS / WARP))),
        lane: in_block % WARP,
    };
    let (mut first, end) = (thread - exchange.lane, call.rows / WARP * WARP);
    while first < end {
        // SAFETY: the whole warp has the same `first`, and its rows are in range.
        unsafe {
            let inputs = I::load_through(exchange, call.inputs, first);
            let (outputs, _) = Op::apply(call.values, inputs, (first + exchange.lane) as u64);
            outputs.store_through(exchange, call.outputs, first);
        }
        first = arch::opaque(first + threads);
    }
    end
}
