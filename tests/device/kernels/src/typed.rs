//! Kernels in each form that `kernel!` takes.

use argand_kernels::atomic::AtomicAdd;
use argand_kernels::*;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Visibility {
    pub value: Complex32,
    pub weight: f32,
    pub antennas: [u16; 2],
}

unsafe impl Plain for Visibility {}

kernel! {
    pub unsafe fn weigh(mut n: usize, _: u8, [re, im]: [f32; 2], records: *mut Visibility, antennas: *const u16,) {
        n -= 1;
        for k in thread::grid_stride(n) {
            let record = unsafe { &mut *records.add(k) };
            record.value = record.value.scale_add(record.weight, c32(re, im));
            record.antennas[1] = unsafe { *antennas.add(k) };
        }
    }

    #[cfg(any())]
    pub unsafe fn weigh(absent: NoSuchType) {}

    pub unsafe fn scatter<Z: FullPrecision>(n: usize, weight: Z::Real, terms: *const Z, sums: *mut Z)
    where
        Z: AtomicAdd,
    {
        for k in thread::grid_stride(n) {
            unsafe { atomic::add(sums.add(k % 3), *terms.add(k) * weight) };
        }
    }

    pub unsafe fn convert<X: Part, Y: Real>(x: *const X, y: *mut Y) {
        unsafe { *y = (*x).cast() };
    }

    /// Each thread leaves its places and the counts, x first.
    pub unsafe fn places(out: *mut [[u32; 3]; 6]) {
        let narrow = |[x, y, z]: [usize; 3]| [x as u32, y as u32, z as u32];
        let (block, grid) = (thread::count_in_block_xyz(), thread::block_count_xyz());
        let (index, count) = (narrow(thread::index_xyz()), narrow(thread::count_xyz()));
        unsafe { *out.add(thread::index()) = [thread::index_in_block_xyz(), block, thread::block_index_xyz(), grid, index, count] };
    }

    /// One block reverses as many elements as its dynamic shared memory holds, and adds how many those are.
    pub unsafe fn reverse(z: *mut Complex64) {
        let (tile, len, count) = (block::dynamic_shared::<Complex64>(), block::dynamic_shared_len::<Complex64>(), block::shared_array::<f64, 1>());
        unsafe {
            if thread::index() == 0 {
                *count = len as f64;
            }
            thread::grid_stride(len).for_each(|k| *tile.add(k) = *z.add(k));
            block::barrier();
            thread::grid_stride(len).for_each(|k| *z.add(k) = *tile.add(len - 1 - k) + *count);
        }
    }
}
