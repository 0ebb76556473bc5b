//! The elementwise kernels. Both are correct for any grid and block size.
//!
//! A thread loads little at a time, which leaves its registers to the operation. Prefetches into L2 keep the memory
//! system busy instead.

use super::cursors::Cursors;
use super::{Call, apply_once, load_run, packs_are_aligned, staged};
use crate::unrolled::unrolled;
use crate::{Elements, Operation, arch};
use core::num::NonZeroU32;
use core::ops::Range;

const CACHE_LINE: usize = 128;

/// How far ahead a new thread prefetches, in threads per multiprocessor. That is about half as many as run at once. The
/// distance scales with the card, so the prefetched data fits in any card's L2.
pub const LOOKAHEAD: u32 = 1024;

/// The kernel for contiguous operands. It loads and stores packs of `LANES` elements, each in one access.
///
/// Packs start at the first output's next cache line, so that warps store whole lines wherever a slice begins. The
/// leftover elements at both ends are done one at a time. So is everything, if another operand's packs are then
/// misaligned. The exception is a cheap operation whose outputs are aligned: it loads single elements and stores packs.
#[inline(always)]
pub unsafe fn map_contiguous<Op, I, O, const LANES: usize, const STAGE_BYTES: usize>(
    call: &Call<Op::Coefficients>,
) where
    Op: Operation<I, O>,
    I: Elements,
    O: Elements,
{
    let ([thread_x, thread_y, thread_z], [block_x, block_y, block_z]) =
        (arch::thread_index(), arch::block_index());
    if thread_y | thread_z | block_y | block_z != 0 {
        return;
    }
    let (n, block_size) = (call.rows, arch::block_size()[0] as usize);
    let thread = block_x as usize * block_size + thread_x as usize;
    let threads = arch::grid_size()[0] as usize * block_size;
    if const { LANES == 1 && Op::SIGNATURE.is_costly() || Op::SIGNATURE.has_arrays() } {
        let done = if const { STAGE_BYTES > 0 } {
            // SAFETY: the call is valid, and whole warps get here.
            unsafe { staged::sweep::<Op, I, O, STAGE_BYTES>(call, thread, threads) }
        } else {
            0
        };
        // Aligning to cache lines is not worth a second copy of a long body.
        // SAFETY: these are the call's rows.
        return unsafe {
            sweep::<Op, I, O, 1>(
                call,
                done + thread..n,
                threads,
                true,
                #[inline(always)]
                |row| row,
            )
        };
    }

    let head = call.outputs[0].address.addr().wrapping_neg() % CACHE_LINE / O::TYPES[0].size();
    let mut done = 0;
    let in_packs = packs_are_aligned::<I>(call.inputs, (head, 0), LANES);
    let may_gather = const { !Op::SIGNATURE.is_costly() };
    if (in_packs | may_gather)
        & packs_are_aligned::<O>(call.outputs, (head, 0), LANES)
        & (n >= CACHE_LINE)
    {
        let starts = head + thread * LANES..n - (LANES - 1);
        // SAFETY: these packs are in range and aligned.
        unsafe {
            sweep::<Op, I, O, LANES>(
                call,
                starts,
                threads * LANES,
                in_packs | !may_gather | (LANES == 1),
                #[inline(always)]
                |row| row,
            )
        };
        if thread >= CACHE_LINE + LANES {
            return;
        }
        done = (n - head) / LANES * LANES;
    }
    // The leftover rows start after the packs, and wrap around to the rows before the packs.
    let first = (head + done).min(n);
    // SAFETY: these rows are in range.
    unsafe {
        sweep::<Op, I, O, 1>(
            call,
            first + thread..first + (n - done),
            threads,
            true,
            #[inline(always)]
            |place| if place < n { place } else { place - n },
        );
    }
}

