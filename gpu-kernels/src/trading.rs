//! Coalesced loads and stores of elements that are arrays.
//!
//! If each thread accessed its own element, a warp's access would touch a small part of many cache lines. So a warp
//! accesses its 32 elements as one contiguous run of pieces, which are *dealt* to its threads round-robin. The threads
//! then exchange pieces through shared memory, so that each has its own element.

use crate::arrays::{Load, Step, Store, for_each_piece};
use crate::{Element, arch};

pub const WARP: usize = 32;

/// The size of a piece: the largest power of two, up to 16, that divides the element's size.
pub const fn piece_bytes(size: usize) -> usize {
    (size | 16) & (size | 16).wrapping_neg()
}

/// A warp's shared memory, and this thread's place in the warp.
#[derive(Clone, Copy)]
pub struct Exchange {
    pub(crate) shared: *mut u8,
    pub(crate) lane: usize,
}

/// Moves each piece of `value` to or from its place in the exchange.
struct Trade<T> {
    exchange: Exchange,
    value: *mut T,
    /// Whether `value` has every 32nd piece of the run, or else this thread's own element.
    is_dealt: bool,
    to_shared: bool,
}

impl<T> Step for Trade<T> {
    #[inline(always)]
    unsafe fn take<Piece: Copy>(&mut self, k: usize, count: usize) {
        let Exchange { shared, lane } = self.exchange;
        let dealt = (k * WARP + lane) as u32;
        // Pad each element to an odd number of pieces, to avoid bank conflicts.
        let place = match (self.is_dealt, count % 2) {
            (false, _) => lane * (count | 1) + k,
            (true, 1) => dealt as usize,
            (true, _) => (dealt + dealt.checked_div(count as u32).unwrap_or(0)) as usize,
        };
        // SAFETY: the exchange has room for 32 padded elements, and is aligned for any piece.
        unsafe {
            let (traded, own) =
                (shared.cast::<Piece>().add(place), self.value.cast::<Piece>().add(k));
            if self.to_shared {
                arch::store_shared(traded, own.read_unaligned());
            } else {
                own.write_unaligned(arch::load_shared(traded));
            }
        }
    }
}

impl Exchange {
    /// Loads this thread's dealt pieces: every 32nd piece of the 32 elements at `first`.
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
            // SAFETY: the whole warp is here. A barrier separates each write from its read, and that from the next
            // write.
            unsafe {
                for_each_piece::<T>(
                    bytes,
                    &mut Trade { exchange: self, value, is_dealt, to_shared: true },
                );
                arch::warp_barrier();
                for_each_piece::<T>(
                    bytes,
                    &mut Trade { exchange: self, value, is_dealt: !is_dealt, to_shared: false },
                );
                arch::warp_barrier();
            }
        }
        value
    }
}
