//! Adds terms to running totals in the same order as a GPU's threads. Each vector lane stands for one thread.

use super::call::{with_fma, with_widest_lanes};
use super::planes::Planes;
use super::terms::Terms;
use crate::total::Total;
use argand_kernels::formula::{GROUP, add_group, add_group_unchecked};
use argand_kernels::skeleton::unrolled;
use std::mem::MaybeUninit;

/// With fewer running totals than this, vectorising does not pay.
pub const FEWEST_LANES: usize = 8;

/// The most running totals that are added to together.
pub const MOST_LANES: usize = 1024;

/// # Safety
/// The batch's terms are readable, and `totals` has a running total for each member of each place's team.
pub unsafe fn add_in_order<T: Total>(totals: Planes, batch: &Terms) {
    let &Terms { steps: (down, across), len, places, members, run, .. } = batch;
    let (terms, turn) = (batch.terms.cast::<T::Term>(), GROUP * members);
    // The index of each term in a member's group, relative to the group's first term.
    let offsets: [usize; GROUP] = unrolled(|k| k / run * members * run + k % run);
    let group = |place: usize, first: usize| Group::<T> {
        terms: unrolled(|k| terms.wrapping_add(place * across + (first + offsets[k]) * down)),
        count: offsets.iter().filter(|&&offset| first + offset < len).count(),
    };
    // After the whole turns, the first few members may still have a whole group each.
    let (turns, top) = (len / turn, len / turn * turn);
    let whole = (len - top).saturating_sub(offsets[GROUP - 1]).div_ceil(run);
    let ragged = whole..members.min((len - top).div_ceil(run));

    // SAFETY: the caller's conditions, and only terms in range are read.
    unsafe {
        if batch.members_are_adjacent {
            let add =
                [add_turns::<T, 1>, add_turns::<T, 2>, add_turns::<T, 4>][run.ilog2() as usize];
            for place in 0..places {
                let totals = totals.skip(place * members);
                add(totals, members, group(place, 0), turn, turns);
                add(totals, whole, group(place, top), 0, 1);
                for member in ragged.clone() {
                    group(place, top + member * run).add_one_by_one(totals.skip(member), 1, 0);
                }
            }
            return;
        }
        for member in 0..members {
            let (totals, first) = (totals.skip(member * places), member * run);
            if across != 1 || places < FEWEST_LANES {
                for first in (first..len).step_by(turn) {
                    group(0, first).add_one_by_one(totals, places, across);
                }
                continue;
            }
            let turns = turns + usize::from(member < whole);
            add_turns::<T, 1>(totals, places, group(0, first), turn * down, turns);
            if ragged.contains(&member) {
                add_turns::<T, 1>(totals, places, group(0, top + first), 0, 1);
            }
        }
    }
}

/// Adds a group of terms to each of `count` totals, `turns` times over.
///
/// `first` is the first total's first group. The next total's is `RUN` terms further on, and the next turn's is `apart`
/// terms further on. A group that is not whole must have a `RUN` of 1, and only one turn.
#[inline(never)]
unsafe fn add_turns<T: Total, const RUN: usize>(
    totals: Planes,
    count: usize,
    first: Group<T>,
    apart: usize,
    turns: usize,
) {
    for skipped in (0..count).step_by(MOST_LANES).take_while(|_| turns > 0) {
        let (totals, count) = (totals.skip(skipped), MOST_LANES.min(count - skipped));
        let first = first.moved(skipped * RUN);
        // The closure captures by value. Otherwise LLVM would reload each variable after every store, and not
        // vectorise.
        with_widest_lanes(
            #[inline(always)]
            // SAFETY: the caller vouches for the totals and the terms.
            move || unsafe { add_to_strip::<T, RUN>(totals, count, first, apart, turns) },
        );
    }
}

/// Does the work of [`add_turns`] for at most `MOST_LANES` totals.
#[inline(always)]
unsafe fn add_to_strip<T: Total, const RUN: usize>(
    totals: Planes,
    count: usize,
    first: Group<T>,
    apart: usize,
    turns: usize,
) {
    // Planes whose stride is a power of two would compete for the same cache sets.
    const CAPACITY: usize = MOST_LANES + 16;
    let mut room = [const { MaybeUninit::<T>::uninit() }; CAPACITY];
    let strip = Planes::new(room.as_mut_ptr().cast(), CAPACITY);
    let (mut zeros, mut rows) = (MaybeUninit::<[T::Term; MOST_LANES]>::uninit(), first.terms);
    // SAFETY: the caller vouches for the totals and the terms, the strip has room for these totals, and zero bytes are a valid term.
    unsafe {
        // Every total that depends on the order is a sum, to which a zero adds nothing.
        if RUN == 1 && first.count < GROUP {
            zeros.as_mut_ptr().cast::<T::Term>().write_bytes(0, count);
            rows[first.count..].fill(zeros.as_ptr().cast());
        }
        let group = |turn: usize, k: usize| {
            unrolled::<_, GROUP>(
                #[inline(always)]
                |term| (*rows[term / RUN * RUN].add(turn * apart + k * RUN + term % RUN), 0),
            )
        };
        (0..count).for_each(|k| strip.write(k, totals.read::<T>(k)));
        for turn in 0..turns {
            // Vector code pays for a change of scale at every term, so it first asks whether any term needs one.
            let keeps_its_scale = |k: usize| {
                let total = strip.read::<T>(k);
                !group(turn, k).iter().fold(false, |any, term| any | total.is_outgrown_by(term.0))
            };
            if T::HAS_SCALE && (0..count).fold(true, |all, k| all & keeps_its_scale(k)) {
                for k in 0..count {
                    let (mut total, terms) = (strip.read::<T>(k), group(turn, k));
                    unrolled::<(), GROUP>(
                        #[inline(always)]
                        |term| total.add_at_its_scale(terms[term].0),
                    );
                    total.settle();
                    strip.write(k, total);
                }
                continue;
            }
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

/// The addresses of one member's next terms. Only the first `count` of them exist.
#[derive(Clone, Copy)]
struct Group<T: Total> {
    terms: [*const T::Term; GROUP],
    count: usize,
}

impl<T: Total> Group<T> {
    #[inline(always)]
    fn moved(self, steps: usize) -> Self {
        Self { terms: unrolled(|k| self.terms[k].wrapping_add(steps)), ..self }
    }

    /// Adds the group to each of `places` totals. `across` is the stride between the terms of neighbouring totals.
    #[inline(never)]
    unsafe fn add_one_by_one(self, totals: Planes, places: usize, across: usize) {
        let terms: [_; GROUP] = unrolled(|k| self.terms[if k < self.count { k } else { 0 }]);
        with_fma(
            #[inline(always)]
            move || {
                for place in 0..places {
                    // SAFETY: the caller vouches for the totals and the terms.
                    unsafe {
                        let group = unrolled::<_, GROUP>(|k| (*terms[k].add(place * across), 0));
                        totals.write(
                            place,
                            add_group(totals.read::<T>(place), group, self.count as u32),
                        );
                    }
                }
            },
        );
    }
}
