//! Adds terms to running totals in the same order as a GPU's threads. Each vector lane stands for one thread.

use super::call::{with_fma, with_widest_lanes};
use super::planes::Planes;
use super::terms::Terms;
use crate::total::Total;
use argand_kernels::formula::{GROUP, add_group, add_group_unchecked};
use argand_kernels::skeleton::{THREADS, unrolled};
use std::mem::MaybeUninit;

/// With fewer running totals than this, vectorising does not pay.
pub const FEWEST_LANES: usize = 8;

/// # Safety
/// The batch's terms are readable, and `totals` has a running total for each member of each place's team.
pub unsafe fn add_in_order<T: Total>(totals: Planes, batch: &Terms) {
    let &Terms { steps: (down, across), len, places, members, run, .. } = batch;
    let (terms, turn) = (batch.terms.cast::<T::Term>(), GROUP * members);
    // The index of each term in a member's group, relative to the group's first term.
    let offsets: [usize; GROUP] = unrolled(|k| k / run * members * run + k % run);
    let group = |first: usize| Group {
        at: unrolled(|k| (first + offsets[k]) * down),
        count: offsets.iter().filter(|&&offset| first + offset < len).count(),
    };
    // After the whole turns, the first few members may still have a whole group each.
    let (turns, top) = (len / turn, len / turn * turn);
    let whole = (len - top).saturating_sub(offsets[GROUP - 1]).div_ceil(run);

    // SAFETY: the caller's conditions, and only terms in range are read.
    unsafe {
        if batch.members_are_adjacent {
            let add =
                [add_turns::<T, 1>, add_turns::<T, 2>, add_turns::<T, 4>][run.ilog2() as usize];
            for place in 0..places {
                let (totals, terms) = (totals.skip(place * members), terms.add(place * across));
                add(totals, members, terms, members * run, turns);
                add(totals, whole, terms.add(top), members * run, 1);
                for member in (whole..members).take_while(|member| top + member * run < len) {
                    group(top + member * run).add_one_by_one::<T>(totals.skip(member), 1, terms, 0);
                }
            }
            return;
        }
        for member in 0..members {
            let (totals, mut first) = (totals.skip(member * places), member * run);
            if (across, run) == (1, 1) && places >= FEWEST_LANES {
                let turns = turns + usize::from(member < whole);
                add_turns::<T, 1>(
                    totals,
                    places,
                    terms.wrapping_add(first * down),
                    members * down,
                    turns,
                );
                first += turns * turn;
            }
            for group in (first..len).step_by(turn).map(group) {
                match group.count == GROUP && places >= FEWEST_LANES {
                    true => group.add_transposed::<T>(totals, places, terms, across),
                    false => group.add_one_by_one::<T>(totals, places, terms, across),
                }
            }
        }
    }
}

/// Adds a whole group of terms to each of `count` totals, `turns` times over.
///
/// The terms lie in rows, with a stride of `apart` elements. Each total has `RUN` adjacent terms in a row.
#[inline(never)]
unsafe fn add_turns<T: Total, const RUN: usize>(
    totals: Planes,
    count: usize,
    terms: *const T::Term,
    apart: usize,
    turns: usize,
) {
    for first in (0..count).step_by(THREADS).take_while(|_| turns > 0) {
        let (totals, count) = (totals.skip(first), THREADS.min(count - first));
        // The closure captures by value. Otherwise LLVM would reload each variable after every store, and not
        // vectorise.
        with_widest_lanes(
            #[inline(always)]
            // SAFETY: the caller vouches for the totals and the terms.
            move || unsafe {
                add_to_strip::<T, RUN>(totals, count, terms.add(first * RUN), apart, turns)
            },
        );
    }
}

/// Does the work of [`add_turns`] for at most `THREADS` totals.
#[inline(always)]
unsafe fn add_to_strip<T: Total, const RUN: usize>(
    totals: Planes,
    count: usize,
    terms: *const T::Term,
    apart: usize,
    turns: usize,
) {
    let mut room = [const { MaybeUninit::<T>::uninit() }; THREADS];
    let strip = Planes::new(room.as_mut_ptr().cast(), THREADS);
    // SAFETY: the caller vouches for the totals and the terms, and the strip has room for these totals.
    unsafe {
        let group = |turn: usize, k: usize| {
            let start = terms.add(turn * (GROUP / RUN) * apart + k * RUN);
            unrolled::<_, GROUP>(
                #[inline(always)]
                |term| (*start.add(term / RUN * apart + term % RUN), 0),
            )
        };
        (0..count).for_each(|k| strip.write(k, totals.read::<T>(k)));
        for turn in 0..turns {
            for k in 0..count {
                strip.write(
                    k,
                    add_group_unchecked(strip.read::<T>(k), group(turn, k), GROUP as u32),
                );
            }
        }
        // A total that has overflowed or met a NaN is computed again from its old value, with the checks.
        let is_doubtful = |k: &usize| strip.read::<T>(*k).is_doubtful();
        let any_is = (0..count).fold(false, |any, k| any | is_doubtful(&k));
        for k in (0..count).take_while(|_| any_is).filter(is_doubtful) {
            let (mut total, mut turn) = (totals.read::<T>(k), 0);
            while turn < turns && !total.is_nan() {
                (total, turn) = (with_checks(total, group(turn, k)), turn + 1);
            }
            strip.write(k, total);
        }
        (0..count).for_each(|k| totals.write(k, strip.read::<T>(k)));
    }
}

#[inline(never)]
fn with_checks<T: Total>(total: T, terms: [(T::Term, u64); GROUP]) -> T {
    with_fma(
        #[inline(always)]
        || add_group(total, terms, GROUP as u32),
    )
}

/// The offsets of one member's next terms from the total's first term. Only the first `count` of them exist.
#[derive(Clone, Copy)]
struct Group {
    at: [usize; GROUP],
    count: usize,
}

impl Group {
    /// Adds the group to each of `places` totals. `across` is the stride between the terms of neighbouring totals.
    #[inline(never)]
    unsafe fn add_one_by_one<T: Total>(
        self,
        totals: Planes,
        places: usize,
        terms: *const T::Term,
        across: usize,
    ) {
        let at: [usize; GROUP] = unrolled(|k| self.at[if k < self.count { k } else { 0 }]);
        with_fma(
            #[inline(always)]
            move || {
                for place in 0..places {
                    // SAFETY: the caller vouches for the totals and the terms.
                    unsafe {
                        let group =
                            unrolled::<_, GROUP>(|k| (*terms.add(at[k] + place * across), 0));
                        totals.write(
                            place,
                            add_group(totals.read::<T>(place), group, self.count as u32),
                        );
                    }
                }
            },
        );
    }

    /// A vectorised `add_one_by_one`, for a full group. It first copies the terms into rows, since vector loads need
    /// them adjacent.
    unsafe fn add_transposed<T: Total>(
        self,
        totals: Planes,
        places: usize,
        terms: *const T::Term,
        across: usize,
    ) {
        let mut rows = [const { MaybeUninit::<T::Term>::uninit() }; GROUP * THREADS];
        for first in (0..places).step_by(THREADS) {
            let count = THREADS.min(places - first);
            // SAFETY: the caller vouches for the totals and the terms, and only what is copied is read.
            unsafe {
                for (row, at) in rows.chunks_exact_mut(THREADS).zip(self.at) {
                    for (copy, place) in row[..count].iter_mut().zip(first..) {
                        copy.write(*terms.add(at + place * across));
                    }
                }
                add_turns::<T, 1>(totals.skip(first), count, rows.as_ptr().cast(), THREADS, 1);
            }
        }
    }
}
