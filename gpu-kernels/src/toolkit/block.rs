//! Shared memory, sums over a block of any size and shape, and Fourier transforms.

pub use super::block_fft::Fft;
use super::{thread, warp};
use crate::arch;
use crate::ghost::{self, Number};
use crate::total::Total;
use crate::words::{self, Words};

/// Waits for the whole block, and makes its earlier writes visible.
///
/// # Safety
/// Every thread of the block must make the same call.
#[inline(always)]
pub unsafe fn barrier() {
    // SAFETY: the caller brings the whole block.
    unsafe { arch::barrier() }
}

/// Reserves `N` uninitialised elements of shared memory, aligned to 16 bytes.
///
/// Each call in the compiled kernel reserves its own. So call it once at the top, outside any loop
/// or branch, and pass the pointer on.
#[inline(always)]
pub fn shared_array<T: Copy, const N: usize>() -> *mut T {
    const { assert!(N > 0 && size_of::<T>() > 0 && align_of::<T>() <= 16) };
    // SAFETY: it is in shared memory.
    unsafe { arch::known_shared(arch::shared::<[T; N]>().cast()) }
}

/// The start of the uninitialised shared memory that the launch asked for, aligned to 16 bytes.
///
/// Every call returns the same address. To hold several arrays, place them at offsets from it.
#[inline(always)]
pub fn dynamic_shared<T: Copy>() -> *mut T {
    const { assert!(align_of::<T>() <= 16) };
    arch::dynamic_shared().cast()
}

/// How many `T`s fit in the memory of [`dynamic_shared`].
#[inline(always)]
pub fn dynamic_shared_len<T: Copy>() -> usize {
    const { assert!(size_of::<T>() > 0) };
    arch::dynamic_shared_bytes() as usize / size_of::<T>()
}

/// Returns the sum over the block to every thread. It adds pairwise in the order of the threads' indices, neighbours
/// first: ((v₀ + v₁) + (v₂ + v₃)) + …
///
/// # Safety
/// Every thread of the block must make the same call.
#[inline(always)]
pub unsafe fn sum<N: Number + Words>(value: N) -> N {
    // SAFETY: the caller brings the whole block.
    unsafe { fold(value, ghost::accu) }
}

/// Merges the threads' totals in the order of [`sum`], and returns the result to every thread.
///
/// # Safety
/// Every thread of the block must make the same call.
#[inline(always)]
pub unsafe fn merge<T: Total>(total: T) -> T {
    // SAFETY: the caller brings the whole block, and all of it gets the same `merged`.
    unsafe {
        let merged = fold(total, T::merge_unchecked);
        if T::MERGE_CAN_OVERFLOW && merged.is_doubtful() { fold(total, T::merge) } else { merged }
    }
}

#[inline(always)]
unsafe fn fold<V: Words>(value: V, combine: impl Fn(V, V) -> V + Copy) -> V {
    const RESULT: usize = warp::SIZE as usize;
    let of_warp = arch::shared::<[V; RESULT + 1]>().cast::<V>();
    let (index, warps) = (thread::index_in_block(), thread::count_in_block().div_ceil(warp::SIZE));
    // SAFETY: the caller brings the whole block, which has at most 32 warps. A barrier separates each write from its
    // reads, and separates those reads from the next call's write when this is in a loop.
    unsafe {
        let value = warp::fold(value, warp::lanes(), combine);
        if warp::lane() == 0 {
            words::write_volatile(of_warp.add((index / warp::SIZE) as usize), value);
        }
        arch::barrier();
        if index < warp::SIZE {
            let value = words::read_volatile(of_warp.add(index.min(warps - 1) as usize));
            let value = warp::fold(value, warps, combine);
            if index == 0 {
                words::write_volatile(of_warp.add(RESULT), value);
            }
        }
        arch::barrier();
        words::read_volatile(of_warp.add(RESULT))
    }
}
