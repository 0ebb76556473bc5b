//! Vector loads and stores: several adjacent elements of global memory in one instruction.
//!
//! A pack is 2, 4, 8 or 16 bytes. At 16, a simple kernel reaches the memory's full speed.

use crate::{Element, arch};

const fn check_size<Pack>() {
    assert!(matches!(size_of::<Pack>(), 2 | 4 | 8 | 16), "a pack is 2, 4, 8 or 16 bytes");
}

/// Reads `N` elements.
///
/// # Safety
/// `source` points at `N` elements of global memory, and is aligned to their joint size.
#[inline(always)]
pub unsafe fn load<T: Element, const N: usize>(source: *const T) -> [T; N] {
    const { check_size::<[T; N]>() };
    // SAFETY: the caller's conditions.
    unsafe { arch::load::<T, _>(source.cast(), None) }
}

/// Writes `N` elements.
///
/// # Safety
/// `target` points at `N` elements of global memory, and is aligned to their joint size.
#[inline(always)]
pub unsafe fn store<T: Element, const N: usize>(target: *mut T, pack: [T; N]) {
    const { check_size::<[T; N]>() };
    // SAFETY: the caller's conditions.
    unsafe { arch::store::<T, _>(target.cast(), pack) }
}
