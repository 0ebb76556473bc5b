//! Adds terms to totals whose result does not depend on the order: searches, and sums of integers.

use super::call::with_widest_lanes;
use super::planes::Planes;
use super::terms::Terms;
use crate::total::Total;
use std::slice;

/// From this many terms on, it pays to align the loads.
const LONG_ROW: usize = 8192;

/// Adds all of a team's terms to its first member's running total. The other members' totals stay empty.
///
/// # Safety
/// The batch's terms are readable, and `totals` has a running total for each member of each place's team.
pub unsafe fn add_in_any_order<T: Total>(totals: Planes, batch: &Terms) {
    let &Terms { steps: (down, across), len, places, numbers, first_number, .. } = batch;
    let terms = batch.terms.cast::<T::Term>();
    let apart = if batch.members_are_adjacent { batch.members } else { 1 };
    let counts_up = !T::IS_NUMBERED || numbers.is_null();
    with_widest_lanes(
        #[inline(always)]
        // SAFETY: the caller's conditions.
        move || unsafe {
            if down == 1 || !counts_up {
                for place in 0..places {
                    let (mut total, first) = (totals.read::<T>(place * apart), place * across);
                    if counts_up {
                        // A load that straddles two cache lines takes twice as long, so long rows start with a short head.
                        let own = slice::from_raw_parts(terms.add(first), len);
                        let head =
                            if len < LONG_ROW { 0 } else { own.as_ptr().align_offset(64).min(len) };
                        for (part, skipped) in [(&own[..head], 0), (&own[head..], head)] {
                            total.add_all(part, first_number + skipped as u64);
                        }
                    } else {
                        let own = (0..len).map(|k| first + k * down);
                        own.for_each(|at| total.add(*terms.add(at), *numbers.add(at)));
                    }
                    totals.write(place * apart, total);
                }
                return;
            }
            debug_assert!(
                apart == 1 && (across == 1 || places == 1),
                "a row's terms and totals are adjacent"
            );
            for (row, number) in (0..len).zip(first_number..) {
                for place in 0..places {
                    let mut total = totals.read::<T>(place);
                    total.add(*terms.add(row * down + place), number);
                    totals.write(place, total);
                }
            }
        },
    );
}
