//! Step 1: a thread adds its share of the terms.

use super::team::Member;
use crate::elements::Wanted;
use crate::skeleton::cursors::Cursors;
use crate::skeleton::{Call, apply_once, load_run, tapered_share};
use crate::total::Total;
use crate::unrolled::unrolled;
use crate::{Elements, Operation, arch};
use argand_complex::precise::select;

/// How a thread's rows lie in a tile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runs {
    /// Runs of `LANES` adjacent rows. `are_packs` says whether each run can be loaded in one access.
    Adjacent { are_packs: bool },
    /// Single rows, interleaved with those of the other threads.
    Single,
}

impl Runs {
    /// The distance in rows from one thread's first row to the next thread's, and from one lane to the next.
    #[inline(always)]
    fn steps(self, lanes: usize, thread: Member) -> (usize, usize) {
        if self == Self::Single { (1, thread.count) } else { (lanes, 1) }
    }
}

#[inline(always)]
pub const fn is_unchecked<Op: Operation<I, O>, I: Elements, O: Elements>() -> bool {
    O::KINDS.is_empty() && Op::Total::HAS_SHORTCUT
}

/// Adds this thread's share of one column.
#[inline(always)]
pub unsafe fn add_column<Op, I, O, const LANES: usize, const PACKS: usize>(
    total: &mut Op::Total,
    call: &Call<Op::Coefficients>,
    column: usize,
    (per_row, per_column): (u64, u64),
    runs: Runs,
    thread: Member,
    block: Member,
) where
    Op: Operation<I, O>,
    I: Elements,
    O: Elements,
{
    // SAFETY: the caller vouches for the column.
    let coefficients = unsafe { call.coefficients(column) };
    let wanted = Op::inputs_wanted(coefficients);
    let number = |row: usize| row as u64 * per_row + column as u64 * per_column;
    let run_step = thread.count * LANES;
    let tile = run_step * PACKS;
    let (thread_step, lane_step) = runs.steps(LANES, thread);
    let unchecked = const { is_unchecked::<Op, I, O>() };
    let are_packs = runs == Runs::Adjacent { are_packs: true };
    let rows = tapered_share(call.rows, tile, block.index, block.count);
    let mut first = rows.start + thread.index * thread_step;
    let whole_below = rows.end.saturating_sub(run_step * (PACKS - 1) + lane_step * (LANES - 1));

    // In these cursors, a row is a lane and a column is a run.
    let mut inputs = Cursors::new::<I>(call.inputs, (first, column), lane_step, run_step);
    let mut outputs = Cursors::new::<O>(call.outputs, (first, column), lane_step, run_step);
    while first < whole_below {
        // One branch for all the runs, so that all their loads start together.
        // SAFETY: the loop's condition puts every run in range.
        let values = unsafe {
            if are_packs {
                load_runs::<I, LANES, PACKS>(&inputs, wanted, true)
            } else {
                load_runs::<I, LANES, PACKS>(&inputs, wanted, false)
            }
        };
        unrolled::<(), PACKS>(
            #[inline(always)]
            |pack| {
                // The overflow checks need registers, so keep the compiler from holding the offsets of all the rows at
                // once.
                let first = first + pack * run_step;
                let first = if unchecked { first } else { arch::opaque(first) };
                let results: [O; LANES] = unrolled(
                    #[inline(always)]
                    |lane| {
                        let row = first + lane * lane_step;
                        let (results, term) = Op::apply_at(
                            coefficients,
                            values[pack][lane],
                            (row as u64, column as u64),
                        );
                        add(total, term, number(row), unchecked);
                        results
                    },
                );
                // SAFETY: as for the loads.
                unsafe {
                    if are_packs {
                        O::store(results, &outputs.0, 0, pack);
                    } else {
                        unrolled::<(), LANES>(
                            #[inline(always)]
                            |lane| O::store([results[lane]], &outputs.0, lane, pack),
                        );
                    }
                }
            },
        );
        settle(total, unchecked);
        inputs.advance::<I>(0, PACKS);
        outputs.advance::<O>(0, PACKS);
        first = arch::opaque(first + tile);
    }

    // The last tile, if it is partial.
    let mut k = 0;
    loop {
        let (lane, pack) = (k % LANES, k / LANES);
        let row = first + pack * run_step + lane * lane_step;
        if row >= rows.end {
            break settle(total, unchecked);
        }
        // SAFETY: the row is in range.
        let term = unsafe {
            apply_once::<Op, I, O>(
                coefficients,
                wanted,
                (&inputs.0, &outputs.0),
                (lane, pack),
                (row, column),
            )
        };
        add(total, term, number(row), unchecked);
        k = arch::opaque(k + 1);
    }
}

#[inline(always)]
fn add<T: Total>(total: &mut T, term: T::Term, number: u64, unchecked: bool) {
    if unchecked { total.add_unchecked(term, number) } else { total.add(term, number) }
}

#[inline(always)]
fn settle<T: Total>(total: &mut T, unchecked: bool) {
    if unchecked { total.settle_unchecked() } else { total.settle() }
}

/// Adds the same rows as [`add_column`] in the same order, with the overflow checks. It uses no cursors, whose
/// registers every launch would pay for, although this path is rare.
#[inline(always)]
pub unsafe fn add_column_again<Op, I, O, const LANES: usize, const PACKS: usize>(
    total: &mut Op::Total,
    call: &Call<Op::Coefficients>,
    column: usize,
    (per_row, per_column): (u64, u64),
    runs: Runs,
    thread: Member,
    block: Member,
) where
    Op: Operation<I, O>,
    I: Elements,
    O: Elements,
{
    let ((thread_step, lane_step), run_step) = (runs.steps(LANES, thread), thread.count * LANES);
    let rows = tapered_share(arch::opaque(call.rows), run_step * PACKS, block.index, block.count);
    let (mut row, mut k) = (rows.start + thread.index * thread_step, 0);
    while row < rows.end {
        // SAFETY: the caller vouches for the column, and the row is in range.
        let term = unsafe { call.apply_at::<Op, I, O>(call.coefficients(column), row, column) };
        total.add(term, row as u64 * per_row + column as u64 * per_column);
        k = (k + 1) % (LANES * PACKS);
        let step = select(k % LANES == 0, run_step - (LANES - 1) * lane_step, lane_step);
        row = arch::opaque(row + step);
        if (k == 0) | (row >= rows.end) {
            total.settle();
        }
    }
}

#[inline(always)]
unsafe fn load_runs<I: Elements, const LANES: usize, const PACKS: usize>(
    inputs: &Cursors,
    wanted: Wanted,
    are_packs: bool,
) -> [[I; LANES]; PACKS] {
    unrolled(
        #[inline(always)]
        // SAFETY: the caller vouches for these runs.
        |pack| unsafe { load_run(&inputs.0, wanted, (0, pack), are_packs) },
    )
}
