//! Exchanges within a warp. The last warp of a block may be partial.
//!
//! # Safety
//! Every thread of the warp must make the same call, at the same place in the kernel.

#![allow(clippy::missing_safety_doc, reason = "stated once, above")]

use super::thread;
use crate::arch;
use crate::ghost::{self, Number};
use crate::words::{self, Words};

/// The number of lanes in a whole warp.
pub const SIZE: u32 = 32;

/// This thread's place in its warp.
#[inline(always)]
pub fn lane() -> u32 {
    thread::index_in_block() % SIZE
}

/// The number of lanes in this thread's warp.
#[inline(always)]
pub fn lanes() -> u32 {
    (thread::count_in_block() - thread::index_in_block() / SIZE * SIZE).min(SIZE)
}

/// The `value` of lane `source`, or this thread's own if there is no such lane.
#[inline(always)]
pub unsafe fn shuffle<V: Words>(value: V, source: u32) -> V {
    let source = if source < lanes() { source } else { lane() };
    // SAFETY: the caller brings the whole warp, which is what the mask names.
    unsafe {
        // Unless the mask is a constant, every shuffle first checks it with a slow vote.
        if lanes() == SIZE {
            shuffle_among(u32::MAX, value, source)
        } else {
            shuffle_among((1 << lanes()) - 1, value, source)
        }
    }
}

#[inline(always)]
unsafe fn shuffle_among<V: Words>(mask: u32, value: V, source: u32) -> V {
    // SAFETY: the caller brings exactly these lanes.
    words::from_fn(
        #[inline(always)]
        |k| unsafe { arch::shuffle(mask, value.word(k), source) },
    )
}

/// The `value` of the lane `distance` above, or this thread's own if there is none.
#[inline(always)]
pub unsafe fn shuffle_down<V: Words>(value: V, distance: u32) -> V {
    // SAFETY: the caller brings the whole warp.
    unsafe { shuffle(value, lane().saturating_add(distance)) }
}

/// The `value` of the lane `distance` below, or this thread's own if there is none.
#[inline(always)]
pub unsafe fn shuffle_up<V: Words>(value: V, distance: u32) -> V {
    // SAFETY: the caller brings the whole warp.
    unsafe { shuffle(value, lane().checked_sub(distance).unwrap_or(SIZE)) }
}

/// The `value` of lane `lane() ^ bits`, or this thread's own if there is no such lane.
#[inline(always)]
pub unsafe fn shuffle_xor<V: Words>(value: V, bits: u32) -> V {
    // SAFETY: the caller brings the whole warp.
    unsafe { shuffle(value, lane() ^ bits) }
}

/// Returns the sum over the warp to every lane. It adds pairwise, neighbours first: ((v₀ + v₁) + (v₂ + v₃)) + …
#[inline(always)]
pub unsafe fn sum<N: Number + Words>(value: N) -> N {
    // SAFETY: the caller brings the whole warp.
    unsafe { shuffle(fold(value, lanes(), ghost::accu), 0) }
}

/// Combines the values of the first `count` lanes pairwise, into lane 0.
#[inline(always)]
pub(super) unsafe fn fold<V: Words>(mut value: V, count: u32, combine: impl Fn(V, V) -> V) -> V {
    let mut distance = 1;
    while distance < count {
        // SAFETY: the caller brings the whole warp, and `count` is the same for all of it.
        let above = unsafe { shuffle_down(value, distance) };
        if lane() + distance < count {
            value = combine(value, above);
        }
        distance *= 2;
    }
    value
}
