//! Kernels as their authors write them, whose twins in CUDA C++ are in `peers/twins.cu`.

use argand_kernels::unrolled::each;
use argand_kernels::*;

pub const THREADS: usize = 256;
pub const EACH: usize = 9;
pub const TAPS: usize = 64;

kernel! {
    /// A thread makes a few adjacent results from a tile in shared memory, and the block stores them together.
    pub unsafe fn fir(x: *const Complex32, taps: *const f32, y: *mut Complex32, n: usize) {
        let (tile, own_taps) = (block::shared_array::<Complex32, { THREADS * EACH + TAPS - 1 }>(), block::shared_array::<f32, TAPS>());
        let (thread, first) = (thread::index_in_block_xyz()[0] as usize, thread::block_index_xyz()[0] as usize * THREADS * EACH);
        unsafe {
            // Unrolled, so that the loads are in flight together.
            each::<{ EACH + 1 }>(#[inline(always)] |turn| {
                let k = thread + turn * THREADS;
                if turn < EACH || thread < TAPS - 1 {
                    *tile.add(k) = if first + k < n { *x.add(first + k) } else { Complex32::ZERO };
                }
            });
            if thread < TAPS {
                *own_taps.add(thread) = *taps.add(thread);
            }
            block::barrier();

            let mut sums = [Complex32::ZERO; EACH];
            each::<TAPS>(#[inline(always)] |j| {
                each::<EACH>(#[inline(always)] |k| sums[k] = (*tile.add(thread * EACH + k + j)).scale_add(*own_taps.add(j), sums[k]))
            });
            block::barrier();
            each::<EACH>(#[inline(always)] |k| *tile.add(thread * EACH + k) = sums[k]);
            block::barrier();
            each::<EACH>(#[inline(always)] |turn| {
                let k = thread + turn * THREADS;
                if first + k + TAPS <= n {
                    *y.add(first + k) = *tile.add(k);
                }
            });
        }
    }

    pub unsafe fn scatter(n: usize, terms: *const Complex32, keys: *const u32, mask: u32, sums: *mut Complex32) {
        for k in thread::grid_stride(n) {
            unsafe { atomic::add(sums.add((*keys.add(k) & mask) as usize), *terms.add(k)) };
        }
    }
}
