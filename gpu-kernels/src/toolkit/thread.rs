//! This thread's position in its block and in the grid.

use crate::arch;
use crate::unrolled::unrolled;

/// This thread's number in its block, counting x fastest, as warps are formed.
#[inline(always)]
pub fn index_in_block() -> u32 {
    let ([x, y, z], [width, height, _]) = (arch::thread_index(), arch::block_size());
    (z * height + y) * width + x
}

/// The number of threads in a block.
#[inline(always)]
pub fn count_in_block() -> u32 {
    let [width, height, depth] = arch::block_size();
    width * height * depth
}

/// This block's number in the grid, counting x fastest.
#[inline(always)]
pub fn block_index() -> usize {
    let ([x, y, z], [width, height, _]) = (arch::block_index(), arch::grid_size());
    (z * height + y) as usize * width as usize + x as usize
}

/// This thread's number in the whole grid, in 64 bits.
#[inline(always)]
pub fn index() -> usize {
    block_index() * count_in_block() as usize + index_in_block() as usize
}

/// The number of threads in the whole grid.
#[inline(always)]
pub fn count() -> usize {
    let [width, height, depth] = arch::grid_size();
    (height * depth) as usize * width as usize * count_in_block() as usize
}

/// This thread's place in its block, as CUDA's `threadIdx`.
#[inline(always)]
pub fn index_in_block_xyz() -> [u32; 3] {
    arch::thread_index()
}

/// The shape of a block, as CUDA's `blockDim`.
#[inline(always)]
pub fn count_in_block_xyz() -> [u32; 3] {
    arch::block_size()
}

/// This block's place in the grid, as CUDA's `blockIdx`.
#[inline(always)]
pub fn block_index_xyz() -> [u32; 3] {
    arch::block_index()
}

/// The shape of the grid in blocks, as CUDA's `gridDim`.
#[inline(always)]
pub fn block_count_xyz() -> [u32; 3] {
    arch::grid_size()
}

/// This thread's place in the whole grid.
#[inline(always)]
pub fn index_xyz() -> [usize; 3] {
    let (block, size, thread) = (arch::block_index(), arch::block_size(), arch::thread_index());
    unrolled(
        #[inline(always)]
        |axis| block[axis] as usize * size[axis] as usize + thread[axis] as usize,
    )
}

/// The shape of the whole grid in threads.
#[inline(always)]
pub fn count_xyz() -> [usize; 3] {
    let (blocks, size) = (arch::grid_size(), arch::block_size());
    unrolled(
        #[inline(always)]
        |axis| blocks[axis] as usize * size[axis] as usize,
    )
}

/// A grid-stride loop: this thread's share of `0..n`. Together the threads of any grid take each index once.
#[inline(always)]
pub fn grid_stride(n: usize) -> impl Iterator<Item = usize> {
    let (mut next, step) = (index(), count());
    core::iter::from_fn(
        #[inline(always)]
        move || {
            let current = next;
            next = next.saturating_add(step);
            (current < n).then_some(current)
        },
    )
}
