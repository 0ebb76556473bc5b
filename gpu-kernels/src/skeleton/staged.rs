//! The contiguous elementwise loop, for elements that are arrays.
//!
//! If each thread moved its own element, a warp's access would touch a little of many cache lines.
//! So a warp moves its 32 elements as one run of pieces, dealt out to its threads in turn, and the
//! threads trade pieces through shared memory.

use super::Call;
use crate::arrays::{Load, Step, Store, for_each_piece};
use crate::elements::{MAX_OPERANDS, Operand};
use crate::toolkit::warp;
use crate::tuning::THREADS;
use crate::unrolled::unrolled;
use crate::{Element, Elements, Operation, Signature, arch};

const WARP: usize = warp::SIZE as usize;

/// The shared memory that a kernel may declare.
const SHARED_BYTES: usize = 48 << 10;

/// The widest access that divides an element.
const fn piece_bytes(size: usize) -> usize {
    (size | 16) & (size | 16).wrapping_neg()
}

impl Signature {
    /// The shared memory for the contiguous elementwise kernel's trades, or 0 if it makes none.
    pub const fn stage_bytes(&self) -> usize {
        let bytes = THREADS * (self.widest() + 16).next_multiple_of(16);
        if self.has_arrays() && bytes <= SHARED_BYTES { bytes } else { 0 }
    }
}

/// A warp's shared memory, and this thread's place in the warp.
#[derive(Clone, Copy)]
pub struct Stage {
    shared: *mut u8,
    lane: usize,
}

/// Moves each piece of `value` to or from its place on the stage.
struct Trade<T> {
    stage: Stage,
    value: *mut T,
    /// Whether `value` has every 32nd piece of the run, or else this thread's own element.
    is_dealt: bool,
    to_stage: bool,
}

impl<T> Step for Trade<T> {
    #[inline(always)]
    unsafe fn take<Piece: Copy>(&mut self, k: usize, count: usize) {
        let Stage { shared, lane } = self.stage;
        let dealt = (k * WARP + lane) as u32;
        // Elements stand an odd number of pieces apart, and so fall in different banks.
        let place = match (self.is_dealt, count % 2) {
            (false, _) => lane * (count | 1) + k,
            (true, 1) => dealt as usize,
            (true, _) => (dealt + dealt.checked_div(count as u32).unwrap_or(0)) as usize,
        };
        // SAFETY: the stage has room for 32 padded elements, and is aligned for any piece.
        unsafe {
            let (staged, own) =
                (shared.cast::<Piece>().add(place), self.value.cast::<Piece>().add(k));
            if self.to_stage {
                arch::store_shared(staged, own.read_unaligned());
            } else {
                own.write_unaligned(arch::load_shared(staged));
            }
        }
    }
}

impl Stage {
    /// Every 32nd piece of the 32 elements at `first`.
    #[inline(always)]
    pub unsafe fn load_dealt<T: Element>(self, first: *const T) -> T {
        let (mut value, bytes) = (T::default(), const { piece_bytes(size_of::<T>()) });
        let memory = first.wrapping_byte_add(self.lane * bytes);
        // SAFETY: the caller vouches for the elements, and their alignment to a piece.
        unsafe {
            for_each_piece::<T>(bytes, &mut Load { value: &raw mut value, memory, spacing: WARP })
        };
        value
    }

    /// This thread's element, from the pieces that the warp was dealt.
    #[inline(always)]
    pub unsafe fn gather<T: Element>(self, dealt: T) -> T {
        // SAFETY: the caller brings the whole warp.
        unsafe { self.trade(dealt, true) }
    }

    /// Writes the warp's elements at `first`.
    #[inline(always)]
    pub unsafe fn store<T: Element>(self, own: T, first: *mut T) {
        let bytes = const { piece_bytes(size_of::<T>()) };
        let memory = first.wrapping_byte_add(self.lane * bytes);
        // SAFETY: as for `load_dealt` and `gather`.
        unsafe {
            let dealt = self.trade(own, false);
            for_each_piece::<T>(
                bytes,
                &mut Store { value: &raw const dealt, memory, spacing: WARP },
            );
        }
    }

    #[inline(always)]
    unsafe fn trade<T: Element>(self, mut value: T, is_dealt: bool) -> T {
        if const { piece_bytes(size_of::<T>()) < size_of::<T>() } {
            let (bytes, value) = (const { piece_bytes(size_of::<T>()) }, &raw mut value);
            // SAFETY: the whole warp is here, and a barrier parts each write from its read and that from the next write.
            unsafe {
                for_each_piece::<T>(
                    bytes,
                    &mut Trade { stage: self, value, is_dealt, to_stage: true },
                );
                arch::warp_barrier();
                for_each_piece::<T>(
                    bytes,
                    &mut Trade { stage: self, value, is_dealt: !is_dealt, to_stage: false },
                );
                arch::warp_barrier();
            }
        }
        value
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

/// Does the rows that fill whole warps, if the block and the addresses allow. Returns how many.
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
    let stage = Stage {
        shared: shared.wrapping_add(in_block / WARP * (STAGE_BYTES / (THREADS / WARP))),
        lane: in_block % WARP,
    };
    let (mut first, end) = (thread - stage.lane, call.rows / WARP * WARP);
    while first < end {
        // SAFETY: the whole warp has the same `first`, and its rows are in range.
        unsafe {
            let inputs = I::load_through(stage, call.inputs, first);
            let (outputs, _) = Op::apply(call.values, inputs, (first + stage.lane) as u64);
            outputs.store_through(stage, call.outputs, first);
        }
        first = arch::opaque(first + threads);
    }
    end
}