/// Applies the operation to a run of `N` rows at every `step`th position in the range.
#[inline(always)]
unsafe fn sweep<Op, I, O, const N: usize>(
    call: &Call<Op::Coefficients>,
    Range { start: mut place, end }: Range<usize>,
    step: usize,
    in_packs: bool,
    row_at: impl Fn(usize) -> usize,
) where
    Op: Operation<I, O>,
    I: Elements,
    O: Elements,
{
    let wanted = Op::inputs_wanted(call.values);
    let ahead = place + (arch::multiprocessors() * LOOKAHEAD * N as u32) as usize;
    if const { Op::SIGNATURE.looks_ahead() } && ahead < end {
        I::prefetch(call.inputs, wanted, row_at(ahead), 0);
    }
    while place < end {
        let row = row_at(place);
        // SAFETY: the caller vouches for every run.
        let inputs: [I; N] = unsafe { load_run(call.inputs, wanted, (row, 0), in_packs) };
        place = arch::opaque(place + step);
        if place < end {
            I::prefetch(call.inputs, wanted, row_at(place), 0);
        }
        let outputs: [O; N] = unrolled(
            #[inline(always)]
            |lane| Op::apply(call.values, inputs[lane], (row + lane) as u64).0,
        );
        // SAFETY: as for the load.
        unsafe { O::store(outputs, call.outputs, row, 0) };
    }
}

/// The kernel for any strides. Threads spread over columns in x, and over rows in y.
///
/// A thread works down one column at a time, so it reads that column's coefficients once and needs no division.
/// The host shapes the block to the layout: one column wide where columns are contiguous.
#[inline(always)]
pub unsafe fn map_strided<Op, I, O, const ROWS: usize>(call: &Call<Op::Coefficients>)
where
    Op: Operation<I, O>,
    I: Elements,
    O: Elements,
{
    let ([thread_x, thread_y, thread_z], [width, height, _]) =
        (arch::thread_index(), arch::block_size());
    let ([block_x, block_y, block_z], [grid_x, grid_y, _]) =
        (arch::block_index(), arch::grid_size());
    if thread_z | block_z != 0 {
        return;
    }
    let (block_x, block_y) = if width == 1 {
        down_first((block_x, block_y), (grid_x, grid_y))
    } else {
        (block_x, block_y)
    };
    let tile = height * ROWS as u32;
    let step = grid_y as usize * tile as usize;
    let whole_below = call.rows.saturating_sub((ROWS - 1) * height as usize);
    let mut column = block_x as usize * width as usize + thread_x as usize;
    while column < call.columns {
        // SAFETY: the column is in range.
        let coefficients = unsafe { call.coefficients(column) };
        let wanted = Op::inputs_wanted(coefficients);
        let mut first = (block_y * tile + thread_y) as usize;
        let mut inputs = Cursors::new::<I>(call.inputs, (first, column), height as usize, step);
        let mut outputs = Cursors::new::<O>(call.outputs, (first, column), height as usize, step);
        while first < whole_below {
            let values: [I; ROWS] = unrolled(
                #[inline(always)]
                // SAFETY: the loop's condition puts each row in range.
                |k| unsafe { I::load::<1>(&inputs.0, wanted, k, 0)[0] },
            );
            inputs.advance::<I>(0, 1);
            if first + step < whole_below {
                unrolled::<(), ROWS>(
                    #[inline(always)]
                    |k| I::prefetch(&inputs.0, wanted, k, 0),
                );
            }
            unrolled::<(), ROWS>(
                #[inline(always)]
                |k| {
                    let row = first + k * height as usize;
                    let (results, _) =
                        Op::apply_at(coefficients, values[k], (row as u64, column as u64));
                    // SAFETY: as for the loads.
                    unsafe { O::store([results], &outputs.0, k, 0) };
                },
            );
            outputs.advance::<O>(0, 1);
            first = arch::opaque(first + step);
        }
        // The last tile, if it is partial.
        while ROWS > 1 && first < call.rows {
            // SAFETY: the row is in range.
            unsafe {
                apply_once::<Op, I, O>(
                    coefficients,
                    wanted,
                    (&inputs.0, &outputs.0),
                    (0, 0),
                    (first, column),
                )
            };
            inputs.advance::<I>(1, 0);
            outputs.advance::<O>(1, 0);
            first = arch::opaque(first + height as usize);
        }
        column = arch::opaque(column + grid_x as usize * width as usize);
    }
}

/// Renumbers the blocks, which start in the order of x, so that they cover a stretch of one column before the next
/// column. Memory is fastest in long runs, and one stretch of an input that the columns share still fits in L2.
#[inline(always)]
fn down_first((x, y): (u32, u32), (across, down): (u32, u32)) -> (u32, u32) {
    const STRETCH: u32 = 256;
    if across > u32::MAX / STRETCH {
        return (x, y);
    }
    let (top, place) = (y / STRETCH * STRETCH, y % STRETCH * across + x);
    match NonZeroU32::new(down - top) {
        Some(left) if left.get() < STRETCH => (place / left, top + place % left),
        _ => (place / STRETCH, top + place % STRETCH),
    }
}
