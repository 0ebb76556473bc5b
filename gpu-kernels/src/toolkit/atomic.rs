//! Atomic addition in global or shared memory.
//!
//! The order in which threads add is not fixed, so neither are the last bits of the sum.

use crate::words::{self, Words};
use crate::{Complex32, Complex64, ComplexBf16, ComplexF16, arch};
use core::ops::Add;

/// A type that [`add`] takes: `f32`, `f64` and the four complex types.
pub trait AtomicAdd: Words {
    #[doc(hidden)]
    unsafe fn add_to(self, target: *mut Self);
}

/// Adds `term` to `*target`, so that no other thread's addition is lost.
///
/// Each part of a [`Complex32`] or [`Complex64`] is added atomically, but not the two together. From sm_90,
/// `Gpu::load_module` merges a `Complex32`'s two additions into one instruction. In global memory the hardware flushes
/// subnormal `f32` terms and sums to zero.
///
/// # Safety
/// `target` points into global or shared memory, and meanwhile is used only by atomic operations.
#[inline(always)]
pub unsafe fn add<T: AtomicAdd>(target: *mut T, term: T) {
    // SAFETY: the caller's conditions.
    unsafe { term.add_to(target) }
}

macro_rules! atomic_add {
    ($($type:ty: $add:path;)+) => {$(
        impl AtomicAdd for $type {
            #[inline(always)]
            unsafe fn add_to(self, target: *mut Self) {
                // SAFETY: the conditions of `add`.
                unsafe { $add(target, self) }
            }
        }
    )+};
}

atomic_add! {
    f32: arch::atomic_add_f32;
    f64: arch::atomic_add_f64;
    Complex32: add_pair;
    Complex64: add_parts;
    ComplexF16: add_word;
    ComplexBf16: add_word;
}

#[inline(always)]
unsafe fn add_pair(target: *mut Complex32, term: Complex32) {
    // SAFETY: the conditions of `add`.
    unsafe {
        if arch::is_shared(target) {
            add_parts(target, term)
        } else {
            arch::atomic_add_global_pair(target, term)
        }
    }
}

#[inline(always)]
unsafe fn add_parts<Z: crate::ComplexFloat<Real: AtomicAdd>>(target: *mut Z, term: Z) {
    // SAFETY: a complex number is its two parts.
    unsafe {
        add(target.cast(), term.re());
        add(target.cast::<Z::Real>().add(1), term.im());
    }
}

/// Adds both parts at once by compare-and-swap, rounded as `+` rounds them. sm_75 has no atomic addition for bf16.
#[inline(always)]
unsafe fn add_word<Z: Words + Add<Output = Z>>(target: *mut Z, term: Z) {
    let mut expected = 0;
    loop {
        let sum = words::Sealed::word(words::from_fn::<Z>(|_| expected) + term, 0);
        // SAFETY: the conditions of `add`, and `Z` is one word.
        let held = unsafe { arch::compare_and_swap(target.cast(), expected, sum) };
        if held == expected {
            return;
        }
        expected = held;
    }
}
