//! The typed loops over a formula's running totals.

use super::call::with_fma;
use super::ordered::add_in_order;
use super::planes::{Planes, clear, copy, merge, merge_neighbours};
use super::steps::members;
use super::terms::Terms;
use super::unordered::add_in_any_order;
use crate::Elements;
use crate::total::Total;

/// The loops of one type of total. Each member of each place's team has a running total, in the layout that
/// [`Terms::members_are_adjacent`] describes.
#[derive(Clone, Copy)]
pub struct TotalLoops {
    pub clear: unsafe fn(Planes, count: usize),
    pub copy: unsafe fn(to: Planes, from: Planes, count: usize),
    pub add: unsafe fn(Planes, &Terms),
    pub merge: unsafe fn(to: Planes, pair: [Planes; 2], count: usize),
    /// Merges totals 2k and 2k + 1 into total k, for each k below `pairs`.
    pub merge_neighbours: unsafe fn(Planes, pairs: usize),
    pub finish: unsafe fn(Planes, results: *mut u8, count: usize),
}

impl TotalLoops {
    pub const fn of<T: Total>() -> Self {
        Self {
            clear: clear::<T>,
            copy: copy::<T>,
            add: if T::DEPENDS_ON_ORDER { add_in_order::<T> } else { add_in_any_order::<T> },
            merge: merge::<T>,
            merge_neighbours: merge_neighbours::<T>,
            finish: finish::<T>,
        }
    }
}

unsafe fn finish<T: Total>(totals: Planes, results: *mut u8, count: usize) {
    with_fma(
        #[inline(always)]
        // SAFETY: the caller vouches for both.
        move || unsafe {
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
