//! The registers through which a body meets the loop around it.
//!
//! Each argument has a numbered slot of 32-bit words: word w of slot s is `%argand_in{10·s + w}`.
//! Results leave likewise, in `%argand_out`. A value of under a word is in its low bits.

use crate::arch::{self, SLOT_WORDS};
use crate::{Element, ElementKind};

/// An operation's coefficients start at slot 0, and its inputs here.
pub const INPUTS: usize = 8;
/// The slot of its row's number.
pub const POSITION: usize = 16;
/// Its outputs start at slot 0, and its term is here.
pub const TERM: usize = 8;

/// Whether the compiler keeps this kind in 64-bit registers. Either answer gives the same words.
pub const fn is_wide(kind: ElementKind) -> bool {
    kind.part().size() == 8
}

/// The argument in slot `FIRST` + `K`.
#[inline(always)]
pub fn element<T: Element, const FIRST: usize, const K: usize>() -> T {
    // SAFETY: any bits are an element.
    unsafe { take::<T, FIRST, K>(is_wide(T::KIND)) }
}

/// # Safety
/// Any bits are a `V`.
#[inline(always)]
pub unsafe fn take<V: Copy, const FIRST: usize, const K: usize>(is_wide: bool) -> V {
    let words = arch::read_slot::<V, FIRST, K>(is_wide);
    // SAFETY: the caller's conditions, and a value fits its slot.
    unsafe { core::mem::transmute_copy(&words) }
}

/// Leaves a result in slot `K`.
///
/// # Safety
/// A `V` has no padding.
#[inline(always)]
pub unsafe fn give<V: Copy, const K: usize>(value: V, is_wide: bool) {
    let mut words = [0_u32; SLOT_WORDS];
    // SAFETY: the caller's conditions, and a value fits its slot.
    unsafe {
        words.as_mut_ptr().cast::<V>().write_unaligned(value);
    }
    arch::write_slot::<V, K>(words, is_wide);
}

/// A value that runs on from one slot into the next.
#[repr(C)]
union Long<V: Copy> {
    value: V,
    slots: Slots,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Slots([u32; SLOT_WORDS], [u32; 4]);

/// Like [`take`], for a value that may run on into the next slot.
///
/// # Safety
/// Any bits are a `V`.
#[inline(always)]
pub unsafe fn take_long<V: Copy, const SLOT: usize>(is_wide: bool) -> V {
    const { assert!(size_of::<V>() <= 4 * (SLOT_WORDS + 4)) };
    // SAFETY: the caller's conditions.
    unsafe {
        if const { size_of::<V>() <= 4 * SLOT_WORDS } {
            take::<V, SLOT, 0>(is_wide)
        } else {
            Long { slots: Slots(take::<_, SLOT, 0>(is_wide), take::<_, SLOT, 1>(is_wide)) }.value
        }
    }
}

/// Like [`give`], from slot 0 on.
///
/// # Safety
/// A `V` has no padding.
#[inline(always)]
pub unsafe fn give_long<V: Copy>(value: V, is_wide: bool) {
    // SAFETY: the caller's conditions, and the words beyond the value are zeros.
    unsafe {
        if const { size_of::<V>() <= 4 * SLOT_WORDS } {
            return give::<V, 0>(value, is_wide);
        }
        let mut long = Long { slots: Default::default() };
        long.value = value;
        give::<_, 0>(long.slots.0, is_wide);
        give::<_, 1>(long.slots.1, is_wide);
    }
}
