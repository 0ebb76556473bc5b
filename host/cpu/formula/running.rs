//! The typed loops over running totals, laid out so that the compiler can take several at once.

use super::loops::members;
use crate::Elements;
use crate::cpu::call::with_fma;
use crate::formula::Team;
use crate::total::Total;
use argand_kernels::formula::{GROUP, add_group, add_group_unchecked};
use argand_kernels::skeleton::unrolled;
use std::mem::MaybeUninit;

/// The most totals that are worked out before any is checked.
const STRIP: usize = 64;

/// An array of running totals that keeps each of their words in a plane of its own.
#[derive(Clone, Copy)]
pub struct Planes {
    address: *mut u8,
    capacity: usize,
    first: usize,
}

impl Planes {
    /// `address` is aligned for any total, and has room for so many.
    pub fn new(address: *mut u8, capacity: usize) -> Self {
        Self { address, capacity, first: 0 }
    }

    /// Without the first `count`.
    #[inline(always)]
    pub fn skip(self, count: usize) -> Self {
        Self { first: self.first + count, ..self }
    }

    /// Visits each word of total `k`, with its offset in a `T`. A word is as large as `T`'s alignment.
    #[inline(always)]
    fn words<T>(self, k: usize, mut visit: impl FnMut(*mut u8, usize)) {
        for plane in 0..size_of::<T>().div_ceil(align_of::<T>()) {
            let word = plane * self.capacity + self.first + k;
            visit(self.address.wrapping_add(word * align_of::<T>()), plane * align_of::<T>());
        }
    }

    #[inline(always)]
    unsafe fn read<T>(self, k: usize) -> T {
        let mut total = MaybeUninit::<T>::uninit();
        // SAFETY: the caller vouches for that total, and every word is filled.
        unsafe {
            let to = total.as_mut_ptr().cast::<u8>();
            self.words::<T>(k, |word, offset| {
                word.copy_to_nonoverlapping(to.add(offset), align_of::<T>())
            });
            total.assume_init()
        }
    }

    #[inline(always)]
    unsafe fn write<T>(self, k: usize, total: T) {
        let from = (&raw const total).cast::<u8>();
        // SAFETY: the caller has room for that total.
        self.words::<T>(k, |word, offset| unsafe {
            word.copy_from_nonoverlapping(from.add(offset), align_of::<T>())
        });
    }
}

/// Some terms of each of several totals, which start at a tile.
pub struct Terms {
    pub terms: *const u8,
    /// Null if the total needs none.
    pub numbers: *const u64,
    pub len: usize,
    pub places: usize,
    /// From one term of a total to its next, and to that of the next total.
    pub steps: (usize, usize),
}

/// Running totals lie in rows of `places`, with a row for each member of the team.
#[derive(Clone, Copy)]
pub struct TotalLoops {
    pub clear: unsafe fn(Planes, count: usize),
    pub copy: unsafe fn(to: Planes, from: Planes, count: usize),
    pub add: unsafe fn(Planes, &Team, &Terms),
    pub merge: unsafe fn(to: Planes, pair: [Planes; 2], count: usize),
    /// Leaves the merged pairs at the start.
    pub merge_neighbours: unsafe fn(Planes, pairs: usize),
    pub finish: unsafe fn(Planes, results: *mut u8, count: usize),
}

impl TotalLoops {
    pub const fn of<T: Total>() -> Self {
        Self {
            clear: clear::<T>,
            copy: copy::<T>,
            add: add::<T>,
            merge: merge::<T>,
            merge_neighbours: merge_neighbours::<T>,
            finish: finish::<T>,
        }
    }
}

unsafe fn clear<T: Total>(totals: Planes, count: usize) {
    // SAFETY: the caller has room for these.
    (0..count).for_each(|k| unsafe { totals.write(k, T::empty()) });
}

#[inline(always)]
unsafe fn copy<T: Total>(to: Planes, from: Planes, count: usize) {
    to.words::<T>(0, |word, offset| {
        let source =
            from.address.wrapping_add(offset * from.capacity + from.first * align_of::<T>());
        // SAFETY: the caller vouches for both.
        unsafe { word.copy_from_nonoverlapping(source, count * align_of::<T>()) }
    });
}

/// Sets `len` totals to what `careful` gives. `quick` has no branch, and gives the same or a doubtful total.
#[inline(always)]
unsafe fn set_all<T: Total>(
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
                false => copy::<T>(totals.skip(first), strip, count),
            }
        }
    }
}

/// A group of terms for each of some neighbouring totals.
#[derive(Clone, Copy)]
struct Groups {
    terms: *const u8,
    numbers: *const u64,
    /// Where the first total's are, and how far on those of each next one.
    at: [usize; GROUP],
    step: usize,
    /// The terms that exist. The others repeat the first.
    count: usize,
}

impl Groups {
    #[inline(always)]
    unsafe fn group<T: Total>(self, k: usize) -> [(T::Term, u64); GROUP] {
        let Self { terms, numbers, .. } = self;
        unrolled(
            #[inline(always)]
            |term| {
                let at = self.at[term] + k * self.step;
                // SAFETY: the caller vouches for the terms.
                unsafe {
                    (
                        *terms.cast::<T::Term>().add(at),
                        if T::IS_NUMBERED { *numbers.add(at) } else { 0 },
                    )
                }
            },
        )
    }

