//! The typed loops over a formula's running totals.

use super::call::with_fma;
use super::planes::{Planes, STRIP, clear, copy, merge, merge_neighbours, set_all};
use super::steps::members;
use crate::Elements;
use crate::total::Total;
use argand_kernels::formula::{GROUP, add_group, add_group_unchecked};
use argand_kernels::skeleton::unrolled;
use std::mem::MaybeUninit;

/// Some terms of each of several totals, which start at a tile.
pub struct Terms {
    pub terms: *const u8,
    /// Null if the total needs none.
    pub numbers: *const u64,
    pub len: usize,
    pub places: usize,
    /// The members of each total's team, which take `run` adjacent terms in turn.
    pub members: usize,
    pub run: usize,
    /// From one term of a total to its next, and to that of the next total.
    pub steps: (usize, usize),
}

/// Running totals lie in rows of `places`, with a row for each member of the team.
#[derive(Clone, Copy)]
pub struct TotalLoops {
    pub clear: unsafe fn(Planes, count: usize),
    pub copy: unsafe fn(to: Planes, from: Planes, count: usize),
    pub add: unsafe fn(Planes, &Terms),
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

unsafe fn add<T: Total>(totals: Planes, terms: &Terms) {
    let &Terms { terms, numbers, len, places, members, run, steps } = terms;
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
