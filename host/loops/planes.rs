//! Running totals as a structure of arrays, so that loops over them can be vectorised.

use super::call::with_widest_lanes;
use crate::total::Total;
use std::mem::MaybeUninit;

/// How many totals are computed by the fast path before they are checked for overflow.
pub const STRIP: usize = 64;

/// An array of running totals. Word k of every total is kept in one contiguous array, which is called plane k.
#[derive(Clone, Copy)]
pub struct Planes {
    address: *mut u8,
    capacity: usize,
    first: usize,
}

impl Planes {
    /// `address` must be aligned for any total, and have room for `capacity` totals.
    pub fn new(address: *mut u8, capacity: usize) -> Self {
        Self { address, capacity, first: 0 }
    }

    /// The same array without its first `count` totals.
    #[inline(always)]
    pub fn skip(self, count: usize) -> Self {
        Self { first: self.first + count, ..self }
    }

    /// Visits each word of total `k`, with its offset in a `T`. A word is as large as `T`'s alignment.
    #[inline(always)]
    fn words<T: Total>(self, k: usize, mut visit: impl FnMut(*mut u8, usize)) {
        for plane in 0..T::USED_BYTES.div_ceil(align_of::<T>()) {
            let word = plane * self.capacity + self.first + k;
            visit(self.address.wrapping_add(word * align_of::<T>()), plane * align_of::<T>());
        }
    }

    #[inline(always)]
    pub unsafe fn read<T: Total>(self, k: usize) -> T {
        let mut total = MaybeUninit::new(T::empty());
        // SAFETY: the caller vouches for that total.
        unsafe {
            let to = total.as_mut_ptr().cast::<u8>();
            self.words::<T>(k, |word, offset| {
                word.copy_to_nonoverlapping(to.add(offset), align_of::<T>())
            });
            total.assume_init()
        }
    }

    #[inline(always)]
    pub unsafe fn write<T: Total>(self, k: usize, total: T) {
        let from = (&raw const total).cast::<u8>();
        // SAFETY: the caller has room for that total.
        self.words::<T>(k, |word, offset| unsafe {
            word.copy_from_nonoverlapping(from.add(offset), align_of::<T>())
        });
    }
}

pub unsafe fn clear<T: Total>(totals: Planes, count: usize) {
    // SAFETY: the caller has room for these.
    (0..count).for_each(|k| unsafe { totals.write(k, T::empty()) });
}

#[inline(always)]
pub unsafe fn copy<T: Total>(to: Planes, from: Planes, count: usize) {
    to.words::<T>(0, |word, offset| {
        let source =
            from.address.wrapping_add(offset * from.capacity + from.first * align_of::<T>());
        // SAFETY: the caller vouches for both.
        unsafe { word.copy_from_nonoverlapping(source, count * align_of::<T>()) }
    });
}

/// Sets total k to `careful(k)`, for each k below `len`. It first tries `quick`, which has no branch, and gives either
/// the same total or a doubtful one.
#[inline(always)]
pub unsafe fn set_all<T: Total>(
    totals: Planes,
    len: usize,
    quick: impl Fn(usize) -> T,
    careful: impl Fn(usize) -> T,
) {
    let mut room = [const { MaybeUninit::<T>::uninit() }; STRIP];
    let strip = Planes::new(room.as_mut_ptr().cast(), STRIP);
    for first in (0..len).step_by(STRIP) {
        let (count, mut is_doubtful) = (STRIP.min(len - first), false);
        // SAFETY: the caller has room for the totals, and the strip has for these.
        unsafe {
            for k in 0..count {
                let total = quick(first + k);
                is_doubtful |= T::HAS_SHORTCUT & total.is_doubtful();
                strip.write(k, total);
            }
            match is_doubtful {
                true => (first..first + count).for_each(|k| totals.write(k, careful(k))),
                false => (0..count).for_each(|k| totals.write(first + k, strip.read::<T>(k))),
            }
        }
    }
}

pub unsafe fn merge<T: Total>(to: Planes, pair: [Planes; 2], count: usize) {
    // SAFETY: the caller vouches for all three.
    with_widest_lanes(
        #[inline(always)]
        move || unsafe { merge_each::<T, 1>(to, pair, count) },
    );
}

pub unsafe fn merge_neighbours<T: Total>(totals: Planes, pairs: usize) {
    // SAFETY: the caller vouches for them, and a pair is read before its place is written.
    with_widest_lanes(
        #[inline(always)]
        move || unsafe { merge_each::<T, 2>(totals, [totals, totals.skip(1)], pairs) },
    );
}

#[inline(always)]
unsafe fn merge_each<T: Total, const STEP: usize>(
    to: Planes,
    [ours, theirs]: [Planes; 2],
    count: usize,
) {
    // SAFETY: the caller vouches for all three.
    unsafe {
        set_all(
            to,
            count,
            #[inline(always)]
            |k| ours.read::<T>(STEP * k).merge_unchecked(theirs.read(STEP * k)),
            |k| ours.read::<T>(STEP * k).merge(theirs.read(STEP * k)),
        );
    }
}
