//! The instructions that only move a chunk's elements. They know an element's size in bytes, but not its type.

use crate::loops::bytes::{copy, with_size};
use crate::loops::call::with_fma;
use std::hint::select_unpredictable;
use std::ops::Range;
use std::{ptr, slice};

/// With fewer elements than this, looking for a regular stride costs more than it saves.
const FEWEST_IN_A_RUN: usize = 16;

/// The source of masked-out elements. It is as large as the largest element.
pub static ZEROS: [u8; 512] = [0; 512];

/// Evaluates `$work` with `$T` as the integer type of this size, which LLVM vectorises. If there is no such type, it
/// evaluates `$otherwise`.
macro_rules! with_word {
    ($T:ident = $bytes:expr => $work:expr, $otherwise:expr) => {
        with_word!(@ $T, $bytes, $work, $otherwise, 1 u8, 2 u16, 4 u32, 8 u64)
    };
    (@ $T:ident, $bytes:expr, $work:expr, $otherwise:expr, $($size:literal $word:ty),+) => {
        match $bytes {
            $($size => {
                type $T = $word;
                with_fma(#[inline(always)] move || $work)
            })+
            _ => $otherwise,
        }
    };
}

/// Element k is at `start` + k·`stride` + `offsets[k]`·`unit`, or is zero where `masks[k]` is false.
#[derive(Clone, Copy)]
pub struct Gather {
    pub start: *const u8,
    pub stride: isize,
    pub offsets: Option<*const isize>,
    pub unit: isize,
    pub masks: Option<*const u8>,
}

impl Gather {
    /// # Safety
    /// Each array has `len` elements, and an address is valid wherever its mask holds.
    pub unsafe fn read(self, to: *mut u8, len: usize, bytes: usize) {
        // SAFETY: the caller's conditions.
        unsafe {
            let look = || {
                with_fma(
                    #[inline(always)]
                    move || self.as_a_run(len),
                )
            };
            if let Some((shown, stride)) = (len >= FEWEST_IN_A_RUN).then(look).flatten() {
                to.write_bytes(0, shown.start * bytes);
                to.add(shown.end * bytes).write_bytes(0, (len - shown.end) * bytes);
                let offset = self.offsets.map_or(0, |offsets| *offsets.add(shown.start));
                let from = (self.address(shown.start, offset), stride);
                return pack(from, to.add(shown.start * bytes), shown.len(), bytes);
            }
            // An absent array becomes one element with a step of 0, so that the loop has no branch.
            let (masks, mask_step) = self.masks.map_or((ptr::from_ref(&1), 0), |own| (own, 1));
            let (offsets, offset_step) =
                self.offsets.map_or((ptr::from_ref(&0), 0), |own| (own, 1));
            with_size!(size = bytes => for k in 0..len {
                let from = self.address(k, *offsets.add(k * offset_step));
                let from = select_unpredictable(*masks.add(k * mask_step) != 0, from, ZEROS.as_ptr());
                to.add(k * size).copy_from_nonoverlapping(from, size);
            });
        }
    }

    #[inline(always)]
    fn address(self, k: usize, offset: isize) -> *const u8 {
        let further = offset.wrapping_mul(self.unit);
        self.start.wrapping_offset(self.stride.wrapping_mul(k as isize).wrapping_add(further))
    }

    /// Padding, flips and rolls mostly ask for one run of evenly spaced elements. If the unmasked elements are such a
    /// run, this returns their range and their stride.
    #[inline(always)]
    unsafe fn as_a_run(self, len: usize) -> Option<(Range<usize>, isize)> {
        let count_true =
            |masks: &[u8]| masks.iter().map(|&own| u32::from(own != 0)).sum::<u32>() as usize;
        let mut shown = 0..len;
        // SAFETY: the caller's conditions.
        if let Some(masks) = self.masks.map(|masks| unsafe { slice::from_raw_parts(masks, len) }) {
            let count = count_true(masks);
            let first = if count == 0 { 0 } else { masks.iter().position(|&own| own != 0)? };
            shown = first..first + count;
            (count_true(&masks[shown.clone()]) == count).then_some(())?;
        }
        let Some(offsets) = self.offsets.filter(|_| shown.len() > 1) else {
            return Some((shown, self.stride));
        };
        // SAFETY: the caller's conditions.
        let offsets = unsafe { &slice::from_raw_parts(offsets, len)[shown.clone()] };
        let (step, neighbours) =
            (offsets[1].wrapping_sub(offsets[0]), offsets.iter().zip(&offsets[1..]));
        let uneven =
            neighbours.fold(0, |bits, (one, next)| bits | (next.wrapping_sub(*one) ^ step));
        (uneven == 0).then(|| (shown, self.stride.wrapping_add(step.wrapping_mul(self.unit))))
    }
}

/// Copies strided elements to a contiguous array.
///
/// # Safety
/// The source and the destination are valid for `len` elements, and do not overlap.
#[inline]
pub unsafe fn pack((from, stride): (*const u8, isize), to: *mut u8, len: usize, bytes: usize) {
    #[inline(never)]
    unsafe fn with_step<const STEP: isize>(from: *const u8, to: *mut u8, len: usize, bytes: usize) {
        // SAFETY: the caller's conditions.
        unsafe {
            with_word!(T = bytes => for k in 0..len {
                let own = from.cast::<T>().offset(STEP * k as isize).read_unaligned();
                to.cast::<T>().add(k).write_unaligned(own);
            }, copy((from, STEP * bytes as isize), (to, bytes as isize), len, bytes))
        }
    }
    let size = bytes as isize;
    // SAFETY: the caller's conditions.
    unsafe {
        match len >= FEWEST_IN_A_RUN {
            true if stride == 0 => with_step::<0>(from, to, len, bytes),
            true if stride == -size => with_step::<-1>(from, to, len, bytes),
            true if stride == 2 * size => with_step::<2>(from, to, len, bytes),
            _ => copy((from, stride), (to, size), len, bytes),
        }
    }
}

/// Interleaves the arrays in `parts`.
///
/// # Safety
/// Each part has `len` elements, and `to` has room for all.
pub unsafe fn join(parts: &[*const u8], to: *mut u8, len: usize, bytes: usize) {
    // SAFETY: the caller's conditions.
    unsafe {
        let one_by_one = || {
            for (k, &part) in parts.iter().enumerate() {
                let to = (to.add(k * bytes), (parts.len() * bytes) as isize);
                copy((part, bytes as isize), to, len, bytes);
            }
        };
        let &[first, second] = parts else { return one_by_one() };
        with_word!(T = bytes => for k in 0..len {
            let pair = [first, second].map(|part| part.cast::<T>().add(k).read_unaligned());
            to.cast::<[T; 2]>().add(k).write_unaligned(pair);
        }, one_by_one())
    }
}

/// Chooses each element from `yes` or `no`. It has no branch, since the conditions are often unpredictable.
///
/// # Safety
/// Each array has `len` elements.
pub unsafe fn select([holds, yes, no]: [*const u8; 3], to: *mut u8, len: usize, bytes: usize) {
    // SAFETY: the caller's conditions.
    unsafe {
        with_word!(T = bytes => for k in 0..len {
            let [yes, no] = [yes, no].map(|own| own.cast::<T>().add(k).read_unaligned());
            to.cast::<T>().add(k).write_unaligned(select_unpredictable(*holds.add(k) != 0, yes, no));
        }, with_size!(size = bytes => for k in 0..len {
            let from = select_unpredictable(*holds.add(k) != 0, yes, no);
            to.add(k * size).copy_from_nonoverlapping(from.add(k * size), size);
        }; 16))
    }
}
