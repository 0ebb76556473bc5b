//! The registers through which a pasted body exchanges values with the loop around it.
//!
//! Each argument has a numbered slot of 32-bit words: word w of slot s is `%argand_in{s + 17·w}`. Results use
//! `%argand_out` in the same way. A value smaller than a word is in the word's low bits.

use crate::{Element, ElementKind, arch};
use core::mem::MaybeUninit;

/// The first argument slot of an operation's inputs. Its coefficients start at slot 0.
pub const INPUTS: usize = 8;
/// The argument slot of the element's row index.
pub const POSITION: usize = 16;
/// The result slot of an operation's term. Its outputs start at slot 0.
pub const TERM: usize = 8;

/// Whether the compiler keeps this kind in 64-bit registers. This affects only which moves are emitted, not the words.
pub const fn is_wide(kind: ElementKind) -> bool {
    kind.part().size() == 8
}

/// The argument in slot `FIRST` + `K`.
#[inline(always)]
pub fn element<T: Element, const FIRST: usize, const K: usize>() -> T {
    // SAFETY: any bits are an element.
    unsafe { take::<T, FIRST, K>(is_wide(T::KIND)) }
}

/// A value, with room to round it up to whole pairs of words.
#[repr(C, align(8))]
struct Padded<V>(V);

/// # Safety
/// Any bits are a `V`.
#[inline(always)]
pub unsafe fn take<V: Copy, const FIRST: usize, const K: usize>(is_wide: bool) -> V {
    let mut padded = MaybeUninit::<Padded<V>>::uninit();
    // SAFETY: the caller's conditions, and the slot fills the whole value.
    unsafe {
        arch::read_slot::<V, FIRST, K>(padded.as_mut_ptr().cast(), is_wide);
        padded.assume_init().0
    }
}

/// Leaves a result in slot `K`.
///
/// # Safety
/// A `V` has no padding.
#[inline(always)]
pub unsafe fn give<V: Copy, const K: usize>(value: V, is_wide: bool) {
    let mut padded = MaybeUninit::<Padded<V>>::zeroed();
    // SAFETY: the caller's conditions, and the bytes beyond the value are zeros.
    unsafe {
        padded.as_mut_ptr().cast::<V>().write(value);
        arch::write_slot::<V, K>(padded.as_ptr().cast(), is_wide);
    }
}