    #[inline(always)]
    unsafe fn add_to<T: Total>(self, totals: Planes, len: usize) {
        if self.count < GROUP || len < 8 {
            // SAFETY: the caller vouches for the totals and the terms.
            return (0..len).for_each(
                #[inline(always)]
                |k| unsafe { totals.write(k, self.added::<T>(totals, k)) },
            );
        }
        let mut terms = [const { MaybeUninit::<T::Term>::uninit() }; GROUP * STRIP];
        let mut numbers = [const { MaybeUninit::<u64>::uninit() }; GROUP * STRIP];
        for first in (0..len).step_by(STRIP) {
            let count = STRIP.min(len - first);
            let mut strip = Self { at: unrolled(|k| self.at[k] + first * self.step), ..self };
            // SAFETY: the caller vouches for the totals and the terms, and the arrays have room for a strip's.
            unsafe {
                // The compiler takes several totals at once only if their terms are neighbours.
                if self.step != 1 {
                    strip.terms = strip.lined_up(self.terms.cast(), &mut terms, count).cast();
                    if T::IS_NUMBERED {
                        strip.numbers = strip.lined_up(self.numbers, &mut numbers, count);
                    }
                    strip.at = unrolled(|k| k * STRIP);
                }
                Self { step: 1, ..strip }.add_whole_to::<T>(totals.skip(first), count);
            }
        }
    }

    /// Copies each group's first value to the first row of `room`, and so on.
    #[inline(always)]
    unsafe fn lined_up<V>(
        self,
        values: *const V,
        room: &mut [MaybeUninit<V>; GROUP * STRIP],
        count: usize,
    ) -> *const V {
        for (row, at) in room.chunks_exact_mut(STRIP).zip(self.at) {
            for (k, place) in row[..count].iter_mut().enumerate() {
                // SAFETY: the caller vouches for the values.
                place.write(unsafe { values.add(at + k * self.step).read() });
            }
        }
        room.as_ptr().cast()
    }

    #[inline(always)]
    unsafe fn added<T: Total>(self, totals: Planes, k: usize) -> T {
        // SAFETY: the caller vouches for the total and the terms.
        unsafe { add_group(totals.read(k), self.group::<T>(k), self.count as u32) }
    }

    #[inline(always)]
    unsafe fn add_whole_to<T: Total>(self, totals: Planes, len: usize) {
        // SAFETY: the caller vouches for the totals and the terms.
        unsafe {
            set_all(
                totals,
                len,
                #[inline(always)]
                |k| add_group_unchecked(totals.read::<T>(k), self.group::<T>(k), GROUP as u32),
                |k| self.added(totals, k),
            );
        }
    }
}

unsafe fn add<T: Total>(totals: Planes, team: &Team, terms: &Terms) {
    let (members, run, &Terms { terms, numbers, len, places, steps }) =
        (team.members, team.run(), terms);
    let offsets: [usize; GROUP] = unrolled(|k| k / run * members * run + k % run);
    with_fma(
        #[inline(always)]
        || {
            for top in (0..len).step_by(GROUP * members) {
                // One total's members are neighbours too, and all have a whole group unless the terms end here.
                let (rows, width, step) = match places == 1 && top + GROUP * members <= len {
                    true => (1, members, run * steps.0),
                    false => (members, places, steps.1),
                };
                for (member, first) in (top..len).step_by(run).take(rows).enumerate() {
                    let count = offsets.iter().filter(|&&offset| first + offset < len).count();
                    let at =
                        unrolled(|k| (first + if k < count { offsets[k] } else { 0 }) * steps.0);
                    // SAFETY: the caller vouches for the totals and the terms, and only terms in range are read.
                    unsafe {
                        Groups { terms, numbers, at, step, count }
                            .add_to::<T>(totals.skip(member * places), width)
                    };
                }
            }
        },
    );
}

unsafe fn merge<T: Total>(to: Planes, pair: [Planes; 2], count: usize) {
    // SAFETY: the caller vouches for all three.
    with_fma(
        #[inline(always)]
        || unsafe { merge_each::<T, 1>(to, pair, count) },
    );
}

unsafe fn merge_neighbours<T: Total>(totals: Planes, pairs: usize) {
    // SAFETY: the caller vouches for them, and a pair is read before its place is written.
    with_fma(
        #[inline(always)]
        || unsafe { merge_each::<T, 2>(totals, [totals, totals.skip(1)], pairs) },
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

unsafe fn finish<T: Total>(totals: Planes, results: *mut u8, count: usize) {
    with_fma(
        #[inline(always)]
        // SAFETY: the caller vouches for both.
        || unsafe {
            let (results, mut is_doubtful) = (members(T::Results::TYPES, results), false);
            for k in 0..count {
                let finished = totals.read::<T>(k).finish_unchecked();
                Elements::store([finished.0], &results, k, 0);
                is_doubtful |= finished.1;
            }
            for k in (0..count).take_while(|_| is_doubtful) {
                Elements::store([totals.read::<T>(k).finish()], &results, k, 0);
            }
        },
    );
}
