//! A kernel for each tool. Thread k takes element k.

use argand_kernels::atomic::AtomicAdd;
use argand_kernels::*;

/// `out` has four elements for each thread.
#[inline(always)]
unsafe fn shuffles<V: Words>(x: *const V, out: *mut V) {
    let k = thread::index();
    unsafe {
        let value = *x.add(k);
        *out.add(4 * k) = warp::shuffle(value, 5);
        *out.add(4 * k + 1) = warp::shuffle_down(value, 3);
        *out.add(4 * k + 2) = warp::shuffle_up(value, 2);
        *out.add(4 * k + 3) = warp::shuffle_xor(value, 9);
    }
}

/// `out` has two elements for each thread. The loop shows that a sum can be repeated.
#[inline(always)]
unsafe fn sums<N: ghost::Number + Words>(rounds: u32, x: *const N, out: *mut N) {
    let k = thread::index();
    for _ in 0..rounds {
        unsafe {
            *out.add(2 * k) = warp::sum(*x.add(k));
            *out.add(2 * k + 1) = block::sum(*x.add(k));
        }
    }
}

/// Adds through shared memory into `out[0]`, and straight into `out[1]`.
#[inline(always)]
unsafe fn atomics<T: AtomicAdd + Default>(x: *const T, out: *mut T) {
    let (of_block, is_first) = (block::shared_array::<T, 1>(), thread::index_in_block() == 0);
    unsafe {
        if is_first {
            *of_block = T::default();
        }
        block::barrier();
        atomic::add(of_block, *x.add(thread::index()));
        atomic::add(out.add(1), *x.add(thread::index()));
        block::barrier();
        if is_first {
            atomic::add(out, *of_block);
        }
    }
}

macro_rules! kernels {
    ($tool:ident $parameters:tt: $($name:ident $T:ty),+) => { $(kernels!(@one $tool $parameters $name $T);)+ };
    (@one $tool:ident ($($parameter:ident: $P:ty)?) $name:ident $T:ty) => {
        kernel! {
            pub unsafe fn $name($($parameter: $P,)? x: *const $T, out: *mut $T) {
                unsafe { $tool($($parameter,)? x, out) }
            }
        }
    };
}

kernels!(shuffles(): shuffles_f32 f32, shuffles_f64 f64, shuffles_cf32 Complex32, shuffles_cf64 Complex64, shuffles_cf16 ComplexF16);
kernels!(sums(rounds: u32): sums_f32 f32, sums_f64 f64, sums_cf32 Complex32, sums_cf64 Complex64);
kernels!(atomics(): atomics_f32 f32, atomics_f64 f64, atomics_cf32 Complex32, atomics_cf64 Complex64,
    atomics_cf16 ComplexF16, atomics_cbf16 ComplexBf16);

kernel! {
    /// Reverses each block's packs, and swaps the two elements of each, through two shared arrays.
    pub unsafe fn reverse_packs(z: *mut Complex32) {
        let (first, second) = (block::shared_array::<Complex32, 1024>(), block::shared_array::<Complex32, 1024>());
        let (own, pack) = (thread::index_in_block() as usize, z.wrapping_add(2 * thread::index()));
        let mirror = thread::count_in_block() as usize - 1 - own;
        unsafe {
            [*first.add(own), *second.add(own)] = pack::load(pack);
            block::barrier();
            pack::store(pack, [*second.add(mirror), *first.add(mirror)]);
        }
    }
}

kernel! {
    /// Counts the visits to each of the last 1000 indices below `n`.
    pub unsafe fn visit(n: usize, visits: *mut f32) {
        for k in thread::grid_stride(n).filter(|k| n - k <= 1000) {
            unsafe { atomic::add(visits.add(n - 1 - k), 1.0) };
        }
    }
}
